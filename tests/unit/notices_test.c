/* What a platform is told of a match, and when. */
#include <string.h>

#include "common/base/format.h"
#include "common/match/describe.h"
#include "services/timer/retries.h"
#include "tests/support/webhooks.h"

enum { MINUTE_MS = 60 * 1000, HOUR_MS = 60 * MINUTE_MS };

#define USERS                                                                                      \
    "'seats':[{'name':'ann','userId':'a'},{'name':'bob','userId':'b'},{'name':'cy','userId':'c'}]"
#define BY_MAIL USERS ",'pace':'correspondence'"

#define assert_told(s, types)                                                                      \
    assert_string_equal(sandbox_last_webhooks(s, WEBHOOK_OF_DEPLOYMENT, 1), types)

static Hap__V1__WebhookData *described(sandbox_t *s) {
    return describe_match(s->match, &s->keys, &s->arena);
}

static const char *waiting_for(sandbox_t *s) {
    const Hap__V1__WebhookData *data = described(s);
    const char *ids = "";
    for (size_t i = 0; i < data->n_waiting_for; i++)
        ids = arena_printf(&s->arena, "%s%s", ids, data->waiting_for[i]->user_id);
    return ids;
}

static const char *user_of_line(sandbox_t *s, const char *name) {
    const Hap__V1__WebhookData *data = described(s);
    for (size_t i = 0; i < data->n_standings; i++)
        if (strcmp(data->standings[i]->name, name) == 0) return data->standings[i]->user_id;
    return "no such line";
}

static size_t count_of(const char *part, const char *text) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++) count++;
    return count;
}

static void metadata_is_the_keys_alone_and_has_limits(void **state) {
    (void)state;
    sandbox_t *s = sandbox_new("hap-hunt");
#define LABELS(list) "CreateMatch", "'game':'hap-hunt'," TWO_SEATS ",'metadata':[" list "]"
    REFUSED(s, PERMISSION_DENIED, "API key", AS_USER, LABELS("{'key':'a'}"));
    REFUSED(s, INVALID_ARGUMENT, "metadata[0].key", AS_PLATFORM, LABELS("{'value':'a'}"));
    REFUSED(s, INVALID_ARGUMENT, "metadata[1].key", AS_PLATFORM, LABELS("{'key':'a'},{'key':'a'}"));
    REFUSED(s, INVALID_ARGUMENT, "64", AS_PLATFORM, LABELS("{'key':'%065d'}"), 0);
    REFUSED(s, INVALID_ARGUMENT, "256", AS_PLATFORM, LABELS("{'key':'a','value':'%0257d'}"), 0);
    REFUSED(s, INVALID_ARGUMENT, "U+000A", AS_PLATFORM, LABELS("{'key':'a','value':'\\n'}"));
    const char *most = "{'key':'first'}";
    for (int i = 1; i < 16; i++)
        most = arena_printf(&s->arena, "%s,{'key':'%064d','value':'%0256d'}", most, i, i);
    REFUSED(s, INVALID_ARGUMENT, "at most 16", AS_PLATFORM, LABELS("%s,{'key':'a'}"), most);

    s->readable = RECORD_FORMAT_1;
    REFUSED(s, UNAVAILABLE, "", AS_PLATFORM, LABELS("%s"), most);
    REFUSED(s, UNAVAILABLE, "", AS_PLATFORM, "CreateMatch",
            "'game':'hap-hunt'," TWO_SEATS
            ",'webhook':{'url':'https://x.example','types':['match.finished']}");
    s->readable = RECORD_FORMAT;
    CALL(s, AS_PLATFORM, LABELS("%s"), most);
    assert_int_equal(described(s)->n_metadata, 16);
    sandbox_destroy(&s);
}

/* Rules: K. */
static void the_platform_learns_whom_a_hidden_phase_waits_for(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", USERS);
    sandbox_skip_to(s, "draft", 1);
    assert_string_equal(waiting_for(s), "abc");
    CALL(s, BOB, "PickPowers", "'round':1,'picks':['card-5','bonus-2']");
    assert_string_equal(waiting_for(s), "ac");
    CALL(s, AS_HOST, "AbortMatch", NO_FIELDS);
    assert_string_equal(waiting_for(s), "");
    sandbox_destroy(&s);
}

static void a_result_names_the_person_whose_it_is(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("gyul-hap", USERS ",'gyulRules':{'rounds':1,'skipTest':true}");
    CALL(s, AS_PLATFORM, "ReplacePlayer", "'player':'ann','name':'sub','userId':'s'");
    assert_told(s, "player.replaced:sub");
    assert_contains(sandbox_webhooks(s, WEBHOOK_OF_MATCH),
                    "\"user\":{\"name\":\"ann\",\"userId\":\"a\"");
    CALL(s, AS_PLATFORM, "ReplacePlayer", "'player':'bob','name':'next','userId':'n'");
    CALL(s, BOB, "Resign", NO_FIELDS);
    while (!match_is_over(s->match)) sandbox_close(s);
    assert_string_equal(user_of_line(s, "sub"), "s");
    assert_string_equal(user_of_line(s, "next"), "n");
    assert_string_equal(user_of_line(s, "cy"), "c");
    const Hap__V1__WebhookData *data = described(s);
    assert_int_equal(data->n_departures, 3);
    assert_string_equal(data->departures[0]->reason, "substituted");
    assert_string_equal(data->departures[2]->reason, "resigned");
    sandbox_destroy(&s);
}

static void every_move_of_a_deadline_is_told(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", TWO_SEATS ",'links':true,'pace':'correspondence'");
    CALL(s, AS_CLAIM + ANN, "ClaimSeat", NO_FIELDS);
    assert_told(s, "");
    CALL(s, AS_CLAIM + BOB, "ClaimSeat", NO_FIELDS);
    assert_told(s, "deadline.moved");
    CALL(s, ANN, "RequestExtension", NO_FIELDS);
    assert_told(s, "deadline.moved");
    assert_true(sandbox_outage(s, HOUR_MS));
    assert_told(s, "deadline.moved");
    assert_int_equal(sandbox_apply(s, due_clock_step(s->match, HOUR_MS, s->now_ms, &s->arena)),
                     STATUS_OK);
    assert_told(s, "deadline.moved");

    CALL(s, AS_HOST, "PauseMatch", NO_FIELDS);
    assert_told(s, "match.paused");
    CALL(s, AS_HOST, "ExtendPhase", "'seconds':60");
    assert_told(s, ""); /* A stopped clock has no deadline to tell of. */
    CALL(s, AS_HOST, "AbortMatch", NO_FIELDS);
    assert_told(s, "match.aborted");
    sandbox_destroy(&s);
}

static void absence_is_told_before_the_next_phase(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", USERS ",'replaceAfterMissed':1");
    sandbox_skip_to(s, "round", 1);
    for (int seat = ANN; seat <= BOB; seat++)
        CALL(s, seat, "SubmitOrder", "'round':1,'order':{%s}",
             sandbox_move(s, sandbox_view(s, seat), 0));
    size_t before = s->n_log;
    sandbox_close(s);
    assert_string_equal(sandbox_last_webhooks(s, WEBHOOK_OF_MATCH, s->n_log - before),
                        "player.replaced:cy phase.opened");
    assert_string_equal(described(s)->departures[0]->reason, "absent");
    sandbox_destroy(&s);
}

static void a_match_of_format_1_keeps_its_own_webhooks_numbers(void **state) {
    (void)state;
    sandbox_t *s = sandbox_new("hap-hunt");
    s->readable = RECORD_FORMAT_1;
    CALL(s, AS_PLATFORM, "CreateMatch", "'game':'hap-hunt'," USERS);
    CALL(s, AS_HOST, "ExtendPhase", "'seconds':60");
    CALL(s, AS_HOST, "PauseMatch", NO_FIELDS);
    CALL(s, AS_HOST, "AbortMatch", NO_FIELDS);
    assert_string_equal(sandbox_last_webhooks(s, WEBHOOK_OF_MATCH, s->n_log),
                        "match.started phase.opened match.aborted");
    assert_contains(sandbox_last_webhooks(s, WEBHOOK_OF_DEPLOYMENT, s->n_log),
                    "deadline.moved match.paused");
    sandbox_destroy(&s);
}

/* Gives Bob every cardinal card of Ann's, which spoils any move that she has ordered. */
static const char *offer_cardinals(sandbox_t *s) {
    const Hap__V1__Player *you = sandbox_view(s, ANN)->you;
    const char *list = "";
    for (size_t i = 0; i < you->n_cardinals; i++)
        list = arena_printf(&s->arena, "%s%s'%s'", list, i ? "," : "", you->cardinals[i]);
    const Hap__V1__OfferTradeResponse *reply =
        CALL(s, ANN, "OfferTrade", "'round':1,'to':'bob','give':{'cardinals':[%s]}", list);
    return reply->offer->id;
}

static void a_user_is_told_of_what_waits_for_them_alone(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", BY_MAIL);
    sandbox_draft_mild_powers(s);
    sandbox_skip_to(s, "round", 1);
    CALL(s, ANN, "SendChat", "'text':'hello, all'");
    assert_told(s, "");
    assert_false(s->effects.is_news);
    CALL(s, ANN, "SendChat", "'to':'cy','text':'hello, you'");
    assert_told(s, "user.waiting:cy");
    assert_true(s->effects.is_news);
    CALL(s, CY, "Mute", "'player':'ann'");
    CALL(s, ANN, "SendChat", "'to':'cy','text':'hello?'");
    assert_told(s, "");
    CALL(s, ANN, "OfferTrade", "'round':1,'to':'cy','give':{'powers':['bonus-1']}");
    assert_told(s, "");

    CALL(s, ANN, "SubmitOrder", "'round':1,'order':{%s}", sandbox_move(s, sandbox_view(s, ANN), 0));
    assert_false(s->effects.is_news);
    const char *id = offer_cardinals(s);
    assert_told(s, "user.waiting:bob");
    CALL(s, BOB, "AcceptTrade", "'round':1,'offerId':'%s'", id);
    assert_told(s, "user.waiting:ann");

    for (int seat = ANN; seat <= BOB; seat++)
        CALL(s, seat, "SubmitOrder", "'round':1,'order':{%s}",
             sandbox_move(s, sandbox_view(s, seat), 0));
    sandbox_wait(s, 20 * HOUR_MS);
    assert_told(s, "deadline.near user.waiting:cy");
    assert_lacks(sandbox_webhooks(s, WEBHOOK_OF_MATCH), "user.waiting");
    sandbox_destroy(&s);
}

static void a_chatty_pair_causes_few_webhooks_and_hides_no_reminder(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", BY_MAIL);
    sandbox_skip_to(s, "round", 1);
    size_t before = s->n_log;
    for (int i = 0; i < 199; i++) {
        CALL(s, ANN, "SendChat", "'to':'bob','text':'hi'");
        sandbox_wait(s, i < 50 ? 0 : 8 * MINUTE_MS);
    }
    /* Three at once, and in the 20 hours one more after each of 8, 8, 8, 8, 16... 512 minutes. */
    const char *told = sandbox_last_webhooks(s, WEBHOOK_OF_DEPLOYMENT, s->n_log - before);
    assert_int_equal(count_of("user.waiting:bob", told), 3 + 10);
    sandbox_wait(s, HOUR_MS);
    assert_contains(sandbox_last_webhooks(s, WEBHOOK_OF_DEPLOYMENT, 1), "user.waiting:bob");
    sandbox_close(s);
    CALL(s, ANN, "SendChat", "'to':'bob','text':'a new round'");
    assert_told(s, "user.waiting:bob");
    sandbox_destroy(&s);
}

static void pauses_grow_to_ten_minutes_and_keep_their_jitter(void **state) {
    (void)state;
    assert_in_range(retry_pause_ms(1, 0), 1000, 1250);
    assert_in_range(retry_pause_ms(5, 0), 16000, 20000);
    int64_t first_ms = retry_pause_ms(1000, 0);
    bool varies = false;
    for (int i = 0; i < 100; i++) {
        int64_t pause_ms = retry_pause_ms(1000, 0);
        assert_in_range(pause_ms, 8 * MINUTE_MS, 10 * MINUTE_MS);
        varies |= pause_ms != first_ms;
    }
    assert_true(varies);
    assert_int_equal(retry_pause_ms(1, 5000), 5000);
    assert_int_equal(retry_pause_ms(1, INT64_MAX), HOUR_MS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(metadata_is_the_keys_alone_and_has_limits),
        cmocka_unit_test(the_platform_learns_whom_a_hidden_phase_waits_for),
        cmocka_unit_test(a_result_names_the_person_whose_it_is),
        cmocka_unit_test(every_move_of_a_deadline_is_told),
        cmocka_unit_test(absence_is_told_before_the_next_phase),
        cmocka_unit_test(a_match_of_format_1_keeps_its_own_webhooks_numbers),
        cmocka_unit_test(a_user_is_told_of_what_waits_for_them_alone),
        cmocka_unit_test(a_chatty_pair_causes_few_webhooks_and_hides_no_reminder),
        cmocka_unit_test(pauses_grow_to_ten_minutes_and_keep_their_jitter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
