/* Bulk output takes turns, so that it cannot delay or displace the answers to calls. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <stdlib.h>

#include "common/base/memory.h"
#include "tests/support/rpc_rig.h"

enum { PAGE_SIZE = 16 * 1024, PAGE_COUNT = 2000 };

static rig_t rig;
static rig_copy_t *const copy = &rig.copies[0];

/* A stream that has PAGE_COUNT pages to send. */
typedef struct {
    rpc_turn_t turn;
    rpc_stream_t *stream;
    rpc_id_t id;
    rig_outcome_t outcome;
    int sent;
} backlog_t;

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

static void send_pages(rpc_turn_t *turn) {
    static uint8_t page[PAGE_SIZE];
    backlog_t *backlog = CONTAINER_OF(turn, backlog_t, turn);
    while (backlog->sent < PAGE_COUNT && rpc_stream_take_turn(backlog->stream, turn)) {
        page[0] = (uint8_t)backlog->sent++;
        rpc_stream_send(backlog->stream, (bytes_t){page, sizeof page});
    }
}

static void open_backlog(backlog_t *backlog, rpc_priority_t priority) {
    *backlog = (backlog_t){.turn = {.priority = priority, .run = send_pages}};
    list_init(&backlog->turn.link);
    backlog->id = rig_open(&rig, "key", &backlog->outcome);
    RIG_UNTIL(&rig, backlog->outcome.messages);
    backlog->outcome.messages = 0;
    backlog->stream = copy->stream;
}

static void make_a_call(void) {
    rig_outcome_t outcome = {0};
    rig_call(&rig, NULL, "who", &outcome);
    RIG_UNTIL(&rig, outcome.ends);
    assert_int_equal(outcome.status, STATUS_OK);
}

static void little_of_a_backlog_is_ever_on_its_way_and_all_of_it_arrives(void **state) {
    (void)state;
    backlog_t backlog;
    open_backlog(&backlog, RPC_PRIORITY_SECOND);
    send_pages(&backlog.turn);
    while (backlog.outcome.messages < PAGE_COUNT) {
        assert_in_range((backlog.sent - backlog.outcome.messages) * PAGE_SIZE, 0, 1 << 20);
        rig_turn(&rig);
    }
    assert_int_equal(backlog.outcome.ends, 0);
}

static void the_first_priority_goes_before_the_second(void **state) {
    (void)state;
    backlog_t crowd, player;
    open_backlog(&crowd, RPC_PRIORITY_SECOND);
    open_backlog(&player, RPC_PRIORITY_FIRST);
    send_pages(&crowd.turn);
    int sent_at_first = crowd.sent;
    send_pages(&player.turn);
    assert_true(player.sent > 0);
    while (player.sent < PAGE_COUNT) {
        assert_int_equal(crowd.sent, sent_at_first);
        rig_turn(&rig);
    }
    RIG_UNTIL(&rig, crowd.outcome.messages == PAGE_COUNT);
}

static void a_paused_stream_gets_no_turn_until_it_resumes(void **state) {
    (void)state;
    backlog_t backlog;
    open_backlog(&backlog, RPC_PRIORITY_FIRST);
    rpc_pause(rig.client, backlog.id, true);
    RIG_UNTIL(&rig, rpc_stream_is_paused(backlog.stream));
    send_pages(&backlog.turn);
    make_a_call();
    assert_int_equal(backlog.sent, 0);
    rpc_pause(rig.client, backlog.id, false);
    RIG_UNTIL(&rig, backlog.outcome.messages == PAGE_COUNT);
}

static void a_small_answer_is_sent_however_full_the_queue_is(void **state) {
    (void)state;
    rig_outcome_t held = {0}, stream = {0};
    rig_call(&rig, NULL, "hold", &held);
    rig_open(&rig, "key", &stream);
    RIG_UNTIL(&rig, stream.messages && copy->held);
    bytes_t flood = {memory_new(RPC_QUEUE_SIZE_MAX), RPC_QUEUE_SIZE_MAX};
    rpc_stream_send(copy->stream, flood);
    free((void *)flood.data);
    rpc_reply(copy->held, NULL);
    RIG_UNTIL(&rig, held.ends);
    assert_int_equal(held.status, STATUS_OK);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(little_of_a_backlog_is_ever_on_its_way_and_all_of_it_arrives),
        TEST(the_first_priority_goes_before_the_second),
        TEST(a_paused_stream_gets_no_turn_until_it_resumes),
        TEST(a_small_answer_is_sent_however_full_the_queue_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
