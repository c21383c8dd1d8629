/* What cases cannot show of Hap Hunt: refusals, warnings, who is told what, and distributions. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <string.h>

#include "clients/cli/offline/scenario.h"
#include "common/base/memory.h"
#include "common/json/json.h"
#include "common/rules/hunt/hunt.h"
#include "tests/support/tally.h"

#define ANN "'name': 'ann', 'at': 'B2', 'cardinals': ['SE'], 'moves': [1, 2, 3, 3]"
#define BOB "'name': 'bob', 'at': 'F1', 'cardinals': ['SW'], 'moves': [1]"
#define TABLE(ann, bob) "{'players': [{" ANN ann "}, {" BOB bob "}]}"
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

/* The lines that `viewer` may see of an update. */
static char *seen_by(const char *viewer, const char *position, const char *ann, const char *bob) {
    hunt_t game = game_of(position);
    hunt_order_t orders[HUNT_PLAYERS_MAX] = {order_of(&game, ann), order_of(&game, bob)};
    rules_log_t log = {.arena = &arena};
    assert_int_equal(hunt_update(&game, orders, NULL, &log, NULL), STATUS_OK);
    char *text = "";
    for (size_t i = 0; i < log.n_lines; i++) {
        const Hap__V1__LogLine *line = log.lines[i];
        bool is_seen = viewer ? line->secret && strcmp(line->player, viewer) == 0 : !line->secret;
        if (is_seen) text = arena_printf(&arena, "%s%s %s\n", text, line->kind, line->text);
    }
    return text;
}

/* Rules: V3. */
static void illegal_orders_are_refused_with_the_reason(void **state) {
    (void)state;
    static const char *const rows[][3] = {
        {TABLE("", ""), "{'direction': 'up', 'moves': [1]}",
         "no cardinal card held shows N; order E 1, S 1"},
        {TABLE("", ""), "{'direction': 'S', 'moves': [4]}", "not held (held: 1, 2, 3, 3)"},
        {TABLE("", ""), "{'direction': 'South-East', 'moves': [1]}", "needs movement-4"},
        {TABLE("", ""), "{'direction': 'S', 'moves': [1], 'stay': true}", "not both"},
        {TABLE("", ""), "{'stay': true, 'attack': ' BOB '}", "needs a landing on space 6"},
        {TABLE("", ""), "{}", "the order is empty"},
        {TABLE(", 'powers': ['movement-5']", ""), "{'direction': 'E', 'moves': [2, 3]}",
         "E 5 from B2 leaves the board"},
        {TABLE(", 'powers': ['card-1']", ""), "{'stay': true, 'square': 'circle-red-black'}",
         "CRB is not in the hand"},
        {TABLE(", 'powers': ['card-1', 'card-2', 'card-3']", ""), "{'direction': 'S'}",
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
        {"{'given': " TABLE(", 'cards': ['TRB*']", "") "}", "given.players[0].cards: "},
        {"{'given': " TABLE("", ", 'score': 0.25") "}", "given.players[1].score: "},
        {"{'given': " TABLE(", 'powers': ['card-1']", ", 'powers': ['CARD-1']") "}", "one copy"},
        {"{'given': " TABLE("",
                            "") ", 'rounds': [{'orders': [{'player': 'ann', 'direction': 'X'}]}]}",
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
        seen_by(NULL, TABLE("", ""), stay, stay),
        seen_by(NULL,
                TABLE(", 'powers': ['movement-5', 'bonus-5'], 'cards': ['TRB', 'TRB', 'TRB']", ""),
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
    size_t count;
    char **warnings = hunt_trade_warnings(&game, &trade, 0, &order, &arena, &count);
    assert_int_equal(count, 4);
    assert_contains(warnings[0], "order is spoiled");
    assert_contains(warnings[1], "overpowered");
    assert_contains(warnings[2], "will jam");
    assert_contains(warnings[3], "spoils bonus-2");
}

/* Rules: openTomes, D4. */
static void a_tome_is_taken_only_if_open_and_wins_unseen(void **state) {
    (void)state;
    hunt_t game = game_of("{'phase': 'pregame', 'players': [{'name': 'ann'}, {'name': 'bob'}]}");
    assert_int_equal(hunt_take_tome(&game, 0, NULL), STATUS_FAILED_PRECONDITION);
    game.open_tomes = true;
    assert_int_equal(hunt_take_tome(&game, 0, NULL), STATUS_OK);
    hunt_close_pregame(&game);
    assert_int_equal(hunt_take_tome(&game, 1, NULL), STATUS_FAILED_PRECONDITION);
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
        cmocka_unit_test(a_trade_warns_of_what_it_does),
        cmocka_unit_test(a_tome_is_taken_only_if_open_and_wins_unseen),
        cmocka_unit_test(random_moves_and_cards_follow_their_odds),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    arena_fini(&arena);
    return failed;
}
