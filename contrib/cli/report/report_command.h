/* `spillway report`: what guests used, and what that cost the owners. */
#ifndef SPILLWAY_REPORT_COMMAND_H
#define SPILLWAY_REPORT_COMMAND_H

int report_command(int argc, char **argv);

#endif
