/* SendPrivateChat: conversations with the host, and among three or more. */
#include "common/base/format.h"
#include "common/base/message.h"
#include "common/match/limits.h"
#include "common/record/audit.h"
#include "common/record/erase.h"
#include "tests/support/sandbox.h"

#define FOUR_USERS                                                                                 \
    "'seed':'talk','seats':[{'name':'ann','userId':'id-0'},{'name':'bob','userId':'id-1'},"        \
    "{'name':'cy','userId':'id-2'},{'name':'dee','userId':'id-3'}]"
#define TELL "SendPrivateChat"
#define HOST "'host':true"
#define TRIO "'players':['cy','ann','bob']"

static const char *tell(sandbox_t *s, int who, const char *to, const char *text) {
    CALL(s, who, TELL, "%s,'text':'%s'", to, text);
    return s->effects.events[0].event->message_id;
}

static const char *events_of(sandbox_t *s, int who) {
    return sandbox_json(s, CALL(s, who, "ListEvents", NO_FIELDS));
}

/* A letter for each viewer whose events hold the text. */
static const char *readers_of(sandbox_t *s, const char *text) {
    static const int viewers[] = {ANN, BOB, CY, DEE, AS_HOST, AS_SPECTATOR, AS_PLATFORM};
    const char *letters = "";
    for (size_t i = 0; i < sizeof viewers / sizeof *viewers; i++)
        if (strstr(events_of(s, viewers[i]), text))
            letters = arena_printf(&s->arena, "%s%c", letters, "abcdhsk"[i]);
    return letters;
}

/* Reports a message, and gives the texts that a moderator then reads. */
static const char *report(sandbox_t *s, int who, const char *id) {
    CALL(s, who, "ReportMessage", "'messageId':'%s'", id);
    const Hap__V1__ReadReportResponse *read =
        CALL(s, AS_MODERATOR, "ReadReport", "'reportId':%zu", s->match->chat.report_count);
    const char *all = "";
    for (size_t i = 0; i < read->n_lines; i++)
        all = arena_printf(&s->arena, "%s%s%s", all, i ? " " : "", read->lines[i]->text);
    return all;
}

/* Rules: K. */
static void only_the_members_get_a_message_and_no_export_has_it(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", FOUR_USERS ",'hostSees':'all'");
    tell(s, ANN, HOST, "hush-1");
    tell(s, AS_HOST, "'players':['BOB','bob']", "hush-2");
    tell(s, ANN, "'players':['dee','cy']," HOST, "hush-3");
    tell(s, BOB, TRIO, "hush-4");
    assert_int_equal(s->effects.notified, seat_bit(ANN) | seat_bit(CY));
    assert_string_equal(readers_of(s, "hush-1"), "ah");
    assert_string_equal(readers_of(s, "hush-2"), "bh");
    assert_string_equal(readers_of(s, "hush-3"), "acdh");
    assert_string_equal(readers_of(s, "hush-4"), "abc");
    const Hap__V1__Event *event = sandbox_event(s, DEE, "private-chat");
    assert_string_equal(event->text, "ann wrote in private: hush-3");
    assert_string_equal(event->params->text, "hush-3");
    assert_contains(sandbox_json(s, event), "'members':['ann','cy','dee'],'withHost':true");

    REFUSED(s, INVALID_ARGUMENT, "other than", ANN, TELL, "'players':['ann'],'text':'a'");
    REFUSED(s, INVALID_ARGUMENT, "other than", AS_HOST, TELL, HOST ",'text':'a'");
    REFUSED(s, INVALID_ARGUMENT, "zed", ANN, TELL, "'players':['bob','zed'],'text':'a'");
    REFUSED(s, INVALID_ARGUMENT, "1 to 500", ANN, TELL, HOST ",'text':' '");
    REFUSED(s, INVALID_ARGUMENT, "500", ANN, TELL, HOST ",'text':'%0501d'", 0);

    CALL(s, AS_HOST, "AbortMatch", NO_FIELDS);
    tell(s, ANN, HOST, "hush-5");
    const Hap__V1__ExportResponse *export = CALL(s, AS_HOST, "Export", NO_FIELDS);
    assert_int_equal(match_audit(export, NULL, &s->problem), STATUS_OK);
    assert_lacks(sandbox_json(s, export->record), "hush");
    sandbox_destroy(&s);
}

/* Rules: K. */
static void a_report_shows_that_conversation_alone(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", FOUR_USERS);
    const char *trio[25];
    for (int i = 0; i < 25; i++) {
        trio[i] = tell(s, i % 3, TRIO, arena_printf(&s->arena, "%d", i));
        tell(s, ANN, TRIO "," HOST, "with-host");
        tell(s, ANN, "'players':['bob','dee']", "other-trio");
    }
    CALL(s, ANN, "SendChat", "'text':'table'");
    CALL(s, ANN, "SendChat", "'to':'bob','text':'pair-1'");
    const char *pair = tell(s, BOB, "'players':['ann']", "pair-2");
    assert_string_equal(sandbox_event(s, ANN, "chat")->to, "ann");
    tell(s, AS_HOST, "'players':['ann']", "question");
    const char *insult = tell(s, ANN, HOST, "insult");
    tell(s, BOB, HOST, "other-player");

    assert_string_equal(report(s, BOB, trio[12]),
                        "2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22");
    assert_contains(sandbox_json(s, s->reply), "'members':['ann','bob','cy']}");
    assert_string_equal(report(s, ANN, pair), "pair-1 pair-2");
    assert_string_equal(report(s, AS_HOST, insult), "question insult");
    assert_contains(sandbox_json(s, s->reply), "'members':['ann'],'withHost':true");
    REFUSED(s, NOT_FOUND, "no such", DEE, "ReportMessage", "'messageId':'%s'", trio[0]);
    REFUSED(s, NOT_FOUND, "no such", AS_HOST, "ReportMessage", "'messageId':'%s'", trio[0]);
    REFUSED(s, NOT_FOUND, "no such", AS_PLATFORM, "ReportMessage", "'messageId':'%s'", insult);

    /* With a substitute, the same seats are other people. */
    CALL(s, AS_PLATFORM, "ReplacePlayer", "'player':'cy','name':'eve'");
    assert_string_equal(report(s, CY, tell(s, ANN, "'players':['bob','eve']", "new")), "new");
    sandbox_destroy(&s);
}

static void a_cohost_shares_the_hosts_conversations_and_is_named(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", FOUR_USERS);
    tell(s, ANN, HOST, "question");
    CALL(s, AS_HOST, "AddCohost", "'name':'Kim'");
    assert_contains(events_of(s, AS_COHOST), "question");
    const char *answer = tell(s, AS_COHOST, "'players':['ann']", "answer");
    assert_string_equal(sandbox_event(s, ANN, "private-chat")->cohost, "Kim");
    assert_string_equal(report(s, ANN, answer), "question answer");
    assert_contains(sandbox_json(s, s->reply), "'withHost':true,'cohost':'Kim'");

    CALL(s, AS_PLATFORM, "ReplacePlayer", "'player':'ann','name':'eve'");
    assert_string_equal(sandbox_event(s, ANN, "withheld")->cohost, "");
    assert_string_equal(readers_of(s, "answer"), "h");
    sandbox_destroy(&s);
}

/* Rules: K. */
static void an_id_tells_nothing_of_another_conversation(void **state) {
    (void)state;
    sandbox_t *pair[] = {sandbox_open("hap-hunt", FOUR_USERS),
                         sandbox_open("hap-hunt", FOUR_USERS)};
    const char *other = tell(pair[1], ANN, HOST, "a");
    const char *first = tell(pair[1], ANN, TRIO, "a");
    assert_string_equal(tell(pair[0], ANN, TRIO, "a"), first);
    assert_string_not_equal(other, first);
    assert_string_not_equal(tell(pair[1], ANN, TRIO, "a"), first);
    for (int i = 0; i < 2; i++) sandbox_destroy(&pair[i]);
}

static void deletion_erasure_and_a_substitute_each_take_a_message_away(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", FOUR_USERS);
    CALL(s, DEE, "SendChat", "'text':'kept'");
    const char *slur = tell(s, ANN, "'players':['bob']," HOST, "slur");
    tell(s, BOB, TRIO, "by-bob");
    tell(s, ANN, TRIO, "by-ann");
    CALL(s, AS_MODERATOR, "DeleteMessage", "'messageId':'%s'", slur);
    assert_string_equal(readers_of(s, "deleted a private"), "abh");
    assert_true(log_drop_deleted_texts(s->match, sandbox_log(s)));
    assert_string_equal(readers_of(s, "slur"), "");
    assert_string_equal(readers_of(s, "kept"), "abcdhsk");

    CALL(s, AS_PLATFORM, "ReplacePlayer", "'player':'cy','name':'eve'");
    assert_string_equal(readers_of(s, "by-ann"), "ab");
    assert_lacks(events_of(s, CY), "members");

    assert_true(log_erase(s->match->id, sandbox_log(s), "u:id-1", &s->arena));
    assert_string_equal(readers_of(s, "bob"), "");
    assert_string_equal(readers_of(s, "by-ann"), "ab");
    sandbox_destroy(&s);
}

static void block_host(sandbox_t *s, unsigned slot) {
    entry_t *entry = match_new_entry(s->match, s->now_ms, &s->arena);
    entry->role = HAP__V1__ROLE__ROLE_PLATFORM;
    entry->command_case = COMMAND(NOTE_BLOCKS);
    entry->note_blocks = MESSAGE_NEW(&s->arena, hap__v1__note_blocks_request);
    entry->blocks = MESSAGE_NEW(&s->arena, hap__v1__blocks);
    Hap__V1__SeatBlocks *blocks = MESSAGE_NEW(&s->arena, hap__v1__seat_blocks);
    blocks->slot = slot;
    blocks->blocked_slots = THE_HOST;
    ARENA_PUSH(&s->arena, entry->blocks, seats, blocks);
    assert_int_equal(sandbox_apply(s, entry), STATUS_OK);
}

static void mutes_silences_and_the_quota_hold(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", FOUR_USERS);
    CALL(s, CY, "Mute", "'player':'ann'");
    tell(s, ANN, TRIO, "unheard");
    assert_int_equal(s->effects.notified, seat_bit(BOB));
    assert_string_equal(readers_of(s, "unheard"), "ab");
    assert_int_equal(sandbox_event(s, ANN, "private-chat")->n_members, 3);
    block_host(s, DEE);
    tell(s, AS_HOST, "'players':['cy','dee']", "from-host");
    assert_string_equal(readers_of(s, "from-host"), "ch");

    CALL(s, AS_MODERATOR, "SilenceSeat", "'player':'ann'");
    CALL(s, AS_MODERATOR, "SilenceSeat", HOST);
    REFUSED(s, PERMISSION_DENIED, "moderator", ANN, TELL, HOST ",'text':'a'");
    REFUSED(s, PERMISSION_DENIED, "moderator", AS_HOST, TELL, TRIO ",'text':'a'");
    CALL(s, ANN, "Mute", "'player':'bob'");

    for (int i = 0; i < PHASE_TALKS_MAX; i++) tell(s, BOB, HOST, "a");
    REFUSED(s, RESOURCE_EXHAUSTED, "200", BOB, "SendChat", "'text':'a'");
    REFUSED(s, RESOURCE_EXHAUSTED, "200", BOB, TELL, TRIO ",'text':'a'");
    sandbox_destroy(&s);
}

static void with_less_chat_a_player_can_still_reach_a_host_who_does_not_play(void **state) {
    (void)state;
    for (int off = 0; off < 2; off++) {
        sandbox_t *s = sandbox_open("hap-hunt", FOUR_USERS ",'chat':'%s'", off ? "off" : "table");
        tell(s, ANN, HOST, "help");
        tell(s, AS_HOST, "'players':['ann']", "yes");
        REFUSED(s, FAILED_PRECONDITION, "one player", ANN, TELL, "'players':['bob'],'text':'a'");
        REFUSED(s, FAILED_PRECONDITION, "one player", ANN, TELL, TRIO "," HOST ",'text':'a'");
        sandbox_destroy(&s);
    }
    sandbox_t *s = sandbox_new("hap-hunt");
    CALL(s, AS_USER, "CreateMatch",
         "'game':'hap-hunt','seed':'talk','chat':'table','seats':[{'me':true},{'name':'bob'}]");
    CALL(s, AS_CLAIM + BOB, "ClaimSeat", NO_FIELDS);
    REFUSED(s, FAILED_PRECONDITION, "no private", BOB, TELL, HOST ",'text':'a'");
    sandbox_destroy(&s);
}

static void it_is_unavailable_while_an_old_copy_runs(void **state) {
    (void)state;
    sandbox_t *s = sandbox_new("hap-hunt");
    s->readable = RECORD_FORMAT_1;
    CALL(s, AS_PLATFORM, "CreateMatch", "'game':'hap-hunt'," FOUR_USERS);
    REFUSED(s, UNAVAILABLE, "", ANN, TELL, HOST ",'text':'a'");
    s->readable = RECORD_FORMAT;
    tell(s, ANN, HOST, "at-last");
    assert_string_equal(readers_of(s, "at-last"), "ah");
    sandbox_destroy(&s);
}

static void a_lock_keeps_players_apart_during_rounds_alone(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("gyul-hap", FOUR_USERS ",'gyulRules':{'lockChat':true}");
    assert_true(sandbox_view(s, ANN)->settings->gyul_rules->lock_chat);
    assert_false(sandbox_view(s, ANN)->chat_locked);
    CALL(s, ANN, "SendChat", "'text':'good luck'");

    sandbox_skip_to(s, "round", 1);
    assert_true(sandbox_view(s, ANN)->chat_locked);
    REFUSED(s, FAILED_PRECONDITION, "locked", ANN, "SendChat", "'text':'123'");
    REFUSED(s, FAILED_PRECONDITION, "locked", ANN, "SendChat", "'to':'bob','text':'123'");
    REFUSED(s, FAILED_PRECONDITION, "locked", ANN, TELL, "'players':['bob'],'text':'123'");
    REFUSED(s, FAILED_PRECONDITION, "locked", ANN, TELL, "'players':['bob']," HOST ",'text':'123'");
    tell(s, ANN, HOST, "no board");
    CALL(s, AS_HOST, "SendChat", "'text':'one minute left'");

    sandbox_close(s);
    assert_false(sandbox_view(s, ANN)->chat_locked);
    CALL(s, ANN, "SendChat", "'text':'that was hard'");
    sandbox_destroy(&s);

    s = sandbox_open("gyul-hap", FOUR_USERS);
    sandbox_skip_to(s, "round", 1);
    CALL(s, ANN, "SendChat", "'text':'123'");
    sandbox_destroy(&s);

    s = sandbox_new("gyul-hap");
    CALL(s, AS_USER, "CreateMatch",
         "'game':'gyul-hap','seed':'talk','gyulRules':{'lockChat':true},"
         "'seats':[{'me':true},{'name':'bob'}]");
    CALL(s, AS_CLAIM + BOB, "ClaimSeat", NO_FIELDS);
    sandbox_skip_to(s, "round", 1);
    REFUSED(s, FAILED_PRECONDITION, "locked", AS_HOST, "SendChat", "'text':'123'");
    REFUSED(s, FAILED_PRECONDITION, "locked", BOB, TELL, HOST ",'text':'123'");
    sandbox_destroy(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_members_get_a_message_and_no_export_has_it),
        cmocka_unit_test(a_report_shows_that_conversation_alone),
        cmocka_unit_test(a_cohost_shares_the_hosts_conversations_and_is_named),
        cmocka_unit_test(an_id_tells_nothing_of_another_conversation),
        cmocka_unit_test(deletion_erasure_and_a_substitute_each_take_a_message_away),
        cmocka_unit_test(mutes_silences_and_the_quota_hold),
        cmocka_unit_test(with_less_chat_a_player_can_still_reach_a_host_who_does_not_play),
        cmocka_unit_test(a_lock_keeps_players_apart_during_rounds_alone),
        cmocka_unit_test(it_is_unavailable_while_an_old_copy_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
