#include "common/games/hunt/rules/forecast.h"

#include <assert.h>
#include <stdlib.h>

#include "common/base/message.h"
#include "common/games/haps/haps.h"
#include "common/games/hunt/powers/dispatch.h"
#include "common/games/hunt/rules/moves.h"
#include "common/games/hunt/rules/space_effects.h"
#include "common/games/hunt/rules/spaces.h"

typedef struct {
    Hap__V1__Forecast *message;
    advice_t notes;
    tenths_t tenths;
} forecast_t;

#define NOTE(forecast, ...)                                                                        \
    advice_warn(&(forecast)->notes, arena_printf((forecast)->notes.arena, __VA_ARGS__))

static void note_void(void *context, const plan_t *plan, status_t status, const problem_t *why) {
    (void)plan;
    (void)status;
    NOTE((forecast_t *)context, "An extra is void: %s.", why->text);
}

static void note_points(void *context, const plan_t *plan, tenths_t tenths, const char *reason) {
    (void)plan;
    forecast_t *forecast = context;
    forecast->tenths += tenths;
    NOTE(forecast, "You %s %s %s.", tenths < 0 ? "lose" : "gain", tenths_text(abs(tenths)).text,
         reason);
}

/* Settles the plan's move only if no draw is needed. */
static void forecast_move(forecast_t *forecast, plan_t *plan) {
    arena_t *arena = forecast->notes.arena;
    Hap__V1__Forecast *message = forecast->message;
    moves_t candidates;
    ruling_t ruling = moves_rule(plan, &candidates);
    uint64_t squares = candidates.count ? 0 : 1ULL << plan->origin;
    for (unsigned i = 0; i < candidates.count; i++) squares |= 1ULL << candidates.moves[i].to;
    for (; squares; squares &= squares - 1) {
        ARENA_PUSH(arena, message, to, square_name(__builtin_ctzll(squares)));
    }
    if (candidates.count == 1) moves_settle(plan, ruling, &candidates, NULL);
    if (plan->origin != plan->player->at)
        NOTE(forecast, "You teleport to %s first.", square_name(plan->origin));
    if (ruling != RULING_ORDERED) NOTE(forecast, "%s %s.", plan->player->name, ruling_text(ruling));
    if (message->n_to > 1) {
        NOTE(forecast, "The draw is among %s.", names_text(message->to, message->n_to, arena));
    } else {
        NOTE(forecast, "You end the round on %s.", message->to[0]);
    }
    if (ruling_has_penalty(ruling)) note_points(forecast, plan, -PENALTY_TENTHS, "as a penalty");
}

static void forecast_landing(forecast_t *forecast, plan_t *plan) {
    if (!plan_lands(plan)) return;
    unsigned space = forecast->message->space = plan_space(plan);
    if (space) NOTE(forecast, "You land on space %u. %s", space, space_text(space));
    card_t card = plan->game->board[plan->move.to];
    if (card == CARD_NONE) return;
    if (plan->traits.collects_nothing) {
        NOTE(forecast, "A restriction keeps you from collecting %s this round.", card_name(card));
        return;
    }
    plan->hand.count[card]++;
    forecast->message->collects = card_name(card);
    NOTE(forecast, "You collect %s, unless %s lands there too.", card_name(card),
         plan->player->tome ? "another tome's holder" : "somebody else");
}

static void forecast_haps(forecast_t *forecast, const plan_t *plan) {
    Hap__V1__Forecast *message = forecast->message;
    hand_t hand = hunt_arriving(plan->player);
    hand_add(&hand, &plan->hand);
    message->cards = hand_names(&hand, forecast->notes.arena, &message->n_cards);
    message->haps = haps_max(&hand);
    if (message->haps) {
        note_points(forecast, plan, (tenths_t)message->haps * plan->traits.hap_tenths,
                    message->haps == 1 ? "for a hap" : "for haps");
    }
    unsigned left = hand_size(&hand) - message->haps * (plan->traits.keeps_card ? 2 : 3);
    if (plan->valid & ORDER_SHUFFLE) left += hand_size(&plan->order->shuffle);
    if (plan_space(plan) == SPACE_MARKET && left >= MARKET_CARDS_PER_POINT) {
        note_points(forecast, plan, (tenths_t)(left / MARKET_CARDS_PER_POINT) * POINT_TENTHS,
                    "at space 3");
    }
}

static void forecast_choices(forecast_t *forecast, const plan_t *plan) {
    const hunt_order_t *order = plan->order;
    if (plan->valid & ORDER_ATTACK) {
        note_points(forecast, plan, -ATTACKER_TENTHS, "for using space 6");
        NOTE(forecast, "%s loses %s.", plan->game->players[order->attack].name,
             tenths_text(VICTIM_TENTHS).text);
    }
    if (plan->valid & ORDER_TAKE_POWER) {
        NOTE(forecast, "You get %s, unless somebody else names it too. You would hold %u powers.",
             power_name(order->take_power), powers_count(plan->player->powers) + 1);
    }
}

Hap__V1__Forecast *hunt_forecast(const hunt_t *game, unsigned seat, const hunt_order_t *order,
                                 arena_t *arena) {
    assert(game->phase == HUNT_ROUND);
    forecast_t forecast = {MESSAGE_NEW(arena, hap__v1__forecast), {.arena = arena}};
    plan_t plan;
    plan_init(&plan, game, seat, order);
    plan_judge_extras(&plan, note_void, &forecast);
    forecast_move(&forecast, &plan);
    forecast_landing(&forecast, &plan);
    forecast_haps(&forecast, &plan);
    forecast_choices(&forecast, &plan);
    powers_count_points(&plan, note_points, &forecast);
    powers_tell_chances(&plan, &forecast.notes);
    forecast.message->points = (double)forecast.tenths / POINT_TENTHS;
    forecast.message->notes = forecast.notes.warnings;
    forecast.message->n_notes = forecast.notes.n_warnings;
    return forecast.message;
}
