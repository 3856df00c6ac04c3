#include "contrib/cli/site/usage.h"

/* Below this, a rate is what rounding has left of jobs that ended. */
#define LEAST_RATE 1e-7
/* Old usage stays above none, and clear of the slow subnormal numbers. */
#define LEAST_AMOUNT 1e-100

enum {
	SQUARINGS = 5
};

typedef struct {
	double amount; /* as of since */
	double since, rate;
} meter_t;

/* What a span of time does to a meter. */
typedef struct {
	double span;
	double kept;	/* of the amount */
	double seconds; /* that count at its rate */
} fading_t;

struct usage {
	meter_t *meters;
	int count;
	double decay_rate; /* in a second, or 0 */
	double start, reset_period, last_reset;
	fading_t fading; /* the last, for most meters have the same span */
};

usage_t *usage_new(const priority_options_t *options, int associations,
		   double now)
{
	usage_t *usage = g_new(usage_t, 1);

	*usage = (usage_t){
		.meters = g_new0(meter_t, associations),
		.count = associations,
		.decay_rate =
			options->half_life > 0 ? G_LN2 / options->half_life : 0,
		.start = now,
		.reset_period = options->reset_period > 0
					? options->reset_period
					: INFINITY,
		.last_reset = now,
		.fading = { .kept = 1 },
	};
	for (int i = 0; i < associations; i++)
		usage->meters[i].since = now;
	return usage;
}

void usage_free(usage_t *usage)
{
	if (!usage)
		return;
	g_free(usage->meters);
	g_free(usage);
}

/* exp(x) - 1 without the call, to five digits for up to five half-lives. */
static double growth(double x)
{
	double part = x / (1 << SQUARINGS);
	double grown =
		part * (1 + part * (1. / 2 + part * (1. / 6 + part / 24)));

	for (int i = 0; i < SQUARINGS; i++)
		grown *= grown + 2;
	return grown;
}

static fading_t fading_over(double span, double decay_rate)
{
	double grown = growth(span * decay_rate);

	if (grown <= 0)
		return (fading_t){ span, 1, span };
	return (fading_t){ span, 1 / (1 + grown),
			   1 / ((1 + 1 / grown) * decay_rate) };
}

static void find_last_reset(usage_t *usage, double now)
{
	if (now >= usage->last_reset + usage->reset_period)
		usage->last_reset =
			now - fmod(now - usage->start, usage->reset_period);
}

static void advance(usage_t *usage, meter_t *meter, double now)
{
	if (meter->since < usage->last_reset)
		*meter = (meter_t){ 0, usage->last_reset, meter->rate };
	if (now <= meter->since)
		return;
	if (now - meter->since != usage->fading.span)
		usage->fading =
			fading_over(now - meter->since, usage->decay_rate);
	if (meter->amount > 0)
		meter->amount =
			MAX(meter->amount * usage->fading.kept, LEAST_AMOUNT);
	meter->amount += meter->rate * usage->fading.seconds;
	meter->since = now;
}

void usage_change_rate(usage_t *usage, double now, int association,
		       double change)
{
	meter_t *meter = &usage->meters[association];

	find_last_reset(usage, now);
	advance(usage, meter, now);
	meter->rate += change;
	if (meter->rate < LEAST_RATE)
		meter->rate = 0;
}

void usage_read(usage_t *usage, double now, double *amounts)
{
	find_last_reset(usage, now);
	for (int i = 0; i < usage->count; i++) {
		advance(usage, &usage->meters[i], now);
		amounts[i] = usage->meters[i].amount;
	}
}
