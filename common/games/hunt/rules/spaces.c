#include "common/games/hunt/rules/spaces.h"

#include <assert.h>

#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/games/hunt/powers/dispatch.h"

enum { MARKET_CARDS_PER_POINT = 5 };

#define WORDS(space) [space] = {KEY_HUNT_SPACE_##space##_TITLE, KEY_HUNT_SPACE_##space##_TEXT}

static const struct {
    phrase_key_t title;
    phrase_key_t text;
} spaces[] = {WORDS(1), WORDS(2), WORDS(3), WORDS(4), WORDS(5),
              WORDS(6), WORDS(7), WORDS(8), WORDS(9)};

Hap__V1__SpaceInfo **space_infos(arena_t *arena, size_t *count) {
    Hap__V1__SpaceInfo **infos = ARENA_ARRAY(arena, Hap__V1__SpaceInfo *, SPACE_COUNT);
    for (unsigned space = 1; space <= SPACE_COUNT; space++) {
        Hap__V1__SpaceInfo *info = MESSAGE_NEW(arena, hap__v1__space_info);
        info->number = space;
        info->title = phrase_text(arena, spaces[space].title, NULL);
        info->text = phrase_text(arena, spaces[space].text, NULL);
        infos[space - 1] = info;
    }
    *count = SPACE_COUNT;
    return infos;
}

phrase_key_t space_text_key(unsigned space) {
    assert(space >= 1 && space <= SPACE_COUNT);
    return spaces[space].text;
}

const points_t spaces_attacker_points = {-POINT_TENTHS, KEY_HUNT_ATTACK_COST,
                                         KEY_HUNT_ATTACK_COST_NOTE, .space = SPACE_ATTACK};
const points_t spaces_victim_points = {-2 * POINT_TENTHS, KEY_HUNT_ATTACK_VICTIM,
                                       KEY_HUNT_ATTACK_VICTIM_NOTE, .space = SPACE_ATTACK};

static status_t judge_attack(const plan_t *plan, problem_t *problem) {
    const hunt_player_t *victim = &plan->game->players[plan->order->attack];
    if (victim->frozen)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_FROZEN_TARGET,
                      .field = "attack", .player = victim->name);
    if (plan->order->attack != plan->seat) return STATUS_OK;
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_EXTRA_ATTACK_SELF, .field = "attack",
                  .space = SPACE_ATTACK);
}

static status_t judge_take_power(const plan_t *plan, problem_t *problem) {
    if (hunt_pool(plan->game) & power_bit(plan->order->take_power)) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_EXTRA_POWER_NOT_IN_POOL,
                  .field = "takePower", .space = SPACE_POWER,
                  .power = power_name(plan->order->take_power));
}

static status_t judge_chosen_card(const plan_t *plan, problem_t *problem) {
    if (!(plan->valid & ORDER_TAKE_POWER) || !power_naming_card(power_bit(plan->order->take_power)))
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_EXTRA_CHOSEN_CARD_ALONE,
                      .field = "chosenCard", .power = power_naming_card(hunt_powers(plan->game)));
    if (!card_is_marked(plan->order->chosen_card)) return STATUS_OK;
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_EXTRA_MARKED_CARD,
                  .field = "chosenCard");
}

void spaces_judge(plan_t *plan, faults_t *faults) {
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
        problem_t *problem = faults ? &faults->why[faults->count] : NULL;
        status_t status =
            plan->player->landed_on == extras[i].space
                ? extras[i].judge(plan, problem)
                : REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_EXTRA_NEEDS_LANDING,
                         .field = order_part_name(extras[i].part), .space = extras[i].space);
        plan_record_extra(plan, extras[i].part, status, faults);
    }
}

void spaces_list_choices(const plan_t *plan, choices_t *choices) {
    const hunt_t *game = plan->game;
    arena_t *arena = choices->arena;
    if (plan->player->landed_on == SPACE_ATTACK) {
        choices->source = "space-6";
        Hap__V1__Choice *choice = NULL;
        for (unsigned seat = 0; seat < game->player_count; seat++) {
            if (seat == plan->seat || game->players[seat].frozen) continue;
            if (!choice) choice = choices_add(choices, ORDER_ATTACK, true);
            ARENA_PUSH(arena, choice, options, arena_string(arena, game->players[seat].name));
        }
    }
    if (plan->player->landed_on == SPACE_POWER && hunt_pool(game)) {
        choices->source = "space-7";
        Hap__V1__Choice *choice = choices_add(choices, ORDER_TAKE_POWER, true);
        choice->options = power_names(hunt_pool(game), arena, &choice->n_options);
        if (power_naming_card(hunt_pool(game))) {
            choices_add_faces(choices, ORDER_CHOSEN_CARD, false);
        }
    }
}

points_t spaces_market_points(unsigned cards) {
    return (points_t){(tenths_t)(cards / MARKET_CARDS_PER_POINT) * POINT_TENTHS,
                      KEY_HUNT_MARKET_POINTS, KEY_HUNT_MARKET_POINTS_NOTE, .space = SPACE_MARKET};
}

static void sell_hand(hunt_update_t *update, unsigned seat) {
    hand_t *hand = &update->next.players[seat].hand;
    LOG_CARDS(&update->logger, seat, "discard", KEY_HUNT_MARKET_DISCARD, hand,
              .space = SPACE_MARKET);
    update_pay(update, seat, "space", spaces_market_points(hand_size(hand)));
    *hand = (hand_t){0};
}

static void apply_space(hunt_update_t *update, unsigned seat) {
    unsigned space = plan_space(&update->plans[seat]);
    if (!space) return;
    random_t *random = update_random(update, seat, PURPOSE_SPACE);
    if (space == SPACE_MARKET) sell_hand(update, seat);
    if (space == SPACE_MOVE_CARD) update_give_move(update, seat, 1 + random_below(random, 3), NULL);
    for (int i = 0; space == SPACE_CARDS && i < 2; i++) {
        update_give_card(update, seat, random_below(random, FACE_COUNT), NULL);
    }
}

/* Victims are charged in a second pass, or the order of their lines would reveal the attacker. */
static void settle_attacks(hunt_update_t *update) {
    const plan_t *end = update->plans + update->next.player_count;
    for (const plan_t *plan = update->plans; plan < end; plan++) {
        if (!(plan->valid & ORDER_ATTACK)) continue;
        LOG_SECRET(&update->logger, plan->seat, "attack", KEY_HUNT_ATTACK,
                   .other_player = update->next.players[plan->order->attack].name,
                   .space = SPACE_ATTACK);
        update_pay(update, plan->seat, "space", spaces_attacker_points);
    }
    for (const plan_t *plan = update->plans; plan < end; plan++) {
        if (!(plan->valid & ORDER_ATTACK)) continue;
        update_pay(update, plan->order->attack, "attacked", spaces_victim_points);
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
            LOG_SECRET(&update->logger, seat, "clash", KEY_HUNT_TAKE_POWER_CLASH,
                       .power = power_name(power), .space = SPACE_POWER);
            continue;
        }
        taken |= power_bit(power);
        game->players[seat].powers |= power_bit(power);
        LOG_SECRET(&update->logger, seat, "power", KEY_HUNT_TAKE_POWER_GETS,
                   .power = power_name(power), .space = SPACE_POWER);
        if (power_naming_card(power_bit(power))) {
            card_t card = plan->valid & ORDER_CHOSEN_CARD ? plan->order->chosen_card : CARD_NONE;
            powers_choose_card(game, seat, card, &update->logger);
        }
    }
    /* These lines go in the order of the powers, since that of the seats would reveal who took
     * which. */
    while (taken) {
        power_t power = powers_pop(&taken);
        LOG_PUBLIC(&update->logger, HUNT_SEAT_NONE, "taken", KEY_HUNT_TAKE_POWER_LEAVES_POOL,
                   .power = power_name(power), .space = SPACE_POWER);
    }
}

void spaces_act(hunt_update_t *update) {
    for (unsigned seat = 0; seat < update->next.player_count; seat++) apply_space(update, seat);
    settle_attacks(update);
    settle_claims(update);
}
