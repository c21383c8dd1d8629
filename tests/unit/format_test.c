/* What a log stores, and what a replay makes of it: decisions, older formats and newer ones. */
#include <sodium.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/games/hunt/state.h"
#include "common/record/format.h"
#include "common/record/format1/answers.h"
#include "common/record/format1/haps.h"
#include "tests/support/hands.h"
#include "tests/support/sandbox.h"

#define GYUL_ROUND_ONE TWO_SEATS ",'gyulRules':{'skipTest':true}"

static status_t replay_status(sandbox_t *s, entries_t log) {
    replay_t replay;
    replay_open(&replay, s->match->id, log);
    while (replay_next(&replay)) continue;
    return replay_close(&replay, &s->problem);
}

/* A second sandbox that holds an edited copy of the first one's log. */
static sandbox_t *replayed(const sandbox_t *s, entries_t log) {
    sandbox_t *again = sandbox_new(s->match->game->name);
    again->now_ms = s->now_ms;
    for (size_t i = 0; i < log.count; i++)
        if (sandbox_apply(again, log.items[i]) != STATUS_OK) fail_msg("%s", again->problem.text);
    return again;
}

static entry_t *last_of(entries_t log) {
    return log.items[log.count - 1];
}

static void a_replay_takes_the_stored_settings_and_no_default(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", TWO_SEATS);
    entries_t log = sandbox_log_copy(s);
    Hap__V1__DecidedSettings *decided = log.items[0]->decided->settings;
    decided->phase_lengths->pregame = 7;
    decided->house_rules->rounds = 150; /* Admission would refuse this today. */
    sandbox_t *again = replayed(s, log);
    assert_int_equal(sandbox_time_left(again), 7000);
    assert_int_equal(sandbox_view(again, ANN)->settings->house_rules->rounds, 150);
    sandbox_destroy(&again);
    sandbox_destroy(&s);
}

static void a_replay_checks_no_text_and_no_quota(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", TWO_SEATS);
    CALL(s, ANN, "SendChat", "'text':'hi'");
    entries_t log = sandbox_log_copy(s);
    entry_t *chat = last_of(log);
    chat->send_chat->text = arena_printf(&s->arena, "%05000d", 0);
    entry_t *many[1000] = {log.items[0]};
    for (size_t i = 1; i < COUNT_OF(many); i++) many[i] = chat;
    assert_int_equal(replay_status(s, (entries_t){many, COUNT_OF(many)}), STATUS_OK);
    sandbox_destroy(&s);
}

static void a_replay_takes_answers_as_they_were_read(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("gyul-hap", GYUL_ROUND_ONE);
    sandbox_skip_to(s, "round", 1);
    CALL(s, ANN, "SubmitAnswer", "'round':1,'text':'hap 5 3 2'");
    entries_t log = sandbox_log_copy(s);
    assert_contains(sandbox_json(s, last_of(log)), "'answers':['235']");
    last_of(log)->submit_answer->text = "no parser reads this";
    sandbox_t *again = replayed(s, log);
    assert_string_equal(sandbox_json(s, sandbox_view(again, ANN)),
                        sandbox_json(s, sandbox_view(s, ANN)));
    sandbox_destroy(&again);
    sandbox_destroy(&s);
}

/* Checks a round's close in which ann, who can make two haps, scores these cards. */
static status_t check_haps(char **cards, size_t count, bool audits) {
    sandbox_t *s = sandbox_open("hap-hunt", TWO_SEATS);
    sandbox_draft_mild_powers(s);
    sandbox_close(s);
    for (int seat = ANN; seat <= BOB; seat++)
        CALL(s, seat, "SubmitOrder", "'round':1,'wait':true,'order':{'stay':true}");
    hunt_t *game = &((hunt_state_t *)s->match->state)->game;
    char *held[] = {"TRB", "SRB", "CRB", "TRG", "TRW", "SBB", "SGB"};
    assert_int_equal(hand_parse(held, COUNT_OF(held), &game->players[ANN].hand, NULL), STATUS_OK);
    game->players[BOB].hand = (hand_t){0};

    entry_t *entry = due_next(s->match, s->match->deadline_ms, &s->arena);
    Hap__V1__ChosenHaps *chosen = MESSAGE_NEW(&s->arena, hap__v1__chosen_haps);
    chosen->cards = cards;
    chosen->n_cards = count;
    if (cards) {
        entry->decided = MESSAGE_NEW(&s->arena, hap__v1__decisions);
        ARENA_PUSH(&s->arena, entry->decided, haps, chosen);
    }
    replay_t replay;
    replay_open_on(&replay, s->match, s->n_log, (entries_t){&entry, 1});
    replay.audits = audits;
    replay_next(&replay);
    status_t status = replay_close(&replay, NULL);
    sandbox_destroy(&s);
    return status;
}

static void stored_haps_must_be_held_but_only_an_audit_asks_for_the_most(void **state) {
    (void)state;
    char *most[] = {"TRB", "TRG", "TRW", "SRB", "SBB", "SGB"};
    char *fewer[] = {"TRB", "SRB", "CRB"};
    assert_int_equal(check_haps(most, 6, true), STATUS_OK);
    assert_int_equal(check_haps(fewer, 3, false), STATUS_OK);
    assert_int_equal(check_haps(fewer, 3, true), STATUS_DATA_LOSS);
    assert_int_equal(check_haps(most, 3, false), STATUS_DATA_LOSS); /* It leaves a hap over. */
    assert_int_equal(check_haps((char *[]){"CRB", "CRG", "CRW"}, 3, false), STATUS_DATA_LOSS);
    assert_int_equal(check_haps(NULL, 0, false), STATUS_DATA_LOSS);
}

static void times_may_step_back_except_in_format_1(void **state) {
    (void)state;
    for (uint32_t format = RECORD_FORMAT_1; format <= RECORD_FORMAT; format++) {
        sandbox_t *s = sandbox_new("hap-hunt");
        s->readable = format;
        CALL(s, AS_PLATFORM, "CreateMatch", "'game':'hap-hunt'," TWO_SEATS);
        sandbox_skip_to(s, "round", 1);
        entries_t log = sandbox_log_copy(s);
        for (size_t i = 1; i < log.count; i++) log.items[i]->at_ms -= (int64_t)i * 3600 * 1000;
        assert_int_equal(replay_status(s, log),
                         format == RECORD_FORMAT_1 ? STATUS_DATA_LOSS : STATUS_OK);
        sandbox_destroy(&s);
    }
}

static void what_only_a_later_release_knows_is_unavailable_and_not_damage(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", TWO_SEATS);
    CALL(s, ANN, "SendChat", "'text':'hi'");
    entries_t log = sandbox_log_copy(s);
    log.items[0]->created->rules_version = 200;
    assert_int_equal(replay_status(s, log), STATUS_UNAVAILABLE);
    log = sandbox_log_copy(s);
    log.items[0]->created->request->game = "chess";
    assert_int_equal(replay_status(s, log), STATUS_UNAVAILABLE);
    log = sandbox_log_copy(s);
    log.items[0]->decided->settings->format = RECORD_FORMAT + 1;
    assert_int_equal(replay_status(s, log), STATUS_UNAVAILABLE);

    log = sandbox_log_copy(s);
    last_of(log)->command_case = HAP__V1__ENTRY__COMMAND__NOT_SET;
    assert_int_equal(replay_status(s, log), STATUS_DATA_LOSS);
    ProtobufCMessageUnknownField later = {999, PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED, 1,
                                          (uint8_t[]){0}};
    last_of(log)->base.unknown_fields = &later;
    last_of(log)->base.n_unknown_fields = 1;
    assert_int_equal(replay_status(s, log), STATUS_UNAVAILABLE);
    sandbox_destroy(&s);
}

static void a_match_of_format_1_gets_nothing_that_a_live_old_copy_cannot_read(void **state) {
    (void)state;
    sandbox_t *s = sandbox_new("hap-hunt");
    s->readable = RECORD_FORMAT_1;
    CALL(s, AS_PLATFORM, "CreateMatch", "'game':'hap-hunt'," TWO_SEATS);
    s->readable = RECORD_FORMAT;
    sandbox_skip_to(s, "round", 3);
    CALL(s, ANN, "SendChat", "'text':'hi'");
    for (size_t i = 0; i < s->n_log; i++) assert_null(s->log[i]->decided);

    entry_t *chat = last_of(sandbox_log_copy(s));
    uint32_t format = 0;
    assert_int_equal(format_prepare(s->match, chat, RECORD_FORMAT, &s->arena, &format, NULL),
                     STATUS_OK);
    assert_int_equal(format, RECORD_FORMAT_1);
    chat->send_chat->text = arena_printf(&s->arena, "%0501d", 0);
    assert_int_equal(format_prepare(s->match, chat, RECORD_FORMAT_1, &s->arena, &format, NULL),
                     STATUS_UNAVAILABLE);
    assert_int_equal(format_prepare(s->match, chat, RECORD_FORMAT, &s->arena, &format, NULL),
                     STATUS_OK);
    assert_int_equal(format, RECORD_FORMAT);
    sandbox_destroy(&s);
}

static void what_the_first_release_would_misread_waits_until_it_has_gone(void **state) {
    (void)state;
    static const char *const settings[] = {
        "'gyulRules':{'lockChat':true}," TWO_SEATS, "'gyulRules':{'windowSeconds':3600}," TWO_SEATS,
        "'seats':[{'name':'ann'},{'bot':'expert'}]", "'seats':[{},{}],'fillWith':'expert'"};
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        sandbox_t *s = sandbox_new("gyul-hap");
        s->readable = RECORD_FORMAT_1;
        REFUSED(s, UNAVAILABLE, "", AS_PLATFORM, "CreateMatch", "'game':'gyul-hap',%s",
                settings[i]);
        sandbox_destroy(&s);
    }
    sandbox_t *s = sandbox_new("gyul-hap");
    s->readable = RECORD_FORMAT_1;
    CALL(s, AS_PLATFORM, "CreateMatch", "'game':'gyul-hap','seats':[{'name':'ann'},{}]");
    REFUSED(s, UNAVAILABLE, "", AS_HOST, "StartMatch", "'fillWith':'expert'");
    CALL(s, AS_HOST, "StartMatch", "'fillWith':'greedy'");
    REFUSED(s, UNAVAILABLE, "", AS_HOST, "ReplacePlayer", "'player':'ann','bot':'expert'");
    sandbox_destroy(&s);
}

/* The two digests below were made by the same loops over the code of 6c2ec46. */
static void assert_digest(buffer_t *text, const char *expected) {
    uint8_t digest[crypto_hash_sha256_BYTES];
    char hex[2 * 8 + 1];
    crypto_hash_sha256(digest, text->data, text->size);
    buffer_fini(text);
    assert_string_equal(sodium_bin2hex(hex, sizeof hex, digest, 8), expected);
}

static void format_1_chooses_the_haps_that_its_release_chose(void **state) {
    (void)state;
    random_t random;
    sandbox_random(&random, 1);
    buffer_t text = {0};
    for (unsigned i = 0; i < 3000; i++) {
        hand_t hand = (i % 2 ? hands_draw : hands_draw_skewed)(&random, i % 10 ? i % 23 : i % 97);
        haps_t haps;
        format1_haps_choose(&hand, &random, &haps);
        for (const hap_t *hap = haps.kinds; hap < haps.kinds + haps.kind_count; hap++)
            buffer_printf(&text, "%u %u %u x%u,", hap->cards[0], hap->cards[1], hap->cards[2],
                          hap->copies);
    }
    assert_digest(&text, "189d91df1baa7277");
}

static void format_1_reads_answers_as_its_release_read_them(void **state) {
    (void)state;
    static const char *const pieces[] = {
        "1",  "2",   "3",    "456",   "789", "9 5 1", "0",  " ",      ", ",     ". ", "\n",
        "\v", "hap", "GYUL", "gyeol", "결",  "합",    "！", "３５７", "\u3000", "x",  "-"};
    random_t random;
    sandbox_random(&random, 2);
    buffer_t text = {0};
    arena_t arena = {0};
    for (unsigned i = 0; i < 50000; i++) {
        arena_reset(&arena);
        const char *message = "";
        for (unsigned count = i % 7; count > 0; count--)
            message = arena_printf(&arena, "%s%s", message,
                                   pieces[random_below(&random, COUNT_OF(pieces))]);
        const Hap__V1__Decisions *read = format1_read_answers(message, &arena);
        for (size_t a = 0; read && a < read->n_answers; a++)
            buffer_printf(&text, "%s ", read->answers[a]);
        buffer_append_text(&text, ",");
    }
    arena_fini(&arena);
    assert_digest(&text, "faa99b7b3cd2531b");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_replay_takes_the_stored_settings_and_no_default),
        cmocka_unit_test(a_replay_checks_no_text_and_no_quota),
        cmocka_unit_test(a_replay_takes_answers_as_they_were_read),
        cmocka_unit_test(stored_haps_must_be_held_but_only_an_audit_asks_for_the_most),
        cmocka_unit_test(times_may_step_back_except_in_format_1),
        cmocka_unit_test(what_only_a_later_release_knows_is_unavailable_and_not_damage),
        cmocka_unit_test(a_match_of_format_1_gets_nothing_that_a_live_old_copy_cannot_read),
        cmocka_unit_test(what_the_first_release_would_misread_waits_until_it_has_gone),
        cmocka_unit_test(format_1_chooses_the_haps_that_its_release_chose),
        cmocka_unit_test(format_1_reads_answers_as_its_release_read_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
