#include "common/games/hunt/rules/landing.h"

void landing_teleport(hunt_update_t *update) {
    for (unsigned seat = 0; seat < update->next.player_count; seat++) {
        square_t *at = &update->next.players[seat].at;
        square_t to = update->plans[seat].origin;
        if (*at == to) continue;
        LOG_PUBLIC(&update->logger, seat, "teleport", KEY_HUNT_TELEPORT, .square = square_name(*at),
                   .other_square = square_name(to), .space = update->next.players[seat].landed_on);
        *at = to;
    }
}

static void move_player(hunt_update_t *update, const plan_t *plan) {
    hunt_player_t *player = &update->next.players[plan->seat];
    const char *from = square_name(plan->origin);
    unsigned space = plan_space(plan);
    player->landed_on = space;
    if (space && player->visits[space] < UINT8_MAX) player->visits[space]++;
    if (!plan_lands(plan)) {
        Hap__V1__LogLine *line =
            LOG_PUBLIC(&update->logger, plan->seat, "stay", KEY_HUNT_MOVE_STAY, .square = from);
        if (line) line->from = line->to;
        return;
    }
    player->at = plan->move.to;
    LOG_PUBLIC(&update->logger, plan->seat, "move",
               space ? KEY_HUNT_MOVE_TO_SPACE : KEY_HUNT_MOVE_FROM_TO, .square = from,
               .other_square = square_name(player->at), .space = space);
}

/* B3, E1, P4. */
static void collect(hunt_update_t *update, square_t square, unsigned landers) {
    hunt_t *game = &update->next;
    card_t card = game->board[square];
    if (card == CARD_NONE) return;
    bool is_clash = __builtin_popcount(landers) > 1;
    unsigned winner = hunt_clash_winner(game, landers);
    if (winner == HUNT_SEAT_NONE || update->plans[winner].traits.collects_nothing) {
        /* The power that stops a collection is a secret, so the line does not carry it. */
        LOG_PUBLIC(&update->logger, HUNT_SEAT_NONE, is_clash ? "clash" : "uncollected",
                   is_clash ? KEY_HUNT_COLLECT_CLASH : KEY_HUNT_COLLECT_LEFT,
                   .card = card_name(card), .square = square_name(square));
    } else {
        game->players[winner].hand.count[card]++;
        game->board[square] = CARD_NONE;
        game->taken_from[card] = square;
        LOG_PUBLIC(&update->logger, winner, "collect",
                   is_clash ? KEY_HUNT_COLLECT_WITH_TOME : KEY_HUNT_COLLECT,
                   .card = card_name(card), .square = square_name(square));
    }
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
