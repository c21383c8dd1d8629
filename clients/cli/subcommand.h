/* The subcommands of `hap`, and what main() gives to each. */
#pragma once

#include "clients/cli/client/client.h"

/* One run of `hap`. main() releases the arena and the client once the subcommand has returned. */
typedef struct {
    int argc;
    char **argv; /* argv[0] is the subcommand's name. */
    arena_t *arena;
    client_t *client;
    problem_t *problem; /* main() prints it, if it is set and the exit code is not 0. */
} cli_t;

/* Returns the exit code. */
typedef int subcommand_fn(cli_t *cli);

subcommand_fn up_main, bench_main, admin_main, play_main, create_main, claim_main, watch_main,
    call_main, replay_main, adjudicate_main;

/* Runs any of the commands in match/command.h. argv[0] must name one. */
subcommand_fn match_command_main;

static inline int exit_code_of(status_t status) {
    if (status == STATUS_OK) return 0;
    return status == STATUS_INVALID_ARGUMENT ? EXIT_USAGE : EXIT_FAILED;
}
