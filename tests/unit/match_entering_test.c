/* EnterSubmission: the host submits for a player. */
#include "common/base/format.h"
#include "common/base/memory.h"
#include "common/record/audit.h"
#include "tests/support/sandbox.h"

#define ENTER "EnterSubmission"
#define SEEDED ",'seed':'entering'"

static sandbox_t *hunt_in_round_1(const char *settings) {
    sandbox_t *s = sandbox_open("hap-hunt", FOUR_SEATS SEEDED "%s", settings);
    sandbox_draft_mild_powers(s);
    sandbox_close(s);
    return s;
}

static const char *audit(sandbox_t *s) {
    CALL(s, AS_HOST, "AbortMatch", NO_FIELDS);
    buffer_t text = {0};
    assert_int_equal(match_audit(CALL(s, AS_HOST, "Export", NO_FIELDS), &text, &s->problem),
                     STATUS_OK);
    const char *copy = arena_string(&s->arena, buffer_text(&text));
    buffer_fini(&text);
    return copy;
}

/* Rules: G10. */
static void an_entered_order_is_the_players_own_and_only_they_are_told_what_it_is(void **state) {
    (void)state;
    sandbox_t *s = hunt_in_round_1(",'replaceAfterMissed':1");
    const void *reply = CALL(s, AS_HOST, ENTER, "'player':' ANN','round':1,'order':{'stay':true}");
    assert_string_equal(sandbox_json(s, reply),
                        arena_printf(&s->arena, "{'seq':%u}", sandbox_view(s, AS_HOST)->seq));
    assert_true(sandbox_view(s, ANN)->you->order->stay);
    assert_string_equal(sandbox_event(s, ANN, "entered")->text,
                        "For ann, the host entered this order: stay.");
    assert_true(sandbox_event(s, ANN, "entered")->order->stay);
    for (int who = BOB; who <= AS_SPECTATOR; who = who == BOB ? AS_HOST : who + 1) {
        assert_null(sandbox_event(s, who, "entered"));
        assert_string_equal(sandbox_event(s, who, "entered-for")->player, "ann");
    }

    CALL(s, AS_PLATFORM, ENTER, "'player':'bob','round':1,'order':{'stay':true}");
    CALL(s, BOB, "SubmitOrder", "'round':1,'order':{%s}", sandbox_move(s, sandbox_view(s, BOB), 0));
    assert_false(sandbox_view(s, BOB)->you->order->stay);
    sandbox_close(s);
    assert_false(s->match->seats[ANN].is_bot);
    assert_true(s->match->seats[CY].is_bot);
    REFUSED(s, FAILED_PRECONDITION, "a bot plays", AS_HOST, ENTER,
            "'player':'%s','round':2,'order':{'stay':true}", s->match->seats[CY].name);

    assert_contains(audit(s), "* For ann, the host entered this order: stay.");
    const char *export = sandbox_json(s, CALL(s, AS_HOST, "Export", NO_FIELDS));
    assert_contains(export, "'role':'ROLE_HOST','submitOrder':{'round':1,'order':{'stay':true}},"
                            "'entered':true");
    assert_contains(export, "'role':'ROLE_PLATFORM','seat':1,'submitOrder'");
    sandbox_destroy(&s);
}

static void a_cohost_who_enters_is_named_to_the_player_and_in_the_audit(void **state) {
    (void)state;
    sandbox_t *s = hunt_in_round_1("");
    CALL(s, AS_HOST, "AddCohost", "'name':'Kim'");
    CALL(s, AS_COHOST, ENTER, "'player':'bob','round':1,'order':{'stay':true}");
    assert_string_equal(sandbox_event(s, BOB, "entered")->cohost, "Kim");
    assert_contains(audit(s), "* For bob, the host entered this order: stay. (co-host Kim)");
    sandbox_destroy(&s);
}

/* Rules: G10, K. */
static void entered_picks_and_answers_are_not_announced(void **state) {
    (void)state;
    sandbox_t *hunt = sandbox_open("hap-hunt", FOUR_SEATS SEEDED);
    sandbox_t *gyul = sandbox_open("gyul-hap", FOUR_SEATS SEEDED);
    const struct {
        sandbox_t *s;
        const char *phase, *fields, *told;
    } cases[] = {
        {hunt, "draft", "'picks':['bonus-3',' Card-2']", "the picks bonus-3 and card-2."},
        {gyul, "round", "'answer':'3 2 1 gyul'", "the answers 123 and GYUL."},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sandbox_t *s = cases[i].s;
        sandbox_skip_to(s, cases[i].phase, 1);
        size_t heard = s->heard[BOB].size + s->heard[AS_SPECTATOR].size;
        const void *reply = CALL(s, AS_HOST, ENTER, "'player':'ann','round':1,%s", cases[i].fields);
        assert_lacks(sandbox_json(s, reply), ",");
        assert_int_equal(s->heard[BOB].size + s->heard[AS_SPECTATOR].size, heard);
        assert_contains(sandbox_event(s, ANN, "entered")->text, cases[i].told);
        assert_null(sandbox_event(s, AS_HOST, "answer"));
    }
    assert_int_equal(sandbox_view(gyul, ANN)->sheet->n_verdicts, 2);
    assert_contains(audit(gyul), cases[1].told);

    for (int seat = BOB; seat <= DEE; seat++)
        CALL(hunt, seat, "PickPowers", "'round':1,'picks':['card-1','bonus-1']");
    sandbox_skip_to(hunt, "placement", 0);
    CALL(hunt, AS_HOST, ENTER, "'player':'ann','start':'b2','chosenCard':'srb'");
    assert_contains(sandbox_event(hunt, ANN, "entered")->text, "B2 and the chosen card SRB");
    assert_string_equal(sandbox_view(hunt, ANN)->you->chosen_card, "SRB");
    assert_contains(sandbox_json(hunt, CALL(hunt, AS_HOST, ENTER,
                                            "'player':'bob','start':'b2','chosenCard':'srb'")),
                    "Nothing was entered");
    sandbox_destroy(&hunt);
    sandbox_destroy(&gyul);
}

static void in_correspondence_too_it_makes_the_player_ready_unless_they_wait(void **state) {
    (void)state;
    sandbox_t *s = hunt_in_round_1(",'pace':'correspondence'");
    for (int wait = 0; wait < 2; wait++) {
        CALL(s, AS_HOST, ENTER, "'player':'ann','round':1,'wait':%s,'order':{%s}",
             wait ? "true" : "false", sandbox_move(s, sandbox_view(s, ANN), 0));
        assert_int_equal(sandbox_view(s, BOB)->seats[ANN]->ready, !wait);
    }
    sandbox_destroy(&s);
}

/* Rules: G10, K. */
static void an_attempt_that_fails_on_a_secret_says_no_more_and_the_player_is_told(void **state) {
    (void)state;
    sandbox_t *s = hunt_in_round_1("");
    static const char *const extras[] = {"", ",'attack':'bob'", ",'to':'A1'", ",'keepMoves':true"};
    const char *generic = NULL;
    const char *first_own = NULL;
    bool own_refusals_differ = false;
    for (unsigned i = 0; i < 4 * 4 * COUNT_OF(extras); i++) {
        const char *fields =
            arena_printf(&s->arena, "'round':1,'order':{'direction':'%c','moves':[%u]%s}",
                         "NESW"[i % 4], 1 + i / 4 % 4, extras[i / 16]);
        status_t own = sandbox_try(s, ANN, "SubmitOrder", "%s", fields);
        if (own != STATUS_OK && !first_own) first_own = arena_string(&s->arena, s->problem.text);
        if (own != STATUS_OK) own_refusals_differ |= strcmp(first_own, s->problem.text) != 0;
        const Hap__V1__View *before = sandbox_view(s, ANN);
        uint32_t bobs_seq = sandbox_view(s, BOB)->seq;
        Hap__V1__EnterSubmissionResponse *reply =
            CALL(s, AS_HOST, ENTER, "'player':'ann',%s", fields);
        assert_int_equal(reply->unchanged, own != STATUS_OK);
        if (!reply->unchanged) continue;
        assert_string_equal(sandbox_json(s, sandbox_view(s, ANN)->you),
                            sandbox_json(s, before->you));
        assert_contains(sandbox_json(s, CALL(s, ANN, "ListEvents", "'after':%u", before->seq)),
                        "the host tried to enter this order: direction");
        assert_int_equal(sandbox_view(s, BOB)->seq, bobs_seq);
        reply->seq = 0;
        const char *whole = sandbox_json(s, reply);
        if (!generic) generic = whole;
        assert_string_equal(whole, generic);
    }
    assert_true(own_refusals_differ);
    assert_contains(generic, "the rules do not allow ann this now");
    CALL(s, AS_HOST, "AbortMatch", NO_FIELDS);
    assert_int_equal(match_audit(CALL(s, AS_HOST, "Export", NO_FIELDS), NULL, NULL), STATUS_OK);
    sandbox_destroy(&s);
}

/* Rules: G10, K. */
static void only_a_host_who_sees_all_gets_the_players_refusals_and_warnings(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", FOUR_SEATS SEEDED ",'hostSees':'all'");
    sandbox_skip_to(s, "draft", 1);
    const char *picks = "'round':1,'picks':['restriction-1','card-2']";
    const Hap__V1__PickPowersResponse *own = CALL(s, ANN, "PickPowers", "%s", picks);
    const char *warning = arena_string(&s->arena, own->warnings[0]);
    assert_contains(sandbox_json(s, CALL(s, AS_HOST, ENTER, "'player':'ann',%s", picks)), warning);
    assert_lacks(sandbox_json(s, CALL(s, AS_PLATFORM, ENTER, "'player':'ann',%s", picks)), "warn");
    sandbox_destroy(&s);

    s = hunt_in_round_1(",'hostSees':'all'");
    const char *order = "'round':1,'order':{'stay':true,'attack':'bob'}";
    assert_int_not_equal(sandbox_try(s, ANN, "SubmitOrder", "%s", order), STATUS_OK);
    const char *refusal = arena_string(&s->arena, s->problem.text);
    assert_int_not_equal(sandbox_try(s, AS_HOST, ENTER, "'player':'ann',%s", order), STATUS_OK);
    assert_string_equal(s->problem.text, refusal);
    assert_contains(sandbox_json(s, CALL(s, AS_PLATFORM, ENTER, "'player':'ann',%s", order)),
                    "Nothing was entered");
    sandbox_destroy(&s);
}

static void what_anybody_can_see_is_wrong_is_refused_plainly(void **state) {
    (void)state;
    sandbox_t *s = hunt_in_round_1("");
    const char *stay = "'order':{'stay':true}";
    REFUSED(s, INVALID_ARGUMENT, "zed", AS_HOST, ENTER, "'player':'zed','round':1,%s", stay);
    REFUSED(s, FAILED_PRECONDITION, "round 2", AS_HOST, ENTER, "'player':'ann','round':2,%s", stay);
    REFUSED(s, FAILED_PRECONDITION, "placement", AS_HOST, ENTER, "'player':'ann','start':'B2'");
    REFUSED(s, INVALID_ARGUMENT, "just one", AS_HOST, ENTER, "'player':'ann','start':'B2',%s",
            stay);
    REFUSED(s, INVALID_ARGUMENT, "just one", AS_HOST, ENTER, "'player':'ann','answer':'123'");
    REFUSED(s, INVALID_ARGUMENT, "direction", AS_HOST, ENTER,
            "'player':'ann','round':1,'order':{'direction':'sideways'}");
    REFUSED(s, PERMISSION_DENIED, "", BOB, ENTER, "'player':'ann','round':1,%s", stay);
    sandbox_destroy(&s);
}

static void the_host_spends_actions_of_their_own(void **state) {
    (void)state;
    sandbox_t *s = hunt_in_round_1("");
    const char *fields = "'order':{'stay':true},'player':'ann'";
    for (unsigned i = 0; i < 4 * s->match->game->actions_max; i++)
        CALL(s, AS_HOST, ENTER, "'round':1,%s", fields);
    REFUSED(s, RESOURCE_EXHAUSTED, "400", AS_HOST, ENTER, "'round':1,%s", fields);
    CALL(s, ANN, "SubmitOrder", "'round':1,'order':{'stay':true}");
    sandbox_close(s);
    CALL(s, AS_HOST, ENTER, "'round':2,%s", fields);
    sandbox_destroy(&s);
}

/* A rated match of users 0 to 2, in its first phase of this name. User `host` has made it. */
static sandbox_t *rated_hunt(int host, const char *phase) {
    sandbox_t *s = sandbox_new("hap-hunt");
    CALL(s, AS_USER + host, "CreateMatch", "'game':'hap-hunt','listed':true,'seats':[{},{},{}]");
    for (int user = 0; user < 3; user++) CALL(s, AS_USER + user, "JoinMatch", NO_FIELDS);
    while (strcmp(s->match->phase->name, phase) != 0) sandbox_wait(s, sandbox_time_left(s));
    assert_true(sandbox_view(s, AS_SPECTATOR)->settings->rated);
    return s;
}

/* Rules: G8, G10. */
static void entering_unrates_a_match_which_the_draft_shows_only_when_it_closes(void **state) {
    (void)state;
    sandbox_t *s = rated_hunt(9, "placement");
    CALL(s, AS_PLATFORM, ENTER, "'player':'%s','start':'B2'", s->match->seats[ANN].name);
    assert_string_equal(sandbox_view(s, BOB)->settings->unrated_reason, "entered");
    sandbox_destroy(&s);

    s = rated_hunt(9, "draft");
    CALL(s, AS_HOST, ENTER, "'player':'%s','round':1,'picks':['card-2','bonus-1']",
         s->match->seats[ANN].name);
    assert_true(sandbox_view(s, BOB)->settings->rated);
    sandbox_wait(s, sandbox_time_left(s));
    assert_string_equal(sandbox_view(s, BOB)->settings->unrated_reason, "entered");
    sandbox_destroy(&s);
}

/* Rules: G8, G10. */
static void a_host_who_plays_cannot_enter_even_after_resigning(void **state) {
    (void)state;
    sandbox_t *s = rated_hunt(ANN, "placement");
    const char *name = s->match->seats[BOB].name;
    REFUSED(s, PERMISSION_DENIED, "who plays", AS_HOST, ENTER, "'player':'%s','start':'B2'", name);
    CALL(s, ANN, "Resign", NO_FIELDS);
    REFUSED(s, PERMISSION_DENIED, "who plays", AS_HOST, ENTER, "'player':'%s','start':'B2'", name);
    sandbox_destroy(&s);
}

static void a_match_of_format_1_takes_it_only_once_no_old_copy_runs(void **state) {
    (void)state;
    sandbox_t *s = sandbox_new("gyul-hap");
    s->readable = RECORD_FORMAT_1;
    CALL(s, AS_PLATFORM, "CreateMatch", "'game':'gyul-hap'," TWO_SEATS SEEDED);
    sandbox_skip_to(s, "round", 1);
    REFUSED(s, UNAVAILABLE, "", AS_HOST, ENTER, "'player':'ann','round':1,'answer':'123'");
    s->readable = RECORD_FORMAT;
    CALL(s, AS_HOST, ENTER, "'player':'ann','round':1,'answer':'123'");
    assert_contains(audit(s), "For ann, the host entered the answer 123.");
    sandbox_destroy(&s);
}

static void a_log_cannot_mark_any_other_command_as_entered(void **state) {
    (void)state;
    sandbox_t *s = hunt_in_round_1("");
    CALL(s, ANN, "SetReady", NO_FIELDS);
    entry_t ready = *s->log[s->n_log - 1];
    ready.entered = true;
    assert_int_equal(sandbox_apply(s, &ready), STATUS_PERMISSION_DENIED);
    ready.role = HAP__V1__ROLE__ROLE_HOST;
    assert_int_equal(sandbox_apply(s, &ready), STATUS_INVALID_ARGUMENT);
    sandbox_destroy(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_entered_order_is_the_players_own_and_only_they_are_told_what_it_is),
        cmocka_unit_test(a_cohost_who_enters_is_named_to_the_player_and_in_the_audit),
        cmocka_unit_test(entered_picks_and_answers_are_not_announced),
        cmocka_unit_test(in_correspondence_too_it_makes_the_player_ready_unless_they_wait),
        cmocka_unit_test(an_attempt_that_fails_on_a_secret_says_no_more_and_the_player_is_told),
        cmocka_unit_test(only_a_host_who_sees_all_gets_the_players_refusals_and_warnings),
        cmocka_unit_test(what_anybody_can_see_is_wrong_is_refused_plainly),
        cmocka_unit_test(the_host_spends_actions_of_their_own),
        cmocka_unit_test(entering_unrates_a_match_which_the_draft_shows_only_when_it_closes),
        cmocka_unit_test(a_host_who_plays_cannot_enter_even_after_resigning),
        cmocka_unit_test(a_match_of_format_1_takes_it_only_once_no_old_copy_runs),
        cmocka_unit_test(a_log_cannot_mark_any_other_command_as_entered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
