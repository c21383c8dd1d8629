/* A host who sees all, and co-hosts. match_secrets_test.c shows what stays hidden. */
#include "common/base/format.h"
#include "common/base/message.h"
#include "common/match/limits.h"
#include "common/record/erase.h"
#include "tests/support/sandbox.h"

#define SEES_ALL "'hostSees':'all','seed':'oversight'"

static void assert_host_sees_each_player(sandbox_t *s) {
    const Hap__V1__View *view = sandbox_view(s, AS_HOST);
    assert_int_equal(view->n_players, 4);
    size_t line_count = 0;
    for (int seat = ANN; seat <= DEE; seat++) {
        const Hap__V1__View *own = sandbox_view(s, seat);
        assert_string_equal(sandbox_json(s, view->players[seat]), sandbox_json(s, own->you));
        line_count += own->n_your_update;
    }
    assert_int_equal(view->n_your_update, line_count);
}

/* Rules: K. */
static void the_host_sees_each_player_as_they_see_themselves(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", FOUR_SEATS "," SEES_ALL ",'houseRules':{'rounds':6}");
    random_t random;
    sandbox_random(&random, 1);
    size_t secret_lines = 0;
    for (sandbox_close(s); !match_is_over(s->match); sandbox_close(s)) {
        for (int seat = ANN; seat <= CY; seat++) sandbox_play(s, seat, &random);
        assert_host_sees_each_player(s);
        if (!s->match->reported_phase) continue;
        const Hap__V1__GetReportResponse *report = CALL(s, AS_HOST, "GetReport", NO_FIELDS);
        assert_int_equal(report->n_yours, sandbox_view(s, AS_HOST)->n_your_update);
        secret_lines += report->n_yours;
    }
    assert_true(secret_lines > 0);
    assert_host_sees_each_player(s);
    sandbox_destroy(&s);
}

static void past_rounds_read_to_the_host_as_they_will_to_all_at_the_end(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", FOUR_SEATS "," SEES_ALL);
    sandbox_skip_to(s, "round", 3);
    const char *hosts = sandbox_json(s, CALL(s, AS_HOST, "ListRounds", NO_FIELDS));
    assert_contains(hosts, "'points':-0.5");
    CALL(s, AS_HOST, "AbortMatch", NO_FIELDS);
    assert_string_equal(sandbox_json(s, CALL(s, AS_SPECTATOR, "ListRounds", NO_FIELDS)), hosts);
    sandbox_destroy(&s);
}

static void the_host_hears_of_picks_orders_and_deals(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", FOUR_SEATS "," SEES_ALL);
    sandbox_close(s);
    CALL(s, ANN, "PickPowers", "'round':1,'picks':['card-2','bonus-1']");
    assert_int_equal(sandbox_event(s, AS_HOST, "picks")->order->n_picks, 2);
    assert_string_equal(sandbox_event(s, AS_HOST, "ready")->player, "ann");

    sandbox_skip_to(s, "round", 1);
    CALL(s, BOB, "SubmitOrder", "'round':1,'order':{'stay':true}");
    assert_string_equal(sandbox_event(s, AS_HOST, "order")->text, "bob chose: stay.");
    CALL(s, BOB, "WithdrawOrder", "'round':1");
    assert_string_equal(sandbox_event(s, AS_HOST, "order")->text, "bob has no order now.");

    CALL(s, ANN, "OfferTrade", "'round':1,'to':'bob','give':{'powers':['bonus-1']}");
    const char *offer = sandbox_json(s, sandbox_event(s, AS_HOST, "offer")->offer);
    assert_contains(offer, "bonus-1");
    assert_string_equal(sandbox_json(s, sandbox_view(s, AS_HOST)->offers[0]), offer);
    CALL(s, BOB, "AcceptTrade", "'round':1,'offerId':'1-2-1'");
    assert_string_equal(sandbox_event(s, AS_HOST, "trade")->to, "bob");

    const Hap__V1__PauseMatchResponse *paused = CALL(s, AS_HOST, "PauseMatch", NO_FIELDS);
    assert_int_equal(paused->seq, sandbox_view(s, AS_HOST)->seq);
    assert_true(paused->seq > sandbox_view(s, AS_SPECTATOR)->seq);
    sandbox_destroy(&s);
}

static void the_host_hears_that_a_trade_has_spoiled_an_order(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", FOUR_SEATS "," SEES_ALL);
    sandbox_close(s);
    CALL(s, BOB, "PickPowers", "'round':1,'picks':['card-2','bonus-1']");
    sandbox_skip_to(s, "round", 1);
    const Hap__V1__Player *bob = sandbox_view(s, BOB)->you;
    CALL(s, BOB, "SubmitOrder", "'round':1,'order':{'direction':'%.1s','moves':[1]}",
         bob->cardinals[0]);
    const Hap__V1__OfferTradeResponse *made = CALL(
        s, BOB, "OfferTrade", "'round':1,'to':'ann','give':{'moves':[1],'powers':['bonus-1']}");
    CALL(s, ANN, "AcceptTrade", "'round':1,'offerId':'%s'", made->offer->id);
    assert_string_equal(sandbox_event(s, AS_HOST, "spoiled")->text,
                        "bob's order is spoiled, and is no longer legal.");
    sandbox_destroy(&s);
}

static void keys_get_what_spectators_get(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", FOUR_SEATS "," SEES_ALL);
    sandbox_skip_to(s, "round", 2);
    CALL(s, BOB, "SubmitOrder", "'round':2,'order':{'stay':true}");
    const Hap__V1__PauseMatchResponse *paused = CALL(s, AS_PLATFORM, "PauseMatch", NO_FIELDS);
    Hap__V1__View *public = sandbox_view(s, AS_SPECTATOR);
    assert_int_equal(paused->seq, public->seq);
    for (int key = AS_PLATFORM; key <= AS_MODERATOR; key++) {
        static const char *const reads[] = {"ListEvents", "ListRounds", "GetReport"};
        for (size_t i = 0; i < 3; i++)
            assert_string_equal(sandbox_json(s, CALL(s, key, reads[i], NO_FIELDS)),
                                sandbox_json(s, CALL(s, AS_SPECTATOR, reads[i], NO_FIELDS)));
        public->role = key == AS_PLATFORM ? "host" : "spectator";
        assert_string_equal(sandbox_json(s, sandbox_view(s, key)), sandbox_json(s, public));
    }
    sandbox_destroy(&s);
}

/* Rules: K, G8. */
static void a_host_who_sees_all_has_no_seat_and_the_match_is_unrated(void **state) {
    (void)state;
    sandbox_t *s = sandbox_new("hap-hunt");
    REFUSED(s, INVALID_ARGUMENT, "cannot have a seat", AS_USER, "CreateMatch",
            "'game':'hap-hunt','hostSees':'all','seats':[{'me':true},{}]");
    REFUSED(s, INVALID_ARGUMENT, "hostSees: \"most\" is not known", AS_USER, "CreateMatch",
            "'game':'hap-hunt','hostSees':'most','seats':[{},{}]");
    CALL(s, AS_USER, "CreateMatch",
         "'game':'hap-hunt','hostSees':' All','listed':true,'seats':[{'name':'ann'},{}]");
    REFUSED(s, FAILED_PRECONDITION, "cannot have a seat", AS_USER, "JoinMatch", NO_FIELDS);
    REFUSED(s, FAILED_PRECONDITION, "cannot have a seat", AS_PLATFORM, "JoinMatch",
            "'userId':'id-0'");
    REFUSED(s, FAILED_PRECONDITION, "cannot have a seat", AS_PLATFORM, "ReplacePlayer",
            "'player':'ann','userId':'id-0'");
    s->claiming_user = "u:id-0";
    REFUSED(s, FAILED_PRECONDITION, "cannot have a seat", AS_CLAIM + ANN, "ClaimSeat", NO_FIELDS);
    s->claiming_user = "u:id-1";
    CALL(s, AS_CLAIM + ANN, "ClaimSeat", NO_FIELDS);
    CALL(s, AS_USER + 2, "JoinMatch", NO_FIELDS);
    const Hap__V1__Settings *settings = sandbox_view(s, ANN)->settings;
    assert_string_equal(settings->host_sees, "all");
    assert_string_equal(settings->unrated_reason, "host-sees-all");
    sandbox_destroy(&s);

    s = sandbox_new("gyul-hap");
    REFUSED(s, INVALID_ARGUMENT, "only in Hap Hunt", AS_PLATFORM, "CreateMatch",
            "'game':'gyul-hap','hostSees':'all'," TWO_SEATS);
    sandbox_destroy(&s);
}

static void both_wait_for_the_last_old_copy_to_stop(void **state) {
    (void)state;
    sandbox_t *s = sandbox_new("hap-hunt");
    s->readable = RECORD_FORMAT_1;
    REFUSED(s, UNAVAILABLE, "earlier release", AS_PLATFORM, "CreateMatch",
            "'game':'hap-hunt'," SEES_ALL "," TWO_SEATS);
    CALL(s, AS_PLATFORM, "CreateMatch", "'game':'hap-hunt','seed':'old'," TWO_SEATS);
    REFUSED(s, UNAVAILABLE, "earlier release", AS_HOST, "AddCohost", "'name':'Sam'");
    s->readable = RECORD_FORMAT;
    CALL(s, AS_HOST, "AddCohost", "'name':'Sam'");
    CALL(s, AS_COHOST, "PauseMatch", NO_FIELDS);
    assert_string_equal(sandbox_event(s, ANN, "paused")->cohost, "Sam");
    CALL(s, AS_HOST, "RemoveCohost", "'name':'Sam'");
    REFUSED(s, UNAUTHENTICATED, "co-host's link was revoked", AS_COHOST, "ResumeMatch", NO_FIELDS);
    sandbox_destroy(&s);
}

/* A rated match, whose host plays in the first seat and has the co-host Sam. */
static sandbox_t *rated_with_cohost(void) {
    sandbox_t *s = sandbox_new("hap-hunt");
    CALL(s, AS_USER, "CreateMatch", "'game':'hap-hunt','listed':true,'seats':[{'me':true},{}]");
    CALL(s, AS_USER + 1, "JoinMatch", NO_FIELDS);
    CALL(s, AS_HOST, "AddCohost", "'name':'Sam'");
    return s;
}

/* Rules: G8. */
static void a_cohosts_control_puts_a_host_who_plays_last(void **state) {
    (void)state;
    sandbox_t *s = rated_with_cohost();
    const Hap__V1__View *view = sandbox_view(s, AS_COHOST);
    assert_string_equal(view->seats[ANN]->forfeit, "");
    assert_contains(view->warnings[0], "the host takes last place");
    CALL(s, AS_COHOST, "AbortMatch", NO_FIELDS);
    view = sandbox_view(s, BOB);
    assert_true(view->settings->rated);
    assert_string_equal(view->seats[ANN]->forfeit, "host-control");
    sandbox_destroy(&s);
}

static void erasing_the_host_takes_the_cohosts_names_and_keeps_the_log_whole(void **state) {
    (void)state;
    sandbox_t *s = rated_with_cohost();
    CALL(s, AS_HOST, "AddCohost", "'name':'Tia'");
    CALL(s, AS_HOST, "RemoveCohost", "'name':'tia'");
    CALL(s, AS_COHOST, "PauseMatch", NO_FIELDS);
    entries_t log = sandbox_log_copy(s);
    assert_true(log_erase(s->match->id, log, "u:id-0", &s->arena));
    sandbox_t *erased = sandbox_new("hap-hunt");
    for (size_t i = 0; i < log.count; i++) {
        assert_lacks(sandbox_json(s, log.items[i]), "Tia");
        assert_int_equal(sandbox_apply(erased, log.items[i]), STATUS_OK);
    }
    assert_contains(sandbox_json(s, sandbox_view(erased, BOB)), "'cohosts':['(erased)']");
    sandbox_destroy(&erased);
    sandbox_destroy(&s);
}

static void a_log_cannot_name_a_cohost_who_is_none(void **state) {
    (void)state;
    sandbox_t *s = rated_with_cohost();
    entry_t *entry = match_new_entry(s->match, s->now_ms, &s->arena);
    entry->role = HAP__V1__ROLE__ROLE_HOST;
    entry->command_case = COMMAND(REMOVE_COHOST);
    entry->remove_cohost = MESSAGE_NEW(&s->arena, hap__v1__remove_cohost_request);
    entry->decided = MESSAGE_NEW(&s->arena, hap__v1__decisions);
    entry->decided->cohost = 2;
    assert_int_equal(sandbox_apply(s, entry), STATUS_INVALID_ARGUMENT);
    entry->decided->cohost = 1;
    entry->cohost = 2;
    assert_int_equal(sandbox_apply(s, entry), STATUS_INVALID_ARGUMENT);
    entry->cohost = 0;
    assert_int_equal(sandbox_apply(s, entry), STATUS_OK);
    sandbox_destroy(&s);
}

static void cohosts_have_limits(void **state) {
    (void)state;
    sandbox_t *s = rated_with_cohost();
    REFUSED(s, INVALID_ARGUMENT, "Sam", AS_HOST, "AddCohost", "'name':'SAM'");
    REFUSED(s, INVALID_ARGUMENT, "name", AS_HOST, "AddCohost", "'name':'The Host'");
    REFUSED(s, INVALID_ARGUMENT, "name", AS_HOST, "AddCohost", NO_FIELDS);
    REFUSED(s, INVALID_ARGUMENT, "no co-host is called", AS_HOST, "RemoveCohost", "'name':'Zed'");
    int added = 1;
    for (; added < COHOSTS_MAX; added++) CALL(s, AS_HOST, "AddCohost", "'name':'c%d'", added);
    REFUSED(s, RESOURCE_EXHAUSTED, "at a time", AS_HOST, "AddCohost", "'name':'Zed'");
    for (; added < COHOSTS_EVER_MAX; added++) {
        CALL(s, AS_HOST, "RemoveCohost", "'name':'c1'");
        CALL(s, AS_HOST, "AddCohost", "'name':'c1'");
    }
    CALL(s, AS_HOST, "RemoveCohost", "'name':'c1'");
    REFUSED(s, RESOURCE_EXHAUSTED, "have been added", AS_HOST, "AddCohost", "'name':'c1'");

    while (sandbox_try(s, AS_COHOST, "ReissueLinks", "'spectators':true") == STATUS_OK) continue;
    CALL(s, AS_HOST, "ReissueLinks", "'host':true,'secret':'sixteen letters or more'");
    sandbox_destroy(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_host_sees_each_player_as_they_see_themselves),
        cmocka_unit_test(past_rounds_read_to_the_host_as_they_will_to_all_at_the_end),
        cmocka_unit_test(the_host_hears_of_picks_orders_and_deals),
        cmocka_unit_test(the_host_hears_that_a_trade_has_spoiled_an_order),
        cmocka_unit_test(keys_get_what_spectators_get),
        cmocka_unit_test(a_host_who_sees_all_has_no_seat_and_the_match_is_unrated),
        cmocka_unit_test(both_wait_for_the_last_old_copy_to_stop),
        cmocka_unit_test(a_cohosts_control_puts_a_host_who_plays_last),
        cmocka_unit_test(erasing_the_host_takes_the_cohosts_names_and_keeps_the_log_whole),
        cmocka_unit_test(a_log_cannot_name_a_cohost_who_is_none),
        cmocka_unit_test(cohosts_have_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
