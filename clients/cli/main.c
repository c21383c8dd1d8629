/* The `hap` command: finds the subcommand and runs it. */
#include <stdio.h>
#include <string.h>

#include "clients/cli/games/game.h"
#include "clients/cli/subcommand.h"
#include "common/base/utf8.h"

typedef struct {
    const char *name;
    const char *summary;
    subcommand_fn *run;
} subcommand_t;

static subcommand_fn help_main;

static const subcommand_t subcommands[] = {
    /* Serving. */
    {"up", "Run a whole server on this machine", up_main},
    {"bench", "Measure a server under load", bench_main},
    {"admin", "Search matches, moderate, look into a deployment, or back it up", admin_main},

    /* Playing and hosting. */
    {"play", "Play against bots, or sit down at a match", play_main},
    {"create", "Make a match from a settings file, and print its links", create_main},
    {"claim", "Take the seat that a link offers", claim_main},
    {"watch", "Follow a match as it is played", watch_main},
    {"call", "Call any method of the API, in JSON", call_main},

    /* Without a server. */
    {"replay", "Audit an exported match", replay_main},
    {"adjudicate", "Judge mail or a scenario by the rules, and print the report", adjudicate_main},

    {"help", "List the commands, or explain one", help_main},
    {0},
};

static int dispatch(cli_t *cli) {
    char *name = cli->argv[0];
    for (const subcommand_t *command = subcommands; command->name; command++) {
        if (strcmp(command->name, name) == 0) return command->run(cli);
    }
    if (cli_command_find(NULL, name)) return match_command_main(cli);
    utf8_make_printable(name);
    fprintf(stderr, "hap: There is no command \"%s\". `hap help` lists them.\n", name);
    return EXIT_USAGE;
}

static int help_main(cli_t *cli) {
    if (cli->argc > 1 && cli->argv[1][0] != '-') {
        char *words[] = {cli->argv[1], "--help", NULL};
        return dispatch(&(cli_t){2, words, cli->arena, cli->client, cli->problem});
    }
    printf("Hap Hall hosts %s.\n\nUsage: hap COMMAND [flags]\n\n",
           CLI_GAMES_TEXT(cli->arena, title, ", ", " and "));
    for (const subcommand_t *command = subcommands; command->name; command++) {
        printf("  %-12s %s\n", command->name, command->summary);
    }
    printf("\nAt a match, named by your link in --token or HAP_TOKEN:\n\n");
    cli_commands_print(NULL);
    printf("\n`hap COMMAND --help` explains one; `hap --version` prints the version.\n");
    return 0;
}

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "--version") == 0) {
        printf("hap %s\n", HAP_VERSION);
        return 0;
    }
    arena_t arena = {0};
    client_t client = {0};
    problem_t problem = {0};
    cli_t cli = {argc - 1, argv + 1, &arena, &client, &problem};
    bool wants_help = argc < 2 || strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0;
    int exit_code = wants_help ? help_main(&cli) : dispatch(&cli);
    if (exit_code && *problem.text) {
        utf8_make_printable(problem.text);
        fflush(stdout);
        fprintf(stderr, "hap %s: %s\n", argv[1], problem.text);
    }
    client_fini(&client);
    arena_fini(&arena);
    return exit_code;
}
