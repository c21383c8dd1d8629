#include "common/games/hunt/rules/game.h"

#include <assert.h>
#include <string.h>

#include "common/games/hunt/powers/dispatch.h"
#include "common/games/hunt/rules/spaces.h"

_Static_assert(sizeof(hunt_t) <= 1672, "a worker caches thousands of games");

char *hunt_phase_name(hunt_phase_t phase) {
    static char *const names[] = {"pregame", "draft", "placement", "round", "finished"};
    assert(phase <= HUNT_FINISHED);
    return names[phase];
}

status_t hunt_seat_parse(const hunt_t *game, const char *name, unsigned *seat, problem_t *problem) {
    for (unsigned i = 0; i < game->player_count; i++) {
        if (!player_name_matches(game->players[i].name, name)) continue;
        *seat = i;
        return STATUS_OK;
    }
    char *names[HUNT_PLAYERS_MAX];
    for (unsigned i = 0; i < game->player_count; i++) names[i] = (char *)game->players[i].name;
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_NOTATION_PLAYER,
                  .text = excerpt(name, NAME_BYTES_MAX).text, .n_players = game->player_count,
                  .players = names);
}

power_set_t hunt_powers(const hunt_t *game) {
    return powers_in_version(game->rules_version);
}

unsigned hunt_holder(const hunt_t *game, power_t power) {
    for (unsigned seat = 0; seat < game->player_count; seat++)
        if (game->players[seat].powers & power_bit(power)) return seat;
    return HUNT_SEAT_NONE;
}

power_set_t hunt_pool(const hunt_t *game) {
    power_set_t pool = hunt_powers(game);
    for (unsigned seat = 0; seat < game->player_count; seat++) pool &= ~game->players[seat].powers;
    return pool;
}

void hunt_renew_powers(hunt_t *game, power_set_t powers) {
    game->spoiled &= ~powers;
    if (power_naming_card(powers)) game->chosen_card = CARD_NONE;
    while (powers) {
        power_t power = powers_pop(&powers);
        game->off_through[power] = game->uses[power] = 0;
    }
}

power_set_t hunt_enabled(const hunt_t *game, unsigned seat) {
    power_set_t enabled = 0;
    for (power_set_t held = game->players[seat].powers; held;) {
        power_t power = powers_pop(&held);
        if (!game->off_through[power]) enabled |= power_bit(power);
    }
    return enabled;
}

square_t hunt_space_square(const hunt_t *game, unsigned space) {
    const uint8_t *found = memchr(game->space_at, (int)space, SQUARE_COUNT);
    assert(space > 0 && found);
    return found - game->space_at;
}

square_t hunt_origin(const hunt_t *game, unsigned seat) {
    const hunt_player_t *player = &game->players[seat];
    if (player->landed_on == SPACE_TELEPORT_1) return hunt_space_square(game, SPACE_TELEPORT_2);
    if (player->landed_on == SPACE_TELEPORT_2) return hunt_space_square(game, SPACE_TELEPORT_1);
    return player->at;
}

unsigned hunt_clash_winner(const hunt_t *game, unsigned contenders) {
    if (__builtin_popcount(contenders) > 1) {
        for (unsigned seat = 0; seat < game->player_count; seat++) {
            if (!game->players[seat].tome) contenders &= ~(1U << seat);
        }
    }
    return __builtin_popcount(contenders) == 1 ? __builtin_ctz(contenders) : HUNT_SEAT_NONE;
}

hand_t hunt_arriving(const hunt_player_t *player) {
    hand_t arriving;
    for (int card = 0; card < CARD_KINDS; card++) arriving.count[card] = player->arriving[card];
    return arriving;
}

unsigned move_cards_size(const move_cards_t *cards) {
    unsigned size = 0;
    for (int value = 0; value <= MOVE_CARD_MAX; value++) size += cards->count[value];
    return size;
}

unsigned move_cards_sum(const move_cards_t *cards) {
    unsigned sum = 0;
    for (unsigned value = 1; value <= MOVE_CARD_MAX; value++) sum += value * cards->count[value];
    return sum;
}

uint32_t *move_cards_values(const move_cards_t *cards, arena_t *arena, size_t *count) {
    *count = move_cards_size(cards);
    if (!*count) return NULL;
    uint32_t *values = ARENA_ARRAY(arena, uint32_t, *count);
    for (size_t value = 0, filled = 0; filled < *count; value++) {
        for (unsigned copy = 0; copy < cards->count[value]; copy++) values[filled++] = value;
    }
    return values;
}
