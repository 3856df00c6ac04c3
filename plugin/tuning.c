#include "plugin/tuning.h"

bool tuning_init(tuning_t *tuning)
{
	*tuning = (tuning_t){ .predictor = predictor_create(),
			      .watched_since = time(NULL) };
	return tuning->predictor;
}

void tuning_free(tuning_t *tuning)
{
	predictor_free(tuning->predictor);
	xfree(tuning->partitions);
	xfree(tuning->in_force);
}

void tuning_follow_partitions(tuning_t *tuning, const cluster_t *cluster)
{
	tuning->partitions = cluster_carry_over(cluster, tuning->partitions,
						sizeof(tuned_partition_t));
	tuning->in_force =
		cluster_carry_over(cluster, tuning->in_force, sizeof(knobs_t));
	for (int i = 0; i < cluster->layout.partition_count; i++)
		if (cluster->former_indexes[i] < 0)
			tuning->partitions[i].knobs = KNOBS_UNTUNED;
}

void tuning_resume(tuning_t *tuning, time_t saved_at)
{
	tuning->watched_since = 1 + earlier(saved_at, tuning->watched_since);
}

learners_t tuning_learners(tuning_t *tuning, const cluster_t *cluster)
{
	return (learners_t){ tuning->predictor, tuning->partitions,
			     cluster->config.settings->tune_period };
}

double tuning_retune(tuning_t *tuning, cluster_t *cluster, double probe_cost)
{
	double began = cpu_seconds(), took;

	for (int i = 0; i < cluster->layout.partition_count; i++)
		tuning->partitions[i].capacity =
			cluster->views[i].up ? cluster->views[i].capacity
					     : (resources_t){ 0 };
	tuning->status =
		tuner_retune(cluster->config.settings, tuning->partitions,
			     cluster->now, probe_cost, &tuning->cluster_phi);
	took = cpu_seconds() - began;
	tuning->solves++;
	tuning->solve_seconds += took;
	tuning_apply(tuning, cluster);
	return took;
}

void tuning_apply(tuning_t *tuning, cluster_t *cluster)
{
	for (int i = 0; i < cluster->layout.partition_count; i++) {
		cluster->views[i].knobs =
			settings_knobs(cluster_settings(cluster, i),
				       tuning->partitions[i].knobs,
				       cluster->views[i].capacity.cpus);
		tuning->in_force[i] =
			rule_knobs_in_force(cluster->config.settings,
					    cluster->views, cluster->now, i);
	}
}

const char *tuning_state(const tuning_t *tuning, const cluster_t *cluster,
			 int partition)
{
	const partition_view_t *view = &cluster->views[partition];
	knobs_t knobs = tuning->in_force[partition];
	double level = rule_level(view);
	double margin =
		view->donor ? cluster_settings(cluster, partition)->hysteresis
			    : 0;

	if (!view->up)
		return "down";
	if (level > knobs.t2 - margin)
		return "donor";
	return level < knobs.t1 ? "receiver" : "neutral";
}

const char *tuning_status_name(tuner_status_t status)
{
	static const char *const names[] = { [TUNER_COLD] = "cold",
					     [TUNER_TUNED] = "tuned",
					     [TUNER_SATURATED] = "saturated",
					     [TUNER_FAILED] = "failed" };

	return names[status];
}
