/* Creating a match, getting into it, and changing a seat's player. */
#include <string.h>

#include "common/base/memory.h"
#include "common/match/limits.h"
#include "tests/support/sandbox.h"

#define HUNT "'game':'hap-hunt',"
#define GYUL "'game':'gyul-hap',"

static void settings_are_checked_at_creation(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {HUNT "'seats':[{'name':'ann'}]", "takes 2 to 6, not 1"},
        {HUNT "'seats':[{},{},{},{},{},{},{}]", "takes 2 to 6, not 7"},
        {GYUL "'seats':[]", "takes 1 to 50, not 0"},
        {HUNT "'seats':[{'name':'ann'},{'name':' ANN '}]", "seats[1]: name: another player"},
        {HUNT "'seats':[{'name':'a\\nb'},{}]", "seats[0]: name"},
        {HUNT "'seats':[{'bot':'clever'},{}]", "random, greedy or expert"},
        {HUNT "'seats':[{'name':'ann','me':true},{}]", "an API key is no player"},
        {HUNT "'seats':[{'name':'a','userId':'x'},{'name':'b','userId':'x'}]", "only one"},
        {HUNT "'seats':[{'name':'a','userId':'x','bot':'random'},{}]", "not both"},
        {GYUL "'seats':[{'name':'ann','tome':true}]", "only hap-hunt has tomes"},
        {HUNT TWO_SEATS ",'pace':'slow'", "live or correspondence"},
        {HUNT TWO_SEATS ",'phaseSeconds':2592001", "phaseSeconds: give 1 to"},
        {HUNT TWO_SEATS ",'phaseLengths':{'draft':99999999}", "phaseLengths.draft"},
        {HUNT TWO_SEATS ",'phaseLengths':{'countdown':5}", "no such setting"},
        {GYUL TWO_SEATS ",'phaseLengths':{'draft':5}", "no such setting"},
        {HUNT TWO_SEATS ",'gyulRules':{'rounds':1}", "gyulRules"},
        {GYUL TWO_SEATS ",'houseRules':{'rounds':1}", "houseRules"},
        {GYUL TWO_SEATS ",'gyulRules':{'rounds':21}", "1 to 20"},
        {GYUL TWO_SEATS ",'gyulBoards':[{'symbols':['star-red-black']}]", "gyulBoards[0]"},
        {HUNT "'seats':[{},{}],'houseRules':{'rounds':101}", "rounds"},
        {HUNT "'seats':[{},{}],'spaces':[{'at':'A1','number':1}]", "spaces"},
        {HUNT "'seats':[{},{}],'board':[{'at':'A1','card':'SRB'}]", "board"},
        {HUNT TWO_SEATS ",'title':'a\\u001b[2J'", "title: leave out the control character"},
        {HUNT TWO_SEATS ",'replaceAfterMissed':1000", "replaceAfterMissed"},
        {HUNT TWO_SEATS ",'fillWith':'cats'", "random, greedy, expert or nobody"},
        {HUNT TWO_SEATS ",'webhook':{'url':'file:///x'}", "http://"},
        {HUNT TWO_SEATS ",'webhook':{'url':'http://a','format':'x'}", "standard or discord"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sandbox_t *s = sandbox_new(strstr(cases[i][0], "hunt") ? "hap-hunt" : "gyul-hap");
        REFUSED(s, INVALID_ARGUMENT, cases[i][1], AS_PLATFORM, "CreateMatch", "%s", cases[i][0]);
        assert_false(match_exists(s->match));
        REFUSED(s, NOT_FOUND, "no match", AS_HOST, "GetView", NO_FIELDS);
        sandbox_destroy(&s);
    }
}

static void a_platform_gets_tokens_and_a_person_gets_links(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", "'seats':[{'name':' ann '},{'bot':'Greedy'}]");
    const Hap__V1__CreateMatchResponse *made = s->reply;
    assert_string_equal(made->seats[0]->name, "ann");
    assert_true(made->seats[0]->token[0] && !made->seats[0]->link[0]);
    assert_string_equal(sandbox_json(s, made->seats[1]), "{'name':'greedy-1'}");
    REFUSED(s, FAILED_PRECONDITION, "claimed already", AS_CLAIM + ANN, "ClaimSeat", NO_FIELDS);
    sandbox_destroy(&s);

    s = sandbox_new("hap-hunt");
    REFUSED(s, PERMISSION_DENIED, "only an API key", AS_USER, "CreateMatch",
            HUNT "'seats':[{'name':'a','userId':'x'},{}]");
    REFUSED(s, PERMISSION_DENIED, "only an API key", AS_USER, "CreateMatch",
            HUNT TWO_SEATS ",'webhook':{'url':'http://a'}");
    made = CALL(s, AS_USER, "CreateMatch", HUNT "'seats':[{'me':true},{'name':'bob'}]");
    assert_string_equal(made->seats[0]->name, "user0");
    assert_true(made->seats[0]->token[0] && !made->seats[1]->token[0]);
    assert_contains(made->seats[1]->link, "/#/claim/haaaaaaaaaaaaaaa/");
    const Hap__V1__GetLinksResponse *links = CALL(s, AS_HOST, "GetLinks", NO_FIELDS);
    assert_lacks(sandbox_json(s, links), "'token'");
    assert_string_equal(links->seats[1]->link, made->seats[1]->link);

    /* The pregame waits for the link, and then takes its usual time. */
    assert_int_equal(sandbox_time_left(s), 30 * 60 * 1000);
    const Hap__V1__ClaimSeatResponse *claimed =
        CALL(s, AS_CLAIM + BOB, "ClaimSeat", "'userToken':'t0ken'");
    assert_true(claimed->token[0]);
    assert_lacks(sandbox_json(s, s->log[1]), "t0ken");
    assert_int_equal(sandbox_time_left(s), 60 * 1000);
    REFUSED(s, FAILED_PRECONDITION, "claimed already", AS_CLAIM + BOB, "ClaimSeat", NO_FIELDS);
    assert_lacks(sandbox_json(s, CALL(s, AS_HOST, "GetLinks", NO_FIELDS)), "claim");

    const Hap__V1__EnterMatchResponse *entered = CALL(s, AS_USER, "EnterMatch", NO_FIELDS);
    assert_string_equal(entered->seat_token, made->seats[0]->token);
    assert_string_equal(entered->host_token, made->host_token);
    REFUSED(s, PERMISSION_DENIED, "private", AS_USER + 1, "EnterMatch", NO_FIELDS);
    sandbox_destroy(&s);
}

/* Rules: G1. */
static void an_open_match_starts_when_its_seats_are_filled(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", "'seats':[{},{}]");
    const char *invitation = ((Hap__V1__CreateMatchResponse *)s->reply)->invitation;
    assert_phase(s, "open", 0);
    REFUSED(s, PERMISSION_DENIED, "invitation", AS_USER, "JoinMatch", "'invitation':'guess'");
    CALL(s, AS_USER, "JoinMatch", "'invitation':'%s','name':'ann'", invitation);
    assert_true(s->effects.marks_outbox);
    assert_lacks(sandbox_json(s, s->log[1]), invitation);
    REFUSED(s, ALREADY_EXISTS, "already", AS_USER, "JoinMatch", "'invitation':'%s'", invitation);
    REFUSED(s, INVALID_ARGUMENT, "another player", AS_USER + 1, "JoinMatch",
            "'invitation':'%s','name':'Ann'", invitation);
    REFUSED(s, FAILED_PRECONDITION, "too few", AS_HOST, "StartMatch", NO_FIELDS);
    REFUSED(s, FAILED_PRECONDITION, "not started", ANN, "SetReady", NO_FIELDS);
    REFUSED(s, FAILED_PRECONDITION, "LeaveMatch", ANN, "Resign", NO_FIELDS);
    REFUSED(s, FAILED_PRECONDITION, "not started", ANN, "OfferTrade", "'to':'ann'");

    CALL(s, ANN, "LeaveMatch", NO_FIELDS);
    REFUSED(s, UNAUTHENTICATED, "revoked", ANN, "GetView", NO_FIELDS);
    CALL(s, AS_USER + 1, "JoinMatch", "'invitation':'%s'", invitation);
    CALL(s, AS_USER + 2, "JoinMatch", "'invitation':'%s'", invitation);
    assert_phase(s, "pregame", 0);
    assert_true(s->match->unrated == RATED);
    REFUSED(s, FAILED_PRECONDITION, "all taken", AS_USER + 3, "JoinMatch", "'invitation':'%s'",
            invitation);
    REFUSED(s, FAILED_PRECONDITION, "resign", ANN, "LeaveMatch", NO_FIELDS);
    REFUSED(s, FAILED_PRECONDITION, "only once", AS_HOST, "StartMatch", NO_FIELDS);
    sandbox_destroy(&s);
}

static void tokens_outlive_the_dropping_of_free_seats(void **state) {
    (void)state;
    sandbox_t *s =
        sandbox_open("hap-hunt", "'seats':[{},{'name':'bob'},{},{'name':'dee','tome':true}]");
    CALL(s, DEE, "Mute", "'player':'bob'");
    CALL(s, AS_HOST, "StartMatch", NO_FIELDS);
    const Hap__V1__View *view = sandbox_view(s, DEE);
    assert_int_equal(view->n_seats, 2);
    assert_string_equal(view->you->name, "dee");
    assert_true(view->you->tome);
    assert_string_equal(view->muted[0], "bob");
    REFUSED(s, UNAUTHENTICATED, "revoked", ANN, "GetView", NO_FIELDS);
    CALL(s, DEE, "SetReady", NO_FIELDS);
    assert_string_equal(sandbox_event(s, BOB, "ready")->player, "dee");
    sandbox_destroy(&s);
}

static void an_unfilled_match_expires_or_is_filled(void **state) {
    (void)state;
    static const struct {
        const char *settings;
        const char *phase;
        size_t seats;
    } cases[] = {
        {"'seats':[{'name':'ann'},{'name':'bob'},{}]", "aborted", 3},
        {"'seats':[{'name':'ann'},{'name':'bob'},{}],'fillWith':'nobody'", "pregame", 2},
        {"'seats':[{'name':'ann'},{}],'fillWith':'nobody'", "aborted", 2},
        {"'seats':[{'name':'ann'},{},{}],'fillWith':'greedy'", "pregame", 3},
        {"'seats':[{},{}],'fillWith':'greedy'", "aborted", 2},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sandbox_t *s =
            sandbox_open("hap-hunt", "%s,'phaseLengths':{'open':100}", cases[i].settings);
        sandbox_wait(s, 99999);
        assert_phase(s, "open", 0);
        sandbox_wait(s, 1);
        assert_phase(s, cases[i].phase, 0);
        assert_int_equal(sandbox_view(s, AS_HOST)->n_seats, cases[i].seats);
        sandbox_destroy(&s);
    }
}

/* Rules: G4. */
static void a_substitute_gets_the_seat_but_not_the_private_messages(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", TWO_SEATS);
    sandbox_skip_to(s, "round", 2);
    CALL(s, ANN, "SendChat", "'to':'bob','text':'between us'");
    CALL(s, ANN, "Mute", "'player':'bob'");
    REFUSED(s, PERMISSION_DENIED, "host", ANN, "ReplacePlayer", "'player':'bob'");
    REFUSED(s, INVALID_ARGUMENT, "ann, bob", AS_HOST, "ReplacePlayer", "'player':'zed'");
    REFUSED(s, INVALID_ARGUMENT, "another player", AS_HOST, "ReplacePlayer",
            "'player':'bob','name':'ann'");
    const char *held = sandbox_view(s, BOB)->you->powers[0];
    const Hap__V1__ReplacePlayerResponse *reply =
        CALL(s, AS_HOST, "ReplacePlayer", "'player':'bob','name':'sue'");
    assert_true(reply->seat->link[0] && !reply->seat->token[0]);
    CALL(s, AS_CLAIM + BOB, "ClaimSeat", NO_FIELDS);
    assert_string_equal(sandbox_view(s, BOB)->you->name, "sue");
    assert_string_equal(sandbox_view(s, BOB)->you->powers[0], held);
    assert_contains(sandbox_event(s, AS_SPECTATOR, "replaced")->text,
                    "bob's seat to a substitute, sue");
    assert_null(sandbox_event(s, BOB, "chat"));
    assert_non_null(sandbox_event(s, BOB, "withheld"));
    assert_non_null(sandbox_event(s, ANN, "chat"));
    assert_int_equal(sandbox_view(s, ANN)->n_muted, 0);

    s->generations[BOB]--;
    REFUSED(s, UNAUTHENTICATED, "revoked", BOB, "GetView", NO_FIELDS);
    REFUSED(s, UNAUTHENTICATED, "revoked", BOB, "SetReady", NO_FIELDS);
    REFUSED(s, UNAUTHENTICATED, "revoked", AS_CLAIM + BOB, "ClaimSeat", NO_FIELDS);
    reply = CALL(s, AS_PLATFORM, "ReplacePlayer", "'player':'sue','userId':'7'");
    assert_true(reply->seat->token[0]);
    assert_string_equal(s->match->seats[BOB].user_id, "u:7");
    sandbox_destroy(&s);
}

/* Rules: G4. */
static void a_bot_plays_on_for_one_who_resigns_or_stays_away(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", FOUR_SEATS ",'replaceAfterMissed':2");
    sandbox_draft_mild_powers(s);
    sandbox_close(s);
    CALL(s, ANN, "Resign", NO_FIELDS);
    REFUSED(s, UNAUTHENTICATED, "revoked", ANN, "GetView", NO_FIELDS);
    assert_contains(sandbox_json(s, sandbox_view(s, AS_HOST)->seats[ANN]), "'bot':'greedy'");
    assert_true(sandbox_view(s, AS_HOST)->seats[ANN]->submitted);
    for (int round = 1; round <= 3; round++) {
        CALL(s, BOB, "SubmitOrder", "'round':%d,'order':{'stay':true}", round);
        if (round == 2) CALL(s, CY, "SetReady", NO_FIELDS);
        assert_string_equal(sandbox_view(s, AS_HOST)->seats[DEE]->bot, round == 3 ? "greedy" : "");
        sandbox_close(s);
    }
    assert_string_equal(sandbox_view(s, CY)->seats[CY]->bot, "");
    assert_contains(sandbox_event(s, BOB, "replaced")->text, "dee missed 2 rounds");
    REFUSED(s, UNAUTHENTICATED, "revoked", DEE, "GetView", NO_FIELDS);
    sandbox_destroy(&s);
}

static void one_who_keeps_leaving_cannot_keep_others_out(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("gyul-hap", "'seats':[{},{}],'listed':true");
    for (int i = 0; i <= LEAVES_MAX; i++) {
        CALL(s, AS_USER, "JoinMatch", NO_FIELDS);
        if (i < LEAVES_MAX) CALL(s, ANN, "LeaveMatch", NO_FIELDS);
    }
    REFUSED(s, RESOURCE_EXHAUSTED, "the most", ANN, "LeaveMatch", NO_FIELDS);
    CALL(s, AS_USER + 1, "JoinMatch", NO_FIELDS);
    assert_phase(s, "break", 0);
    sandbox_destroy(&s);
}

static void each_call_needs_its_role(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", TWO_SEATS);
    REFUSED(s, PERMISSION_DENIED, "a seat's token", AS_HOST, "SetReady", NO_FIELDS);
    REFUSED(s, PERMISSION_DENIED, "a seat's token", AS_PLATFORM, "PreviewOrder", NO_FIELDS);
    REFUSED(s, PERMISSION_DENIED, "the host's", AS_SPECTATOR, "SendChat", "'text':'hi'");
    REFUSED(s, PERMISSION_DENIED, "the host's", ANN, "GetLinks", NO_FIELDS);
    REFUSED(s, PERMISSION_DENIED, "the host's", ANN, "ClosePhase", "'phase':'pregame'");
    REFUSED(s, PERMISSION_DENIED, "spectator", AS_USER, "GetView", NO_FIELDS);
    REFUSED(s, PERMISSION_DENIED, "spectator", AS_CLAIM, "GetView", NO_FIELDS);
    REFUSED(s, FAILED_PRECONDITION, "no such call", ANN, "SubmitAnswer", "'text':'123'");
    assert_null(sandbox_view(s, AS_PLATFORM)->you);
    sandbox_destroy(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(settings_are_checked_at_creation),
        cmocka_unit_test(a_platform_gets_tokens_and_a_person_gets_links),
        cmocka_unit_test(an_open_match_starts_when_its_seats_are_filled),
        cmocka_unit_test(tokens_outlive_the_dropping_of_free_seats),
        cmocka_unit_test(an_unfilled_match_expires_or_is_filled),
        cmocka_unit_test(a_substitute_gets_the_seat_but_not_the_private_messages),
        cmocka_unit_test(a_bot_plays_on_for_one_who_resigns_or_stays_away),
        cmocka_unit_test(one_who_keeps_leaving_cannot_keep_others_out),
        cmocka_unit_test(each_call_needs_its_role),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
