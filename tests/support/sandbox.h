/* One match in memory, driven as a worker drives it. Requests are JSON, with ' standing for ".
 *
 * Every entry is checked against the layer's promises: a refusal changes no view, a view changes
 * only with an event, each viewer's events have no gaps, a view's two halves make the whole, and a
 * patch turns one view into the next. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "common/base/buffer.h"
#include "common/games/random.h"
#include "common/match/due.h"
#include "common/match/view.h"
#include "common/record/replay.h"

/* Who calls: a seat's slot, or one of these. Add a slot to AS_CLAIM, or a number to AS_USER. */
enum {
    ANN,
    BOB,
    CY,
    DEE,
    SANDBOX_SEATS_MAX = 6,
    AS_HOST = SANDBOX_SEATS_MAX,
    AS_SPECTATOR,
    SANDBOX_VIEWERS,
    AS_PLATFORM = SANDBOX_VIEWERS,
    AS_MODERATOR,
    AS_COHOST, /* The one who was added first. */
    AS_CLAIM = 100,
    AS_USER = 200,
};

#define SANDBOX_START_MS INT64_C(1800000000000)
#define TWO_SEATS "'seats':[{'name':'ann'},{'name':'bob'}]"
#define FOUR_SEATS "'seats':[{'name':'ann'},{'name':'bob'},{'name':'cy'},{'name':'dee'}]"

typedef struct {
    match_t *match;
    keys_t keys;
    arena_t arena; /* Holds the log, and all that the calls below return. */
    int64_t now_ms;
    uint8_t entropy[MATCH_ENTROPY_SIZE];
    uint32_t readable; /* The newest format that every copy reads. It starts as RECORD_FORMAT. */
    size_t n_log;
    entry_t **log;
    uint32_t generations[SANDBOX_SEATS_MAX]; /* Of the latest token handed out for each slot. */
    const char *claiming_user; /* The id of the user whose token comes with a claim; may be NULL. */
    int64_t waited_ms;         /* How long each call has been on its way. */

    /* Of the last call or entry. */
    problem_t problem;
    command_t command;
    effects_t effects;
    void *reply;

    buffer_t views[SANDBOX_VIEWERS]; /* Packed, without `seq`; empty for one who may not look. */
    buffer_t own_halves[SANDBOX_VIEWERS]; /* Likewise. */
    buffer_t public_half;
    uint32_t seqs[SANDBOX_VIEWERS];
    buffer_t heard[SANDBOX_VIEWERS]; /* Every event, new view, reply and refusal, in order. */
} sandbox_t;

/* A match of "hap-hunt" or "gyul-hap" that has not been created. */
sandbox_t *sandbox_new(const char *game);
void sandbox_destroy(sandbox_t **sandbox);

/* Created with an API key. `settings` are the fields of a CreateMatchRequest but `game`. */
sandbox_t *sandbox_open(const char *game, const char *settings, ...) PRINTF_LIKE(2, 3);

/* Any call by its method's name, with its fields. After a command, whatever falls due is done. */
status_t sandbox_try(sandbox_t *sandbox, int who, const char *method, const char *fields, ...)
    PRINTF_LIKE(4, 5);

/* The same for a request that is made already, such as one that only the lobby sends. */
status_t sandbox_send(sandbox_t *sandbox, int who, const ProtobufCMessage *request);

void *sandbox_accepted(sandbox_t *sandbox, status_t status, int line);
void sandbox_refused(const sandbox_t *sandbox, status_t status, status_t expected,
                     const char *reason, int line);

/* A call that must succeed. Gives the reply. */
#define CALL(sandbox, ...) sandbox_accepted(sandbox, sandbox_try(sandbox, __VA_ARGS__), __LINE__)

/* A call that must fail with STATUS_##code and a problem that contains `reason`. */
#define REFUSED(sandbox, code, reason, ...)                                                        \
    sandbox_refused(sandbox, sandbox_try(sandbox, __VA_ARGS__), STATUS_##code, reason, __LINE__)

#define NO_FIELDS "%s", ""

/* The log so far, and a copy of it that has been through the wire form. */
entries_t sandbox_log(const sandbox_t *sandbox);
entries_t sandbox_log_copy(sandbox_t *sandbox);

/* Puts a fresh replay of the log in the match's place. Every viewer's view must stay as it was. */
void sandbox_reload(sandbox_t *sandbox);

/* Rewrites the log as an erasure does, and loads it. Says whether the user was in it. */
bool sandbox_erase(sandbox_t *sandbox, const char *user_id);

/* Applies one entry, which must outlive the sandbox, and nothing more. */
status_t sandbox_apply(sandbox_t *sandbox, entry_t *entry);

/* Lets time pass, doing each thing as it falls due. */
void sandbox_wait(sandbox_t *sandbox, int64_t duration_ms);

/* The service is away for this long from now. Returns whether the match lost time. */
bool sandbox_outage(sandbox_t *sandbox, int64_t duration_ms);

Hap__V1__View *sandbox_view(sandbox_t *sandbox, int who);

/* Milliseconds until the deadline. */
int64_t sandbox_time_left(sandbox_t *sandbox);

/* The viewer's latest event of a kind, or of any if that is NULL; NULL if there is none. */
Hap__V1__Event *sandbox_event(sandbox_t *sandbox, int who, const char *kind);

/* The host closes the open phase; or phases, until the given one is open. */
void sandbox_close(sandbox_t *sandbox);
void sandbox_skip_to(sandbox_t *sandbox, const char *phase, uint32_t round);

/* Closes the pregame and gives up to four players powers that change no move and touch no rival,
 * `card-2` to ann among them. Leaves placement open. */
void sandbox_draft_mild_powers(sandbox_t *sandbox);

/* The fields of an order for a legal move, or of one to stay. */
char *sandbox_move(sandbox_t *sandbox, const Hap__V1__View *view, size_t index);

/* The seat makes some legal submission in the open phase, if it can. */
void sandbox_play(sandbox_t *sandbox, int seat, random_t *random);

void sandbox_random(random_t *random, uint32_t seed);

/* The message as one line of JSON, with ' standing for ". */
char *sandbox_json(sandbox_t *sandbox, const void *message);

void assert_contains_at(const char *text, const char *part, bool expected, int line);
#define assert_contains(text, part) assert_contains_at(text, part, true, __LINE__)
#define assert_lacks(text, part) assert_contains_at(text, part, false, __LINE__)

#define assert_phase(sandbox, expected_phase, expected_round)                                      \
    do {                                                                                           \
        const Hap__V1__View *view_ = sandbox_view(sandbox, AS_HOST);                               \
        assert_string_equal(view_->phase, expected_phase);                                         \
        assert_int_equal(view_->round, expected_round);                                            \
    } while (0)
