/* Which picture GetPicture gives, and under which caption. */
#include "common/base/memory.h"
#include "tests/support/sandbox.h"

typedef const Hap__V1__GetPictureResponse picture_t;

static picture_t *picture(sandbox_t *s, const char *fields) {
    return CALL(s, AS_SPECTATOR, "GetPicture", "%s", fields);
}

static void every_past_board_is_as_it_was_and_names_its_own_round(void **state) {
    (void)state;
    static const char *const requests[] = {"'phase':'draft'", "'phase':'placement'", "'round':1",
                                           "'phase':'round','round':2"};
    static const char *const captions[] = {"<A&B>: the board is revealed", "<A&B>: the starts",
                                           "<A&B>: after round 1",
                                           "<A&B>: the final board, after round 2"};
    sandbox_t *s =
        sandbox_open("hap-hunt", TWO_SEATS ",'seed':'a','title':'<A&B>','houseRules':{'rounds':2}");
    sandbox_draft_mild_powers(s);
    picture_t *seen[COUNT_OF(requests)];
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        if (i > 0) {
            REFUSED(s, FAILED_PRECONDITION, "not been played", ANN, "GetPicture", "%s",
                    requests[i]);
            sandbox_close(s);
        }
        seen[i] = picture(s, "");
        assert_string_equal(seen[i]->caption, captions[i]);
    }
    assert_lacks(seen[0]->svg, "ann on ");
    assert_contains(seen[1]->svg, "ann on ");
    for (size_t i = 0; i < COUNT_OF(requests); i++)
        assert_string_equal(picture(s, requests[i])->svg, seen[i]->svg);
    sandbox_destroy(&s);
}

static void a_frozen_seat_is_marked_from_then_on(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", TWO_SEATS ",'seed':'a'");
    sandbox_skip_to(s, "round", 2);
    CALL(s, AS_HOST, "FreezeSeat", "'player':'bob','reason':'gone'");
    assert_contains(picture(s, "")->svg, ">frozen<");
    assert_lacks(picture(s, "'round':1")->svg, "frozen");
    sandbox_destroy(&s);
}

/* Rules: K. */
static void hap_hunt_shows_no_board_and_no_start_before_its_time(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", TWO_SEATS ",'seed':'a'");
    sandbox_skip_to(s, "draft", 1);
    REFUSED(s, FAILED_PRECONDITION, "not been played", ANN, "GetPicture", "'phase':'draft'");
    CALL(s, ANN, "PickPowers", "'round':1,'picks':['card-1','bonus-1']");
    CALL(s, BOB, "PickPowers", "'round':1,'picks':['card-1','bonus-1']");
    assert_phase(s, "draft", 2);
    REFUSED(s, FAILED_PRECONDITION, "no board", ANN, "GetPicture", "'phase':'draft'");
    sandbox_skip_to(s, "placement", 0);
    REFUSED(s, FAILED_PRECONDITION, "no board", ANN, "GetPicture", "'phase':'draft','round':1");
    picture_t *revealed = picture(s, "'phase':'draft'");
    CALL(s, ANN, "ChooseStart", "'at':'B1'");
    assert_string_equal(picture(s, "")->svg, revealed->svg);
    sandbox_destroy(&s);
}

/* Rules: Y9. */
static void each_gyul_board_is_pictured_from_when_its_round_opens(void **state) {
    (void)state;
    static const char *const captions[] = {"Gyul! Hap!: the test round", "Gyul! Hap!: round 1 of 1",
                                           "Gyul! Hap!: round 2, a tiebreaker"};
    sandbox_t *s = sandbox_open("gyul-hap", TWO_SEATS ",'seed':'a','gyulRules':{'rounds':1}");
    picture_t *seen[COUNT_OF(captions)];
    const char *requests[COUNT_OF(captions)];
    for (uint32_t round = 0; round < COUNT_OF(captions); round++) {
        requests[round] = arena_printf(&s->arena, "'phase':'round','round':%u", round);
        assert_phase(s, "break", round);
        REFUSED(s, FAILED_PRECONDITION, "not been played", ANN, "GetPicture", "%s",
                requests[round]);
        sandbox_close(s);
        seen[round] = picture(s, requests[round]);
        assert_string_equal(seen[round]->caption, captions[round]);
        assert_contains(seen[round]->svg, sandbox_view(s, ANN)->symbols[0]);
        /* Both say the same, so that they have played, and tie. */
        CALL(s, ANN, "SubmitAnswer", "'round':%u,'text':'gyul'", round);
        CALL(s, BOB, "SubmitAnswer", "'round':%u,'text':'gyul'", round);
        sandbox_close(s);
    }
    for (size_t round = 0; round < COUNT_OF(captions); round++)
        assert_string_equal(picture(s, requests[round])->svg, seen[round]->svg);
    sandbox_destroy(&s);
}

static void a_request_that_names_no_picture_is_told_why(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", TWO_SEATS ",'seed':'a'");
    sandbox_skip_to(s, "round", 2);
    REFUSED(s, INVALID_ARGUMENT, "use svg or png", ANN, "GetPicture", "'format':'gif'");
    REFUSED(s, INVALID_ARGUMENT, "placement", ANN, "GetPicture", "'phase':'pregame'");
    REFUSED(s, INVALID_ARGUMENT, "one or the other", ANN, "GetPicture", "'shownSeq':1,'round':1");
    REFUSED(s, FAILED_PRECONDITION, "last one that has is round 1", ANN, "GetPicture", "'round':7");
    REFUSED(s, NOT_FOUND, "no event", ANN, "GetPicture", "'shownSeq':4294967295");
    sandbox_destroy(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_past_board_is_as_it_was_and_names_its_own_round),
        cmocka_unit_test(a_frozen_seat_is_marked_from_then_on),
        cmocka_unit_test(hap_hunt_shows_no_board_and_no_start_before_its_time),
        cmocka_unit_test(each_gyul_board_is_pictured_from_when_its_round_opens),
        cmocka_unit_test(a_request_that_names_no_picture_is_told_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
