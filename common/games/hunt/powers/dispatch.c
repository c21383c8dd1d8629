#include "common/games/hunt/powers/dispatch.h"

#include "common/games/hunt/powers/definition.h"

void powers_set_traits(plan_t *plan) {
    for (power_set_t rest = plan->enabled; rest;) {
        const power_def_t *def = power_def(powers_pop(&rest));
        if (def->set_traits) def->set_traits(plan, &plan->traits);
    }
}

static bool is_used_up(const hunt_t *game, power_t power) {
    return power_uses_max(power) && game->uses[power] >= power_uses_max(power);
}

static status_t judge_extra(plan_t *plan, power_t power, const extra_t *extra, problem_t *problem) {
    const char *id = power_name(power);
    if (!(plan->player->powers & power_bit(power))) {
        unsigned parts = plan->order->parts & extra->parts;
        return problem_set(problem, STATUS_FAILED_PRECONDITION,
                           "%s needs %s, which is not held; leave it out",
                           order_part_name(parts & -parts), id);
    }
    if (!(plan->enabled & power_bit(power))) {
        return problem_set(problem, STATUS_FAILED_PRECONDITION,
                           "%s is disabled through round %u; leave it out until then", id,
                           plan->game->off_through[power]);
    }
    if (is_used_up(plan->game, power)) {
        return problem_set(problem, STATUS_FAILED_PRECONDITION,
                           "all %u uses of %s are gone; leave it out", power_uses_max(power), id);
    }
    return extra->judge ? extra->judge(plan, problem) : STATUS_OK;
}

static void judge_power(plan_t *plan, power_t power, void_extra_fn *on_void, void *context) {
    for (int i = 0; i < EXTRAS_PER_POWER; i++) {
        const extra_t *extra = &power_def(power)->extras[i];
        if (!(plan->order->parts & extra->parts)) continue;
        problem_t why;
        status_t status = judge_extra(plan, power, extra, on_void ? &why : NULL);
        if (status == STATUS_OK) {
            plan->valid |= extra->parts;
        } else if (on_void) {
            on_void(context, plan, status, &why);
        }
    }
}

void powers_judge(plan_t *plan, void_extra_fn *on_void, void *context) {
    for (power_set_t rest = powers_all(); rest;) {
        power_t power = powers_pop(&rest);
        if (power_def(power)->step == STEP_AWARDS) judge_power(plan, power, on_void, context);
    }
    for (power_set_t rest = powers_all(); rest;) {
        power_t power = powers_pop(&rest);
        if (power_def(power)->step != STEP_AWARDS) judge_power(plan, power, on_void, context);
    }
}

void powers_offer(const plan_t *plan, advice_t *advice) {
    for (power_set_t rest = plan->enabled; rest;) {
        power_t power = powers_pop(&rest);
        const power_def_t *def = power_def(power);
        if (def->offer && !is_used_up(plan->game, power)) def->offer(plan, advice);
    }
}

void powers_warn(const plan_t *plan, advice_t *advice) {
    for (power_set_t rest = plan->player->powers; rest;) {
        power_t power = powers_pop(&rest);
        const power_def_t *def = power_def(power);
        if (plan->game->spoiled & power_bit(power)) {
            advice_warn(advice,
                        arena_printf(advice->arena, "%s was traded late, and is spoiled for good.",
                                     def->id));
        }
        if (!(plan->enabled & power_bit(power))) {
            advice_warn(advice, arena_printf(advice->arena, "%s is disabled through round %u.",
                                             def->id, plan->game->off_through[power]));
        } else if (def->warn) {
            def->warn(plan, advice);
        }
    }
}

static bool is_requested(const plan_t *plan, const power_def_t *def) {
    unsigned parts = 0;
    for (int i = 0; i < EXTRAS_PER_POWER; i++) parts |= def->extras[i].parts;
    return !parts || (plan->valid & parts);
}

void powers_tell_chances(const plan_t *plan, advice_t *advice) {
    for (power_set_t rest = plan->enabled; rest;) {
        const power_def_t *def = power_def(powers_pop(&rest));
        const char *note = def->chance && is_requested(plan, def) ? def->chance(plan) : NULL;
        if (note) advice_warn(advice, note);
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
        random_t random;
        update_random(update, plan->seat, PURPOSE_POWER + power, &random);
        def->act(update, plan, &random);
        if (def->uses_max) update->next.uses[power]++;
    }
}

void powers_count_points(const plan_t *plan, points_fn *on_points, void *context) {
    for (power_set_t rest = plan->enabled; rest;) {
        const power_def_t *def = power_def(powers_pop(&rest));
        const char *reason = NULL;
        tenths_t tenths = def->points ? def->points(plan, &reason) : 0;
        if (tenths) on_points(context, plan, tenths, reason);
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

bool powers_name_card(power_set_t powers) {
    while (powers) {
        if (power_def(powers_pop(&powers))->names_card) return true;
    }
    return false;
}

void powers_choose_card(hunt_t *game, unsigned seat, card_t card, const logger_t *logger) {
    bool is_drawn = card == CARD_NONE;
    if (is_drawn) {
        random_t random;
        random_init(&random, &game->seed, game->round, PURPOSE_CHOSEN_CARD, seat);
        card = random_below(&random, FACE_COUNT);
    }
    game->chosen_card = card;
    line_add_card(logger,
                  tell(logger, seat, "chosen-card", "has %s as the chosen card%s.", card_name(card),
                       is_drawn ? ", drawn as none was named" : ""),
                  card);
}

unsigned power_uses_max(power_t power) {
    return power_def(power)->uses_max;
}

tenths_t power_end_points(const hunt_t *game, unsigned seat, power_t power) {
    const power_def_t *def = power_def(power);
    bool pays = def->end_points && (hunt_enabled(game, seat) & power_bit(power));
    return pays ? def->end_points(game, seat) : 0;
}

unsigned powers_extra_tol(const hunt_t *game, unsigned seat) {
    unsigned tokens = 0;
    for (power_set_t rest = hunt_enabled(game, seat) & ~game->spoiled; rest;) {
        tokens += power_def(powers_pop(&rest))->extra_tol;
    }
    return tokens;
}
