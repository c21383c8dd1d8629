/* Deadlines, readiness, and the host's controls. */
#include <string.h>

#include "common/base/message.h"
#include "common/match/lifetime.h"
#include "common/match/limits.h"
#include "tests/support/sandbox.h"

#define SECOND INT64_C(1000)
#define HOUR (3600 * SECOND)
#define STAY "'round':1,'order':{'stay':true}"

static sandbox_t *in_round_one(const char *settings) {
    sandbox_t *s = sandbox_open("hap-hunt", TWO_SEATS "%s", settings);
    sandbox_draft_mild_powers(s);
    sandbox_close(s);
    return s;
}

/* Rules: G1, G2. */
static void with_everybody_absent_no_phase_is_skipped(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", FOUR_SEATS);
    buffer_t phases = {0};
    uint32_t rounds = 0;
    while (!match_is_over(s->match)) {
        const Hap__V1__View *view = sandbox_view(s, AS_HOST);
        if (view->round <= 1) buffer_printf(&phases, "%s ", view->phase);
        if (strcmp(view->phase, "round") == 0) assert_int_equal(view->round, ++rounds);
        assert_int_equal(match_owner(s->match), view->n_board ? SERVICE_RESOLVER : SERVICE_LOBBY);
        assert_int_equal(sandbox_time_left(s), 60 * SECOND);
        sandbox_wait(s, 60 * SECOND - 1);
        assert_phase(s, view->phase, view->round);
        sandbox_wait(s, 1);
        assert_int_equal(s->command.not_before_ms, s->now_ms);
    }
    assert_string_equal(buffer_text(&phases), "pregame draft placement round ");
    assert_int_equal(rounds, 20);
    assert_phase(s, "finished", 20);
    assert_int_equal(sandbox_view(s, AS_SPECTATOR)->n_standings, 4);
    assert_null(sandbox_view(s, AS_HOST)->deadline);
    assert_in_range(match_size(s->match), 1, 6000);
    REFUSED(s, FAILED_PRECONDITION, "is over", ANN, "SetReady", NO_FIELDS);
    CALL(s, ANN, "SendChat", "'text':'good game'");
    buffer_fini(&phases);
    sandbox_destroy(&s);
}

/* Rules: G2. */
static void a_late_timer_closes_one_phase_and_gives_the_next_its_full_time(void **state) {
    (void)state;
    sandbox_t *s = in_round_one(",'pace':'Correspondence','phaseLengths':{'draft':5}");
    assert_int_equal(sandbox_time_left(s), 24 * HOUR);
    assert_int_equal(sandbox_view(s, ANN)->settings->phase_lengths->draft, 5);
    s->now_ms += 100 * HOUR;
    sandbox_wait(s, 0);
    assert_phase(s, "round", 2);
    assert_int_equal(sandbox_time_left(s), 24 * HOUR);
    sandbox_destroy(&s);
}

/* Rules: G3. */
static void live_submitting_makes_ready_unless_asked_to_wait(void **state) {
    (void)state;
    sandbox_t *s = in_round_one("");
    CALL(s, ANN, "SubmitOrder", STAY);
    assert_false(s->effects.is_urgent);
    assert_int_equal(s->command.not_after_ms, s->now_ms + 60 * SECOND);
    CALL(s, BOB, "SubmitOrder", STAY ",'wait':true");
    assert_contains(sandbox_json(s, sandbox_view(s, ANN)->seats[BOB]), "'submitted':true}");
    CALL(s, ANN, "SetReady", "'wait':true");
    CALL(s, BOB, "SetReady", "'phase':'round','round':1");
    assert_phase(s, "round", 1);
    CALL(s, ANN, "SubmitOrder", STAY);
    assert_phase(s, "round", 2);
    REFUSED(s, FAILED_PRECONDITION, "meant for round 1", BOB, "SubmitOrder", STAY);
    REFUSED(s, FAILED_PRECONDITION, "meant for round 1", BOB, "SetReady", "'round':1");
    sandbox_destroy(&s);
}

/* Rules: G3. */
static void in_correspondence_and_the_pregame_each_must_say_ready(void **state) {
    (void)state;
    sandbox_t *s = in_round_one(",'pace':'correspondence'");
    CALL(s, ANN, "SubmitOrder", STAY);
    CALL(s, BOB, "SubmitOrder", STAY);
    CALL(s, ANN, "SetReady", NO_FIELDS);
    CALL(s, ANN, "SubmitOrder", STAY);
    assert_phase(s, "round", 1);
    assert_string_equal(sandbox_view(s, BOB)->owed[0]->kind, "ready");
    CALL(s, BOB, "SetReady", NO_FIELDS);
    assert_phase(s, "round", 2);
    sandbox_destroy(&s);

    s = sandbox_open("hap-hunt", "'seats':[{'name':'ann'},{'bot':'random'}]");
    assert_phase(s, "pregame", 0);
    CALL(s, ANN, "SetReady", NO_FIELDS);
    assert_phase(s, "draft", 1);
    sandbox_destroy(&s);
}

/* Rules: G3. */
static void a_request_counts_until_the_deadline(void **state) {
    (void)state;
    sandbox_t *s = in_round_one("");
    sandbox_wait(s, 60 * SECOND - 1);
    CALL(s, ANN, "SubmitOrder", STAY);
    s->now_ms++;
    REFUSED(s, FAILED_PRECONDITION, "too late", BOB, "SubmitOrder", STAY);
    REFUSED(s, FAILED_PRECONDITION, "too late", BOB, "AcceptTrade", "'round':1,'offerId':'1-2-1'");
    sandbox_destroy(&s);
}

/* Rules: G4. */
static void after_an_extension_the_old_deadline_never_fires(void **state) {
    (void)state;
    sandbox_t *s = in_round_one("");
    entry_t *stale = due_next(s->match, s->now_ms + 60 * SECOND, &s->arena);
    assert_int_equal(stale->command_case, COMMAND(CLOSED));
    REFUSED(s, INVALID_ARGUMENT, "seconds", AS_HOST, "ExtendPhase", NO_FIELDS);
    REFUSED(s, FAILED_PRECONDITION, "30 days", AS_HOST, "ExtendPhase", "'seconds':2592000");
    REFUSED(s, FAILED_PRECONDITION, "meant for", AS_HOST, "ExtendPhase",
            "'seconds':9,'phase':'draft','round':1");
    REFUSED(s, FAILED_PRECONDITION, "correspondence", ANN, "RequestExtension", NO_FIELDS);
    const Hap__V1__ExtendPhaseResponse *reply = CALL(s, AS_HOST, "ExtendPhase", "'seconds':120");
    assert_int_equal(timestamp_ms(reply->deadline), s->now_ms + 180 * SECOND);
    assert_string_equal(sandbox_event(s, AS_SPECTATOR, NULL)->text, "The host added 2 minutes.");
    assert_int_equal(sandbox_apply(s, stale), STATUS_FAILED_PRECONDITION);
    sandbox_wait(s, 180 * SECOND - 1);
    assert_phase(s, "round", 1);
    sandbox_wait(s, 1);
    assert_phase(s, "round", 2);
    sandbox_destroy(&s);
}

/* Rules: G4. */
static void each_player_may_add_twelve_hours_once(void **state) {
    (void)state;
    sandbox_t *s = in_round_one(",'pace':'correspondence'");
    CALL(s, ANN, "RequestExtension", NO_FIELDS);
    CALL(s, BOB, "RequestExtension", NO_FIELDS);
    assert_int_equal(sandbox_time_left(s), 48 * HOUR);
    assert_true(sandbox_view(s, AS_SPECTATOR)->seats[ANN]->extension_used);
    sandbox_close(s);
    REFUSED(s, FAILED_PRECONDITION, "your one extension", ANN, "RequestExtension", NO_FIELDS);
    sandbox_destroy(&s);
}

/* Rules: G4. */
static void a_pause_keeps_the_time_that_was_left(void **state) {
    (void)state;
    sandbox_t *s = in_round_one("");
    REFUSED(s, FAILED_PRECONDITION, "not paused", AS_HOST, "ResumeMatch", NO_FIELDS);
    sandbox_wait(s, 20 * SECOND);
    CALL(s, AS_HOST, "PauseMatch", NO_FIELDS);
    REFUSED(s, FAILED_PRECONDITION, "paused already", AS_HOST, "PauseMatch", NO_FIELDS);
    assert_true(sandbox_view(s, ANN)->paused && !sandbox_view(s, ANN)->deadline);
    assert_false(sandbox_outage(s, HOUR));
    CALL(s, ANN, "SubmitOrder", STAY);
    CALL(s, AS_HOST, "ExtendPhase", "'seconds':5");
    CALL(s, AS_HOST, "ResumeMatch", NO_FIELDS);
    assert_int_equal(sandbox_time_left(s), 45 * SECOND);

    CALL(s, AS_HOST, "PauseMatch", NO_FIELDS);
    CALL(s, BOB, "SubmitOrder", STAY);
    assert_phase(s, "round", 1);
    sandbox_close(s);
    assert_true(sandbox_view(s, ANN)->paused);
    sandbox_wait(s, PHASE_SECONDS_MAX * SECOND);
    assert_string_equal(sandbox_event(s, ANN, NULL)->text, "The pause ran out.");
    assert_int_equal(sandbox_time_left(s), 60 * SECOND);
    sandbox_destroy(&s);
}

/* Rules: G4. */
static void the_host_closes_only_the_phase_named_and_may_abort(void **state) {
    (void)state;
    sandbox_t *s = in_round_one("");
    REFUSED(s, INVALID_ARGUMENT, "name the phase", AS_HOST, "ClosePhase", "'round':1");
    REFUSED(s, INVALID_ARGUMENT, "no phase", AS_HOST, "ClosePhase", "'phase':'lunch'");
    assert_string_equal(
        sandbox_json(s, CALL(s, AS_HOST, "ClosePhase", "'phase':' Round','round':1")),
        "{'phase':'round','round':2,'seq':9}");
    REFUSED(s, FAILED_PRECONDITION, "in round 2", AS_HOST, "ClosePhase",
            "'phase':'round','round':1");
    assert_string_equal(sandbox_event(s, BOB, "closed")->text, "The host closed round 1.");
    CALL(s, AS_HOST, "AbortMatch", "'reason':'flu'");
    assert_contains(sandbox_event(s, BOB, NULL)->text, "aborted the match: flu");
    assert_int_equal(sandbox_view(s, BOB)->n_standings, 0);
    assert_int_equal(sandbox_view(s, BOB)->you->n_legal_moves, 0);
    REFUSED(s, FAILED_PRECONDITION, "aborted", AS_HOST, "AbortMatch", NO_FIELDS);
    sandbox_destroy(&s);
}

static void an_outage_gives_back_only_what_the_phase_lost(void **state) {
    (void)state;
    sandbox_t *s = in_round_one("");
    int64_t opened_ms = s->now_ms;
    sandbox_wait(s, 20 * SECOND);
    assert_true(sandbox_outage(s, HOUR));
    assert_phase(s, "round", 1);
    assert_int_equal(sandbox_time_left(s), 40 * SECOND);
    assert_int_equal(s->match->running_ms, s->now_ms);
    assert_null(due_outage(s->match, opened_ms, s->now_ms, s->now_ms, &s->arena));

    /* One that began before the phase opened counts from the opening. */
    sandbox_close(s);
    s->now_ms += 7 * SECOND;
    assert_int_equal(
        sandbox_apply(s, due_outage(s->match, opened_ms, s->now_ms, s->now_ms, &s->arena)),
        STATUS_OK);
    assert_int_equal(sandbox_time_left(s), 60 * SECOND);

    /* One that began after the deadline took nothing. */
    s->now_ms += 60 * SECOND;
    assert_false(sandbox_outage(s, HOUR));
    assert_phase(s, "round", 3);
    sandbox_destroy(&s);
}

static void only_those_who_owe_are_reminded(void **state) {
    (void)state;
    sandbox_t *s = in_round_one(",'pace':'correspondence','webhook':{'url':'https://x.example'}");
    CALL(s, ANN, "SubmitOrder", STAY);
    assert_false(s->effects.marks_outbox);
    sandbox_wait(s, 20 * HOUR - 1);
    assert_null(sandbox_event(s, BOB, "reminder"));
    sandbox_wait(s, 1);
    assert_true(s->effects.marks_outbox);
    assert_contains(sandbox_event(s, BOB, "reminder")->text,
                    "Round 1 closes in 4 hours. Order a move");
    assert_null(sandbox_event(s, ANN, "reminder"));

    CALL(s, BOB, "RequestExtension", NO_FIELDS);
    sandbox_wait(s, 12 * HOUR);
    assert_string_equal(sandbox_event(s, BOB, NULL)->kind, "reminder");
    sandbox_destroy(&s);
}

static void a_host_out_of_controls_can_still_end_the_match(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("gyul-hap", "'seats':[{'name':'ann'}]");
    for (int i = 1; i < HOST_CONTROLS_MAX; i++) CALL(s, AS_HOST, "ExtendPhase", "'seconds':1");
    CALL(s, AS_HOST, "PauseMatch", NO_FIELDS);
    REFUSED(s, RESOURCE_EXHAUSTED, "still work", AS_HOST, "ExtendPhase", "'seconds':1");
    CALL(s, AS_HOST, "ResumeMatch", NO_FIELDS);
    sandbox_skip_to(s, "finished", 3);
    assert_contains(sandbox_event(s, ANN, NULL)->text, "ann is Head of Household");
    sandbox_destroy(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_everybody_absent_no_phase_is_skipped),
        cmocka_unit_test(a_late_timer_closes_one_phase_and_gives_the_next_its_full_time),
        cmocka_unit_test(live_submitting_makes_ready_unless_asked_to_wait),
        cmocka_unit_test(in_correspondence_and_the_pregame_each_must_say_ready),
        cmocka_unit_test(a_request_counts_until_the_deadline),
        cmocka_unit_test(after_an_extension_the_old_deadline_never_fires),
        cmocka_unit_test(each_player_may_add_twelve_hours_once),
        cmocka_unit_test(a_pause_keeps_the_time_that_was_left),
        cmocka_unit_test(the_host_closes_only_the_phase_named_and_may_abort),
        cmocka_unit_test(an_outage_gives_back_only_what_the_phase_lost),
        cmocka_unit_test(only_those_who_owe_are_reminded),
        cmocka_unit_test(a_host_out_of_controls_can_still_end_the_match),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
