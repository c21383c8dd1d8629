/* Life at a table: the names that it admits, who stays out, more time, and waiting for claims. */
#include "common/base/format.h"
#include "common/base/memory.h"
#include "common/match/limits.h"
#include "tests/support/sandbox.h"

enum { HOUR_MS = 3600 * 1000, DAY_MS = 24 * HOUR_MS };

static void r7_no_way_into_a_seat_takes_a_name_that_passes_for_another(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"Ann\u200B", "U+200B"},
        {"\u3164", "U+3164"},
        {"\u0410nn", "looks like \"Ann\""},
        {"Zoe\u0301", "another player is called"},
        {"ZOÉ", "looks like \"Zoé\""},
        {"Host", "could pass for"},
        {"The H\u043Est", "could pass for"},
        {"[Host]", "could pass for"},
        {"(the h0st):", "could pass for"},
        {"👑 Hóst", "could pass for"},
        {"Erased 1", "could pass for"},
        {"greedy-l", "could pass for"},
    };
#define SEATS "'seats':[{'name':'Ann'},{'name':'Zoé'},{'name':'Cy'},"
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        sandbox_t *s = sandbox_new("hap-hunt");
        REFUSED(s, INVALID_ARGUMENT, rows[i][1], AS_PLATFORM, "CreateMatch",
                "'game':'hap-hunt'," SEATS "{'name':'%s'}]", rows[i][0]);
        assert_contains(s->problem.text, "seats[3]");
        CALL(s, AS_PLATFORM, "CreateMatch", "'game':'hap-hunt','listed':true," SEATS "{}]");
        REFUSED(s, INVALID_ARGUMENT, rows[i][1], AS_USER, "JoinMatch", "'name':'%s'", rows[i][0]);
        REFUSED(s, INVALID_ARGUMENT, rows[i][1], AS_HOST, "ReplacePlayer",
                "'player':'Cy','name':'%s'", rows[i][0]);
        sandbox_destroy(&s);
    }
}

static void p9_every_command_finds_a_player_without_accents(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", "'seats':[{'name':'Ann'},{'name':'Jose\u0301'},"
                                            "{'name':'René'},{'name':'Renè'}]");
    assert_string_equal(sandbox_view(s, ANN)->seats[BOB]->name, "José");
    sandbox_draft_mild_powers(s);
    sandbox_close(s);
    CALL(s, ANN, "OfferTrade", "'round':1,'to':'jose','give':{'moves':[1]}");
    assert_string_equal(sandbox_view(s, BOB)->offers[0]->trade->to, "José");
    CALL(s, BOB, "SubmitOrder", "'round':1,'order':{'player':'JOSE','stay':true}");
    CALL(s, BOB, "PreviewOrder", "'round':1,'order':{'player':'JOSE','stay':true}");
    CALL(s, ANN, "SendChat", "'to':'JOSÉ','text':'hola'");
    /* A replay needs no table of accents, and an erasure finds the name. */
    assert_string_equal(s->log[s->n_log - 1]->send_chat->to, "José");
    REFUSED(s, INVALID_ARGUMENT, "could be René or Renè", ANN, "Mute", "'player':'rene'");
    CALL(s, AS_HOST, "ReplacePlayer", "'player':'jose','bot':'random'");
    sandbox_destroy(&s);
}

static void a_title_cannot_turn_a_report_round(void **state) {
    (void)state;
    sandbox_t *s = sandbox_new("hap-hunt");
    REFUSED(s, INVALID_ARGUMENT, "U+202E", AS_PLATFORM, "CreateMatch",
            "'game':'hap-hunt','title':'a\\u202Eb'," TWO_SEATS);
    sandbox_destroy(&s);
}

static void r13_asking_for_time_takes_back_ready_and_a_substitute_may_ask_too(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", TWO_SEATS ",'pace':'correspondence'");
    CALL(s, ANN, "SetReady", NO_FIELDS);
    CALL(s, ANN, "RequestExtension", NO_FIELDS);
    CALL(s, BOB, "SetReady", NO_FIELDS);
    assert_phase(s, "pregame", 0);
    assert_int_equal(sandbox_time_left(s), 36 * HOUR_MS);
    CALL(s, ANN, "SetReady", NO_FIELDS);
    assert_phase(s, "draft", 1);

    CALL(s, AS_PLATFORM, "ReplacePlayer", "'player':'ann','name':'amy'");
    CALL(s, ANN, "RequestExtension", NO_FIELDS);
    REFUSED(s, FAILED_PRECONDITION, "used your one extension", ANN, "RequestExtension", NO_FIELDS);
    sandbox_destroy(&s);
}

static void r14_a_user_who_is_removed_stays_out(void **state) {
    (void)state;
    for (int is_replaced = 0; is_replaced < 2; is_replaced++) {
        sandbox_t *s = sandbox_open("hap-hunt", "'listed':true,'seats':[{},{},{}]");
        CALL(s, AS_USER, "JoinMatch", NO_FIELDS);
        CALL(s, AS_HOST, is_replaced ? "ReplacePlayer" : "RemovePlayer", "'player':'user0'");
        assert_string_equal(sandbox_view(s, AS_HOST)->seats[0]->name, is_replaced ? "user0" : "");
        s->generations[ANN] = 1; /* The token that the user still holds. */
        REFUSED(s, UNAUTHENTICATED, is_replaced ? "revoked" : "removed you", ANN, "GetView",
                NO_FIELDS);
        REFUSED(s, PERMISSION_DENIED, "removed you", AS_USER, "JoinMatch", "'name':'disguised'");
        CALL(s, AS_USER + 1, "JoinMatch", NO_FIELDS);
        sandbox_destroy(&s);
    }
}

static void r14_mutes_follow_the_user_and_not_the_seat(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", "'listed':true,'seats':[{},{},{},{}]");
    CALL(s, AS_USER + 0, "JoinMatch", NO_FIELDS);
    CALL(s, AS_USER + 1, "JoinMatch", NO_FIELDS);
    CALL(s, ANN, "Mute", "'player':'user1'");
    CALL(s, ANN, "LeaveMatch", NO_FIELDS);
    CALL(s, BOB, "LeaveMatch", NO_FIELDS);
    CALL(s, AS_USER + 1, "JoinMatch", "'name':'pest'");
    CALL(s, AS_USER + 2, "JoinMatch", NO_FIELDS);
    CALL(s, AS_USER + 0, "JoinMatch", NO_FIELDS);
    CALL(s, BOB, "SendChat", "'text':'from a newcomer'");
    CALL(s, ANN, "SendChat", "'text':'from the pest'");
    assert_string_equal(sandbox_event(s, CY, "chat")->text, "from a newcomer");
    assert_string_equal(sandbox_event(s, BOB, "chat")->text, "from the pest");
    assert_contains(sandbox_json(s, sandbox_view(s, CY)), "'muted':['pest']");
    sandbox_destroy(&s);
}

static void p3_the_pregame_has_its_usual_time_from_the_last_claim(void **state) {
    (void)state;
    /* The last link may be claimed early or late, or lapse as a bot gets the seat. */
    for (int way = 0; way < 3; way++) {
        sandbox_t *s = sandbox_open("hap-hunt", TWO_SEATS ",'links':true,'pace':'correspondence'");
        CALL(s, AS_CLAIM + ANN, "ClaimSeat", NO_FIELDS);
        assert_int_equal(sandbox_time_left(s), 7 * DAY_MS);
        CALL(s, AS_HOST, "ReplacePlayer", "'player':'bob'");
        if (way == 0) CALL(s, ANN, "RequestExtension", NO_FIELDS);
        sandbox_wait(s, way == 1 ? 7 * DAY_MS - 1 : HOUR_MS);
        if (way == 2)
            CALL(s, AS_HOST, "ReplacePlayer", "'player':'bob','bot':'random'");
        else
            CALL(s, AS_CLAIM + BOB, "ClaimSeat", NO_FIELDS);
        assert_int_equal(sandbox_time_left(s), way == 0 ? 36 * HOUR_MS : DAY_MS);
        sandbox_destroy(&s);
    }
}

static void p4_play_waits_for_the_claims_or_for_the_host(void **state) {
    (void)state;
    static const char *const settings[] = {
        "'phaseSeconds':120,'seats':[{'name':'ann'}]",
        "'phaseLengths':{'countdown':10},'seats':[{'name':'ann'}]",
        "'seats':[{'name':'ann'},{}]",
    };
    for (size_t i = 0; i < 2 * COUNT_OF(settings); i++) {
        sandbox_t *s =
            sandbox_open("gyul-hap", "'links':true,'listed':true,'gyulRules':{'skipTest':true},%s",
                         settings[i / 2]);
        if (s->match->phase == &PHASE_OPEN) CALL(s, AS_USER, "JoinMatch", NO_FIELDS);
        sandbox_wait(s, 600 * 1000);
        assert_phase(s, "break", 1);
        if (i % 2) {
            sandbox_close(s);
        } else {
            CALL(s, AS_CLAIM + ANN, "ClaimSeat", NO_FIELDS);
            assert_int_equal(sandbox_time_left(s), 10 * 1000);
            sandbox_wait(s, 10 * 1000);
        }
        assert_phase(s, "round", 1);
        sandbox_destroy(&s);
    }
}

static void a_table_with_too_few_people_expires(void **state) {
    (void)state;
    for (int people = 1; people <= 2; people++) {
        sandbox_t *s = sandbox_open(
            "gyul-hap",
            "'listed':true,'fillWith':'nobody','minPlayers':2,'seats':[{'bot':'random'},{},{},{}]");
        for (int user = 0; user < people; user++) CALL(s, AS_USER + user, "JoinMatch", NO_FIELDS);
        sandbox_wait(s, sandbox_time_left(s));
        assert_phase(s, people == 1 ? "aborted" : "break", 0);
        sandbox_destroy(&s);
    }
}

static void a_match_of_the_first_release_keeps_its_clock_and_its_ready(void **state) {
    (void)state;
    sandbox_t *s = sandbox_new("hap-hunt");
    s->readable = RECORD_FORMAT_1;
    REFUSED(s, UNAVAILABLE, "upgrade", AS_PLATFORM, "CreateMatch",
            "'game':'hap-hunt','unrated':true," TWO_SEATS);
    CALL(s, AS_PLATFORM, "CreateMatch",
         "'game':'hap-hunt','links':true,'pace':'correspondence'," TWO_SEATS);
    CALL(s, AS_CLAIM + ANN, "ClaimSeat", NO_FIELDS);
    CALL(s, AS_CLAIM + BOB, "ClaimSeat", NO_FIELDS);
    assert_int_equal(sandbox_time_left(s), 7 * DAY_MS);
    CALL(s, ANN, "SetReady", NO_FIELDS);
    CALL(s, ANN, "RequestExtension", NO_FIELDS);
    CALL(s, BOB, "SetReady", NO_FIELDS);
    assert_phase(s, "draft", 1);
    sandbox_destroy(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(r7_no_way_into_a_seat_takes_a_name_that_passes_for_another),
        cmocka_unit_test(p9_every_command_finds_a_player_without_accents),
        cmocka_unit_test(a_title_cannot_turn_a_report_round),
        cmocka_unit_test(r13_asking_for_time_takes_back_ready_and_a_substitute_may_ask_too),
        cmocka_unit_test(r14_a_user_who_is_removed_stays_out),
        cmocka_unit_test(r14_mutes_follow_the_user_and_not_the_seat),
        cmocka_unit_test(p3_the_pregame_has_its_usual_time_from_the_last_claim),
        cmocka_unit_test(p4_play_waits_for_the_claims_or_for_the_host),
        cmocka_unit_test(a_table_with_too_few_people_expires),
        cmocka_unit_test(a_match_of_the_first_release_keeps_its_clock_and_its_ready),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
