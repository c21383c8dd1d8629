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
#include "common/games/hunt/rules/spaces.h"

static void warn_of_control(const plan_t *plan, hunt_control_t control, phrases_t *warnings) {
    static const phrase_key_t overpowered[] = {
        [CONTROL_DISTANCE] = KEY_HUNT_WARNING_THREE_POWERS,
        [CONTROL_RANDOM] = KEY_HUNT_WARNING_FOUR_POWERS,
        [CONTROL_NONE] = KEY_HUNT_WARNING_FIVE_POWERS,
    };
    hunt_control_t by_powers = moves_control_by_powers(plan);
    if (by_powers != CONTROL_FULL) PHRASES_ADD(warnings, overpowered[by_powers]);
    if (plan->game->phase < HUNT_PLACEMENT || by_powers == CONTROL_NONE) return;
    if (plan->game->phase == HUNT_ROUND && control != CONTROL_NONE) return;
    if (cardinals_size(plan->player->cardinals) == 0) {
        PHRASES_ADD(warnings, KEY_HUNT_WARNING_NO_CARDINAL_CARD);
    } else if (move_cards_size(&plan->player->moves) == 0) {
        PHRASES_ADD(warnings, KEY_HUNT_WARNING_NO_MOVE_CARD);
    } else if (control == CONTROL_NONE) {
        PHRASES_ADD(warnings, KEY_HUNT_WARNING_NO_LEGAL_MOVE);
    }
}

static void warn_of_order(const plan_t *plan, hunt_control_t control, phrases_t *warnings) {
    const hunt_order_t *order = plan->order;
    if (plan->game->phase != HUNT_ROUND || !order->parts) return;
    problem_t why;
    move_t move;
    bool has_move = order->parts & ORDER_MOVE_PARTS;
    status_t status = has_move ? hunt_order_check(plan->game, plan->seat, order, &why)
                               : hunt_extras_check(plan->game, plan->seat, order, &why);
    if (status != STATUS_OK) {
        PHRASES_ADD(warnings, KEY_HUNT_WARNING_ORDER_SPOILED,
                    .cause = problem_phrase(&why, warnings->arena));
    } else if (!has_move && control <= CONTROL_DISTANCE) {
        PHRASES_ADD(warnings, KEY_HUNT_WARNING_ORDER_WITHOUT_MOVE);
    } else if (control == CONTROL_DISTANCE && (order->parts & ORDER_STAY)) {
        PHRASES_ADD(warnings, KEY_HUNT_WARNING_CANNOT_STAY);
    } else if (control == CONTROL_FULL && plan->player->tome &&
               moves_check_order(plan, &move, NULL) == STATUS_OK && move.to != plan->origin &&
               ending_landing_loses_tome(plan->player, plan->game->space_at[move.to])) {
        PHRASES_ADD(warnings, KEY_HUNT_WARNING_ORDER_FAILS_TOME, .space = SPACE_SHRINE);
    }
}

static phrases_t list_warnings(const plan_t *plan, hunt_control_t control, arena_t *arena) {
    phrases_t warnings = {.arena = arena};
    if (plan->game->phase == HUNT_FINISHED) return warnings;
    warn_of_order(plan, control, &warnings);
    warn_of_control(plan, control, &warnings);
    powers_warn(plan, &warnings);
    if (ending_tome_is_lost(plan->player)) {
        PHRASES_ADD(&warnings, KEY_HUNT_WARNING_TOME_FAILED);
    } else if (plan->player->tome && !plan->player->visits[SPACE_SHRINE]) {
        PHRASES_ADD(&warnings, KEY_HUNT_WARNING_TOME_NEEDS_LANDING, .space = SPACE_SHRINE);
    }
    return warnings;
}

phrases_t hunt_warnings(const hunt_t *game, unsigned seat, const hunt_order_t *order,
                        arena_t *arena) {
    plan_t plan;
    plan_init(&plan, game, seat, order);
    return list_warnings(&plan, hunt_control(game, seat), arena);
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
    hunt_control_t control = moves_control_by_powers(&plan);
    if (game->phase == HUNT_ROUND) {
        control = add_moves(&plan, view, arena);
        choices_t choices = {arena, view};
        powers_list_choices(&plan, &choices);
        spaces_list_choices(&plan, &choices);
        view->order = hunt_order_message(game, order, arena);
        view->cannot_collect = plan.traits[TRAIT_COLLECTS_NOTHING] != NULL;
        hand_t hand = hunt_arriving(plan.player);
        hand_add(&hand, &plan.player->hand);
        view->completing_cards =
            face_names(haps_completing(&hand), arena, &view->n_completing_cards);
    }
    SET_WARNINGS(view, list_warnings(&plan, control, arena));
    if (game->phase >= HUNT_PLACEMENT) view->control = controls[control];
    view->next_cardinals =
        cardinal_names(plan.player->cardinals, true, arena, &view->n_next_cardinals);
    view->picks_owed = hunt_picks_owed(game, seat);
    view->legal_picks = power_names(hunt_legal_picks(game, seat), arena, &view->n_legal_picks);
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
