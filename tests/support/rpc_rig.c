#include "tests/support/rpc_rig.h"

#include <assert.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/hash_map.h"
#include "common/base/message.h"
#include "common/runtime/log.h"

enum { STALL_SECONDS = 60, TURN_MS_MAX = 10 };

static void count_cancel(void *copy) {
    ((rig_copy_t *)copy)->cancels++;
}

static void obey(rpc_call_t *call, void *context) {
    rig_copy_t *copy = context;
    const char *text = ((Hap__Internal__V1__AdvanceRequest *)call->request)->match_id;
    copy->calls++;
    if (strcmp(text, "who") == 0) {
        rpc_reply_bytes(call, text_bytes(copy->id));
    } else if (strcmp(text, "hold") == 0) {
        copy->held = call;
    } else if (strcmp(text, "fail") == 0) {
        rpc_refuse(call, STATUS_FAILED_PRECONDITION, &(problem_t){"not now"});
    } else if (strcmp(text, "full") == 0) {
        rpc_refuse(call, STATUS_RESOURCE_EXHAUSTED, &(problem_t){"no room"});
    } else if (strcmp(text, "stream") == 0) {
        copy->stream = rpc_stream_accept(call, count_cancel, copy);
        rpc_stream_send(copy->stream, text_bytes(copy->id));
    } else {
        rpc_reply_bytes(call, text_bytes(text));
    }
}

static void serve(loop_t *loop, rig_copy_t *copy, const char *secret, int port) {
    rpc_server_options_t options = {copy->id, "127.0.0.1", port, secret};
    status_t status = rpc_server_new(loop, &options, &copy->server, NULL);
    assert(status == STATUS_OK);
    rpc_server_handle(copy->server, RIG_METHOD, obey, copy);
    snprintf(copy->address, sizeof copy->address, "%s://127.0.0.1:%d", secret ? "curve" : "tcp",
             rpc_server_port(copy->server));
}

static rig_copy_t *next_copy(rig_t *rig) {
    assert(rig->count < RIG_COPIES_MAX);
    rig_copy_t *copy = &rig->copies[rig->count];
    snprintf(copy->id, sizeof copy->id, "copy-%c", (char)('a' + rig->count++));
    return copy;
}

static void fork_copy(rig_copy_t *copy) {
    int ends[2];
    int failed = pipe(ends);
    copy->pid = fork();
    assert(!failed && copy->pid >= 0);
    if (copy->pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        loop_t loop;
        loop_init(&loop);
        serve(&loop, copy, NULL, 0);
        if (write(ends[1], copy->address, sizeof copy->address) > 0) {
            uv_run(&loop.uv, UV_RUN_DEFAULT);
        }
        _exit(1);
    }
    close(ends[1]);
    ssize_t size = read(ends[0], copy->address, sizeof copy->address);
    assert(size == sizeof copy->address);
    close(ends[0]);
}

static void wake(void *context) {
    (void)context;
}

void rig_init(rig_t *rig, size_t forked) {
    *rig = (rig_t){0};
    log_setup("test", LOG_LEVEL_ERROR);
    while (rig->count < forked) fork_copy(next_copy(rig));
    loop_init(&rig->loop);
    rig->client = rpc_client_new(&rig->loop, RIG_SECRET);
    rig->turn = alarm_new(&rig->loop, wake, NULL);
    alarm(STALL_SECONDS);
}

void rig_fini(rig_t *rig) {
    rpc_client_destroy(&rig->client);
    for (rig_copy_t *copy = rig->copies; copy < rig->copies + rig->count; copy++) {
        rpc_server_destroy(&copy->server);
        if (copy->pid && kill(copy->pid, SIGKILL) == 0) waitpid(copy->pid, NULL, 0);
    }
    alarm_destroy(&rig->turn);
    loop_fini(&rig->loop);
    alarm(0);
}

rig_copy_t *rig_add_copy(rig_t *rig, const char *secret, int port) {
    rig_copy_t *copy = next_copy(rig);
    serve(&rig->loop, copy, secret, port);
    return copy;
}

void rig_list_copies(rig_t *rig, rpc_client_t *client) {
    rpc_copy_t listed[RIG_COPIES_MAX];
    for (size_t i = 0; i < rig->count; i++) {
        listed[i] = (rpc_copy_t){SERVICE_RESOLVER, rig->copies[i].id, rig->copies[i].address};
    }
    rpc_client_set_copies(client, listed, rig->count);
}

void rig_connect(rig_t *rig) {
    rig_list_copies(rig, rig->client);
    RIG_UNTIL(rig, rpc_client_live_count(rig->client, SERVICE_RESOLVER) == rig->count);
}

void rig_init_connected(rig_t *rig, const char *secret) {
    rig_init(rig, 0);
    rig_add_copy(rig, secret, 0);
    rig_connect(rig);
}

void rig_record(const rpc_result_t *result, void *context) {
    rig_outcome_t *outcome = context;
    outcome->ends += result->is_end;
    outcome->messages += !result->is_end;
    outcome->failures += result->status != STATUS_OK;
    outcome->status = result->status;
    outcome->was_unpacked = result->message != NULL;
    snprintf(outcome->error, sizeof outcome->error, "%s",
             result->problem ? result->problem->text : "");
    if (result->body.size == 0) return;
    size_t size = result->body.size < sizeof outcome->body ? result->body.size : 0;
    *(char *)mempcpy(outcome->body, result->body.data, size) = '\0';
}

static rpc_id_t send_text(rig_t *rig, bool is_stream, const char *key, const char *text,
                          rig_outcome_t *outcome) {
    Hap__Internal__V1__AdvanceRequest message = HAP__INTERNAL__V1__ADVANCE_REQUEST__INIT;
    message.match_id = (char *)text;
    buffer_t body = {0};
    message_pack(&message.base, &body);
    rpc_request_t request = {SERVICE_RESOLVER, RIG_METHOD, .body = buffer_bytes(&body), .key = key,
                             .timeout_ms = STALL_SECONDS * 1000};
    rpc_id_t id = (is_stream ? rpc_open : rpc_call)(rig->client, &request, rig_record, outcome);
    buffer_fini(&body);
    return id;
}

rpc_id_t rig_call(rig_t *rig, const char *key, const char *text, rig_outcome_t *outcome) {
    return send_text(rig, false, key, text, outcome);
}

rpc_id_t rig_open(rig_t *rig, const char *key, rig_outcome_t *outcome) {
    return send_text(rig, true, key, "stream", outcome);
}

void rig_turn(rig_t *rig) {
    /* The timer lets the caller see what a flush brought about. It reads no socket, so it cannot
     * hide a lost wake-up. */
    alarm_set(rig->turn, TURN_MS_MAX);
    uv_run(&rig->loop.uv, UV_RUN_ONCE);
}
