/* `hap bench`: plays real matches through a gateway, and reports what they cost. */
#pragma once

int bench_main(int argc, char **argv);
