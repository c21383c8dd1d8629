/* A frozen seat. What the update makes of one is in tests/rules/cases. */
#include "common/match/rating.h"
#include "tests/support/sandbox.h"

#define FREEZE(s, who, name) CALL(s, who, "FreezeSeat", "'player':'%s','reason':'gone'", name)
#define NOT_FROZEN(s, why, name)                                                                   \
    REFUSED(s, FAILED_PRECONDITION, why, AS_HOST, "FreezeSeat", "'player':'%s','reason':'x'", name)

static void play_out(sandbox_t *s) {
    while (!match_is_over(s->match)) sandbox_wait(s, sandbox_time_left(s));
}

/* Rules: G9. */
static void a_frozen_seat_owes_nothing_and_holds_nobody_up(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", FOUR_SEATS
                                ",'seed':'f','pace':'correspondence','replaceAfterMissed':1");
    sandbox_draft_mild_powers(s);
    sandbox_close(s);
    CALL(s, DEE, "SubmitOrder", "'round':1,'order':{%s}", sandbox_move(s, sandbox_view(s, DEE), 0));
    CALL(s, DEE, "OfferTrade", "'round':1,'to':'ann','give':{'moves':[1]}");
    CALL(s, ANN, "OfferTrade", "'round':1,'to':'dee','give':{'moves':[1]}");
    CALL(s, ANN, "OfferTrade", "'round':1,'to':'bob','give':{'moves':[1]}");
    const char *at = sandbox_view(s, DEE)->you->at;
    FREEZE(s, AS_HOST, "dee");
    assert_contains(sandbox_event(s, AS_SPECTATOR, "frozen")->text, "The reason: gone");
    assert_contains(sandbox_event(s, ANN, "offer-lapsed")->text, "frozen");
    assert_int_equal(sandbox_view(s, ANN)->n_offers, 1);
    assert_false(sandbox_view(s, ANN)->settings->corrected);

    REFUSED(s, FAILED_PRECONDITION, "frozen", ANN, "OfferTrade",
            "'round':1,'to':'dee','give':{'moves':[1]}");
    static const char *const barred[] = {"SubmitOrder", "PreviewOrder",     "OfferTrade",
                                         "ShowCards",   "RequestExtension", "SetReady",
                                         "Resign",      "Concede"};
    for (size_t i = 0; i < sizeof barred / sizeof *barred; i++)
        REFUSED(s, FAILED_PRECONDITION, "dee's seat is frozen", DEE, barred[i], NO_FIELDS);
    CALL(s, DEE, "SendChat", "'text':'Sorry.'");

    sandbox_wait(s, sandbox_time_left(s) - 1000);
    assert_non_null(sandbox_event(s, ANN, "reminder"));
    assert_null(sandbox_event(s, DEE, "reminder"));
    for (int seat = ANN; seat <= CY; seat++) CALL(s, seat, "SetReady", NO_FIELDS);
    assert_phase(s, "round", 2);
    const Hap__V1__View *view = sandbox_view(s, DEE);
    assert_int_equal(view->n_owed, 0);
    assert_string_equal(view->you->at, at);
    assert_int_equal(view->you->n_moves, 3);
    assert_string_equal(view->seats[DEE]->bot, "");
    sandbox_destroy(&s);
}

static void a_seat_frozen_before_the_draft_takes_no_power(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", TWO_SEATS ",'seed':'f'");
    sandbox_close(s);
    CALL(s, BOB, "PickPowers", "'round':1,'picks':['card-2','bonus-1']");
    FREEZE(s, AS_HOST, "bob");
    CALL(s, ANN, "PickPowers", "'round':1,'picks':['card-2','bonus-1']");
    assert_phase(s, "placement", 0);
    assert_int_equal(sandbox_view(s, ANN)->you->n_powers, 2);
    assert_int_equal(sandbox_view(s, BOB)->you->n_powers, 0);
    sandbox_destroy(&s);
}

static void a_bot_stops_when_frozen_and_a_substitute_can_win(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", FOUR_SEATS ",'seed':'f','houseRules':{'rounds':3}");
    sandbox_draft_mild_powers(s);
    sandbox_close(s);
    CALL(s, DEE, "Resign", NO_FIELDS);
    FREEZE(s, AS_HOST, "dee");
    FREEZE(s, AS_HOST, "cy");
    FREEZE(s, AS_HOST, "bob");
    size_t entries = s->n_log;
    sandbox_close(s);
    assert_int_equal(s->n_log, entries + 1);

    CALL(s, AS_HOST, "ReplacePlayer", "'player':'bob','bot':'random'");
    assert_true(sandbox_view(s, ANN)->seats[BOB]->submitted);
    CALL(s, AS_PLATFORM, "ReplacePlayer", "'player':'cy','name':'sue'");
    assert_string_equal(sandbox_event(s, ANN, NULL)->text, "sue's seat is back in play.");
    assert_string_equal(sandbox_view(s, CY)->owed[0]->kind, "order");
    CALL(s, AS_HOST, "AdjustPlayer", "'player':'sue','points':20,'reason':'x'");
    CALL(s, AS_HOST, "AdjustPlayer", "'player':'dee','points':40,'reason':'x'");
    play_out(s);
    Hap__V1__Standing **lines = sandbox_view(s, AS_HOST)->standings;
    assert_string_equal(lines[0]->name, "sue");
    assert_int_equal(lines[0]->tol, 1);
    assert_string_equal(sandbox_json(s, lines[2]),
                        "{'name':'dee','score':40,'rank':3,'forfeit':'frozen'}");
    assert_string_equal(lines[3]->forfeit, "replaced");
    sandbox_destroy(&s);
}

static void the_last_seat_in_play_stays_and_may_claim_the_win(void **state) {
    (void)state;
    static const char *const games[] = {"hap-hunt", "gyul-hap"};
    for (int i = 0; i < 2; i++) {
        sandbox_t *s = sandbox_open(games[i], "'seed':'f','seats':[{'name':'ann'},{}]");
        NOT_FROZEN(s, "has not started", "ann");
        sandbox_destroy(&s);
        s = sandbox_open(games[i], TWO_SEATS ",'seed':'f'");
        REFUSED(s, INVALID_ARGUMENT, "say why", AS_HOST, "FreezeSeat", "'player':'bob'");
        FREEZE(s, AS_HOST, "bob");
        NOT_FROZEN(s, "frozen already", "bob");
        NOT_FROZEN(s, "last seat in play", "ann");
        CALL(s, ANN, "ClaimWin", NO_FIELDS);
        assert_string_equal(sandbox_json(s, sandbox_view(s, BOB)->standings[1]),
                            "{'name':'bob','rank':2,'forfeit':'frozen'}");
        sandbox_destroy(&s);
    }
}

static void a_frozen_seat_plays_no_tiebreaker(void **state) {
    (void)state;
    sandbox_t *s =
        sandbox_open("gyul-hap", FOUR_SEATS ",'seed':'f','gyulRules':{'rounds':1,'skipTest':true}");
    sandbox_skip_to(s, "round", 1);
    FREEZE(s, AS_HOST, "dee");
    REFUSED(s, FAILED_PRECONDITION, "frozen", DEE, "SubmitAnswer", "'round':1,'text':'gyul'");
    sandbox_skip_to(s, "round", 2);
    FREEZE(s, AS_HOST, "cy");
    FREEZE(s, AS_HOST, "ann");
    assert_contains(sandbox_json(s, sandbox_view(s, AS_HOST)), "'tiebreak':['bob']");
    sandbox_close(s);
    assert_string_equal(sandbox_event(s, AS_HOST, "phase")->params->player, "bob");
    sandbox_destroy(&s);
}

static void a_link_that_nobody_claims_is_not_awaited_once_frozen(void **state) {
    (void)state;
    sandbox_t *s = sandbox_new("hap-hunt");
    CALL(s, AS_USER, "CreateMatch",
         "'game':'hap-hunt','seed':'f','seats':[{'me':true},{'name':'bob'}]");
    assert_true(sandbox_time_left(s) > 60000);
    FREEZE(s, AS_HOST, "bob");
    assert_int_equal(sandbox_time_left(s), 60000);
    sandbox_destroy(&s);
}

/* Rules: G8. */
static void only_a_platforms_freeze_costs_the_frozen_player_rating(void **state) {
    (void)state;
    static const struct {
        int host;
        const char *unrated;
        uint32_t ranks[3];
    } tables[] = {{AS_PLATFORM, "", {2, 1, 2}},
                  {AS_USER, "", {3, 1, 1}},
                  {AS_USER + 9, "host-control", {2, 1, 2}}};
    for (int i = 0; i < 3; i++) {
        sandbox_t *s = sandbox_new("hap-hunt");
        CALL(s, tables[i].host, "CreateMatch",
             "'game':'hap-hunt','listed':true,'seats':[{},{},{}]");
        for (int user = 0; user < 3; user++) CALL(s, AS_USER + user, "JoinMatch", NO_FIELDS);
        FREEZE(s, AS_HOST, s->match->seats[2].name);
        if (i != 1) CALL(s, ANN, "Concede", NO_FIELDS);
        if (i == 1) CALL(s, BOB, "ClaimWin", NO_FIELDS);
        assert_string_equal(sandbox_view(s, AS_HOST)->settings->unrated_reason, tables[i].unrated);
        const rated_player_t *players = rating_players(s->match, &s->arena);
        for (int seat = 0; seat < 3; seat++)
            assert_int_equal(players[seat].rank, tables[i].ranks[seat]);
        sandbox_destroy(&s);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frozen_seat_owes_nothing_and_holds_nobody_up),
        cmocka_unit_test(a_seat_frozen_before_the_draft_takes_no_power),
        cmocka_unit_test(a_bot_stops_when_frozen_and_a_substitute_can_win),
        cmocka_unit_test(the_last_seat_in_play_stays_and_may_claim_the_win),
        cmocka_unit_test(a_frozen_seat_plays_no_tiebreaker),
        cmocka_unit_test(a_link_that_nobody_claims_is_not_awaited_once_frozen),
        cmocka_unit_test(only_a_platforms_freeze_costs_the_frozen_player_rating),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
