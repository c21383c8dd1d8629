#include "common/games/hunt/rules/effects.h"

#include <stdlib.h>

#include "common/games/hunt/powers/dispatch.h"
#include "common/games/hunt/rules/lists.h"

void update_pay(hunt_update_t *update, unsigned seat, const char *kind, points_t points) {
    if (!points.tenths) return;
    update->pending[seat] += points.tenths;
    line_set_points(LOG_SECRET(&update->logger, seat, kind, points.line,
                               .points = tenths_as_points(abs(points.tenths)),
                               .power = points.power, .space = points.space),
                    points.tenths);
}

void update_advance(hunt_update_t *update, unsigned step) {
    for (unsigned seat = 0; seat < update->next.player_count; seat++) {
        tenths_t *score = &update->next.players[seat].score;
        *score += update->pending[seat];
        update->pending[seat] = 0;
        if (*score >= 0) continue;
        line_set_points(LOG_SECRET(&update->logger, seat, "floor", KEY_HUNT_SCORE_FLOOR), -*score);
        *score = 0;
    }
    update->logger.step = step;
}

void update_give_card(hunt_update_t *update, unsigned seat, card_t card, const char *power) {
    update->next.players[seat].hand.count[card]++;
    LOG_SECRET(&update->logger, seat, "card",
               power ? KEY_HUNT_GETS_CARD_FROM_POWER : KEY_HUNT_GETS_CARD_FROM_SPACE,
               .card = card_name(card), .power = power,
               .space = power ? 0 : plan_space(&update->plans[seat]));
}

void update_give_move(hunt_update_t *update, unsigned seat, unsigned value, const char *power) {
    update->next.players[seat].moves.count[value]++;
    LOG_SECRET(&update->logger, seat, "move-card",
               power ? KEY_HUNT_GETS_MOVE_FROM_POWER : KEY_HUNT_GETS_MOVE_FROM_SPACE, .n_moves = 1,
               .moves = move_cards_from(value), .power = power,
               .space = power ? 0 : plan_space(&update->plans[seat]));
    powers_moves_changed(&update->next, seat, update->plans[seat].enabled, &update->logger);
}

random_t *update_random(hunt_update_t *update, unsigned seat, uint32_t purpose) {
    random_init(&update->random, &update->next.seed, update->next.round, purpose, seat);
    return &update->random;
}
