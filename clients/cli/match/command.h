/* Everything that a player or a host can do at a match. `hap COMMAND` and `hap play` share the
 * table.
 */
#pragma once

#include "clients/cli/client/client.h"
#include "clients/cli/games/hunt/order_text.h"

/* Somebody at a match, as one command finds them. */
typedef struct {
    client_t *client;
    arena_t *arena;            /* For the one command. */
    const Hap__V1__View *view; /* Printable, and with its settings. */
    int64_t now_ms;            /* By the server's clock. */
    bool as_json;
    bool in_repl; /* Events will tell what a command did, so it need not. */
} session_t;

/* One use of a command. */
typedef struct {
    session_t *session;
    arena_t *arena;
    words_t words;
    const char *method; /* `fill` may change it, along with `request`. */
    void *request;      /* Comes with the match, the phase and the round filled in. */
    void *reply;
    const char *path; /* Where `print` should save the reply, if anywhere. */
    problem_t *problem;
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
    size_t text_from; /* In `hap play`, this word, counted from 1, is the rest of the line. */
    bool is_verbatim; /* The reply is not made printable before `print`. */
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

MUST_CHECK status_t cli_command_run(const cli_command_t *command, session_t *session, words_t words,
                                    problem_t *problem);

/* Prints a line for each command; those of the host only if asked. */
void cli_commands_print(bool with_host);

/* Fetches the view into the session. */
MUST_CHECK status_t session_refresh(session_t *session, problem_t *problem);

/* `hap COMMAND`, for the command named by argv[0], which must exist. */
int match_command_main(int argc, char **argv);

/* For `fill`: removes a last word `wait`, and says whether there was one. */
bool words_take_wait(words_t *words);

/* For `fill`: the words from `first` on, as one text. */
char *words_joined(arena_t *arena, words_t words, size_t first);

/* For `fill`: calls another method than the command's own, and returns its request. */
void *cli_command_set_method(command_run_t *run, const char *method);
