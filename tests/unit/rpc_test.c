/* Calls and streams between one client and one server, over real sockets. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <stdlib.h>
#include <zmq.h>

#include "common/base/hash_map.h"
#include "common/base/memory.h"
#include "common/rpc/curve.h"
#include "common/rpc/frame.h"
#include "common/rpc/server_state.h"
#include "common/runtime/metrics.h"
#include "hap/v1/match.pb-c.h"
#include "tests/support/rpc_rig.h"

static rig_t rig;
static rig_copy_t *const copy = &rig.copies[0];

static int set_up(void **state) {
    (void)state;
    rig_init_connected(&rig, NULL);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    rig_fini(&rig);
    return 0;
}

static rig_outcome_t finish(const char *text) {
    rig_outcome_t outcome = {0};
    rig_call(&rig, NULL, text, &outcome);
    assert_int_equal(outcome.ends, 0);
    RIG_UNTIL(&rig, outcome.ends);
    return outcome;
}

static rpc_id_t hold(bool is_stream, int64_t timeout_ms, rig_outcome_t *outcome) {
    Hap__Internal__V1__AdvanceRequest message = HAP__INTERNAL__V1__ADVANCE_REQUEST__INIT;
    message.match_id = "hold";
    rpc_caller_t caller = HAP__INTERNAL__V1__CALLER__INIT;
    caller.name = "결";
    rpc_request_t request = {SERVICE_RESOLVER,        RIG_METHOD,      &message.base,
                             .caller = &caller,       .match_id = "m", .request_id = "r",
                             .timeout_ms = timeout_ms};
    copy->held = NULL;
    rpc_id_t id = (is_stream ? rpc_open : rpc_call)(rig.client, &request, rig_record, outcome);
    RIG_UNTIL(&rig, copy->held);
    return id;
}

static void a_call_carries_its_caller_ids_and_deadline(void **state) {
    (void)state;
    rig_outcome_t outcome = {0};
    hold(false, 50000, &outcome);
    assert_string_equal(finish("another").body, "another");
    assert_string_equal(copy->held->caller->name, "결");
    assert_string_equal(copy->held->match_id, "m");
    assert_string_equal(copy->held->request_id, "r");
    assert_memory_equal(copy->held->body.data, "\n\4hold", 6);
    assert_in_range(copy->held->deadline_ms - loop_now_ms(&rig.loop), 20000, 50000);
    rpc_reply(copy->held, NULL);
    RIG_UNTIL(&rig, outcome.ends);
    assert_int_equal(outcome.status, STATUS_OK);
    assert_true(outcome.was_unpacked);
}

static void a_call_that_was_held_up_shows_when_it_was_made(void **state) {
    (void)state;
    rig_outcome_t outcome = {0};
    int64_t made_ms = loop_now_ms(&rig.loop);
    rig_call(&rig, "key", "hold", &outcome);
    uv_sleep(600);
    RIG_UNTIL(&rig, rig.copies[0].held);
    /* The estimate is late by as long as the quickest ping took. */
    assert_in_range(rig.copies[0].held->made_ms, made_ms, made_ms + 500);
}

static void a_refusal_keeps_its_code_and_is_not_retried(void **state) {
    (void)state;
    rig_outcome_t outcome = finish("fail");
    assert_int_equal(outcome.status, STATUS_FAILED_PRECONDITION);
    assert_string_equal(outcome.error, "not now");
    assert_int_equal(copy->calls, 1);
}

static void wrong_requests_never_reach_a_handler(void **state) {
    (void)state;
    rig_outcome_t unknown = {0}, broken = {0}, huge = {0};
    rpc_request_t request = {SERVICE_RESOLVER, RPC_METHOD(hap__v1__match_service, "GetView")};
    rpc_call(rig.client, &request, rig_record, &unknown);
    request = (rpc_request_t){SERVICE_RESOLVER, RIG_METHOD, .body = text_bytes("\n\x7f")};
    rpc_call(rig.client, &request, rig_record, &broken);
    request.body = (bytes_t){memory_new(RPC_BODY_SIZE_MAX + 1), RPC_BODY_SIZE_MAX + 1};
    rpc_call(rig.client, &request, rig_record, &huge);
    free((void *)request.body.data);
    RIG_UNTIL(&rig, unknown.ends && broken.ends && huge.ends);
    assert_int_equal(unknown.status, STATUS_UNIMPLEMENTED);
    assert_non_null(strstr(unknown.error, "hap.v1.MatchService/GetView"));
    assert_int_equal(broken.status, STATUS_INVALID_ARGUMENT);
    assert_int_equal(huge.status, STATUS_RESOURCE_EXHAUSTED);
    assert_int_equal(copy->calls, 0);
}

static void a_deadline_ends_only_its_call_and_a_late_answer_is_dropped(void **state) {
    (void)state;
    rig_outcome_t patient = {0}, hasty = {0};
    hold(false, 50000, &patient);
    int64_t started_ms = loop_now_ms(&rig.loop);
    hold(false, 200, &hasty);
    RIG_UNTIL(&rig, hasty.ends);
    assert_int_equal(hasty.status, STATUS_DEADLINE_EXCEEDED);
    assert_true(loop_now_ms(&rig.loop) - started_ms >= 200);
    rpc_reply(copy->held, NULL);
    finish("who");
    assert_int_equal(hasty.ends, 1);
    assert_int_equal(patient.ends, 0);
}

static void a_cancelled_call_has_no_callback(void **state) {
    (void)state;
    rig_outcome_t outcome = {0};
    rpc_id_t id = hold(false, 0, &outcome);
    rpc_cancel(rig.client, id);
    rpc_cancel(rig.client, id);
    rpc_reply(copy->held, NULL);
    finish("who");
    assert_int_equal(outcome.ends, 0);
    assert_true(rpc_client_is_idle(rig.client));
}

/* With ZeroMQ's edge-triggered descriptor, the last replies of a burst are the ones to stall. */
static void after_a_burst_and_then_silence_every_reply_has_come(void **state) {
    (void)state;
    rig_outcome_t outcome = {0};
    int sent = 0;
    for (int burst = 0; burst < 30; burst++) {
        for (int frame = 0; frame < 1 + burst * burst; frame++, sent++) {
            rig_call(&rig, NULL, "who", &outcome);
            loop_flush(&rig.loop);
        }
        RIG_UNTIL(&rig, outcome.ends == sent);
    }
    assert_int_equal(outcome.failures, 0);
    assert_int_equal(copy->calls, sent);
}

static void calls_past_the_limit_are_refused_and_the_rest_answered(void **state) {
    (void)state;
    rig_outcome_t within = {0}, beyond = {0};
    for (int i = 0; i < RPC_CALLS_MAX; i++) rig_call(&rig, NULL, "who", &within);
    rig_call(&rig, NULL, "who", &beyond);
    RIG_UNTIL(&rig, within.ends == RPC_CALLS_MAX && beyond.ends);
    assert_int_equal(within.failures, 0);
    assert_int_equal(beyond.status, STATUS_RESOURCE_EXHAUSTED);
    assert_int_equal(finish("who").status, STATUS_OK);
}

static void a_stream_gives_its_messages_and_then_its_end(void **state) {
    (void)state;
    rig_outcome_t outcome = {0};
    rig_open(&rig, "key", &outcome);
    RIG_UNTIL(&rig, outcome.messages);
    for (int i = 0; i < 1000; i++) rpc_stream_send(copy->stream, text_bytes("news"));
    rpc_stream_send(copy->stream, text_bytes("last"));
    rpc_stream_end(copy->stream, STATUS_PERMISSION_DENIED, &(problem_t){"revoked"});
    RIG_UNTIL(&rig, outcome.ends);
    assert_int_equal(outcome.messages, 1002);
    assert_string_equal(outcome.body, "last");
    assert_int_equal(outcome.status, STATUS_PERMISSION_DENIED);
    assert_string_equal(outcome.error, "revoked");
    assert_int_equal(copy->cancels, 0);
}

static void note_peer(void *peer, void *found) {
    *(rpc_peer_t **)found = peer;
}

/* Writes a stream's message as release 0.1.0 does, and returns where its body is in the frame. */
static uint32_t send_sharing(rpc_id_t id, const char *body, uint32_t size, uint32_t from,
                             uint32_t at) {
    rpc_peer_t *peer = NULL;
    hash_map_each(&copy->server->peers, note_peer, &peer);
    envelope_t envelope = frame_envelope(ENVELOPE_KIND(MESSAGE), id);
    envelope.shared_size = size;
    envelope.shared_from = from;
    envelope.shared_at = at;
    bytes_t bytes = text_bytes(body);
    buffer_t *frame = rpc_peer_frame(peer);
    memcpy(frame_begin(frame, &envelope, (bytes_t){0}, bytes.size), bytes.data, bytes.size);
    return (uint32_t)(frame->size - bytes.size);
}

static void a_part_that_an_older_release_shares_arrives_in_every_message(void **state) {
    (void)state;
    rig_outcome_t outcomes[4] = {0};
    rpc_id_t ids[COUNT_OF(outcomes)];
    for (size_t i = 0; i < COUNT_OF(outcomes); i++) {
        ids[i] = rig_open(&rig, "key", &outcomes[i]);
        RIG_UNTIL(&rig, outcomes[i].messages);
    }
    uint32_t board = send_sharing(ids[0], "a:board.", 0, 0, 0) + 2;
    send_sharing(ids[1], "bb:!", 5, board, 3);
    send_sharing(ids[2], "", 3, board, 0);
    send_sharing(ids[3], "d:", 5, board, 2);
    RIG_UNTIL(&rig, outcomes[3].messages == 2);
    assert_string_equal(outcomes[0].body, "a:board.");
    assert_string_equal(outcomes[1].body, "bb:board!");
    assert_string_equal(outcomes[2].body, "boa");
    assert_string_equal(outcomes[3].body, "d:board");

    /* A part that lies outside the frame, or belongs outside the body, is not delivered. */
    static const uint32_t wrong[][3] = {{9999, 0, 0}, {1, 9999, 0}, {1, 0, 3}};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        send_sharing(ids[0], "a:", wrong[i][0], wrong[i][1], wrong[i][2]);
        loop_flush(&rig.loop);
    }
    send_sharing(ids[1], "last", 0, 0, 0);
    RIG_UNTIL(&rig, outcomes[1].messages == 3);
    assert_int_equal(outcomes[0].messages, 2);
    for (size_t i = 0; i < COUNT_OF(ids); i++) rpc_cancel(rig.client, ids[i]);
}

/* A server gives up on a silent client after 15 s. */
static void a_client_that_only_listens_keeps_its_stream(void **state) {
    (void)state;
    enum { MESSAGES = 175, GAP_MS = 100 };
    rig_outcome_t outcome = {0};
    rig_open(&rig, "key", &outcome);
    RIG_UNTIL(&rig, outcome.messages);
    for (int i = 0; i < MESSAGES && !copy->cancels; i++) {
        rpc_stream_send(copy->stream, text_bytes("news"));
        int64_t next_ms = loop_now_ms(&rig.loop) + GAP_MS;
        RIG_UNTIL(&rig, loop_now_ms(&rig.loop) >= next_ms);
    }
    assert_int_equal(copy->cancels + outcome.ends, 0);
}

static void count(void *counter) {
    ++*(int *)counter;
}

static void a_cancel_reaches_the_server_even_before_the_stream_is_accepted(void **state) {
    (void)state;
    rig_outcome_t open = {0}, early = {0};
    rpc_id_t id = rig_open(&rig, "key", &open);
    RIG_UNTIL(&rig, open.messages);
    rpc_cancel(rig.client, id);
    RIG_UNTIL(&rig, copy->cancels == 1);

    rpc_cancel(rig.client, hold(true, 0, &early));
    finish("who");
    int cancels = 0;
    rpc_stream_send(rpc_stream_accept(copy->held, count, &cancels), text_bytes("late"));
    assert_int_equal(cancels, 0);
    RIG_UNTIL(&rig, cancels == 1);
    assert_int_equal(open.ends + early.ends + early.messages, 0);
}

static void a_stream_that_outruns_its_queue_is_ended(void **state) {
    (void)state;
    enum { SIZE = 1 << 20, FITTING = RPC_QUEUE_SIZE_MAX / SIZE };
    rig_outcome_t outcome = {0};
    rig_open(&rig, "key", &outcome);
    RIG_UNTIL(&rig, outcome.messages);
    uint8_t *big = memory_new(SIZE);
    for (int i = 0; i < 3 * FITTING; i++) {
        big[0] = (uint8_t)i; /* A message that repeats the last would take no room. */
        rpc_stream_send(copy->stream, (bytes_t){big, SIZE});
    }
    free(big);
    RIG_UNTIL(&rig, outcome.ends);
    assert_int_equal(outcome.status, STATUS_UNAVAILABLE);
    assert_int_equal(outcome.messages, 1 + FITTING);
    assert_int_equal(copy->cancels, 1);
    assert_int_equal(finish("who").status, STATUS_OK);
}

static void a_restarted_client_is_answered_and_its_old_streams_are_cancelled(void **state) {
    (void)state;
    rig_outcome_t stream = {0}, call = {0};
    rig_open(&rig, "key", &stream);
    hold(false, 0, &call);
    rpc_client_destroy(&rig.client);
    RIG_UNTIL(&rig, copy->cancels == 1);
    rpc_reply(copy->held, NULL);

    rig.client = rpc_client_new(&rig.loop, RIG_SECRET);
    rig_list_copies(&rig, rig.client);
    assert_string_equal(finish("who").body, "copy-a");
}

static void a_closed_client_fails_what_it_has_and_what_it_gets(void **state) {
    (void)state;
    rig_outcome_t outcome = {0};
    hold(false, 0, &outcome);
    rpc_client_close(rig.client);
    RIG_UNTIL(&rig, outcome.ends);
    assert_int_equal(outcome.status, STATUS_UNAVAILABLE);
    assert_int_equal(finish("who").status, STATUS_UNAVAILABLE);
}

static void note_frame(void *frames, const bytes_t *parts, size_t part_count) {
    (void)parts;
    (void)part_count;
    count(frames);
}

static void append_call(buffer_t *frame, uint64_t id) {
    envelope_t call = frame_envelope(ENVELOPE_KIND(CALL), id);
    call.service = "hap.internal.v1.WorkerService";
    call.method = "Advance";
    frame_append(frame, &call);
}

static void a_turn_is_answered_in_one_frame_and_a_broken_tail_is_ignored(void **state) {
    (void)state;
    int frames = 0;
    void *zmq = rpc_context_new();
    rpc_socket_t *socket = rpc_socket_new(&rig.loop, zmq, ZMQ_DEALER, note_frame, &frames);
    assert_int_equal(zmq_connect(rpc_socket_handle(socket), copy->address), 0);
    buffer_t frame = {0};
    for (uint64_t id = 1; id <= 50; id++) append_call(&frame, id);
    buffer_append(&frame, "\xff\xff\xff\xff\xff\xff\xff\xff\xff", 9);
    assert_int_equal(rpc_socket_send_frame(socket, (bytes_t){0}, &frame), STATUS_OK);
    RIG_UNTIL(&rig, frames);
    assert_int_equal(copy->calls, 50);
    finish("who");
    assert_int_equal(frames, 1);
    buffer_fini(&frame);
    rpc_socket_destroy(&socket);
    rpc_context_destroy(&zmq);
}

static void a_frame_that_finds_no_room_is_kept_whole(void **state) {
    (void)state;
    int frames = 0;
    void *zmq = rpc_context_new();
    rpc_socket_t *socket = rpc_socket_new(&rig.loop, zmq, ZMQ_DEALER, note_frame, &frames);
    buffer_t frame = {0};
    for (uint64_t id = 1; id <= 3; id++) {
        append_call(&frame, id);
        /* A socket that has no peer has no room. */
        assert_int_equal(rpc_socket_send_frame(socket, (bytes_t){0}, &frame),
                         STATUS_RESOURCE_EXHAUSTED);
    }
    assert_int_equal(zmq_connect(rpc_socket_handle(socket), copy->address), 0);
    assert_int_equal(rpc_socket_send_frame(socket, (bytes_t){0}, &frame), STATUS_OK);
    assert_int_equal(frame.size, 0);
    RIG_UNTIL(&rig, frames);
    assert_int_equal(copy->calls, 3);
    buffer_fini(&frame);
    rpc_socket_destroy(&socket);
    rpc_context_destroy(&zmq);
}

/* The stranger knows the server's public key, which is all that CURVE asks without ZAP. */
static void curve_admits_only_the_shared_secret(void **state) {
    (void)state;
    rig_copy_t *secure = rig_add_copy(&rig, RIG_SECRET, 0);
    rig_connect(&rig);

    curve_keys_t ours, theirs;
    curve_keys_derive(&ours, RIG_SECRET);
    curve_keys_derive(&theirs, "some other deployment's secret");
    memcpy(theirs.server_public, ours.server_public, CURVE_KEY_SIZE);
    int frames = 0;
    void *zmq = rpc_context_new();
    rpc_socket_t *stranger = rpc_socket_new(&rig.loop, zmq, ZMQ_DEALER, note_frame, &frames);
    rpc_socket_t *plain = rpc_socket_new(&rig.loop, zmq, ZMQ_DEALER, note_frame, &frames);
    assert_true(curve_secure_client(stranger, &theirs));
    buffer_t address = {0}, frame = {0};
    buffer_printf(&address, "tcp://127.0.0.1:%d", rpc_server_port(secure->server));
    for (int i = 0; i < 2; i++) {
        rpc_socket_t *socket = i ? stranger : plain;
        envelope_t ping = frame_envelope(ENVELOPE_KIND(PING), 0);
        frame_append(&frame, &ping);
        assert_int_equal(zmq_connect(rpc_socket_handle(socket), buffer_text(&address)), 0);
        assert_int_equal(rpc_socket_send_frame(socket, (bytes_t){0}, &frame), STATUS_OK);
    }
    metric_t *refused = metric_counter("hap_rpc_refused_keys_total", "", NULL);
    RIG_UNTIL(&rig, frames || metric_value(refused) > 0);
    while (secure->calls == 0) assert_int_equal(finish("who").status, STATUS_OK);
    assert_int_equal(frames, 0);
    buffer_fini(&address);
    buffer_fini(&frame);
    rpc_socket_destroy(&stranger);
    rpc_socket_destroy(&plain);
    rpc_context_destroy(&zmq);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_call_carries_its_caller_ids_and_deadline),
        TEST(a_call_that_was_held_up_shows_when_it_was_made),
        TEST(a_refusal_keeps_its_code_and_is_not_retried),
        TEST(wrong_requests_never_reach_a_handler),
        TEST(a_deadline_ends_only_its_call_and_a_late_answer_is_dropped),
        TEST(a_cancelled_call_has_no_callback),
        TEST(after_a_burst_and_then_silence_every_reply_has_come),
        TEST(calls_past_the_limit_are_refused_and_the_rest_answered),
        TEST(a_stream_gives_its_messages_and_then_its_end),
        TEST(a_part_that_an_older_release_shares_arrives_in_every_message),
        TEST(a_client_that_only_listens_keeps_its_stream),
        TEST(a_cancel_reaches_the_server_even_before_the_stream_is_accepted),
        TEST(a_stream_that_outruns_its_queue_is_ended),
        TEST(a_restarted_client_is_answered_and_its_old_streams_are_cancelled),
        TEST(a_closed_client_fails_what_it_has_and_what_it_gets),
        TEST(a_turn_is_answered_in_one_frame_and_a_broken_tail_is_ignored),
        TEST(a_frame_that_finds_no_room_is_kept_whole),
        TEST(curve_admits_only_the_shared_secret),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
