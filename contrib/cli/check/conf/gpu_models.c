#include "contrib/cli/check/conf/gpu_models.h"

#include <glib.h>
#include <string.h>

#include "model/access_lists.h"

/* Along each, a later model has no less memory, and is no slower. */
static const char *const ladders[] = {
	"k20,k40,k80,p100,v100,a100,h100,h200,b200",
	"k80,t4,v100,a100,h100,h200,b200",
	"1080,2080,v100,a100,h100,h200,b200",
	"t4,a10,a40,l40,h100,h200,b200",
	"1080,2080,3090,4090,l40",
	"1080,2080,a5000,a6000,l40",
	"1080,2080,a40",
	"mi50,mi100,mi210,mi250,mi300",
};

static bool names_model(const char *text, const char *model)
{
	for (const char *at = text; (at = strcasestr(at, model)); at++)
		if (!g_ascii_isdigit(at[strlen(model)]))
			return true;
	return false;
}

char *gpu_model_within(const char *text)
{
	/* A slice, such as a100_1g.5gb, is not the card. */
	if (!text || strstr(text, "g."))
		return NULL;
	for (size_t i = 0; i < G_N_ELEMENTS(ladders); i++) {
		g_auto(GStrv) models = g_strsplit(ladders[i], ",", 0);

		for (char **model = models; *model; model++)
			if (names_model(text, *model))
				return g_strdup(*model);
	}
	return NULL;
}

static gpu_step_t step_between(const char *from_type, const char *to_type)
{
	g_autofree char *from = gpu_model_within(from_type);
	g_autofree char *to = gpu_model_within(to_type);

	if (!from || !to || g_str_equal(from, to))
		return GPUS_UNKNOWN;
	for (size_t i = 0; i < G_N_ELEMENTS(ladders); i++)
		if (words_meet(from, ladders[i]) &&
		    words_meet(to, strstr(ladders[i], from)))
			return GPUS_NEWER;
	return GPUS_UNFIT;
}

gpu_step_t gpu_step(const char *at_home, const char *there)
{
	g_auto(GStrv) own = g_strsplit(at_home, ",", 0);
	g_auto(GStrv) others = g_strsplit(there, ",", 0);
	gpu_step_t worst = !*at_home == !*there ? GPUS_SAME : GPUS_UNKNOWN;

	for (char **other = others; *own && *other; other++) {
		/* At home, a job may get the least of the cards too. */
		gpu_step_t best =
			words_meet(*other, at_home) ? GPUS_SAME : GPUS_UNFIT;

		for (char **type = own; *type; type++)
			best = MIN(best, step_between(*type, *other));
		worst = MAX(worst, best);
	}
	return worst;
}
