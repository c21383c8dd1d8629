#include "clients/cli/match/command.h"

#include <assert.h>
#include <stdio.h>
#include <strings.h>

#include "clients/cli/base/terminal.h"
#include "clients/cli/match/show.h"
#include "common/base/memory.h"
#include "common/json/json.h"
#include "hap/v1/match.pb-c.h"

static const verb_group_t groups[] = {
    {"Looking", look_verbs},
    {"Playing", play_verbs},
    {"Dealing and talking", deal_verbs},
    {"Hosting", host_verbs},
};

const verb_t *verb_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        for (const verb_t *verb = groups[i].verbs; verb->name; verb++) {
            if (strcasecmp(verb->name, name) == 0) return verb;
        }
    }
    return NULL;
}

void verbs_print(bool with_host) {
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        if (groups[i].verbs == host_verbs && !with_host) continue;
        print_line(STYLE_BOLD, "%s", groups[i].title);
        for (const verb_t *verb = groups[i].verbs; verb->name; verb++) {
            char usage[64];
            snprintf(usage, sizeof usage, "%s %s", verb->name, verb->arguments);
            printf("  %-30s %s\n", usage, verb->summary);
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

void *verb_use_method(verb_use_t *use, const char *method) {
    api_method_t found;
    status_t status = api_method_find(method, &found, NULL);
    assert(status == STATUS_OK);
    use->method = method;
    use->request = message_new(use->arena, found.method->input);
    uint32_t *round = message_field(use->request, "round");
    if (round) *round = use->session->view->round;
    message_default_text(use->request, "phase", use->session->view->phase);
    return use->request;
}

/* What many replies share. */
static void report_common(const verb_t *verb, const verb_use_t *use) {
    const session_t *session = use->session;
    const ProtobufCMessage *reply = use->reply;
    if (verb->done && !session->is_watching) print_line(STYLE_PLAIN, "%s", verb->done);
    if (!reply) return;
    Google__Protobuf__Timestamp **deadline = message_field(reply, "deadline");
    if (deadline && *deadline) {
        print_line(STYLE_PLAIN, "The phase closes in %s.",
                   time_left_text(use->arena, timestamp_ms(*deadline) - session->now_ms));
    }
    const ProtobufCFieldDescriptor *warnings =
        protobuf_c_message_descriptor_get_field_by_name(reply->descriptor, "warnings");
    size_t count =
        warnings ? *(const size_t *)((const char *)reply + warnings->quantifier_offset) : 0;
    for (size_t i = 0; i < count; i++) {
        char *const *warning = *(char ***)message_field(reply, "warnings") + i;
        const Hap__V1__Player *you = session->view->you;
        bool is_on_screen =
            session->is_watching && you && has_text(you->warnings, you->n_warnings, *warning);
        if (!is_on_screen) show_warnings(warning, 1);
    }
}

status_t verb_run(const verb_t *verb, session_t *session, words_t words, problem_t *problem) {
    if (words.count < verb->words_min || words.count > verb->words_max) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT, "Write it as `%s%s%s`.", verb->name,
                           *verb->arguments ? " " : "", verb->arguments);
    }
    verb_use_t use = {
        .session = session, .arena = session->arena, .words = words, .problem = problem};
    if (verb->method) {
        verb_use_method(&use, verb->method);
        if (verb->fill) TRY(verb->fill(&use));
        TRY(client_call(session->client, use.arena, use.method, use.request, &use.reply, problem));
        if (session->as_json && !use.path) {
            print_json(use.reply, JSON_INDENTED);
            return STATUS_OK;
        }
        if (!verb->is_verbatim) message_make_printable(use.reply);
    }
    if (verb->report) TRY(verb->report(&use));
    report_common(verb, &use);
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

static int run_once(const verb_t *verb, session_t *session, words_t words, uint32_t round) {
    problem_t problem;
    access_t *access = &session->client->access;
    bool needs_match = strcmp(verb->name, "rules") != 0;
    /* A link may stand first, as for `hap play`; a message that is one stays a message. */
    if (words.count && access_is_link(words.at[0]) && !access->token && !verb->text_from) {
        access->token = words.at[0];
        words = (words_t){words.at + 1, words.count - 1};
    }
    if (needs_match && (access_resolve(access, session->arena, true, &problem) != STATUS_OK ||
                        access_require_match(access, &problem) != STATUS_OK)) {
        return print_failure(verb->name, &problem, EXIT_USAGE);
    }
    status_t status = needs_match ? session_refresh(session, &problem) : STATUS_OK;
    if (status == STATUS_OK && needs_match && round != UINT32_MAX &&
        round != session->view->round) {
        status = problem_set(&problem, STATUS_FAILED_PRECONDITION,
                             "It is round %u now, not %u. Nothing was sent.", session->view->round,
                             round);
    }
    if (status == STATUS_OK) status = verb_run(verb, session, words, &problem);
    if (status == STATUS_OK) return 0;
    return print_failure(verb->name, &problem,
                         status == STATUS_INVALID_ARGUMENT ? EXIT_USAGE : EXIT_FAILED);
}

int verb_main(int argc, char **argv) {
    const verb_t *verb = verb_find(argv[0]);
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
        .usage = arena_printf(&arena, "%s %s%s[flags]", verb->name, verb->arguments,
                              *verb->arguments ? " " : ""),
        .about = arena_printf(&arena, "%s.%s%s", verb->summary, verb->more ? "\n\n" : "",
                              verb->more ? verb->more : ""),
        .flags = flags,
        .more_flags = access_flags(&client.access, shared),
        .words_min = (int)verb->words_min,
        .words_max = WORDS_ANY,
    };
    size_t count = (size_t)flags_parse(&syntax, argc, argv);
    int exit_code = run_once(verb, &session, (words_t){argv + 1, count}, round);
    client_fini(&client);
    arena_fini(&arena);
    return exit_code;
}
