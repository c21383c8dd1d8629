/* A game of Hap Hunt between two rounds: one flat struct, which may be copied by assignment.
 *
 * In all of the engine, a call that fails changes nothing, a `problem` may be NULL, and a seat is
 * an index below `player_count` that the caller has checked. Malformed input is INVALID_ARGUMENT;
 * what the rules forbid just now is FAILED_PRECONDITION. */
#pragma once

#include "common/base/notation.h"
#include "common/base/refusal.h"
#include "common/games/cards.h"
#include "common/games/hunt/rules/geometry.h"
#include "common/games/hunt/rules/powers.h"
#include "common/games/random.h"

enum {
    HUNT_PLAYERS_MIN = 2,
    HUNT_PLAYERS_MAX = 6,
    HUNT_ROUNDS_STANDARD = 20, /* What a position means if it gives none, so it never changes. */
    HUNT_ROUNDS_MAX = 100,     /* A limit of admission. The engine plays up to 255 rounds. */
    HUNT_DRAFT_ROUNDS = 5,
    HUNT_RESET_PERIOD = 6,
    HUNT_SEAT_NONE = 0xff,
    MOVE_CARD_MAX = 4,
    SPACE_COUNT = 9,
};

typedef enum { HUNT_PREGAME, HUNT_DRAFT, HUNT_PLACEMENT, HUNT_ROUND, HUNT_FINISHED } hunt_phase_t;

/* How many move cards there are of each value. In an order, index 0 counts invalid values. */
typedef struct {
    uint16_t count[MOVE_CARD_MAX + 1];
} move_cards_t;

typedef struct {
    power_set_t powers;
    power_set_t barred_picks; /* The picks of the last draft round (D1). */
    tenths_t score;
    face_set_t hap_faces; /* The cards in the haps of the last update (P2). */
    hand_t hand;
    move_cards_t moves;
    uint8_t arriving[CARD_KINDS]; /* Traded Hap Cards on their way (T2). */
    uint8_t cardinals[CARDINAL_COUNT];
    uint8_t visits[SPACE_COUNT + 1]; /* Landings, by the space's number. */
    square_t at;                     /* SQUARE_NONE until placed. */
    uint8_t landed_on;               /* The space landed on in the last update, or 0. */
    uint8_t rounds_held;             /* How long the player has held `restriction-1`. */
    bool tome : 1;
    bool gave_tome : 1;
    bool forfeited : 1; /* The player is last whatever their score (G8). */
    bool frozen : 1;    /* The player takes no part, and keeps what they hold (G9). */
    uint8_t tol, tod, moe;
    char name[NAME_BYTES_MAX + 1];
} hunt_player_t;

typedef struct {
    seed_t seed;
    uint8_t rules_version;
    uint8_t phase; /* A hunt_phase_t. */
    /* The round of the draft or of play. It is 0 in the pregame and placement, and stays at the
     * last round after the end. */
    uint8_t round;
    uint8_t last_round;
    bool refill_dead_hand;
    bool open_tomes;
    uint8_t player_count;

    card_t board[SQUARE_COUNT];      /* CARD_NONE where empty. Secret until placement (B1). */
    uint8_t space_at[SQUARE_COUNT];  /* The special space's number, or 0. */
    square_t taken_from[FACE_COUNT]; /* Where each missing card last lay (B4), or SQUARE_NONE. */

    /* The state of the powers, which stays with a power when it is traded. */
    uint8_t off_through[POWERS_MAX]; /* The last round in which it is off, or 0. */
    uint8_t uses[POWERS_MAX];        /* Counted only where they are limited. */
    card_t chosen_card;
    power_set_t spoiled;

    hunt_player_t players[HUNT_PLAYERS_MAX];
} hunt_t;

static inline double tenths_as_points(tenths_t tenths) {
    return (double)tenths / POINT_TENTHS;
}

/* "pregame", "draft", "placement", "round" or "finished". */
char *hunt_phase_name(hunt_phase_t phase);

/* Finds a player by name; the problem lists the names. */
MUST_CHECK status_t hunt_seat_parse(const hunt_t *game, const char *name, unsigned *seat,
                                    problem_t *problem);

/* The powers that exist under the game's version of the rules. */
power_set_t hunt_powers(const hunt_t *game);

/* The seat that holds a power, enabled or not; or HUNT_SEAT_NONE. */
unsigned hunt_holder(const hunt_t *game, power_t power);

/* The powers that nobody holds. Everybody may know them. */
power_set_t hunt_pool(const hunt_t *game);

/* Makes powers as they were before anybody held them: unused, enabled and naming no card. */
void hunt_renew_powers(hunt_t *game, power_set_t powers);

/* Those of a player's powers that are not switched off. */
power_set_t hunt_enabled(const hunt_t *game, unsigned seat);

/* The square of a special space, 1 to 9. */
square_t hunt_space_square(const hunt_t *game, unsigned space);

/* Where the player's next move starts, after any pending teleport. Everybody may know it. */
square_t hunt_origin(const hunt_t *game, unsigned seat);

/* Who wins a clash among the seats in `contenders`, one bit each (E1); or HUNT_SEAT_NONE. */
unsigned hunt_clash_winner(const hunt_t *game, unsigned contenders);

/* The traded Hap Cards on their way to a player. */
hand_t hunt_arriving(const hunt_player_t *player);

unsigned move_cards_size(const move_cards_t *cards);
unsigned move_cards_sum(const move_cards_t *cards);

/* For a repeated field: `p->moves = move_cards_values(&cards, arena, &p->n_moves)`. */
uint32_t *move_cards_values(const move_cards_t *cards, arena_t *arena, size_t *count);
