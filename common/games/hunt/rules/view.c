#include "common/games/hunt/rules/view.h"

#include "common/base/message.h"
#include "common/games/haps/haps.h"
#include "common/games/hunt/powers/dispatch.h"
#include "common/games/hunt/rules/draft.h"
#include "common/games/hunt/rules/ending.h"
#include "common/games/hunt/rules/layout.h"
#include "common/games/hunt/rules/lists.h"
#include "common/games/hunt/rules/moves.h"
#include "common/games/hunt/rules/position.h"
#include "common/games/hunt/rules/space_effects.h"
#include "common/games/hunt/rules/spaces.h"

static void warn_of_control(const plan_t *plan, hunt_control_t control, advice_t *advice) {
    static const char *const overpowered[] = {
        [CONTROL_DISTANCE] = "You are overpowered: with three powers you pick the move card, and "
                             "the direction is drawn.",
        [CONTROL_RANDOM] = "You are overpowered: with four powers your whole move is drawn.",
        [CONTROL_NONE] = "You are overpowered: with five or more powers you cannot move, and lose "
                         "0.5 a round.",
    };
    hunt_control_t by_powers = moves_control_by_powers(plan);
    if (by_powers != CONTROL_FULL) advice_warn(advice, overpowered[by_powers]);
    if (plan->game->phase < HUNT_PLACEMENT || by_powers == CONTROL_NONE) return;
    if (plan->game->phase == HUNT_ROUND && control != CONTROL_NONE) return;
    if (cardinals_size(plan->player->cardinals) == 0) {
        advice_warn(advice, "You hold no cardinal card, so you cannot move and lose 0.5 a round.");
    } else if (move_cards_size(&plan->player->moves) == 0) {
        advice_warn(advice, "You hold no move card, so you cannot move this round and lose 0.5.");
    } else if (control == CONTROL_NONE) {
        advice_warn(advice, "You have no legal move, so you stay this round and lose 0.5.");
    }
}

static void warn_of_order(const plan_t *plan, hunt_control_t control, advice_t *advice) {
    const hunt_order_t *order = plan->order;
    if (plan->game->phase != HUNT_ROUND || !order->parts) return;
    problem_t why;
    move_t move;
    bool has_move = order->parts & ORDER_MOVE_PARTS;
    status_t status = has_move ? hunt_order_check(plan->game, plan->seat, order, &why)
                               : hunt_extras_check(plan->game, plan->seat, order, &why);
    if (status != STATUS_OK) {
        advice_warn(advice, arena_printf(advice->arena, "Your order is spoiled: %s.", why.text));
    } else if (!has_move && control <= CONTROL_DISTANCE) {
        advice_warn(advice,
                    "Your order has no move yet. Without one your move is drawn, and costs 0.5.");
    } else if (control == CONTROL_DISTANCE && (order->parts & ORDER_STAY)) {
        advice_warn(advice,
                    "With three powers you cannot stay: your move is drawn, and costs 0.5.");
    } else if (control == CONTROL_FULL && plan->player->tome &&
               !ending_tome_is_lost(plan->player) &&
               moves_check_order(plan, &move, NULL) == STATUS_OK && move.to != plan->origin) {
        unsigned space = plan->game->space_at[move.to];
        if (space && space != SPACE_SHRINE) {
            advice_warn(advice, "Your order lands on a special space other than 9, which fails the "
                                "tome's challenge.");
        }
    }
}

static void warn(const plan_t *plan, hunt_control_t control, advice_t *advice) {
    if (plan->game->phase == HUNT_FINISHED) return;
    warn_of_order(plan, control, advice);
    warn_of_control(plan, control, advice);
    powers_warn(plan, advice);
    if (ending_tome_is_lost(plan->player)) {
        advice_warn(advice,
                    "You fail the tome's challenge: you get a MoE, and no points from powers "
                    "at the end.");
    } else if (plan->player->tome && !plan->player->visits[SPACE_SHRINE]) {
        advice_warn(advice, "Your tome needs a landing on space 9, and on no other special space.");
    }
}

char **hunt_warnings(const hunt_t *game, unsigned seat, const hunt_order_t *order, arena_t *arena,
                     size_t *count) {
    plan_t plan;
    plan_init(&plan, game, seat, order);
    advice_t advice = {.arena = arena};
    warn(&plan, hunt_control(game, seat), &advice);
    *count = advice.n_warnings;
    return advice.warnings;
}

static hunt_control_t add_moves(const plan_t *plan, Hap__V1__Player *view, arena_t *arena) {
    moves_t list;
    moves_list(plan, &list);
    hunt_control_t control = list.count ? moves_control_by_powers(plan) : CONTROL_NONE;
    if (control > CONTROL_DISTANCE) return control;
    Hap__V1__LegalMove *messages = ARENA_ARRAY(arena, Hap__V1__LegalMove, list.count);
    view->legal_moves = ARENA_ARRAY(arena, Hap__V1__LegalMove *, list.count);
    view->n_legal_moves = list.count;
    for (unsigned i = 0; i < list.count; i++) {
        const move_t *move = &list.moves[i];
        Hap__V1__LegalMove *message = view->legal_moves[i] = &messages[i];
        hap__v1__legal_move__init(message);
        message->direction = direction_name(move->direction);
        message->moves = move_cards_values(&move->cards, arena, &message->n_moves);
        message->distance = message->n_moves ? 0 : move->distance;
        message->to = square_name(move->to);
    }
    return control;
}

Hap__V1__Player *hunt_view(const hunt_t *game, unsigned seat, const hunt_order_t *order,
                           arena_t *arena) {
    static char *const controls[] = {"full", "distance", "random", "none"};
    Hap__V1__Player *view = hunt_holdings(game, seat, arena);
    if (game->phase == HUNT_FINISHED) return view;
    plan_t plan;
    plan_init(&plan, game, seat, order);
    advice_t advice = {.arena = arena};
    hunt_control_t control = moves_control_by_powers(&plan);
    if (game->phase == HUNT_ROUND) {
        control = add_moves(&plan, view, arena);
        powers_offer(&plan, &advice);
        spaces_offer(&plan, &advice);
        view->order = hunt_order_message(game, order, arena);
        hand_t hand = hunt_arriving(plan.player);
        hand_add(&hand, &plan.player->hand);
        view->completing_cards =
            face_names(haps_completing(&hand), arena, &view->n_completing_cards);
    }
    warn(&plan, control, &advice);
    if (game->phase >= HUNT_PLACEMENT) view->control = controls[control];
    view->next_cardinals =
        cardinal_names(plan.player->cardinals, true, arena, &view->n_next_cardinals);
    view->picks_owed = hunt_picks_owed(game, seat);
    view->legal_picks = power_names(hunt_legal_picks(game, seat), arena, &view->n_legal_picks);
    view->n_choices = advice.n_choices;
    view->choices = advice.choices;
    view->n_warnings = advice.n_warnings;
    view->warnings = advice.warnings;
    return view;
}

Hap__V1__BoardCard **hunt_board_cards(const hunt_t *game, arena_t *arena, size_t *count) {
    *count = 0;
    return game->phase < HUNT_PLACEMENT ? NULL : layout_card_messages(game->board, arena, count);
}

Hap__V1__Space **hunt_board_spaces(const hunt_t *game, arena_t *arena, size_t *count) {
    *count = 0;
    return game->phase < HUNT_PLACEMENT ? NULL : layout_space_messages(game, arena, count);
}
