/* `hap adjudicate`: applies the rules to a scenario or to mail, without a server. */
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "clients/cli/games/game.h"
#include "clients/cli/mail/decode.h"
#include "clients/cli/mail/host_lines.h"
#include "clients/cli/offline/scenario_file.h"
#include "clients/cli/subcommand.h"
#include "common/base/markdown.h"
#include "common/base/refusal.h"
#include "common/json/json.h"
#include "common/json/json_file.h"

/* Finding a field's line takes a pass over the file, so later warnings give just the field. */
enum { LOCATED_WARNINGS_MAX = 100 };

static const char about[] =
    "Judges mail or a scenario by the rules, without a server, and prints the report to post.\n"
    "FILE is a pasted inbox, a CSV from a spreadsheet or a JSON scenario; - is standard input.\n"
    "Whatever does not count is listed on standard error, with its line.\n"
    "\n"
    "Gyul! Hap!: `hap adjudicate --deal --seed tulip` prints boards to post. Then judge a file\n"
    "such as this one. Each line with a colon can be given as a flag instead.\n"
    "\n"
    "  seed: tulip\n"
    "  players: Ava, Ben\n"
    "  Round 1\n"
    "  deadline: 9:05\n"
    "  Ava 9:02 246 359 gyul\n"
    "  Ben 9:04 246\n"
    "\n"
    "Further headings are `Round 2`, `Test round` and `Tiebreaker 1`. For a board of your own,\n"
    "put `board:` and its nine symbols under the heading. A CSV has a name, a time and answers\n"
    "in each row.\n"
    "\n"
    "Hap Hunt: `hap adjudicate position.json orders.txt`, where each line is a name and what\n"
    "`hap order` reads, such as `Ann: N 2`. What --json prints is the next round's position.\n"
    "\n"
    "docs/adjudicate.md describes every form.";

typedef struct {
    arena_t *arena;
    buffer_t contents[2];
    const char *scenario_name; /* Each is NULL unless a file of that kind was given. */
    const char *mail_name;
    scenario_file_t file;
    mail_t mail;
    buffer_t report;
    adjudication_t output;
    bool as_json;
} run_t;

static bool is_json(const char *path, bytes_t contents) {
    const char *ending = strrchr(path, '.');
    return (ending && strcasecmp(ending, ".json") == 0) || looks_like_json(contents);
}

static status_t read_file(run_t *run, const char *path, buffer_t *contents, problem_t *problem) {
    TRY(json_file_load(path, contents, problem));
    bytes_t bytes = buffer_bytes(contents);
    bool is_scenario = is_json(path, bytes);
    const char **name = is_scenario ? &run->scenario_name : &run->mail_name;
    if (*name) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "Both files are %s. Give one JSON position and one file of mail.",
                           is_scenario ? "JSON" : "mail");
    }
    *name = strcmp(path, "-") == 0 ? "standard input" : path;
    status_t status = is_scenario
                          ? scenario_file_read(&run->file, run->arena, bytes, problem)
                          : mail_decode(bytes, &run->output.warnings, &run->mail.text, problem);
    return status == STATUS_OK ? status : problem_prefix(problem, status, "%.100s", *name);
}

/* Without mail, only the seed and the title have anything to apply to. */
static status_t apply_flags(run_t *run, Hap__V1__Scenario *scenario, problem_t *problem) {
    for (setting_key_t key = 0; key < SETTING_COUNT; key++) {
        setting_t *setting = &run->mail.settings[key];
        if (!setting->text) continue;
        setting->source.flag = setting_name(key);
        if (key == SETTING_SEED) scenario->seed = (char *)setting->text;
        if (key == SETTING_TITLE) scenario->title = (char *)setting->text;
        if (run->output.mail || key == SETTING_SEED || key == SETTING_TITLE) continue;
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "--%s is for mail, and only a JSON scenario is given.",
                           setting_name(key));
    }
    return STATUS_OK;
}

static status_t judge(run_t *run, problem_t *problem) {
    Hap__V1__Scenario *scenario =
        run->scenario_name ? run->file.scenario : MESSAGE_NEW(run->arena, hap__v1__scenario);
    if (run->mail_name || run->mail.deals) run->output.mail = &run->mail;
    TRY(apply_flags(run, scenario, problem));
    /* Neither a position nor mail says which game it is of. */
    for (const cli_game_t *const *game = cli_games; *game && !*scenario->game; game++) {
        if ((run->file.position_path || run->output.mail) && (*game)->recognises &&
            (*game)->recognises(scenario))
            scenario->game = (char *)(*game)->name;
    }
    status_t status = adjudicate_scenario(scenario, &run->output, problem);
    if (status == STATUS_OK) return status;
    if (run->scenario_name && !run->mail.is_at_fault) {
        return problem_set(problem, status, "%.100s: %s", run->scenario_name,
                           scenario_file_locate(&run->file, run->arena, problem->text));
    }
    if (!run->mail_name || problem->text[0] == '-') return status;
    return problem_prefix(problem, status, "%.100s", run->mail_name);
}

static char *warning_text(const run_t *run, size_t index) {
    const warning_t *warning = &run->output.warnings.items[index];
    source_t source = warning->source;
    const char *text = warning->text;
    if (source.line) text = arena_printf(run->arena, "line %u: %s", source.line, text);
    if (source.flag) text = arena_printf(run->arena, "--%s: %s", source.flag, text);
    if (source.field) text = arena_printf(run->arena, "%s: %s", source.field, text);
    if (source.field && index < LOCATED_WARNINGS_MAX)
        text = scenario_file_locate(&run->file, run->arena, text);
    return (char *)text;
}

static words_t player_names(const run_t *run) {
    const Hap__V1__Position *position = run->output.position;
    words_t names = {0};
    for (size_t i = 0; i < position->n_players; i++)
        words_push(run->arena, &names, position->players[i]->name);
    return names;
}

static void print_warnings(const run_t *run, bool has_result) {
    if (has_result && run->mail.players_are_senders) {
        words_t names = player_names(run);
        fprintf(stderr, "hap adjudicate: No `players:` line is given, so the players are: %s.\n",
                list_text(run->arena, names.at, names.count, ", "));
    }
    for (size_t i = 0; i < run->output.warnings.n_items; i++) {
        const warning_t *warning = &run->output.warnings.items[i];
        const char *file = warning->source.field  ? run->scenario_name
                           : warning->source.line ? run->mail_name
                                                  : NULL;
        fprintf(stderr, "hap adjudicate: %s%s%s%s\n", warning->needs_mending ? "CHECK: " : "",
                file ? excerpt(file, 100).text : "", file ? ": " : "", warning_text(run, i));
    }
    size_t to_mend = warnings_to_mend(&run->output.warnings);
    if (!to_mend || !has_result) return;
    fprintf(stderr,
            "hap adjudicate: The standings may be wrong until you mend the %zu line%s marked "
            "CHECK, and run this again.\n",
            to_mend, to_mend == 1 ? "" : "s");
}

static void append_json(const run_t *run, buffer_t *text) {
    const adjudication_t *output = &run->output;
    Hap__V1__Adjudication result = HAP__V1__ADJUDICATION__INIT;
    result.position = output->position;
    result.n_log = output->log.n_lines;
    result.log = output->log.lines;
    result.n_standings = output->n_standings;
    result.standings = output->standings;
    result.n_tiebreak = output->n_tiebreak;
    result.tiebreak = output->tiebreak;
    for (size_t i = 0; i < output->warnings.n_items; i++)
        ARENA_PUSH(run->arena, &result, warnings, warning_text(run, i));
    json_write(output->dealt ? &output->dealt->base : &result.base, JSON_INDENTED, text);
    buffer_append_text(text, "\n");
}

static void append_report(run_t *run, buffer_t *text) {
    if (run->output.dealt) {
        buffer_append_text(text, buffer_text(&run->report));
        return;
    }
    size_t to_mend = warnings_to_mend(&run->output.warnings);
    if (to_mend) {
        buffer_printf(&run->report, "Not final: the host has %s to check.\n",
                      count_text(run->arena, to_mend, "line"));
    }
    words_t typed = player_names(run);
    words_push(run->arena, &typed, run->output.title);
    markdown_append_report(buffer_text(&run->report), typed.at, typed.count, text);
}

static int print_result(run_t *run) {
    buffer_t text = {0};
    if (run->as_json) append_json(run, &text);
    if (!run->as_json) append_report(run, &text);
    bool is_written = fputs(buffer_text(&text), stdout) != EOF && fflush(stdout) != EOF;
    if (!is_written) perror("hap adjudicate: cannot write the report");
    buffer_fini(&text);
    return is_written ? 0 : EXIT_FAILED;
}

/* Only the last value of a flag is kept, which would lose a board or a deadline unnoticed. */
static const char *repeated_flag(const cli_t *cli) {
    for (setting_key_t key = 0; key < SETTING_COUNT; key++) {
        const char *flag = arena_printf(cli->arena, "--%s", setting_name(key));
        size_t count = 0;
        for (int i = 1; i < cli->argc; i++)
            count += strcspn(cli->argv[i], "=") == strlen(flag) &&
                     !strncmp(cli->argv[i], flag, strlen(flag));
        if (count > 1) return flag;
    }
    return NULL;
}

/* Gives the number of files, whose paths are then in `cli->argv` from 1 on. */
static status_t read_flags(cli_t *cli, run_t *run, int *count) {
    setting_t *settings = run->mail.settings;
    bool has_test = false;
    const flag_t flags[] = {
        {"json", NULL, "Print the final position and the whole log as JSON", .on = &run->as_json},
        {"private", NULL, "Add each player's private report: score, cards and reasons",
         .on = &run->output.with_secrets},
        {"deal", NULL, "Print the boards of a match, if there is no mail to judge yet",
         .on = &run->mail.deals},
        {"seed", "TEXT", "Deals the boards that are not given, and decides every draw",
         .text = &settings[SETTING_SEED].text},
        {"board", "SYMBOLS", "Nine for each round, such as \"star-red-black moon-blue-grey ...\"",
         .text = &settings[SETTING_BOARD].text},
        {"players", "NAMES", "With commas between them; by default, all who sent answers",
         .text = &settings[SETTING_PLAYERS].text},
        {"start", "TIMES", "One for each round, such as \"9:00, 9:10\"; earlier mail is dropped",
         .text = &settings[SETTING_START].text},
        {"deadline", "TIMES", "One for each round; mail counts only before it",
         .text = &settings[SETTING_DEADLINE].text},
        {"minutes", "N", "From a start to its deadline; 5 in Gyul! Hap!",
         .text = &settings[SETTING_MINUTES].text},
        {"rounds", "N", "The scored rounds of the match; by default, those in the file",
         .text = &settings[SETTING_ROUNDS].text},
        {"test", NULL, "The first board and times are the unscored test round's", .on = &has_test},
        {"dates", "ORDER", "`dmy` or `mdy`, for dates such as 3/1/2026",
         .text = &settings[SETTING_DATES].text},
        {"title", "TEXT", "A heading for the report", .text = &settings[SETTING_TITLE].text},
        {0},
    };
    const char *repeated = repeated_flag(cli);
    *count =
        flags_parse(&(syntax_t){"adjudicate [flags] [POSITION] FILE", about, flags, NULL, 0, 2},
                    cli->argc, cli->argv);
    if (has_test) settings[SETTING_TEST].text = "yes";
    if (repeated) {
        return problem_set(cli->problem, STATUS_INVALID_ARGUMENT,
                           "Give %s once, with commas between its values.", repeated);
    }
    if (*count || run->mail.deals) return STATUS_OK;
    return problem_set(cli->problem, STATUS_INVALID_ARGUMENT,
                       "An argument is missing. Give a file, or --deal for boards. See `hap "
                       "adjudicate --help`.");
}

int adjudicate_main(cli_t *cli) {
    run_t run = {cli->arena, .output = {{.arena = cli->arena}, .warnings = {cli->arena}}};
    run.mail = (mail_t){&run.output.warnings, ""};
    int count = 0;
    status_t status = read_flags(cli, &run, &count);
    if (!run.as_json) run.output.text = &run.report;
    for (int i = 0; i < count && status == STATUS_OK; i++)
        status = read_file(&run, cli->argv[i + 1], &run.contents[i], cli->problem);
    if (status == STATUS_OK) status = judge(&run, cli->problem);

    int code = status == STATUS_OK ? print_result(&run) : EXIT_USAGE;
    if (status == STATUS_OK) cli->problem->text[0] = '\0';
    print_warnings(&run, status == STATUS_OK);
    buffer_fini(&run.report);
    buffer_fini(&run.contents[0]);
    buffer_fini(&run.contents[1]);
    return code;
}
