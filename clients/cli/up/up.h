/* `hap up`: a whole server on one machine. */
#pragma once

int up_main(int argc, char **argv);
