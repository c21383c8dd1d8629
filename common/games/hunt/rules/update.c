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

static void tell_ruling(turn_t *turn, const plan_t *plan, ruling_t ruling) {
    move_t move;
    problem_t why;
    if (ruling == RULING_ILLEGAL && moves_check_order(plan, &move, &why) != STATUS_OK) {
        tell(&turn->teller, plan->seat, "ruling", "%s: %.*s.", ruling_text(ruling),
             (int)strcspn(why.text, ";"), why.text);
    } else if (ruling != RULING_ORDERED) {
        tell(&turn->teller, plan->seat, "ruling", "%s.", ruling_text(ruling));
    }
    if (!plan->moves) return;
    const char *direction = direction_name(plan->move.direction);
    if (move_cards_size(&plan->move.cards) == 0) {
        tell(&turn->teller, plan->seat, "spend", "goes %s %u as a free move.", direction,
             plan->move.distance);
    } else {
        tell(&turn->teller, plan->seat, "spend", "goes %s and %s %s.", direction,
             plan->standing & ORDER_KEEP_MOVES ? "keeps" : "spends",
             move_cards_text(&plan->move.cards).text);
    }
}

static void settle_move(turn_t *turn, plan_t *plan) {
    moves_t candidates;
    ruling_t ruling = moves_rule(plan, &candidates);
    random_t random;
    turn_random(turn, plan->seat, PURPOSE_MOVE, &random);
    moves_settle(plan, ruling, &candidates, &random);
    if (turn->teller.log) tell_ruling(turn, plan, ruling);
    if (ruling_has_penalty(ruling)) {
        turn_pay(turn, plan->seat, -PENALTY_TENTHS, "penalty", "as a penalty");
    }
    move_cards_t discards = plan_discards(plan);
    for (int value = 1; value <= MOVE_CARD_MAX; value++) {
        turn->game->players[plan->seat].moves.count[value] -= discards.count[value];
    }
}

static void receive_traded_cards(turn_t *turn, unsigned seat) {
    hunt_player_t *player = &turn->game->players[seat];
    hand_t arriving = hunt_arriving(player);
    if (hand_size(&arriving) == 0) return;
    hand_add(&player->hand, &arriving);
    memset(player->arriving, 0, sizeof player->arriving);
    tell_cards(&turn->teller, seat, "arrive", "receives", &arriving, " by trade.");
}

/* Steps 1 to 6, on `next`, which starts as a copy of `game`. */
static void run_to_scoring(turn_t *turn, const hunt_t *game, hunt_t *next,
                           const hunt_order_t *orders, rules_log_t *log) {
    assert(game->phase == HUNT_ROUND);
    memcpy(next, game, sizeof *next);
    turn->game = next;
    turn->teller = (teller_t){log, next, STEP_AWARDS};
    for (unsigned seat = 0; seat < game->player_count; seat++) {
        turn->pending[seat] = 0;
        plan_init(&turn->plans[seat], game, seat, &orders[seat]);
        plan_judge_extras(&turn->plans[seat], log ? tell_void : NULL, &turn->teller);
    }
    powers_act(turn);
    turn_advance(turn, STEP_SETTLE);
    for (unsigned seat = 0; seat < game->player_count; seat++)
        settle_move(turn, &turn->plans[seat]);
    turn_advance(turn, STEP_CARD_POWERS);
    powers_act(turn);
    turn_advance(turn, STEP_TELEPORTS);
    landing_teleport(turn);
    turn_advance(turn, STEP_MOVES);
    landing_move(turn);
    turn_advance(turn, STEP_ARRIVALS);
    for (unsigned seat = 0; seat < game->player_count; seat++) receive_traded_cards(turn, seat);
}

void hunt_update_begin(hunt_update_t *update, const hunt_t *game,
                       const hunt_order_t orders[HUNT_PLAYERS_MAX], rules_log_t *log) {
    run_to_scoring(&update->turn, game, &update->next, orders, log);
    hunt_hands_t *hands = &update->hands;
    *hands = (hunt_hands_t){.key = seed_derive(&game->seed, game->round, PURPOSE_SCORING),
                            .rules_version = game->rules_version,
                            .player_count = game->player_count};
    for (unsigned seat = 0; seat < game->player_count; seat++) {
        const traits_t *traits = &update->turn.plans[seat].traits;
        hands->players[seat] =
            (hunt_hand_t){update->next.players[seat].hand, traits->hap_tenths, traits->keeps_card};
    }
}

static void tell_hap(turn_t *turn, unsigned seat, const hap_t *hap) {
    tenths_t tenths = turn->plans[seat].traits.hap_tenths;
    Hap__V1__LogLine *line = tell(&turn->teller, seat, "hap", "scores %s for the hap %s %s %s.",
                                  tenths_text(tenths).text, card_name(hap->cards[0]),
                                  card_name(hap->cards[1]), card_name(hap->cards[2]));
    line_set_points(line, tenths);
    for (int i = 0; i < 3; i++) line_add_card(&turn->teller, line, hap->cards[i]);
}

static void score_haps(turn_t *turn, unsigned seat, const haps_t *haps) {
    hunt_player_t *player = &turn->game->players[seat];
    player->hap_faces = 0;
    turn->haps_made[seat] = haps_total(haps);
    turn->pending[seat] += (tenths_t)turn->haps_made[seat] * turn->plans[seat].traits.hap_tenths;
    for (unsigned kind = 0; kind < haps->kind_count; kind++) {
        const hap_t *hap = &haps->kinds[kind];
        for (int i = 0; i < 3; i++) {
            player->hand.count[hap->cards[i]] -= hap->copies;
            player->hap_faces |= 1U << card_face(hap->cards[i]);
        }
        for (unsigned copy = 0; turn->teller.log && copy < hap->copies; copy++) {
            tell_hap(turn, seat, hap);
        }
    }
}

static void keep_cards(hunt_update_t *update, unsigned seat, const haps_t *haps) {
    if (haps->kind_count == 0 || !update->hands.players[seat].keeps_card) return;
    hand_t kept = hunt_kept_cards(&update->hands, seat, haps);
    hand_add(&update->next.players[seat].hand, &kept);
    tell_cards(&update->turn.teller, seat, "keep", "keeps", &kept, " after scoring.");
}

/* V2, and the house rule refillDeadHand. */
static void refill(turn_t *turn, const plan_t *plan) {
    move_cards_t *moves = &turn->game->players[plan->seat].moves;
    unsigned dead = turn->game->refill_dead_hand ? moves->count[plan->traits.barred_move] : 0;
    if (move_cards_size(moves) > dead) return;
    *moves = (move_cards_t){{0, 1, 1, 1}};
    tell(&turn->teller, plan->seat, "refill", "gets new move cards: 1, 2 and 3.");
    powers_moves_changed(turn->game, plan->seat, plan->enabled, &turn->teller);
}

static void pay_power(void *context, const plan_t *plan, tenths_t tenths, const char *reason) {
    turn_pay(context, plan->seat, tenths, "points", reason);
}

static void flip_cardinals(hunt_player_t *player) {
    uint8_t flipped[CARDINAL_COUNT];
    for (int side = 0; side < CARDINAL_COUNT; side++) {
        flipped[cardinal_flipped(side)] = player->cardinals[side];
    }
    memcpy(player->cardinals, flipped, sizeof flipped);
}

/* The end of step 12. What is off in the last round stays off for the end. */
static void tidy_up(turn_t *turn) {
    hunt_t *game = turn->game;
    for (int power = 0; power < POWER_COUNT && game->round < game->last_round; power++) {
        if (game->off_through[power] <= game->round) game->off_through[power] = 0;
    }
    for (unsigned seat = 0; seat < game->player_count; seat++) {
        flip_cardinals(&game->players[seat]);
        power_set_t newly_enabled = hunt_enabled(game, seat) & ~turn->plans[seat].enabled;
        powers_moves_changed(game, seat, newly_enabled, &turn->teller);
    }
    if (game->round % HUNT_RESET_PERIOD != 0) return;
    unsigned returned = layout_fill(game);
    announce(&turn->teller, HUNT_SEAT_NONE, "reset", "The board resets: %u %s.", returned,
             returned == 1 ? "card returns" : "cards return");
}

void hunt_update_finish(hunt_update_t *update, const hunt_haps_t *haps) {
    turn_t *turn = &update->turn;
    unsigned count = turn->game->player_count;
    turn_advance(turn, STEP_HAPS);
    for (unsigned seat = 0; seat < count; seat++) score_haps(turn, seat, &haps->seats[seat]);
    turn_advance(turn, STEP_DISCARDS);
    for (unsigned seat = 0; seat < count; seat++) keep_cards(update, seat, &haps->seats[seat]);
    turn_advance(turn, STEP_REFILL);
    for (unsigned seat = 0; seat < count; seat++) refill(turn, &turn->plans[seat]);
    turn_advance(turn, STEP_SPACES);
    spaces_act(turn);
    turn_advance(turn, STEP_LATE_POWERS);
    powers_act(turn);
    for (unsigned seat = 0; seat < count; seat++) {
        powers_count_points(&turn->plans[seat], pay_power, turn);
    }
    tidy_up(turn);
    turn_advance(turn, 0);
    if (update->next.round == update->next.last_round) {
        ending_run(&update->next, &turn->teller);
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
