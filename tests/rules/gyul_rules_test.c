/* Gyul! Hap!: boards, answers and the winner. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/games/gyul/rules/gyul.h"
#include "tests/support/tally.h"

static void count_boards(card_t *symbols, int place, unsigned *census) {
    if (place == GYUL_SYMBOLS) {
        gyul_board_t board;
        gyul_board_init(&board, symbols);
        census[board.hap_count]++;
        return;
    }
    for (int symbol = place ? symbols[place - 1] + 1 : 0; symbol < FACE_COUNT; symbol++) {
        symbols[place] = symbol;
        count_boards(symbols, place + 1, census);
    }
}

/* Rules: Y1. */
static void the_census_of_all_boards_is_right(void **state) {
    (void)state;
    static const unsigned expected[GYUL_HAPS_MAX + 1] = {
        2106, 227448, 812916, 1550952, 1337310, 657072, 92664, 0, 6318, 0, 0, 0, 39};
    unsigned census[GYUL_HAPS_MAX + 1] = {0};
    card_t symbols[GYUL_SYMBOLS];
    count_boards(symbols, 0, census);
    assert_memory_equal(census, expected, sizeof expected);
}

/* Rules: Y2. */
static void boards_are_drawn_uniformly(void **state) {
    (void)state;
    seed_t seed = seed_from_text("boards");
    tally_t places[GYUL_SYMBOLS] = {0};
    for (uint32_t i = 0; i < 8100; i++) {
        gyul_board_t board;
        gyul_board_draw(&board, &seed, i / 3, i % 3);
        for (int place = 0; place < GYUL_SYMBOLS; place++) {
            assert_null(memchr(board.symbols, board.symbols[place], place));
            places[place].counts[board.symbols[place]]++;
        }
    }
    for (int place = 0; place < GYUL_SYMBOLS; place++) {
        assert_true(tally_is_uniform(&places[place], FACE_COUNT));
    }
}

static void assert_read_as(const char *typed, const char *expected) {
    gyul_answers_t answers;
    problem_t problem;
    if (gyul_answers_parse(typed, &answers, &problem) != STATUS_OK)
        fail_msg("%s: %s", typed, problem.text);
    buffer_t text = {0};
    for (size_t i = 0; i < answers.count; i++)
        buffer_printf(&text, "%s ", gyul_answer_text(answers.answers[i]).text);
    assert_string_equal(buffer_text(&text), expected);
    buffer_fini(&text);
}

/* Rules: Y6. */
static void answers_are_read_as_typed(void **state) {
    (void)state;
    static const char *const read[][2] = {
        {"3 5 2", "235 "},
        {"352", "235 "},
        {"3,5,2", "235 "},
        {"3-5-2", "235 "},
        {"[3, 5, 2]", "235 "},
        {"HAP 3 5 2", "235 "},
        {"합352", "235 "},
        {"３　５，２", "235 "},
        {"GYUL", "GYUL "},
        {" gyul! ", "GYUL "},
        {"Gyeol", "GYUL "},
        {"결!", "GYUL "},
        {"\u1112\u1161\u11b8 352 \u1100\u1167\u11af", "235 GYUL "},
        {"123456;7 8 9\r\ngyul", "123 456 789 GYUL "},
    };
    static const char *const refused[] = {"1 1 2", "1 2", "0 1 2",      "1 2 3 4",   "hello",   "",
                                          " ,",    "hap", "1 2 gyul 3", "123 gyuls", "123 \xff"};
    gyul_answers_t answers;
    for (size_t i = 0; i < COUNT_OF(read); i++) assert_read_as(read[i][0], read[i][1]);
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        assert_int_equal(gyul_answers_parse(refused[i], &answers, NULL), STATUS_INVALID_ARGUMENT);
    }
}

/* Rules: Y6. */
static void p1_the_markers_of_a_list_are_skipped(void **state) {
    (void)state;
    static const char *const read[][2] = {
        {"1. 357\n2. 468\n3. 129", "357 468 129 "},
        {"1) 357\r\n2) 4 6 8\r\n\r\n3) gyul\r\n", "357 468 GYUL "},
        {"9. 357\r  10.\t468 129", "357 468 129 "},
        {"１．　３５７\n２）　합 ４６８", "357 468 "},
        {"357\n2. 468", "357 468 "},
        {"1. 3. 5. 7", "357 "},
        /* The rest of these lines does not read whole, so they have no marker. */
        {"3. 5. 2.", "235 "},
        {"35. 2", "235 "},
        {"3. \n5. \n2. ", "235 "},
        {"357. 468", "357 468 "},
        /* One answer may be spaced in any way, and may have the lines to itself. */
        {"12 3", "123 "},
        {"1 23 456", "123 456 "},
        {"hap\n3\n5\n2\n", "235 "},
        {"hap: 352", "235 "},
        {"352: gyul", "235 GYUL "},
    };
    for (size_t i = 0; i < COUNT_OF(read); i++) assert_read_as(read[i][0], read[i][1]);
}

/* Rules: Y6. */
static void p1_no_answer_is_made_of_digits_that_do_not_belong_together(void **state) {
    (void)state;
    static const char *const refused[][2] = {
        {"2:15 357", "\"2:15\" has a colon"},
        {"357 ２：１５", "\"2:15\" has a colon"},
        {"3:5:2", "\"3:5\" has a colon"},
        {"2 : 15", "\"2 : 15\" has a colon"},
        {"1 234", "\"1\" is left over"},
        {"1 234 56", "\"1\" is left over"},
        {"1 234567 89", "\"1\" is left over"},
        {"1.357\n2.468\n3.129", "\"1\" is left over"},
        {"1. 357 2. 468 3. 129", "\"2\" is left over"},
        {"100. 357", "no symbol 0"},
        {"1. 357\n2. 468 thanks", "\"thanks\" is not an answer"},
        {"3 5\n2 468", "\"35\" is left over"},
        {"3\n5\n2\ngyul", "\"3\" is left over"},
        {"1 2 4 5\n7 8", "\"5\" is left over"},
        {"3 5\n1. 468\n2", "\"35\" is left over"},
    };
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        problem_t problem;
        status_t status = gyul_answers_parse(refused[i][0], &(gyul_answers_t){0}, &problem);
        assert_int_equal(status, STATUS_INVALID_ARGUMENT);
        if (!strstr(problem.text, refused[i][1])) fail_msg("%s: %s", refused[i][0], problem.text);
    }
}

/* Rules: Y10. */
static void only_the_tied_go_on_and_the_seed_is_fair(void **state) {
    (void)state;
    int32_t points[GYUL_PLAYERS_MAX] = {-3, -1, -1, 9, [49] = -1};
    gyul_seats_t tied = 6 | 1ULL << 49;
    assert_int_equal(gyul_leaders(points, tied | 1), tied);
    assert_int_equal(gyul_leaders(points, tied | 8), 8);
    tally_t winners = {0};
    for (int i = 0; i < 3000; i++) {
        unsigned winner = gyul_draw_winner(&(seed_t){{i & 0xff, i >> 8}}, tied);
        assert_true(tied >> winner & 1);
        winners.counts[winner]++;
    }
    assert_true(tally_is_uniform(&winners, 3));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_census_of_all_boards_is_right),
        cmocka_unit_test(boards_are_drawn_uniformly),
        cmocka_unit_test(answers_are_read_as_typed),
        cmocka_unit_test(p1_the_markers_of_a_list_are_skipped),
        cmocka_unit_test(p1_no_answer_is_made_of_digits_that_do_not_belong_together),
        cmocka_unit_test(only_the_tied_go_on_and_the_seed_is_fair),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
