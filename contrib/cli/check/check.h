/* `spillway check`: the options, the routes and the build, before a restart. */
#ifndef SPILLWAY_CHECK_COMMAND_H
#define SPILLWAY_CHECK_COMMAND_H

int check_command(int argc, char **argv);

#endif
