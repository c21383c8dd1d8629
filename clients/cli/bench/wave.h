/* A wave is a batch of matches that are set up, played and disconnected together. Each step runs
 * the event loop until it is done, and returns false if the network has recorded a failure. */
#pragma once

#include "clients/cli/bench/player.h"

typedef struct {
    const cli_game_t *game;
    uint32_t match_count;
    uint32_t rounds; /* 0 for the game's own number. */
    const char *api_key;
    const char *label; /* For a line of progress on standard error; NULL for none. */
} wave_plan_t;

typedef struct wave wave_t;

wave_t *wave_new(network_t *network, const wave_plan_t *plan);

/* Drops whatever is still connected. */
void wave_destroy(wave_t **pointer);

/* Creates the matches, connects, and plays up to the opening of round 1. */
bool wave_set_up(wave_t *wave);

/* Plays through `last_round`, or with HOLD_NEVER to the end, and then checks that each match's
 * players saw the same standings. `rate` is in orders a second, or 0 for a closed loop.
 * `latencies_us`, unless NULL, gets a uint32_t for each order. */
bool wave_play(wave_t *wave, uint32_t last_round, uint32_t rate, buffer_t *latencies_us);

/* Keeps the connections answering for that long. */
bool wave_idle(wave_t *wave, uint64_t duration_ms);

/* Closes every connection with a WebSocket close handshake. */
bool wave_leave(wave_t *wave);

/* The first match's first player. */
const player_t *wave_sample(const wave_t *wave);
