/* Telling players that a change to the game has spoiled their orders or offers (V3, T3). What is
 * spoiled stays, and nobody else can tell. */
#pragma once

#include "common/games/hunt/state.h"

/* `before` is the game before the change, and `key` the sentence, which gets a `cause`. */
void spoiling_tell_order(match_t *match, effects_t *effects, const hunt_t *before, unsigned seat,
                         phrase_key_t key);

/* After a host's change, which can spoil anybody's order or offer, as by emptying the pool. */
void spoiling_tell_all(match_t *match, effects_t *effects, const hunt_t *before);
