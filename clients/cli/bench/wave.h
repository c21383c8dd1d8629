/* A wave is a batch of matches that are set up, played and disconnected together. Each step runs
 * the event loop until it is done, and returns false if the network has recorded a failure. */
#pragma once

#include "clients/cli/bench/player.h"

typedef struct {
    const cli_game_t *game;
    uint32_t match_count;
    uint32_t rounds; /* 0 for the game's own number. */
    bool has_users;  /* Every seat is tied to a user of its own. */
    bool has_pings;  /* Every player pings as often as the SDK does. */
    bool wants_patches;
    const char *api_key;
    const char *label; /* For a line of progress on standard error; NULL for none. */
} wave_plan_t;

/* A stretch of paced play. */
typedef struct {
    uint32_t rate;    /* Orders a second, over all matches. */
    uint32_t seconds; /* It lasts at least this long, unless the matches end first. */
    uint32_t chat;    /* Messages to the table for each order. */
} wave_pace_t;

typedef struct wave wave_t;

wave_t *wave_new(network_t *network, const wave_plan_t *plan);

/* Drops whatever is still connected. */
void wave_destroy(wave_t **pointer);

/* Creates the matches, connects, and plays up to the opening of round 1. */
bool wave_set_up(wave_t *wave);

/* Plays in a closed loop through `last_round`, or with HOLD_NEVER to the end, and then checks that
 * each match's players saw the same standings. `latencies_us`, unless NULL, gets a uint32_t for
 * each order. */
bool wave_play(wave_t *wave, uint32_t last_round, buffer_t *latencies_us);

/* Puts the matches out of step, straight after the set-up: each sends from none to five orders. */
bool wave_stagger(wave_t *wave);

/* After wave_stagger(), sends orders one at a time, going round the matches. Every seat sends
 * equally many, so in Hap Hunt exactly one order in six closes a round. */
bool wave_pace(wave_t *wave, const wave_pace_t *pace, buffer_t *latencies_us);

/* Keeps the connections answering for that long. */
bool wave_idle(wave_t *wave, uint64_t duration_ms);

/* Closes every connection with a WebSocket close handshake. */
bool wave_leave(wave_t *wave);

/* The first match's first player. */
const player_t *wave_sample(const wave_t *wave);
