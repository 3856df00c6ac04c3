/*
 * Amounts of resources as Slurm writes them. An amount is 0 if it is not given,
 * and NAN if it cannot be read. Memory is in MB. Any text may be NULL.
 */
#ifndef SPILLWAY_TRACE_TRES_H
#define SPILLWAY_TRACE_TRES_H

#include <stdbool.h>

typedef struct {
	double cpus, memory, nodes, gpus, billing;
	const char *gpu_type; /* interned, if all of the GPUs are of one type */
	bool has_site_ids; /* numbers that only the site's database can name */
} tres_list_t;

/*
 * "cpu=8,gres/gpu:a100=1,mem=4G", or slurmdbd's "1=8,2=4096". Of a list that
 * was cut short, it leaves out the last entry.
 */
tres_list_t tres_parse(const char *text, bool is_cut);

/* The GPUs of "gpu:a100:2,mic:1", which a job has on each of so many nodes. */
tres_list_t tres_parse_gres(const char *text, double nodes);

/* "12", "1.50K", or the least of "2-4". */
double tres_parse_count(const char *text);

typedef enum {
	MEMORY_PER_JOB,
	MEMORY_PER_NODE,
	MEMORY_PER_CPU
} memory_basis_t;

/* "4000", "4G", or with a basis of its own "4Gn", "500Mc" and slurmdbd's bit.
 */
double tres_parse_memory(const char *text, memory_basis_t *basis);

#endif
