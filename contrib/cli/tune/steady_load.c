#include "contrib/cli/tune/steady_load.h"

observer_t steady_load_observer(double rate, resources_t size, double mean_run)
{
	const double ages = 1e12;

	return (observer_t){ .watched = ages,
			     .submitted = rate * ages,
			     .finished = ages,
			     .moments = job_moments_of_one(
				     size, mean_run, 2 * mean_run * mean_run) };
}
