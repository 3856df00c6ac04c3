#include "model/markov/fixed_point.h"

#include <math.h>
#include <string.h>

enum {
	DEPTH = FIXED_POINT_DEPTH
};

typedef struct {
	bool accelerated;
	int sweeps;
	double damping;
} stage_t;

/* The last few changes of the residual and of the damped step's result. */
typedef struct {
	size_t size;
	double *residual, *step, *last_residual, *last_step;
	double *residual_changes[DEPTH], *step_changes[DEPTH];
	double gram[DEPTH][DEPTH];
	int seen; /* iterates since the history was dropped */
} history_t;

static history_t history_within(double *scratch, size_t size)
{
	history_t history = { .size = size,
			      .residual = scratch,
			      .step = scratch + size,
			      .last_residual = scratch + 2 * size,
			      .last_step = scratch + 3 * size };

	for (int k = 0; k < DEPTH; k++) {
		history.residual_changes[k] = scratch + (4 + 2 * k) * size;
		history.step_changes[k] = scratch + (5 + 2 * k) * size;
	}
	return history;
}

static double dot(const double *a, const double *b, size_t size)
{
	double sum = 0;

	for (size_t i = 0; i < size; i++)
		sum += a[i] * b[i];
	return sum;
}

/* Takes in the current iterate. Returns how many changes are now known. */
static int remember(history_t *history)
{
	size_t size = history->size;
	int known = history->seen < DEPTH ? history->seen : DEPTH;

	if (known) {
		int k = (history->seen - 1) % DEPTH;
		double *change = history->residual_changes[k];

		for (size_t i = 0; i < size; i++) {
			change[i] = history->residual[i] -
				    history->last_residual[i];
			history->step_changes[k][i] =
				history->step[i] - history->last_step[i];
		}
		for (int j = 0; j < known; j++)
			history->gram[k][j] = history->gram[j][k] =
				dot(change, history->residual_changes[j], size);
	}
	memcpy(history->last_residual, history->residual,
	       size * sizeof(double));
	memcpy(history->last_step, history->step, size * sizeof(double));
	history->seen++;
	return known;
}

/* The mix of past changes that best cancels the residual, by least squares. */
static bool best_mix(const history_t *history, int known, double *mix)
{
	double matrix[DEPTH][DEPTH];

	memcpy(matrix, history->gram, sizeof(matrix));
	for (int k = 0; k < known; k++) {
		matrix[k][k] *= 1 + 1e-10;
		mix[k] = dot(history->residual_changes[k], history->residual,
			     history->size);
	}
	for (int k = 0; k < known; k++) {
		if (!(matrix[k][k] > 0))
			return false;
		for (int row = 0; row < known; row++) {
			double factor = matrix[row][k] / matrix[k][k];

			if (row == k)
				continue;
			for (int column = k; column < known; column++)
				matrix[row][column] -=
					factor * matrix[k][column];
			mix[row] -= factor * mix[k];
		}
	}
	for (int k = 0; k < known; k++)
		mix[k] /= matrix[k][k];
	return true;
}

static void accelerate(history_t *history)
{
	int known = remember(history);
	double mix[DEPTH];

	if (!best_mix(history, known, mix)) {
		history->seen = 1;
		return;
	}
	for (int k = 0; k < known; k++)
		for (size_t i = 0; i < history->size; i++)
			history->step[i] -=
				mix[k] * history->step_changes[k][i];
}

static bool iterate(const fixed_point_t *problem, stage_t stage, double *y)
{
	size_t size = problem->size;
	history_t history = history_within(problem->scratch, size);
	double last_square = INFINITY;

	for (int sweep = 0; sweep < stage.sweeps; sweep++) {
		bool converged = true;
		double square = 0;

		problem->map(problem->context, y, history.residual);
		for (size_t i = 0; i < size; i++) {
			double residual = history.residual[i] -= y[i];

			converged &= fabs(residual) < problem->tolerance;
			square += residual * residual;
			history.step[i] = y[i] + stage.damping * residual;
		}
		if (converged || !isfinite(square))
			return converged;
		if (square > 2 * last_square)
			history.seen = 0;
		last_square = square;
		if (stage.accelerated)
			accelerate(&history);
		for (size_t i = 0; i < size; i++)
			y[i] = history.step[i] < 0   ? 0
			       : history.step[i] > 1 ? 1
						     : history.step[i];
	}
	return false;
}

bool fixed_point_solve(const fixed_point_t *problem, double *y)
{
	double damping = problem->monotone ? 1 : 0.5;
	/* Acceleration stalls on a kink in the map, which plain steps pass. */
	const stage_t stages[] = {
		{ true, 150, 1 },
		{ false, 800, damping },
		{ true, 500, 0.5 },
		{ false, 20000, damping },
	};

	if (problem->sweeps)
		return iterate(problem, (stage_t){ true, problem->sweeps, 1 },
			       y);
	for (size_t i = 0; i < sizeof(stages) / sizeof(*stages); i++) {
		if (iterate(problem, stages[i], y))
			return true;
		memset(y, 0, problem->size * sizeof(*y));
	}
	return false;
}
