/* `spillway tune`: what the plugin's tuner picks for a given steady load. */
#ifndef SPILLWAY_TUNE_H
#define SPILLWAY_TUNE_H

int tune_command(int argc, char **argv);

#endif
