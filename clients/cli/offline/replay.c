/* `hap replay`: audits an exported match, without a server. */
#include <stdio.h>
#include <strings.h>

#include "clients/cli/base/terminal.h"
#include "clients/cli/subcommand.h"
#include "common/json/json.h"
#include "common/json/json_file.h"
#include "common/record/audit.h"

#define NO_ROUND UINT32_MAX

typedef struct {
    const char *key;
    uint32_t round;
    bool is_quiet;
} options_t;

static status_t audit(const Hap__V1__ExportResponse *export, const options_t *options,
                      problem_t *problem) {
    if (options->key && strcasecmp(options->key, export->server_key) != 0) {
        return problem_set(problem, STATUS_FAILED_PRECONDITION,
                           "It was signed with the key %.64s, not with the one given.",
                           export->server_key);
    }
    if (options->round != NO_ROUND) return match_audit(export, NULL, problem);
    buffer_t text = {0};
    status_t status = match_audit(export, options->is_quiet ? NULL : &text, problem);
    print_text(buffer_text(&text));
    buffer_fini(&text);
    if (status != STATUS_OK) return status;

    if (!options->is_quiet) putchar('\n');
    print_line(STYLE_GOOD,
               "Verified: the seed is the promised one, and all %zu entries replay to "
               "the signed result.",
               export->record->n_entries);
    printf("Signed by %s\n", export->server_key);
    if (!options->key) {
        print_line(STYLE_FAINT, "Anybody can sign with a key of their own. To be sure of this one, "
                                "give --key with the key that `hap view --json` showed in play.");
    }
    return STATUS_OK;
}

static int replay(arena_t *arena, const char *path, const options_t *options, problem_t *problem) {
    Hap__V1__ExportResponse *export;
    status_t status = json_file_read(arena, &hap__v1__export_response__descriptor, path,
                                     JSON_FILE_VERBATIM, &export, problem);
    if (status != STATUS_OK) return EXIT_USAGE;
    status = audit(export, options, problem);
    if (status != STATUS_OK) {
        problem_prefix(problem, status, "NOT VERIFIED");
        return EXIT_FAILED;
    }
    if (options->round == NO_ROUND) return 0;
    Hap__V1__Scenario *scenario;
    status = match_scenario(export, options->round, arena, &scenario, problem);
    if (status != STATUS_OK) return EXIT_USAGE;
    print_json(&scenario->base, JSON_INDENTED);
    return 0;
}

int replay_main(cli_t *cli) {
    options_t options = {.round = NO_ROUND};
    const flag_t flags[] = {
        {"key", "HEX", "Fail unless this server key signed it", .text = &options.key},
        {"round", "N", "Print that round as a scenario for `hap adjudicate`",
         .number = &options.round, .max = 1000},
        {"quiet", NULL, "Print the verdict alone", .on = &options.is_quiet},
        {0},
    };
    const syntax_t syntax = {
        .usage = "replay FILE [flags]",
        .about =
            "Checks a match that `hap export` saved (`-` reads standard input): the signature,\n"
            "the seed against its promised hash, and every command. Prints it round by round.\n"
            "Exits 0 if it verifies, 1 with the first difference, and 2 if it cannot be read.",
        .flags = flags,
        .words_min = 1,
        .words_max = 1,
    };
    flags_parse(&syntax, cli->argc, cli->argv);
    return replay(cli->arena, cli->argv[1], &options, cli->problem);
}
