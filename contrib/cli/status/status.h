/* `spillway status`: what the plugin sees, partition by partition. */
#ifndef SPILLWAY_STATUS_COMMAND_H
#define SPILLWAY_STATUS_COMMAND_H

int status_command(int argc, char **argv);

#endif
