/* A game of Hap Hunt with what its players have submitted, and the closing of its phases. */
#pragma once

#include "common/games/hunt/rules/hunt.h"
#include "common/match/state.h"
#include "common/match/update_lines.h"

typedef struct {
    hunt_trade_t trade;
    uint32_t number; /* Among the offers from this player to that one, from 1. */
} offer_t;

/* Only the member for the present phase means anything. */
typedef union {
    hunt_order_t orders[HUNT_PLAYERS_MAX];
    hunt_start_t starts[HUNT_PLAYERS_MAX];
    power_set_t picks[HUNT_PLAYERS_MAX];
} submissions_t;

typedef struct hunt_table {
    hunt_t game;
    submissions_t submitted;
    hunt_draft_result_t draft;
    uint8_t draft_round; /* Of that result; 0 before the first. */
    uint8_t offer_count;
    offer_t *offers; /* The open ones, oldest first. */
    uint16_t offers_made[HUNT_PLAYERS_MAX][HUNT_PLAYERS_MAX];
    update_lines_t lines;
} hunt_table_t;

void hunt_table_destroy(hunt_table_t **table);
size_t hunt_table_size(const hunt_table_t *table);

/* The layout and the house rules in a request, which it points into. */
hunt_setup_t hunt_table_layout(const Hap__V1__CreateMatchRequest *request, uint32_t rules_version);

/* Keeps those until the seats are filled. They must have been checked. */
void hunt_table_keep_layout(match_t *match, const Hap__V1__CreateMatchRequest *request);

/* Makes the table and opens the pregame. */
void hunt_table_start(step_t *step);

/* Forgets the submissions and the offers. */
void hunt_table_clear(hunt_table_t *table);

/* Closing takes two steps. The first plays the phase in the engine, and can fail only for scores
 * that do not fit. The second opens what follows. */
MUST_CHECK status_t hunt_table_play(step_t *step);
void hunt_table_advance(step_t *step);
