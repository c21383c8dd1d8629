#include "common/games/hunt/powers/dispatch.h"

#include "common/games/hunt/powers/definition.h"

void powers_set_traits(plan_t *plan) {
    for (power_set_t rest = plan->enabled; rest;) {
        const power_def_t *def = power_def(powers_pop(&rest));
        if (!def->has_trait || def->has_trait(plan)) plan->traits[def->trait] = def->id;
        if (def->hap_tenths) plan->hap = (points_t){def->hap_tenths, .power = def->id};
    }
}

static bool is_used_up(const hunt_t *game, power_t power) {
    return power_def(power)->uses_max && game->uses[power] >= power_def(power)->uses_max;
}

static status_t judge_extra(plan_t *plan, power_t power, const extra_t *extra, problem_t *problem) {
    const char *id = power_name(power);
    unsigned parts = plan->order->parts & extra->parts;
    const char *field = order_part_name(parts & -parts);
    if (!(plan->player->powers & power_bit(power)))
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_EXTRA_NEEDS_POWER,
                      .field = field, .power = id);
    if (!(plan->enabled & power_bit(power)))
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_EXTRA_POWER_DISABLED,
                      .field = field, .power = id, .round = plan->game->off_through[power]);
    if (is_used_up(plan->game, power))
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_EXTRA_POWER_USED_UP,
                      .field = field, .power = id, .count = power_def(power)->uses_max);
    return extra->judge ? extra->judge(plan, problem) : STATUS_OK;
}

static void judge_power(plan_t *plan, power_t power, faults_t *faults) {
    for (int i = 0; i < EXTRAS_PER_POWER; i++) {
        const extra_t *extra = &power_def(power)->extras[i];
        if (!(plan->order->parts & extra->parts)) continue;
        problem_t *problem = faults ? &faults->why[faults->count] : NULL;
        plan_record_extra(plan, extra->parts, judge_extra(plan, power, extra, problem), faults);
    }
}

void powers_judge(plan_t *plan, faults_t *faults) {
    for (power_set_t rest = powers_all(); rest;) {
        power_t power = powers_pop(&rest);
        if (power_def(power)->step == STEP_AWARDS) judge_power(plan, power, faults);
    }
    for (power_set_t rest = powers_all(); rest;) {
        power_t power = powers_pop(&rest);
        if (power_def(power)->step != STEP_AWARDS) judge_power(plan, power, faults);
    }
}

void powers_list_choices(const plan_t *plan, choices_t *choices) {
    for (power_set_t rest = plan->enabled; rest;) {
        power_t power = powers_pop(&rest);
        const power_def_t *def = power_def(power);
        choices->source = def->id;
        if (def->list_choices && !is_used_up(plan->game, power)) def->list_choices(plan, choices);
    }
}

void powers_warn(const plan_t *plan, phrases_t *warnings) {
    for (power_set_t rest = plan->player->powers; rest;) {
        power_t power = powers_pop(&rest);
        const power_def_t *def = power_def(power);
        if (plan->game->spoiled & power_bit(power))
            PHRASES_ADD(warnings, KEY_HUNT_WARNING_POWER_SPOILED, .power = def->id);
        if (!(plan->enabled & power_bit(power))) {
            PHRASES_ADD(warnings, KEY_HUNT_WARNING_POWER_DISABLED, .power = def->id,
                        .round = plan->game->off_through[power]);
        } else if (def->warn) {
            def->warn(plan, warnings);
        }
    }
}

static unsigned parts_of(const power_def_t *def) {
    unsigned parts = 0;
    for (int i = 0; i < EXTRAS_PER_POWER; i++) parts |= def->extras[i].parts;
    return parts;
}

/* A power with extras acts only when the order has a valid one. */
static bool is_requested(const plan_t *plan, const power_def_t *def) {
    return !parts_of(def) || (plan->valid & parts_of(def));
}

void powers_note_chances(const plan_t *plan, phrases_t *notes) {
    for (power_set_t rest = plan->enabled; rest;) {
        const power_def_t *def = power_def(powers_pop(&rest));
        phrase_key_t note = def->chance && is_requested(plan, def) ? def->chance(plan) : KEY_NONE;
        if (note) PHRASES_ADD(notes, note, .power = def->id);
    }
}

void powers_act(hunt_update_t *update) {
    power_set_t enabled = 0;
    for (unsigned seat = 0; seat < update->next.player_count; seat++) {
        enabled |= update->plans[seat].enabled;
    }
    while (enabled) {
        power_t power = powers_pop(&enabled);
        const power_def_t *def = power_def(power);
        if (def->step != update->logger.step) continue;
        const plan_t *plan = update->plans;
        while (!(plan->enabled & power_bit(power))) plan++;
        if (!is_requested(plan, def)) continue;
        update_random(update, plan->seat, PURPOSE_POWER + power);
        def->act(update, plan);
        if (def->uses_max) update->next.uses[power]++;
    }
}

void powers_count_points(const plan_t *plan, points_fn *on_points, void *context) {
    for (power_set_t rest = plan->enabled; rest;) {
        const power_def_t *def = power_def(powers_pop(&rest));
        if (!def->points) continue;
        points_t points = def->points(plan);
        points.power = def->id;
        on_points(context, plan, points);
    }
}

void powers_moves_changed(hunt_t *game, unsigned seat, power_set_t enabled,
                          const logger_t *logger) {
    while (enabled) {
        const power_def_t *def = power_def(powers_pop(&enabled));
        if (def->on_moves_changed) def->on_moves_changed(game, seat, logger);
    }
}

power_set_t powers_spoiled_by_trade(const hunt_t *game, power_set_t traded) {
    power_set_t spoiled = 0;
    while (traded) {
        power_t power = powers_pop(&traded);
        const power_def_t *def = power_def(power);
        if (def->trade_spoils && def->trade_spoils(game)) spoiled |= power_bit(power);
    }
    return spoiled;
}

const char *power_naming_card(power_set_t powers) {
    while (powers) {
        const power_def_t *def = power_def(powers_pop(&powers));
        if (def->names_card) return def->id;
    }
    return NULL;
}

const char *power_with_extra(order_part_t part) {
    for (power_set_t rest = powers_all(); rest;) {
        const power_def_t *def = power_def(powers_pop(&rest));
        if (parts_of(def) & part) return def->id;
    }
    return NULL;
}

void powers_choose_card(hunt_t *game, unsigned seat, card_t card, const logger_t *logger) {
    bool is_drawn = card == CARD_NONE;
    if (is_drawn) {
        random_t random;
        random_init(&random, &game->seed, game->round, PURPOSE_CHOSEN_CARD, seat);
        card = random_below(&random, FACE_COUNT);
    }
    game->chosen_card = card;
    LOG_SECRET(logger, seat, "chosen-card",
               is_drawn ? KEY_HUNT_CHOSEN_CARD_DRAWN : KEY_HUNT_CHOSEN_CARD_NAMED,
               .card = card_name(card), .power = power_naming_card(game->players[seat].powers));
}

tenths_t power_end_points(const hunt_t *game, unsigned seat, power_t power) {
    const power_def_t *def = power_def(power);
    if (!(hunt_enabled(game, seat) & power_bit(power))) return 0;
    return def->end_points ? def->end_points(game, seat) : def->end_tenths;
}

unsigned powers_extra_tol(const hunt_t *game, unsigned seat) {
    unsigned tokens = 0;
    for (power_set_t rest = hunt_enabled(game, seat) & ~game->spoiled; rest;) {
        tokens += power_def(powers_pop(&rest))->extra_tol;
    }
    return tokens;
}
