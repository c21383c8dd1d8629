#include "common/games/hunt/rules/draft.h"

#include <assert.h>

#include "common/games/hunt/powers/definition.h"
#include "common/games/hunt/powers/dispatch.h"
#include "common/games/hunt/rules/layout.h"
#include "common/games/hunt/rules/lists.h"

enum { POWERS_DRAFTED = 2 };

static unsigned powers_lacking(const hunt_player_t *player) {
    unsigned held = powers_count(player->powers);
    return held < POWERS_DRAFTED && !player->frozen ? POWERS_DRAFTED - held : 0;
}

static power_set_t open_to(const hunt_t *game, unsigned seat) {
    return hunt_pool(game) & ~powers_categories(game->players[seat].powers);
}

unsigned hunt_picks_owed(const hunt_t *game, unsigned seat) {
    if (game->phase != HUNT_DRAFT) return 0;
    unsigned lacking = powers_lacking(&game->players[seat]);
    return game->round > 1 && lacking > 1 ? 1 : lacking;
}

power_set_t hunt_legal_picks(const hunt_t *game, unsigned seat) {
    if (!hunt_picks_owed(game, seat)) return 0;
    return open_to(game, seat) & ~game->players[seat].barred_picks;
}

/* Checks one pick (D1). `picks` are the player's other picks in this round. */
static status_t check_pick(const hunt_t *game, unsigned seat, power_set_t picks, power_t power,
                           problem_t *problem) {
    phrase_key_t key = KEY_NONE;
    if (!(hunt_pool(game) & power_bit(power))) {
        key = KEY_HUNT_PICK_TAKEN;
    } else if (!(open_to(game, seat) & power_bit(power))) {
        key = KEY_HUNT_PICK_CATEGORY_HELD;
    } else if (powers_categories(picks) & power_bit(power)) {
        key = KEY_HUNT_PICK_SAME_CATEGORY;
    } else if (game->players[seat].barred_picks & power_bit(power)) {
        key = KEY_HUNT_PICK_REPEATED;
    }
    if (key == KEY_NONE) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, key, .field = "picks",
                  .power = power_name(power));
}

status_t hunt_picks_parse(const hunt_t *game, unsigned seat, char *const *texts, size_t count,
                          power_set_t *picks, problem_t *problem) {
    unsigned owed = hunt_picks_owed(game, seat);
    if (owed == 0) return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_PICK_NONE_OWED);
    if (count != owed)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT,
                      owed == 1 ? KEY_HUNT_PICK_ONE_OWED : KEY_HUNT_PICK_TWO_OWED, .field = "picks",
                      .count = count);
    power_set_t parsed = 0;
    for (size_t i = 0; i < count; i++) {
        power_t power = 0;
        TRY_UNDER(power_parse_among(hunt_powers(game), texts[i], &power, problem), "picks[%zu]", i);
        TRY(check_pick(game, seat, parsed, power, problem));
        parsed |= power_bit(power);
    }
    *picks = parsed;
    return STATUS_OK;
}

status_t hunt_picks_sift(const hunt_t *game, unsigned seat, char *const *texts, size_t count,
                         power_set_t *picks, problem_t *problem) {
    power_set_t sifted = 0;
    for (size_t i = 0; i < count; i++) {
        power_t power = 0;
        TRY(power_parse_among(hunt_powers(game), texts[i], &power, problem));
        if (i < hunt_picks_owed(game, seat) &&
            check_pick(game, seat, sifted, power, NULL) == STATUS_OK) {
            sifted |= power_bit(power);
        }
    }
    *picks = sifted;
    return STATUS_OK;
}

phrases_t hunt_pick_warnings(power_set_t picks, arena_t *arena) {
    phrases_t warnings = {.arena = arena};
    while (picks) {
        const power_def_t *def = power_def(powers_pop(&picks));
        if (def->warning)
            PHRASES_ADD(&warnings, KEY_HUNT_WARNING_PICK, .power = def->id,
                        .cause = PHRASE(def->warning));
    }
    return warnings;
}

/* Keeps the legal picks among those submitted, and draws the rest (D2). */
static power_set_t complete_picks(const logger_t *logger, unsigned seat, power_set_t submitted) {
    const hunt_t *game = logger->game;
    random_t random;
    random_init(&random, &game->seed, game->round, PURPOSE_DRAFT, seat);
    power_set_t picks = 0;
    power_set_t legal = hunt_legal_picks(game, seat);
    for (unsigned owed = hunt_picks_owed(game, seat); owed > 0 && legal; owed--) {
        power_set_t chosen = submitted & legal;
        power_t power = chosen ? powers_pop(&chosen) : random_bit(&random, legal);
        if (!(submitted & power_bit(power))) {
            LOG_SECRET(logger, seat, "pick", KEY_HUNT_DRAFT_PICK_DRAWN, .power = power_name(power));
        }
        picks |= power_bit(power);
        legal &= ~powers_categories(picks);
    }
    return picks;
}

static void award_power(hunt_t *game, const logger_t *logger, power_t power,
                        hunt_draft_result_t *result) {
    unsigned contenders = 0;
    for (unsigned seat = 0; seat < game->player_count; seat++) {
        if (game->players[seat].barred_picks & power_bit(power)) contenders |= 1U << seat;
    }
    if (!contenders) return;
    unsigned winner = hunt_clash_winner(game, contenders);
    *(winner == HUNT_SEAT_NONE ? &result->contested : &result->taken) |= power_bit(power);
    for (; contenders; contenders &= contenders - 1) {
        unsigned seat = __builtin_ctz(contenders);
        if (seat == winner) {
            game->players[seat].powers |= power_bit(power);
            LOG_SECRET(logger, seat, "power", KEY_HUNT_DRAFT_GETS, .power = power_name(power));
        } else {
            LOG_SECRET(logger, seat, "clash", KEY_HUNT_DRAFT_CLASH, .power = power_name(power));
        }
    }
}

/* After the last draft round, whoever lacks a power gets one at random (D3). */
static void fill_gaps(hunt_t *game, const logger_t *logger, hunt_draft_result_t *result) {
    for (unsigned seat = 0; seat < game->player_count; seat++) {
        random_t random;
        random_init(&random, &game->seed, game->round, PURPOSE_DRAFT_FILL, seat);
        while (powers_lacking(&game->players[seat]) && open_to(game, seat)) {
            power_t power = random_bit(&random, open_to(game, seat));
            game->players[seat].powers |= power_bit(power);
            result->taken |= power_bit(power);
            result->contested &= ~power_bit(power);
            LOG_SECRET(logger, seat, "power", KEY_HUNT_DRAFT_GETS_AT_RANDOM,
                       .power = power_name(power));
        }
    }
}

static void log_powers(const logger_t *logger, const char *kind, phrase_key_t key,
                       power_set_t powers) {
    if (!powers) return;
    LOG_PUBLIC(logger, HUNT_SEAT_NONE, kind, key, .n_powers = powers_count(powers),
               .powers = power_names(powers, logger->log->arena, &(size_t){0}));
}

/* Reveals the board and deals the move and cardinal cards (B1). */
static void open_placement(hunt_t *game, const logger_t *logger) {
    layout_fill(game);
    LOG_PUBLIC(logger, HUNT_SEAT_NONE, "board", KEY_HUNT_DRAFT_OVER);
    uint8_t cardinals[CARDINAL_COUNT];
    for (int side = 0; side < CARDINAL_COUNT; side++) cardinals[side] = side;
    random_t random;
    random_init(&random, &game->seed, 0, PURPOSE_DEAL, RANDOM_PUBLIC);
    random_shuffle(&random, cardinals, CARDINAL_COUNT);
    for (unsigned seat = 0; seat < game->player_count; seat++) {
        hunt_player_t *player = &game->players[seat];
        player->barred_picks = 0;
        player->moves = (move_cards_t){{0, 1, 1, 1}};
        for (int side = 0; side < CARDINAL_COUNT; side++) {
            player->cardinals[side] = side == cardinals[seat];
        }
        LOG_SECRET(logger, seat, "deal", KEY_HUNT_DEAL, .n_moves = 3, .moves = move_cards_from(1),
                   .direction = cardinal_name(cardinals[seat]));
        powers_moves_changed(game, seat, hunt_enabled(game, seat), logger);
    }
    game->phase = HUNT_PLACEMENT;
    game->round = 0;
}

void hunt_close_draft(hunt_t *game, const power_set_t picks[HUNT_PLAYERS_MAX],
                      hunt_draft_result_t *result, rules_log_t *log) {
    assert(game->phase == HUNT_DRAFT);
    logger_t logger = {log, game};
    for (unsigned seat = 0; seat < game->player_count; seat++) {
        game->players[seat].barred_picks = complete_picks(&logger, seat, picks[seat]);
    }
    hunt_draft_result_t outcome = {0};
    for (power_set_t rest = hunt_powers(game); rest;)
        award_power(game, &logger, powers_pop(&rest), &outcome);
    bool is_over = true;
    for (unsigned seat = 0; seat < game->player_count; seat++) {
        if (powers_lacking(&game->players[seat])) is_over = false;
    }
    if (game->round == HUNT_DRAFT_ROUNDS) {
        fill_gaps(game, &logger, &outcome);
        is_over = true;
    }
    log_powers(&logger, "taken", KEY_HUNT_DRAFT_TAKEN, outcome.taken);
    log_powers(&logger, "contested", KEY_HUNT_DRAFT_CONTESTED, outcome.contested);
    if (result) *result = outcome;
    if (is_over) {
        open_placement(game, &logger);
    } else {
        game->round++;
    }
}
