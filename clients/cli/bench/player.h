/* One seat of a benchmark's match, on a WebSocket of its own. It plays legal moves at random. */
#pragma once

#include "clients/cli/bench/connection.h"
#include "clients/cli/games/game.h"

enum { BENCH_SEATS = 6, PLAYER_CALLS_MAX = 16 };

#define HOLD_NEVER UINT32_MAX
#define SLOTS_ALL INT64_MAX

/* What a wave's players share. */
typedef struct {
    network_t *network;
    const cli_game_t *game;
    uint32_t match_count;
    bool wants_patches;
    uint32_t hold_after; /* Players stop ordering once a later round than this opens. */
    size_t unsettled;    /* How many players have neither stopped nor finished. */
    uint64_t calls_answered;
    uint64_t orders_acknowledged;
    uint64_t messages_acknowledged;
    uint64_t patches_received;
    buffer_t *latencies_us; /* Of uint32_t, one for each order; NULL to keep none. */

    /* Every order has a slot, and players stop at `slots_end`. If `spacing_ns` is not 0, play is
     * paced: slot 0 falls due at `started_ns`, and the next every `spacing_ns`. */
    int64_t slots_end;
    uint64_t started_ns;
    uint64_t spacing_ns;
    arena_t scratch;
} player_group_t;

typedef struct {
    player_group_t *group;
    const char *match_id;
    const char *name;
    char *token;
    int64_t first_slot; /* Its later orders follow at intervals of one slot for each player. */
    uint32_t random_state;
    void *plan; /* Where the game keeps a round's orders until they are due. */
    connection_t connection;

    bench_view_t view;
    char phase[16]; /* With `round`, the last that it has acted on. */
    uint32_t round;
    uint32_t calls_made;
    uint32_t calls_open;
    uint32_t orders_sent;
    uint32_t chat_call;                 /* The id of its message that has no answer yet, or 0. */
    uint64_t sent_ns[PLAYER_CALLS_MAX]; /* By call id; 0 for a call that is not an order. */
    bool is_settled;
    bool has_finished;
    bool sits_out;        /* It has no part in this round, as in a tiebreak between others. */
    uint32_t orders_left; /* In this round. */
} player_t;

/* How the benchmark plays a game. */
typedef struct bench_game {
    size_t plan_size;           /* The size of each player's `plan`. */
    bool has_one_order_a_round; /* If not, each order waits for the reply to the one before. */
    /* Fills the player's `plan` and `orders_left` when a round opens. */
    void (*plan_round)(player_t *player, const bench_view_t *view);
    /* Sends the next planned order, which `orders_left` no longer counts. */
    void (*send_order)(player_t *player, uint64_t since_ns);
    /* Optional: acts in a phase before the rounds. Returns false if it does not know the phase. */
    bool (*prepare)(player_t *player, const bench_view_t *view);
} bench_game_t;

/* Set the first seven fields, and zero the rest. It counts as unsettled from now on. */
void player_connect(player_t *player);

/* Sends what has become due, after `hold_after` or `slots_end` has changed or time has passed. */
void player_wake(player_t *player);

/* Sends a message to the table, unless the match is over or its last one has no answer yet. */
void player_chat(player_t *player);

/* Sends a command. If `since_ns` is not 0, it counts as an order whose latency starts then. */
void player_send(player_t *player, const char *method, ProtobufCMessage *request,
                 uint64_t since_ns);
size_t player_random(player_t *player, size_t bound);
