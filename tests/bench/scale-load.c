/*
 * Submits the jobs of tests/bench/scale, far faster than sbatch could, and
 * prints their ids. Each line of input is
 *
 *   run|queue|split PARTITIONS UID NODES CPUS MB_PER_CPU MINUTES BOOST TASKS
 *
 * "run" must start at once. "split" gives each task of the array a record of
 * its own. CPUS is per node, and BOOST is added to the priority.
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <slurm/slurm.h>

static void check(bool succeeded, const char *what)
{
	if (succeeded)
		return;
	slurm_perror(what);
	exit(EXIT_FAILURE);
}

static char *next_word(char **line)
{
	char *word = strsep(line, " \n");

	if (word)
		return word;
	fputs("scale-load: a line is too short\n", stderr);
	exit(EXIT_FAILURE);
}

static uint32_t next_number(char **line)
{
	return strtoul(next_word(line), NULL, 10);
}

static job_desc_msg_t describe(char **line)
{
	job_desc_msg_t job;

	slurm_init_job_desc_msg(&job);
	job.name = "load";
	job.work_dir = "/";
	job.partition = next_word(line);
	job.user_id = next_number(line);
	job.group_id = getgid();
	job.min_nodes = job.max_nodes = job.num_tasks = next_number(line);
	job.ntasks_per_node = 1;
	job.cpus_per_task = job.pn_min_cpus = next_number(line);
	job.min_cpus = job.min_nodes * job.cpus_per_task;
	job.pn_min_memory = next_number(line) | MEM_PER_CPU;
	job.time_limit = next_number(line);
	job.nice = NICE_OFFSET - next_number(line);
	return job;
}

static uint32_t allocate(job_desc_msg_t job)
{
	resource_allocation_response_msg_t *reply;
	uint32_t id;

	job.immediate = 1;
	check(!slurm_allocate_resources(&job, &reply), "cannot allocate");
	id = reply->job_id;
	slurm_free_resource_allocation_response_msg(reply);
	return id;
}

static uint32_t submit(job_desc_msg_t job, uint32_t tasks)
{
	char range[32];
	submit_response_msg_t *reply;
	uint32_t id;

	snprintf(range, sizeof(range), "1-%u", tasks);
	job.array_inx = tasks > 1 ? range : NULL;
	job.script = "#!/bin/sh\n";
	job.environment = (char *[]){ "LANG=C" };
	job.env_size = 1;
	check(!slurm_submit_batch_job(&job, &reply), "cannot submit");
	id = reply->job_id;
	slurm_free_submit_response_response_msg(reply);
	return id;
}

/* Any update of some of an array's tasks splits them off. */
static void split(uint32_t id, uint32_t tasks)
{
	char range[48];
	job_desc_msg_t update;
	job_array_resp_msg_t *reply = NULL;

	snprintf(range, sizeof(range), "%u_[1-%u]", id, tasks - 1);
	slurm_init_job_desc_msg(&update);
	update.job_id_str = range;
	update.name = "task";
	check(!slurm_update_job2(&update, &reply), "cannot split");
	slurm_free_job_array_resp(reply);
}

int main(void)
{
	char *buffer = NULL;
	size_t size = 0;

	slurm_init(NULL);
	while (getline(&buffer, &size, stdin) > 0) {
		char *line = buffer;
		const char *kind = next_word(&line);
		job_desc_msg_t job = describe(&line);
		uint32_t tasks = next_number(&line);
		uint32_t id = strcmp(kind, "run") == 0 ? allocate(job)
						       : submit(job, tasks);

		if (strcmp(kind, "split") == 0 && tasks > 1)
			split(id, tasks);
		printf("%u\n", id);
	}
	free(buffer);
	slurm_fini();
	return EXIT_SUCCESS;
}
