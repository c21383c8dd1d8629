/* `hap call`: any method of the API, in JSON. */
#pragma once

int call_main(int argc, char **argv);
