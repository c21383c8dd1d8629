/* A whole match of either game, as a pure state machine: no I/O, clock or globals. The state is
 * what the log's entries make of it, in order, and nothing else.
 *
 * Messages that come out live in the given arena. They may point into the entry or request that
 * went in, and views may point into the match: encode a view before the next match_apply(). */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/auth/keys.h"
#include "common/base/arena.h"
#include "common/base/match_id.h"
#include "hap/internal/v1/caller.pb-c.h"
#include "hap/internal/v1/scoring.pb-c.h"
#include "hap/v1/match.pb-c.h"

typedef struct match match_t;

enum { MATCH_SEATS_MAX = 50, MATCH_ENTROPY_SIZE = 32 };

/* A match with an empty log. `id` must be valid. */
match_t *match_new(const char *id);
void match_destroy(match_t **match);

/* Whether its first entry has been applied. Until then every call but CreateMatch is NOT_FOUND. */
bool match_exists(const match_t *match);

/* Finished or aborted. Chat goes on. */
bool match_is_over(const match_t *match);

/* The heap bytes that it holds. */
size_t match_size(const match_t *match);

/* --- Calls ---------------------------------------------------------------------------------- */

/* A client's call. */
typedef struct {
    const Hap__Internal__V1__Caller *caller;
    const ProtobufCMessage *request;
    int64_t now_ms;
    const keys_t *keys;
    arena_t *arena;
    /* For CreateMatch alone: MATCH_ENTROPY_SIZE random bytes, of which the seed is made. */
    const uint8_t *entropy;
    /* Where match_read_needs_log() says so: the whole log. */
    Hap__V1__Entry *const *log;
    size_t log_count;
} match_call_t;

/* Whether this kind of request goes to match_admit(), rather than to match_read(). */
bool match_is_command(const ProtobufCMessageDescriptor *request);

/* Checks the caller's role, generation and quota, and makes the entry for a command. The entry
 * holds no match id, request id or token, and the request is left as it was. Look for a resend
 * first: the command may have revoked the caller's own token. */
MUST_CHECK status_t match_admit(const match_t *match, const match_call_t *call,
                                Hap__V1__Entry **entry, problem_t *problem);

bool match_read_needs_log(const ProtobufCMessageDescriptor *request);

/* Checks the caller and answers GetView, ListEvents, GetReport, GetPicture, GetHistory, Export,
 * PreviewOrder, GetLinks or EnterMatch. For GetRules, `match` may be NULL. */
MUST_CHECK status_t match_read(const match_t *match, const match_call_t *call,
                               ProtobufCMessage **reply, problem_t *problem);

/* --- Entries -------------------------------------------------------------------------------- */

/* Something that happened, and who may know. See match_event_seq(). */
typedef struct {
    Hap__V1__Event *event; /* Without its `seq`. */
    const uint32_t *seqs;
    uint32_t seq_count;
} match_event_t;

/* Zero it, and set what is wanted of the first part. */
typedef struct {
    arena_t *arena;     /* Always needed, if only as scratch. */
    const keys_t *keys; /* Without them a reply holds no tokens. */
    /* The answer to match_score_request(), or NULL to score in place. */
    const Hap__Internal__V1__ScoreRoundResponse *scores;
    bool wants_reply;
    bool wants_events;

    /* A function of the log and the keys alone. NULL for an entry that the server made. */
    ProtobufCMessage *reply;
    match_event_t *events;
    size_t n_events;
    /* The entry may be stored only while not_before_ms <= the store's clock < not_after_ms. Either
     * is 0 where there is no such limit. */
    int64_t not_before_ms;
    int64_t not_after_ms;
    /* The summary has changed in a way that the outbox's consumers care for. */
    bool marks_outbox;
    /* Watchers should hear at once. Otherwise the news may be gathered for a moment. */
    bool is_urgent;
} match_effects_t;

/* Applies the next entry, which is input. A refused one changes nothing. Whenever a viewer's view
 * changes, that viewer gets an event; a viewer without an event has the same view as before. */
MUST_CHECK status_t match_apply(match_t *match, const Hap__V1__Entry *entry,
                                match_effects_t *effects, problem_t *problem);

/* --- What the server does by itself --------------------------------------------------------- */

typedef enum { OWNER_LOBBY, OWNER_RESOLVER, OWNER_SCORING } match_owner_t;

/* Whose job match_next() is in the present phase. */
match_owner_t match_owner(const match_t *match);

/* When match_next() may next give an entry: a time not after the last entry's if one is due now,
 * or 0 for never. Both functions change nothing but a note of when bots will act. */
int64_t match_due_ms(match_t *match);

/* A bot's action, a reminder or the phase's close, which match_apply() will accept; or NULL, and
 * then match_due_ms() is 0 or after `now_ms`. */
Hap__V1__Entry *match_next(match_t *match, int64_t now_ms, arena_t *arena);

/* Both are 0 while no clock runs. */
typedef struct {
    int64_t deadline_ms;
    int64_t seen_ms; /* When the clock last started, or the last logged outage ended. */
} match_clock_t;

match_clock_t match_clock(const match_t *match);

/* The entry that gives back the time lost in an outage, or NULL if the match lost none that it has
 * not been given already. */
Hap__V1__Entry *match_outage(const match_t *match, int64_t from_ms, int64_t to_ms, int64_t now_ms,
                             arena_t *arena);

/* If `entry` would run a Hap Hunt update: the call to make before applying it. Otherwise NULL. */
Hap__Internal__V1__ScoreRoundRequest *
match_score_request(const match_t *match, const Hap__V1__Entry *entry, arena_t *arena);

/* ScoringService.ScoreRound. */
MUST_CHECK status_t match_score_round(const Hap__Internal__V1__ScoreRoundRequest *request,
                                      arena_t *arena,
                                      Hap__Internal__V1__ScoreRoundResponse **response,
                                      problem_t *problem);

/* --- Viewers -------------------------------------------------------------------------------- */

/* Stays valid for as long as match_viewer_check() passes. */
typedef struct {
    Hap__V1__Role role; /* SEAT, HOST or SPECTATOR. */
    uint32_t slot;      /* The seat as its token counts it. */
    uint32_t generation;
} match_viewer_t;

/* Who a caller is to this match. An API key sees what the host sees. */
MUST_CHECK status_t match_viewer(const match_t *match, const Hap__Internal__V1__Caller *caller,
                                 match_viewer_t *viewer, problem_t *problem);

/* UNAUTHENTICATED once the viewer's token is revoked. A stream must ask before each push. */
MUST_CHECK status_t match_viewer_check(const match_t *match, const match_viewer_t *viewer,
                                       problem_t *problem);

/* The number of the viewer's last event. */
uint32_t match_seq(const match_t *match, const match_viewer_t *viewer);

/* The event's number for this viewer, or 0 if it is not theirs. But for `seq`, a new event is the
 * same for all who get it. One from the past must go through match_event_for(). */
uint32_t match_event_seq(const match_event_t *event, const match_viewer_t *viewer);

/* A copy with that number, or NULL. What was private to a former player of the viewer's seat is
 * withheld, so `present` is the match as it is now, and not a replay of it. */
Hap__V1__Event *match_event_for(const match_t *present, const match_event_t *event,
                                const match_viewer_t *viewer, arena_t *arena);

/* The two halves of a view. No field is set in both, so their wire forms may be joined. The
 * viewer's half holds the settings if `keys` is not NULL. */
Hap__V1__View *match_public_view(const match_t *match, arena_t *arena);
Hap__V1__View *match_private_view(const match_t *match, const match_viewer_t *viewer,
                                  const keys_t *keys, arena_t *arena);

/* Both halves, with the settings. `keys` may be NULL, which leaves out the server's key. */
Hap__V1__View *match_view(const match_t *match, const match_viewer_t *viewer, const keys_t *keys,
                          arena_t *arena);
