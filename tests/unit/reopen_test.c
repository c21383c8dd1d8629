/* ReopenPhase. Rules: G7. */
#include "common/base/format.h"
#include "common/base/message.h"
#include "common/match/limits.h"
#include "common/match/undo.h"
#include "common/record/audit.h"
#include "tests/support/sandbox.h"
#include "tests/support/webhooks.h"

#define REOPEN(phase, round)                                                                       \
    "ReopenPhase", "'phase':'%s','round':%d,'reason':'a slip'", phase, round
#define TWO_USERS "'seats':[{'name':'ann','userId':'id-0'},{'name':'bob','userId':'id-1'}]"

static sandbox_t *open_round(uint32_t round, const char *settings) {
    sandbox_t *s = sandbox_open("hap-hunt", "'seed':'again',%s", settings);
    sandbox_draft_mild_powers(s);
    sandbox_skip_to(s, "round", round);
    return s;
}

static void order(sandbox_t *s, int seat, bool wait) {
    const Hap__V1__View *view = sandbox_view(s, seat);
    CALL(s, seat, "SubmitOrder", "'round':%u,'wait':%s,'order':{%s}", view->round,
         wait ? "true" : "false", sandbox_move(s, view, 0));
}

static const char *events_of(sandbox_t *s, int who) {
    return sandbox_json(s, CALL(s, who, "ListEvents", NO_FIELDS));
}

/* Ends the match, and gives what `hap replay` prints of its export. */
static const char *audit(sandbox_t *s) {
    if (!match_is_over(s->match)) CALL(s, AS_HOST, "AbortMatch", NO_FIELDS);
    buffer_t text = {0};
    if (match_audit(CALL(s, AS_HOST, "Export", NO_FIELDS), &text, &s->problem) != STATUS_OK)
        fail_msg("%s", s->problem.text);
    const char *printed = arena_string(&s->arena, buffer_text(&text));
    buffer_fini(&text);
    return printed;
}

static void it_has_its_submissions_a_fresh_deadline_and_nobody_ready(void **state) {
    (void)state;
    sandbox_t *s = open_round(2, TWO_SEATS);
    sandbox_wait(s, 20 * 1000);
    order(s, ANN, false);
    const Hap__V1__View *before = sandbox_view(s, ANN);
    order(s, BOB, false);
    assert_phase(s, "round", 3);
    assert_null(s->match->undo);

    const Hap__V1__ReopenPhaseResponse *reply = CALL(s, AS_HOST, REOPEN("round", 2));
    assert_int_equal(timestamp_ms(reply->deadline), s->now_ms + LIVE_SECONDS * INT64_C(1000));
    assert_phase(s, "round", 2);
    const Hap__V1__View *view = sandbox_view(s, ANN);
    assert_string_equal(sandbox_json(s, view->you), sandbox_json(s, before->you));
    assert_int_equal(view->step, before->step + 2);
    assert_true(view->settings->corrected && !before->settings->corrected);
    for (size_t i = 0; i < view->n_seats; i++)
        assert_true(view->seats[i]->submitted && !view->seats[i]->ready);
    assert_string_equal(sandbox_event(s, AS_SPECTATOR, "reopened")->text,
                        "The host reopened round 2: a slip");
    assert_string_equal(sandbox_last_webhooks(s, WEBHOOK_OF_DEPLOYMENT, 1), "phase.opened");
    REFUSED(s, FAILED_PRECONDITION, "moved on", ANN, "SetReady", "'step':%u", before->step);

    CALL(s, ANN, "SetReady", NO_FIELDS);
    CALL(s, BOB, "SetReady", NO_FIELDS);
    assert_phase(s, "round", 3);
    sandbox_destroy(&s);
}

static void later_play_is_undone_and_only_its_owners_are_told(void **state) {
    (void)state;
    sandbox_t *s = open_round(2, FOUR_SEATS);
    order(s, DEE, true);
    CALL(s, ANN, "OfferTrade", "'round':2,'to':'bob','give':{'powers':['bonus-1']}");
    CALL(s, BOB, "AcceptTrade", "'round':2,'offerId':'1-2-1'");
    CALL(s, ANN, "OfferTrade", "'round':2,'to':'bob','give':{'powers':['card-2']}");
    CALL(s, CY, "SendChat", "'text':'that was quick'");
    CALL(s, AS_HOST, REOPEN("round", 1));

    assert_int_equal(sandbox_view(s, ANN)->you->n_powers, 2);
    assert_int_equal(sandbox_view(s, BOB)->n_offers, 0);
    assert_null(sandbox_view(s, DEE)->you->order);
    assert_contains(sandbox_event(s, DEE, "undone")->text, "submitted for round 2 is undone");
    for (int who = ANN; who <= BOB; who++) {
        assert_contains(sandbox_event(s, who, "undone")->text, "gift of bonus-1 to bob is undone");
        assert_contains(sandbox_event(s, who, "offer-lapsed")->text, "offer to bob is undone");
    }
    assert_lacks(events_of(s, CY), "undone");
    assert_lacks(events_of(s, AS_HOST), "undone");
    assert_contains(events_of(s, ANN), "that was quick");

    sandbox_skip_to(s, "round", 3);
    const char *printed = audit(s);
    assert_contains(printed, "* The host reopened round 1: a slip");
    assert_lacks(printed, "ann gave");
    assert_lacks(strstr(printed, "Secrets of round 1") + 1, "Secrets of round 1");
    sandbox_destroy(&s);
}

static void the_past_has_no_trace_of_a_round_that_is_open_again(void **state) {
    (void)state;
    sandbox_t *s = open_round(2, TWO_SEATS);
    const char *rounds = sandbox_json(s, CALL(s, ANN, "ListRounds", NO_FIELDS));
    const char *report = sandbox_json(s, CALL(s, ANN, "GetReport", NO_FIELDS));
    const char *picture = sandbox_json(s, CALL(s, ANN, "GetPicture", NO_FIELDS));
    sandbox_close(s);
    CALL(s, AS_HOST, REOPEN("round", 2));
    assert_string_equal(sandbox_json(s, CALL(s, ANN, "ListRounds", NO_FIELDS)), rounds);
    assert_string_equal(sandbox_json(s, CALL(s, ANN, "GetReport", NO_FIELDS)), report);
    assert_string_equal(sandbox_json(s, CALL(s, ANN, "GetPicture", NO_FIELDS)), picture);
    REFUSED(s, FAILED_PRECONDITION, "round 2", ANN, "GetReport", "'round':2");
    REFUSED(s, FAILED_PRECONDITION, "round 2", ANN, "GetPicture", "'round':2");
    sandbox_destroy(&s);
}

static void an_adjustment_is_undone_with_the_close_before_it(void **state) {
    (void)state;
    sandbox_t *s = open_round(2, TWO_SEATS);
    CALL(s, AS_HOST, "AdjustPlayer", "'player':'ann','points':7,'reason':'stays'");
    const char *held = sandbox_json(s, sandbox_view(s, ANN)->you);
    const char *rounds = sandbox_json(s, CALL(s, ANN, "ListRounds", NO_FIELDS));
    sandbox_close(s);
    const char *report = sandbox_json(s, CALL(s, ANN, "GetReport", "'round':2"));
    assert_contains(report, "'Round 2\\n");
    CALL(s, AS_HOST, "AdjustPlayer", "'player':'ann','points':50,'reason':'mistaken'");

    CALL(s, AS_HOST, REOPEN("round", 2));
    assert_string_equal(sandbox_json(s, sandbox_view(s, ANN)->you), held);
    assert_string_equal(sandbox_json(s, CALL(s, ANN, "ListRounds", NO_FIELDS)), rounds);
    assert_contains(events_of(s, BOB), "adjustment of ann since that phase closed is undone");
    sandbox_close(s);
    const char *again = sandbox_json(s, CALL(s, ANN, "GetReport", "'round':2"));
    assert_contains(again, "'Round 2, corrected\\n");
    assert_string_equal(strstr(again, "\\n"), strstr(report, "\\n"));
    sandbox_close(s);
    const char *next = sandbox_json(s, CALL(s, ANN, "GetReport", "'round':3"));
    assert_lacks(next, "mistaken");
    assert_lacks(next, "corrected");
    assert_contains(audit(s), "stays");
    sandbox_destroy(&s);
}

/* Rules: G9. */
static void a_freeze_outlasts_it(void **state) {
    (void)state;
    sandbox_t *s = open_round(2, TWO_SEATS);
    const char *square = sandbox_view(s, BOB)->you->at;
    order(s, BOB, false);
    sandbox_close(s);
    CALL(s, AS_HOST, "FreezeSeat", "'player':'bob','reason':'gone'");

    CALL(s, AS_HOST, REOPEN("round", 2));
    const Hap__V1__View *view = sandbox_view(s, BOB);
    assert_true(view->seats[BOB]->frozen && !view->seats[BOB]->submitted);
    assert_null(view->you->order);
    order(s, ANN, false);
    assert_phase(s, "round", 3);
    assert_string_equal(sandbox_view(s, BOB)->you->at, square);
    assert_contains(audit(s), "gone");
    sandbox_destroy(&s);
}

static void a_refusal_says_what_can_be_reopened(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", "'seed':'again','seats':[{'name':'ann'},{}]");
    REFUSED(s, FAILED_PRECONDITION, "no phase of this match", AS_HOST, REOPEN("open", 0));
    CALL(s, AS_HOST, "StartMatch", "'fillWith':'random'");
    REFUSED(s, FAILED_PRECONDITION, "no phase of this match", AS_HOST, REOPEN("open", 0));
    sandbox_skip_to(s, "round", 6);
    REFUSED(s, FAILED_PRECONDITION, "only round 5", AS_HOST, REOPEN("round", 6));
    REFUSED(s, FAILED_PRECONDITION, "only round 5", AS_HOST, REOPEN("round", 4));
    REFUSED(s, FAILED_PRECONDITION, "only round 5", AS_HOST, REOPEN("draft", 5));
    REFUSED(s, FAILED_PRECONDITION, "only round 5", AS_HOST, "ReopenPhase", NO_FIELDS);
    REFUSED(s, INVALID_ARGUMENT, "reason: say why", AS_HOST, "ReopenPhase",
            "'phase':'round','round':5,'reason':' '");
    REFUSED(s, INVALID_ARGUMENT, "U+001B", AS_HOST, "ReopenPhase",
            "'phase':'round','round':5,'reason':'\\u001b[2J'");
    assert_false(sandbox_view(s, ANN)->settings->corrected);

    for (int i = 0; i < UNDO_DEPTH; i++) CALL(s, AS_PLATFORM, REOPEN("round", 5 - i));
    REFUSED(s, FAILED_PRECONDITION, "more than 3 phases", AS_HOST, REOPEN("round", 2));
    for (int i = UNDO_DEPTH; i < REOPENINGS_MAX; i++) {
        sandbox_close(s);
        CALL(s, AS_HOST, REOPEN("round", 3));
    }
    sandbox_close(s);
    REFUSED(s, RESOURCE_EXHAUSTED, "20 times", AS_HOST, REOPEN("round", 3));
    audit(s);
    REFUSED(s, FAILED_PRECONDITION, "is over", AS_HOST, REOPEN("round", 3));
    sandbox_destroy(&s);

    s = sandbox_open("gyul-hap", "'seed':'again'," TWO_SEATS);
    sandbox_skip_to(s, "round", 2);
    REFUSED(s, FAILED_PRECONDITION, "pause the match", AS_HOST, REOPEN("round", 1));
    sandbox_destroy(&s);
}

static void a_phase_with_nobody_to_wait_for_stays_open(void **state) {
    (void)state;
    sandbox_t *s = open_round(2, TWO_SEATS);
    CALL(s, AS_HOST, "PauseMatch", NO_FIELDS);
    CALL(s, ANN, "Resign", NO_FIELDS);
    CALL(s, AS_HOST, "ReplacePlayer", "'player':'bob','bot':'random','name':'sue'");
    const Hap__V1__ReopenPhaseResponse *reply = CALL(s, AS_HOST, REOPEN("round", 1));
    assert_null(reply->deadline);
    sandbox_wait(s, 3600 * 1000);
    const Hap__V1__View *view = sandbox_view(s, AS_HOST);
    assert_true(view->paused);
    assert_string_equal(view->seats[ANN]->forfeit, "resigned");
    assert_string_equal(view->seats[BOB]->name, "sue");

    CALL(s, AS_HOST, "ResumeMatch", NO_FIELDS);
    assert_phase(s, "round", 1);
    assert_int_equal(sandbox_time_left(s), LIVE_SECONDS * 1000);
    sandbox_wait(s, LIVE_SECONDS * INT64_C(1000));
    assert_phase(s, "finished", 20);
    assert_contains(audit(s), "sue submitted");
    sandbox_destroy(&s);
}

static void the_takeovers_of_that_close_are_undone_unless_the_seat_has_moved_on(void **state) {
    (void)state;
    sandbox_t *s = open_round(1, "'replaceAfterMissed':2," FOUR_SEATS);
    for (int round = 1; round <= 2; round++) {
        order(s, ANN, true);
        sandbox_close(s);
    }
    REFUSED(s, UNAUTHENTICATED, "", BOB, "GetView", NO_FIELDS);
    CALL(s, AS_PLATFORM, "ReplacePlayer", "'player':'cy','name':'sue'");
    CALL(s, AS_HOST, REOPEN("round", 2));

    const Hap__V1__View *view = sandbox_view(s, BOB);
    assert_string_equal(view->seats[BOB]->bot, "");
    assert_string_equal(view->seats[BOB]->forfeit, "");
    assert_string_equal(view->seats[CY]->name, "sue");
    assert_contains(events_of(s, ANN), "bob no longer counts as absent");
    assert_lacks(events_of(s, ANN), "sue no longer");

    /* Dee's first miss still counts, and the substitute has none. */
    order(s, BOB, true);
    sandbox_close(s);
    view = sandbox_view(s, BOB);
    assert_string_equal(view->seats[CY]->bot, "");
    assert_string_equal(view->seats[DEE]->forfeit, "absent");
    audit(s);
    sandbox_destroy(&s);
}

static void an_erased_user_gets_no_seat_back_and_a_later_erasure_still_replays(void **state) {
    (void)state;
    sandbox_t *s = open_round(1, "'replaceAfterMissed':1,'seats':[{'name':'ann'},"
                                 "{'name':'bob','userId':'id-1'},{'name':'cy','userId':'id-2'}]");
    order(s, ANN, true);
    sandbox_close(s);
    sandbox_erase(s, "u:id-1");
    CALL(s, AS_HOST, REOPEN("round", 1));
    REFUSED(s, UNAUTHENTICATED, "", BOB, "GetView", NO_FIELDS);
    order(s, CY, true);
    sandbox_erase(s, "u:id-2");
    assert_lacks(audit(s), "cy ");
    sandbox_destroy(&s);
}

/* Rules: G8. */
static void it_unrates_the_match_but_saves_no_host_from_a_loss(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", TWO_USERS);
    sandbox_close(s);
    assert_true(sandbox_view(s, ANN)->settings->rated);
    CALL(s, AS_PLATFORM, REOPEN("pregame", 0));
    assert_string_equal(sandbox_view(s, ANN)->settings->unrated_reason, "corrected");
    sandbox_destroy(&s);

    for (int host = 0; host <= 2; host += 2) {
        s = sandbox_new("hap-hunt");
        CALL(s, AS_USER + host, "CreateMatch", "'game':'hap-hunt','listed':true,'seats':[{},{}]");
        CALL(s, AS_USER + 0, "JoinMatch", NO_FIELDS);
        CALL(s, AS_USER + 1, "JoinMatch", NO_FIELDS);
        CALL(s, ANN, "SetReady", NO_FIELDS);
        CALL(s, BOB, "SetReady", NO_FIELDS);
        CALL(s, AS_HOST, REOPEN("pregame", 0));
        const Hap__V1__View *view = sandbox_view(s, BOB);
        assert_string_equal(view->settings->unrated_reason, host ? "corrected" : "");
        assert_string_equal(view->seats[ANN]->forfeit, host ? "" : "host-control");
        audit(s);
        sandbox_destroy(&s);
    }
}

static void a_match_in_format_1_can_be_reopened_once_no_old_copy_is_live(void **state) {
    (void)state;
    sandbox_t *s = sandbox_new("hap-hunt");
    s->readable = RECORD_FORMAT_1;
    CALL(s, AS_PLATFORM, "CreateMatch", "'game':'hap-hunt','seed':'again'," TWO_SEATS);
    sandbox_skip_to(s, "round", 2);
    REFUSED(s, UNAVAILABLE, "upgrade", AS_HOST, REOPEN("round", 1));
    s->readable = RECORD_FORMAT;
    CALL(s, AS_HOST, REOPEN("round", 1));
    sandbox_close(s);
    assert_contains(audit(s), "reopened round 1");
    sandbox_destroy(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_has_its_submissions_a_fresh_deadline_and_nobody_ready),
        cmocka_unit_test(later_play_is_undone_and_only_its_owners_are_told),
        cmocka_unit_test(the_past_has_no_trace_of_a_round_that_is_open_again),
        cmocka_unit_test(an_adjustment_is_undone_with_the_close_before_it),
        cmocka_unit_test(a_freeze_outlasts_it),
        cmocka_unit_test(a_refusal_says_what_can_be_reopened),
        cmocka_unit_test(a_phase_with_nobody_to_wait_for_stays_open),
        cmocka_unit_test(the_takeovers_of_that_close_are_undone_unless_the_seat_has_moved_on),
        cmocka_unit_test(an_erased_user_gets_no_seat_back_and_a_later_erasure_still_replays),
        cmocka_unit_test(it_unrates_the_match_but_saves_no_host_from_a_loss),
        cmocka_unit_test(a_match_in_format_1_can_be_reopened_once_no_old_copy_is_live),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
