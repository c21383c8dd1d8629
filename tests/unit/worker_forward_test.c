/* A command that reaches a worker which does not own the match's phase is passed on. */
#include "tests/unit/worker/rig.h"

/* Has the lobby, which no longer owns the match, pass a chat message on to the resolver. */
static call_t *forward_a_chat(void) {
    call_t *chat = rig_chat(SERVICE_LOBBY, ANN, "hello");
    rig_flush();
    fake_store_answer();
    assert_store_calls("load");
    assert_rpc_calls("resolver.SendChat");
    return chat;
}

static void chat_pauses_and_extensions_are_stored_by_the_phases_owner(void **state) {
    (void)state;
    static const char *const commands[][2] = {{"SendChat", "'text':'hello'"},
                                              {"PauseMatch", ""},
                                              {"ResumeMatch", ""},
                                              {"ExtendPhase", "'seconds':5"}};
    rig_open_round(HUNT);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        rig_call(SERVICE_LOBBY, HOST, commands[i][0], commands[i][1]);
        assert_rpc_calls(arena_printf(&rig.arena, "resolver.%s", commands[i][0]));
        rig_call(SERVICE_RESOLVER, ANN, "SubmitOrder", STAY);
    }
    assert_records("send_chat submit_order pause_match submit_order resume_match submit_order "
                   "extend_phase submit_order");
    assert_store_calls("load commit commit commit commit commit commit commit commit");
}

static void the_resolver_passes_commands_to_the_lobby_before_the_board_is_its_own(void **state) {
    (void)state;
    rig_create(HUNT);
    rig_call(SERVICE_RESOLVER, ANN, "SendChat", "'text':'hello'");
    assert_rpc_calls("lobby.SendChat resolver.Advance");
    assert_store_calls("load commit");
}

static void the_caller_gets_the_owners_reply_or_refusal(void **state) {
    (void)state;
    rig_open_round(HUNT);
    const Hap__V1__ExtendPhaseResponse *reply =
        rig_call(SERVICE_LOBBY, HOST, "ExtendPhase", "'seconds':5");
    assert_int_equal(timestamp_ms(reply->deadline), rig_deadline_ms());

    call_t *blank = rig_chat(SERVICE_LOBBY, ANN, " ");
    call_t *pause = rig_send(SERVICE_LOBBY, ANN, "PauseMatch", "");
    rig_settle();
    assert_outcome(blank, "invalid_argument chat.empty");
    assert_string_equal(blank->problem.field, "text");
    assert_int_equal(pause->status, STATUS_PERMISSION_DENIED);
}

static void a_resend_counts_once_whichever_way_it_comes(void **state) {
    (void)state;
    rig_open_round(HUNT);
    rig_call(SERVICE_LOBBY, ANN, "SendChat", "'requestId':'a','text':'hello'");
    rig_call(SERVICE_RESOLVER, ANN, "SendChat", "'requestId':'a','text':'hello'");
    assert_records("send_chat");
}

static void reads_are_answered_where_they_arrive(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *read = rig_send(SERVICE_LOBBY, ANN, "GetView", "");
    call_t *chat = rig_chat(SERVICE_LOBBY, ANN, "hello");
    rig_settle();
    assert_outcome(read, "ok");
    assert_outcome(chat, "ok");
    assert_rpc_calls("resolver.SendChat");
}

static void a_command_is_not_passed_on_twice_when_the_phase_changes_on_its_way(void **state) {
    (void)state;
    rig_create(HUNT);
    call_t *chat = rig_chat(SERVICE_RESOLVER, ANN, "hello");
    rig_flush();
    fake_store_answer();
    call_t *forwarded = fake_rpc_oldest();
    assert_int_equal(forwarded->request.to, SERVICE_LOBBY);
    rig_send(SERVICE_LOBBY, HOST, "AbortMatch", "");
    rig_flush();
    fake_store_answer();
    rig_clear_traces();

    rig_settle();
    assert_outcome(chat, "ok");
    assert_records("send_chat");
    assert_rpc_calls("resolver.Advance");
}

static void a_command_follows_the_phase_when_a_conflict_shows_a_new_owner(void **state) {
    (void)state;
    rig_create(HUNT);
    entry_t *entry = rig_chat_entry("");
    entry->command_case = COMMAND(ABORT_MATCH);
    entry->abort_match = MESSAGE_NEW(&rig.arena, hap__v1__abort_match_request);
    rig_append(entry, RECORD_FORMAT);
    rig_call(SERVICE_LOBBY, ANN, "SendChat", "'text':'hello'");
    assert_rpc_calls("resolver.SendChat");
    assert_records("send_chat");
}

static void a_command_stays_when_the_owner_is_of_a_release_that_does_not_serve_it(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *chat = forward_a_chat();
    fake_rpc_fail(fake_rpc_oldest(), STATUS_UNIMPLEMENTED);
    assert_outcome(chat, "waiting");
    rig_settle();
    assert_outcome(chat, "ok");
    assert_records("send_chat");
    assert_rpc_calls("resolver.Advance");
}

static void a_command_stays_when_no_copy_of_the_owner_is_live(void **state) {
    (void)state;
    rig_open_round(HUNT);
    fake_rpc.is_down[SERVICE_RESOLVER] = true;
    rig_call(SERVICE_LOBBY, HOST, "PauseMatch", "");
    assert_records("pause_match");
    assert_rpc_calls("resolver.Advance");
}

static void a_command_that_the_owner_may_have_stored_is_not_run_again(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *chat = forward_a_chat();
    fake_rpc_fail(fake_rpc_oldest(), STATUS_UNAVAILABLE);
    rig_settle();
    assert_int_equal(chat->status, STATUS_UNAVAILABLE);
    assert_store_calls("");
}

static void a_command_that_comes_back_to_a_full_queue_is_refused(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *chat = forward_a_chat();
    call_t *last = NULL;
    for (int i = 0; i < WORKER_WAITING_MAX; i++) last = rig_advance(SERVICE_LOBBY);
    assert_outcome(last, "waiting");
    fake_rpc_fail(fake_rpc_oldest(), STATUS_UNIMPLEMENTED);
    assert_outcome(chat, "resource_exhausted worker.queue-full");
}

static void the_owner_gets_only_the_time_that_the_caller_has_left(void **state) {
    (void)state;
    rig_open_round(HUNT);
    rig_chat(SERVICE_LOBBY, ANN, "hello");
    rig_flush();
    rig_pass(3000);
    fake_store_answer();
    assert_int_equal(fake_rpc_oldest()->request.timeout_ms, RPC_TIMEOUT_MS - 3000);
    assert_string_equal(fake_rpc_oldest()->request.match_id, rig.match->id);
}

static void a_command_whose_time_has_run_out_is_not_passed_on(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *chat = rig_chat(SERVICE_LOBBY, ANN, "given up");
    rig_flush();
    rig_pass(RPC_TIMEOUT_MS);
    rig_settle();
    assert_outcome(chat, "deadline_exceeded worker.waited-too-long");
    assert_rpc_calls("");
    assert_records("");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(chat_pauses_and_extensions_are_stored_by_the_phases_owner),
        RIG_TEST(the_resolver_passes_commands_to_the_lobby_before_the_board_is_its_own),
        RIG_TEST(the_caller_gets_the_owners_reply_or_refusal),
        RIG_TEST(a_resend_counts_once_whichever_way_it_comes),
        RIG_TEST(reads_are_answered_where_they_arrive),
        RIG_TEST(a_command_is_not_passed_on_twice_when_the_phase_changes_on_its_way),
        RIG_TEST(a_command_follows_the_phase_when_a_conflict_shows_a_new_owner),
        RIG_TEST(a_command_stays_when_the_owner_is_of_a_release_that_does_not_serve_it),
        RIG_TEST(a_command_stays_when_no_copy_of_the_owner_is_live),
        RIG_TEST(a_command_that_the_owner_may_have_stored_is_not_run_again),
        RIG_TEST(a_command_that_comes_back_to_a_full_queue_is_refused),
        RIG_TEST(the_owner_gets_only_the_time_that_the_caller_has_left),
        RIG_TEST(a_command_whose_time_has_run_out_is_not_passed_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
