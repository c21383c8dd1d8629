/* The commands that a player or a host can give at a match. The shell (`hap order E 2`) and the
 * REPL of `hap play` (`order E 2`) run the same ones. */
#pragma once

#include "clients/cli/base/text.h"
#include "clients/cli/client/client.h"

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
    void *request; /* Its phase, round and step are filled in from the view. */
    void *reply;
    const char *path; /* Where `print` should save the reply, if anywhere. */
} command_run_t;

typedef struct {
    const char *name;
    const char *arguments;
    const char *summary;
    const char *method; /* The API method to call, or NULL if `print` does all the work. */
    const char *done;   /* What to say when it has worked; may be NULL. */
    size_t words_min;
    size_t words_max;
    size_t text_from; /* In the REPL, this word, counted from 1, takes the rest of the line. */
    const char *text_field; /* The field of the request that takes all the words as one text. */
    const char *true_field; /* A field of the request that is set to true. */
    bool names_player;      /* It begins with a name, which may have spaces, and more follows. */
    bool is_verbatim;       /* The reply is not made printable before `print`. */
    bool is_offline;        /* It needs no match and no server, and `view` may be NULL. */
    bool needs_no_view;     /* The shell does not fetch one for it, and `view` may be NULL. */
    bool is_move;     /* From a pipe, the REPL holds it back until the match asks for a move. */
    bool is_control;  /* It may cost the host something, of which the view warns. */
    bool leaves_seat; /* The REPL ends after it. */
    status_t (*fill)(command_run_t *run);  /* Completes the request; may be NULL. */
    status_t (*print)(command_run_t *run); /* Shows the result; may be NULL. */
    const char *more;                      /* Further help. */
} cli_command_t;

/* The commands that every game has. Each list ends with {0}. */
extern const cli_command_t view_commands[], seat_commands[], chat_commands[], host_commands[],
    deadline_commands[];
extern const cli_command_t discord_commands[];

/* Ignores letter case, and returns NULL if there is no such command. Where several games use the
 * name, the game of `view` comes first; `view` may be NULL. */
const cli_command_t *cli_command_find(const Hap__V1__View *view, const char *name);

MUST_CHECK status_t cli_command_run(const cli_command_t *command, command_run_t *run);

/* Prints a line for each command of the view's game and role, or of all if `view` is NULL. */
void cli_commands_print(const Hap__V1__View *view);

/* Lets `fill` call another method than the command's own. Returns the new request. */
void *cli_command_set_method(command_run_t *run, const char *method);
