/* `spillway solve`: the Markov model, for one case or a sweep. */
#ifndef SPILLWAY_SOLVE_H
#define SPILLWAY_SOLVE_H

int solve_command(int argc, char **argv);

#endif
