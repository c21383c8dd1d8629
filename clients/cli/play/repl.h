/* Sitting at a match: news comes from the server, commands from standard input. */
#pragma once

#include "clients/cli/client/client.h"

/* Returns when the match or the input ends, or the player quits. `is_over` says whether the match
 * needs the player no more. */
MUST_CHECK status_t repl_run(client_t *client, bool *is_over, problem_t *problem);
