/* Everything that a player or a host can do at a match. `hap VERB` and `hap play` share the table.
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
    bool is_watching; /* Events will tell what a command did, so it need not. */
} session_t;

/* One use of a verb. */
typedef struct {
    session_t *session;
    arena_t *arena;
    words_t words;
    const char *method; /* `fill` may change it, along with `request`. */
    void *request;      /* Comes with the match, the phase and the round filled in. */
    void *reply;
    const char *path; /* Where `report` should save the reply, if anywhere. */
    problem_t *problem;
} verb_use_t;

enum { WORDS_ANY = 200 };

typedef struct {
    const char *name;
    const char *arguments;
    const char *summary;
    const char *method; /* NULL if `report` needs no more than the view. */
    const char *done;   /* What to say when it has worked; may be NULL. */
    size_t words_min;
    size_t words_max;
    size_t text_from; /* In `hap play`, this word, counted from 1, is the rest of the line. */
    bool is_verbatim; /* The reply is not made printable before `report`. */
    status_t (*fill)(verb_use_t *use);
    status_t (*report)(verb_use_t *use);
    const char *more; /* Further help. */
} verb_t;

typedef struct {
    const char *title;
    const verb_t *verbs; /* Ends with {0}. */
} verb_group_t;

extern const verb_t look_verbs[], play_verbs[], deal_verbs[], host_verbs[];

/* Ignores letter case. NULL if there is none. */
const verb_t *verb_find(const char *name);

MUST_CHECK status_t verb_run(const verb_t *verb, session_t *session, words_t words,
                             problem_t *problem);

/* Prints a line for each verb; those of the host only if asked. */
void verbs_print(bool with_host);

/* Fetches the view into the session. */
MUST_CHECK status_t session_refresh(session_t *session, problem_t *problem);

/* `hap VERB`, for the verb named by argv[0], which must exist. */
int verb_main(int argc, char **argv);

/* For `fill`: removes a last word `wait`, and says whether there was one. */
bool words_take_wait(words_t *words);

/* For `fill`: the words from `first` on, as one text. */
char *words_joined(arena_t *arena, words_t words, size_t first);

/* For `fill`: calls another method than the verb's own, and returns its request. */
void *verb_use_method(verb_use_t *use, const char *method);
