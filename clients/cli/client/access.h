/* Works out the server, the token and the match from the flags, the environment, the data folder of
 * `hap up`, or a pasted link. */
#pragma once

#include "clients/cli/base/flags.h"
#include "common/base/arena.h"

typedef enum { ACCESS_NONE, ACCESS_API_KEY, ACCESS_TOKEN, ACCESS_CLAIM, ACCESS_JOIN } access_kind_t;

/* Zero it, let flags_parse() fill it, then call access_resolve(). */
typedef struct {
    const char *url;   /* Without a slash at the end. */
    const char *token; /* For ACCESS_JOIN, the invitation. */
    const char *match_id;
    const char *data;
    bool takes_moderator_key; /* Where the environment has no API key. It is ACCESS_API_KEY too. */
    access_kind_t kind;
} access_t;

/* Returns the flags --token, --url, --match and --data, which write into `access`. */
const flag_t *access_flags(access_t *access, arena_t *arena);

/* Fills in what the flags left out. Without a token it falls back on the API key; HAP_TOKEN is
 * read only if `for_match`. `token` and `match_id` stay NULL if there is none. */
MUST_CHECK status_t access_resolve(access_t *access, arena_t *arena, bool for_match,
                                   problem_t *problem);

/* Fails, and says what to give, unless there is a token that can act in a known match. */
MUST_CHECK status_t access_require_match(const access_t *access, problem_t *problem);

/* Whether the word is meant as one of the web client's links. */
bool access_is_link(const char *word);

/* Returns a link such as "https://host/#/play/MATCH/TOKEN", where `page` is "play". It begins with
 * the server's HAP_PUBLIC_URL, for which the first call asks, or else with `access->url`. */
char *access_link(const access_t *access, arena_t *arena, const char *page, const char *secret);
