/* A host's adjustment of a player: what it changes, who is told, and what is refused. */
#include "common/base/format.h"
#include "common/match/rating.h"
#include "tests/support/sandbox.h"

#define ADJUST(s, ...) CALL(s, AS_HOST, "AdjustPlayer", "'reason':'slip'," __VA_ARGS__)
#define NOT_ADJUSTED(s, code, why, fields)                                                         \
    REFUSED(s, code, why, AS_HOST, "AdjustPlayer", "'reason':'slip','player':'ann'," fields)

/* Round 1. ann has card-2 and bonus-1, and bob card-5 and bonus-3. */
static sandbox_t *in_round_1(const char *settings) {
    sandbox_t *s =
        sandbox_open("hap-hunt", FOUR_SEATS ",'seed':'adjust','pace':'correspondence'%s", settings);
    sandbox_draft_mild_powers(s);
    sandbox_close(s);
    return s;
}

static const Hap__V1__Player *you(sandbox_t *s, int seat) {
    return sandbox_view(s, seat)->you;
}

/* Rules: G7, K. */
static void the_player_gets_the_details_and_the_others_what_is_public(void **state) {
    (void)state;
    sandbox_t *s = in_round_1("");
    ADJUST(s, "'player':'ann','points':7.7,'at':'A1','remove':{'moves':[2]},"
              "'add':{'cards':['SRB*'],'powers':['card-3'],'tome':true}");
    assert_contains(sandbox_json(s, you(s, ANN)),
                    "'at':'A1','score':7.7,'cards':['SRB*'],'moves':[1,3]");
    assert_string_equal(you(s, ANN)->teleport_to, "");
    assert_string_equal(sandbox_event(s, ANN, "adjustment")->text,
                        "The host adds 7.7 to ann's score. The host takes move 2 from ann. "
                        "The host gives ann SRB*, card-3 and a tome.");
    assert_true(sandbox_view(s, BOB)->settings->corrected);
    for (int who = BOB; who < SANDBOX_VIEWERS; who++) {
        if (who > DEE && who < AS_HOST) continue;
        assert_string_equal(sandbox_event(s, who, NULL)->text,
                            "The host adjusted ann. ann is put on A1. ann now holds a tome. "
                            "Out of the pool: card-3. The reason: slip");
        CALL(s, who, "ListRounds", NO_FIELDS);
        assert_lacks(sandbox_json(s, s->reply), "SRB*");
        assert_lacks(sandbox_json(s, s->reply), "7.7");
    }
    sandbox_close(s);
    const char *report = sandbox_json(s, CALL(s, BOB, "GetReport", NO_FIELDS));
    assert_contains(report, "ann is put on A1.");
    assert_lacks(report, "7.7");
    assert_contains(sandbox_json(s, CALL(s, ANN, "GetReport", NO_FIELDS)), "adds 7.7");
    sandbox_close(s);
    assert_lacks(sandbox_json(s, CALL(s, ANN, "GetReport", NO_FIELDS)), "adjusted");
    sandbox_destroy(&s);
}

static void a_host_cannot_search_a_hand_unnoticed(void **state) {
    (void)state;
    sandbox_t *s = in_round_1("");
    const char *before = sandbox_json(s, you(s, ANN));
    static const char *const guesses[] = {"'cards':['TGW']", "'moves':[1,1]",
                                          "'cardinals':['NE','SW']", "'powers':['bonus-3']"};
    for (size_t i = 0; i < sizeof guesses / sizeof *guesses; i++) {
        uint32_t seq = sandbox_view(s, ANN)->seq;
        const Hap__V1__AdjustPlayerResponse *reply =
            ADJUST(s, "'player':'ann','points':1,'remove':{%s}", guesses[i]);
        assert_true(reply->unchanged);
        assert_true(sandbox_event(s, ANN, "adjustment")->seq > seq);
        assert_string_equal(sandbox_json(s, you(s, ANN)), before);
    }
    assert_contains(sandbox_event(s, ANN, NULL)->text, "asked to take bonus-3");
    assert_string_equal(sandbox_event(s, BOB, NULL)->text,
                        "The host tried to adjust ann, and nothing changed. The reason: slip");
    const char *reply = sandbox_json(s, ADJUST(s, "'player':'ann','points':-5"));
    assert_lacks(reply, "warning");
    assert_contains(sandbox_event(s, ANN, NULL)->text, "stops at 0");
    assert_true(you(s, ANN)->score == 0);
    sandbox_destroy(&s);
}

static void a_host_who_sees_all_is_refused_and_gets_the_details(void **state) {
    (void)state;
    sandbox_t *s = in_round_1(",'hostSees':'all'");
    NOT_ADJUSTED(s, FAILED_PRECONDITION, "ann does not hold all of TGW",
                 "'remove':{'cards':['TGW']}");
    const Hap__V1__AdjustPlayerResponse *reply = CALL(
        s, AS_PLATFORM, "AdjustPlayer", "'reason':'x','player':'ann','remove':{'cards':['TGW']}");
    assert_true(reply->unchanged);
    ADJUST(s, "'player':'ann','add':{'cards':['TGW']}");
    assert_string_equal(sandbox_event(s, AS_HOST, "adjustment")->text, "The host gives ann TGW.");
    assert_null(sandbox_event(s, AS_SPECTATOR, "adjustment"));
    sandbox_destroy(&s);
}

static void bad_adjustments_are_refused(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", "'seed':'a','seats':[{'name':'ann'},{}]");
    NOT_ADJUSTED(s, FAILED_PRECONDITION, "has not started", "'points':1");
    sandbox_destroy(&s);
    s = sandbox_open("gyul-hap", "'seed':'a'," TWO_SEATS);
    NOT_ADJUSTED(s, FAILED_PRECONDITION, "gyul-hap", "'points':1");
    sandbox_destroy(&s);
    s = sandbox_open("hap-hunt", "'seed':'a'," TWO_SEATS);
    NOT_ADJUSTED(s, FAILED_PRECONDITION, "until placement", "'add':{'powers':['card-1']}");
    NOT_ADJUSTED(s, FAILED_PRECONDITION, "until round 1", "'at':'A1'");
    sandbox_destroy(&s);

    s = in_round_1("");
    REFUSED(s, INVALID_ARGUMENT, "say why", AS_HOST, "AdjustPlayer", "'player':'ann','points':1");
    NOT_ADJUSTED(s, INVALID_ARGUMENT, "is empty", "'add':{}");
    NOT_ADJUSTED(s, INVALID_ARGUMENT, "tenths", "'points':0.25");
    NOT_ADJUSTED(s, INVALID_ARGUMENT, "at most 100", "'points':-100.1");
    NOT_ADJUSTED(s, INVALID_ARGUMENT, "G7", "'at':'G7'");
    NOT_ADJUSTED(s, INVALID_ARGUMENT, "at most 10", "'add':{'moves':[1,1,1,1,1,1,1,1,1,1,1]}");
    NOT_ADJUSTED(s, FAILED_PRECONDITION, "holds no tome", "'remove':{'tome':true}");
    NOT_ADJUSTED(s, FAILED_PRECONDITION, "not in the pool", "'add':{'powers':['bonus-3']}");
    NOT_ADJUSTED(s, FAILED_PRECONDITION, "nobody holds it", "'remove':{'powers':['bonus-5']}");
    assert_false(sandbox_view(s, ANN)->settings->corrected);
    ADJUST(s, "'player':'ann','at':'A1','add':{'tome':true}");
    NOT_ADJUSTED(s, FAILED_PRECONDITION, "on A1 already", "'at':'a1'");
    NOT_ADJUSTED(s, FAILED_PRECONDITION, "a tome already", "'add':{'tome':true}");
    for (int i = 0; i < 10; i++) ADJUST(s, "'player':'bob','add':{'cardinals':['NE','NE']}");
    NOT_ADJUSTED(s, FAILED_PRECONDITION, "24 cardinal", "'add':{'cardinals':['NE']}");
    sandbox_destroy(&s);
}

static void powers_act_at_once_and_go_back_to_the_pool_as_new(void **state) {
    (void)state;
    sandbox_t *s = in_round_1("");
    ADJUST(s, "'player':'ann','add':{'cards':['SRB']}");
    CALL(s, ANN, "SubmitOrder",
         "'round':1,'order':{'stay':true,'transformFrom':'SRB','transformTo':'TGW'}");
    sandbox_close(s);
    assert_int_equal(you(s, ANN)->n_uses, 1);
    ADJUST(s, "'player':'ann','remove':{'powers':['card-2']}");
    ADJUST(s, "'player':'bob','remove':{'powers':['bonus-3']}");
    ADJUST(s, "'player':'ann','add':{'powers':['card-2','bonus-3','movement-1'],'moves':[1]}");
    assert_int_equal(you(s, ANN)->n_uses, 0);
    assert_string_equal(you(s, ANN)->control, "random");
    assert_contains(sandbox_json(s, you(s, ANN)), "'moves':[2,3],");
    assert_int_equal(strlen(you(s, ANN)->chosen_card), 3);
    assert_string_equal(you(s, BOB)->chosen_card, "");
    sandbox_destroy(&s);
}

/* Puts ann on a square, from which she goes one north and lands. */
static void land_north_of(sandbox_t *s, const char *square) {
    ADJUST(s, "'player':'ann','at':'%s','add':{'cardinals':['NS'],'moves':[1]}", square);
    CALL(s, ANN, "SubmitOrder", "'round':%u,'order':{'direction':'N','moves':[1]}",
         s->match->round);
    sandbox_close(s);
}

static void a_new_square_ends_a_teleport_but_not_a_choice(void **state) {
    (void)state;
    sandbox_t *s = in_round_1("");
    land_north_of(s, "A2");
    assert_string_equal(you(s, ANN)->teleport_to, "F6");
    ADJUST(s, "'player':'ann','at':'A1'");
    assert_string_equal(you(s, ANN)->teleport_to, "");
    land_north_of(s, "A5");
    CALL(s, ANN, "SubmitOrder", "'round':3,'order':{'stay':true,'takePower':'bonus-5'}");
    ADJUST(s, "'player':'ann','at':'C2'");
    assert_null(sandbox_event(s, ANN, "spoiled"));

    /* An adjustment can spoil somebody else's order too. */
    ADJUST(s, "'player':'bob','add':{'powers':['bonus-5']}");
    assert_contains(sandbox_event(s, ANN, "spoiled")->text, "bonus-5");
    sandbox_destroy(&s);
}

static void a_spoiled_order_and_offer_stay_and_only_their_owner_is_told(void **state) {
    (void)state;
    sandbox_t *s = in_round_1("");
    uint32_t used = you(s, ANN)->legal_moves[0]->moves[0];
    CALL(s, ANN, "SubmitOrder", "'round':1,'order':{%s}", sandbox_move(s, sandbox_view(s, ANN), 0));
    CALL(s, ANN, "OfferTrade", "'round':1,'to':'bob','give':{'moves':[%u]}", used);
    ADJUST(s, "'player':'ann','remove':{'moves':[%u]}", used);
    assert_int_equal(s->effects.notified, seat_bit(ANN));
    assert_contains(sandbox_event(s, ANN, "spoiled")->text, "The host's change has spoiled");
    assert_string_equal(sandbox_event(s, ANN, "offer-spoiled")->offer->id, "1-2-1");
    assert_contains(sandbox_view(s, ANN)->owed[0]->text, "no longer legal");
    assert_string_equal(sandbox_event(s, BOB, NULL)->kind, "adjusted");
    assert_true(sandbox_view(s, BOB)->seats[ANN]->submitted);
    REFUSED(s, FAILED_PRECONDITION, "ann", BOB, "AcceptTrade", "'round':1,'offerId':'1-2-1'");
    sandbox_destroy(&s);
}

static void a_reason_stays_text_in_a_report(void **state) {
    (void)state;
    sandbox_t *s = in_round_1("");
    CALL(s, AS_HOST, "AdjustPlayer", "'player':'ann','points':1,'reason':'**@all** [a](b)'");
    sandbox_close(s);
    const Hap__V1__GetReportResponse *report = CALL(s, AS_HOST, "GetReport", NO_FIELDS);
    assert_contains(report->text, "reason: ∗∗＠all∗∗ ［a](b)");
    sandbox_destroy(&s);
}

/* Rules: G8. */
static void an_adjustment_unrates_a_match_unless_its_host_plays(void **state) {
    (void)state;
    for (int plays = 0; plays <= 1; plays++) {
        sandbox_t *s = sandbox_new("hap-hunt");
        CALL(s, AS_USER + (plays ? 0 : 9), "CreateMatch",
             "'game':'hap-hunt','listed':true,'seats':[{},{}],'houseRules':{'rounds':1}");
        for (int user = 0; user < 2; user++) CALL(s, AS_USER + user, "JoinMatch", NO_FIELDS);
        ADJUST(s, "'player':'%s','points':50", s->match->seats[0].name);
        while (!match_is_over(s->match)) sandbox_wait(s, sandbox_time_left(s));
        assert_string_equal(sandbox_view(s, AS_HOST)->settings->unrated_reason,
                            plays ? "" : "corrected");
        assert_int_equal(rating_players(s->match, &s->arena)[0].rank, plays ? 2 : 1);
        sandbox_destroy(&s);
    }
}

static void a_match_in_format_1_is_adjusted_only_after_the_upgrade(void **state) {
    (void)state;
    sandbox_t *s = sandbox_new("hap-hunt");
    s->readable = RECORD_FORMAT_1;
    CALL(s, AS_PLATFORM, "CreateMatch", "'game':'hap-hunt','seed':'a'," TWO_SEATS);
    NOT_ADJUSTED(s, UNAVAILABLE, "upgrade", "'points':1");
    s->readable = RECORD_FORMAT;
    ADJUST(s, "'player':'ann','points':1");
    assert_true(you(s, ANN)->score == 1);
    REFUSED(s, FAILED_PRECONDITION, "version 1", AS_HOST, "FreezeSeat",
            "'player':'ann','reason':'gone'");
    sandbox_destroy(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_player_gets_the_details_and_the_others_what_is_public),
        cmocka_unit_test(a_host_cannot_search_a_hand_unnoticed),
        cmocka_unit_test(a_host_who_sees_all_is_refused_and_gets_the_details),
        cmocka_unit_test(bad_adjustments_are_refused),
        cmocka_unit_test(powers_act_at_once_and_go_back_to_the_pool_as_new),
        cmocka_unit_test(a_new_square_ends_a_teleport_but_not_a_choice),
        cmocka_unit_test(a_spoiled_order_and_offer_stay_and_only_their_owner_is_told),
        cmocka_unit_test(a_reason_stays_text_in_a_report),
        cmocka_unit_test(an_adjustment_unrates_a_match_unless_its_host_plays),
        cmocka_unit_test(a_match_in_format_1_is_adjusted_only_after_the_upgrade),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
