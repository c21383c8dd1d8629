/* Runs one command at a match from the shell, such as `hap order E 2`. */
#include <stdio.h>
#include <string.h>

#include "clients/cli/match/command.h"
#include "clients/cli/match/show.h"
#include "clients/cli/subcommand.h"

#define ANY_ROUND UINT32_MAX

static bool only_reads(const cli_command_t *command) {
    return !command->method || strstr(command->method, "MatchService/") == command->method;
}

/* Returns the exit code. */
static int fetch_view(const cli_command_t *command, command_run_t *run, uint32_t round) {
    access_t *access = &run->client->access;
    access->takes_moderator_key = only_reads(command);
    if (access_resolve(access, run->arena, true, run->problem) != STATUS_OK ||
        access_require_match(access, run->problem) != STATUS_OK) {
        return EXIT_USAGE;
    }
    if (command->needs_no_view && round == ANY_ROUND) return 0;
    status_t status =
        client_get_view(run->client, run->arena, &run->view, &run->now_ms, run->problem);
    if (status == STATUS_OK && round != ANY_ROUND && round != view_own_round(run->view)) {
        status = problem_set(run->problem, STATUS_FAILED_PRECONDITION,
                             "It is round %u now, not %u. Nothing was sent.",
                             view_own_round(run->view), round);
    }
    return exit_code_of(status);
}

/* For a command that can do without a view. It calls a server only if a match is named. */
static void fetch_view_if_any(command_run_t *run) {
    access_t *access = &run->client->access;
    problem_t why;
    if (access_resolve(access, run->arena, true, &why) != STATUS_OK ||
        access_require_match(access, &why) != STATUS_OK ||
        client_get_view(run->client, run->arena, &run->view, &run->now_ms, &why) == STATUS_OK)
        return;
    fputs("Your match cannot be read just now, so this may not be about its game.\n", stderr);
}

/* The first or the last word may be a link to the match, unless --token has named one. */
static void take_link(access_t *access, words_t *words) {
    if (words->count == 0 || access->token) return;
    if (access_is_link(words->at[0])) {
        access->token = *words->at++;
        words->count--;
    } else if (access_is_link(words->at[words->count - 1])) {
        access->token = words->at[--words->count];
    }
}

int match_command_main(cli_t *cli) {
    const cli_command_t *command = cli_command_find(NULL, cli->argv[0]);
    command_run_t run = {cli->client, cli->arena, cli->problem};
    uint32_t round = ANY_ROUND;
    const flag_t flags[] = {
        {"json", NULL, "Print the reply as JSON", .on = &run.as_json},
        {"round", "N", "Do nothing unless it is still this round", .number = &round, .max = 1000},
        {0},
    };
    const syntax_t syntax = {
        .usage = arena_printf(cli->arena, "%s %s%s[flags]", command->name, command->arguments,
                              *command->arguments ? " " : ""),
        .about = arena_printf(cli->arena, "%s.%s%s", command->summary, command->more ? "\n\n" : "",
                              command->more ? command->more : ""),
        .flags = flags,
        .more_flags = access_flags(&cli->client->access, cli->arena),
        .words_min = (int)command->words_min,
        .words_max = WORDS_ANY,
    };
    run.words = (words_t){cli->argv + 1, (size_t)flags_parse(&syntax, cli->argc, cli->argv)};
    cli->argv[0] = (char *)command->name; /* Error messages give the name in lower case. */
    if (!command->text_from) take_link(&cli->client->access, &run.words);
    if (command->is_offline && run.words.count == 0) fetch_view_if_any(&run);
    int exit_code = command->is_offline ? 0 : fetch_view(command, &run, round);
    if (exit_code) return exit_code;
    return exit_code_of(cli_command_run(cli_command_find(run.view, command->name), &run));
}
