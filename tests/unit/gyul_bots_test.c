/* The three levels of bot in the race, on their own clocks and in the duel. */
#include <stdlib.h>

#include "common/games/gyul/bot_plan.h"
#include "common/match/seats.h"
#include "tests/support/sandbox.h"

typedef struct {
    const char *title;
    const char *game;
    const char *settings;
} form_t;

static const form_t RACE = {"the race", "gyul-hap", ""};
static const form_t OWN_CLOCK = {"own clocks", "gyul-hap", "'gyulRules':{'windowSeconds':86400},"};
static const form_t DUEL = {"the duel", "gyul-duel", ""};

static unsigned match_count(void) {
    const char *is_long = getenv("HAP_LONG");
    return is_long && *is_long == '1' ? 1000 : 12;
}

static sandbox_t *play(const form_t *form, const char *settings, unsigned seed, bot_kind_t first,
                       bot_kind_t second) {
    sandbox_t *s = sandbox_open(
        form->game, "%s%s'seed':'%u','seats':[{'name':'ann','bot':'%s'},{'name':'bob','bot':'%s'}]",
        form->settings, settings, seed, seats_bot_name(first), seats_bot_name(second));
    /* That is well inside a window, which so must have closed because the bots had finished. */
    sandbox_wait(s, INT64_C(4) * 3600 * SECOND_MS);
    assert_string_equal(sandbox_view(s, AS_HOST)->phase, "finished");
    return s;
}

static void each_level_beats_the_one_below(const form_t *form) {
    for (bot_kind_t kind = BOT_GREEDY; kind < BOT_KIND_COUNT; kind++) {
        unsigned wins = 0, matches = match_count();
        double scores[2] = {0};
        for (unsigned seed = 0; seed < matches; seed++) {
            sandbox_t *s = play(form, "", seed, kind, kind - 1);
            Hap__V1__Standing **standings = sandbox_view(s, AS_HOST)->standings;
            bool has_won = strcmp(standings[0]->name, "ann") == 0;
            wins += has_won;
            scores[0] += standings[!has_won]->score;
            scores[1] += standings[has_won]->score;
            sandbox_destroy(&s);
        }
        print_message("%s: %s beat %s in %u of %u, by %.1f points to %.1f\n", form->title,
                      seats_bot_name(kind), seats_bot_name(kind - 1), wins, matches,
                      scores[0] / matches, scores[1] / matches);
        assert_true(wins >= matches * 3 / 4);
    }
}

static void levels_differ_in_the_race(void **state) {
    (void)state;
    each_level_beats_the_one_below(&RACE);
}

static void levels_differ_on_their_own_clocks(void **state) {
    (void)state;
    each_level_beats_the_one_below(&OWN_CLOCK);
}

static void levels_differ_in_the_duel(void **state) {
    (void)state;
    each_level_beats_the_one_below(&DUEL);
}

static void a_bot_never_lets_its_turn_run_out(void **state) {
    (void)state;
    for (unsigned seed = 0; seed < 6; seed++) {
        sandbox_t *s = play(&DUEL, seed % 2 ? "'phaseLengths':{'turn':3}," : "", seed,
                            seed % BOT_KIND_COUNT, BOT_EXPERT);
        for (size_t i = 0; i < s->n_log; i++)
            assert_int_not_equal(s->log[i]->command_case, COMMAND(TIMED_OUT));
        sandbox_destroy(&s);
    }
}

static unsigned differing_traits(const gyul_board_t *board, gyul_triple_t hap) {
    card_t one = board->symbols[__builtin_ctz(hap)];
    card_t other = board->symbols[__builtin_ctz(hap & (hap - 1))];
    return (one / 9 != other / 9) + (one / 3 % 3 != other / 3 % 3) + (one % 3 != other % 3);
}

static bool is_hap(const gyul_board_t *board, gyul_triple_t triple) {
    for (unsigned i = 0; i < board->hap_count; i++)
        if (board->haps[i] == triple) return true;
    return false;
}

static void haps_whose_traits_all_differ_take_longer_and_are_missed_more(void **state) {
    (void)state;
    enum { BOARDS = 2000 };
    seed_t seed = seed_from_text("plans");
    for (bot_kind_t kind = 0; kind < BOT_KIND_COUNT; kind++) {
        double haps[4] = {0}, spot_ms[4] = {0}, overlooked[4] = {0}, board_ms = 0, slips = 0;
        for (unsigned round = 0; round < BOARDS; round++) {
            gyul_board_t board;
            random_t random;
            gyul_board_draw(&board, &seed, round, 0);
            sandbox_random(&random, round);
            bot_plan_t plan = bot_plan_draw(&board, kind, &random);
            unsigned found = 0;
            for (size_t i = 0; i < plan.count; i++) {
                bot_step_t step = plan.steps[i];
                board_ms += step.think_ms;
                if (!is_hap(&board, step.answer)) {
                    slips += step.answer != GYUL_CALL;
                    continue;
                }
                unsigned differing = differing_traits(&board, step.answer);
                found++;
                haps[differing]++;
                spot_ms[differing] += step.think_ms;
                overlooked[differing] += i > plan.first_gyul;
            }
            assert_int_equal(found, board.hap_count);
            assert_int_equal(plan.steps[plan.count - 1].answer, GYUL_CALL);
        }
        print_message("%s: %.0f s and %.2f wrong triples a board\n", seats_bot_name(kind),
                      board_ms / BOARDS / SECOND_MS, slips / BOARDS);
        assert_true(slips > 0);
        for (unsigned differing = 2; differing <= 3; differing++) {
            unsigned fewer = differing - 1;
            assert_true(spot_ms[differing] / haps[differing] > spot_ms[fewer] / haps[fewer] * 1.2);
            assert_true(overlooked[differing] / haps[differing] > overlooked[fewer] / haps[fewer]);
        }
    }
}

static void without_verdicts_a_bot_does_not_learn_that_its_gyul_was_wrong(void **state) {
    (void)state;
    unsigned wrong = 0;
    for (unsigned seed = 0; seed < 8; seed++) {
        sandbox_t *s =
            play(&RACE, "'gyulRules':{'verdictsAtEnd':true},", seed, BOT_RANDOM, BOT_RANDOM);
        const Hap__V1__GetHistoryResponse *round = CALL(s, AS_HOST, "GetHistory", "'round':1");
        const Hap__V1__PlayerSheet *sheet = round->sheets[0];
        for (size_t i = 0; i < sheet->n_verdicts; i++)
            assert_int_equal(strcmp(sheet->verdicts[i]->answer, "GYUL") == 0,
                             i + 1 == sheet->n_verdicts);
        wrong += sheet->n_missed > 0;
        sandbox_destroy(&s);
    }
    assert_true(wrong > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(levels_differ_in_the_race),
        cmocka_unit_test(levels_differ_on_their_own_clocks),
        cmocka_unit_test(levels_differ_in_the_duel),
        cmocka_unit_test(a_bot_never_lets_its_turn_run_out),
        cmocka_unit_test(haps_whose_traits_all_differ_take_longer_and_are_missed_more),
        cmocka_unit_test(without_verdicts_a_bot_does_not_learn_that_its_gyul_was_wrong),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
