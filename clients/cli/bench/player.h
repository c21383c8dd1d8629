/* One seat of a benchmark's match, on a WebSocket of its own. It plays legal moves at random. */
#pragma once

#include "clients/cli/bench/connection.h"
#include "common/base/match_id.h"

enum { BENCH_SEATS = 6, PLAYER_CALLS_MAX = 16 };

#define HOLD_NEVER UINT32_MAX

/* What a wave's players share. */
typedef struct {
    network_t *network;
    game_kind_t game;
    uint32_t hold_after; /* Players stand still once a later round than this opens. */
    size_t unsettled;    /* Players that neither stand still nor have finished. */
    uint64_t calls_answered;
    uint64_t orders_sent;
    uint64_t orders_acknowledged;
    buffer_t *latencies_us; /* Of uint32_t, one for each order; NULL to keep none. */

    /* Paced play, if `spacing_ns` is not 0: of all orders, one falls due every `spacing_ns`. */
    uint64_t started_ns;
    uint64_t spacing_ns;
    size_t player_count;
    arena_t scratch;
} player_group_t;

/* An order, kept from the view until it is due. */
typedef struct {
    word_t direction; /* Empty to stay. */
    uint32_t moves[REPLY_SPENT_MAX];
    size_t n_moves;
    uint32_t distance;
    word_t extra; /* A choice's field, or empty. */
    word_t option;
} bench_order_t;

typedef struct {
    player_group_t *group;
    const char *match_id;
    const char *name;
    char *token;
    size_t slot; /* Its place among the group's players when orders are paced. */
    uint32_t random_state;
    connection_t connection;

    char phase[16];
    uint32_t round;
    uint32_t calls_made;
    uint32_t calls_open;
    uint32_t orders_sent;
    uint64_t sent_ns[PLAYER_CALLS_MAX]; /* By call; 0 for one that is no order. */
    bool is_settled;
    bool has_finished;
    uint64_t standings_hash;

    /* What it will send in this round. */
    bench_order_t order;
    bool has_order;
    gyul_board_t board;
    uint32_t answers_left;
} player_t;

/* Set the first six fields, and zero the rest. It counts as unsettled from now on. */
void player_connect(player_t *player);

/* Sends what has become due, after `hold_after` has risen or time has passed. */
void player_wake(player_t *player);
