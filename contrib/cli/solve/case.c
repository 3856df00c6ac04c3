#include "contrib/cli/solve/case.h"

#include <math.h>

static double or_else(double value, double fallback)
{
	return isnan(value) ? fallback : value;
}

static const char *word(const record_t *record, field_t field)
{
	return fields[field].words[(int) record->at[field]];
}

static bool only_pushes(double scheme)
{
	return scheme == SCHEME_TRANSIT || scheme == SCHEME_CENTRAL ||
	       scheme == SCHEME_HYSTERESIS;
}

static bool pulls(double initiative)
{
	return initiative == INITIATIVE_PULL || initiative == INITIATIVE_SYM;
}

static bool resolve_initiative(record_t *whole, GError **error)
{
	double scheme = whole->at[FIELD_SCHEME];
	double *initiative = &whole->at[FIELD_INITIATIVE];

	*initiative = scheme == SCHEME_NONE
			      ? INITIATIVE_NONE
			      : or_else(*initiative, INITIATIVE_PUSH);
	if (scheme == SCHEME_NONE || *initiative == INITIATIVE_PUSH)
		return true;
	if (only_pushes(scheme))
		return REFUSE(
			error,
			"scheme %s allows only the initiative push, not %s",
			word(whole, FIELD_SCHEME),
			word(whole, FIELD_INITIATIVE));
	return *initiative != INITIATIVE_NONE ||
	       REFUSE(error, "the initiative none needs the scheme none");
}

static bool resolve_neighbours(case_t *c, bool one_scheme, GError **error)
{
	double scheme = c->whole.at[FIELD_SCHEME];
	double *n = &c->whole.at[FIELD_N], *v = &c->whole.at[FIELD_V];
	bool asks_all = scheme == SCHEME_BROWNIAN || scheme == SCHEME_CENTRAL;

	*n = or_else(*n,
		     c->partitions ? c->partitions->len : or_else(*v, 1) + 1);
	if (c->partitions && *n != c->partitions->len)
		return REFUSE(error, "n is %.0f, but --partition gives %u", *n,
			      c->partitions->len);
	if (scheme == SCHEME_NONE)
		*v = 0;
	else if (isnan(*v) || (asks_all && !one_scheme))
		*v = *n - 1;
	if (*v >= *n)
		return REFUSE(error,
			      "v must be below n, as a partition is not "
			      "its own neighbour: v=%.0f, n=%.0f",
			      *v, *n);
	if (asks_all && *v != *n - 1)
		return REFUSE(error,
			      "scheme %s asks every other partition, so "
			      "v must be n - 1 = %.0f, not %.0f",
			      word(&c->whole, FIELD_SCHEME), *n - 1, *v);
	return true;
}

/* Returns what the scheme needs of the thresholds, if they fall short of it. */
static const char *unmet_order(double scheme, double t1, double t2)
{
	switch ((int) scheme) {
	case SCHEME_NONE:
		return NULL;
	case SCHEME_ONE:
		return t1 == t2 ? NULL : "t1 = t2";
	case SCHEME_TRANSIT:
		return t2 < t1 ? NULL : "t2 < t1";
	case SCHEME_HYSTERESIS:
		return t2 <= t1 ? NULL : "t2 <= t1";
	default:
		return t1 <= t2 ? NULL : "t1 <= t2";
	}
}

/* An open threshold is c, or as near to that as the other one allows. */
static double open_threshold(double scheme, double slots, double other,
			     bool is_t1)
{
	bool reversed = scheme == SCHEME_TRANSIT || scheme == SCHEME_HYSTERESIS;

	if (scheme == SCHEME_ONE)
		return or_else(other, slots);
	return is_t1 == reversed ? fmax(slots, other) : fmin(slots, other);
}

static bool resolve_station(const record_t *whole, record_t *station,
			    bool mixes, GError **error)
{
	double scheme = whole->at[FIELD_SCHEME];
	double *at = station->at;
	double slots = or_else(at[FIELD_C], or_else(whole->at[FIELD_C], 1));
	double t1 = or_else(at[FIELD_T1], whole->at[FIELD_T1]);
	double t2 = or_else(at[FIELD_T2], whole->at[FIELD_T2]);
	const char *unmet;

	at[FIELD_C] = slots;
	at[FIELD_OMEGA] =
		or_else(at[FIELD_OMEGA], or_else(whole->at[FIELD_OMEGA], 1));
	at[FIELD_T1] = t1 =
		or_else(t1, open_threshold(scheme, slots, t2, true));
	at[FIELD_T2] = t2 =
		or_else(t2, open_threshold(scheme, slots, t1, false));
	unmet = mixes ? NULL : unmet_order(scheme, t1, t2);
	if (unmet)
		return REFUSE(error,
			      "scheme %s needs %s, but t1=%.0f and t2=%.0f",
			      word(whole, FIELD_SCHEME), unmet, t1, t2);
	if (pulls(whole->at[FIELD_INITIATIVE]) && t2 < slots)
		return REFUSE(error,
			      "%s takes only waiting jobs, so it needs "
			      "t2 >= c, but t2=%.0f and c=%.0f",
			      word(whole, FIELD_INITIATIVE), t2, slots);
	return true;
}

static double capacity(const record_t *part)
{
	return part->at[FIELD_C] * part->at[FIELD_OMEGA];
}

/* A phi for the whole scales the partitions' arrivals alike. */
static bool resolve_loads(case_t *c, GError **error)
{
	double *phi = &c->whole.at[FIELD_PHI];
	double arrivals = 0, capacities = 0;

	for (int i = 0; i < case_stations(c); i++) {
		double *at = c->parts[i].at;

		at[FIELD_LAMBDA] = or_else(at[FIELD_LAMBDA],
					   or_else(at[FIELD_LOAD], *phi) *
						   capacity(&c->parts[i]));
		if (isnan(at[FIELD_LAMBDA]))
			return REFUSE(error,
				      "partition %s needs lambda= or "
				      "load=, or give --phi",
				      case_partition(c, i)->name);
		arrivals += at[FIELD_LAMBDA];
		capacities += capacity(&c->parts[i]);
	}
	if (arrivals / capacities < fields[FIELD_PHI].lowest / 2)
		return REFUSE(error, "no partition has any load");
	*phi = or_else(*phi, arrivals / capacities);
	for (int i = 0; i < case_stations(c); i++) {
		double *at = c->parts[i].at;

		at[FIELD_LAMBDA] *= *phi / (arrivals / capacities);
		at[FIELD_LOAD] = at[FIELD_LAMBDA] / capacity(&c->parts[i]);
	}
	return true;
}

/* Under dt, some unequal partitions may do without a transit zone. */
static bool resolve_parts(case_t *c, GError **error)
{
	bool mixes = c->whole.at[FIELD_SCHEME] == SCHEME_TRANSIT;
	bool transit = false;

	c->parts = g_new(record_t, case_stations(c));
	for (int i = 0; i < case_stations(c); i++) {
		record_t *part = &c->parts[i];

		*part = case_partition(c, i)->given;
		if (!resolve_station(&c->whole, part, mixes, error)) {
			g_prefix_error(error, "partition %s: ",
				       case_partition(c, i)->name);
			return false;
		}
		transit |= part->at[FIELD_T2] < part->at[FIELD_T1];
	}
	if (mixes && !transit)
		return REFUSE(error,
			      "scheme dt needs t2 < t1 in some partition");
	return resolve_loads(c, error);
}

bool case_resolve(case_t *c, bool one_scheme, GError **error)
{
	record_t *whole = &c->whole;

	whole->at[FIELD_SCHEME] =
		or_else(whole->at[FIELD_SCHEME], SCHEME_DIFFUSION);
	if (!resolve_initiative(whole, error) ||
	    !resolve_neighbours(c, one_scheme, error))
		return false;
	return c->partitions ? resolve_parts(c, error)
			     : resolve_station(whole, whole, false, error);
}

void case_clear(case_t *c)
{
	g_free(c->parts);
	g_free(c->states);
}

static station_t make_station(const case_t *c, int i)
{
	const record_t *record = c->partitions ? &c->parts[i] : &c->whole;
	const double *at = record->at;
	/* Central dispatch is transit with the thresholds swapped. */
	bool swapped = c->whole.at[FIELD_SCHEME] == SCHEME_CENTRAL;
	station_t station = {
		.slots = at[FIELD_C],
		.arrivals = or_else(at[FIELD_LAMBDA],
				    at[FIELD_PHI] * capacity(record)),
		.speed = at[FIELD_OMEGA],
		.t1 = at[swapped ? FIELD_T2 : FIELD_T1],
		.t2 = at[swapped ? FIELD_T1 : FIELD_T2],
		.give_count = (int) c->whole.at[FIELD_V],
	};

	if (c->partitions) {
		const GArray *give = case_partition(c, i)->give;

		station.give = (const int *) give->data;
		station.give_count = MIN(station.give_count, (int) give->len);
	}
	return station;
}

network_t *case_network(const case_t *c)
{
	double initiative = c->whole.at[FIELD_INITIATIVE];
	balancing_t protocol = {
		.push = initiative == INITIATIVE_PUSH ||
			initiative == INITIATIVE_SYM,
		.pull = pulls(initiative),
		.hysteresis = c->whole.at[FIELD_SCHEME] == SCHEME_HYSTERESIS,
	};
	int count = case_stations(c);
	network_t *network = network_create(count, count * count, protocol);

	if (!network)
		g_error("out of memory");
	for (int i = 0; i < count; i++)
		network->stations[i] = make_station(c, i);
	return network;
}
