/* `spillway replay`: what would each policy have done with these jobs? */
#ifndef SPILLWAY_REPLAY_COMMAND_H
#define SPILLWAY_REPLAY_COMMAND_H

int replay_command(int argc, char **argv);

#endif
