#include "common/games/hunt/bots/lookahead.h"

#include <string.h>

#include "common/base/message.h"
#include "common/games/hunt/powers/definition.h"
#include "common/games/hunt/rules/lists.h"
#include "common/games/hunt/rules/moves.h"

enum {
    HEAD_START_TENTHS = 100, /* Scores stop at 0, which would hide a loss. */
    BEAM_WIDTH = 4,          /* How many of a round's moves are followed into the next. */
    MOVES_TRIED_MAX = 40,    /* Bounds the time of one decision, whatever the hand. */
    CARD_WORTH = 22,
    THIRD_WORTH = 2, /* A card on the board that would make a hap. */
    LANDMARK_WORTH = 50,
    POWER_CHOICE_WORTH = 20,
    TOME_WORTH = 2 * WORTH_POINT,
    /* What these are worth in each remaining round. */
    STEERING_WORTH = 12,
    MOVING_WORTH = 25,
    JAM_WORTH = 70,
};

worth_t power_worth(power_t power) {
    return power_def(power)->worth_tenths * WORTH_POINT / POINT_TENTHS;
}

static Hap__V1__Player *model_player(arena_t *arena, const Hap__V1__View *view, size_t seat) {
    const Hap__V1__Seat *shown = view->seats[seat];
    Hap__V1__Player *player = MESSAGE_NEW(arena, hap__v1__player);
    if (strcmp(shown->name, view->you->name) == 0) *player = *view->you;
    player->name = shown->name;
    player->at = *shown->at ? shown->at : view->board[0]->at;
    player->tome = shown->tome;
    player->frozen = shown->frozen;
    return player;
}

bool lookahead_init(lookahead_t *lookahead, const Hap__V1__View *view, const seed_t *fake_seed,
                    arena_t *arena) {
    if (view->round == 0 && view->n_board == 0) return false;
    Hap__V1__Position *position = MESSAGE_NEW(arena, hap__v1__position);
    position->phase = "round";
    position->round = view->round ? view->round : 1;
    position->board = view->board;
    position->n_board = view->n_board;
    position->spaces = view->spaces;
    position->n_spaces = view->n_spaces;
    position->rules_version = view->settings ? view->settings->rules_version : 0;
    position->house_rules = view->settings ? view->settings->house_rules : NULL;
    for (size_t seat = 0; seat < view->n_seats; seat++) {
        ARENA_PUSH(arena, position, players, model_player(arena, view, seat));
    }
    hunt_t *game = &lookahead->game;
    power_set_t pool = 0;
    if (hunt_from_position(game, position, fake_seed, NULL) != STATUS_OK ||
        hunt_seat_parse(game, view->you->name, &lookahead->seat, NULL) != STATUS_OK ||
        powers_parse_among(hunt_powers(game), view->pool, view->n_pool, &pool, NULL) != STATUS_OK) {
        return false;
    }
    /* Who holds the other powers is secret. Giving them all to one rival keeps them out of the
     * pool. */
    game->players[lookahead->seat ? 0 : 1].powers = hunt_pool(game) & ~pool;
    game->players[lookahead->seat].score += HEAD_START_TENTHS;
    return true;
}

bool lookahead_admits(const lookahead_t *lookahead, const Hap__V1__Order *message,
                      hunt_order_t *order) {
    return hunt_order_parse(&lookahead->game, message, order, NULL) == STATUS_OK &&
           hunt_order_check(&lookahead->game, lookahead->seat, order, NULL) == STATUS_OK;
}

static worth_t hand_worth(const hunt_t *game, const hunt_player_t *player, int rounds_left) {
    enum { THIRDS_USEFUL = 12, ROUNDS_USEFUL = 4 };
    face_set_t thirds = haps_thirds(&player->hand);
    int on_board = 0;
    for (unsigned square = 0; square < SQUARE_COUNT; square++) {
        on_board += game->board[square] != CARD_NONE && (thirds >> game->board[square] & 1);
    }
    if (on_board > THIRDS_USEFUL) on_board = THIRDS_USEFUL;
    worth_t worth = CARD_WORTH * (worth_t)hand_size(&player->hand) + THIRD_WORTH * on_board;
    return rounds_left < ROUNDS_USEFUL ? worth * rounds_left / ROUNDS_USEFUL : worth;
}

/* What is lost by not choosing one's own moves. A hand that allows no move on either side of the
 * cardinal cards is jammed for good. */
static worth_t control_loss(const lookahead_t *lookahead, int rounds_left) {
    hunt_control_t control = hunt_control(&lookahead->game, lookahead->seat);
    if (control == CONTROL_FULL) return 0;
    if (control == CONTROL_DISTANCE) return STEERING_WORTH * rounds_left;
    if (control == CONTROL_RANDOM) return MOVING_WORTH * rounds_left;
    lookahead_t flipped = *lookahead;
    cardinals_flip(flipped.game.players[lookahead->seat].cardinals);
    bool lasts = hunt_control(&flipped.game, lookahead->seat) == CONTROL_NONE;
    return JAM_WORTH * (lasts ? rounds_left : 1);
}

static worth_t powers_worth(const hunt_t *game, power_set_t powers, int rounds_left) {
    enum { USE_WORTH = 40 };
    worth_t worth = 0;
    while (powers) {
        power_t power = powers_pop(&powers);
        /* Half of the worth does not fade with time, since some powers pay only at the end. */
        worth +=
            power_worth(power) * (HUNT_ROUNDS_STANDARD + rounds_left) / (2 * HUNT_ROUNDS_STANDARD);
        if (rounds_left > 2) worth -= USE_WORTH * game->uses[power];
    }
    return worth;
}

/* A tome's challenge forbids every special space but one. */
static worth_t tome_worth(const hunt_player_t *player) {
    for (unsigned space = 1; space <= SPACE_COUNT; space++) {
        if (space != SPACE_SHRINE && player->visits[space]) return 0;
    }
    return player->visits[SPACE_SHRINE] ? TOME_WORTH : TOME_WORTH / 2;
}

static worth_t position_worth(const lookahead_t *lookahead) {
    const hunt_t *game = &lookahead->game;
    const hunt_player_t *player = &game->players[lookahead->seat];
    worth_t worth = player->score * WORTH_POINT / POINT_TENTHS;
    if (player->tome) worth += tome_worth(player);
    if (game->phase == HUNT_FINISHED) return worth;

    int rounds_left = game->last_round - game->round + 1;
    worth +=
        hand_worth(game, player, rounds_left) + LANDMARK_WORTH * player->visits[SPACE_LANDMARK];
    if (player->landed_on == SPACE_POWER) worth += POWER_CHOICE_WORTH;
    return worth + powers_worth(game, player->powers, rounds_left) -
           control_loss(lookahead, rounds_left);
}

worth_t lookahead_order_worth(const lookahead_t *lookahead, const hunt_order_t *order,
                              unsigned rounds) {
    lookahead_t next = *lookahead;
    hunt_order_t orders[HUNT_PLAYERS_MAX] = {0};
    orders[lookahead->seat] = *order;
    if (hunt_update(&next.game, orders, NULL, NULL, NULL) != STATUS_OK) return WORTH_LEAST;
    return lookahead_worth(&next, rounds - 1);
}

typedef struct {
    hunt_order_t order;
    worth_t worth;
} candidate_t;

/* Keeps the beam sorted, best first. */
static void beam_offer(candidate_t beam[BEAM_WIDTH], candidate_t candidate) {
    for (size_t i = 0; i < BEAM_WIDTH; i++) {
        if (candidate.worth <= beam[i].worth) continue;
        candidate_t displaced = beam[i];
        beam[i] = candidate;
        candidate = displaced;
    }
}

static hunt_order_t order_of(const move_t *move) {
    hunt_order_t order = {ORDER_DIRECTION | ORDER_MOVES, move->direction, .moves = move->cards};
    if (move_cards_size(&move->cards) > 0) return order;
    return (hunt_order_t){ORDER_DIRECTION | ORDER_DISTANCE, move->direction,
                          (uint8_t)move->distance};
}

static candidate_t best_candidate(const lookahead_t *lookahead, unsigned rounds) {
    candidate_t beam[BEAM_WIDTH];
    for (size_t i = 0; i < BEAM_WIDTH; i++) beam[i] = (candidate_t){{ORDER_STAY}, WORTH_LEAST};
    plan_t plan;
    moves_t legal;
    plan_init(&plan, &lookahead->game, lookahead->seat, NULL);
    moves_list(&plan, &legal);
    if (moves_control_by_powers(&plan) > CONTROL_DISTANCE) legal.count = 0;
    for (size_t i = 0; i < legal.count && i < MOVES_TRIED_MAX; i++) {
        candidate_t candidate = {order_of(&legal.moves[i])};
        candidate.worth = lookahead_order_worth(lookahead, &candidate.order, 1);
        beam_offer(beam, candidate);
    }
    if (beam[0].worth != WORTH_LEAST && rounds == 1) return beam[0];

    candidate_t best = {beam[0].order, lookahead_order_worth(lookahead, &beam[0].order, rounds)};
    for (size_t i = 1; i < BEAM_WIDTH && beam[i].worth != WORTH_LEAST; i++) {
        worth_t worth = lookahead_order_worth(lookahead, &beam[i].order, rounds);
        /* A gain now is surer than one later, which a rival may take first. */
        if (worth + beam[i].worth / 2 > best.worth + beam[0].worth / 2) {
            best = (candidate_t){beam[i].order, worth};
            beam[0].worth = beam[i].worth;
        }
    }
    return best;
}

worth_t lookahead_worth(const lookahead_t *lookahead, unsigned rounds) {
    if (rounds == 0 || lookahead->game.phase == HUNT_FINISHED) return position_worth(lookahead);
    return best_candidate(lookahead, rounds).worth;
}

hunt_order_t lookahead_best_move(const lookahead_t *lookahead, unsigned rounds) {
    return best_candidate(lookahead, rounds).order;
}
