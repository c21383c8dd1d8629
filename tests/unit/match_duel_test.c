/* The duel in a match: its turns, its clock, the host's controls and its result. */
#include <string.h>

#include "common/base/format.h"
#include "common/base/message.h"
#include "common/record/audit.h"
#include "tests/support/posts.h"

#define SECOND INT64_C(1000)
#define HOUR (3600 * SECOND)

/* Its haps are 124 and 457. */
#define BOARD                                                                                      \
    "{'symbols':['star-blue-white','star-green-white','moon-green-grey','star-red-white',"         \
    "'star-green-grey','moon-green-black','star-blue-black','moon-blue-black','moon-red-grey']}"
#define NO_HAPS                                                                                    \
    "{'symbols':['star-red-black','star-blue-grey','star-green-grey','moon-red-grey',"             \
    "'moon-blue-white','moon-green-white','sun-red-grey','sun-blue-white','sun-green-white']}"
#define FOUR(board) "'gyulBoards':[" board "," board "," board "," board "]"

/* Under this seed ann starts the first board. */
#define ANN_FIRST "'seed':'d',"

static sandbox_t *open_duel(const char *settings) {
    return sandbox_open("gyul-duel", ANN_FIRST TWO_SEATS ",%s", settings);
}

static const char *call(sandbox_t *s, int who, const char *text) {
    uint32_t round = sandbox_view(s, AS_HOST)->round;
    const Hap__V1__SubmitAnswerResponse *reply =
        CALL(s, who, "SubmitAnswer", "'round':%u,'text':'%s'", round, text);
    assert_int_equal(reply->n_verdicts, 1);
    return reply->verdicts[0]->result;
}

static char *standings(sandbox_t *s) {
    const Hap__V1__View *view = sandbox_view(s, AS_SPECTATOR);
    assert_int_equal(view->n_standings, 2);
    Hap__V1__Standing **lines = view->standings;
    assert_false(lines[0]->head_of_household);
    return arena_printf(&s->arena, "%u. %s %g, %u. %s %g", lines[0]->rank, lines[0]->name,
                        lines[0]->score, lines[1]->rank, lines[1]->name, lines[1]->score);
}

static void assert_turn_at(sandbox_t *s, const char *name, int64_t left_ms, int line) {
    static const int viewers[] = {ANN, BOB, AS_HOST, AS_SPECTATOR};
    for (size_t i = 0; i < sizeof viewers / sizeof *viewers; i++) {
        const Hap__V1__View *view = sandbox_view(s, viewers[i]);
        _assert_string_equal(view->turn, name, __FILE__, line);
        _assert_int_equal(timestamp_ms(view->deadline) - s->now_ms, left_ms, __FILE__, line);
        bool is_own = view->you && strcmp(view->you->name, name) == 0;
        _assert_int_equal(view->n_owed, is_own, __FILE__, line);
    }
}
#define assert_turn(s, name, left_ms) assert_turn_at(s, name, left_ms, __LINE__)

static void assert_audits(sandbox_t *s) {
    sandbox_reload(s);
    assert_int_equal(match_audit(CALL(s, AS_HOST, "Export", NO_FIELDS), NULL, NULL), STATUS_OK);
}

/* Rules: X1. */
static void ten_boards_have_turns_of_fifteen_seconds_and_alternate_starts(void **state) {
    (void)state;
    sandbox_t *s = open_duel("'title':'x'");
    assert_int_equal(sandbox_view(s, ANN)->settings->gyul_rules->rounds, 10);
    for (uint32_t round = 1; round <= 13; round++) {
        assert_phase(s, "round", round);
        assert_int_equal(sandbox_view(s, AS_SPECTATOR)->n_tiebreak, round > 10 ? 2 : 0);
        assert_string_equal(standings(s), "1. ann 0, 1. bob 0");
        for (uint32_t turn = 0; turn < 6; turn++) {
            assert_turn(s, (round + turn) % 2 ? "ann" : "bob", 15 * SECOND);
            assert_int_equal(sandbox_view(s, ANN)->step, 6 * (round - 1) + turn + 1);
            assert_int_equal(sandbox_view(s, ANN)->duel->turns_left, 6 - turn);
            sandbox_wait(s, 15 * SECOND);
        }
    }
    assert_phase(s, "finished", 13);
    assert_null(sandbox_event(s, ANN, "reminder"));
    assert_contains(sandbox_event(s, ANN, "phase")->text, "by the seed's draw");
    assert_int_equal(sandbox_view(s, ANN)->standings[1]->rank, 2);
    assert_audits(s);
    sandbox_destroy(&s);
}

static void the_seed_picks_who_starts(void **state) {
    (void)state;
    unsigned by_ann = 0;
    for (int seed = 0; seed < 40; seed++) {
        sandbox_t *s = sandbox_open("gyul-duel", "'seed':'%d'," TWO_SEATS, seed);
        by_ann += strcmp(sandbox_view(s, ANN)->turn, "ann") == 0;
        sandbox_destroy(&s);
    }
    assert_in_range(by_ann, 10, 30);
}

/* Rules: X2. */
static void a_hap_gives_five_seconds_of_the_same_turn(void **state) {
    (void)state;
    sandbox_t *s = open_duel(FOUR(BOARD));
    sandbox_wait(s, 15 * SECOND - 1);
    assert_string_equal(call(s, ANN, "4 2 1"), "hap");
    assert_turn(s, "ann", 5 * SECOND);
    const Hap__V1__View *view = sandbox_view(s, BOB);
    assert_true(view->duel->after_hap);
    assert_int_equal(view->step, 1);
    assert_int_equal(timestamp_ms(view->duel->started), s->now_ms);
    assert_string_equal(sandbox_json(s, sandbox_event(s, AS_SPECTATOR, "call")->verdicts[0]),
                        "{'answer':'124','result':'hap','points':1}");
    REFUSED(s, FAILED_PRECONDITION, "only call GYUL or pass", ANN, "SubmitAnswer",
            "'round':1,'text':'457'");
    sandbox_wait(s, 5 * SECOND);
    assert_string_equal(sandbox_json(s, sandbox_event(s, BOB, "call")->verdicts[0]),
                        "{'answer':'pass','result':'timeout'}");
    assert_turn(s, "bob", 15 * SECOND);
    assert_int_equal(sandbox_view(s, BOB)->step, 2);
    assert_int_equal(sandbox_view(s, BOB)->duel->turns_left, 6);
    assert_string_equal(standings(s), "1. ann 1, 2. bob 0");
    sandbox_destroy(&s);
}

/* Rules: X5. */
static void refused_calls_cost_neither_points_nor_quota(void **state) {
    (void)state;
    sandbox_t *s = open_duel(FOUR(BOARD));
    for (int i = 0; i < 100; i++) {
        REFUSED(s, FAILED_PRECONDITION, "ann's turn", BOB, "SubmitAnswer",
                "'round':1,'text':'124'");
        REFUSED(s, INVALID_ARGUMENT, "one call", ANN, "SubmitAnswer", "'round':1,'text':'124 결'");
    }
    REFUSED(s, INVALID_ARGUMENT, "one call", ANN, "SubmitAnswer", "'round':1,'text':'124 pass'");
    REFUSED(s, INVALID_ARGUMENT, "not a call", ANN, "SubmitAnswer", "'round':1,'text':'timeout'");
    REFUSED(s, INVALID_ARGUMENT, "100 bytes", ANN, "SubmitAnswer", "'round':1,'text':'%101s'",
            "124");
    REFUSED(s, FAILED_PRECONDITION, "board 2", ANN, "SubmitAnswer", "'round':2,'text':'124'");
    assert_string_equal(call(s, ANN, " Pass! "), "pass");
    assert_string_equal(call(s, BOB, "패스"), "pass");
    REFUSED(s, FAILED_PRECONDITION, "moved on", ANN, "SubmitAnswer",
            "'round':1,'step':1,'text':'123'");
    CALL(s, ANN, "SubmitAnswer", "'round':1,'step':3,'text':'124'");
    s->now_ms += 5 * SECOND;
    REFUSED(s, FAILED_PRECONDITION, "your time in board 1 has run out", ANN, "SubmitAnswer",
            "'round':1,'text':'gyul'");
    assert_string_equal(standings(s), "1. ann 1, 2. bob 0");
    sandbox_destroy(&s);
}

static void the_longest_board_fits_the_quota(void **state) {
    (void)state;
    static const char *const haps[] = {"123", "456", "789", "147", "258", "369",
                                       "159", "267", "348", "168", "249", "357"};
    sandbox_t *s =
        open_duel("'gyulBoards':[{'symbols':['star-red-black','star-red-grey','star-red-white',"
                  "'star-blue-black','star-blue-grey','star-blue-white','star-green-black',"
                  "'star-green-grey','star-green-white']}]");
    for (int hap = 0; hap <= 12; hap++) {
        for (int turn = 0; turn < 5; turn++) call(s, turn % 2, "pass");
        if (hap < 12) call(s, BOB, arena_printf(&s->arena, "%100s", haps[hap]));
        call(s, BOB, "pass");
    }
    assert_phase(s, "round", 2);
    assert_int_equal(sandbox_view(s, ANN)->last_round->n_calls, 90);
    sandbox_destroy(&s);
}

/* Rules: X5. */
static void a_pause_starts_the_turn_afresh_on_the_same_board(void **state) {
    (void)state;
    sandbox_t *s = open_duel(FOUR(BOARD));
    sandbox_wait(s, 14 * SECOND);
    CALL(s, AS_HOST, "PauseMatch", NO_FIELDS);
    assert_null(sandbox_view(s, ANN)->duel->started);
    REFUSED(s, FAILED_PRECONDITION, "paused", ANN, "SubmitAnswer", "'round':1,'text':'124'");
    REFUSED(s, FAILED_PRECONDITION, "resume it", AS_HOST, "ClosePhase",
            "'phase':'round','round':1");
    sandbox_wait(s, HOUR);
    CALL(s, AS_HOST, "ResumeMatch", NO_FIELDS);
    assert_turn(s, "ann", 15 * SECOND);
    assert_int_equal(timestamp_ms(sandbox_view(s, ANN)->duel->started), s->now_ms);
    CALL(s, ANN, "SubmitAnswer", "'round':1,'step':1,'text':'124'");

    sandbox_wait(s, 4 * SECOND);
    CALL(s, AS_HOST, "PauseMatch", NO_FIELDS);
    sandbox_wait(s, HOUR);
    CALL(s, AS_HOST, "ResumeMatch", NO_FIELDS);
    assert_turn(s, "ann", 5 * SECOND);
    assert_string_equal(call(s, ANN, "gyul"), "early-gyul");
    assert_turn(s, "bob", 15 * SECOND);
    sandbox_destroy(&s);
}

/* Rules: X5. */
static void an_outage_of_any_length_starts_the_turn_afresh(void **state) {
    (void)state;
    static const int64_t lengths_ms[] = {1, 3 * SECOND, 11 * SECOND, 50 * HOUR};
    for (size_t i = 0; i < sizeof lengths_ms / sizeof *lengths_ms; i++) {
        sandbox_t *s = open_duel(FOUR(BOARD));
        sandbox_wait(s, 12 * SECOND);
        assert_true(sandbox_outage(s, lengths_ms[i]));
        assert_turn(s, "ann", 15 * SECOND);
        call(s, ANN, "124");
        sandbox_wait(s, 4 * SECOND);
        assert_true(sandbox_outage(s, lengths_ms[i]));
        assert_turn(s, "ann", 5 * SECOND);
        assert_int_equal(sandbox_view(s, ANN)->duel->n_calls, 1);
        assert_int_equal(sandbox_view(s, ANN)->step, 1);
        sandbox_reload(s);
        sandbox_destroy(&s);
    }
}

static void a_step_of_the_clock_leaves_the_time_that_is_left(void **state) {
    (void)state;
    sandbox_t *s = open_duel(FOUR(BOARD));
    sandbox_wait(s, 4 * SECOND);
    for (int64_t by_ms = -HOUR; by_ms <= HOUR; by_ms += 2 * HOUR) {
        s->now_ms += by_ms;
        entry_t *entry = due_clock_step(s->match, by_ms, s->now_ms, &s->arena);
        assert_int_equal(sandbox_apply(s, entry), STATUS_OK);
        assert_turn(s, "ann", 11 * SECOND);
        assert_int_equal(s->now_ms - timestamp_ms(sandbox_view(s, ANN)->duel->started), 4 * SECOND);
    }
    sandbox_destroy(&s);
}

static void the_hosts_clock_controls_move_the_present_turn_alone(void **state) {
    (void)state;
    sandbox_t *s = open_duel(FOUR(BOARD));
    CALL(s, AS_HOST, "ExtendPhase", "'seconds':45");
    assert_turn(s, "ann", 60 * SECOND);
    CALL(s, AS_HOST, "PauseMatch", NO_FIELDS);
    CALL(s, AS_HOST, "ResumeMatch", NO_FIELDS);
    assert_turn(s, "ann", 60 * SECOND);
    sandbox_wait(s, 60 * SECOND);
    assert_turn(s, "bob", 15 * SECOND);
    CALL(s, AS_HOST, "SetDeadline", "'deadline':'2027-01-15T08:01:02Z'");
    assert_turn(s, "bob", 2 * SECOND);
    sandbox_wait(s, 2 * SECOND);
    assert_turn(s, "ann", 15 * SECOND);

    call(s, ANN, "124");
    sandbox_close(s);
    assert_phase(s, "round", 2);
    assert_turn(s, "bob", 15 * SECOND);
    const Hap__V1__GyulResult *last = sandbox_view(s, AS_SPECTATOR)->last_round;
    assert_int_equal(last->n_missed, last->n_haps - 1);
    assert_string_equal(standings(s), "1. ann 1, 2. bob 0");
    sandbox_destroy(&s);
}

static void what_makes_no_sense_in_turns_is_refused(void **state) {
    (void)state;
    static const char *const settings[][2] = {
        {"'earlyClose':false", "earlyClose"},
        {"'pace':'correspondence','extensions':1", "extensions"},
        {"'schedule':{'at':'21:00','zone':'UTC'}", "schedule"},
        {"'phaseLengths':{'round':60}", "phaseLengths.round"},
        {"'gyulRules':{'verdictsAtEnd':true}", "verdictsAtEnd"},
        {"'gyulRules':{'windowSeconds':3600}", "windowSeconds"},
        {"'gyulRules':{'lockChat':true}", "lockChat"},
        {"'gyulRules':{'rounds':21}", "gyulRules.rounds"},
        {"'hostSees':'all'", "hostSees"},
        {"'gyulRules':{'rounds':1},'gyulBoards':[{},{},{},{},{}]", "4 boards at most"},
    };
    sandbox_t *s = sandbox_new("gyul-duel");
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++)
        REFUSED(s, INVALID_ARGUMENT, settings[i][1], AS_PLATFORM, "CreateMatch",
                "'game':'gyul-duel'," TWO_SEATS ",%s", settings[i][0]);
    REFUSED(s, INVALID_ARGUMENT, "takes 2, not 4", AS_PLATFORM, "CreateMatch",
            "'game':'gyul-duel'," FOUR_SEATS);
    s->readable = RECORD_FORMAT_1;
    REFUSED(s, UNAVAILABLE, "", AS_PLATFORM, "CreateMatch", "'game':'gyul-duel'," TWO_SEATS);
    sandbox_destroy(&s);

    s = open_duel("'pace':'correspondence'");
    REFUSED(s, FAILED_PRECONDITION, "call pass", ANN, "SetReady", NO_FIELDS);
    REFUSED(s, FAILED_PRECONDITION, "only the host", ANN, "RequestExtension", NO_FIELDS);
    REFUSED(s, FAILED_PRECONDITION, "no such call", ANN, "HurryBots", "'round':1");
    REFUSED(s, INVALID_ARGUMENT, "earlyClose", AS_HOST, "SetClockRules", "'earlyClose':false");
    sandbox_close(s);
    REFUSED(s, FAILED_PRECONDITION, "cannot be reopened", AS_HOST, "ReopenPhase",
            "'phase':'round','round':1,'reason':'x'");
    sandbox_destroy(&s);
}

static void a_log_cannot_close_a_board_in_place_of_a_timeout(void **state) {
    (void)state;
    sandbox_t *s = open_duel(FOUR(BOARD));
    entry_t *entry = due_next(s->match, s->now_ms + 15 * SECOND, &s->arena);
    assert_int_equal(entry->command_case, COMMAND(TIMED_OUT));
    entry->timed_out->seat = BOB;
    assert_int_equal(sandbox_apply(s, entry), STATUS_FAILED_PRECONDITION);
    entry->command_case = COMMAND(CLOSED);
    entry->closed = &(Hap__V1__Closed)HAP__V1__CLOSED__INIT;
    assert_int_equal(sandbox_apply(s, entry), STATUS_FAILED_PRECONDITION);
    sandbox_destroy(&s);
}

static void by_correspondence_a_turn_lasts_a_day_and_has_a_reminder(void **state) {
    (void)state;
    sandbox_t *s = open_duel("'pace':'correspondence'," FOUR(BOARD));
    assert_turn(s, "ann", 24 * HOUR);
    assert_int_equal(sandbox_view(s, ANN)->seats[ANN]->extensions_left, 0);
    sandbox_wait(s, 20 * HOUR);
    uint32_t seq = sandbox_event(s, ANN, "reminder")->seq;
    assert_null(sandbox_event(s, BOB, "reminder"));
    call(s, ANN, "124");
    assert_turn(s, "ann", 5 * SECOND);
    sandbox_wait(s, 5 * SECOND + 20 * HOUR);
    assert_contains(sandbox_event(s, BOB, "reminder")->text, "your turn");
    assert_int_equal(sandbox_event(s, ANN, "reminder")->seq, seq);
    sandbox_destroy(&s);
}

static void no_board_is_shown_while_a_link_is_awaited(void **state) {
    (void)state;
    sandbox_t *s = open_duel("'links':true");
    CALL(s, AS_CLAIM + ANN, "ClaimSeat", NO_FIELDS);
    sandbox_wait(s, 600 * SECOND);
    assert_phase(s, "break", 1);
    assert_int_equal(sandbox_view(s, ANN)->n_symbols, 0);
    REFUSED(s, FAILED_PRECONDITION, "", ANN, "GetPicture", NO_FIELDS);
    REFUSED(s, FAILED_PRECONDITION, "the wait", ANN, "SubmitAnswer", "'round':1,'text':'pass'");
    CALL(s, AS_CLAIM + BOB, "ClaimSeat", NO_FIELDS);
    sandbox_wait(s, 10 * SECOND);
    assert_turn(s, "ann", 15 * SECOND);
    sandbox_destroy(&s);
}

/* Rules: X4. */
static void a_tie_goes_to_an_extra_board_and_then_to_fewer_wrong_calls(void **state) {
    (void)state;
    sandbox_t *s = open_duel("'gyulRules':{'rounds':2}," FOUR(NO_HAPS));
    assert_string_equal(call(s, ANN, "gyul"), "gyul");
    assert_string_equal(call(s, BOB, "gyul"), "gyul");
    call(s, ANN, "pass");
    call(s, BOB, "gyul");
    assert_phase(s, "finished", 3);
    assert_string_equal(standings(s), "1. bob 6, 2. ann 3");
    sandbox_destroy(&s);

    s = open_duel("'gyulRules':{'rounds':1}," FOUR(BOARD));
    call(s, ANN, "124");
    call(s, ANN, "gyul");
    sandbox_wait(s, HOUR);
    assert_phase(s, "finished", 4);
    assert_string_equal(standings(s), "1. bob 0, 2. ann 0");
    assert_contains(sandbox_event(s, ANN, "phase")->text, "bob wins the duel, with fewer wrong");
    assert_audits(s);
    sandbox_destroy(&s);
}

#define TWO_USERS "'seats':[{'name':'ann','userId':'a'},{'name':'bob','userId':'b'}]"

static void two_idle_players_end_unrated(void **state) {
    (void)state;
    for (int limit = 0; limit < 2; limit++) {
        sandbox_t *s = sandbox_open("gyul-duel", TWO_USERS ",'replaceAfterMissed':%d", limit);
        assert_true(sandbox_view(s, AS_HOST)->settings->rated);
        sandbox_wait(s, 5 * HOUR);
        assert_phase(s, "finished", limit ? 10 : 13);
        assert_string_equal(sandbox_view(s, AS_HOST)->settings->unrated_reason, "nobody-acted");
        assert_audits(s);
        sandbox_destroy(&s);
    }
}

static void whoever_lets_whole_boards_run_out_is_replaced_and_loses(void **state) {
    (void)state;
    sandbox_t *s =
        open_duel("'replaceAfterMissed':2,'gyulBoards':[" BOARD "," NO_HAPS "," BOARD "]");
    for (int board = 1; board <= 3; board += 2) {
        for (int turn = 0; turn < 3; turn++) {
            REFUSED(s, FAILED_PRECONDITION, "", BOB, "ClaimWin", NO_FIELDS);
            sandbox_wait(s, 15 * SECOND);
            call(s, BOB, "123");
        }
        /* Ann has no turn on the second board, which neither counts nor excuses her. */
        if (board == 1) call(s, BOB, "gyul");
    }
    assert_string_equal(sandbox_view(s, BOB)->seats[ANN]->forfeit, "absent");
    CALL(s, BOB, "ClaimWin", NO_FIELDS);
    assert_string_equal(standings(s), "1. bob -3, 2. ann 0");
    assert_audits(s);
    sandbox_destroy(&s);
}

static void conceding_ends_it_and_resigning_hands_the_turn_to_a_bot(void **state) {
    (void)state;
    sandbox_t *s = open_duel(FOUR(BOARD));
    call(s, ANN, "124");
    CALL(s, ANN, "Concede", NO_FIELDS);
    assert_string_equal(standings(s), "1. bob 0, 2. ann 1");
    assert_string_equal(sandbox_view(s, BOB)->turn, "");
    assert_audits(s);
    sandbox_destroy(&s);

    s = open_duel("'gyulRules':{'rounds':1}," FOUR(BOARD));
    CALL(s, ANN, "Resign", NO_FIELDS);
    sandbox_wait(s, HOUR);
    const Hap__V1__View *view = sandbox_view(s, BOB);
    assert_int_equal(view->round, 1);
    assert_string_not_equal(view->last_round->calls[0]->verdict->result, "timeout");
    assert_string_equal(view->standings[0]->name, "bob");
    sandbox_destroy(&s);
}

static void a_frozen_seat_is_not_waited_for_and_a_substitute_plays_on(void **state) {
    (void)state;
    sandbox_t *s = open_duel(FOUR(BOARD));
    call(s, ANN, "124");
    CALL(s, AS_HOST, "FreezeSeat", "'player':'ann','reason':'away'");
    assert_turn(s, "bob", 15 * SECOND);
    call(s, BOB, "pass");
    assert_turn(s, "bob", 15 * SECOND);
    assert_int_equal(sandbox_view(s, BOB)->duel->turns_left, 4);
    CALL(s, AS_HOST, "ReplacePlayer", "'player':'ann','name':'cy'");
    call(s, BOB, "pass");
    assert_string_equal(sandbox_view(s, BOB)->turn, "cy");
    assert_string_equal(standings(s), "1. cy 1, 2. bob 0");
    sandbox_reload(s);
    sandbox_destroy(&s);
}

static void the_host_enters_calls_and_hears_why_one_is_refused(void **state) {
    (void)state;
    sandbox_t *s = open_duel(FOUR(BOARD));
    REFUSED(s, FAILED_PRECONDITION, "ann's turn", AS_HOST, "EnterSubmission",
            "'player':'bob','round':1,'answer':'124'");
    CALL(s, AS_HOST, "EnterSubmission", "'player':'ann','round':1,'answer':'4-2-1'");
    assert_contains(sandbox_event(s, ANN, "entered")->text, "the call 124");
    REFUSED(s, FAILED_PRECONDITION, "only call GYUL", AS_HOST, "EnterSubmission",
            "'player':'ann','round':1,'answer':'457'");
    CALL(s, AS_HOST, "EnterSubmission", "'player':'ann','round':1,'answer':'pass'");
    assert_turn(s, "bob", 15 * SECOND);
    sandbox_reload(s);
    sandbox_destroy(&s);
}

static void a_call_reaches_watchers_at_once(void **state) {
    (void)state;
    sandbox_t *s = open_duel(FOUR(BOARD));
    call(s, ANN, "124");
    assert_true(s->effects.is_urgent);
    sandbox_wait(s, 5 * SECOND);
    assert_true(s->effects.is_urgent);
    sandbox_destroy(&s);
}

static void bots_never_run_out_of_time_even_across_pauses_and_outages(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("gyul-duel", "'seats':[{'bot':'greedy'},{'bot':'expert'}],"
                                             "'seed':'b','gyulRules':{'rounds':2}");
    for (int i = 0; i < 500 && !match_is_over(s->match); i++) {
        if (i % 4 == 1) sandbox_outage(s, 60 * SECOND);
        if (i % 4 == 3) {
            CALL(s, AS_HOST, "PauseMatch", NO_FIELDS);
            sandbox_wait(s, 60 * SECOND);
            CALL(s, AS_HOST, "ResumeMatch", NO_FIELDS);
        }
        sandbox_wait(s, 7 * SECOND);
    }
    assert_string_equal(sandbox_view(s, AS_HOST)->phase, "finished");
    for (size_t i = 0; i < s->n_log; i++)
        assert_int_not_equal(s->log[i]->command_case, COMMAND(TIMED_OUT));
    sandbox_destroy(&s);
}

/* Rules: X5. */
static void a_call_that_was_made_before_its_turn_is_refused_however_long_it_waited(void **state) {
    (void)state;
    sandbox_t *s = open_duel(FOUR(BOARD));
    sandbox_wait(s, 4 * SECOND);
    assert_true(sandbox_outage(s, 8 * SECOND));
    /* Both called the same hap during the outage, when it was ann's turn. */
    s->waited_ms = 7 * SECOND;
    assert_string_equal(call(s, ANN, "124"), "hap");
    assert_string_equal(call(s, ANN, "pass"), "pass");
    REFUSED(s, FAILED_PRECONDITION, "before the turn began", BOB, "SubmitAnswer",
            "'round':1,'text':'124'");
    assert_string_equal(standings(s), "1. ann 1, 2. bob 0");

    /* A step of the store's clock makes no call look older. */
    sandbox_wait(s, 7 * SECOND);
    s->now_ms -= HOUR;
    assert_int_equal(sandbox_apply(s, due_clock_step(s->match, -HOUR, s->now_ms, &s->arena)),
                     STATUS_OK);
    sandbox_reload(s);
    assert_string_equal(call(s, BOB, "457"), "hap");
    sandbox_destroy(&s);
}

/* Rules: X5. The match has not heard of the clock's step yet, so no time seems to have passed. */
static void a_call_that_names_its_turn_counts_while_the_clock_is_behind(void **state) {
    (void)state;
    sandbox_t *s = open_duel(FOUR(BOARD));
    s->now_ms -= HOUR;
    s->waited_ms = 2 * SECOND;
    CALL(s, ANN, "SubmitAnswer", "'round':1,'step':%u,'text':'124'", sandbox_view(s, ANN)->step);
    assert_string_equal(standings(s), "1. ann 1, 2. bob 0");
    sandbox_destroy(&s);
}

static void a_deadline_is_said_to_end_the_turn_and_not_the_board(void **state) {
    (void)state;
    sandbox_t *s = open_duel("'pace':'correspondence'");
    CALL(s, AS_HOST, "ExtendPhase", "'seconds':3600");
    assert_string_equal(sandbox_event(s, BOB, "extended")->text,
                        "The host added 1 hour to ann's turn.");
    CALL(s, AS_HOST, "SetDeadline", "'deadline':'2027-01-15T18:00:00Z'");
    assert_string_equal(sandbox_event(s, BOB, "deadline")->text,
                        "The host moved the deadline: ann's turn ends in 10 hours.");
    sandbox_wait(s, 6 * HOUR);
    assert_contains(sandbox_event(s, ANN, "reminder")->text, "The turn ends in 4 hours.");
    channel_texts_t posts = sandbox_posts(s, s->n_log - 1, false);
    assert_contains(posts.of[ANN], "Reminder: ann's turn ends soon.");
    assert_contains(posts.of[AS_SPECTATOR], "Reminder: ann's turn ends soon.");
    sandbox_destroy(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ten_boards_have_turns_of_fifteen_seconds_and_alternate_starts),
        cmocka_unit_test(the_seed_picks_who_starts),
        cmocka_unit_test(a_hap_gives_five_seconds_of_the_same_turn),
        cmocka_unit_test(refused_calls_cost_neither_points_nor_quota),
        cmocka_unit_test(the_longest_board_fits_the_quota),
        cmocka_unit_test(a_pause_starts_the_turn_afresh_on_the_same_board),
        cmocka_unit_test(an_outage_of_any_length_starts_the_turn_afresh),
        cmocka_unit_test(a_step_of_the_clock_leaves_the_time_that_is_left),
        cmocka_unit_test(the_hosts_clock_controls_move_the_present_turn_alone),
        cmocka_unit_test(what_makes_no_sense_in_turns_is_refused),
        cmocka_unit_test(a_log_cannot_close_a_board_in_place_of_a_timeout),
        cmocka_unit_test(by_correspondence_a_turn_lasts_a_day_and_has_a_reminder),
        cmocka_unit_test(no_board_is_shown_while_a_link_is_awaited),
        cmocka_unit_test(a_tie_goes_to_an_extra_board_and_then_to_fewer_wrong_calls),
        cmocka_unit_test(two_idle_players_end_unrated),
        cmocka_unit_test(whoever_lets_whole_boards_run_out_is_replaced_and_loses),
        cmocka_unit_test(conceding_ends_it_and_resigning_hands_the_turn_to_a_bot),
        cmocka_unit_test(a_frozen_seat_is_not_waited_for_and_a_substitute_plays_on),
        cmocka_unit_test(the_host_enters_calls_and_hears_why_one_is_refused),
        cmocka_unit_test(a_call_reaches_watchers_at_once),
        cmocka_unit_test(bots_never_run_out_of_time_even_across_pauses_and_outages),
        cmocka_unit_test(a_call_that_was_made_before_its_turn_is_refused_however_long_it_waited),
        cmocka_unit_test(a_call_that_names_its_turn_counts_while_the_clock_is_behind),
        cmocka_unit_test(a_deadline_is_said_to_end_the_turn_and_not_the_board),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
