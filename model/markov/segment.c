#include "model/markov/segment.h"

#include <math.h>

#define NEGLIGIBLE 1e-16

static double log_factorial(int n)
{
	int sign;

	return lgamma_r(n + 1.0, &sign);
}

double segment_log_ratio(int from, int to, int slots, double offered)
{
	int knee = slots < from ? from : slots < to ? slots : to;

	return (knee - from) * log(offered) -
	       (log_factorial(knee) - log_factorial(from)) +
	       (to - knee) * log(offered / slots);
}

/* The weights on one side of the peak, whose own weight is 1. */
typedef struct {
	double sum, moment; /* the latter by distance from the peak */
	double last;
	int terms;
} flank_t;

static inline void add_term(flank_t *flank, double weight)
{
	flank->sum += flank->last = weight;
	flank->moment += weight * ++flank->terms;
}

/* Four at once do not wait for each other, which halves a long sum's time. */
static inline void add_four(flank_t *flank, double a, double b, double c,
			    double d)
{
	double sum = (a + b) + (c + d);

	flank->sum += sum;
	flank->moment += flank->terms * sum + (a + 2 * b) + (3 * c + 4 * d);
	flank->last = d;
	flank->terms += 4;
}

static flank_t sum_down(int peak, int most, double offered)
{
	double inverse = 1 / offered;
	flank_t flank = { .last = 1 };

	while (flank.terms + 4 <= most && flank.last >= NEGLIGIBLE &&
	       offered < 1e9) {
		double l = peak - flank.terms, weight = flank.last;
		double one = l * inverse, two = one * ((l - 1) * inverse);
		double three = two * ((l - 2) * inverse),
		       four = three * ((l - 3) * inverse);

		add_four(&flank, weight * one, weight * two, weight * three,
			 weight * four);
	}
	while (flank.terms < most && flank.last >= NEGLIGIBLE)
		add_term(&flank, flank.last * ((peak - flank.terms) * inverse));
	return flank;
}

static flank_t sum_up(int peak, int most, double offered)
{
	double square = offered * offered;
	flank_t flank = { .last = 1 };

	while (flank.terms + 4 <= most && flank.last >= NEGLIGIBLE &&
	       offered > 1e-9) {
		double l = peak + flank.terms, near = (l + 1) * (l + 2),
		       far = (l + 3) * (l + 4);
		double unit = flank.last * (offered / (near * far));

		add_four(&flank, unit * (l + 2) * far, unit * offered * far,
			 unit * square * (l + 4), unit * (square * offered));
	}
	while (flank.terms < most && flank.last >= NEGLIGIBLE)
		add_term(&flank,
			 flank.last * (offered / (peak + flank.terms + 1)));
	return flank;
}

/* Sums outwards from the likeliest state, so that nothing overflows. */
static segment_t poisson_sum(int first, int end, double offered)
{
	int peak = offered < first ? first
		   : offered < end ? (int) offered
				   : end - 1;
	flank_t below = sum_down(peak, peak - first, offered);
	flank_t above = sum_up(peak, end - 1 - peak, offered);
	int lowest = peak - below.terms, beyond = peak + above.terms + 1;
	double sum = 1 + below.sum + above.sum;
	segment_t segment = {
		.over_first = log(sum / below.last),
		.over_end = log(sum * beyond / (above.last * offered)),
		.mean = peak - first + (above.moment - below.moment) / sum,
	};

	if (lowest > first)
		segment.over_first +=
			segment_log_ratio(first, lowest, end, offered);
	if (beyond < end)
		segment.over_end -=
			segment_log_ratio(beyond, end, end, offered);
	return segment;
}

static segment_t geometric_sum(double length, double ratio)
{
	double log_ratio = log(ratio), decay = fabs(log_ratio);
	double span = length * decay, step, whole, log_sum, mean;

	if (length == 1)
		return (segment_t){ 0, -log_ratio, 0 };
	step = fabs(1 - ratio) / fmax(ratio, 1); /* 1 - exp(-decay) */
	whole = -expm1(-span);
	log_sum = log(decay > 0 ? whole / step : length);
	/* The closed form cancels when the weights are nearly level. */
	mean = span < 1e-3
		       ? (length - 1) / 2 - decay * (length * length - 1) / 12
		       : fmin(ratio, 1 / ratio) / step -
				 length * exp(-span) / whole;
	if (ratio <= 1)
		return (segment_t){ log_sum, log_sum + span, mean };
	return (segment_t){ log_sum + span - decay, log_sum - decay,
			    length - 1 - mean };
}

segment_t segment_sum(int first, int end, int slots, double offered)
{
	double ratio = offered / slots;

	if (end == SEGMENT_ENDLESS)
		return (segment_t){ -log1p(-ratio), INFINITY,
				    ratio / (1 - ratio) };
	if (end <= slots)
		return poisson_sum(first, end, offered);
	return geometric_sum(end - first, ratio);
}
