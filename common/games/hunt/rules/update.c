#include "common/games/hunt/rules/update.h"

#include <assert.h>
#include <string.h>

#include "common/games/hunt/powers/dispatch.h"
#include "common/games/hunt/rules/ending.h"
#include "common/games/hunt/rules/layout.h"
#include "common/games/hunt/rules/lists.h"
#include "common/games/hunt/rules/moves.h"
#include "common/games/hunt/rules/spaces.h"

static void judge_extras(const logger_t *logger, plan_t *plan) {
    faults_t faults;
    plan_judge_extras(plan, logger->log ? &faults : NULL);
    for (size_t i = 0; logger->log && i < faults.count; i++)
        LOG_SECRET(logger, plan->seat, "void", KEY_HUNT_EXTRA_VOID,
                   .cause = problem_phrase(&faults.why[i], logger->log->arena));
}

static void log_ruling(const logger_t *logger, const plan_t *plan, ruling_t ruling) {
    move_t move;
    problem_t why;
    if (ruling == RULING_ILLEGAL && moves_check_order(plan, &move, &why) != STATUS_OK) {
        LOG_SECRET(logger, plan->seat, "ruling", KEY_HUNT_RULING_ILLEGAL_BECAUSE,
                   .cause = problem_phrase(&why, logger->log->arena));
    } else if (ruling != RULING_ORDERED) {
        LOG_SECRET(logger, plan->seat, "ruling", ruling_key(ruling));
    }
}

static void log_move_cards(const logger_t *logger, const plan_t *plan) {
    const char *direction = direction_name(plan->move.direction);
    uint32_t *values = ARENA_ARRAY(logger->log->arena, uint32_t, MOVES_SHOWN_MAX);
    size_t count;
    bool has_more = move_cards_excerpt(&plan->move.cards, values, &count);
    if (count == 0) {
        LOG_SECRET(logger, plan->seat, "spend", KEY_HUNT_MOVE_FREE, .direction = direction,
                   .count = plan->move.distance, .power = plan->traits[TRAIT_FREE_MOVES]);
    } else if (plan->valid & ORDER_KEEP_MOVES) {
        LOG_SECRET(logger, plan->seat, "spend",
                   has_more ? KEY_HUNT_MOVE_KEEP_MANY : KEY_HUNT_MOVE_KEEP, .direction = direction,
                   .n_moves = count, .moves = values, .power = power_with_extra(ORDER_KEEP_MOVES));
    } else {
        LOG_SECRET(logger, plan->seat, "spend",
                   has_more ? KEY_HUNT_MOVE_SPEND_MANY : KEY_HUNT_MOVE_SPEND,
                   .direction = direction, .n_moves = count, .moves = values);
    }
}

static void settle_move(hunt_update_t *update, plan_t *plan) {
    if (plan->player->frozen) return;
    moves_t candidates;
    ruling_t ruling = moves_rule(plan, &candidates);
    moves_settle(plan, ruling, &candidates, update_random(update, plan->seat, PURPOSE_MOVE));
    if (update->logger.log) log_ruling(&update->logger, plan, ruling);
    if (update->logger.log && plan->moves) log_move_cards(&update->logger, plan);
    update_pay(update, plan->seat, "penalty", ruling_penalty(ruling));
    move_cards_t discards = plan_discards(plan);
    for (int value = 1; value <= MOVE_CARD_MAX; value++) {
        update->next.players[plan->seat].moves.count[value] -= discards.count[value];
    }
}

static void teleport_players(hunt_update_t *update) {
    for (unsigned seat = 0; seat < update->next.player_count; seat++) {
        square_t *at = &update->next.players[seat].at;
        square_t to = update->plans[seat].origin;
        if (*at == to) continue;
        LOG_PUBLIC(&update->logger, seat, "teleport", KEY_HUNT_TELEPORT, .square = square_name(*at),
                   .other_square = square_name(to), .space = update->next.players[seat].landed_on);
        *at = to;
    }
}

/* The line says only what the positions show, so a penalty and a full lap read alike. */
static void move_player(hunt_update_t *update, const plan_t *plan) {
    hunt_player_t *player = &update->next.players[plan->seat];
    const char *from = square_name(plan->origin);
    unsigned space = plan_space(plan);
    player->landed_on = space;
    if (space && player->visits[space] < UINT8_MAX) player->visits[space]++;
    if (player->frozen) return;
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

/* Gives the card on a square to the one who wins it among `landers`, if any (B3, E1, P4). */
static void collect(hunt_update_t *update, square_t square, unsigned landers) {
    hunt_t *game = &update->next;
    card_t card = game->board[square];
    if (card == CARD_NONE) return;
    bool is_clash = __builtin_popcount(landers) > 1;
    unsigned winner = hunt_clash_winner(game, landers);
    if (winner == HUNT_SEAT_NONE || update->plans[winner].traits[TRAIT_COLLECTS_NOTHING]) {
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

static void move_players(hunt_update_t *update) {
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

static void receive_traded_cards(hunt_update_t *update, unsigned seat) {
    hunt_player_t *player = &update->next.players[seat];
    hand_t arriving = hunt_arriving(player);
    if (hand_size(&arriving) == 0) return;
    hand_add(&player->hand, &arriving);
    memset(player->arriving, 0, sizeof player->arriving);
    LOG_CARDS(&update->logger, seat, "arrive", KEY_HUNT_TRADE_ARRIVES, &arriving);
}

void hunt_update_begin(hunt_update_t *update, const hunt_t *game,
                       const hunt_order_t orders[HUNT_PLAYERS_MAX], rules_log_t *log) {
    assert(game->phase == HUNT_ROUND);
    memcpy(&update->next, game, sizeof *game);
    update->logger = (logger_t){log, &update->next, STEP_AWARDS};
    for (unsigned seat = 0; seat < game->player_count; seat++) {
        update->pending[seat] = 0;
        bool is_frozen = game->players[seat].frozen;
        plan_init(&update->plans[seat], game, seat, is_frozen ? NULL : &orders[seat]);
        if (is_frozen) update->plans[seat].enabled = 0;
        judge_extras(&update->logger, &update->plans[seat]);
    }
    powers_act(update);
    update_advance(update, STEP_SETTLE);
    for (unsigned seat = 0; seat < game->player_count; seat++)
        settle_move(update, &update->plans[seat]);
    update_advance(update, STEP_CARD_POWERS);
    powers_act(update);
    update_advance(update, STEP_TELEPORTS);
    teleport_players(update);
    update_advance(update, STEP_MOVES);
    move_players(update);
    update_advance(update, STEP_ARRIVALS);
    for (unsigned seat = 0; seat < game->player_count; seat++) receive_traded_cards(update, seat);

    hunt_hands_t *hands = &update->hands;
    *hands = (hunt_hands_t){.key = seed_derive(&game->seed, game->round, PURPOSE_SCORING),
                            .rules_version = game->rules_version,
                            .player_count = game->player_count};
    for (unsigned seat = 0; seat < game->player_count; seat++) {
        const plan_t *plan = &update->plans[seat];
        hands->players[seat] = (hunt_hand_t){update->next.players[seat].hand, plan->hap.tenths,
                                             plan->traits[TRAIT_KEEPS_CARD] != NULL};
        if (plan->player->frozen) hands->players[seat].hand = (hand_t){0};
    }
}

static void log_hap(const logger_t *logger, const plan_t *plan, const hap_t *hap) {
    char **cards = ARENA_ARRAY(logger->log->arena, char *, 3);
    for (int i = 0; i < 3; i++) cards[i] = card_name(hap->cards[i]);
    tenths_t tenths = plan->hap.tenths;
    line_set_points(LOG_SECRET(logger, plan->seat, "hap", KEY_HUNT_HAP,
                               .points = tenths_as_points(tenths), .n_cards = 3, .cards = cards,
                               .power = plan->hap.power),
                    tenths);
}

static void score_haps(hunt_update_t *update, unsigned seat, const haps_t *haps) {
    hunt_player_t *player = &update->next.players[seat];
    player->hap_faces = 0;
    update->haps_made[seat] = haps_total(haps);
    update->pending[seat] += (tenths_t)update->haps_made[seat] * update->plans[seat].hap.tenths;
    for (unsigned kind = 0; kind < haps->kind_count; kind++) {
        const hap_t *hap = &haps->kinds[kind];
        for (int i = 0; i < 3; i++) {
            player->hand.count[hap->cards[i]] -= hap->copies;
            player->hap_faces |= 1U << card_face(hap->cards[i]);
        }
        for (unsigned copy = 0; update->logger.log && copy < hap->copies; copy++) {
            log_hap(&update->logger, &update->plans[seat], hap);
        }
    }
}

static void keep_cards(hunt_update_t *update, unsigned seat, const haps_t *haps) {
    if (haps->kind_count == 0 || !update->hands.players[seat].keeps_card) return;
    hand_t kept = hunt_kept_cards(&update->hands, seat, haps);
    hand_add(&update->next.players[seat].hand, &kept);
    LOG_CARDS(&update->logger, seat, "keep", KEY_HUNT_HAP_KEEPS, &kept,
              .power = update->plans[seat].traits[TRAIT_KEEPS_CARD]);
}

/* Refills an empty move hand (V2), or under refillDeadHand one that may not be spent. */
static void refill(hunt_update_t *update, const plan_t *plan) {
    move_cards_t *moves = &update->next.players[plan->seat].moves;
    bool ones_are_dead = update->next.refill_dead_hand && plan->traits[TRAIT_SPENDS_NO_ONES];
    if (move_cards_size(moves) > (ones_are_dead ? moves->count[1] : 0)) return;
    *moves = (move_cards_t){{0, 1, 1, 1}};
    LOG_SECRET(&update->logger, plan->seat, "refill", KEY_HUNT_REFILL, .n_moves = 3,
               .moves = move_cards_from(1));
    powers_moves_changed(&update->next, plan->seat, plan->enabled, &update->logger);
}

static void pay_power(void *context, const plan_t *plan, points_t points) {
    update_pay(context, plan->seat, "points", points);
}

/* Ends step 12. A power that is disabled in the last round stays disabled for the final score. */
static void end_round(hunt_update_t *update) {
    hunt_t *game = &update->next;
    for (int power = 0; power < POWERS_MAX && game->round < game->last_round; power++) {
        if (game->off_through[power] <= game->round) game->off_through[power] = 0;
    }
    for (unsigned seat = 0; seat < game->player_count; seat++) {
        cardinals_flip(game->players[seat].cardinals);
        power_set_t newly_enabled = hunt_enabled(game, seat) & ~update->plans[seat].enabled;
        powers_moves_changed(game, seat, newly_enabled, &update->logger);
    }
    if (game->round % HUNT_RESET_PERIOD != 0) return;
    unsigned returned = layout_fill(game);
    LOG_PUBLIC(&update->logger, HUNT_SEAT_NONE, "reset", KEY_HUNT_BOARD_RESET, .count = returned);
}

void hunt_update_finish(hunt_update_t *update, const hunt_haps_t *haps) {
    unsigned count = update->next.player_count;
    update_advance(update, STEP_HAPS);
    for (unsigned seat = 0; seat < count; seat++) score_haps(update, seat, &haps->seats[seat]);
    update_advance(update, STEP_DISCARDS);
    for (unsigned seat = 0; seat < count; seat++) keep_cards(update, seat, &haps->seats[seat]);
    update_advance(update, STEP_REFILL);
    for (unsigned seat = 0; seat < count; seat++) refill(update, &update->plans[seat]);
    update_advance(update, STEP_SPACES);
    spaces_act(update);
    update_advance(update, STEP_LATE_POWERS);
    powers_act(update);
    for (unsigned seat = 0; seat < count; seat++) {
        powers_count_points(&update->plans[seat], pay_power, update);
    }
    end_round(update);
    update_advance(update, 0);
    if (update->next.round == update->next.last_round) {
        ending_run(&update->next, &update->logger);
    } else {
        update->next.round++;
    }
}

status_t hunt_update(hunt_t *game, const hunt_order_t orders[HUNT_PLAYERS_MAX],
                     const hunt_haps_t *wanted, rules_log_t *log, problem_t *problem) {
    hunt_update_t update;
    hunt_update_begin(&update, game, orders, log);
    hunt_haps_t chosen;
    if (!wanted || !hunt_haps_fit(&update.hands, wanted) ||
        hunt_haps_short_seat(&update.hands, wanted) != HUNT_SEAT_NONE) {
        TRY(hunt_haps_choose(&update.hands, haps_choose, &chosen, problem));
        wanted = &chosen;
    }
    hunt_update_finish(&update, wanted);
    memcpy(game, &update.next, sizeof *game);
    return STATUS_OK;
}
