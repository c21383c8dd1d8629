/* What cases cannot show of Hap Hunt: refusals, warnings, who is told what, and distributions. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <string.h>

#include "clients/cli/offline/scenario.h"
#include "common/base/memory.h"
#include "common/games/hunt/rules/hunt.h"
#include "common/json/json.h"
#include "tests/support/tally.h"

#define ANN "'name': 'ann', 'at': 'B2', 'cardinals': ['SE'], 'moves': [1, 2, 3, 3]"
#define BOB "'name': 'bob', 'at': 'F1', 'cardinals': ['SW'], 'moves': [1]"
#define POSITION(ann, bob) "{'players': [{" ANN ann "}, {" BOB bob "}]}"
#define assert_contains(text, part)                                                                \
    if (!strstr(text, part)) fail_msg("\"%s\" lacks \"%s\"", text, part)

static arena_t arena;

/* JSON with single quotes. */
static void *read_message(const ProtobufCMessageDescriptor *descriptor, const char *text) {
    char *json = arena_string(&arena, text);
    for (char *quote = json; (quote = strchr(quote, '\''));) *quote = '"';
    void *message = NULL;
    problem_t problem;
    if (json_read(&arena, descriptor, (bytes_t){(uint8_t *)json, strlen(json)}, &message,
                  &problem)) {
        fail_msg("%s", problem.text);
    }
    return message;
}

static hunt_t game_of(const char *position) {
    hunt_t game;
    assert_int_equal(hunt_from_position(&game,
                                        read_message(&hap__v1__position__descriptor, position),
                                        &(seed_t){0}, NULL),
                     STATUS_OK);
    return game;
}

static hunt_order_t order_of(const hunt_t *game, const char *text) {
    hunt_order_t order;
    assert_int_equal(
        hunt_order_parse(game, read_message(&hap__v1__order__descriptor, text), &order, NULL),
        STATUS_OK);
    return order;
}

/* The lines of an update that `viewer` may see, as JSON, so that their params count too. */
static char *seen_by(const char *viewer, const char *position, const char *ann, const char *bob) {
    hunt_t game = game_of(position);
    hunt_order_t orders[HUNT_PLAYERS_MAX] = {order_of(&game, ann), order_of(&game, bob)};
    rules_log_t log = {.arena = &arena};
    assert_int_equal(hunt_update(&game, orders, NULL, &log, NULL), STATUS_OK);
    char *text = "";
    for (size_t i = 0; i < log.n_lines; i++) {
        const Hap__V1__LogLine *line = log.lines[i];
        bool is_seen = viewer ? line->secret && strcmp(line->player, viewer) == 0 : !line->secret;
        buffer_t json = {0};
        if (is_seen) json_write(&line->base, 0, &json);
        text = arena_printf(&arena, "%s%s", text, buffer_text(&json));
        buffer_fini(&json);
    }
    return text;
}

/* Rules: V3. */
static void illegal_orders_are_refused_with_the_reason(void **state) {
    (void)state;
    static const char *const rows[][3] = {
        {POSITION("", ""), "{'direction': 'up', 'moves': [1]}",
         "no cardinal card held shows N; order E 1, S 1"},
        {POSITION("", ""), "{'direction': 'S', 'moves': [4]}", "not held (held: 1, 2, 3, 3)"},
        {POSITION("", ""), "{'direction': 'South-East', 'moves': [1]}", "needs movement-4"},
        {POSITION("", ""), "{'direction': 'S', 'moves': [1], 'stay': true}", "not both"},
        {POSITION("", ""), "{'stay': true, 'attack': ' BOB '}", "needs a landing on space 6"},
        {POSITION("", ""), "{}", "the order is empty"},
        {POSITION(", 'powers': ['movement-5']", ""), "{'direction': 'E', 'moves': [2, 3]}",
         "E 5 from B2 leaves the board"},
        {POSITION(", 'powers': ['card-1']", ""), "{'stay': true, 'square': 'circle-red-black'}",
         "CRB is not in the hand"},
        {POSITION(", 'powers': ['card-1', 'card-2', 'card-3']", ""), "{'direction': 'S'}",
         "names no move card"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        hunt_t game = game_of(rows[i][0]);
        hunt_order_t order = order_of(&game, rows[i][1]);
        problem_t problem;
        assert_int_not_equal(hunt_order_check(&game, 0, &order, &problem), STATUS_OK);
        assert_contains(problem.text, rows[i][2]);
    }
}

static void bad_scenarios_name_the_field(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"{'game': 'chess'}", "game: "},
        {"{'given': {'players': [{" ANN "}]}}", "given.players: Hap Hunt needs 2 to 6"},
        {"{'given': {'players': [{" ANN "}, {" ANN "}]}}", "given.players[1].name: "},
        {"{'given': " POSITION(", 'cards': ['TRB*']", "") "}", "given.players[0].cards: "},
        {"{'given': " POSITION("", ", 'score': 0.25") "}", "given.players[1].score: "},
        {"{'given': " POSITION(", 'powers': ['card-1']", ", 'powers': ['CARD-1']") "}", "one copy"},
        {"{'given': " POSITION(
             "", "") ", 'rounds': [{'orders': [{'player': 'ann', 'direction': 'X'}]}]}",
         "rounds[0].orders[0].direction: "},
        {"{'game': 'gyul-hap', 'given': {'players': [{'name': 'ann'}]}, 'rounds': [{}]}",
         "rounds[0].symbols: "},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        problem_t problem;
        adjudication_t output = {{.arena = &arena}};
        const Hap__V1__Scenario *scenario =
            read_message(&hap__v1__scenario__descriptor, rows[i][0]);
        assert_int_equal(adjudicate_scenario(scenario, &output, &problem), STATUS_INVALID_ARGUMENT);
        assert_contains(problem.text, rows[i][1]);
    }
}

/* Rules: K, V6. */
static void public_lines_hide_why_and_victims_learn_no_name(void **state) {
    (void)state;
    const char *stay = "{'stay': true}";
    assert_string_equal(
        seen_by(NULL, POSITION("", ""), stay, stay),
        seen_by(
            NULL,
            POSITION(", 'powers': ['movement-5', 'bonus-5'], 'cards': ['TRB', 'TRB', 'TRB']", ""),
            "{'direction': 'E', 'moves': [3, 3]}", "{'direction': 'N', 'moves': [1]}"));
    const char *told =
        seen_by("bob",
                "{'players': [{'name': 'ann', 'at': 'F3', 'landedOn': 6, 'cardinals': ['NE'], "
                "'moves': [2], "
                "'powers': ['interaction-1', 'interaction-2']}, {" BOB
                ", 'cards': ['CGW'], 'powers': ['card-1']}]}",
                "{'direction': 'N', 'moves': [2], 'attack': 'bob', 'disable': 'card-1'}", stay);
    assert_contains(told, "loses 2 to space 6");
    assert_contains(told, "robbed of CGW");
    assert_contains(told, "card-1 is off through round 4");
    assert_null(strstr(told, "ann"));
}

/* Rules: K. */
static void only_its_holder_learns_the_power_behind_a_line(void **state) {
    (void)state;
    const char *position =
        "{'round': 6, 'board': [{'at': 'B3', 'card': 'CRB'}], 'players': [{" ANN
        ", 'cards': ['TRB', 'TRB', 'TRB'], 'powers': ['card-5', 'restriction-5']}, {" BOB "}]}";
    const char *south = "{'direction': 'S', 'moves': [1]}";
    const char *public = seen_by(NULL, position, south, south);
    assert_contains(public, "hunt.collect.left");
    assert_null(strstr(public, "power"));
    assert_contains(seen_by("ann", position, south, south), "\"power\":\"card-5\"");
}

static void a_refusal_has_a_key_and_names_its_field(void **state) {
    (void)state;
    static const char *const rows[][3] = {
        {"{'direction': 'N', 'moves': [1]}", "hunt.order.illegal", "direction"},
        {"{'direction': 'S', 'moves': [4]}", "hunt.order.illegal", "moves"},
        {"{'stay': true, 'takeMove': 2}", "hunt.extra.needs-power", "takeMove"},
        {"{}", "hunt.order.empty", ""},
    };
    hunt_t game = game_of(POSITION("", ""));
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        hunt_order_t order = order_of(&game, rows[i][0]);
        problem_t problem;
        assert_int_not_equal(hunt_order_check(&game, 0, &order, &problem), STATUS_OK);
        assert_string_equal(problem.key, rows[i][1]);
        assert_string_equal(problem.field, rows[i][2]);
    }
}

/* Stored matches depend on the numbers of version 1, and the refusal of an unknown power on the ids
 * of each category counting up from 1. */
static void powers_keep_their_numbers_and_count_up_in_each_category(void **state) {
    (void)state;
    static const char *const categories[] = {"card", "movement", "bonus", "restriction",
                                             "interaction"};
    assert_int_equal(powers_in_version(1), (1 << 25) - 1);
    assert_int_equal(powers_in_version(hunt_rules_version()), powers_all());
    size_t count;
    Hap__V1__PowerInfo **infos = power_infos(&arena, &count);
    for (size_t power = 0; power < count; power++) {
        if (power < 25) assert_string_equal(infos[power]->category, categories[power / 5]);
        unsigned before =
            powers_count(powers_categories(power_bit(power)) & (power_bit(power) - 1));
        assert_string_equal(infos[power]->id,
                            arena_printf(&arena, "%s-%u", infos[power]->category, before + 1));
        assert_true(infos[power]->title[0] && infos[power]->text[0]);
    }
}

static void an_unknown_power_is_refused_with_those_that_exist(void **state) {
    (void)state;
    power_t power = 0;
    problem_t problem;
    power_set_t known = powers_in_version(1);
    assert_int_equal(power_parse_among(known, "bonus-6", &power, &problem),
                     STATUS_INVALID_ARGUMENT);
    assert_contains(problem.text, "a number from 1 to 5");
    assert_int_equal(power_parse_among(known, " Bonus-5", &power, NULL), STATUS_OK);
    assert_int_equal(power_parse_among(known & ~power_bit(power), "bonus-5", &power, &problem),
                     STATUS_INVALID_ARGUMENT);
    assert_contains(problem.text, "movement-1 to movement-5, bonus-1 to bonus-4, ");
}

static void merging_replaces_what_belongs_together(void **state) {
    (void)state;
    /* The order, a part to clear, what to set, and the result. */
    static const char *const rows[][4] = {
        {"{'direction': 'S', 'moves': [1], 'attack': 'bob'}", "", "{'stay': true}",
         "{'stay': true, 'attack': 'bob'}"},
        {"{'bonusMove': 2}", "", "{'bonusCard': 'SRB'}", "{'bonusCard': 'SRB'}"},
        {"{'takePower': 'bonus-3', 'chosenCard': 'SRB'}", "", "{'takePower': 'card-2'}",
         "{'takePower': 'card-2'}"},
        {"{'takePower': 'bonus-3', 'chosenCard': 'SRB'}", "TakePower", "{'keepMoves': true}",
         "{'keepMoves': true}"},
        {"{'transformFrom': 'SRB', 'transformTo': 'CRB'}", "transformTo", "{'shuffle': ['CGW']}",
         "{'shuffle': ['CGW']}"},
    };
    hunt_t game = game_of(POSITION("", ""));
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        hunt_order_t order = order_of(&game, rows[i][0]);
        hunt_order_t set = order_of(&game, rows[i][2]);
        hunt_order_t wanted = order_of(&game, rows[i][3]);
        order.parts &= ~order_parts_with_dependants(order_part_named(rows[i][1]));
        hunt_order_merge(&order, &set);
        assert_memory_equal(&order, &wanted, offsetof(hunt_order_t, shuffle) + sizeof(hand_t));
    }
}

static void a_replay_plays_what_admission_would_refuse(void **state) {
    (void)state;
    Hap__V1__HouseRules house = HAP__V1__HOUSE_RULES__INIT;
    hunt_setup_t setup = {.rules_version = 1,
                          .player_count = 2,
                          .names = {"ann\t", "a name that is longer than 32 characters"},
                          .house_rules = &house};
    setup.spaces = hunt_setup_spaces(&setup, &arena, &setup.n_spaces);
    assert_int_equal(setup.n_spaces, SPACE_COUNT);
    hunt_t game;
    house.rounds = UINT8_MAX + 1;
    assert_int_equal(hunt_start(&game, &setup, NULL), STATUS_INVALID_ARGUMENT);
    house.rounds = UINT8_MAX;
    assert_int_equal(hunt_setup_check(&setup, NULL), STATUS_INVALID_ARGUMENT);
    assert_int_equal(hunt_start(&game, &setup, NULL), STATUS_OK);
    assert_string_equal(game.players[1].name, setup.names[1]);
    hunt_close_pregame(&game);
    while (game.phase == HUNT_DRAFT)
        hunt_close_draft(&game, (power_set_t[HUNT_PLAYERS_MAX]){0}, NULL, NULL);
    hunt_close_placement(&game, (hunt_start_t[HUNT_PLAYERS_MAX]){0}, NULL);
    for (unsigned round = 1; round <= UINT8_MAX; round++) {
        assert_int_equal(game.round, round);
        assert_int_equal(hunt_update(&game, (hunt_order_t[HUNT_PLAYERS_MAX]){0}, NULL, NULL, NULL),
                         STATUS_OK);
    }
    assert_int_equal(game.phase, HUNT_FINISHED);
}

static void a_trade_warns_of_what_it_does(void **state) {
    (void)state;
    hunt_t game = game_of("{'round': 15, 'players': [{" ANN ", 'powers': ['card-5']}, {" BOB "}]}");
    hunt_order_t order = order_of(&game, "{'direction': 'S', 'moves': [2]}");
    hunt_trade_t trade;
    assert_int_equal(
        hunt_trade_parse(&game,
                         read_message(&hap__v1__trade__descriptor,
                                      "{'from': 'ann', 'to': 'bob', 'give': {'moves': [2]}, "
                                      "'take': {'powers': ['bonus-2', 'restriction-2']}}"),
                         &trade, NULL),
        STATUS_OK);
    phrases_t warnings = hunt_trade_warnings(&game, &trade, 0, &order, &arena);
    assert_int_equal(warnings.count, 4);
    assert_contains(warnings.texts[0], "order is spoiled");
    assert_contains(warnings.texts[1], "overpowered");
    assert_contains(warnings.texts[2], "will jam");
    assert_contains(warnings.texts[3], "spoils bonus-2");
}

/* Rules: openTomes, D4. */
static void a_tome_is_taken_only_if_open_and_wins_unseen(void **state) {
    (void)state;
    hunt_t game = game_of("{'phase': 'pregame', 'players': [{'name': 'ann'}, {'name': 'bob'}]}");
    assert_int_equal(hunt_tome_check(&game, 0, NULL), STATUS_FAILED_PRECONDITION);
    game.open_tomes = true;
    assert_int_equal(hunt_tome_check(&game, 0, NULL), STATUS_OK);
    game.players[0].tome = true;
    assert_int_equal(hunt_tome_check(&game, 0, NULL), STATUS_FAILED_PRECONDITION);
    hunt_close_pregame(&game);
    assert_int_equal(hunt_tome_check(&game, 1, NULL), STATUS_FAILED_PRECONDITION);
    size_t count;
    assert_null(hunt_board_spaces(&game, &arena, &count));
    hunt_draft_result_t result;
    power_set_t picks[HUNT_PLAYERS_MAX] = {1 | 1 << 5, 1 | 1 << 6};
    hunt_close_draft(&game, picks, &result, NULL);
    assert_int_equal(result.taken, picks[0] | picks[1]);
    assert_int_equal(result.contested, 0);
}

/* Rules: V4, S4, S5. */
static void random_moves_and_cards_follow_their_odds(void **state) {
    (void)state;
    const hunt_t given =
        game_of("{'players': [{'name': 'ann', 'at': 'A2', 'cardinals': ['SE', 'EW'], 'moves': [1, "
                "2, 3, 3]}, "
                "{'name': 'bob', 'at': 'B6', 'cardinals': ['NE'], 'moves': [1]}, "
                "{'name': 'cy', 'at': 'D2', 'cardinals': ['NE'], 'moves': [1, 4]}]}");
    hunt_order_t north = order_of(&given, "{'direction': 'N', 'moves': [1]}");
    hunt_order_t orders[HUNT_PLAYERS_MAX] = {{0}, north, north};
    tally_t triples = {0};
    tally_t cards = {0};
    tally_t moves = {0};
    for (int i = 0; i < 6000; i++) {
        hunt_t game = given;
        game.seed = (seed_t){{i & 0xff, i >> 8}};
        assert_int_equal(hunt_update(&game, orders, NULL, NULL, NULL), STATUS_OK);
        /* Two cards show east, and there are two 3s: each square is shared among its triples. */
        int column = game.players[0].at % BOARD_SIDE;
        int distance = column + game.players[0].at / BOARD_SIDE - 1;
        int share = i % ((column ? 2 : 1) * (distance == 3 ? 2 : 1));
        triples.counts[(column ? 16 : 0) + distance * 4 + share]++;
        for (int face = 0; face < FACE_COUNT; face++)
            cards.counts[face] += game.players[1].hand.count[face];
        for (int value = 1; value <= 3; value++)
            moves.counts[value] += game.players[2].moves.count[value];
    }
    assert_true(tally_is_uniform(&triples, 12));
    assert_true(tally_is_uniform(&cards, FACE_COUNT));
    assert_true(tally_is_uniform(&moves, 3));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(illegal_orders_are_refused_with_the_reason),
        cmocka_unit_test(bad_scenarios_name_the_field),
        cmocka_unit_test(public_lines_hide_why_and_victims_learn_no_name),
        cmocka_unit_test(only_its_holder_learns_the_power_behind_a_line),
        cmocka_unit_test(a_refusal_has_a_key_and_names_its_field),
        cmocka_unit_test(powers_keep_their_numbers_and_count_up_in_each_category),
        cmocka_unit_test(an_unknown_power_is_refused_with_those_that_exist),
        cmocka_unit_test(merging_replaces_what_belongs_together),
        cmocka_unit_test(a_replay_plays_what_admission_would_refuse),
        cmocka_unit_test(a_trade_warns_of_what_it_does),
        cmocka_unit_test(a_tome_is_taken_only_if_open_and_wins_unseen),
        cmocka_unit_test(random_moves_and_cards_follow_their_odds),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    arena_fini(&arena);
    return failed;
}
