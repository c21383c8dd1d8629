/* Taking a user out of the live queues once they have another live match to play. A rematch that
 * waits for its players counts as a queue here. */
#pragma once

#include "services/lobby/lobby.h"

/* Whether the match is a live queue's table that is still filling. */
bool queue_exit_is_queue(const match_t *match);

/* Whether the seat's user may still wait in a queue that they entered before they took this seat.
 */
bool queue_exit_is_due(const lobby_t *lobby, const match_t *match, const seat_t *seat);

/* Gives up each such place. It copies what it needs of the match, and `arena` must last until
 * `done`. */
void queue_exit(const lobby_t *lobby, arena_t *arena, const match_t *match, const seat_t *seat,
                lobby_done_fn *done, void *context);
