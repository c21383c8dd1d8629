#include "common/games/hunt/rules/turn.h"

#include <stdlib.h>

#include "common/games/hunt/powers/dispatch.h"

void turn_pay(turn_t *turn, unsigned seat, tenths_t tenths, const char *kind, const char *reason) {
    turn->pending[seat] += tenths;
    if (!turn->teller.log) return;
    line_set_points(tell(&turn->teller, seat, kind, "%s %s %s.", tenths < 0 ? "loses" : "gains",
                         tenths_text(abs(tenths)).text, reason),
                    tenths);
}

void turn_advance(turn_t *turn, unsigned step) {
    for (unsigned seat = 0; seat < turn->game->player_count; seat++) {
        tenths_t *score = &turn->game->players[seat].score;
        *score += turn->pending[seat];
        turn->pending[seat] = 0;
        if (*score >= 0) continue;
        line_set_points(tell(&turn->teller, seat, "floor", "stops at 0, as no score is negative."),
                        -*score);
        *score = 0;
    }
    turn->teller.step = step;
}

void turn_give_card(turn_t *turn, unsigned seat, card_t card, const char *source) {
    turn->game->players[seat].hand.count[card]++;
    line_add_card(&turn->teller,
                  tell(&turn->teller, seat, "card", "gets %s from %s.", card_name(card), source),
                  card);
}

void turn_give_move(turn_t *turn, unsigned seat, unsigned value, const char *source) {
    turn->game->players[seat].moves.count[value]++;
    tell(&turn->teller, seat, "move-card", "gets the move card %u from %s.", value, source);
    powers_moves_changed(turn->game, seat, turn->plans[seat].enabled, &turn->teller);
}

void turn_random(const turn_t *turn, unsigned seat, uint32_t purpose, random_t *random) {
    random_init(random, &turn->game->seed, turn->game->round, purpose, seat);
}
