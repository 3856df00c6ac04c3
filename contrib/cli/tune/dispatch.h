/* `spillway tune --dispatch`: what four scheduler architectures spend on
 * probes. */
#ifndef SPILLWAY_TUNE_DISPATCH_H
#define SPILLWAY_TUNE_DISPATCH_H

int dispatch_command(int argc, char **argv);

#endif
