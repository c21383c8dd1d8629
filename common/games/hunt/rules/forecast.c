#include "common/games/hunt/rules/forecast.h"

#include <assert.h>
#include <stdlib.h>

#include "common/base/message.h"
#include "common/games/haps/haps.h"
#include "common/games/hunt/powers/dispatch.h"
#include "common/games/hunt/rules/ending.h"
#include "common/games/hunt/rules/moves.h"
#include "common/games/hunt/rules/spaces.h"

typedef struct {
    Hap__V1__Forecast *message;
    phrases_t notes;
    tenths_t tenths;
    bool loses_points, loses_cards, fails_tome;
} forecast_t;

static void note_points(void *context, const plan_t *plan, points_t points) {
    (void)plan;
    forecast_t *forecast = context;
    if (!points.tenths) return;
    forecast->tenths += points.tenths;
    forecast->loses_points |= points.tenths < 0;
    PHRASES_ADD(&forecast->notes, points.note, .points = tenths_as_points(abs(points.tenths)),
                .power = points.power, .space = points.space);
}

/* Notes where the move may end. The plan's move is settled only if no draw is needed. */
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
        PHRASES_ADD(&forecast->notes, KEY_HUNT_FORECAST_TELEPORT,
                    .square = square_name(plan->origin), .space = plan->player->landed_on);
    if (ruling != RULING_ORDERED)
        PHRASES_ADD(&forecast->notes, ruling_key(ruling), .player = plan->player->name);
    if (message->n_to > 1) {
        PHRASES_ADD(&forecast->notes, KEY_HUNT_FORECAST_DRAW, .n_values = message->n_to,
                    .values = message->to);
    } else {
        PHRASES_ADD(&forecast->notes, KEY_HUNT_FORECAST_SQUARE, .square = message->to[0]);
    }
    note_points(forecast, plan, ruling_penalty(ruling));
}

static void forecast_landing(forecast_t *forecast, plan_t *plan) {
    if (!plan_lands(plan)) return;
    unsigned space = forecast->message->space = plan_space(plan);
    forecast->fails_tome = ending_landing_loses_tome(plan->player, space);
    if (space)
        PHRASES_ADD(&forecast->notes, KEY_HUNT_FORECAST_SPACE, .space = space,
                    .cause = PHRASE(space_text_key(space)));
    card_t card = plan->game->board[plan->move.to];
    if (card == CARD_NONE) return;
    if (plan->traits[TRAIT_COLLECTS_NOTHING]) {
        PHRASES_ADD(&forecast->notes, KEY_HUNT_FORECAST_COLLECTS_NOTHING, .card = card_name(card),
                    .power = plan->traits[TRAIT_COLLECTS_NOTHING]);
        return;
    }
    plan->hand.count[card]++;
    forecast->message->collects = card_name(card);
    PHRASES_ADD(&forecast->notes,
                plan->player->tome ? KEY_HUNT_FORECAST_COLLECT_WITH_TOME
                                   : KEY_HUNT_FORECAST_COLLECT,
                .card = card_name(card));
}

static void forecast_haps(forecast_t *forecast, const plan_t *plan) {
    Hap__V1__Forecast *message = forecast->message;
    hand_t hand = hunt_arriving(plan->player);
    hand_add(&hand, &plan->hand);
    message->cards = hand_names(&hand, forecast->notes.arena, &message->n_cards);
    message->haps = haps_max(&hand);
    phrase_key_t note = message->haps == 1 ? KEY_HUNT_FORECAST_HAP : KEY_HUNT_FORECAST_HAPS;
    tenths_t tenths = (tenths_t)message->haps * plan->hap.tenths;
    note_points(forecast, plan, (points_t){tenths, .note = note, .power = plan->hap.power});
    unsigned left = hand_size(&hand) - message->haps * (plan->traits[TRAIT_KEEPS_CARD] ? 2 : 3);
    if (plan->valid & ORDER_SHUFFLE) left += hand_size(&plan->order->shuffle);
    if (plan_space(plan) != SPACE_MARKET) return;
    note_points(forecast, plan, spaces_market_points(left));
    forecast->loses_cards = left > 0;
}

static void forecast_choices(forecast_t *forecast, const plan_t *plan) {
    const hunt_order_t *order = plan->order;
    if (plan->valid & ORDER_ATTACK) {
        note_points(forecast, plan, spaces_attacker_points);
        PHRASES_ADD(&forecast->notes, spaces_victim_points.note,
                    .player = plan->game->players[order->attack].name,
                    .points = tenths_as_points(-spaces_victim_points.tenths),
                    .space = SPACE_ATTACK);
    }
    if (plan->valid & ORDER_TAKE_POWER)
        PHRASES_ADD(&forecast->notes, KEY_HUNT_FORECAST_TAKE_POWER,
                    .power = power_name(order->take_power),
                    .count = powers_count(plan->player->powers) + 1, .space = SPACE_POWER);
}

static void list_costs(const forecast_t *forecast, arena_t *arena) {
    if (forecast->loses_points) ARENA_PUSH(arena, forecast->message, costs, "points");
    if (forecast->loses_cards) ARENA_PUSH(arena, forecast->message, costs, "cards");
    if (forecast->fails_tome) ARENA_PUSH(arena, forecast->message, costs, "tome");
}

Hap__V1__Forecast *hunt_forecast(const hunt_t *game, unsigned seat, const hunt_order_t *order,
                                 arena_t *arena) {
    assert(game->phase == HUNT_ROUND);
    forecast_t forecast = {MESSAGE_NEW(arena, hap__v1__forecast), {.arena = arena}};
    plan_t plan;
    plan_init(&plan, game, seat, order);
    faults_t faults;
    plan_judge_extras(&plan, &faults);
    for (size_t i = 0; i < faults.count; i++)
        PHRASES_ADD(&forecast.notes, KEY_HUNT_FORECAST_VOID,
                    .cause = problem_phrase(&faults.why[i], arena));
    forecast_move(&forecast, &plan);
    forecast_landing(&forecast, &plan);
    forecast_haps(&forecast, &plan);
    forecast_choices(&forecast, &plan);
    powers_count_points(&plan, note_points, &forecast);
    powers_note_chances(&plan, &forecast.notes);
    list_costs(&forecast, arena);
    forecast.message->points = tenths_as_points(forecast.tenths);
    forecast.message->n_notes = forecast.message->n_note_phrases = forecast.notes.count;
    forecast.message->notes = forecast.notes.texts;
    forecast.message->note_phrases = forecast.notes.phrases;
    return forecast.message;
}
