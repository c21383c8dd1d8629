/* The actions of `hap admin` that call AdminService through a gateway. They need an API key or a
 * moderator's key, and no access to Redis. */
#pragma once

#include <jansson.h>

#include "clients/cli/base/text.h"
#include "clients/cli/subcommand.h"
#include "hap/v1/admin.pb-c.h"

/* One run of such an action. */
typedef struct {
    cli_t *cli;
    words_t words;          /* Those that followed the action. */
    const char *url, *data; /* As the flags gave them; NULL if they did not. */
    bool is_json;
    json_t *rows; /* For a person, a list is gathered here and printed as a table at the end. */

    /* The flags that only some actions have. */
    const char *state, *game, *user, *from, *before, *cursor_file;
    uint32_t limit;
    bool is_reported, is_host, is_player_id;
} remote_t;

typedef struct {
    const char *name;
    const char *arguments;
    const char *help;
    status_t (*run)(remote_t *remote);
    int words_min;
    int words_max;
    const char *flags; /* The names of its own, each followed by a space. May be NULL. */
    const char *more;  /* Further help. May be NULL. */
} remote_action_t;

/* Each list ends with {0}. */
extern const remote_action_t search_actions[], moderation_actions[], ban_actions[],
    delivery_actions[];

/* If the arguments name one of these actions, runs it, sets the exit code and returns true. */
bool remote_try(cli_t *cli, int *exit_code);

/* A line for each action, each after a line end. */
char *remote_help(arena_t *arena);

/* --- For the actions ------------------------------------------------------------------------ */

/* As client_call(), for a method of AdminService such as "BanUser". */
MUST_CHECK status_t remote_call(remote_t *remote, const char *method, void *request, void *reply);

/* Gives one item of a list: as a line of JSON at once, or else as a row of the table. Takes `row`.
 */
void remote_list(remote_t *remote, const ProtobufCMessage *item, json_t *row);

/* Prints the table, unless the list was given as JSON. */
void remote_end_list(const remote_t *remote, const char *if_empty);

/* Prints the reply as JSON, or else the sentence, made printable. */
void remote_say(const remote_t *remote, const ProtobufCMessage *reply, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Such as "2026-03-01T18:00:00Z"; empty for NULL. */
char *remote_time(const remote_t *remote, const Google__Protobuf__Timestamp *time);

/* Somebody's name, and the id by which they can be banned. */
char *remote_person(const remote_t *remote, const Hap__V1__Person *person);
