/* `spillway suggest`: the lines to add to slurm.conf, and what each costs. */
#ifndef SPILLWAY_SUGGEST_COMMAND_H
#define SPILLWAY_SUGGEST_COMMAND_H

int suggest_command(int argc, char **argv);

#endif
