#include "common/games/hunt/rules/space_effects.h"

#include "common/base/memory.h"
#include "common/games/hunt/powers/dispatch.h"
#include "common/games/hunt/rules/spaces.h"

static status_t judge_attack(const plan_t *plan, problem_t *problem) {
    if (plan->order->attack != plan->seat) return STATUS_OK;
    return problem_set(problem, STATUS_INVALID_ARGUMENT, "attack: name another player");
}

static status_t judge_take_power(const plan_t *plan, problem_t *problem) {
    if (hunt_pool(plan->game) & power_bit(plan->order->take_power)) return STATUS_OK;
    return problem_set(problem, STATUS_FAILED_PRECONDITION,
                       "takePower: somebody holds %s; name a power in the pool",
                       power_name(plan->order->take_power));
}

static status_t judge_chosen_card(const plan_t *plan, problem_t *problem) {
    if (!(plan->valid & ORDER_TAKE_POWER) ||
        !powers_name_card(power_bit(plan->order->take_power))) {
        return problem_set(problem, STATUS_FAILED_PRECONDITION,
                           "chosenCard goes only with taking bonus-3; leave it out");
    }
    if (!card_is_marked(plan->order->chosen_card)) return STATUS_OK;
    return problem_set(problem, STATUS_INVALID_ARGUMENT, "chosenCard: name a card without a mark");
}

void spaces_judge(plan_t *plan, void_extra_fn *on_void, void *context) {
    static const struct {
        order_part_t part;
        unsigned space;
        status_t (*judge)(const plan_t *plan, problem_t *problem);
    } extras[] = {
        {ORDER_ATTACK, SPACE_ATTACK, judge_attack},
        {ORDER_TAKE_POWER, SPACE_POWER, judge_take_power},
        {ORDER_CHOSEN_CARD, SPACE_POWER, judge_chosen_card},
    };
    for (size_t i = 0; i < COUNT_OF(extras); i++) {
        if (!(plan->order->parts & extras[i].part)) continue;
        problem_t why;
        problem_t *problem = on_void ? &why : NULL;
        status_t status =
            plan->player->landed_on == extras[i].space
                ? extras[i].judge(plan, problem)
                : problem_set(problem, STATUS_FAILED_PRECONDITION,
                              "%s needs a landing on space %u in the last update; leave it out",
                              order_part_name(extras[i].part), extras[i].space);
        if (status == STATUS_OK) {
            plan->valid |= extras[i].part;
        } else if (on_void) {
            on_void(context, plan, status, &why);
        }
    }
}

void spaces_offer(const plan_t *plan, advice_t *advice) {
    const hunt_t *game = plan->game;
    arena_t *arena = advice->arena;
    if (plan->player->landed_on == SPACE_ATTACK) {
        Hap__V1__Choice *choice = advice_offer(advice, ORDER_ATTACK, "space-6", true);
        for (unsigned seat = 0; seat < game->player_count; seat++) {
            if (seat == plan->seat) continue;
            ARENA_PUSH(arena, choice, options, arena_string(arena, game->players[seat].name));
        }
    }
    if (plan->player->landed_on == SPACE_POWER && hunt_pool(game)) {
        Hap__V1__Choice *choice = advice_offer(advice, ORDER_TAKE_POWER, "space-7", true);
        choice->options = power_names(hunt_pool(game), arena, &choice->n_options);
        if (powers_name_card(hunt_pool(game))) {
            advice_offer_faces(advice, ORDER_CHOSEN_CARD, "space-7", false);
        }
    }
}

static void sell_hand(hunt_update_t *update, unsigned seat) {
    hand_t *hand = &update->next.players[seat].hand;
    tenths_t tenths = (tenths_t)(hand_size(hand) / MARKET_CARDS_PER_POINT) * POINT_TENTHS;
    tell_cards(&update->logger, seat, "discard", "leaves", hand, " at space 3.");
    if (tenths) update_pay(update, seat, tenths, "space", "at space 3, 1 for every five Hap Cards");
    *hand = (hand_t){0};
}

static void apply_space(hunt_update_t *update, unsigned seat) {
    unsigned space = plan_space(&update->plans[seat]);
    if (!space) return;
    random_t random;
    update_random(update, seat, PURPOSE_SPACE, &random);
    if (space == SPACE_MARKET) sell_hand(update, seat);
    if (space == SPACE_MOVE_CARD)
        update_give_move(update, seat, 1 + random_below(&random, 3), "space 5");
    for (int i = 0; space == SPACE_CARDS && i < 2; i++) {
        update_give_card(update, seat, random_below(&random, FACE_COUNT), "space 4");
    }
}

/* In two passes, as the order of a victim's lines must not tell the attacker's seat. */
static void settle_attacks(hunt_update_t *update) {
    const plan_t *end = update->plans + update->next.player_count;
    for (const plan_t *plan = update->plans; plan < end; plan++) {
        if (!(plan->valid & ORDER_ATTACK)) continue;
        tell(&update->logger, plan->seat, "attack", "attacks %s from space 6.",
             update->next.players[plan->order->attack].name);
        update_pay(update, plan->seat, -ATTACKER_TENTHS, "space", "for using space 6");
    }
    for (const plan_t *plan = update->plans; plan < end; plan++) {
        if (!(plan->valid & ORDER_ATTACK)) continue;
        update_pay(update, plan->order->attack, -VICTIM_TENTHS, "attacked", "to space 6");
    }
}

static unsigned claimants(const hunt_update_t *update, power_t power) {
    unsigned seats = 0;
    for (unsigned seat = 0; seat < update->next.player_count; seat++) {
        const plan_t *plan = &update->plans[seat];
        if ((plan->valid & ORDER_TAKE_POWER) && plan->order->take_power == power) {
            seats |= 1U << seat;
        }
    }
    return seats;
}

static void settle_claims(hunt_update_t *update) {
    hunt_t *game = &update->next;
    power_set_t taken = 0;
    for (unsigned seat = 0; seat < game->player_count; seat++) {
        const plan_t *plan = &update->plans[seat];
        if (!(plan->valid & ORDER_TAKE_POWER)) continue;
        power_t power = plan->order->take_power;
        if (hunt_clash_winner(game, claimants(update, power)) != seat) {
            tell(&update->logger, seat, "clash", "does not get %s, as somebody else named it too.",
                 power_name(power));
            continue;
        }
        taken |= power_bit(power);
        game->players[seat].powers |= power_bit(power);
        tell(&update->logger, seat, "power", "gets %s from space 7.", power_name(power));
        if (powers_name_card(power_bit(power))) {
            card_t card = plan->valid & ORDER_CHOSEN_CARD ? plan->order->chosen_card : CARD_NONE;
            powers_choose_card(game, seat, card, &update->logger);
        }
    }
    /* By power and not by seat, which would tell who took which. */
    while (taken) {
        announce(&update->logger, HUNT_SEAT_NONE, "taken", "%s leaves the pool.",
                 power_name(powers_pop(&taken)));
    }
}

void spaces_act(hunt_update_t *update) {
    for (unsigned seat = 0; seat < update->next.player_count; seat++) apply_space(update, seat);
    settle_attacks(update);
    settle_claims(update);
}
