/* `spillway explain`: why a job moved, or what keeps it at home. */
#ifndef SPILLWAY_EXPLAIN_COMMAND_H
#define SPILLWAY_EXPLAIN_COMMAND_H

int explain_command(int argc, char **argv);

#endif
