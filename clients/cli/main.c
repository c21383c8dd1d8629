/* The `hap` command: finds the subcommand and runs it. */
#include <stdio.h>
#include <string.h>

#include "clients/cli/admin/admin.h"
#include "clients/cli/base/flags.h"
#include "clients/cli/bench/bench.h"
#include "clients/cli/call/call.h"
#include "clients/cli/lobby/seats.h"
#include "clients/cli/match/command.h"
#include "clients/cli/offline/adjudicate.h"
#include "clients/cli/offline/replay.h"
#include "clients/cli/play/feed.h"
#include "clients/cli/play/play.h"
#include "clients/cli/up/up.h"
#include "common/base/utf8.h"

typedef struct {
    const char *name;
    const char *summary;
    /* argv[0] is the subcommand's name. Returns the exit code. */
    int (*run)(int argc, char **argv);
} subcommand_t;

static int help_main(int argc, char **argv);

static const subcommand_t subcommands[] = {
    /* Serving. */
    {"up", "Run a whole server on this machine", up_main},
    {"bench", "Measure a server under load", bench_main},
    {"admin", "Look into a deployment, or back it up", admin_main},

    /* Playing and hosting. */
    {"play", "Play against bots, or sit down at a match", play_main},
    {"create", "Make a match from a settings file, and print its links", create_main},
    {"claim", "Take the seat that a link offers", claim_main},
    {"watch", "Follow a match as it is played", watch_main},
    {"call", "Call any method of the API, in JSON", call_main},

    /* Without a server. */
    {"replay", "Audit an exported match", replay_main},
    {"adjudicate", "Play a scenario by the rules, and print its report", adjudicate_main},

    {"help", "List the commands, or explain one", help_main},
    {0},
};

static int dispatch(int argc, char **argv) {
    for (const subcommand_t *command = subcommands; command->name; command++) {
        if (strcmp(command->name, argv[0]) == 0) return command->run(argc, argv);
    }
    if (cli_command_find(argv[0])) return match_command_main(argc, argv);
    utf8_make_printable(argv[0]);
    fprintf(stderr, "hap: There is no command \"%s\". `hap help` lists them.\n", argv[0]);
    return EXIT_USAGE;
}

static int help_main(int argc, char **argv) {
    if (argc > 1 && argv[1][0] != '-') return dispatch(2, (char *[]){argv[1], "--help", NULL});
    printf("Hap Hall hosts Hap Hunt and Gyul! Hap!.\n\nUsage: hap COMMAND [flags]\n\n");
    for (const subcommand_t *command = subcommands; command->name; command++) {
        printf("  %-12s %s\n", command->name, command->summary);
    }
    printf("\nAt a match, named by your link in --token or HAP_TOKEN:\n\n");
    cli_commands_print(true);
    printf("\n`hap COMMAND --help` explains one; `hap --version` prints the version.\n");
    return 0;
}

int main(int argc, char **argv) {
    if (argc < 2 || strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0) {
        return help_main(argc - 1, argv + 1);
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("hap %s\n", HAP_VERSION);
        return 0;
    }
    return dispatch(argc - 1, argv + 1);
}
