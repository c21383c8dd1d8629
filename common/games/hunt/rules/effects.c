#include "common/games/hunt/rules/effects.h"

#include <stdlib.h>

#include "common/games/hunt/powers/dispatch.h"

void update_pay(hunt_update_t *update, unsigned seat, tenths_t tenths, const char *kind,
                const char *reason) {
    update->pending[seat] += tenths;
    if (!update->logger.log) return;
    line_set_points(tell(&update->logger, seat, kind, "%s %s %s.", tenths < 0 ? "loses" : "gains",
                         tenths_text(abs(tenths)).text, reason),
                    tenths);
}

void update_advance(hunt_update_t *update, unsigned step) {
    for (unsigned seat = 0; seat < update->next.player_count; seat++) {
        tenths_t *score = &update->next.players[seat].score;
        *score += update->pending[seat];
        update->pending[seat] = 0;
        if (*score >= 0) continue;
        line_set_points(
            tell(&update->logger, seat, "floor", "stops at 0, as no score is negative."), -*score);
        *score = 0;
    }
    update->logger.step = step;
}

void update_give_card(hunt_update_t *update, unsigned seat, card_t card, const char *source) {
    update->next.players[seat].hand.count[card]++;
    line_add_card(&update->logger,
                  tell(&update->logger, seat, "card", "gets %s from %s.", card_name(card), source),
                  card);
}

void update_give_move(hunt_update_t *update, unsigned seat, unsigned value, const char *source) {
    update->next.players[seat].moves.count[value]++;
    tell(&update->logger, seat, "move-card", "gets the move card %u from %s.", value, source);
    powers_moves_changed(&update->next, seat, update->plans[seat].enabled, &update->logger);
}

void update_random(const hunt_update_t *update, unsigned seat, uint32_t purpose, random_t *random) {
    random_init(random, &update->next.seed, update->next.round, purpose, seat);
}
