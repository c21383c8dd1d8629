#include "common/games/hunt/rules/placement.h"

#include <assert.h>

#include "common/games/hunt/powers/dispatch.h"

bool hunt_owes_chosen_card(const hunt_t *game, unsigned seat) {
    return game->phase == HUNT_PLACEMENT && game->chosen_card == CARD_NONE &&
           power_naming_card(game->players[seat].powers);
}

status_t hunt_start_parse(const hunt_t *game, unsigned seat, const char *at,
                          const char *chosen_card, hunt_start_t *start, problem_t *problem) {
    if (game->phase != HUNT_PLACEMENT)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_START_WRONG_PHASE,
                      .value = hunt_phase_name(game->phase));
    hunt_start_t parsed = {.has_square = !notation_is_blank(at),
                           .has_card = !notation_is_blank(chosen_card)};
    if (!parsed.has_square && !parsed.has_card)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_START_MISSING, .field = "at");
    if (parsed.has_square) TRY_FIELD(square_parse(at, &parsed.square, problem), "at");
    if (parsed.has_card) TRY_FIELD(face_parse(chosen_card, &parsed.card, problem), "chosenCard");
    if (parsed.has_square && game->board[parsed.square] == CARD_NONE)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_START_NO_CARD, .field = "at",
                      .square = square_name(parsed.square));
    if (parsed.has_card && !hunt_owes_chosen_card(game, seat))
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_START_CHOSEN_CARD_NOT_OWED,
                      .field = "chosenCard", .power = power_naming_card(hunt_powers(game)));
    *start = parsed;
    return STATUS_OK;
}

static square_t draw_start(const hunt_t *game, unsigned seat) {
    square_t squares[SQUARE_COUNT];
    unsigned count = 0;
    for (int square = 0; square < SQUARE_COUNT; square++) {
        if (game->board[square] != CARD_NONE) squares[count++] = square;
    }
    if (count == 0) { /* Only in a given position. */
        for (int square = 0; square < SQUARE_COUNT; square++) {
            if (!game->space_at[square]) squares[count++] = square;
        }
    }
    random_t random;
    random_init(&random, &game->seed, 0, PURPOSE_START, seat);
    return squares[random_below(&random, count)];
}

void hunt_close_placement(hunt_t *game, const hunt_start_t starts[HUNT_PLAYERS_MAX],
                          rules_log_t *log) {
    assert(game->phase == HUNT_PLACEMENT);
    logger_t logger = {log, game};
    for (unsigned seat = 0; seat < game->player_count; seat++) {
        const hunt_start_t *start = &starts[seat];
        square_t *at = &game->players[seat].at;
        if (start->has_square && game->board[start->square] != CARD_NONE) {
            *at = start->square;
        } else if (*at == SQUARE_NONE) { /* A given position may have placed the player. */
            *at = draw_start(game, seat);
            LOG_SECRET(&logger, seat, "pick", KEY_HUNT_START_DRAWN);
        }
        LOG_PUBLIC(&logger, seat, "start", KEY_HUNT_START_ON, .square = square_name(*at));
        if (hunt_owes_chosen_card(game, seat)) {
            powers_choose_card(game, seat, start->has_card ? start->card : CARD_NONE, &logger);
        }
    }
    game->phase = HUNT_ROUND;
    game->round = 1;
}
