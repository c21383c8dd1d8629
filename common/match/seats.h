/* Who sits where, and changing a seat's player. */
#pragma once

#include "common/base/names.h"
#include "common/match/match.h"

/* The names that the server gives out, of a bot's kind or nothing, and a number. */
#define BOT_NAME_FORMAT "%s-%u"
#define ERASED_NAME_FORMAT "Erased %u"

/* Finds a player by the name in a request's field. The refusal lists the names. */
MUST_CHECK status_t seats_find(const match_t *match, const char *field, const char *name,
                               unsigned *seat, problem_t *problem);

/* Refuses a seat that is frozen. */
MUST_CHECK status_t seats_check_in_play(const match_t *match, unsigned seat, problem_t *problem);

unsigned seats_free(const match_t *match);

/* How many seats people have, not counting `except`, which may be NOBODY. */
unsigned seats_people(const match_t *match, unsigned except);

/* Admission's check of a request's `userId`. */
MUST_CHECK status_t seats_admit_user_id(const entry_t *entry, const char *id, problem_t *problem);

/* Whom a JoinMatch or an EnterMatch is for: the `userId` that an API key gives, or else the caller,
 * who may name nobody else. */
MUST_CHECK status_t seats_user_of_call(const match_call_t *call, const char **user_id,
                                       problem_t *problem);

/* Copies an admitted name, which none of the `count` seats but `own` may have. */
MUST_CHECK status_t seats_read_name(const seat_t *seats, size_t count, unsigned own,
                                    const char *text, name_t name, problem_t *problem);

/* The id by which the server knows a platform's user; NULL if `id` is empty. */
char *seats_platform_user(const char *id, arena_t *arena);

/* Reads a `fillWith`; FILL_NEVER if it is empty. */
MUST_CHECK status_t seats_read_fill(const char *text, fill_t *fill, problem_t *problem);

/* "random", "greedy" or "expert". It is static, and typed to fit protobuf fields. */
char *seats_bot_name(bot_kind_t kind);
MUST_CHECK status_t seats_read_bot(const char *text, bot_kind_t *kind, problem_t *problem);

/* Names a bot's seat after its kind, with the first number that is free. */
void seats_name_bot(seat_t *seats, size_t count, unsigned seat);

/* Copies `user_id`, which may be NULL or empty for none, into a seat that has no user. */
void seats_set_user(match_t *match, seat_t *seat, const char *user_id);

/* Begins a new player's time in a seat: its token is revoked, and nothing personal is inherited.
 * `reason` is why the last player goes, if there is one. */
void seats_hand_over(match_t *match, unsigned seat, exit_reason_t reason, const char *user_id);
void seats_hand_to_bot(match_t *match, unsigned seat, exit_reason_t reason, bot_kind_t kind);

/* Undoes a bot's takeover for absence, so that the player's token works again. `before` has all the
 * seats as they were just before it. */
void seats_give_back(match_t *match, unsigned seat, const seat_t *before);

/* Whether the match can start now if its free seats are treated in this way. */
bool seats_can_start(const match_t *match, fill_t fill);

/* Fills or drops the free seats, and starts the game. */
void seats_start(match_t *match, effects_t *effects, fill_t fill);

/* After a round: counts it against the seats that missed it, and gives them to bots if the setting
 * says so. */
void seats_count_round(match_t *match, effects_t *effects, audience_t missed);
