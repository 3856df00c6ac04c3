/*
 * Feeds the observers and the predictor, for the plugin and the replay alike.
 * A job is the load of its home, wherever it runs.
 */
#ifndef SPILLWAY_LEARNING_H
#define SPILLWAY_LEARNING_H

#include "model/predictor.h"
#include "model/tuned_partition.h"

typedef struct {
	predictor_t *predictor;
	tuned_partition_t *partitions; /* NULL if nothing is tuned */
	double period;		       /* spillway_tune_period */
} learners_t;

/*
 * For each new job or array, in order. Of those, so many are news: 0 if a saved
 * state has counted them. Returns the job's peers, as the rule means them.
 */
uint32_t learn_submitted(const learners_t *learners, double now, int home,
			 const job_traits_t *job, double news);

void learn_finished(const learners_t *learners, double now, int home,
		    const job_traits_t *job, resources_t size, double run);

#endif
