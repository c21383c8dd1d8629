/* Gyul! Hap!'s phases, clock and result. */
#include <string.h>

#include "common/base/format.h"
#include "common/match/limits.h"
#include "common/record/audit.h"
#include "tests/support/sandbox.h"

#define SECOND INT64_C(1000)

/* The nine stars hold twelve haps, 123 among them. */
#define STARS                                                                                      \
    "{'symbols':['star-red-black','star-red-grey','star-red-white','star-blue-black',"             \
    "'star-blue-grey','star-blue-white','star-green-black','star-green-grey','star-green-white']}"
#define ALL_HAPS "123 456 789 147 258 369 159 267 348 168 249 357"
#define ONE_ROUND                                                                                  \
    ",'gyulRules':{'rounds':1,'skipTest':true},'gyulBoards':[" STARS "," STARS "," STARS "]"

static const char *answer(sandbox_t *s, int who, const char *text) {
    uint32_t round = sandbox_view(s, AS_HOST)->round;
    const Hap__V1__SubmitAnswerResponse *reply =
        CALL(s, who, "SubmitAnswer", "'round':%u,'text':'%s'", round, text);
    return reply->verdicts[reply->n_verdicts - 1]->result;
}

/* Rules: Y3. */
static void a_test_round_comes_before_three_scored_ones(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("gyul-hap", "'seats':[{'name':'ann'}]");
    for (uint32_t round = 0; round <= 3; round++) {
        assert_phase(s, "break", round);
        assert_int_equal(sandbox_view(s, ANN)->n_symbols, 0);
        REFUSED(s, FAILED_PRECONDITION, "the break", ANN, "SubmitAnswer", "'round':%u,'text':'123'",
                round);
        sandbox_wait(s, 10 * SECOND);
        assert_phase(s, "round", round);
        assert_int_equal(match_owner(s->match), SERVICE_SCORING);
        assert_int_equal(sandbox_view(s, ANN)->n_symbols, 9);
        REFUSED(s, FAILED_PRECONDITION, "in a break", ANN, "SetReady", NO_FIELDS);
        assert_string_equal(answer(s, ANN, "gyul"), "early-gyul");
        assert_int_equal(sandbox_time_left(s), 300 * SECOND);
        sandbox_wait(s, 300 * SECOND);
        assert_float_equal(sandbox_view(s, ANN)->you->score, -2.0 * round, 0);
    }
    assert_string_equal(sandbox_json(s, sandbox_view(s, AS_HOST)->standings[0]),
                        "{'name':'ann','score':-6,'rank':1,'headOfHousehold':true}");
    sandbox_destroy(&s);
}

/* Rules: Y4, Y8, Y9. */
static void two_correct_gyuls_give_one_bonus_and_end_the_round(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("gyul-hap", TWO_SEATS ONE_ROUND);
    CALL(s, ANN, "SetReady", NO_FIELDS);
    CALL(s, BOB, "SetReady", NO_FIELDS);
    REFUSED(s, INVALID_ARGUMENT, "", ANN, "SubmitAnswer", "'round':1,'text':'123 hello'");
    assert_string_equal(answer(s, BOB, ALL_HAPS " gyul"), "first-gyul");
    assert_string_equal(answer(s, BOB, "124"), "closed");
    assert_int_equal(sandbox_view(s, BOB)->sheet->points, 16);
    assert_string_equal(sandbox_json(s, sandbox_view(s, ANN)->seats[BOB]), "{'name':'bob'}");
    assert_int_equal(sandbox_view(s, ANN)->n_standings, 0);
    assert_string_equal(answer(s, ANN, ALL_HAPS " 결"), "gyul");
    assert_phase(s, "finished", 1);
    assert_contains(sandbox_json(s, sandbox_view(s, AS_SPECTATOR)),
                    "'standings':[{'name':'bob','score':16,'rank':1,'headOfHousehold':true},"
                    "{'name':'ann','score':15,'rank':2}]");
    sandbox_destroy(&s);
}

/* Rules: Y8. */
static void without_early_closing_a_round_outlasts_the_last_gyul(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("gyul-hap", "'earlyClose':false," TWO_SEATS ONE_ROUND);
    sandbox_close(s);
    assert_string_equal(answer(s, BOB, ALL_HAPS " gyul"), "first-gyul");
    assert_string_equal(answer(s, ANN, ALL_HAPS " gyul"), "gyul");
    sandbox_wait(s, 300 * SECOND - 1);
    assert_phase(s, "round", 1);
    sandbox_wait(s, 1);
    assert_phase(s, "finished", 1);
    sandbox_destroy(&s);
}

/* Rules: Y8, Y9. */
static void with_verdicts_at_the_end_a_round_gives_receipts_and_runs_its_time(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("gyul-hap", TWO_SEATS
                                ",'gyulRules':{'verdictsAtEnd':true},'gyulBoards':[" STARS "]");
    sandbox_close(s);
    assert_string_equal(answer(s, ANN, ALL_HAPS " gyul"), "received");
    assert_string_equal(answer(s, BOB, "123 124"), "received");
    assert_string_equal(sandbox_json(s, sandbox_view(s, BOB)->sheet),
                        "{'verdicts':[{'answer':'123','result':'received'},"
                        "{'answer':'124','result':'received'}]}");
    assert_lacks(sandbox_json(s, sandbox_event(s, BOB, "answer")), "points");
    assert_false(sandbox_view(s, ANN)->ready || sandbox_view(s, ANN)->sheet->closed);
    sandbox_wait(s, 300 * SECOND);
    const Hap__V1__GyulResult *result = sandbox_view(s, BOB)->last_round;
    assert_true(result->n_haps == 12 && result->n_missed == 11);
    assert_string_equal(result->verdicts[1]->result, "not-hap");
    assert_float_equal(result->points[0]->score, 16, 0);
    assert_int_equal(sandbox_view(s, AS_HOST)->last_round->n_verdicts, 0);
    const Hap__V1__GetReportResponse *report = CALL(s, AS_HOST, "GetReport", NO_FIELDS);
    assert_contains(report->text, "Haps: 123 147");
    sandbox_destroy(&s);
}

/* Rules: Y7. */
static void a_paused_or_cut_round_is_replayed_on_a_new_board(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("gyul-hap", TWO_SEATS ONE_ROUND);
    sandbox_close(s);
    const char *first = sandbox_json(s, CALL(s, ANN, "GetPicture", NO_FIELDS));
    answer(s, ANN, "123");
    assert_true(sandbox_outage(s, 10 * SECOND));
    assert_int_equal(sandbox_time_left(s), 300 * SECOND);
    assert_int_equal(sandbox_view(s, ANN)->sheet->points, 1);

    assert_true(sandbox_outage(s, 10 * SECOND + 1));
    assert_phase(s, "break", 1);
    assert_non_null(sandbox_event(s, BOB, "void"));
    REFUSED(s, FAILED_PRECONDITION, "no board", ANN, "GetPicture", NO_FIELDS);
    sandbox_close(s);
    const char *second = sandbox_json(s, CALL(s, ANN, "GetPicture", NO_FIELDS));
    assert_string_not_equal(first, second);
    assert_int_equal(sandbox_view(s, ANN)->sheet->n_verdicts, 0);

    CALL(s, AS_HOST, "PauseMatch", NO_FIELDS);
    sandbox_wait(s, 1000 * SECOND);
    REFUSED(s, FAILED_PRECONDITION, "resume", AS_HOST, "ClosePhase", "'phase':'break','round':1");
    CALL(s, AS_HOST, "ResumeMatch", NO_FIELDS);
    sandbox_wait(s, 10 * SECOND);
    assert_phase(s, "round", 1);
    assert_string_not_equal(sandbox_json(s, CALL(s, ANN, "GetPicture", NO_FIELDS)), second);
    s->now_ms += 300 * SECOND;
    REFUSED(s, FAILED_PRECONDITION, "too late", ANN, "SubmitAnswer", "'round':1,'text':'123'");
    sandbox_destroy(&s);
}

/* Rules: Y10. */
static void only_those_still_tied_play_a_tiebreaker(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("gyul-hap", FOUR_SEATS ONE_ROUND);
    sandbox_close(s);
    for (int seat = BOB; seat <= DEE; seat++) answer(s, seat, "123");
    sandbox_skip_to(s, "round", 2);
    assert_contains(sandbox_json(s, sandbox_view(s, ANN)), "'tiebreak':['bob','cy','dee']");
    REFUSED(s, FAILED_PRECONDITION, "tied at the top", ANN, "SubmitAnswer",
            "'round':2,'text':'123'");
    answer(s, BOB, "gyul");
    sandbox_skip_to(s, "round", 3);
    assert_contains(sandbox_json(s, sandbox_view(s, ANN)), "'tiebreak':['cy','dee']");
    answer(s, CY, "gyul");
    answer(s, DEE, "124");
    sandbox_close(s);
    assert_contains(sandbox_json(s, sandbox_view(s, ANN)),
                    "'standings':[{'name':'dee','score':1,'rank':1,'headOfHousehold':true},"
                    "{'name':'bob','score':1,'rank':2},{'name':'cy','score':1,'rank':2},"
                    "{'name':'ann','rank':4}]");
    const Hap__V1__GetHistoryResponse *history = CALL(s, ANN, "GetHistory", "'round':3");
    assert_int_equal(history->n_sheets, 2);
    assert_string_equal(history->sheets[0]->verdicts[0]->result, "early-gyul");
    sandbox_destroy(&s);
}

/* Rules: Y10. */
static void with_nobody_there_the_seed_decides_after_three_tiebreakers(void **state) {
    (void)state;
    int wins[2] = {0};
    for (int seed = 0; seed < 12; seed++) {
        sandbox_t *s = sandbox_open("gyul-hap", TWO_SEATS ",'seed':'%d'", seed);
        sandbox_wait(s, 7 * (310 * SECOND));
        assert_phase(s, "finished", 6);
        const Hap__V1__View *view = sandbox_view(s, AS_HOST);
        assert_true(view->standings[0]->head_of_household && view->standings[1]->rank == 2);
        wins[view->standings[0]->name[0] == 'b']++;
        sandbox_destroy(&s);
    }
    assert_true(wins[0] > 0 && wins[1] > 0);
}

/* Rules: Y3. */
static void fifty_play_and_bots_answer_in_their_own_time(void **state) {
    (void)state;
    buffer_t seats = {0};
    for (int i = 1; i < 50; i++) buffer_append_text(&seats, i < 4 ? ",{'bot':'greedy'}" : ",{}");
    sandbox_t *s =
        sandbox_open("gyul-hap", "'seats':[{'name':'ann'}%s]" ONE_ROUND, buffer_text(&seats));
    buffer_fini(&seats);
    CALL(s, AS_HOST, "StartMatch", "'fillWith':'random'");
    sandbox_close(s);
    size_t entries = s->n_log;
    sandbox_wait(s, SECOND);
    assert_int_equal(s->n_log, entries);
    sandbox_wait(s, 29 * SECOND);
    sandbox_close(s);
    const Hap__V1__View *view = sandbox_view(s, ANN);
    assert_int_equal(view->n_standings, 50);
    assert_true(view->standings[0]->score > 0);
    sandbox_destroy(&s);
}

/* A round in which ann has just finished, and two bots have been answering for `after_ms`. */
static sandbox_t *finish_among_bots(uint32_t format, uint32_t seed, int64_t after_ms) {
    sandbox_t *s = sandbox_new("gyul-hap");
    s->readable = format;
    CALL(s, AS_PLATFORM, "CreateMatch",
         "'game':'gyul-hap','seed':'%u','seats':[{'name':'ann'},{'bot':'greedy'},{'bot':'random'}"
         "]" ONE_ROUND,
         seed);
    sandbox_close(s);
    sandbox_wait(s, after_ms);
    answer(s, ANN, ALL_HAPS " gyul");
    return s;
}

static char *round_1_of(sandbox_t *s) {
    return sandbox_json(s, CALL(s, AS_HOST, "GetHistory", "'round':1"));
}

static void hurried_bots_score_just_what_they_would_have_in_their_own_time(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < 20; seed++) {
        uint32_t format = seed % 2 ? RECORD_FORMAT : RECORD_FORMAT_1;
        sandbox_t *hurried = finish_among_bots(format, seed, 3 * SECOND * seed);
        sandbox_t *patient = finish_among_bots(format, seed, 3 * SECOND * seed);
        if (format == RECORD_FORMAT_1)
            REFUSED(hurried, UNAVAILABLE, "upgrade", ANN, "HurryBots", "'round':1");
        hurried->readable = RECORD_FORMAT;
        CALL(hurried, ANN, "HurryBots", "'round':1");
        assert_phase(hurried, "finished", 1);
        assert_phase(patient, "round", 1);
        sandbox_wait(patient, 300 * SECOND);
        assert_string_equal(round_1_of(hurried), round_1_of(patient));
        assert_int_equal(match_audit(CALL(hurried, ANN, "Export", NO_FIELDS), NULL, NULL),
                         STATUS_OK);
        sandbox_destroy(&hurried);
        sandbox_destroy(&patient);
    }
}

/* The order of the bots' answers would decide the bonus, and so the tiebreaker. */
static void whoever_sits_out_a_tiebreaker_cannot_hurry_it(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open(
        "gyul-hap", "'seats':[{'name':'ann'},{'bot':'greedy'},{'bot':'greedy'}]" ONE_ROUND);
    sandbox_close(s);
    answer(s, ANN, "124");
    sandbox_skip_to(s, "round", 2);
    REFUSED(s, FAILED_PRECONDITION, "tiebreaker", ANN, "HurryBots", "'round':2");
    sandbox_destroy(&s);
}

static void a_sheet_and_a_speaker_have_limits(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("gyul-hap", TWO_SEATS ONE_ROUND);
    sandbox_close(s);
    for (int i = 0; i < 200 / 10; i++) answer(s, ANN, "124124124124124124124124124124");
    REFUSED(s, RESOURCE_EXHAUSTED, "200 answers", ANN, "SubmitAnswer", "'round':1,'text':'123'");
    assert_string_equal(answer(s, BOB, "123"), "hap");
    while (sandbox_try(s, ANN, "SendChat", "'text':'%0500d'", 0) == STATUS_OK) continue;
    assert_contains(s->problem.text, "50000 bytes");
    CALL(s, BOB, "SendChat", "'text':'hi'");
    CALL(s, AS_PLATFORM, "ReplacePlayer", "'player':'ann'");
    CALL(s, ANN, "SendChat", "'text':'%0500d'", 0);
    sandbox_destroy(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_test_round_comes_before_three_scored_ones),
        cmocka_unit_test(two_correct_gyuls_give_one_bonus_and_end_the_round),
        cmocka_unit_test(without_early_closing_a_round_outlasts_the_last_gyul),
        cmocka_unit_test(with_verdicts_at_the_end_a_round_gives_receipts_and_runs_its_time),
        cmocka_unit_test(a_paused_or_cut_round_is_replayed_on_a_new_board),
        cmocka_unit_test(only_those_still_tied_play_a_tiebreaker),
        cmocka_unit_test(with_nobody_there_the_seed_decides_after_three_tiebreakers),
        cmocka_unit_test(fifty_play_and_bots_answer_in_their_own_time),
        cmocka_unit_test(hurried_bots_score_just_what_they_would_have_in_their_own_time),
        cmocka_unit_test(whoever_sits_out_a_tiebreaker_cannot_hurry_it),
        cmocka_unit_test(a_sheet_and_a_speaker_have_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
