/* One match in memory, driven as a worker drives it. Requests are JSON, with ' standing for ".
 *
 * Every entry is checked against the layer's promises: a refusal changes no view, a view changes
 * only with an event, each viewer's events have no gaps, and a view's two halves make the whole. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "common/base/buffer.h"
#include "common/games/random.h"
#include "common/match/match.h"

/* Who calls: a seat's slot, or one of these. Add a slot to AS_CLAIM, or a number to AS_USER. */
enum {
    ANN,
    BOB,
    CY,
    DEE,
    SITTING_SEATS_MAX = 6,
    AS_HOST = SITTING_SEATS_MAX,
    AS_SPECTATOR,
    SITTING_VIEWERS,
    AS_PLATFORM = SITTING_VIEWERS,
    AS_CLAIM = 100,
    AS_USER = 200,
};

#define SITTING_START_MS INT64_C(1800000000000)
#define TWO_SEATS "'seats':[{'name':'ann'},{'name':'bob'}]"
#define FOUR_SEATS "'seats':[{'name':'ann'},{'name':'bob'},{'name':'cy'},{'name':'dee'}]"

typedef struct {
    match_t *match;
    keys_t keys;
    arena_t arena; /* Holds the log, and all that the calls below return. */
    int64_t now_ms;
    uint8_t entropy[MATCH_ENTROPY_SIZE];
    size_t n_log;
    Hap__V1__Entry **log;
    uint32_t generations[SITTING_SEATS_MAX]; /* Of the latest token handed out for each slot. */

    /* Of the last call or entry. */
    problem_t problem;
    match_effects_t effects;
    void *reply;

    buffer_t views[SITTING_VIEWERS]; /* Packed, without `seq`; empty for one who may not look. */
    uint32_t seqs[SITTING_VIEWERS];
    buffer_t heard[SITTING_VIEWERS]; /* Every event, new view, reply and refusal, in order. */
} sitting_t;

/* A match of "hap-hunt" or "gyul-hap" that has not been created. */
sitting_t *sitting_new(const char *game);
void sitting_destroy(sitting_t **sitting);

/* Created with an API key. `settings` are the fields of a CreateMatchRequest but `game`. */
sitting_t *sitting_open(const char *game, const char *settings, ...) PRINTF_LIKE(2, 3);

/* Any call by its method's name, with its fields. After a command, whatever falls due is done. */
status_t sitting_try(sitting_t *sitting, int who, const char *method, const char *fields, ...)
    PRINTF_LIKE(4, 5);

void *sitting_accepted(sitting_t *sitting, status_t status, int line);
void sitting_refused(const sitting_t *sitting, status_t status, status_t expected,
                     const char *reason, int line);

/* A call that must succeed. Gives the reply. */
#define CALL(sitting, ...) sitting_accepted(sitting, sitting_try(sitting, __VA_ARGS__), __LINE__)

/* A call that must fail with STATUS_##code and a problem that contains `reason`. */
#define REFUSED(sitting, code, reason, ...)                                                        \
    sitting_refused(sitting, sitting_try(sitting, __VA_ARGS__), STATUS_##code, reason, __LINE__)

#define NO_FIELDS "%s", ""

/* Applies one entry, which must outlive the sitting, and nothing more. */
status_t sitting_apply(sitting_t *sitting, Hap__V1__Entry *entry);

/* Lets time pass, doing each thing as it falls due. */
void sitting_wait(sitting_t *sitting, int64_t duration_ms);

/* The service is away for this long from now. Returns whether the match lost time. */
bool sitting_outage(sitting_t *sitting, int64_t duration_ms);

Hap__V1__View *sitting_view(sitting_t *sitting, int who);

/* Milliseconds until the deadline. */
int64_t sitting_time_left(sitting_t *sitting);

/* The viewer's latest event of a kind, or of any if that is NULL; NULL if there is none. */
Hap__V1__Event *sitting_event(sitting_t *sitting, int who, const char *kind);

/* The host closes the open phase; or phases, until the given one is open. */
void sitting_close(sitting_t *sitting);
void sitting_skip_to(sitting_t *sitting, const char *phase, uint32_t round);

/* Closes the pregame and gives up to four players powers that change no move and touch no rival,
 * `card-2` to ann among them. Leaves placement open. */
void sitting_draft_mild_powers(sitting_t *sitting);

/* The fields of an order for a legal move, or of one to stay. */
char *sitting_move(sitting_t *sitting, const Hap__V1__View *view, size_t index);

/* The seat makes some legal submission in the open phase, if it can. */
void sitting_play(sitting_t *sitting, int seat, random_t *random);

void sitting_random(random_t *random, uint32_t seed);

/* The message as one line of JSON, with ' standing for ". */
char *sitting_json(sitting_t *sitting, const void *message);

void assert_contains_at(const char *text, const char *part, bool expected, int line);
#define assert_contains(text, part) assert_contains_at(text, part, true, __LINE__)
#define assert_lacks(text, part) assert_contains_at(text, part, false, __LINE__)

#define assert_phase(sitting, expected_phase, expected_round)                                      \
    do {                                                                                           \
        const Hap__V1__View *view_ = sitting_view(sitting, AS_HOST);                               \
        assert_string_equal(view_->phase, expected_phase);                                         \
        assert_int_equal(view_->round, expected_round);                                            \
    } while (0)
