/* Logs that are damaged, that a later release wrote, or that an earlier one must read. */
#include "common/worker/cache.h"
#include "hap/internal/v1/stored.pb-c.h"
#include "tests/unit/worker/rig.h"

static uint32_t format_of(size_t record) {
    const Hap__Internal__V1__Record *read =
        MESSAGE_UNPACK(&rig.arena, hap__internal__v1__record, rig.match->records[record]);
    return read->format;
}

static void append_a_chat_from_no_seat(void) {
    entry_t *entry = rig_chat_entry("hello");
    entry->role = HAP__V1__ROLE__ROLE_SEAT;
    entry->seat = 5;
    rig_append(entry, RECORD_FORMAT);
}

/* Makes a command and a timer's call, both of which must fail so, and store nothing. */
static const call_t *assert_calls_fail(const char *outcome) {
    size_t record_count = rig.match->n_records;
    call_t *chat = rig_chat(SERVICE_RESOLVER, ANN, "hello");
    rig_settle();
    call_t *advance = rig_advance(SERVICE_RESOLVER);
    rig_settle();
    assert_outcome(chat, outcome);
    assert_outcome(advance, outcome);
    assert_int_equal(rig.match->n_records, record_count);
    return chat;
}

static void assert_set_aside(const char *reason) {
    const call_t *call = assert_calls_fail("data_loss log.damaged");
    assert_non_null(rig.match->aside_reason);
    assert_non_null(strstr(rig.match->aside_reason, reason));
    assert_logged(reason);
    assert_null(strstr(call->problem.text, reason));
}

static void assert_left_to_a_later_release(const char *outcome) {
    int64_t due_ms = rig.match->due_ms;
    assert_true(due_ms > 0);
    assert_calls_fail(outcome);
    assert_null(rig.match->aside_reason);
    assert_int_equal(rig.match->due_ms, due_ms);
}

static void a_record_that_fails_its_checksum_sets_the_match_aside(void **state) {
    (void)state;
    rig_create(HUNT);
    rig.match->fails_checksum = true;
    assert_set_aside("a bad checksum");
}

static void a_record_that_cannot_be_decoded_sets_the_match_aside(void **state) {
    (void)state;
    rig_open_round(HUNT);
    fake_store_append(rig.match, text_bytes("\x08\x02\x12\x7f"));
    assert_set_aside("cannot be read");
}

static void an_entry_that_breaks_the_rules_sets_the_match_aside_and_ends_its_streams(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *watch = rig_watch(BOB);
    append_a_chat_from_no_seat();
    assert_set_aside("does not replay");
    assert_outcome(watch, "data_loss log.damaged");
    assert_events(watch, "");
}

static void a_repaired_match_is_served_again(void **state) {
    (void)state;
    rig_open_round(HUNT);
    rig_append_chat("sound");
    append_a_chat_from_no_seat();
    assert_calls_fail("data_loss log.damaged");
    rig.match->n_records--;
    const Hap__V1__GetViewResponse *read = rig_call(SERVICE_RESOLVER, HOST, "GetView", "");
    assert_int_equal(read->view->seq, rig_view()->seq);
}

static void a_record_of_a_later_format_is_no_damage(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *watch = rig_watch(BOB);
    rig_append(rig_chat_entry("newer"), RECORD_FORMAT + 1);
    assert_left_to_a_later_release("unavailable log.newer-format");
    assert_outcome(watch, "unavailable log.newer-format");
}

static void an_unknown_command_is_no_damage(void **state) {
    (void)state;
    rig_open_round(HUNT);
    uint8_t empty_message[] = {0};
    ProtobufCMessageUnknownField command = {999, PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED,
                                            sizeof empty_message, empty_message};
    entry_t *entry = rig_chat_entry("");
    entry->command_case = COMMAND(_NOT_SET);
    entry->base.unknown_fields = &command;
    entry->base.n_unknown_fields = 1;
    rig_append(entry, RECORD_FORMAT);
    assert_left_to_a_later_release("unavailable log.newer-command");
}

static void a_later_version_of_the_rules_is_no_damage(void **state) {
    (void)state;
    rig_create(HUNT);
    entry_t *created = rig_entries(0).items[0];
    created->created->rules_version += 100;
    rig.match->n_records = 0;
    rig_append(created, RECORD_FORMAT);
    assert_left_to_a_later_release("unavailable log.newer-rules");
}

/* Alters the resolver's own copy of the log, as no input can, so that it stops replaying at a
 * message from Ann to Bob. */
static void spoil_the_cached_log(void) {
    rig_call(SERVICE_RESOLVER, ANN, "SendChat", "'text':'hello','to':'BOB'");
    buffer_t *records = &cache_find(rig.workers[SERVICE_RESOLVER], rig.match->id)->journal.records;
    uint8_t *name = memmem(records->data, records->size, "BOB", 3);
    assert_non_null(name);
    name[0] = 'R';
    rig_clear_traces();
}

static void a_copy_that_does_not_roll_back_after_a_conflict_is_loaded_afresh(void **state) {
    (void)state;
    rig_open_round(HUNT);
    spoil_the_cached_log();
    call_t *watch = rig_send(SERVICE_RESOLVER, BOB, "Watch", "'after':1000");
    rig_settle();
    rig_append_chat("theirs");
    rig_call(SERVICE_RESOLVER, ANN, "SendChat", "'text':'ours'");
    assert_store_calls("check conflict load commit");
    assert_int_equal(fake_store.loaded_count, rig.match->n_records - 1);
    assert_events(watch, "theirs ours");
    assert_null(rig.match->aside_reason);
}

static void a_copy_that_does_not_roll_back_after_an_outage_is_loaded_afresh(void **state) {
    (void)state;
    rig_open_round(HUNT);
    spoil_the_cached_log();
    rig_pass_in_an_outage(5000);
    rig_call(SERVICE_RESOLVER, ANN, "SubmitOrder", STAY);
    assert_store_calls("outage load outage commit commit");
    assert_records("outage submit_order");
}

static void a_copy_that_does_not_roll_back_after_a_failure_is_dropped(void **state) {
    (void)state;
    rig_open_round(HUNT);
    spoil_the_cached_log();
    call_t *chat = rig_chat(SERVICE_RESOLVER, ANN, "ours");
    rig_flush();
    fake_store_fail(STATUS_UNAVAILABLE);
    assert_int_equal(chat->status, STATUS_UNAVAILABLE);
    assert_null(cache_find(rig.workers[SERVICE_RESOLVER], rig.match->id));
}

static void format_1_is_written_while_an_old_copy_is_live_and_the_match_keeps_it(void **state) {
    (void)state;
    fake_store.oldest_format = RECORD_FORMAT_1;
    rig_open_round(HUNT);
    fake_store.oldest_format = RECORD_FORMAT;
    rig_call(SERVICE_RESOLVER, ANN, "SubmitOrder", STAY);
    rig_call(SERVICE_RESOLVER, BOB, "SubmitOrder", STAY);
    assert_records("submit_order submit_order+closed");
    assert_rpc_calls("");
    for (size_t record = 0; record < rig.match->n_records; record++) {
        assert_int_equal(format_of(record), RECORD_FORMAT_1);
        entries_t entries = rig_entries((int)record);
        for (size_t i = 0; i < entries.count; i++) assert_null(entries.items[i]->decided);
    }

    rig_create(HUNT);
    assert_int_equal(format_of(0), RECORD_FORMAT);
}

static void a_match_of_the_newest_format_keeps_it_when_an_old_copy_appears(void **state) {
    (void)state;
    rig_open_round(HUNT);
    fake_store.oldest_format = RECORD_FORMAT_1;
    rig_call(SERVICE_RESOLVER, ANN, "SubmitOrder", STAY);
    assert_int_equal(format_of(rig.match->n_records - 1), RECORD_FORMAT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_record_that_fails_its_checksum_sets_the_match_aside),
        RIG_TEST(a_record_that_cannot_be_decoded_sets_the_match_aside),
        RIG_TEST(an_entry_that_breaks_the_rules_sets_the_match_aside_and_ends_its_streams),
        RIG_TEST(a_repaired_match_is_served_again),
        RIG_TEST(a_record_of_a_later_format_is_no_damage),
        RIG_TEST(an_unknown_command_is_no_damage),
        RIG_TEST(a_later_version_of_the_rules_is_no_damage),
        RIG_TEST(a_copy_that_does_not_roll_back_after_a_conflict_is_loaded_afresh),
        RIG_TEST(a_copy_that_does_not_roll_back_after_an_outage_is_loaded_afresh),
        RIG_TEST(a_copy_that_does_not_roll_back_after_a_failure_is_dropped),
        RIG_TEST(format_1_is_written_while_an_old_copy_is_live_and_the_match_keeps_it),
        RIG_TEST(a_match_of_the_newest_format_keeps_it_when_an_old_copy_appears),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
