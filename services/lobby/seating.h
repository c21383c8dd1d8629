/* Getting a user into a match that the server makes for whoever comes first. It looks at the match
 * and takes the one step that is missing, until the user sits or cannot; so it may be repeated,
 * raced by another lobby, or cut off at any point. */
#pragma once

#include "services/lobby/lobby.h"

typedef struct seating seating_t;
typedef void seating_done_fn(seating_t *seating, status_t status);

struct seating {
    /* Set by the owner, and kept until `done`. */
    const lobby_t *lobby;
    arena_t *arena;
    const char *creator; /* A user id that belongs to no person. With the request's id it names the
                            match. */
    const Hap__V1__CreateMatchRequest
        *creation; /* If NULL, set `match_id` to a match that was made. */
    const char *user_id;
    const char *user_name; /* Gets a number if another player has it. */
    seating_done_fn *done;

    /* The result, with STATUS_OK. */
    char match_id[MATCH_ID_SIZE];
    char *name;
    char *token;             /* NULL if there was no seat to be had. */
    bool has_joined;         /* In this call, rather than before it. */
    bool has_blocked_player; /* It is the user's own block that keeps them out. */
    bool is_open;
    bool has_started;
    bool is_over;

    problem_t problem;
    unsigned steps;
    bool was_turned_away;
};

/* `done` comes exactly once, perhaps from within this call. */
void seating_start(seating_t *seating);
