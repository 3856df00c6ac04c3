#include "model/learning.h"

uint32_t learn_submitted(const learners_t *learners, double now, int home,
			 const job_traits_t *job, double news)
{
	if (learners->partitions && news > 0)
		observer_submitted(&learners->partitions[home].observer, now,
				   learners->period, news);
	return predictor_submitted(learners->predictor, job);
}

void learn_finished(const learners_t *learners, double now, int home,
		    const job_traits_t *job, resources_t size, double run)
{
	if (learners->partitions)
		observer_finished(&learners->partitions[home].observer, now,
				  learners->period, size, run);
	predictor_learn(learners->predictor, job, run);
}
