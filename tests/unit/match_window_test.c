/* Gyul! Hap! on everybody's own clock. */
#include <string.h>

#include "common/base/format.h"
#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/games/gyul/rules/gyul.h"
#include "common/record/audit.h"
#include "common/store/progress.h"
#include "tests/support/posts.h"
#include "tests/support/webhooks.h"

#define SECOND INT64_C(1000)
#define HOUR (3600 * SECOND)
#define DAY (24 * HOUR)

/* The nine stars hold twelve haps, so a whole sheet makes 15 points, and 16 with the bonus. */
#define STARS                                                                                      \
    "{'symbols':['star-red-black','star-red-grey','star-red-white','star-blue-black',"             \
    "'star-blue-grey','star-blue-white','star-green-black','star-green-grey','star-green-white']}"
#define WINDOW(rules)                                                                              \
    ",'gyulBoards':[" STARS "," STARS "," STARS "," STARS                                          \
    "],'gyulRules':{'windowSeconds':86400," rules "}"
#define ONE_ROUND WINDOW("'rounds':1,'skipTest':true")
#define TWO_ROUNDS WINDOW("'rounds':2,'skipTest':true")

static gyul_board_t board_in(char *const *symbols, size_t count) {
    gyul_board_t board;
    assert_int_equal(gyul_board_parse(&board, symbols, count, NULL), STATUS_OK);
    return board;
}

static gyul_board_t start(sandbox_t *s, int who) {
    uint32_t round = sandbox_view(s, who)->window->round;
    const Hap__V1__StartRoundResponse *reply = CALL(s, who, "StartRound", "'round':%u", round);
    return board_in(reply->symbols, reply->n_symbols);
}

static const char *answer(sandbox_t *s, int who, const char *text) {
    const Hap__V1__SubmitAnswerResponse *reply =
        CALL(s, who, "SubmitAnswer", "'round':%u,'text':'%s'", sandbox_view(s, who)->window->round,
             text);
    return reply->verdicts[reply->n_verdicts - 1]->result;
}

/* Gives every hap of the player's board, and GYUL. */
static const char *solve(sandbox_t *s, int who) {
    const Hap__V1__View *view = sandbox_view(s, who);
    gyul_board_t board = board_in(view->symbols, view->n_symbols);
    char *text = "gyul";
    for (int i = 0; i < board.hap_count; i++)
        text = arena_printf(&s->arena, "%s %s", gyul_triple_text(board.haps[i]).text, text);
    return answer(s, who, text);
}

static void play(sandbox_t *s, int who, int64_t duration_ms) {
    start(s, who);
    sandbox_wait(s, duration_ms);
    solve(s, who);
}

static int64_t own_time_left(sandbox_t *s, int who) {
    return timestamp_ms(sandbox_view(s, who)->deadline) - s->now_ms;
}

/* Such as "1 ann 16, 2 bob 15". */
static char *standings(sandbox_t *s) {
    const Hap__V1__View *view = sandbox_view(s, AS_SPECTATOR);
    char *text = "";
    for (size_t i = 0; i < view->n_standings; i++)
        text =
            arena_printf(&s->arena, "%s%s%u %s %g", text, i ? ", " : "", view->standings[i]->rank,
                         view->standings[i]->name, view->standings[i]->score);
    return text;
}

static char *progress(sandbox_t *s) {
    const Hap__V1__Window *window = sandbox_view(s, AS_HOST)->window;
    char *text = "";
    for (size_t i = 0; i < window->n_progress; i++)
        text = arena_printf(&s->arena, "%s%s%s", text, i ? " " : "", window->progress[i]->state);
    return text;
}

/* Audits the match's export, and gives what `hap replay` would print. */
static char *audit(sandbox_t *s) {
    buffer_t text = {0};
    problem_t problem;
    if (match_audit(CALL(s, AS_HOST, "Export", NO_FIELDS), &text, &problem) != STATUS_OK)
        fail_msg("%s", problem.text);
    char *copy = arena_string(&s->arena, buffer_text(&text));
    buffer_fini(&text);
    return copy;
}

static void finish(sandbox_t **s, const char *expected) {
    assert_string_equal(sandbox_view(*s, AS_HOST)->phase, "finished");
    assert_string_equal(standings(*s), expected);
    sandbox_reload(*s);
    audit(*s);
    sandbox_destroy(s);
}

/* Rules: Y11. */
static void each_player_starts_their_own_rounds_in_order(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("gyul-hap", TWO_SEATS TWO_ROUNDS);
    assert_phase(s, "window", 1);
    uint32_t step = sandbox_view(s, ANN)->step;
    assert_int_equal(sandbox_view(s, ANN)->n_symbols, 0);
    assert_string_equal(sandbox_view(s, ANN)->owed[0]->kind, "start-round");
    REFUSED(s, FAILED_PRECONDITION, "not started round 1", ANN, "SubmitAnswer",
            "'round':1,'text':'123'");
    REFUSED(s, FAILED_PRECONDITION, "next round is 1", ANN, "StartRound", "'round':2");
    REFUSED(s, FAILED_PRECONDITION, "rounds 1 to 2", ANN, "StartRound", "'round':3");
    REFUSED(s, FAILED_PRECONDITION, "does not end a window", ANN, "SetReady", NO_FIELDS);
    REFUSED(s, FAILED_PRECONDITION, "until the window closes", ANN, "GetPicture", NO_FIELDS);

    sandbox_wait(s, HOUR);
    start(s, ANN);
    assert_int_equal(own_time_left(s, ANN), 300 * SECOND);
    assert_int_equal(own_time_left(s, BOB), 23 * HOUR);
    assert_int_equal(sandbox_view(s, BOB)->n_symbols, 0);
    REFUSED(s, FAILED_PRECONDITION, "still playing round 1", ANN, "StartRound", "'round':2");
    sandbox_wait(s, 300 * SECOND - 1);
    assert_string_equal(answer(s, ANN, "gyul"), "early-gyul");
    sandbox_wait(s, 1);
    REFUSED(s, FAILED_PRECONDITION, "round 1 is over", ANN, "SubmitAnswer",
            "'round':1,'text':'123'");
    assert_int_equal(sandbox_event(s, ANN, "round-ended")->round, 1);
    assert_int_equal(sandbox_view(s, ANN)->window->played[0]->sheet->points, -2);
    assert_int_equal(sandbox_view(s, ANN)->n_symbols, 0);

    sandbox_wait(s, sandbox_time_left(s) - 60 * SECOND);
    start(s, ANN);
    assert_int_equal(own_time_left(s, ANN), 60 * SECOND);
    assert_int_equal(sandbox_view(s, ANN)->step, step);
    sandbox_wait(s, 60 * SECOND);
    assert_phase(s, "finished", 2);
    finish(&s, "1 ann -2, 2 bob 0");
}

/* Rules: Y11. */
static void the_test_round_can_be_played_left_or_skipped(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("gyul-hap", FOUR_SEATS WINDOW("'rounds':1"));
    assert_phase(s, "window", 0);
    play(s, ANN, SECOND);
    assert_float_equal(sandbox_view(s, ANN)->you->score, 0, 0);
    play(s, ANN, 3 * SECOND);
    REFUSED(s, FAILED_PRECONDITION, "all of your rounds", ANN, "StartRound", "'round':1");
    start(s, BOB);
    for (int who = BOB; who <= CY; who++) {
        CALL(s, who, "StartRound", "'round':1");
        assert_int_equal(sandbox_view(s, who)->window->n_played, who == BOB);
        REFUSED(s, FAILED_PRECONDITION, "still playing", who, "StartRound", "'round':0");
        sandbox_wait(s, who * SECOND);
        solve(s, who);
    }
    sandbox_close(s);
    finish(&s, "1 bob 16, 2 ann 15, 2 cy 15, 4 dee 0");
}

/* How many of a board's haps differ in each set of traits. */
static void count_kinds(const gyul_board_t *board, int counts[8]) {
    memset(counts, 0, 8 * sizeof *counts);
    for (int i = 0; i < board->hap_count; i++) {
        unsigned hap = board->haps[i];
        card_t one = board->symbols[__builtin_ctz(hap)];
        card_t other = board->symbols[__builtin_ctz(hap & (hap - 1))];
        counts[(one / 9 != other / 9) * 4 + (one / 3 % 3 != other / 3 % 3) * 2 +
               (one % 3 != other % 3)]++;
    }
}

static face_set_t faces_in(const gyul_board_t *board) {
    face_set_t faces = 0;
    for (int i = 0; i < GYUL_SYMBOLS; i++) faces |= 1U << board->symbols[i];
    assert_int_equal(__builtin_popcount(faces), GYUL_SYMBOLS);
    return faces;
}

/* Rules: Y12. */
static void everybody_gets_the_same_board_shuffled_for_them_alone(void **state) {
    (void)state;
    int same_haps = 0, same_faces = 0, pairs = 0;
    for (uint32_t seed = 0; seed < 20; seed++) {
        sandbox_t *s = sandbox_open(
            "gyul-hap", FOUR_SEATS ",'seed':'%u','gyulRules':{'windowSeconds':60,'rounds':1}",
            seed);
        gyul_board_t boards[4];
        for (int who = ANN; who <= DEE; who++) boards[who] = start(s, who);
        sandbox_close(s);
        const Hap__V1__ListRoundsResponse *list = CALL(s, AS_HOST, "ListRounds", NO_FIELDS);
        const Hap__V1__GyulResult *result = list->rounds[0]->result;
        gyul_board_t shared = board_in(result->symbols, result->n_symbols);
        int expected[8], found[8];
        count_kinds(&shared, expected);
        for (int who = ANN; who <= DEE; who++) {
            count_kinds(&boards[who], found);
            assert_memory_equal(found, expected, sizeof found);
            if (who == ANN || shared.hap_count == 0) continue;
            pairs++;
            same_faces += faces_in(&boards[who]) == faces_in(&boards[ANN]);
            same_haps += memcmp(boards[who].haps, boards[ANN].haps, sizeof shared.haps) == 0;
        }
        sandbox_destroy(&s);
    }
    assert_true(pairs > 40 && same_haps <= 1 && same_faces <= 2);
}

/* Rules: Y13. */
static void the_shortest_time_gets_the_bonus_when_the_window_closes(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("gyul-hap", FOUR_SEATS TWO_ROUNDS);
    const int64_t times_ms[4][2] = {{9000, 5000}, {8999, 5001}, {9000, 5000}, {20000, 5000}};
    for (int who = ANN; who <= DEE; who++) {
        for (int round = 0; round < 2; round++) {
            sandbox_wait(s, HOUR);
            start(s, who);
            if (who == ANN && round == 0) answer(s, who, "gyul");
            sandbox_wait(s, times_ms[who][round]);
            assert_string_equal(solve(s, who), "gyul");
        }
        if (who == BOB) assert_float_equal(sandbox_view(s, who)->you->score, 30, 0);
    }
    assert_contains(sandbox_json(s, sandbox_view(s, CY)->last_round),
                    "{'answer':'GYUL','result':'first-gyul','points':4,'afterMs':5000}");
    assert_contains(sandbox_json(s, sandbox_view(s, CY)->last_round),
                    "'fastest':['ann','cy','dee']");
    assert_string_equal(standings(s), "1 bob 31, 1 cy 31, 1 dee 31, 4 ann 29");
    sandbox_destroy(&s);
}

/* Rules: Y13. */
static void a_step_of_the_clock_changes_nobodys_time(void **state) {
    (void)state;
    for (int64_t by_ms = -HOUR; by_ms <= HOUR; by_ms += 2 * HOUR) {
        sandbox_t *s = sandbox_open("gyul-hap", TWO_SEATS ONE_ROUND);
        play(s, ANN, 5 * SECOND);
        start(s, BOB);
        sandbox_wait(s, 2 * SECOND);
        s->now_ms += by_ms;
        assert_int_equal(sandbox_apply(s, due_clock_step(s->match, by_ms, s->now_ms, &s->arena)),
                         STATUS_OK);
        assert_int_equal(own_time_left(s, BOB), 298 * SECOND);
        assert_int_equal(timestamp_ms(sandbox_view(s, BOB)->window->started),
                         s->now_ms - 2 * SECOND);
        sandbox_wait(s, 2 * SECOND);
        solve(s, BOB);
        assert_int_equal(sandbox_view(s, BOB)->last_round->verdicts[0]->after_ms, 4000);
        finish(&s, "1 bob 16, 2 ann 15");
    }
}

/* Rules: Y14. */
static void whoever_never_started_ranks_last_and_wins_no_tiebreaker(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("gyul-hap", FOUR_SEATS TWO_ROUNDS);
    for (int who = CY; who <= DEE; who++) {
        start(s, who);
        answer(s, who, "gyul");
    }
    sandbox_wait(s, DAY);
    assert_phase(s, "window", 3);
    assert_string_equal(standings(s), "1 cy -2, 1 dee -2, 3 ann 0, 3 bob 0");
    assert_true(sandbox_view(s, ANN)->window->finished);
    REFUSED(s, FAILED_PRECONDITION, "tied at the top", ANN, "StartRound", "'round':3");
    start(s, DEE);
    answer(s, DEE, "gyul");
    sandbox_wait(s, DAY);
    finish(&s, "1 dee -2, 2 cy -2, 3 ann 0, 3 bob 0");

    s = sandbox_open("gyul-hap", TWO_SEATS ONE_ROUND);
    sandbox_wait(s, DAY);
    assert_contains(sandbox_event(s, ANN, "phase")->text, "Nobody played");
    assert_false(sandbox_view(s, ANN)->standings[0]->head_of_household);
    finish(&s, "1 ann 0, 1 bob 0");
}

/* Rules: Y8, Y14. */
static void verdicts_at_the_end_come_only_when_the_window_closes(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open(
        "gyul-hap", TWO_SEATS WINDOW("'rounds':1,'skipTest':true,'verdictsAtEnd':true"));
    start(s, ANN);
    assert_string_equal(solve(s, ANN), "received");
    assert_int_equal(own_time_left(s, ANN), 300 * SECOND);
    sandbox_wait(s, 300 * SECOND);
    const char *view = sandbox_json(s, sandbox_view(s, ANN));
    assert_contains(view, "{'answer':'GYUL','result':'received'}]}}]");
    assert_lacks(view, "points");
    assert_lacks(view, "score");
    sandbox_close(s);
    finish(&s, "1 ann 16, 2 bob 0");
}

/* Rules: Y15. */
static void a_pause_voids_only_the_running_rounds(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("gyul-hap", FOUR_SEATS ONE_ROUND);
    play(s, ANN, 50 * SECOND);
    gyul_board_t first = start(s, BOB);
    answer(s, BOB, "gyul");
    CALL(s, AS_HOST, "PauseMatch", NO_FIELDS);
    assert_non_null(sandbox_event(s, BOB, "round-void"));
    assert_null(sandbox_event(s, ANN, "round-void"));
    assert_string_equal(sandbox_last_webhooks(s, WEBHOOK_OF_DEPLOYMENT, 1),
                        "match.paused user.waiting:bob");
    REFUSED(s, FAILED_PRECONDITION, "paused", CY, "StartRound", "'round':1");
    REFUSED(s, FAILED_PRECONDITION, "not started", BOB, "SubmitAnswer", "'round':1,'text':'123'");
    sandbox_wait(s, 2 * DAY);
    CALL(s, AS_HOST, "ResumeMatch", NO_FIELDS);
    assert_int_equal(sandbox_time_left(s), DAY - 50 * SECOND);

    assert_true(sandbox_view(s, BOB)->window->replay);
    gyul_board_t second = start(s, BOB);
    assert_int_equal(second.hap_count, 12);
    assert_int_not_equal(faces_in(&first), faces_in(&second));
    assert_int_equal(own_time_left(s, BOB), 300 * SECOND);
    solve(s, BOB);
    play(s, CY, 40 * SECOND);
    sandbox_close(s);
    assert_contains(audit(s), "bob's round 1 is void");
    finish(&s, "1 cy 16, 2 ann 15, 2 bob 15, 4 dee 0");
}

/* Rules: Y15. */
static void a_late_answer_misses_the_board_that_replaces_a_void_one(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("gyul-hap", FOUR_SEATS TWO_ROUNDS);
    CALL(s, ANN, "StartRound", "'round':1");
    uint32_t step = sandbox_view(s, ANN)->step;
    CALL(s, AS_HOST, "PauseMatch", NO_FIELDS);
    CALL(s, AS_HOST, "ResumeMatch", NO_FIELDS);
    CALL(s, ANN, "StartRound", "'round':1");
    REFUSED(s, FAILED_PRECONDITION, "moved on", ANN, "SubmitAnswer",
            "'round':1,'step':%u,'text':'123'", step);
    CALL(s, ANN, "SubmitAnswer", "'round':1,'step':%u,'text':'123'", step + 1);
    sandbox_destroy(&s);
}

/* Rules: Y15. */
static void a_long_outage_voids_a_round_even_if_its_deadline_fell_in_it(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("gyul-hap", FOUR_SEATS TWO_ROUNDS);
    start(s, ANN);
    sandbox_wait(s, SECOND);
    start(s, BOB);
    assert_true(sandbox_outage(s, 10 * SECOND));
    assert_int_equal(own_time_left(s, BOB), 300 * SECOND);
    assert_null(sandbox_event(s, BOB, "round-void"));

    /* Ann's time is up as the outage begins, and the server has not yet said so. */
    s->now_ms += own_time_left(s, ANN);
    assert_true(sandbox_outage(s, 10 * SECOND + 1));
    assert_int_equal(sandbox_view(s, ANN)->window->round, 2);
    assert_false(sandbox_view(s, ANN)->window->replay);
    assert_int_equal(sandbox_view(s, BOB)->window->round, 1);
    assert_true(sandbox_view(s, BOB)->window->replay);

    /* Only the replayed round is out of the bonus. */
    play(s, BOB, SECOND);
    play(s, BOB, SECOND);
    sandbox_wait(s, sandbox_time_left(s) - SECOND);
    start(s, CY);
    assert_true(sandbox_outage(s, DAY));
    assert_true(sandbox_view(s, CY)->window->replay);
    sandbox_wait(s, SECOND);
    finish(&s, "1 bob 31, 2 ann 0, 2 cy 0, 4 dee 0");
}

/* Rules: Y15. */
static void a_replayed_board_has_other_symbols_and_as_many_haps_however_rare(void **state) {
    (void)state;
    seed_t seed = seed_from_text("replays");
    random_t random;
    sandbox_random(&random, 1);
    unsigned counts_seen = 0;
    for (uint32_t i = 0; i < 3000; i++) {
        gyul_board_t board;
        gyul_board_draw(&board, &seed, i, 0);
        if (i < 200)
            gyul_board_init(&board, (card_t[]){0, 1, 2, 3, 4, 5, 6, 7, 8});
        else if (i < 400)
            gyul_board_init(&board, (card_t[]){0, 10, 11, 12, 22, 23, 15, 25, 26});
        gyul_board_t next = board;
        gyul_board_replace(&next, &random);
        assert_int_equal(next.hap_count, board.hap_count);
        assert_int_not_equal(faces_in(&next), faces_in(&board));
        counts_seen |= 1U << board.hap_count;
    }
    assert_int_equal(counts_seen, 0x7f | 1 << 8 | 1 << 12); /* No other count exists. */
}

/* Rules: Y10, Y15. */
static void each_tiebreaker_has_a_window_of_its_own(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("gyul-hap", TWO_SEATS ONE_ROUND);
    for (uint32_t round = 1; round <= 4; round++) {
        assert_phase(s, "window", round);
        assert_int_equal(sandbox_time_left(s), DAY);
        assert_int_equal(sandbox_view(s, ANN)->n_tiebreak, round > 1 ? 2 : 0);
        assert_string_equal(progress(s), "waiting waiting");
        for (int who = ANN; who <= BOB; who++) play(s, who, SECOND);
    }
    assert_contains(sandbox_event(s, ANN, "phase")->text, "by the seed");
    audit(s);
    sandbox_destroy(&s);
}

static void the_host_sees_who_has_played_and_the_others_are_reminded(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("gyul-hap", FOUR_SEATS TWO_ROUNDS);
    for (int round = 0; round < 2; round++) play(s, ANN, SECOND);
    assert_string_equal(sandbox_event(s, AS_HOST, "progress")->text, "ann has played every round.");
    play(s, BOB, SECOND);
    assert_string_equal(progress(s), "finished playing waiting waiting");
    assert_int_equal(sandbox_view(s, AS_SPECTATOR)->window->n_progress, 0);

    sandbox_wait(s, sandbox_time_left(s) - 4 * HOUR);
    assert_null(sandbox_event(s, ANN, "reminder"));
    assert_string_equal(sandbox_event(s, BOB, "reminder")->text,
                        "The window closes in 4 hours. Start round 2 when you are ready.");
    assert_string_equal(sandbox_last_webhooks(s, WEBHOOK_OF_DEPLOYMENT, 1),
                        "deadline.near user.waiting:bob user.waiting:cy user.waiting:dee");
    channel_texts_t posts = sandbox_posts(s, s->n_log - 1, false);
    assert_string_equal(posts.of[ANN], "");
    assert_contains(posts.of[CY], "Start round 1 when you are ready.");
    sandbox_destroy(&s);
}

static const char *latest_report(sandbox_t *s) {
    return ((Hap__V1__GetReportResponse *)CALL(s, AS_HOST, "GetReport", NO_FIELDS))->text;
}

static void the_report_explains_the_bonus_the_absent_and_a_tie(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("gyul-hap", FOUR_SEATS ONE_ROUND);
    start(s, BOB);
    CALL(s, AS_HOST, "PauseMatch", NO_FIELDS);
    CALL(s, AS_HOST, "ResumeMatch", NO_FIELDS);
    play(s, BOB, 1000);
    play(s, ANN, 2050);
    play(s, CY, 2050);
    sandbox_close(s);
    assert_string_equal(
        strstr(latest_report(s), "Fastest"),
        "Fastest correct GYUL: ann and cy, in 2.050 s\n"
        "bob took 1.000 s, but was replaying a void round, and so gets no bonus.\n"
        "\nThis round\n1. ann: 16\n1. cy: 16\n3. bob: 15\n4. dee: 0 (did not play)\n"
        "\nStandings\n1. ann: 16\n1. cy: 16\n3. bob: 15\n4. dee: 0 (did not play)\n"
        "\nann and cy are tied, and play tiebreaker 1 in a new window.\n");
    for (int i = 0; i < 3; i++) sandbox_close(s);
    const char *winner = sandbox_view(s, ANN)->standings[0]->name;
    assert_contains(
        latest_report(s),
        arena_printf(
            &s->arena,
            "\nann and cy are still tied after 3 tiebreakers. %s wins by the seed's draw.\n",
            winner));
    sandbox_destroy(&s);

    s = sandbox_open("gyul-hap", TWO_SEATS ONE_ROUND);
    play(s, ANN, SECOND);
    play(s, BOB, SECOND);
    play(s, BOB, SECOND);
    sandbox_close(s);
    assert_contains(latest_report(s),
                    "2. ann: 16\n\nbob wins by tiebreaker 1, which adds no points.\n");
    sandbox_destroy(&s);
}

static void one_close_gives_one_result_and_a_record_of_every_round(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("gyul-hap", TWO_SEATS WINDOW("'rounds':2"));
    gyul_board_t boards[3];
    for (int round = 0; round < 3; round++) {
        boards[round] = start(s, ANN);
        sandbox_wait(s, 1500);
        solve(s, ANN);
    }
    CALL(s, BOB, "StartRound", "'round':1");
    assert_int_equal(
        ((Hap__V1__ListRoundsResponse *)CALL(s, ANN, "ListRounds", NO_FIELDS))->n_rounds, 0);
    sandbox_close(s);

    const char *post = sandbox_posts(s, s->n_log - 1, false).of[AS_SPECTATOR];
    const char *report = ((Hap__V1__GetReportResponse *)CALL(s, BOB, "GetReport", NO_FIELDS))->text;
    assert_contains(report, "Final standings\n1. ann: 32, Head of Household\n2. bob: 0");
    assert_contains(post, "Fastest correct GYUL: ann.");
    assert_contains(post, "Round 0 is a test, and does not count.");
    assert_contains(post, "bob did not play.");
    assert_memory_equal(report, "Round 1\n", strlen("Round 1\n"));
    assert_string_equal(sandbox_last_webhooks(s, WEBHOOK_OF_DEPLOYMENT, 1), "match.finished");
    const Hap__V1__ListRoundsResponse *list = CALL(s, ANN, "ListRounds", NO_FIELDS);
    assert_int_equal(list->n_rounds, 3);
    for (uint32_t round = 0; round < 3; round++) {
        assert_int_equal(strstr(report, arena_printf(&s->arena, "Round %u", round)) != NULL,
                         round > 0);
        assert_contains(post, arena_printf(&s->arena, "Round %u: the result", round));
        const Hap__V1__GetReportResponse *own =
            CALL(s, BOB, "GetReport", "'phase':'round','round':%u", round);
        assert_int_equal(own->round, round);
        assert_string_equal(own->text, report);
        assert_contains(
            sandbox_json(s, CALL(s, BOB, "GetPicture", "'phase':'round','round':%u", round)),
            round ? arena_printf(&s->arena, "round %u of 2", round) : "the test round");

        const Hap__V1__GyulResult *result = list->rounds[round]->result;
        assert_int_equal(result->round, round);
        assert_memory_equal(board_in(result->symbols, result->n_symbols).symbols,
                            boards[round].symbols, GYUL_SYMBOLS);
        const Hap__V1__GetHistoryResponse *past = CALL(s, BOB, "GetHistory", "'round':%u", round);
        assert_int_equal(past->rounds, 2);
        assert_int_equal(timestamp_ms(past->sheets[ANN]->started),
                         SANDBOX_START_MS + round * INT64_C(1500));
        assert_int_equal(past->sheets[ANN]->verdicts[12]->after_ms, 1500);
        assert_int_equal(past->sheets[BOB]->started != NULL, round == 1);
    }
    assert_contains(audit(s), "GYUL (first-gyul, 1.500 s).");
    assert_contains(audit(s), "- bob did not play it.");

    Hap__V1__ExportResponse *export = CALL(s, AS_HOST, "Export", NO_FIELDS);
    for (uint32_t round = 1; round <= 2; round++) {
        Hap__V1__Scenario *scenario;
        assert_int_equal(match_scenario(export, round, &s->arena, &scenario, NULL), STATUS_OK);
        assert_float_equal(scenario->given->players[ANN]->score, 16 * (round - 1), 0);
        assert_int_equal(scenario->rounds[0]->n_own_boards, round == 1 ? 2 : 1);
        assert_int_equal(scenario->rounds[0]->answers[0]->after_ms, 1500);
    }
    /* An answer's time decides a bonus, so the checkpoint covers it, in every round. */
    problem_t problem;
    export->record->entries[4]->at_ms--;
    assert_int_equal(match_audit(export, NULL, &problem), STATUS_DATA_LOSS);
    assert_contains(problem.text, "the window: what ann submitted differs");
    sandbox_destroy(&s);
}

static void the_window_keeps_its_length_and_follows_the_hosts_controls(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("gyul-hap", "'links':true," TWO_SEATS ONE_ROUND);
    sandbox_wait(s, HOUR);
    for (int who = ANN; who <= BOB; who++) {
        assert_int_equal(sandbox_time_left(s), 23 * HOUR);
        CALL(s, AS_CLAIM + who, "ClaimSeat", NO_FIELDS);
    }
    assert_int_equal(sandbox_time_left(s), 23 * HOUR);
    sandbox_wait(s, 23 * HOUR - 10 * SECOND);
    start(s, ANN);
    CALL(s, AS_HOST, "ExtendPhase", "'seconds':3600");
    assert_int_equal(own_time_left(s, ANN), 300 * SECOND);
    Hap__V1__SetDeadlineRequest sooner = HAP__V1__SET_DEADLINE_REQUEST__INIT;
    sooner.deadline = timestamp_new(&s->arena, s->now_ms + 20 * SECOND);
    assert_int_equal(sandbox_send(s, AS_HOST, &sooner.base), STATUS_OK);
    assert_int_equal(own_time_left(s, ANN), 20 * SECOND);
    sandbox_wait(s, 20 * SECOND);
    finish(&s, "1 ann 0, 2 bob 0");

    s = sandbox_open("gyul-hap", "'pace':'correspondence','earlyClose':false," TWO_SEATS ONE_ROUND);
    for (int who = ANN; who <= BOB; who++) play(s, who, (1 + who) * SECOND);
    CALL(s, ANN, "RequestExtension", NO_FIELDS);
    assert_int_equal(sandbox_time_left(s), 36 * HOUR - 3 * SECOND);
    CALL(s, AS_HOST, "SetClockRules", "'earlyClose':true");
    finish(&s, "1 ann 16, 2 bob 15");
}

/* Rules: G8, G9. */
static void seats_that_change_hands_play_on_and_forfeits_take_no_bonus(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("gyul-hap", FOUR_SEATS TWO_ROUNDS);
    play(s, ANN, SECOND);
    start(s, ANN);
    CALL(s, AS_HOST, "FreezeSeat", "'player':'ann','reason':'help from outside'");
    assert_true(sandbox_view(s, ANN)->window->finished);
    assert_int_equal(sandbox_view(s, ANN)->n_symbols, 0);

    start(s, BOB);
    sandbox_wait(s, 100 * SECOND);
    CALL(s, AS_HOST, "ReplacePlayer", "'player':'bob','name':'eve'");
    CALL(s, AS_CLAIM + BOB, "ClaimSeat", NO_FIELDS);
    assert_int_equal(own_time_left(s, BOB), 200 * SECOND);
    solve(s, BOB);
    play(s, BOB, SECOND);

    REFUSED(s, FAILED_PRECONDITION, "rounds 1 to 2", AS_HOST, "EnterSubmission",
            "'player':'cy','round':3,'answer':'gyul'");
    const char *entered = "'player':'cy','round':1,'answer':'gyul'";
    assert_true(
        ((Hap__V1__EnterSubmissionResponse *)CALL(s, AS_HOST, "EnterSubmission", "%s", entered))
            ->unchanged);
    start(s, CY);
    CALL(s, AS_HOST, "EnterSubmission", "%s", entered);
    assert_int_equal(sandbox_view(s, CY)->sheet->points, -2);

    CALL(s, DEE, "Resign", NO_FIELDS);
    sandbox_wait(s, HOUR);
    assert_string_equal(progress(s), "finished finished playing finished");
    sandbox_close(s);
    assert_contains(standings(s), "1 eve 32, 2 cy -2, 3 ");
    assert_contains(standings(s), "3 ann 15");
    audit(s);
    sandbox_destroy(&s);
}

static void erasing_a_host_who_plays_changes_nothing_that_she_is_told(void **state) {
    (void)state;
    sandbox_t *s = sandbox_new("gyul-hap");
    CALL(s, AS_USER, "CreateMatch",
         "'game':'gyul-hap','seats':[{'name':'ann','me':true},{'name':'bob'}]" ONE_ROUND);
    CALL(s, AS_CLAIM + BOB, "ClaimSeat", NO_FIELDS);
    play(s, BOB, SECOND);
    assert_string_equal(progress(s), "waiting playing");
    uint32_t seq = s->match->host_seq;
    assert_true(sandbox_erase(s, arena_string(&s->arena, s->match->settings.creator)));
    assert_int_equal(s->match->host_seq, seq);
    sandbox_destroy(&s);
}

static void bots_play_twenty_rounds_and_a_seats_quota_covers_them_all(void **state) {
    (void)state;
    sandbox_t *s =
        sandbox_open("gyul-hap", "'seed':'bots','seats':[{'name':'ann'},{'bot':'expert'}],"
                                 "'gyulRules':{'windowSeconds':86400,'rounds':20}");
    REFUSED(s, FAILED_PRECONDITION, "their times count", ANN, "HurryBots", NO_FIELDS);
    for (int round = 0; round <= 20; round++) {
        start(s, ANN);
        for (int i = 0; i < 15; i++) answer(s, ANN, "123");
        sandbox_wait(s, 300 * SECOND);
    }
    assert_phase(s, "finished", 20);
    assert_string_equal(sandbox_view(s, ANN)->standings[1]->name, "ann");
    assert_true(sandbox_view(s, ANN)->standings[0]->score > 60);
    audit(s);
    sandbox_destroy(&s);
}

static void what_makes_no_sense_is_refused(void **state) {
    (void)state;
    sandbox_t *s = sandbox_new("gyul-hap");
    const char *game = "'game':'gyul-hap'," TWO_SEATS;
    REFUSED(s, INVALID_ARGUMENT, "gyulRules.windowSeconds", AS_PLATFORM, "CreateMatch",
            "%s,'gyulRules':{'windowSeconds':2592001}", game);
    REFUSED(s, INVALID_ARGUMENT, "replaceAfterMissed: nobody misses", AS_PLATFORM, "CreateMatch",
            "%s,'replaceAfterMissed':1" ONE_ROUND, game);
    CALL(s, AS_PLATFORM, "CreateMatch", "%s", game);
    REFUSED(s, FAILED_PRECONDITION, "starts by itself", ANN, "StartRound", NO_FIELDS);
    sandbox_destroy(&s);

    s = sandbox_open("gyul-hap", "'seats':[{'name':'ann'},{}]" ONE_ROUND);
    REFUSED(s, FAILED_PRECONDITION, "when the match starts", ANN, "StartRound", "'round':1");
    sandbox_destroy(&s);
}

/* Rules: Y15. */
static void void_rounds_use_up_none_of_a_seats_quota(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("gyul-hap", TWO_SEATS ONE_ROUND);
    for (int voids = 0; voids < 2; voids++) {
        start(s, ANN);
        for (int i = 0; i < 125; i++) answer(s, ANN, "123");
        assert_true(sandbox_outage(s, 11 * SECOND));
    }
    play(s, ANN, SECOND);
    sandbox_close(s);
    finish(&s, "1 ann 15, 2 bob 0");
}

/* Rules: G8. */
static void a_link_that_is_claimed_too_late_to_play_hands_nobody_a_rated_loss(void **state) {
    (void)state;
    static const struct {
        int window_seconds, left_seconds;
        const char *reason;
    } cases[] = {
        {86400, 600, ""}, {86400, 599, "late-claim"}, {60, 30, ""}, {60, 29, "late-claim"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sandbox_t *s = sandbox_new("gyul-hap");
        CALL(s, AS_USER, "CreateMatch",
             "'game':'gyul-hap','seats':[{'name':'ann','me':true},{'name':'bob'}],"
             "'gyulRules':{'windowSeconds':%d,'rounds':2,'skipTest':true}",
             cases[i].window_seconds);
        for (int round = 0; round < 2; round++) play(s, ANN, SECOND);
        sandbox_wait(s, sandbox_time_left(s) - cases[i].left_seconds * SECOND);
        s->claiming_user = "u:id-1";
        CALL(s, AS_CLAIM + BOB, "ClaimSeat", NO_FIELDS);
        sandbox_wait(s, HOUR);
        assert_phase(s, "finished", 2);
        sandbox_reload(s);
        assert_string_equal(sandbox_view(s, BOB)->settings->unrated_reason, cases[i].reason);
        sandbox_destroy(&s);
    }
}

static void the_largest_window_fits_its_posts_and_its_record(void **state) {
    (void)state;
    char *seats = "{'name':'ann'}";
    arena_t arena = {0};
    for (int seat = 1; seat < 50; seat++)
        seats = arena_printf(
            &arena, "%s,{'name':'a bot with the longest name, %03d','bot':'expert'}", seats, seat);
    sandbox_t *s = sandbox_open(
        "gyul-hap", "'seed':'big','seats':[%s],'gyulRules':{'windowSeconds':86400,'rounds':20}",
        seats);
    size_t close = s->n_log;
    while (!match_is_over(s->match)) sandbox_close(s);
    const char *posts = sandbox_posts(s, close, false).of[AS_SPECTATOR];
    size_t count = 0;
    for (const char *at = posts; (at = strstr(at, "====")); at += 4) count++;
    assert_in_range(count, 21, POSITIONS_PER_ENTRY);
    assert_contains(posts, "Round 20: the result");
    assert_contains(((Hap__V1__GetReportResponse *)CALL(s, ANN, "GetReport", NO_FIELDS))->text,
                    "Final standings");
    assert_contains(audit(s), "Secrets of round 20");
    sandbox_destroy(&s);
    arena_fini(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_player_starts_their_own_rounds_in_order),
        cmocka_unit_test(the_test_round_can_be_played_left_or_skipped),
        cmocka_unit_test(everybody_gets_the_same_board_shuffled_for_them_alone),
        cmocka_unit_test(the_shortest_time_gets_the_bonus_when_the_window_closes),
        cmocka_unit_test(a_step_of_the_clock_changes_nobodys_time),
        cmocka_unit_test(whoever_never_started_ranks_last_and_wins_no_tiebreaker),
        cmocka_unit_test(verdicts_at_the_end_come_only_when_the_window_closes),
        cmocka_unit_test(a_pause_voids_only_the_running_rounds),
        cmocka_unit_test(a_late_answer_misses_the_board_that_replaces_a_void_one),
        cmocka_unit_test(a_long_outage_voids_a_round_even_if_its_deadline_fell_in_it),
        cmocka_unit_test(a_replayed_board_has_other_symbols_and_as_many_haps_however_rare),
        cmocka_unit_test(each_tiebreaker_has_a_window_of_its_own),
        cmocka_unit_test(the_host_sees_who_has_played_and_the_others_are_reminded),
        cmocka_unit_test(the_report_explains_the_bonus_the_absent_and_a_tie),
        cmocka_unit_test(one_close_gives_one_result_and_a_record_of_every_round),
        cmocka_unit_test(the_window_keeps_its_length_and_follows_the_hosts_controls),
        cmocka_unit_test(seats_that_change_hands_play_on_and_forfeits_take_no_bonus),
        cmocka_unit_test(erasing_a_host_who_plays_changes_nothing_that_she_is_told),
        cmocka_unit_test(bots_play_twenty_rounds_and_a_seats_quota_covers_them_all),
        cmocka_unit_test(what_makes_no_sense_is_refused),
        cmocka_unit_test(void_rounds_use_up_none_of_a_seats_quota),
        cmocka_unit_test(a_link_that_is_claimed_too_late_to_play_hands_nobody_a_rated_loss),
        cmocka_unit_test(the_largest_window_fits_its_posts_and_its_record),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
