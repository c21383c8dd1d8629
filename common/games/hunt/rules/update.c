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

static void tell_void(void *context, const plan_t *plan, status_t status, const problem_t *why) {
    (void)status;
    /* What follows the semicolon is advice for an order that can still be changed. */
    tell(context, plan->seat, "void", "ordered an extra that is void: %.*s.",
         (int)strcspn(why->text, ";"), why->text);
}

static void tell_ruling(hunt_update_t *update, const plan_t *plan, ruling_t ruling) {
    move_t move;
    problem_t why;
    if (ruling == RULING_ILLEGAL && moves_check_order(plan, &move, &why) != STATUS_OK) {
        tell(&update->logger, plan->seat, "ruling", "%s: %.*s.", ruling_text(ruling),
             (int)strcspn(why.text, ";"), why.text);
    } else if (ruling != RULING_ORDERED) {
        tell(&update->logger, plan->seat, "ruling", "%s.", ruling_text(ruling));
    }
    if (!plan->moves) return;
    const char *direction = direction_name(plan->move.direction);
    if (move_cards_size(&plan->move.cards) == 0) {
        tell(&update->logger, plan->seat, "spend", "goes %s %u as a free move.", direction,
             plan->move.distance);
    } else {
        tell(&update->logger, plan->seat, "spend", "goes %s and %s %s.", direction,
             plan->valid & ORDER_KEEP_MOVES ? "keeps" : "spends",
             move_cards_text(&plan->move.cards).text);
    }
}

static void settle_move(hunt_update_t *update, plan_t *plan) {
    moves_t candidates;
    ruling_t ruling = moves_rule(plan, &candidates);
    random_t random;
    update_random(update, plan->seat, PURPOSE_MOVE, &random);
    moves_settle(plan, ruling, &candidates, &random);
    if (update->logger.log) tell_ruling(update, plan, ruling);
    if (ruling_has_penalty(ruling)) {
        update_pay(update, plan->seat, -PENALTY_TENTHS, "penalty", "as a penalty");
    }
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
    tell_cards(&update->logger, seat, "arrive", "receives", &arriving, " by trade.");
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
        plan_judge_extras(&update->plans[seat], log ? tell_void : NULL, &update->logger);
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
        hands->players[seat] =
            (hunt_hand_t){update->next.players[seat].hand, traits->hap_tenths, traits->keeps_card};
    }
}

static void tell_hap(hunt_update_t *update, unsigned seat, const hap_t *hap) {
    tenths_t tenths = update->plans[seat].traits.hap_tenths;
    Hap__V1__LogLine *line = tell(&update->logger, seat, "hap", "scores %s for the hap %s %s %s.",
                                  tenths_text(tenths).text, card_name(hap->cards[0]),
                                  card_name(hap->cards[1]), card_name(hap->cards[2]));
    line_set_points(line, tenths);
    for (int i = 0; i < 3; i++) line_add_card(&update->logger, line, hap->cards[i]);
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
            tell_hap(update, seat, hap);
        }
    }
}

static void keep_cards(hunt_update_t *update, unsigned seat, const haps_t *haps) {
    if (haps->kind_count == 0 || !update->hands.players[seat].keeps_card) return;
    hand_t kept = hunt_kept_cards(&update->hands, seat, haps);
    hand_add(&update->next.players[seat].hand, &kept);
    tell_cards(&update->logger, seat, "keep", "keeps", &kept, " after scoring.");
}

/* V2, and the house rule refillDeadHand. */
static void refill(hunt_update_t *update, const plan_t *plan) {
    move_cards_t *moves = &update->next.players[plan->seat].moves;
    unsigned dead = update->next.refill_dead_hand ? moves->count[plan->traits.barred_move] : 0;
    if (move_cards_size(moves) > dead) return;
    *moves = (move_cards_t){{0, 1, 1, 1}};
    tell(&update->logger, plan->seat, "refill", "gets new move cards: 1, 2 and 3.");
    powers_moves_changed(&update->next, plan->seat, plan->enabled, &update->logger);
}

static void pay_power(void *context, const plan_t *plan, tenths_t tenths, const char *reason) {
    update_pay(context, plan->seat, tenths, "points", reason);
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
    announce(&update->logger, HUNT_SEAT_NONE, "reset", "The board resets: %u %s.", returned,
             returned == 1 ? "card returns" : "cards return");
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
