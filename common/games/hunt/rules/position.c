#include "common/games/hunt/rules/position.h"

#include <string.h>

#include "common/base/message.h"
#include "common/games/hunt/powers/dispatch.h"
#include "common/games/hunt/rules/layout.h"
#include "common/games/hunt/rules/lists.h"

static void write_powers(const hunt_t *game, power_set_t powers, Hap__V1__Player *message,
                         arena_t *arena) {
    message->powers = power_names(powers, arena, &message->n_powers);
    message->spoiled = power_names(powers & game->spoiled, arena, &message->n_spoiled);
    if (game->chosen_card != CARD_NONE && power_naming_card(powers)) {
        message->chosen_card = card_name(game->chosen_card);
    }
    while (powers) {
        power_t power = powers_pop(&powers);
        if (game->off_through[power]) {
            Hap__V1__DisabledPower *off = MESSAGE_NEW(arena, hap__v1__disabled_power);
            off->power = power_name(power);
            off->through_round = game->off_through[power];
            ARENA_PUSH(arena, message, disabled, off);
        }
        if (game->uses[power]) {
            Hap__V1__PowerUses *uses = MESSAGE_NEW(arena, hap__v1__power_uses);
            uses->power = power_name(power);
            uses->used = game->uses[power];
            ARENA_PUSH(arena, message, uses, uses);
        }
    }
}

Hap__V1__Player *hunt_holdings(const hunt_t *game, unsigned seat, arena_t *arena) {
    const hunt_player_t *player = &game->players[seat];
    Hap__V1__Player *message = MESSAGE_NEW(arena, hap__v1__player);
    message->name = arena_string(arena, player->name);
    if (player->at != SQUARE_NONE) message->at = square_name(player->at);
    if (hunt_origin(game, seat) != player->at) {
        message->teleport_to = square_name(hunt_origin(game, seat));
    }
    message->score = tenths_as_points(player->score);
    message->cards = hand_names(&player->hand, arena, &message->n_cards);
    hand_t arriving = hunt_arriving(player);
    message->arriving_cards = hand_names(&arriving, arena, &message->n_arriving_cards);
    message->last_hap_cards = face_names(player->hap_faces, arena, &message->n_last_hap_cards);
    message->moves = move_cards_values(&player->moves, arena, &message->n_moves);
    message->cardinals = cardinal_names(player->cardinals, false, arena, &message->n_cardinals);
    message->barred_picks = power_names(player->barred_picks, arena, &message->n_barred_picks);
    write_powers(game, player->powers, message, arena);
    for (uint32_t space = 1; space <= SPACE_COUNT; space++) {
        for (unsigned i = 0; i < player->visits[space]; i++)
            ARENA_PUSH(arena, message, visits, space);
    }
    message->landed_on = player->landed_on;
    message->rounds_held = player->rounds_held;
    message->tome = player->tome;
    message->gave_tome = player->gave_tome;
    message->forfeited = player->forfeited;
    message->frozen = player->frozen;
    message->tol = player->tol;
    message->tod = player->tod;
    message->moe = player->moe;
    return message;
}

static Hap__V1__HouseRules *write_house_rules(const hunt_t *game, arena_t *arena) {
    bool usual_length = game->last_round == HUNT_ROUNDS_STANDARD;
    if (usual_length && !game->refill_dead_hand && !game->open_tomes) return NULL;
    Hap__V1__HouseRules *rules = MESSAGE_NEW(arena, hap__v1__house_rules);
    rules->rounds = usual_length ? 0 : game->last_round;
    rules->refill_dead_hand = game->refill_dead_hand;
    rules->open_tomes = game->open_tomes;
    return rules;
}

Hap__V1__Position *hunt_position(const hunt_t *game, arena_t *arena) {
    Hap__V1__Position *position = MESSAGE_NEW(arena, hap__v1__position);
    position->phase = hunt_phase_name(game->phase);
    position->round = game->round;
    position->rules_version = game->rules_version;
    position->house_rules = write_house_rules(game, arena);
    position->board = layout_card_messages(game->board, arena, &position->n_board);
    if (!layout_has_default_spaces(game)) {
        position->spaces = layout_space_messages(game, arena, &position->n_spaces);
    }
    card_t taken[SQUARE_COUNT];
    memset(taken, CARD_NONE, sizeof taken);
    for (int card = 0; card < FACE_COUNT; card++) {
        if (game->taken_from[card] != SQUARE_NONE) taken[game->taken_from[card]] = card;
    }
    position->taken = layout_card_messages(taken, arena, &position->n_taken);
    for (unsigned seat = 0; seat < game->player_count; seat++) {
        ARENA_PUSH(arena, position, players, hunt_holdings(game, seat, arena));
    }
    return position;
}
