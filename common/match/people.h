/* The people of a match, as apart from its seats: who has left one and why, and who mutes whom.
 *
 * Everybody who takes a seat gets a number, and a user who comes back gets their old one again. */
#pragma once

#include "common/match/match.h"

/* Notes that a seat's player is leaving it, unless it is a bot's or nobody has ever come for it. */
void people_note_exit(match_t *match, unsigned seat, exit_reason_t reason);

/* Takes that note back, for somebody who is in their seat again as if they had never left. */
void people_forget_exit(match_t *match, const former_t *former);

/* Gives a seat's new player a number. Call it again if the seat gets its user later. */
void people_note_arrival(match_t *match, seat_t *seat);

/* Whether a user who is about to take a seat was silenced, as the host or in an earlier seat. */
bool people_is_silenced(const match_t *match, const char *user_id);

/* The latest time that this user left a seat; NULL if they never have. */
const former_t *people_last_exit(const match_t *match, const char *user_id);

/* The latest to leave a seat under this name; NULL if nobody has. */
const former_t *people_last_named(const match_t *match, const char *name);

/* The person to whom a revoked token belonged, or NULL. */
const former_t *people_token_holder(const match_t *match, uint32_t slot, uint32_t generation);

/* The person who began the match in this seat, if they have left it; otherwise NULL. */
const former_t *people_starter(const match_t *match, unsigned seat);

/* The user who began the match in this seat, or before the start sits there; NULL for none. */
const char *people_starting_user(const match_t *match, unsigned seat);

/* The number of the person who began it there. */
uint16_t people_starting_person(const match_t *match, unsigned seat);

/* The seat in which a user began; NOBODY if there is no such seat. */
unsigned people_starting_seat(const match_t *match, const char *user_id);

/* The seats whose players this seat's player has muted, and those whose players have muted them. */
audience_t people_muted_by(const match_t *match, unsigned seat);
audience_t people_muting(const match_t *match, unsigned seat);

/* Starts a mute, or ends it if there is one. Here, as above, a block counts as a mute. */
void people_switch_mute(match_t *match, unsigned listener, unsigned speaker);

/* Whether the user who hosts has a seat, or began the match in one. It is for admission alone, as
 * exports hold no user. */
bool people_host_plays(const match_t *match);
