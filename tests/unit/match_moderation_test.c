/* Message ids, reports, deleting, silencing and the chat setting. */
#include "common/base/format.h"
#include "common/match/abuse.h"
#include "common/match/limits.h"
#include "common/record/audit.h"
#include "common/record/erase.h"
#include "tests/support/sandbox.h"

#define FOUR_USERS                                                                                 \
    "'seats':[{'name':'ann','userId':'id-0'},{'name':'bob','userId':'id-1'},"                      \
    "{'name':'cy','userId':'id-2'},{'name':'dee','userId':'id-3'}]"

static const char *say(sandbox_t *s, int who, const char *to, const char *text) {
    CALL(s, who, "SendChat", "'to':'%s','text':'%s'", to, text);
    return s->effects.events[0].event->message_id;
}

static void report(sandbox_t *s, int who, const char *id) {
    CALL(s, who, "ReportMessage", "'messageId':'%s','reason':'rude'", id);
}

static const Hap__V1__ListReportsResponse *reports(sandbox_t *s) {
    return CALL(s, AS_MODERATOR, "ListReports", NO_FIELDS);
}

/* The texts that a moderator reads, with a star after the reported one. */
static const char *talk_around(sandbox_t *s, unsigned id) {
    const Hap__V1__ReadReportResponse *read =
        CALL(s, AS_MODERATOR, "ReadReport", "'reportId':%u", id);
    const char *all = "";
    for (size_t i = 0; i < read->n_lines; i++)
        all = arena_printf(&s->arena, "%s%s%s%s", all, i ? " " : "", read->lines[i]->text,
                           read->lines[i]->reported ? "*" : "");
    return all;
}

static const char *events_of(sandbox_t *s, int who) {
    return sandbox_json(s, CALL(s, who, "ListEvents", NO_FIELDS));
}

static void assert_export_verifies_without(sandbox_t *s, const char *part) {
    const Hap__V1__ExportResponse *export = CALL(s, AS_HOST, "Export", NO_FIELDS);
    assert_int_equal(match_audit(export, NULL, &s->problem), STATUS_OK);
    assert_lacks(sandbox_json(s, export->record), part);
}

static void every_message_has_an_id_of_its_own_even_if_the_clock_goes_back(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", FOUR_SEATS);
    const char *ids[16];
    size_t count = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (int moment = 0; moment < 2; moment++) {
            sandbox_wait(s, 1000);
            ids[count++] = say(s, ANN, "", "a");
            ids[count++] = say(s, ANN, "bob", "a");
            ids[count++] = say(s, AS_HOST, "", "a");
            ids[count++] = say(s, ANN, "", "a");
        }
        s->now_ms -= 2000;
        entry_t *step = due_clock_step(s->match, -2000, s->now_ms, &s->arena);
        assert_int_equal(sandbox_apply(s, step), STATUS_OK);
    }
    assert_int_equal(messages_at(s->match, 8)->at_ms, messages_at(s->match, 0)->at_ms);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++) assert_string_not_equal(ids[i], ids[j]);
    assert_string_equal(sandbox_event(s, CY, "chat")->message_id, ids[count - 1]);
    assert_string_equal(sandbox_event(s, AS_SPECTATOR, "chat")->message_id, ids[count - 1]);
    sandbox_destroy(&s);
}

static void only_a_message_that_was_received_can_be_reported(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", FOUR_USERS);
    CALL(s, DEE, "Mute", "'player':'bob'");
    const char *private = say(s, BOB, "ann", "psst");
    const char *public = say(s, BOB, "", "hello");
    const char *unheard = "no such message";
    REFUSED(s, NOT_FOUND, unheard, CY, "ReportMessage", "'messageId':'%s'", private);
    REFUSED(s, NOT_FOUND, unheard, DEE, "ReportMessage", "'messageId':'%s'", public);
    REFUSED(s, NOT_FOUND, unheard, ANN, "ReportMessage", "'messageId':'0%s'", private);
    REFUSED(s, INVALID_ARGUMENT, "yourself", BOB, "ReportMessage", "'messageId':'%s'", private);
    REFUSED(s, INVALID_ARGUMENT, "reason", ANN, "ReportMessage",
            "'messageId':'%s','reason':'%0201d'", private, 0);
    CALL(s, AS_HOST, "PauseMatch", NO_FIELDS);
    report(s, ANN, private);
    assert_true(s->effects.marks_outbox);
    const Hap__V1__AbuseReport *made =
        abuse_report_of_entry(s->match, s->log[s->n_log - 1], &s->keys, &s->arena);
    assert_string_equal(made->message_id, private);

    CALL(s, AS_PLATFORM, "ReplacePlayer", "'player':'ann','name':'eve','userId':'id-4'");
    CALL(s, AS_PLATFORM, "ReplacePlayer", "'player':'bob','bot':'random'");
    assert_lacks(events_of(s, ANN), private);
    REFUSED(s, NOT_FOUND, unheard, ANN, "ReportMessage", "'messageId':'%s'", private);
    CALL(s, AS_HOST, "AbortMatch", NO_FIELDS);
    report(s, ANN, public);
    const Hap__V1__ListReportsResponse *listed = reports(s);
    assert_int_equal(listed->n_reports, 2);
    assert_string_equal(listed->reports[0]->reporter->user_id, "id-0");
    assert_string_equal(listed->reports[1]->reporter->name, "eve");
    assert_string_equal(listed->reports[1]->author->user_id, "id-1");
    assert_export_verifies_without(s, "rude");
    sandbox_destroy(&s);
}

static void reports_are_limited_and_a_repeat_is_not_stored(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", FOUR_SEATS);
    const char *id = NULL;
    for (int i = 0; i < ABUSE_REPORTS_MAX; i++) report(s, ANN, id = say(s, AS_HOST, "", "hey"));
    CALL(s, AS_MODERATOR, "CloseReport", "'reportId':1");
    size_t stored = s->n_log;
    report(s, ANN, id);
    CALL(s, AS_MODERATOR, "CloseReport", "'reportId':1");
    assert_int_equal(s->n_log, stored);
    assert_int_equal(abuse_open_count(s->match), ABUSE_REPORTS_MAX - 1);
    id = say(s, BOB, "", "one more");
    REFUSED(s, RESOURCE_EXHAUSTED, "20 reports", ANN, "ReportMessage", "'messageId':'%s'", id);
    report(s, CY, id);
    REFUSED(s, NOT_FOUND, "number 0", AS_MODERATOR, "CloseReport", NO_FIELDS);
    REFUSED(s, NOT_FOUND, "number 22", AS_MODERATOR, "ReadReport", "'reportId':22");
    const Hap__V1__ListReportsResponse *rest = CALL(s, AS_MODERATOR, "ListReports", "'after':20");
    assert_int_equal(rest->n_reports, 1);
    assert_string_equal(rest->reports[0]->reporter->name, "cy");
    sandbox_destroy(&s);
}

/* Rules: K. */
static void a_moderator_reads_ten_on_each_side_in_one_conversation(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", FOUR_USERS);
    for (int i = 0; i < 25; i++) {
        const char *number = arena_printf(&s->arena, "%d", i);
        const char *private = i % 2 ? say(s, ANN, "bob", number) : say(s, BOB, "ann", number);
        say(s, BOB, "cy", "other");
        say(s, CY, "ann", "other");
        const char *public = say(s, i % 2 ? CY : AS_HOST, "", arena_printf(&s->arena, "t%d", i));
        if (i == 1) report(s, ANN, public);
        if (i == 12 || i == 24) report(s, ANN, private);
    }
    assert_string_equal(talk_around(s, 1), "t0 t1* t2 t3 t4 t5 t6 t7 t8 t9 t10 t11");
    assert_string_equal(talk_around(s, 2),
                        "2 3 4 5 6 7 8 9 10 11 12* 13 14 15 16 17 18 19 20 21 22");

    CALL(s, AS_PLATFORM, "ReplacePlayer", "'player':'ann','userId':'id-4'");
    report(s, ANN, say(s, BOB, "ann", "new"));
    assert_string_equal(talk_around(s, 3), "14 15 16 17 18 19 20 21 22 23 24*");
    assert_string_equal(talk_around(s, 4), "new*");
    sandbox_destroy(&s);
}

static void delete_in_format(uint32_t format) {
    sandbox_t *s = sandbox_new("hap-hunt");
    s->readable = format;
    CALL(s, AS_PLATFORM, "CreateMatch", "'game':'hap-hunt'," FOUR_USERS);
    CALL(s, DEE, "Mute", "'player':'bob'");
    const char *private = say(s, BOB, "ann", "slur");
    const char *public = say(s, BOB, "", "slur");
    say(s, BOB, "", "kept");
    if (format < RECORD_FORMAT)
        REFUSED(s, UNAVAILABLE, "", AS_MODERATOR, "DeleteMessage", "'messageId':'%s'", public);
    s->readable = RECORD_FORMAT;
    report(s, ANN, public);
    report(s, CY, public);
    REFUSED(s, NOT_FOUND, "no such", AS_MODERATOR, "DeleteMessage", "'messageId':'1-2'");
    for (int i = 0; i < 4; i++)
        CALL(s, AS_MODERATOR, "DeleteMessage", "'messageId':'%s'", i % 2 ? private : public);
    assert_int_equal(abuse_open_count(s->match), 0);
    assert_string_equal(talk_around(s, 1), "* kept");
    assert_string_equal(sandbox_event(s, ANN, "deleted")->message_id, private);
    assert_string_equal(sandbox_event(s, AS_SPECTATOR, "deleted")->message_id, public);
    assert_null(sandbox_event(s, DEE, "deleted"));

    assert_true(log_drop_deleted_texts(s->match, sandbox_log(s)));
    assert_true(log_erase(s->match->id, sandbox_log(s), "u:id-2", &s->arena));
    assert_lacks(events_of(s, ANN), "slur");
    assert_contains(events_of(s, ANN), "kept");
    CALL(s, AS_PLATFORM, "ReplacePlayer", "'player':'ann'");
    assert_lacks(events_of(s, ANN), private);
    CALL(s, AS_HOST, "AbortMatch", NO_FIELDS);
    assert_export_verifies_without(s, "slur");

    /* Erasing the author too must not leave the lobby a text to drop again. */
    assert_true(log_erase(s->match->id, sandbox_log(s), "u:id-1", &s->arena));
    replay_t replay;
    replay_open(&replay, s->match->id, sandbox_log(s));
    while (replay_next(&replay)) continue;
    assert_false(log_drop_deleted_texts(replay.match, sandbox_log(s)));
    const Hap__V1__AbuseReport *erased = abuse_describe(replay.match, 2, &s->keys, &s->arena);
    assert_string_equal(erased->message_id, public);
    assert_lacks(sandbox_json(s, erased), "rude");
    assert_lacks(sandbox_json(s, erased), "id-");
    assert_int_equal(replay_close(&replay, NULL), STATUS_OK);
    sandbox_destroy(&s);
}

static void a_deleted_message_leaves_the_log_in_either_format(void **state) {
    (void)state;
    delete_in_format(RECORD_FORMAT_1);
    delete_in_format(RECORD_FORMAT);
}

static void a_silenced_player_plays_on_and_a_substitute_may_write(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", FOUR_USERS);
    sandbox_skip_to(s, "round", 1);
    CALL(s, AS_MODERATOR, "SilenceSeat", "'player':'BOB'");
    assert_true(sandbox_view(s, BOB)->silenced);
    assert_non_null(sandbox_event(s, BOB, "silenced"));
    REFUSED(s, PERMISSION_DENIED, "moderator", BOB, "SendChat", "'text':'a'");
    REFUSED(s, PERMISSION_DENIED, "moderator", BOB, "SendChat", "'text':'a','to':'ann'");
    report(s, BOB, say(s, ANN, "bob", "ha"));
    CALL(s, BOB, "OfferTrade", "'round':1,'to':'ann','give':{'moves':[2]}");
    CALL(s, BOB, "SubmitOrder", "'round':1,'order':{%s}", sandbox_move(s, sandbox_view(s, BOB), 0));

    CALL(s, AS_PLATFORM, "ReplacePlayer", "'player':'bob','userId':'id-4'");
    say(s, BOB, "", "I am new");
    assert_lacks(events_of(s, BOB), "silenced");
    CALL(s, AS_PLATFORM, "ReplacePlayer", "'player':'cy','name':'rob','userId':'id-1'");
    CALL(s, AS_PLATFORM, "ReplacePlayer", "'player':'dee','bot':'random'");
    REFUSED(s, FAILED_PRECONDITION, "bot", AS_MODERATOR, "SilenceSeat", "'player':'dee'");
    CALL(s, AS_HOST, "AbortMatch", NO_FIELDS);
    REFUSED(s, PERMISSION_DENIED, "moderator", CY, "SendChat", "'text':'a'");
    for (int i = 0; i < SILENCES_UNDONE_MAX; i++) {
        CALL(s, AS_MODERATOR, "SilenceSeat", "'player':'rob','undo':true");
        if (i == 0) say(s, CY, "", "sorry");
        CALL(s, AS_MODERATOR, "SilenceSeat", "'player':'rob'");
    }
    REFUSED(s, RESOURCE_EXHAUSTED, "300", AS_MODERATOR, "SilenceSeat",
            "'player':'rob','undo':true");
    assert_export_verifies_without(s, "silence");
    sandbox_destroy(&s);
}

static void a_silence_leaves_no_other_way_to_write(void **state) {
    (void)state;
    for (int by_name = 0; by_name < 2; by_name++) {
        sandbox_t *s = sandbox_new("hap-hunt");
        CALL(s, AS_USER, "CreateMatch",
             "'game':'hap-hunt','listed':true,'seats':[{'me':true},{},{},{'name':'dee'}]");
        CALL(s, AS_USER + 1, "JoinMatch", "'name':'bob'");
        report(s, BOB, say(s, AS_HOST, "", "slur"));
        assert_string_equal(reports(s)->reports[0]->author->user_id, "id-0");
        REFUSED(s, INVALID_ARGUMENT, "not both", AS_MODERATOR, "SilenceSeat",
                "'player':'bob','host':true");
        CALL(s, AS_MODERATOR, "SilenceSeat", "%s", by_name ? "'player':'user0'" : "'host':true");
        REFUSED(s, PERMISSION_DENIED, "text", ANN, "SendChat", "'text':'a'");
        REFUSED(s, PERMISSION_DENIED, "text", AS_HOST, "SendChat", "'text':'a'");
        REFUSED(s, PERMISSION_DENIED, "reason", AS_HOST, "AbortMatch", "'reason':'a'");
        REFUSED(s, PERMISSION_DENIED, "name", AS_HOST, "ReplacePlayer",
                "'player':'dee','name':'a'");
        say(s, AS_PLATFORM, "", "Be kind.");

        CALL(s, AS_MODERATOR, "SilenceSeat", "'player':'bob'");
        CALL(s, BOB, "LeaveMatch", NO_FIELDS);
        const Hap__V1__JoinMatchResponse *back = CALL(s, AS_USER + 1, "JoinMatch", "'name':'slur'");
        assert_string_equal(back->name, "bob");
        assert_true(sandbox_view(s, BOB)->silenced);
        CALL(s, AS_HOST, "AbortMatch", NO_FIELDS);
        assert_export_verifies_without(s, "silence");
        sandbox_destroy(&s);
    }
}

static bool silence_changes(sandbox_t *s, const char *fields) {
    const Hap__V1__SilenceSeatResponse *reply = CALL(s, AS_MODERATOR, "SilenceSeat", "%s", fields);
    return reply->changed;
}

static void silence_a_leaver_in_format(uint32_t format) {
    sandbox_t *s = sandbox_new("hap-hunt");
    s->readable = format;
    CALL(s, AS_PLATFORM, "CreateMatch",
         "'game':'hap-hunt','listed':true,'seats':[{'name':'ann'},{},{},{}]");
    s->readable = RECORD_FORMAT;
    for (int user = 1; user <= 2; user++) {
        CALL(s, AS_USER + user, "JoinMatch", "'name':'bob'");
        CALL(s, BOB, "LeaveMatch", NO_FIELDS);
    }
    assert_false(silence_changes(s, "'player':'bob','undo':true"));
    assert_true(silence_changes(s, "'player':'BOB'"));
    assert_false(silence_changes(s, "'userId':'id-2'"));
    CALL(s, AS_USER + 2, "JoinMatch", "'name':'slur'");
    REFUSED(s, PERMISSION_DENIED, "moderator", BOB, "SendChat", "'text':'a'");
    CALL(s, BOB, "LeaveMatch", NO_FIELDS);
    assert_true(silence_changes(s, "'userId':'id-2','undo':true"));
    assert_lacks(sandbox_json(s, s->log[s->n_log - 1]), "id-2");

    /* The old name finds its user under a new one. The earlier bob was never silenced. */
    CALL(s, AS_USER + 2, "JoinMatch", "'name':'rob'");
    say(s, BOB, "", "sorry");
    assert_true(silence_changes(s, "'player':'bob'"));
    assert_true(sandbox_view(s, BOB)->silenced);
    assert_false(silence_changes(s, "'userId':'id-1','undo':true"));

    REFUSED(s, NOT_FOUND, "no part", AS_MODERATOR, "SilenceSeat", "'userId':'id-9'");
    REFUSED(s, INVALID_ARGUMENT, "nobody here", AS_MODERATOR, "SilenceSeat", "'player':'zed'");
    REFUSED(s, INVALID_ARGUMENT, "not both", AS_MODERATOR, "SilenceSeat",
            "'player':'rob','userId':'id-2'");
    CALL(s, ANN, "LeaveMatch", NO_FIELDS);
    REFUSED(s, FAILED_PRECONDITION, "has left", AS_MODERATOR, "SilenceSeat", "'player':'ann'");
    CALL(s, AS_HOST, "AbortMatch", NO_FIELDS);
    assert_export_verifies_without(s, "ormerPerson");

    entries_t log = sandbox_log_copy(s);
    assert_true(log_erase(s->match->id, log, "u:id-1", &s->arena));
    assert_true(log_erase(s->match->id, log, "u:id-2", &s->arena));
    replay_t replay;
    replay_open(&replay, s->match->id, log);
    size_t count = 0;
    while (replay_next(&replay)) assert_lacks(sandbox_json(s, log.items[count++]), "ob'");
    assert_int_equal(count, log.count);
    assert_int_equal(replay_close(&replay, NULL), STATUS_OK);
    sandbox_destroy(&s);
}

static void somebody_who_has_left_is_silenced_for_when_they_come_back(void **state) {
    (void)state;
    silence_a_leaver_in_format(RECORD_FORMAT_1);
    silence_a_leaver_in_format(RECORD_FORMAT);
}

static void chat_may_be_for_the_table_only_or_off(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", TWO_SEATS ",'chat':'Table'");
    assert_string_equal(sandbox_view(s, ANN)->settings->chat, "table");
    REFUSED(s, FAILED_PRECONDITION, "no private", ANN, "SendChat", "'text':'a','to':'bob'");
    say(s, ANN, "", "a");
    sandbox_destroy(&s);

    s = sandbox_new("hap-hunt");
    s->readable = RECORD_FORMAT_1;
    REFUSED(s, INVALID_ARGUMENT, "on, table or off", AS_PLATFORM, "CreateMatch",
            "'game':'hap-hunt','chat':'no'," TWO_SEATS);
    REFUSED(s, UNAVAILABLE, "", AS_PLATFORM, "CreateMatch",
            "'game':'hap-hunt','chat':'off'," TWO_SEATS);
    s->readable = RECORD_FORMAT;
    CALL(s, AS_PLATFORM, "CreateMatch", "'game':'hap-hunt','chat':'off'," TWO_SEATS);
    REFUSED(s, FAILED_PRECONDITION, "off", ANN, "SendChat", "'text':'a'");
    REFUSED(s, FAILED_PRECONDITION, "off", AS_HOST, "SendChat", "'text':'a'");
    say(s, AS_PLATFORM, "", "Five minutes left.");
    sandbox_destroy(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_message_has_an_id_of_its_own_even_if_the_clock_goes_back),
        cmocka_unit_test(only_a_message_that_was_received_can_be_reported),
        cmocka_unit_test(reports_are_limited_and_a_repeat_is_not_stored),
        cmocka_unit_test(a_moderator_reads_ten_on_each_side_in_one_conversation),
        cmocka_unit_test(a_deleted_message_leaves_the_log_in_either_format),
        cmocka_unit_test(a_silenced_player_plays_on_and_a_substitute_may_write),
        cmocka_unit_test(a_silence_leaves_no_other_way_to_write),
        cmocka_unit_test(somebody_who_has_left_is_silenced_for_when_they_come_back),
        cmocka_unit_test(chat_may_be_for_the_table_only_or_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
