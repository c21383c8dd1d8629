#include "clients/cli/match/command.h"

#include <assert.h>
#include <stdio.h>
#include <strings.h>

#include "clients/cli/base/terminal.h"
#include "clients/cli/match/show.h"
#include "common/base/memory.h"
#include "common/json/json.h"
#include "hap/v1/match.pb-c.h"

static const command_group_t groups[] = {
    {"Looking", view_commands},
    {"Playing", seat_commands},
    {"Dealing and talking", chat_commands},
    {"Hosting", host_commands},
};

const cli_command_t *cli_command_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        for (const cli_command_t *command = groups[i].commands; command->name; command++) {
            if (strcasecmp(command->name, name) == 0) return command;
        }
    }
    return NULL;
}

void cli_commands_print(bool with_host) {
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        if (groups[i].commands == host_commands && !with_host) continue;
        print_line(STYLE_BOLD, "%s", groups[i].title);
        for (const cli_command_t *command = groups[i].commands; command->name; command++) {
            char usage[64];
            snprintf(usage, sizeof usage, "%s %s", command->name, command->arguments);
            printf("  %-30s %s\n", usage, command->summary);
        }
    }
}

bool words_take_wait(words_t *words) {
    bool waits = words->count && strcasecmp(words->at[words->count - 1], "wait") == 0;
    words->count -= waits;
    return waits;
}

char *words_joined(arena_t *arena, words_t words, size_t first) {
    return words.count > first ? list_text(arena, words.at + first, words.count - first, " ") : "";
}

void *cli_command_set_method(command_run_t *run, const char *method) {
    api_method_t found;
    status_t status = api_method_find(method, &found, NULL);
    assert(status == STATUS_OK);
    run->method = method;
    run->request = message_new(run->arena, found.method->input);
    uint32_t *round = message_field(run->request, "round");
    if (round) *round = run->session->view->round;
    message_default_text(run->request, "phase", run->session->view->phase);
    return run->request;
}

/* What many replies share. */
static void print_common_reply(const cli_command_t *command, const command_run_t *run) {
    const session_t *session = run->session;
    const ProtobufCMessage *reply = run->reply;
    if (command->done && !session->in_repl) print_line(STYLE_PLAIN, "%s", command->done);
    if (!reply) return;
    Google__Protobuf__Timestamp **deadline = message_field(reply, "deadline");
    if (deadline && *deadline) {
        print_line(STYLE_PLAIN, "The phase closes in %s.",
                   time_left_text(run->arena, timestamp_ms(*deadline) - session->now_ms));
    }
    const ProtobufCFieldDescriptor *warnings =
        protobuf_c_message_descriptor_get_field_by_name(reply->descriptor, "warnings");
    size_t count =
        warnings ? *(const size_t *)((const char *)reply + warnings->quantifier_offset) : 0;
    for (size_t i = 0; i < count; i++) {
        char *const *warning = *(char ***)message_field(reply, "warnings") + i;
        const Hap__V1__Player *you = session->view->you;
        bool is_on_screen =
            session->in_repl && you && has_text(you->warnings, you->n_warnings, *warning);
        if (!is_on_screen) show_warnings(warning, 1);
    }
}

status_t cli_command_run(const cli_command_t *command, session_t *session, words_t words,
                         problem_t *problem) {
    if (words.count < command->words_min || words.count > command->words_max) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT, "Write it as `%s%s%s`.", command->name,
                           *command->arguments ? " " : "", command->arguments);
    }
    command_run_t run = {
        .session = session, .arena = session->arena, .words = words, .problem = problem};
    if (command->method) {
        cli_command_set_method(&run, command->method);
        if (command->fill) TRY(command->fill(&run));
        TRY(client_call(session->client, run.arena, run.method, run.request, &run.reply, problem));
        if (session->as_json && !run.path) {
            print_json(run.reply, JSON_INDENTED);
            return STATUS_OK;
        }
        if (!command->is_verbatim) message_make_printable(run.reply);
    }
    if (command->print) TRY(command->print(&run));
    print_common_reply(command, &run);
    return STATUS_OK;
}

status_t session_refresh(session_t *session, problem_t *problem) {
    Hap__V1__GetViewRequest request = HAP__V1__GET_VIEW_REQUEST__INIT;
    Hap__V1__GetViewResponse *reply;
    TRY(client_call(session->client, session->arena, "MatchService/GetView", &request, &reply,
                    problem));
    if (!reply->view) return problem_set(problem, STATUS_DATA_LOSS, "The server sent no view.");
    message_make_printable(&reply->base);
    session->view = reply->view;
    session->now_ms = timestamp_ms(reply->now);
    return STATUS_OK;
}

static int run_once(const cli_command_t *command, session_t *session, words_t words,
                    uint32_t round) {
    problem_t problem;
    access_t *access = &session->client->access;
    bool needs_match = strcmp(command->name, "rules") != 0;
    /* A link may stand first, as for `hap play`; a message that is one stays a message. */
    if (words.count && access_is_link(words.at[0]) && !access->token && !command->text_from) {
        access->token = words.at[0];
        words = (words_t){words.at + 1, words.count - 1};
    }
    if (needs_match && (access_resolve(access, session->arena, true, &problem) != STATUS_OK ||
                        access_require_match(access, &problem) != STATUS_OK)) {
        return print_failure(command->name, &problem, EXIT_USAGE);
    }
    status_t status = needs_match ? session_refresh(session, &problem) : STATUS_OK;
    if (status == STATUS_OK && needs_match && round != UINT32_MAX &&
        round != session->view->round) {
        status = problem_set(&problem, STATUS_FAILED_PRECONDITION,
                             "It is round %u now, not %u. Nothing was sent.", session->view->round,
                             round);
    }
    if (status == STATUS_OK) status = cli_command_run(command, session, words, &problem);
    if (status == STATUS_OK) return 0;
    return print_failure(command->name, &problem,
                         status == STATUS_INVALID_ARGUMENT ? EXIT_USAGE : EXIT_FAILED);
}

int match_command_main(int argc, char **argv) {
    const cli_command_t *command = cli_command_find(argv[0]);
    arena_t arena = {0};
    client_t client = {0};
    session_t session = {.client = &client, .arena = &arena};
    uint32_t round = UINT32_MAX;
    flag_t shared[ACCESS_FLAG_COUNT];
    const flag_t flags[] = {
        {"json", NULL, "Print the reply as JSON", .on = &session.as_json},
        {"round", "N", "Do nothing unless it is still this round", .number = &round, .max = 1000},
        {0},
    };
    const syntax_t syntax = {
        .usage = arena_printf(&arena, "%s %s%s[flags]", command->name, command->arguments,
                              *command->arguments ? " " : ""),
        .about = arena_printf(&arena, "%s.%s%s", command->summary, command->more ? "\n\n" : "",
                              command->more ? command->more : ""),
        .flags = flags,
        .more_flags = access_flags(&client.access, shared),
        .words_min = (int)command->words_min,
        .words_max = WORDS_ANY,
    };
    size_t count = (size_t)flags_parse(&syntax, argc, argv);
    int exit_code = run_once(command, &session, (words_t){argv + 1, count}, round);
    client_fini(&client);
    arena_fini(&arena);
    return exit_code;
}
