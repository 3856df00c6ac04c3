#include "model/observer.h"

/* However long a partition idles, it remembers what this many jobs were like.
 */
#define JOBS_KEPT 20.0

/* Slurm counts in seconds, so a job of no length still ran for a moment. */
#define SHORTEST_RUN 0.1

/* How long the load stays as it is: a run time, in which big jobs count most.
 */
static double persistence(const observer_t *observer)
{
	const job_moments_t *moments = &observer->moments;

	return moments->variance.cpus > 0
		       ? moments->persistence.cpus / moments->variance.cpus
		       : INFINITY;
}

/*
 * The time constant of forgetting. Load means something only over several run
 * times: 24 of them at the default period, which for hour-long jobs spans the
 * daily cycle, and down to 3 where a short period asks for a quick response.
 */
static double memory(const observer_t *observer, double period)
{
	const job_moments_t *moments = &observer->moments;
	double runs = period < 7.5 ? 3 : period < 60 ? 0.4 * period : 24;

	if (moments->jobs <= 0)
		return INFINITY;
	return 4 * period +
	       runs * fmax(moments->run / moments->jobs, persistence(observer));
}

/* Zero if nothing was seen yet, or if the clock has stepped back. */
static double elapsed(const observer_t *observer, double now)
{
	return observer->submitted + observer->finished > 0 &&
			       now > observer->updated
		       ? now - observer->updated
		       : 0;
}

/* Lets seconds pass in a faded span of time. Returns the weight that the past
 * keeps. */
static double fade(double *watched, double seconds, double time_constant)
{
	double kept = exp(-seconds / time_constant);

	*watched =
		*watched * kept +
		(isinf(time_constant) ? seconds : time_constant * (1 - kept));
	return kept;
}

static void advance(observer_t *observer, double now, double period)
{
	job_moments_t *moments = &observer->moments;
	double seconds = elapsed(observer, now), kept;

	observer->updated = now;
	if (seconds == 0)
		return;
	observer->lately_done *=
		fade(&observer->lately_watched, seconds, persistence(observer));
	kept = fade(&observer->watched, seconds, memory(observer, period));
	observer->submitted *= kept;
	observer->done *= kept;
	if (moments->jobs <= JOBS_KEPT)
		return;
	if (kept * moments->jobs < JOBS_KEPT)
		kept = JOBS_KEPT / moments->jobs;
	moments->jobs *= kept;
	moments->run *= kept;
	moments->bunching *= kept;
	moments->work = resources_scale(moments->work, kept);
	moments->variance = resources_scale(moments->variance, kept);
	moments->persistence = resources_scale(moments->persistence, kept);
}

void observer_submitted(observer_t *observer, double now, double period,
			double jobs)
{
	if (!isfinite(now + jobs) || jobs <= 0)
		return;
	advance(observer, now, period);
	observer->submitted += jobs;
}

void job_moments_add(job_moments_t *sum, const job_moments_t *more)
{
	sum->jobs += more->jobs;
	sum->run += more->run;
	sum->bunching += more->bunching;
	sum->work = resources_add(sum->work, more->work);
	sum->variance = resources_add(sum->variance, more->variance);
	sum->persistence = resources_add(sum->persistence, more->persistence);
}

job_moments_t job_moments_of_one(resources_t size, double run,
				 double run_squared)
{
	resources_t square = { size.cpus * size.cpus, size.memory * size.memory,
			       size.gpus * size.gpus };

	return (job_moments_t){ .jobs = 1,
				.run = run,
				.work = resources_scale(size, run),
				.variance = resources_scale(square, run),
				.persistence = resources_scale(
					square, run_squared / 2) };
}

void observer_finished(observer_t *observer, double now, double period,
		       resources_t size, double run)
{
	job_moments_t job;

	/* A negative run time is a step of the clock, and says nothing. */
	if (!isfinite(now + run + size.cpus + size.memory + size.gpus) ||
	    run < 0)
		return;
	run = fmax(run, SHORTEST_RUN);
	job = job_moments_of_one(size, run, run * run);
	advance(observer, now, period);
	/* Its covariance with the work that came just before it. */
	if (observer->watched > 0)
		job.bunching = job.work.cpus / persistence(observer) *
			       (observer->lately_done -
				observer->done * observer->lately_watched /
					observer->watched);
	observer->done += job.work.cpus;
	observer->lately_done += job.work.cpus;
	observer->finished++;
	job_moments_add(&observer->moments, &job);
}

/* Replaces fullest if this resource is fuller. phi is still per unit of rate.
 */
static void consider(demand_t *fullest, double capacity, double work,
		     double variance, double lasting)
{
	if (capacity > 0 && variance > 0 && work > fullest->phi * capacity)
		*fullest = (demand_t){ .phi = work / capacity,
				       .width = variance / (work * capacity),
				       .run = lasting / variance };
}

demand_t observer_demand(const observer_t *observer, double now, double period,
			 resources_t capacity, const job_moments_t *stand_in)
{
	const job_moments_t *sums =
		observer->moments.jobs > 0 ? &observer->moments : stand_in;
	demand_t fullest = { 0 };
	double watched = observer->watched, submitted;

	if (!(capacity.cpus > 0) || !(sums->jobs > 0))
		return fullest;
	consider(&fullest, capacity.cpus, sums->work.cpus, sums->variance.cpus,
		 sums->persistence.cpus);
	consider(&fullest, capacity.memory, sums->work.memory,
		 sums->variance.memory, sums->persistence.memory);
	consider(&fullest, capacity.gpus, sums->work.gpus, sums->variance.gpus,
		 sums->persistence.gpus);
	fullest.burst = 1;
	if (sums->bunching > 0)
		fullest.burst += sums->bunching / sums->variance.cpus;
	submitted = observer->submitted * fade(&watched, elapsed(observer, now),
					       memory(observer, period));
	/* A first burst is no rate: spread it over at least one run time. */
	watched = fmax(watched, fmax(period, sums->run / sums->jobs));
	fullest.phi *= submitted / (watched * sums->jobs);
	if (fullest.phi > 0 && fullest.run > 0 &&
	    isfinite(fullest.phi + fullest.width + fullest.run + fullest.burst))
		return fullest;
	return (demand_t){ 0 };
}
