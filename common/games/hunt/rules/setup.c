#include "common/games/hunt/rules/setup.h"

#include <assert.h>
#include <string.h>

#include "common/base/refusal.h"
#include "common/games/hunt/rules/layout.h"

static status_t set_card(hunt_t *game, const Hap__V1__BoardCard *message, problem_t *problem) {
    square_t square = 0;
    card_t card = 0;
    TRY(layout_parse_card(game, message, &square, &card, problem));
    if (layout_cards_on_board(game) >> card & 1) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "card: %s is on the board already; each card lies there once",
                           card_name(card));
    }
    game->board[square] = card;
    return STATUS_OK;
}

static status_t set_up_game(hunt_t *game, const hunt_setup_t *setup, problem_t *problem) {
    const Hap__V1__HouseRules *house = setup->house_rules;
    if (setup->rules_version > HUNT_RULES_VERSION) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "rulesVersion: %u is newer than this program, which knows up to %d",
                           setup->rules_version, HUNT_RULES_VERSION);
    }
    if (house && house->rounds > HUNT_ROUNDS_MAX) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "houseRules.rounds: %u is too many; choose 1 to %d", house->rounds,
                           HUNT_ROUNDS_MAX);
    }
    memset(game, 0, sizeof *game); /* Padding too, so that equal games are equal bytes. */
    game->seed = setup->seed;
    game->rules_version = setup->rules_version ? setup->rules_version : HUNT_RULES_VERSION;
    game->last_round = house && house->rounds ? house->rounds : HUNT_ROUNDS_DEFAULT;
    game->refill_dead_hand = house && house->refill_dead_hand;
    game->open_tomes = house && house->open_tomes;
    game->chosen_card = CARD_NONE;
    TRY(layout_set_spaces(game, setup->spaces, setup->n_spaces, problem));
    for (size_t i = 0; i < setup->n_cards; i++) {
        TRY_WITHIN(set_card(game, setup->cards[i], problem), "board[%zu]", i);
    }
    return STATUS_OK;
}

status_t hunt_setup_check(const hunt_setup_t *setup, problem_t *problem) {
    hunt_t game;
    return set_up_game(&game, setup, problem);
}

status_t hunt_start(hunt_t *game, const hunt_setup_t *setup, problem_t *problem) {
    if (setup->player_count < HUNT_PLAYERS_MIN || setup->player_count > HUNT_PLAYERS_MAX) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "players: Hap Hunt needs %d to %d, not %zu", HUNT_PLAYERS_MIN,
                           HUNT_PLAYERS_MAX, setup->player_count);
    }
    hunt_t started;
    TRY(set_up_game(&started, setup, problem));
    for (unsigned seat = 0; seat < setup->player_count; seat++) {
        started.player_count++;
        started.players[seat].at = SQUARE_NONE;
        started.players[seat].tome = setup->tomes[seat];
        TRY_FIELD(hunt_rename(&started, seat, setup->names[seat], problem), "players[%u].name",
                  seat);
    }
    memcpy(game, &started, sizeof started);
    return STATUS_OK;
}

status_t hunt_rename(hunt_t *game, unsigned seat, const char *name, problem_t *problem) {
    char parsed[NAME_BYTES_MAX + 1];
    TRY(player_name_parse(name, parsed, problem));
    for (unsigned other = 0; other < game->player_count; other++) {
        if (other == seat || !player_name_matches(game->players[other].name, parsed)) continue;
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "\"%s\" is another player's name; choose a different one", parsed);
    }
    memcpy(game->players[seat].name, parsed, sizeof parsed);
    return STATUS_OK;
}

status_t hunt_take_tome(hunt_t *game, unsigned seat, problem_t *problem) {
    hunt_player_t *player = &game->players[seat];
    if (!game->open_tomes || game->phase != HUNT_PREGAME) {
        return problem_set(
            problem, STATUS_FAILED_PRECONDITION,
            "a tome can be taken only in the pregame, under the house rule openTomes");
    }
    if (player->tome || player->gave_tome) {
        return problem_set(problem, STATUS_FAILED_PRECONDITION,
                           "only a player who has had no tome may take one");
    }
    player->tome = true;
    return STATUS_OK;
}

void hunt_close_pregame(hunt_t *game) {
    assert(game->phase == HUNT_PREGAME);
    game->phase = HUNT_DRAFT;
    game->round = 1;
}
