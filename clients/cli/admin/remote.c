#include "clients/cli/admin/remote.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "clients/cli/admin/admin.h"
#include "clients/cli/base/terminal.h"
#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/json/json.h"
#include "common/json/scalars.h"

enum { LIMIT_DEFAULT = 50 };

static const remote_action_t *const GROUPS[] = {search_actions, moderation_actions, ban_actions,
                                                delivery_actions};

status_t remote_call(remote_t *remote, const char *method, void *request, void *reply) {
    const cli_t *cli = remote->cli;
    return client_call(cli->client, cli->arena, arena_printf(cli->arena, "AdminService/%s", method),
                       request, reply, cli->problem);
}

void remote_list(remote_t *remote, const ProtobufCMessage *item, json_t *row) {
    if (remote->is_json) {
        print_json(item, JSON_ONE_LINE);
        json_decref(row);
    } else {
        json_array_append_new(remote->rows, row);
    }
}

void remote_end_list(const remote_t *remote, const char *if_empty) {
    if (!remote->is_json) admin_print_table(remote->rows, if_empty);
}

void remote_say(const remote_t *remote, const ProtobufCMessage *reply, const char *format, ...) {
    if (remote->is_json) {
        print_json(reply, JSON_ONE_LINE);
        return;
    }
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&text, format, arguments) < 0) abort();
    va_end(arguments);
    utf8_make_printable(text);
    puts(text);
    free(text);
}

char *remote_time(const remote_t *remote, const Google__Protobuf__Timestamp *time) {
    if (!time || !scalar_time_is_valid(time->seconds, 0)) return "";
    char text[sizeof "9999-12-31T23:59:59.999999999Z"];
    return arena_text(remote->cli->arena, text, scalar_put_time(text, time->seconds, 0) - text);
}

char *remote_person(const remote_t *remote, const Hap__V1__Person *person) {
    arena_t *arena = remote->cli->arena;
    if (!person) return "";
    const char *name = *person->name ? person->name : "(the host)";
    if (*person->user_id) return arena_printf(arena, "%s (user %s)", name, person->user_id);
    if (*person->player_id) return arena_printf(arena, "%s (player %s)", name, person->player_id);
    return (char *)name;
}

char *remote_help(arena_t *arena) {
    char *text = "";
    for (size_t i = 0; i < COUNT_OF(GROUPS); i++) {
        for (const remote_action_t *action = GROUPS[i]; action->name; action++) {
            const char *usage = arena_printf(arena, "%s %s", action->name, action->arguments);
            text = arena_printf(arena, "%s\n  %-29s %s", text, usage, action->help);
        }
    }
    return text;
}

static const remote_action_t *find_action(const char *name) {
    for (size_t i = 0; i < COUNT_OF(GROUPS); i++)
        for (const remote_action_t *action = GROUPS[i]; action->name; action++)
            if (strcmp(action->name, name) == 0) return action;
    return NULL;
}

/* Where the action stands among the arguments: the flags that name a server may come before it. */
static int action_index(const cli_t *cli) {
    static char *const WITH_VALUE[] = {"--data", "--url", "--token"};
    int at = 1;
    while (at < cli->argc && strncmp(cli->argv[at], "--", 2) == 0)
        at += 1 + has_text(WITH_VALUE, COUNT_OF(WITH_VALUE), cli->argv[at]);
    return at;
}

static const flag_t *flags_of(const remote_action_t *action, remote_t *remote) {
    const flag_t all[] = {
        {"state", "STATE", "open, running, finished or aborted", .text = &remote->state},
        {"game", "GAME", "Only this game", .text = &remote->game},
        {"user", "ID", "A user who made the match, or has had a seat", .text = &remote->user},
        {"from", "TIME", "Made at this time or later", .text = &remote->from},
        {"before", "TIME", "Made before this time", .text = &remote->before},
        {"reported", NULL, "It has an open report", .on = &remote->is_reported},
        {"limit", "N", "The most to list, or 0 for all (default 50)", .number = &remote->limit,
         .max = UINT32_MAX},
        {"cursor-file", "FILE", "Go on from where the last run with this file stopped",
         .text = &remote->cursor_file},
        {"host", NULL, "The host, in place of a player", .on = &remote->is_host},
        {"player-id", NULL, "USER is a public player id, as for a guest",
         .on = &remote->is_player_id},
    };
    arena_t *arena = remote->cli->arena;
    flag_t *own = ARENA_ARRAY(arena, flag_t, COUNT_OF(all) + 1);
    for (size_t i = 0, count = 0; action->flags && i < COUNT_OF(all); i++)
        if (strstr(action->flags, arena_printf(arena, "%s ", all[i].name))) own[count++] = all[i];
    return own;
}

/* Ends the program after printing the help, or naming a mistake. */
static void read_arguments(const remote_action_t *action, int at, remote_t *remote) {
    const cli_t *cli = remote->cli;
    access_t *access = &cli->client->access;
    const flag_t shared[] = {
        {"json", NULL, "Print JSON; a list has a line for each item", .on = &remote->is_json},
        {"token", "KEY", "The key (HAP_API_KEY, HAP_MODERATOR_KEY)", .text = &access->token},
        {"url", "URL", "The server (HAP_URL)", .text = &access->url},
        {"data", "DIR", "Where `hap up` keeps its address and key (./data)", .text = &access->data},
        {0},
    };
    words_t argv = {0};
    words_push(cli->arena, &argv, arena_printf(cli->arena, "admin %s", action->name));
    for (int i = 1; i < cli->argc; i++)
        if (i != at) words_push(cli->arena, &argv, cli->argv[i]);
    const syntax_t syntax = {
        .usage = arena_printf(cli->arena, "%s %s%s[flags]", argv.at[0], action->arguments,
                              *action->arguments ? " " : ""),
        .about = arena_printf(cli->arena, "%s.%s%s", action->help, action->more ? "\n\n" : "",
                              action->more ? action->more : ""),
        .flags = flags_of(action, remote),
        .more_flags = shared,
        .words_min = action->words_min,
        .words_max = action->words_max,
    };
    remote->words = (words_t){argv.at + 1, (size_t)flags_parse(&syntax, (int)argv.count, argv.at)};
}

static status_t run(const remote_action_t *action, remote_t *remote) {
    const cli_t *cli = remote->cli;
    access_t *access = &cli->client->access;
    /* An empty word is most likely a variable that was not set, and would stand for every match. */
    if (has_text(remote->words.at, remote->words.count, "") || (remote->user && !*remote->user))
        return problem_set(cli->problem, STATUS_INVALID_ARGUMENT, "An argument is empty.");
    remote->url = access->url;
    remote->data = access->data;
    access->takes_moderator_key = true;
    TRY(access_resolve(access, cli->arena, false, cli->problem));
    if (access->kind != ACCESS_API_KEY) {
        return problem_set(cli->problem, STATUS_INVALID_ARGUMENT,
                           "`%s` takes an API key or a moderator's key. Give one in HAP_API_KEY or "
                           "HAP_MODERATOR_KEY, or name the folder of `hap up` with --data.",
                           action->name);
    }
    access->match_id = NULL; /* HAP_MATCH must not narrow a list unseen. */
    return action->run(remote);
}

bool remote_try(cli_t *cli, int *exit_code) {
    int at = action_index(cli);
    const remote_action_t *action = at < cli->argc ? find_action(cli->argv[at]) : NULL;
    if (!action) return false;
    remote_t remote = {cli, .limit = LIMIT_DEFAULT};
    read_arguments(action, at, &remote);
    remote.rows = json_array();
    *exit_code = exit_code_of(run(action, &remote));
    json_decref(remote.rows);
    return true;
}
