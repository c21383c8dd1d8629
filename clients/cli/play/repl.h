/* The REPL of `hap play`: reads commands from standard input while it prints the match. */
#pragma once

#include "clients/cli/client/client.h"

/* Returns when the match or the input ends, or the player quits. `is_over` is set if the match has
 * ended or the player has given up their seat. */
MUST_CHECK status_t repl_run(client_t *client, bool *is_over, problem_t *problem);
