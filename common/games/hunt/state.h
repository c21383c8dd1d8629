/* Hap Hunt's part of a match: the game, and what its players have submitted and offered. */
#pragma once

#include "common/games/hunt/rules/hunt.h"
#include "common/games/hunt/update_lines.h"
#include "common/match/match.h"

extern const phase_t HUNT_PHASE_PREGAME, HUNT_PHASE_DRAFT, HUNT_PHASE_PLACEMENT, HUNT_PHASE_ROUND;

typedef struct {
    hunt_trade_t trade;
    uint16_t number; /* Among the offers from this player to that one, from 1. */
    bool is_undone;  /* It was accepted, and then an earlier phase was reopened. */
    uint32_t serial; /* Among all of the match's offers, from 0. It is never shown. */
} offer_t;

/* How many offers each player has made to each other. */
typedef struct {
    uint16_t from_to[HUNT_PLAYERS_MAX][HUNT_PLAYERS_MAX];
} offers_made_t;

/* Only the member for the present phase means anything. */
typedef union {
    hunt_order_t orders[HUNT_PLAYERS_MAX];
    hunt_start_t starts[HUNT_PLAYERS_MAX];
    power_set_t picks[HUNT_PLAYERS_MAX];
} submissions_t;

/* What a replay keeps for reports, the history and exports. */
typedef struct {
    hunt_t opening;    /* The game as the present phase opened, or as the host last changed it. */
    buffer_t accepted; /* Of offer_t: every one that was accepted, in order. */
    size_t trades_in_opening; /* How many of them had been made by the host's last change. */
    buffer_t adjustments;     /* The lines of every adjustment, as update_lines_t holds them. */
    size_t latest_adjustment; /* Where the last one's begin. A close moves it to their end. */

    /* Of the phase that closed last. */
    hunt_t opened; /* The game as it opened, under the names that the players had at its close. */
    submissions_t submitted;
    size_t first_trade, trade_count; /* In `accepted`. Placement has the earlier phases' too. */
    size_t adjustments_from, adjustments_to; /* In `adjustments`. The draft has the pregame's. */
    hunt_hands_t hands;
    hunt_haps_t haps;
} hunt_history_t;

typedef struct {
    hunt_t game; /* Until the match starts, its players are the slots, and have only a tome. */
    submissions_t submitted;
    hunt_draft_result_t draft;
    uint8_t draft_round; /* Of that result; 0 before the first, and after placement. */
    bool has_started;
    uint32_t offers_ever;
    size_t offer_count;
    offer_t *offers;            /* The open ones, oldest first. */
    offers_made_t *offers_made; /* NULL before the first offer. */
    update_lines_t lines;
    hunt_history_t *history; /* NULL unless the match keeps its history, or can be reopened. */
} hunt_state_t;

static inline const hunt_state_t *hunt_state(const match_t *match) {
    return match->state;
}

/* `checked` is the hunt_t that the settings give. */
void *hunt_state_new(const match_t *match, const void *checked);
void hunt_state_free(void *state);
size_t hunt_state_size(const void *state);

/* The order that stands for a seat; NULL if there is none, or outside a round. */
const hunt_order_t *hunt_standing_order(const match_t *match, unsigned seat);
