#include "model/markov/segment.h"

#include <math.h>

#define NEGLIGIBLE 1e-17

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

/* Sums outwards from the likeliest state, so that nothing overflows. */
static segment_t poisson_sum(int first, int end, double offered)
{
	int peak = offered < first ? first
		   : offered < end ? (int) offered
				   : end - 1;
	double sum = 1, moment = 0, below = 1, above = 1;
	double inverse = 1 / offered;
	int down = peak, up = peak;
	segment_t segment;

	while (down > first && below >= NEGLIGIBLE * sum) {
		below *= down-- * inverse;
		sum += below;
		moment += below * (down - peak);
	}
	while (up < end - 1 && above >= NEGLIGIBLE * sum) {
		above *= offered / ++up;
		sum += above;
		moment += above * (up - peak);
	}
	segment.over_first = log(sum / below);
	if (down > first)
		segment.over_first +=
			segment_log_ratio(first, down, end, offered);
	segment.over_end = log(sum * (up + 1) / (above * offered));
	if (up < end - 1)
		segment.over_end -=
			segment_log_ratio(up + 1, end, end, offered);
	segment.mean = peak - first + moment / sum;
	return segment;
}

static segment_t geometric_sum(double length, double ratio)
{
	double decay = fabs(log(ratio)), span = length * decay;
	double step = expm1(-decay), whole = expm1(-span);
	double log_sum = log(decay > 0 ? whole / step : length);
	/* The closed form cancels when the weights are nearly level. */
	double mean = span < 1e-3 ? (length - 1) / 2 -
					    decay * (length * length - 1) / 12
				  : 1 / expm1(decay) - length / expm1(span);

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

segment_t segment_span(int first, int end, int slots, double offered)
{
	segment_t below, above;
	double over_knee;

	if (first >= slots || end <= slots)
		return segment_sum(first, end, slots, offered);
	below = segment_sum(first, slots, slots, offered);
	above = segment_sum(slots, end, slots, offered);
	over_knee = log_add(below.over_end, above.over_first);
	return (segment_t){ over_knee - below.over_end + below.over_first,
			    over_knee - above.over_first + above.over_end,
			    NAN };
}
