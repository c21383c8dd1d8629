#include "common/games/hunt/rules/setup.h"

#include <assert.h>
#include <string.h>

#include "common/games/hunt/rules/layout.h"

static status_t set_card(hunt_t *game, const Hap__V1__BoardCard *message, problem_t *problem) {
    square_t square = 0;
    card_t card = 0;
    TRY(layout_parse_card(game, message, &square, &card, problem));
    if (layout_cards_on_board(game) >> card & 1)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_LAYOUT_CARD_TWICE, .field = "card",
                      .card = card_name(card));
    game->board[square] = card;
    return STATUS_OK;
}

static status_t set_up_game(hunt_t *game, const hunt_setup_t *setup, unsigned rounds_max,
                            problem_t *problem) {
    const Hap__V1__HouseRules *house = setup->house_rules;
    if (setup->rules_version > hunt_rules_version())
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_SETUP_NEWER_VERSION,
                      .field = "rulesVersion", .count = setup->rules_version,
                      .max = hunt_rules_version());
    if (house && house->rounds > rounds_max)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_SETUP_TOO_MANY_ROUNDS,
                      .field = "houseRules.rounds", .count = house->rounds, .max = rounds_max);
    memset(game, 0, sizeof *game); /* Padding too, so that equal games are equal bytes. */
    game->seed = setup->seed;
    game->rules_version = setup->rules_version ? setup->rules_version : hunt_rules_version();
    game->last_round = house && house->rounds ? house->rounds : HUNT_ROUNDS_STANDARD;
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
    return set_up_game(&game, setup, HUNT_ROUNDS_MAX, problem);
}

status_t hunt_player_count_check(size_t count, problem_t *problem) {
    if (count >= HUNT_PLAYERS_MIN && count <= HUNT_PLAYERS_MAX) return STATUS_OK;
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_SETUP_PLAYER_COUNT, .field = "players",
                  .min = HUNT_PLAYERS_MIN, .max = HUNT_PLAYERS_MAX, .count = count);
}

Hap__V1__Space **hunt_setup_spaces(const hunt_setup_t *setup, arena_t *arena, size_t *count) {
    hunt_t game;
    status_t status = layout_set_spaces(&game, setup->spaces, setup->n_spaces, NULL);
    assert(status == STATUS_OK);
    return layout_space_messages(&game, arena, count);
}

status_t hunt_start(hunt_t *game, const hunt_setup_t *setup, problem_t *problem) {
    TRY(hunt_player_count_check(setup->player_count, problem));
    hunt_t started;
    TRY(set_up_game(&started, setup, UINT8_MAX, problem));
    started.player_count = setup->player_count;
    for (unsigned seat = 0; seat < setup->player_count; seat++) {
        hunt_player_t *player = &started.players[seat];
        player->at = SQUARE_NONE;
        player->tome = setup->tomes[seat];
        memcpy(player->name, setup->names[seat], strnlen(setup->names[seat], NAME_BYTES_MAX));
    }
    memcpy(game, &started, sizeof started);
    return STATUS_OK;
}

status_t hunt_tome_check(const hunt_t *game, unsigned seat, problem_t *problem) {
    const hunt_player_t *player = &game->players[seat];
    if (!game->open_tomes || game->phase != HUNT_PREGAME)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_TOME_NOT_OPEN);
    if (player->tome || player->gave_tome)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_TOME_HAD_ONE);
    return STATUS_OK;
}

void hunt_close_pregame(hunt_t *game) {
    assert(game->phase == HUNT_PREGAME);
    game->phase = HUNT_DRAFT;
    game->round = 1;
}
