#include "common/games/hunt/rules/update.h"

#include <assert.h>
#include <string.h>

#include "common/games/hunt/powers/dispatch.h"
#include "common/games/hunt/rules/ending.h"
#include "common/games/hunt/rules/landing.h"
#include "common/games/hunt/rules/layout.h"
#include "common/games/hunt/rules/lists.h"
#include "common/games/hunt/rules/moves.h"
#include "common/games/hunt/rules/space_effects.h"

static void log_void_extra(void *context, const plan_t *plan, status_t status,
                           const problem_t *why) {
    (void)status;
    const logger_t *logger = context;
    LOG_SECRET(logger, plan->seat, "void", KEY_HUNT_EXTRA_VOID,
               .cause = problem_phrase(why, logger->log->arena));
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
                   .count = plan->move.distance, .power = plan->traits.free_moves);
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
    moves_t candidates;
    ruling_t ruling = moves_rule(plan, &candidates);
    random_t random;
    update_random(update, plan->seat, PURPOSE_MOVE, &random);
    moves_settle(plan, ruling, &candidates, &random);
    if (update->logger.log) log_ruling(&update->logger, plan, ruling);
    if (update->logger.log && plan->moves) log_move_cards(&update->logger, plan);
    update_pay(update, plan->seat, "penalty", ruling_penalty(ruling));
    move_cards_t discards = plan_discards(plan);
    for (int value = 1; value <= MOVE_CARD_MAX; value++) {
        update->next.players[plan->seat].moves.count[value] -= discards.count[value];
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

/* Steps 1 to 6, on `next`, which starts as a copy of `game`. */
static void run_to_scoring(hunt_update_t *update, const hunt_t *game, const hunt_order_t *orders,
                           rules_log_t *log) {
    assert(game->phase == HUNT_ROUND);
    memcpy(&update->next, game, sizeof *game);
    update->logger = (logger_t){log, &update->next, STEP_AWARDS};
    for (unsigned seat = 0; seat < game->player_count; seat++) {
        update->pending[seat] = 0;
        plan_init(&update->plans[seat], game, seat, &orders[seat]);
        plan_judge_extras(&update->plans[seat], log ? log_void_extra : NULL, &update->logger);
    }
    powers_act(update);
    update_advance(update, STEP_SETTLE);
    for (unsigned seat = 0; seat < game->player_count; seat++)
        settle_move(update, &update->plans[seat]);
    update_advance(update, STEP_CARD_POWERS);
    powers_act(update);
    update_advance(update, STEP_TELEPORTS);
    landing_teleport(update);
    update_advance(update, STEP_MOVES);
    landing_move(update);
    update_advance(update, STEP_ARRIVALS);
    for (unsigned seat = 0; seat < game->player_count; seat++) receive_traded_cards(update, seat);
}

void hunt_update_begin(hunt_update_t *update, const hunt_t *game,
                       const hunt_order_t orders[HUNT_PLAYERS_MAX], rules_log_t *log) {
    run_to_scoring(update, game, orders, log);
    hunt_hands_t *hands = &update->hands;
    *hands = (hunt_hands_t){.key = seed_derive(&game->seed, game->round, PURPOSE_SCORING),
                            .rules_version = game->rules_version,
                            .player_count = game->player_count};
    for (unsigned seat = 0; seat < game->player_count; seat++) {
        const traits_t *traits = &update->plans[seat].traits;
        hands->players[seat] = (hunt_hand_t){update->next.players[seat].hand, traits->hap_tenths,
                                             traits->keeps_card != NULL};
    }
}

static void log_hap(const logger_t *logger, const plan_t *plan, const hap_t *hap) {
    char **cards = ARENA_ARRAY(logger->log->arena, char *, 3);
    for (int i = 0; i < 3; i++) cards[i] = card_name(hap->cards[i]);
    tenths_t tenths = plan->traits.hap_tenths;
    line_set_points(LOG_SECRET(logger, plan->seat, "hap", KEY_HUNT_HAP,
                               .points = tenths_as_points(tenths), .n_cards = 3, .cards = cards,
                               .power = plan->traits.hap_tenths_by),
                    tenths);
}

static void score_haps(hunt_update_t *update, unsigned seat, const haps_t *haps) {
    hunt_player_t *player = &update->next.players[seat];
    player->hap_faces = 0;
    update->haps_made[seat] = haps_total(haps);
    update->pending[seat] +=
        (tenths_t)update->haps_made[seat] * update->plans[seat].traits.hap_tenths;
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
              .power = update->plans[seat].traits.keeps_card);
}

/* V2, and the house rule refillDeadHand. */
static void refill(hunt_update_t *update, const plan_t *plan) {
    move_cards_t *moves = &update->next.players[plan->seat].moves;
    unsigned dead = update->next.refill_dead_hand ? moves->count[plan->traits.barred_move] : 0;
    if (move_cards_size(moves) > dead) return;
    *moves = (move_cards_t){{0, 1, 1, 1}};
    LOG_SECRET(&update->logger, plan->seat, "refill", KEY_HUNT_REFILL, .n_moves = 3,
               .moves = move_cards_from(1));
    powers_moves_changed(&update->next, plan->seat, plan->enabled, &update->logger);
}

static void pay_power(void *context, const plan_t *plan, points_t points) {
    update_pay(context, plan->seat, "points", points);
}

static void flip_cardinals(hunt_player_t *player) {
    uint8_t flipped[CARDINAL_COUNT];
    for (int side = 0; side < CARDINAL_COUNT; side++) {
        flipped[cardinal_flipped(side)] = player->cardinals[side];
    }
    memcpy(player->cardinals, flipped, sizeof flipped);
}

/* The end of step 12. What is off in the last round stays off for the end. */
static void end_round(hunt_update_t *update) {
    hunt_t *game = &update->next;
    for (int power = 0; power < POWERS_MAX && game->round < game->last_round; power++) {
        if (game->off_through[power] <= game->round) game->off_through[power] = 0;
    }
    for (unsigned seat = 0; seat < game->player_count; seat++) {
        flip_cardinals(&game->players[seat]);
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
