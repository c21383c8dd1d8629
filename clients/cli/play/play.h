/* `hap play`: a new match against bots, or a seat at an existing one. */
#pragma once

int play_main(int argc, char **argv);
