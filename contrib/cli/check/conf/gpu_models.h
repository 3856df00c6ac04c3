/* Which GPUs can stand in for which, by the names that sites give them. */
#ifndef SPILLWAY_CONF_GPU_MODELS_H
#define SPILLWAY_CONF_GPU_MODELS_H

/* The model that text names, such as "a100", or NULL. Free with g_free(). */
char *gpu_model_within(const char *text);

typedef enum {
	GPUS_SAME,
	GPUS_NEWER,
	GPUS_UNKNOWN,
	GPUS_UNFIT /* older, smaller or of another maker */
} gpu_step_t;

/* The worst that a job could meet there. Each is a list of types: "a,b". */
gpu_step_t gpu_step(const char *at_home, const char *there);

#endif
