/* The reading half of position.h. */
#include "common/games/hunt/rules/position.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "common/games/hunt/powers/definition.h"
#include "common/games/hunt/powers/dispatch.h"
#include "common/games/hunt/rules/layout.h"
#include "common/games/hunt/rules/lists.h"
#include "common/games/hunt/rules/setup.h"
#include "common/games/hunt/rules/spaces.h"

enum { SCORE_MAX = 1000000, AWARDS_MAX = 2 };

static status_t read_small(uint32_t number, unsigned most, uint8_t *small, problem_t *problem) {
    if (number > most)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_POSITION_TOO_LARGE,
                      .count = number, .max = most);
    *small = number;
    return STATUS_OK;
}

static status_t read_phase(hunt_t *game, const Hap__V1__Position *position, problem_t *problem) {
    word_t word = notation_word(position->phase);
    hunt_phase_t phase = word.text[0] ? HUNT_PREGAME : HUNT_ROUND;
    while (word.text[0] && strcmp(word.text, hunt_phase_name(phase)) != 0) {
        if (phase++ == HUNT_FINISHED)
            return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_POSITION_UNKNOWN_PHASE,
                          .field = "phase", .text = excerpt(position->phase, 40).text);
    }
    game->phase = phase;
    if (phase == HUNT_FINISHED) game->round = game->last_round;
    if (phase != HUNT_DRAFT && phase != HUNT_ROUND) return STATUS_OK;
    unsigned last = phase == HUNT_DRAFT ? HUNT_DRAFT_ROUNDS : game->last_round;
    TRY_FIELD(read_small(position->round ? position->round : 1, last, &game->round, problem),
              "round");
    return STATUS_OK;
}

static status_t read_board(hunt_t *game, const Hap__V1__Position *position, problem_t *problem) {
    square_t square = 0;
    card_t card = 0;
    for (size_t i = 0; i < position->n_board; i++) {
        TRY_WITHIN(layout_parse_card(game, position->board[i], &square, &card, problem),
                   "board[%zu]", i);
        game->board[square] = card;
    }
    for (size_t i = 0; i < position->n_taken; i++) {
        TRY_WITHIN(layout_parse_card(game, position->taken[i], &square, &card, problem),
                   "taken[%zu]", i);
        if (game->taken_from[card] != SQUARE_NONE || memchr(game->taken_from, square, FACE_COUNT))
            return problem_in_field(
                problem, REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_POSITION_TAKEN_TWICE),
                "taken[%zu]", i);
        game->taken_from[card] = square;
    }
    return STATUS_OK;
}

static status_t read_score(double score, tenths_t *tenths, problem_t *problem) {
    double scaled = score * POINT_TENTHS;
    if (!(score >= 0 && score <= SCORE_MAX) || fabs(scaled - round(scaled)) > 1e-6) {
        word_t given;
        snprintf(given.text, sizeof given.text, "%g", score);
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_POSITION_BAD_SCORE,
                      .text = given.text, .max = SCORE_MAX);
    }
    *tenths = (tenths_t)round(scaled);
    return STATUS_OK;
}

static status_t read_cards(hunt_player_t *player, const Hap__V1__Player *given,
                           problem_t *problem) {
    TRY_FIELD(hand_parse(given->cards, given->n_cards, &player->hand, problem), "cards");
    TRY_FIELD(move_cards_parse(given->moves, given->n_moves, &player->moves, problem), "moves");
    TRY_FIELD(cardinals_parse(given->cardinals, given->n_cardinals, player->cardinals, problem),
              "cardinals");
    hand_t cards;
    TRY_FIELD(hand_parse(given->last_hap_cards, given->n_last_hap_cards, &cards, problem),
              "lastHapCards");
    player->hap_faces = hand_faces(&cards);
    TRY_FIELD(hand_parse(given->arriving_cards, given->n_arriving_cards, &cards, problem),
              "arrivingCards");
    for (int card = 0; card < CARD_KINDS; card++) {
        player->arriving[card] = cards.count[card];
        if (cards.count[card] <= UINT8_MAX) continue;
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_POSITION_TOO_MANY_COPIES,
                      .field = "arrivingCards", .card = card_name(card), .count = cards.count[card],
                      .max = UINT8_MAX);
    }
    return STATUS_OK;
}

static status_t read_teleport(hunt_t *game, unsigned seat, const char *text, problem_t *problem) {
    hunt_player_t *player = &game->players[seat];
    square_t square = 0;
    TRY(square_parse(text, &square, problem));
    if (!player->landed_on) {
        bool to_first = game->space_at[square] == SPACE_TELEPORT_1;
        player->landed_on = to_first ? SPACE_TELEPORT_2 : SPACE_TELEPORT_1;
    }
    if (hunt_origin(game, seat) == square) return STATUS_OK;
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_POSITION_BAD_TELEPORT,
                  .square = square_name(square));
}

static status_t read_place(hunt_t *game, unsigned seat, const Hap__V1__Player *given,
                           problem_t *problem) {
    hunt_player_t *player = &game->players[seat];
    if (game->phase >= HUNT_ROUND || !notation_is_blank(given->at)) {
        TRY_FIELD(square_parse(given->at, &player->at, problem), "at");
    }
    for (size_t i = 0; i < given->n_visits; i++) {
        uint32_t space = given->visits[i];
        if (space < 1 || space > SPACE_COUNT || player->visits[space] == UINT8_MAX)
            return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_POSITION_BAD_VISIT,
                          .field = "visits", .space = space, .max = SPACE_COUNT,
                          .count = UINT8_MAX);
        player->visits[space]++;
    }
    TRY_FIELD(read_small(given->landed_on, SPACE_COUNT, &player->landed_on, problem), "landedOn");
    if (notation_is_blank(given->teleport_to)) return STATUS_OK;
    TRY_FIELD(read_teleport(game, seat, given->teleport_to, problem), "teleportTo");
    return STATUS_OK;
}

static status_t read_held_power(const hunt_t *game, const hunt_player_t *player, const char *text,
                                power_t *power, problem_t *problem) {
    TRY(power_parse_among(hunt_powers(game), text, power, problem));
    if (player->powers & power_bit(*power)) return STATUS_OK;
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_POSITION_POWER_NOT_HELD,
                  .power = power_name(*power));
}

static status_t read_power_states(hunt_t *game, const hunt_player_t *player,
                                  const Hap__V1__Player *given, problem_t *problem) {
    power_t power = 0;
    for (size_t i = 0; i < given->n_disabled; i++) {
        TRY_FIELD(read_held_power(game, player, given->disabled[i]->power, &power, problem),
                  "disabled[%zu].power", i);
        uint32_t through = given->disabled[i]->through_round;
        if (through >= game->round) {
            game->off_through[power] = through < game->last_round ? through : game->last_round;
        }
    }
    for (size_t i = 0; i < given->n_uses; i++) {
        TRY_FIELD(read_held_power(game, player, given->uses[i]->power, &power, problem),
                  "uses[%zu].power", i);
        TRY_FIELD(read_small(given->uses[i]->used, power_def(power)->uses_max, &game->uses[power],
                             problem),
                  "uses[%zu].used", i);
    }
    for (size_t i = 0; i < given->n_spoiled; i++) {
        TRY_FIELD(read_held_power(game, player, given->spoiled[i], &power, problem), "spoiled");
        game->spoiled |= power_bit(power);
    }
    return STATUS_OK;
}

static status_t read_powers(hunt_t *game, unsigned seat, const Hap__V1__Player *given,
                            problem_t *problem) {
    hunt_player_t *player = &game->players[seat];
    power_set_t powers = 0;
    TRY_FIELD(
        powers_parse_among(hunt_powers(game), given->powers, given->n_powers, &powers, problem),
        "powers");
    power_set_t doubled = powers & ~hunt_pool(game);
    if (doubled)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_POSITION_POWER_HELD_TWICE,
                      .field = "powers", .power = power_name(powers_pop(&doubled)));
    player->powers = powers;
    TRY(read_power_states(game, player, given, problem));
    TRY_FIELD(powers_parse_among(hunt_powers(game), given->barred_picks, given->n_barred_picks,
                                 &player->barred_picks, problem),
              "barredPicks");
    card_t chosen = CARD_NONE;
    if (!notation_is_blank(given->chosen_card)) {
        TRY_FIELD(face_parse(given->chosen_card, &chosen, problem), "chosenCard");
    }
    logger_t silent = {NULL, game};
    if (power_naming_card(powers) && (chosen != CARD_NONE || game->phase == HUNT_ROUND)) {
        powers_choose_card(game, seat, chosen, &silent);
    }
    powers_moves_changed(game, seat, hunt_enabled(game, seat), &silent);
    return STATUS_OK;
}

static status_t read_player(hunt_t *game, unsigned seat, const Hap__V1__Player *given,
                            problem_t *problem) {
    hunt_player_t *player = &game->players[seat];
    TRY_FIELD(read_score(given->score, &player->score, problem), "score");
    TRY(read_place(game, seat, given, problem));
    TRY(read_cards(player, given, problem));
    TRY(read_powers(game, seat, given, problem));
    TRY_FIELD(read_small(given->rounds_held, UINT8_MAX, &player->rounds_held, problem),
              "roundsHeld");
    TRY_FIELD(read_small(given->tol, AWARDS_MAX, &player->tol, problem), "tol");
    TRY_FIELD(read_small(given->tod, 1, &player->tod, problem), "tod");
    TRY_FIELD(read_small(given->moe, 1, &player->moe, problem), "moe");
    player->tome = given->tome;
    player->gave_tome = given->gave_tome;
    player->forfeited = given->forfeited;
    player->frozen = given->frozen;
    return STATUS_OK;
}

/* Reads the name of `seat`, which must differ from the names before it. */
static status_t read_name(const char *text, char names[][NAME_BYTES_MAX + 1], unsigned seat,
                          problem_t *problem) {
    TRY(player_name_parse(text, names[seat], problem));
    for (unsigned other = 0; other < seat; other++) {
        if (!player_name_matches(names[other], names[seat])) continue;
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_POSITION_NAME_TWICE,
                      .player = names[seat]);
    }
    return STATUS_OK;
}

status_t hunt_from_position(hunt_t *game, const Hap__V1__Position *position, const seed_t *seed,
                            problem_t *problem) {
    hunt_setup_t setup = {
        .seed = *seed,
        .rules_version = position->rules_version,
        .player_count = position->n_players,
        .n_spaces = position->n_spaces,
        .spaces = position->spaces,
        .house_rules = position->house_rules,
    };
    size_t cards = 0;
    for (size_t seat = 0; seat < position->n_players && seat < HUNT_PLAYERS_MAX; seat++) {
        const Hap__V1__Player *player = position->players[seat];
        cards += player->n_cards + player->n_arriving_cards + player->n_moves;
    }
    if (cards > HAND_INPUT_MAX)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_POSITION_TOO_MANY_CARDS,
                      .field = "players", .count = cards, .max = HAND_INPUT_MAX);
    TRY(hunt_player_count_check(setup.player_count, problem));
    TRY(hunt_setup_check(&setup, problem));
    char names[HUNT_PLAYERS_MAX][NAME_BYTES_MAX + 1];
    for (unsigned seat = 0; seat < setup.player_count; seat++) {
        TRY_FIELD(read_name(position->players[seat]->name, names, seat, problem),
                  "players[%u].name", seat);
        setup.names[seat] = names[seat];
    }
    hunt_t read;
    TRY(hunt_start(&read, &setup, problem));
    TRY(read_phase(&read, position, problem));
    TRY(read_board(&read, position, problem));
    for (unsigned seat = 0; seat < read.player_count; seat++) {
        TRY_WITHIN(read_player(&read, seat, position->players[seat], problem), "players[%u]", seat);
    }
    memcpy(game, &read, sizeof read);
    return STATUS_OK;
}
