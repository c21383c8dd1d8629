/* Whole seeded games of Hap Hunt with random, often illegal, orders and trades. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/message.h"
#include "common/base/refusal.h"
#include "common/games/hunt/rules/hunt.h"

typedef struct {
    hunt_t game;
    random_t random;
    arena_t arena;
    unsigned number;
    bool checks_phrases;
    unsigned phrases_checked;
} play_t;

#define CHECK(play, condition)                                                                     \
    do {                                                                                           \
        if (!(condition))                                                                          \
            fail_msg("game %u, round %u: %s", (play)->number, (play)->game.round, #condition);     \
    } while (0)

/* The engine zeroes a game's padding, so that equal games are equal bytes. */
static bool is_same_game(const void *first, const void *second) {
    return memcmp(first, second, sizeof(hunt_t)) == 0;
}

static uint32_t draw(play_t *play, uint32_t bound) {
    return random_below(&play->random, bound);
}

/* A client gets the key and the params over the wire, and must be able to render the text. A value
 * that the sentence names but the params lack would leave a gap in it. */
static void check_phrase(play_t *play, const phrase_t *phrase, const char *text) {
    CHECK(play, strncmp(phrase->key, "hunt.", 5) == 0);
    buffer_t wire = {0};
    message_pack(&phrase->base, &wire);
    const phrase_t *received = MESSAGE_UNPACK(&play->arena, hap__v1__phrase, buffer_bytes(&wire));
    assert_string_equal(phrase_text_of(&play->arena, received), text);
    buffer_fini(&wire);
    CHECK(play, text[0] > ' ' && !strstr(text, "  ") && !strstr(text, " ,"));
    CHECK(play, !strstr(text, " .") || strstr(text, ", ..."));
    play->phrases_checked++;
}

static void check_lines(play_t *play, const rules_log_t *log) {
    for (size_t i = 0; play->checks_phrases && i < log->n_lines; i++) {
        phrase_t phrase = HAP__V1__PHRASE__INIT;
        phrase.key = log->lines[i]->key;
        phrase.params = log->lines[i]->params;
        check_phrase(play, &phrase, log->lines[i]->text);
    }
}

static void check_list(play_t *play, phrases_t list, size_t text_count) {
    CHECK(play, list.count == text_count);
    for (size_t i = 0; i < list.count; i++) check_phrase(play, list.phrases[i], list.texts[i]);
}

static void check_order_phrases(play_t *play, unsigned seat, const hunt_order_t *order) {
    const Hap__V1__Player *view = hunt_view(&play->game, seat, order, &play->arena);
    check_list(play,
               (phrases_t){NULL, view->n_warning_phrases, view->warning_phrases, view->warnings},
               view->n_warnings);
    const Hap__V1__Forecast *forecast = hunt_forecast(&play->game, seat, order, &play->arena);
    check_list(play,
               (phrases_t){NULL, forecast->n_note_phrases, forecast->note_phrases, forecast->notes},
               forecast->n_notes);
    problem_t why;
    if (hunt_order_check(&play->game, seat, order, &why) != STATUS_OK)
        check_phrase(play, problem_phrase(&why, &play->arena), why.text);
}

static void start_game(play_t *play) {
    Hap__V1__HouseRules house = HAP__V1__HOUSE_RULES__INIT;
    house.refill_dead_hand = draw(play, 2);
    hunt_setup_t setup = {
        .seed = seed_from_text(arena_printf(&play->arena, "%u", play->number)),
        .player_count = 2 + play->number % 5,
        .names = {"ann", "bob", "cy", "di", "ed", "flo"},
        .house_rules = &house,
    };
    for (int seat = 0; seat < HUNT_PLAYERS_MAX; seat++) setup.tomes[seat] = draw(play, 4) == 0;
    hunt_t *game = &play->game;
    CHECK(play, hunt_start(game, &setup, NULL) == STATUS_OK);
    hunt_close_pregame(game);
    rules_log_t log = {.arena = &play->arena};
    while (game->phase == HUNT_DRAFT) {
        power_set_t picks[HUNT_PLAYERS_MAX];
        for (int seat = 0; seat < HUNT_PLAYERS_MAX; seat++)
            picks[seat] = (power_set_t)draw(play, UINT32_MAX)
                          << draw(play, powers_count(powers_all()));
        hunt_close_draft(game, picks, NULL, &log);
    }
    for (unsigned seat = 0; seat < game->player_count; seat++) {
        power_set_t powers = game->players[seat].powers;
        CHECK(play, powers_count(powers) == 2);
        power_t first = powers_pop(&powers);
        CHECK(play, !(powers_categories(power_bit(first)) & powers));
    }
    hunt_close_placement(game, (hunt_start_t[HUNT_PLAYERS_MAX]){0}, &log);
    check_lines(play, &log);
}

static void draw_items(play_t *play, const hunt_player_t *player, hunt_items_t *items) {
    card_t card = draw(play, CARD_KINDS);
    items->cards.count[card] = player->hand.count[card];
    items->moves.count[1 + draw(play, 3)] = draw(play, 3) == 0;
    if (player->powers && draw(play, 5) == 0)
        items->powers = power_bit(random_bit(&play->random, player->powers));
    if (draw(play, 12) == 0) memcpy(items->cardinals, player->cardinals, sizeof items->cardinals);
}

static void try_trade(play_t *play) {
    hunt_t *game = &play->game;
    hunt_trade_t trade = {draw(play, game->player_count), draw(play, game->player_count)};
    draw_items(play, &game->players[trade.from], &trade.give);
    draw_items(play, &game->players[trade.to], &trade.take);
    hunt_t before;
    memcpy(&before, game, sizeof before);
    if (play->checks_phrases) {
        phrases_t warnings = hunt_trade_warnings(game, &trade, trade.to, NULL, &play->arena);
        check_list(play, warnings, warnings.count);
    }
    rules_log_t log = {.arena = &play->arena};
    problem_t why;
    if (hunt_trade_apply(game, &trade, &log, &why) != STATUS_OK) {
        CHECK(play, is_same_game(&before, game));
        if (play->checks_phrases) check_phrase(play, problem_phrase(&why, &play->arena), why.text);
    }
    check_lines(play, &log);
}

/* Through the choice's name, as a client would. */
static void take_choice(play_t *play, const Hap__V1__Choice *choice, Hap__V1__Order *order) {
    char name[WORD_SIZE] = {0};
    char *end = name;
    for (const char *letter = choice->field; *letter; letter++) {
        if (*letter < 'a') *end++ = '_';
        *end++ = (char)(*letter | ' ');
    }
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field_by_name(order->base.descriptor, name);
    CHECK(play, field != NULL);
    char **option = choice->n_options ? &choice->options[draw(play, choice->n_options)] : NULL;
    void *value = (char *)order + field->offset;
    if (!option) {
        order->keep_moves = true;
    } else if (field->label == PROTOBUF_C_LABEL_REPEATED) {
        ARENA_PUSH(&play->arena, order, shuffle, *option);
    } else if (field->type == PROTOBUF_C_TYPE_STRING) {
        *(char **)value = *option;
    } else {
        *(uint32_t *)value = strtoul(*option, NULL, 10);
    }
}

/* Returns where the player must end the round, if a listed move says so. */
static const char *draw_order(play_t *play, unsigned seat, hunt_order_t *order) {
    const Hap__V1__Player *view = hunt_view(&play->game, seat, NULL, &play->arena);
    Hap__V1__Order message = HAP__V1__ORDER__INIT;
    const char *to = NULL;
    if (view->n_legal_moves && draw(play, 8) > 0) {
        const Hap__V1__LegalMove *move = view->legal_moves[draw(play, view->n_legal_moves)];
        message.direction = move->direction;
        message.moves = move->moves;
        message.n_moves = move->n_moves;
        message.distance = move->distance;
        CHECK(play, hunt_order_parse(&play->game, &message, order, NULL) == STATUS_OK);
        CHECK(play, hunt_order_check(&play->game, seat, order, NULL) == STATUS_OK);
        if (strcmp(view->control, "full") == 0) to = move->to;
    } else if (draw(play, 2)) {
        message.direction = direction_name(draw(play, DIRECTION_COUNT));
        ARENA_PUSH(&play->arena, &message, moves, draw(play, 6));
    }
    for (size_t i = 0; i < view->n_choices; i++) {
        if (draw(play, 3) > 0) take_choice(play, view->choices[i], &message);
    }
    CHECK(play, hunt_order_parse(&play->game, &message, order, NULL) == STATUS_OK);
    return to;
}

static void check_invariants(play_t *play) {
    const hunt_t *game = &play->game;
    power_set_t powers = 0;
    unsigned cardinals[CARDINAL_COUNT] = {0};
    unsigned dealt = 0;
    for (const hunt_player_t *player = game->players; player < game->players + game->player_count;
         player++) {
        CHECK(play, player->score >= 0 && player->at < SQUARE_COUNT);
        CHECK(play, hand_size(&player->hand) < 100 && move_cards_size(&player->moves) < 100);
        CHECK(play, !(powers & player->powers));
        powers |= player->powers;
        for (int side = 0; side < CARDINAL_COUNT; side++) {
            cardinals[side] += player->cardinals[side];
            dealt += player->cardinals[side];
            CHECK(play, cardinals[side] <= 1);
        }
    }
    CHECK(play, dealt == game->player_count && powers_count(powers) >= 2U * game->player_count);
    face_set_t cards = 0;
    for (int square = 0; square < SQUARE_COUNT; square++) {
        if (game->board[square] == CARD_NONE) continue;
        CHECK(play, !game->space_at[square] && !(cards >> game->board[square] & 1));
        cards |= 1U << game->board[square];
    }
    if (game->round % HUNT_RESET_PERIOD == 1) CHECK(play, cards == ALL_FACES);
}

static void check_points_are_explained(play_t *play, const hunt_t *before, const rules_log_t *log) {
    for (unsigned seat = 0; seat < before->player_count; seat++) {
        double tenths = before->players[seat].score;
        for (size_t i = 0; i < log->n_lines; i++) {
            if (strcmp(log->lines[i]->player, before->players[seat].name) != 0) continue;
            tenths += round(log->lines[i]->points * POINT_TENTHS);
        }
        CHECK(play, tenths == play->game.players[seat].score);
    }
}

/* The same round from the printed position, scored apart and without a log. */
static void check_replay(play_t *play, const hunt_t *before, const hunt_order_t *orders) {
    hunt_t again;
    const Hap__V1__Position *position = hunt_position(before, &play->arena);
    CHECK(play, hunt_from_position(&again, position, &before->seed, NULL) == STATUS_OK);
    CHECK(play, is_same_game(&again, before));
    hunt_update_t update;
    hunt_haps_t haps;
    hunt_update_begin(&update, &again, orders, NULL);
    CHECK(play, hunt_haps_choose(&update.hands, haps_choose, &haps, NULL) == STATUS_OK);
    CHECK(play, hunt_haps_fit(&update.hands, &haps));
    CHECK(play, hunt_haps_short_seat(&update.hands, &haps) == HUNT_SEAT_NONE);
    haps_t *first = &haps.seats[0];
    first->kinds[first->kind_count++] = (hap_t){{0, 1, 2}, 1};
    CHECK(play, !hunt_haps_fit(&update.hands, &haps));
    first->kind_count--;
    hunt_update_finish(&update, &haps);
    CHECK(play, is_same_game(&update.next, &play->game));
}

static void append_seen(play_t *play, const hunt_t *game, const hunt_order_t *order,
                        buffer_t *out) {
    message_pack(&hunt_view(game, 0, order, &play->arena)->base, out);
    message_pack(&hunt_forecast(game, 0, order, &play->arena)->base, out);
    hunt_trade_t trade = {0, 1, .take = {.powers = play->game.players[1].powers}};
    phrases_t warnings = hunt_trade_warnings(game, &trade, 0, order, &play->arena);
    for (size_t i = 0; i < warnings.count; i++) message_pack(&warnings.phrases[i]->base, out);
}

/* K, T3: what the first player is told does not change with the seed or the others' secrets. */
static void check_secrets(play_t *play, const hunt_order_t *order) {
    hunt_t other = play->game;
    other.seed.bytes[0]++;
    for (unsigned seat = 1; seat < other.player_count; seat++) {
        hunt_player_t *player = &other.players[seat];
        for (power_set_t rest = player->powers; rest;) {
            power_t power = powers_pop(&rest);
            other.off_through[power] = other.last_round;
            other.uses[power]++;
        }
        other.spoiled ^= player->powers;
        player->hand = (hand_t){{3, 1, 4}};
        player->moves = (move_cards_t){0};
        player->score += 70;
    }
    buffer_t told[2] = {0};
    append_seen(play, &play->game, order, &told[0]);
    append_seen(play, &other, order, &told[1]);
    CHECK(play,
          told[0].size == told[1].size && memcmp(told[0].data, told[1].data, told[0].size) == 0);
    buffer_fini(&told[0]);
    buffer_fini(&told[1]);
}

static void play_round(play_t *play) {
    if (draw(play, 2)) try_trade(play);
    hunt_order_t orders[HUNT_PLAYERS_MAX] = {0};
    const char *ends[HUNT_PLAYERS_MAX] = {0};
    for (unsigned seat = 0; seat < play->game.player_count; seat++) {
        ends[seat] = draw_order(play, seat, &orders[seat]);
        if (play->checks_phrases) check_order_phrases(play, seat, &orders[seat]);
    }
    if (draw(play, 4) == 0) check_secrets(play, &orders[0]);
    const Hap__V1__Forecast *forecast = hunt_forecast(&play->game, 0, &orders[0], &play->arena);
    hunt_t before;
    memcpy(&before, &play->game, sizeof before);
    rules_log_t log = {.arena = &play->arena};
    CHECK(play, hunt_update(&play->game, orders, NULL, &log, NULL) == STATUS_OK);
    for (unsigned seat = 0; seat < play->game.player_count; seat++) {
        CHECK(play, !ends[seat] || ends[seat] == square_name(play->game.players[seat].at));
    }
    size_t foreseen = 0;
    while (foreseen < forecast->n_to &&
           forecast->to[foreseen] != square_name(play->game.players[0].at))
        foreseen++;
    CHECK(play, foreseen < forecast->n_to);
    check_invariants(play);
    check_points_are_explained(play, &before, &log);
    check_lines(play, &log);
    check_replay(play, &before, orders);
    arena_reset(&play->arena);
}

static void play_game(play_t *play) {
    random_init(&play->random, &(seed_t){{3}}, play->number, PURPOSE_BOT, 0);
    start_game(play);
    check_invariants(play);
    for (int round = 1; round <= HUNT_ROUNDS_STANDARD; round++) play_round(play);
    CHECK(play, play->game.phase == HUNT_FINISHED);
    arena_fini(&play->arena);
}

/* Rules: G1, G5, B1, B4, D3, U1, K, T3. */
static void random_games_keep_the_invariants(void **state) {
    (void)state;
    for (unsigned number = 0; number < (getenv("HAP_LONG") ? 50000 : 2000); number++)
        play_game(&(play_t){.number = number});
}

static void every_text_is_the_rendering_of_its_key_and_params(void **state) {
    (void)state;
    for (unsigned number = 0; number < 300; number++) {
        play_t play = {.number = number, .checks_phrases = true};
        play_game(&play);
        CHECK(&play, play.phrases_checked > 2U * HUNT_ROUNDS_STANDARD * play.game.player_count);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_games_keep_the_invariants),
        cmocka_unit_test(every_text_is_the_rendering_of_its_key_and_params),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
