#include "clients/cli/match/command.h"

#include <assert.h>
#include <stdio.h>
#include <strings.h>

#include "clients/cli/match/local_time.h"
#include "clients/cli/match/show.h"
#include "common/base/memory.h"
#include "common/json/json.h"

static const struct {
    const char *title;
    const cli_command_t *commands;
} groups[] = {
    {"Looking", view_commands},
    {"Playing", seat_commands},
    {"Dealing and talking", chat_commands},
    {"Discord", discord_commands},
    {"Hosting", host_commands},
    {"Setting deadlines", deadline_commands},
};

static const cli_command_t *find_in(const cli_command_t *commands, const char *name) {
    while (commands->name && strcasecmp(commands->name, name) != 0) commands++;
    return commands->name ? commands : NULL;
}

static const cli_command_t *find_in_game(const cli_game_t *game, const char *name) {
    const cli_command_t *found = NULL;
    for (const game_commands_t *list = game->commands; list->commands && !found; list++) {
        found = find_in(list->commands, name);
    }
    return found;
}

const cli_command_t *cli_command_find(const Hap__V1__View *view, const char *name) {
    const cli_command_t *found = view ? find_in_game(cli_game_of(view), name) : NULL;
    for (size_t i = 0; i < COUNT_OF(groups) && !found; i++)
        found = find_in(groups[i].commands, name);
    for (size_t i = 0; cli_games[i] && !found; i++) found = find_in_game(cli_games[i], name);
    return found;
}

/* Prints the games' commands that are listed before this one, and then this one. A name that
 * several games use is printed once. */
static void print_summary(const Hap__V1__View *view, const cli_command_t *command) {
    for (const cli_game_t *const *game = cli_games; *game; game++) {
        if (view && *game != cli_game_of(view)) continue;
        for (const game_commands_t *list = (*game)->commands; list->commands; list++) {
            if (strcmp(list->listed_before, command->name) != 0) continue;
            for (const cli_command_t *own = list->commands; own->name; own++) {
                if (own == cli_command_find(view, own->name)) print_summary(view, own);
            }
        }
    }
    char usage[64];
    snprintf(usage, sizeof usage, "%s %s", command->name, command->arguments);
    printf("  %-30s %s\n", usage, command->summary);
}

void cli_commands_print(const Hap__V1__View *view) {
    bool with_host = !view || strcmp(view->role, "host") == 0;
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        bool is_for_host =
            groups[i].commands == host_commands || groups[i].commands == deadline_commands;
        if (is_for_host && !with_host) continue;
        print_line(STYLE_BOLD, "%s", groups[i].title);
        for (const cli_command_t *command = groups[i].commands; command->name; command++) {
            print_summary(view, command);
        }
    }
}

void *cli_command_set_method(command_run_t *run, const char *method) {
    api_method_t found;
    status_t status = api_method_find(method, &found, NULL);
    assert(status == STATUS_OK);
    run->method = method;
    run->request = message_new(run->arena, found.method->input);
    if (!run->view) return run->request;
    uint32_t *round = message_number(run->request, "round");
    if (round) *round = run->view->round;
    uint32_t *step = message_number(run->request, "step");
    if (!step) return run->request; /* A read's `phase` names one of the past. */
    *step = run->view->step;
    message_default_text(run->request, "phase", run->view->phase);
    return run->request;
}

/* Many replies have a `deadline` or `warnings` field, so these are found by name. */
static void print_deadline_and_warnings(const command_run_t *run) {
    const ProtobufCMessage *reply = run->reply;
    Google__Protobuf__Timestamp **deadline = message_field(reply, "deadline");
    if (deadline && *deadline) {
        print_line(STYLE_PLAIN, "The %s in %s, at %s.",
                   run->view && *run->view->turn ? "turn ends" : "phase closes",
                   time_left_text(run->arena, timestamp_ms(*deadline) - run->now_ms),
                   local_time_text(run->arena, timestamp_ms(*deadline), run->now_ms));
    }
    const ProtobufCFieldDescriptor *warnings =
        protobuf_c_message_descriptor_get_field_by_name(reply->descriptor, "warnings");
    size_t count =
        warnings ? *(const size_t *)((const char *)reply + warnings->quantifier_offset) : 0;
    for (size_t i = 0; i < count; i++) {
        char *const *warning = *(char ***)message_field(reply, "warnings") + i;
        const Hap__V1__Player *you = run->view->you;
        bool is_on_screen =
            run->in_repl && you && has_text(you->warnings, you->n_warnings, *warning);
        if (!is_on_screen) show_warnings(warning, 1);
    }
}

/* The REPL shows the warning with each phase, so it does not ask. */
static status_t warn_of_control(const command_run_t *run) {
    if (run->view->n_warnings == 0 || run->view->you) return STATUS_OK;
    return terminal_confirm(run->view->warnings[0], !run->in_repl, run->problem);
}

/* How many of the words spell the longest name of a seat that they begin with; 0 if none does. */
static size_t name_length(const command_run_t *run, words_t words) {
    for (; words.count > 0; words.count--)
        if (view_has_player(run->view, words_joined(run->arena, words, 0))) break;
    return words.count;
}

/* Makes one word of a name that has spaces and no quotes. Where both Ann and Ann Lee play, a guess
 * could freeze the wrong seat or tell the wrong player a secret. */
static status_t join_name(command_run_t *run) {
    if (run->words.count < 2) return STATUS_OK;
    /* In the REPL the last word may be the rest of the line. */
    words_t words = run->in_repl ? words_split(run->arena, run->words, " ") : run->words;
    size_t length = name_length(run, words);
    char *name = words_joined(run->arena, (words_t){words.at, length}, 0);
    if (length < 2 || strcmp(name, run->words.at[0]) == 0) return STATUS_OK;
    if (view_has_player(run->view, run->words.at[0])) {
        return problem_set(run->problem, STATUS_INVALID_ARGUMENT,
                           "That could be %s or %s. Put a name with spaces in double quotes.",
                           run->words.at[0], name);
    }
    words.at[length - 1] = name;
    run->words = (words_t){words.at + length - 1, words.count - length + 1};
    return STATUS_OK;
}

status_t cli_command_run(const cli_command_t *command, command_run_t *run) {
    problem_t *problem = run->problem;
    if (command->names_player) TRY(join_name(run));
    if (run->words.count < command->words_min || run->words.count > command->words_max) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT, "Write it as `%s%s%s`.", command->name,
                           *command->arguments ? " " : "", command->arguments);
    }
    if (command->method) {
        int64_t began_ms = monotonic_ms();
        cli_command_set_method(run, command->method);
        if (command->text_field) {
            message_default_text(run->request, command->text_field,
                                 words_joined(run->arena, run->words, 0));
        }
        if (command->true_field) {
            *(protobuf_c_boolean *)message_field(run->request, command->true_field) = true;
        }
        if (command->fill) TRY(command->fill(run));
        if (command->is_control) TRY(warn_of_control(run));
        TRY(client_call(run->client, run->arena, run->method, run->request, &run->reply, problem));
        /* Otherwise a clock that the command has started would seem a second too long. */
        run->now_ms += monotonic_ms() - began_ms;
        if (run->as_json && !run->path) {
            print_json(run->reply, JSON_INDENTED);
            return STATUS_OK;
        }
        if (!command->is_verbatim) message_make_printable(run->reply);
    }
    if (command->print) TRY(command->print(run));
    if (command->done && !run->in_repl) print_line(STYLE_PLAIN, "%s", command->done);
    if (run->reply) print_deadline_and_warnings(run);
    return STATUS_OK;
}
