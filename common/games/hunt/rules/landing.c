#include "common/games/hunt/rules/landing.h"

void landing_teleport(hunt_update_t *update) {
    for (unsigned seat = 0; seat < update->next.player_count; seat++) {
        square_t *at = &update->next.players[seat].at;
        square_t to = update->plans[seat].origin;
        if (*at == to) continue;
        line_set_squares(announce(&update->logger, seat, "teleport", "teleports from %s to %s.",
                                  square_name(*at), square_name(to)),
                         *at, to);
        *at = to;
    }
}

static void move_player(hunt_update_t *update, const plan_t *plan) {
    hunt_player_t *player = &update->next.players[plan->seat];
    const char *from = square_name(plan->origin);
    unsigned space = plan_space(plan);
    player->landed_on = space;
    if (space && player->visits[space] < UINT8_MAX) player->visits[space]++;
    Hap__V1__LogLine *line = NULL;
    if (!plan_lands(plan)) {
        line = announce(&update->logger, plan->seat, "stay", "stays on %s.", from);
    } else {
        player->at = plan->move.to;
        const char *to = square_name(player->at);
        line =
            space ? announce(&update->logger, plan->seat, "move", "moves from %s to %s, space %u.",
                             from, to, space)
                  : announce(&update->logger, plan->seat, "move", "moves from %s to %s.", from, to);
    }
    line_set_squares(line, plan->origin, player->at);
}

/* B3, E1, P4. */
static void collect(hunt_update_t *update, square_t square, unsigned landers) {
    hunt_t *game = &update->next;
    card_t card = game->board[square];
    if (card == CARD_NONE) return;
    bool is_clash = __builtin_popcount(landers) > 1;
    unsigned winner = hunt_clash_winner(game, landers);
    Hap__V1__LogLine *line = NULL;
    if (winner == HUNT_SEAT_NONE || update->plans[winner].traits.collects_nothing) {
        line = announce(&update->logger, HUNT_SEAT_NONE, is_clash ? "clash" : "uncollected",
                        "%s stays on %s%s.", card_name(card), square_name(square),
                        is_clash ? ", where several players land" : "");
    } else {
        game->players[winner].hand.count[card]++;
        game->board[square] = CARD_NONE;
        game->taken_from[card] = square;
        line = announce(&update->logger, winner, "collect", "takes %s%s.", card_name(card),
                        is_clash ? ", winning the clash with a tome" : "");
    }
    line_set_squares(line, SQUARE_NONE, square);
    line_add_card(&update->logger, line, card);
}

void landing_move(hunt_update_t *update) {
    uint8_t landers[SQUARE_COUNT] = {0};
    const plan_t *end = update->plans + update->next.player_count;
    for (const plan_t *plan = update->plans; plan < end; plan++) {
        move_player(update, plan);
        if (plan_lands(plan)) landers[plan->move.to] |= 1U << plan->seat;
    }
    for (const plan_t *plan = update->plans; plan < end; plan++) {
        if (!plan_lands(plan) || !landers[plan->move.to]) continue;
        collect(update, plan->move.to, landers[plan->move.to]);
        landers[plan->move.to] = 0;
    }
}
