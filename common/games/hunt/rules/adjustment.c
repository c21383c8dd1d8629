#include "common/games/hunt/rules/adjustment.h"

#include <stdlib.h>

#include "common/games/hunt/powers/dispatch.h"
#include "common/games/hunt/rules/lists.h"

/* Trades can bring them all into one hand, which must still fit a position. */
enum { TABLE_CARDINALS_MAX = 24 };

static status_t check_phase(const hunt_t *game, const hunt_adjustment_t *adjustment,
                            problem_t *problem) {
    if (game->phase < HUNT_PLACEMENT &&
        (hunt_items_exceed_tome(&adjustment->add) || hunt_items_exceed_tome(&adjustment->remove)))
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_ADJUST_TOO_EARLY);
    if (game->phase < HUNT_ROUND && adjustment->at != SQUARE_NONE)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_ADJUST_NO_SQUARE_YET,
                      .field = "at");
    return STATUS_OK;
}

static status_t check_powers(const hunt_t *game, const hunt_adjustment_t *adjustment,
                             problem_t *problem) {
    power_set_t newer = (adjustment->add.powers | adjustment->remove.powers) & ~hunt_powers(game);
    if (newer)
        return power_parse_among(hunt_powers(game), power_name(powers_pop(&newer)), &(power_t){0},
                                 problem);
    power_set_t held = adjustment->add.powers & ~hunt_pool(game);
    if (held)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_ADJUST_POWER_HELD,
                      .field = "add.powers", .power = power_name(powers_pop(&held)));
    power_set_t unheld = adjustment->remove.powers & hunt_pool(game);
    if (unheld)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_ADJUST_POWER_IN_POOL,
                      .field = "remove.powers", .power = power_name(powers_pop(&unheld)));
    return STATUS_OK;
}

/* Only adjustments change their number, so it is no secret from the host. */
static status_t check_cardinals(const hunt_t *game, const hunt_adjustment_t *adjustment,
                                problem_t *problem) {
    unsigned count = cardinals_size(adjustment->add.cardinals);
    for (unsigned seat = 0; seat < game->player_count; seat++)
        count += cardinals_size(game->players[seat].cardinals);
    if (count <= TABLE_CARDINALS_MAX + cardinals_size(adjustment->remove.cardinals))
        return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_ADJUST_TOO_MANY_CARDINALS,
                  .field = "add.cardinals", .max = TABLE_CARDINALS_MAX);
}

status_t hunt_adjustment_check(const hunt_t *game, const hunt_adjustment_t *adjustment,
                               problem_t *problem) {
    const hunt_player_t *player = &game->players[adjustment->seat];
    if (!adjustment->tenths && adjustment->at == SQUARE_NONE &&
        hunt_items_are_empty(&adjustment->add) && hunt_items_are_empty(&adjustment->remove))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_ADJUST_EMPTY);
    TRY(check_phase(game, adjustment, problem));
    if (adjustment->at != SQUARE_NONE && adjustment->at == player->at &&
        hunt_origin(game, adjustment->seat) == player->at)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_ADJUST_SAME_SQUARE,
                      .field = "at", .player = player->name, .square = square_name(player->at));
    if (adjustment->add.tome && player->tome)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_ADJUST_HAS_TOME,
                      .field = "add.tome", .player = player->name);
    if (adjustment->remove.tome && !player->tome)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_ADJUST_HAS_NO_TOME,
                      .field = "remove.tome", .player = player->name);
    TRY(check_powers(game, adjustment, problem));
    return check_cardinals(game, adjustment, problem);
}

bool hunt_adjustment_fits(const hunt_t *game, const hunt_adjustment_t *adjustment) {
    return hunt_items_check_held(&game->players[adjustment->seat], &adjustment->remove, NULL) ==
           STATUS_OK;
}

static void adjust_score(hunt_t *game, unsigned seat, tenths_t tenths, const logger_t *logger) {
    if (!tenths) return;
    tenths_t *score = &game->players[seat].score;
    *score += tenths;
    line_set_points(
        LOG_SECRET(logger, seat, "points",
                   tenths > 0 ? KEY_HUNT_ADJUST_POINTS_ADDED : KEY_HUNT_ADJUST_POINTS_TAKEN,
                   .points = tenths_as_points(abs(tenths))),
        tenths);
    if (*score >= 0) return;
    line_set_points(LOG_SECRET(logger, seat, "floor", KEY_HUNT_SCORE_FLOOR), -*score);
    *score = 0;
}

/* Being put on a square is no landing. It ends a pending teleport, which would undo it, but not the
 * choice that space 6 or 7 has earned. */
static void adjust_square(hunt_t *game, unsigned seat, square_t at, const logger_t *logger) {
    if (at == SQUARE_NONE) return;
    hunt_player_t *player = &game->players[seat];
    LOG_PUBLIC(logger, seat, "square", KEY_HUNT_ADJUST_SQUARE, .square = square_name(at));
    if (hunt_origin(game, seat) != player->at) {
        LOG_PUBLIC(logger, seat, "square", KEY_HUNT_ADJUST_TELEPORT_CANCELLED);
        player->landed_on = 0;
    }
    player->at = at;
}

static void log_items(const logger_t *logger, unsigned seat, const hunt_items_t *items,
                      bool are_added) {
    if (!logger->log) return;
    arena_t *arena = logger->log->arena;
    if (hunt_items_exceed_tome(items)) {
        params_t *params = PARAMS();
        params->parts = hunt_items_parts(items, arena, &params->n_parts);
        logger_add(logger, true, seat, "items",
                   are_added ? KEY_HUNT_ADJUST_GETS : KEY_HUNT_ADJUST_LOSES, params);
    }
    if (items->tome)
        LOG_PUBLIC(logger, seat, "tome",
                   are_added ? KEY_HUNT_ADJUST_TOME_GIVEN : KEY_HUNT_ADJUST_TOME_TAKEN);
    if (items->powers)
        LOG_PUBLIC(logger, HUNT_SEAT_NONE, "pool",
                   are_added ? KEY_HUNT_ADJUST_LEFT_POOL : KEY_HUNT_ADJUST_BACK_IN_POOL,
                   .n_powers = powers_count(items->powers),
                   .powers = power_names(items->powers, arena, &(size_t){0}));
}

static void adjust_items(hunt_t *game, const hunt_adjustment_t *adjustment,
                         const logger_t *logger) {
    unsigned seat = adjustment->seat;
    hunt_player_t *player = &game->players[seat];
    hunt_items_swap(player, &adjustment->remove, &adjustment->add);
    hand_add(&player->hand, &adjustment->add.cards);
    /* A tome that comes back undoes its giving away (E2). */
    if (adjustment->add.tome) player->gave_tome = false;
    hunt_renew_powers(game, adjustment->remove.powers);
    log_items(logger, seat, &adjustment->remove, false);
    log_items(logger, seat, &adjustment->add, true);
    /* In placement its holder names the card as usual. */
    if (game->phase == HUNT_ROUND && power_naming_card(adjustment->add.powers))
        powers_choose_card(game, seat, CARD_NONE, logger);
    powers_moves_changed(game, seat, hunt_enabled(game, seat), logger);
}

void hunt_adjustment_apply(hunt_t *game, const hunt_adjustment_t *adjustment, rules_log_t *log) {
    logger_t logger = {log, game};
    LOG_PUBLIC(&logger, adjustment->seat, "adjusted", KEY_HUNT_ADJUST_MADE);
    adjust_score(game, adjustment->seat, adjustment->tenths, &logger);
    adjust_square(game, adjustment->seat, adjustment->at, &logger);
    adjust_items(game, adjustment, &logger);
}
