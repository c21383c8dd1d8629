/* Everything that a player or a host can do at a match. `hap COMMAND` and `hap play` share the
 * table.
 */
#pragma once

#include "clients/cli/client/client.h"
#include "clients/cli/games/hunt/order_text.h"

/* One run of a command. The caller sets the fields up to `words`, and zeroes the rest. */
typedef struct {
    client_t *client;
    arena_t *arena;
    problem_t *problem;
    const Hap__V1__View *view; /* Already printable. */
    int64_t now_ms;            /* By the server's clock. */
    bool as_json;
    bool in_repl; /* The match's events will show what the command did, so it need not. */
    words_t words;
    const char *method;
    void *request; /* Its phase and round are filled in from the view. */
    void *reply;
    const char *path; /* Where `print` should save the reply, if anywhere. */
} command_run_t;

enum { WORDS_ANY = 200 };

typedef struct {
    const char *name;
    const char *arguments;
    const char *summary;
    const char *method; /* NULL if `print` needs no more than the view. */
    const char *done;   /* What to say when it has worked; may be NULL. */
    size_t words_min;
    size_t words_max;
    size_t text_from;       /* In `hap play`, this word, counted from 1, is the rest of the line. */
    const char *text_field; /* The field of the request that takes all the words as one text. */
    bool is_verbatim;       /* The reply is not made printable before `print`. */
    status_t (*fill)(command_run_t *run);
    status_t (*print)(command_run_t *run);
    const char *more; /* Further help. */
} cli_command_t;

typedef struct {
    const char *title;
    const cli_command_t *commands; /* Ends with {0}. */
} command_group_t;

extern const cli_command_t view_commands[], seat_commands[], chat_commands[], host_commands[];

/* Ignores letter case. NULL if there is none. */
const cli_command_t *cli_command_find(const char *name);

MUST_CHECK status_t cli_command_run(const cli_command_t *command, command_run_t *run);

/* Prints a line for each command; those of the host only if asked. */
void cli_commands_print(bool with_host);

/* For `fill`: calls another method than the command's own, and returns its request. */
void *cli_command_set_method(command_run_t *run, const char *method);
