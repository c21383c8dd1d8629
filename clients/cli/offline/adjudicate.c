/* `hap adjudicate`: applies the rules to a scenario, without a server. */
#include <stdio.h>
#include <string.h>

#include "clients/cli/files/typed_file.h"
#include "clients/cli/offline/scenario.h"
#include "clients/cli/subcommand.h"
#include "common/json/json.h"
#include "common/json/json_file.h"

static const char about[] =
    "Plays the scenario in FILE (or - for standard input) by the rules, without a server, and\n"
    "prints the report that a host would post. docs/adjudicate.md describes the file.";

/* On failure, the problem starts with the number of the line at fault. */
static status_t adjudicate_file(bytes_t contents, adjudication_t *output, problem_t *problem) {
    arena_t *arena = output->log.arena;
    Hap__V1__Scenario *scenario = NULL;
    /* These fields are ignored, so that a file of tests/rules/cases can be played unchanged. */
    static const char *const case_fields[] = {"rules", "expect", NULL};
    TRY(typed_file_parse(arena, &hap__v1__scenario__descriptor, contents, case_fields, &scenario,
                         problem));
    status_t status = adjudicate_scenario(scenario, output, problem);
    if (status == STATUS_OK) return status;
    char *path = arena_text(arena, problem->text, strcspn(problem->text, ":"));
    return problem_prefix(problem, status, "line %u", json_file_line(contents, path));
}

static void append_json(const adjudication_t *output, buffer_t *text) {
    Hap__V1__Adjudication result = HAP__V1__ADJUDICATION__INIT;
    result.position = output->position;
    result.n_log = output->log.n_lines;
    result.log = output->log.lines;
    json_write(&result.base, JSON_INDENTED, text);
    buffer_append_text(text, "\n");
}

int adjudicate_main(cli_t *cli) {
    bool as_json = false;
    bool with_secrets = false;
    const flag_t flags[] = {
        {"json", NULL, "Print the final position and the whole log as JSON", .on = &as_json},
        {"private", NULL, "Add each player's private report: score, cards and reasons",
         .on = &with_secrets},
        {0},
    };
    flags_parse(&(syntax_t){"adjudicate [flags] FILE", about, flags, NULL, 1, 1}, cli->argc,
                cli->argv);

    const char *path = cli->argv[1];
    buffer_t contents = {0};
    buffer_t text = {0};
    adjudication_t output = {{.arena = cli->arena}, as_json ? NULL : &text, with_secrets};
    problem_t problem;
    status_t status = json_file_load(path, &contents, &problem);
    if (status == STATUS_OK) {
        status = adjudicate_file(buffer_bytes(&contents), &output, &problem);
        const char *file = strcmp(path, "-") == 0 ? "standard input" : path;
        if (status != STATUS_OK) problem_prefix(&problem, status, "%.100s", file);
    }
    int code = status == STATUS_OK ? 0 : EXIT_USAGE;
    if (code) fprintf(stderr, "hap adjudicate: %s\n", problem.text);
    if (!code && as_json) append_json(&output, &text);
    if (!code && (fputs(buffer_text(&text), stdout) == EOF || fflush(stdout) == EOF)) {
        perror("hap adjudicate: cannot write the report");
        code = EXIT_FAILED;
    }
    buffer_fini(&text);
    buffer_fini(&contents);
    return code;
}
