/* `hap adjudicate`: the rules without a server. */
#pragma once

/* argv[0] is the subcommand. Returns the exit code: 2 for bad input. */
int adjudicate_main(int argc, char **argv);
