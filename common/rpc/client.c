#include "common/rpc/client.h"

#include <stdio.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/rpc/copies.h"
#include "common/rpc/id_map.h"
#include "common/rpc/pending.h"
#include "common/runtime/metrics.h"

enum {
    SENDS_MAX = 4, /* Bounds the retries, in case it is the request that crashes each copy. */
    BACKOFF_MS = 20,
    NO_COPY_MS = 2000,
    SWEEP_GAP_MS = 5,
};

typedef enum { NO_COPY, LOST, MOVED, TIMED_OUT, OVERLOADED, TOO_LARGE, CLOSED } failure_t;

static const struct {
    status_t status;
    phrase_key_t key;
} FAILURES[] = {
    [NO_COPY] = {STATUS_UNAVAILABLE, KEY_SERVICE_NO_COPY},
    [LOST] = {STATUS_UNAVAILABLE, KEY_SERVICE_LOST},
    [MOVED] = {STATUS_UNAVAILABLE, KEY_SERVICE_MOVED},
    [TIMED_OUT] = {STATUS_DEADLINE_EXCEEDED, KEY_SERVICE_TIMED_OUT},
    [OVERLOADED] = {STATUS_RESOURCE_EXHAUSTED, KEY_SERVICE_OVERLOADED},
    [TOO_LARGE] = {STATUS_RESOURCE_EXHAUSTED, KEY_SERVICE_REQUEST_TOO_LARGE},
    [CLOSED] = {STATUS_UNAVAILABLE, KEY_SERVICE_CALLER_STOPPING},
};

struct rpc_client {
    rpc_link_owner_t owner;
    rpc_copies_t copies;
    rpc_id_map_t pending;
    list_t timed; /* Every rpc_outgoing_t. */
    list_t waiting;
    list_t failed; /* Failed, with their callbacks still to run. */
    flush_t report;
    flush_t rebalance;
    alarm_t *sweep;
    alarm_t *probe;
    metric_t *retries;
    void (*on_loss)(void *context);
    void *loss_context;
    size_t call_count;
    bool is_closed;
};

static rpc_pending_t *pending_at(list_t *in_list) {
    return CONTAINER_OF(in_list, rpc_pending_t, in_list);
}

static int64_t now_ms(const rpc_client_t *client) {
    return loop_now_ms(client->owner.loop);
}

static void send_cancel(rpc_link_t *link, rpc_id_t id) {
    envelope_t cancel = frame_envelope(ENVELOPE_KIND(CANCEL), id);
    frame_append(rpc_link_frame(link), &cancel);
}

static void forget(rpc_client_t *client, rpc_pending_t *pending) {
    rpc_id_map_remove(&client->pending, pending->id);
    if (!pending->is_stream) client->call_count--;
    rpc_pending_destroy(&pending);
}

/* Whether an earlier try went to another copy, which may have carried the call out. */
static bool may_be_done(const rpc_pending_t *pending) {
    return pending->outgoing && pending->outgoing->sends > (pending->link ? 1 : 0);
}

static void deliver(rpc_client_t *client, rpc_pending_t *pending, const rpc_result_t *result) {
    rpc_result_fn *on_result = pending->on_result;
    void *context = pending->context;
    if (result->is_end) forget(client, pending);
    if (on_result) on_result(result, context);
}

/* The callback runs later, so that lists can be walked while their items fail. */
static void fail(rpc_client_t *client, rpc_pending_t *pending, failure_t failure) {
    if (pending->is_stream && pending->link) send_cancel(pending->link, pending->id);
    pending->link = NULL;
    pending->failure = (uint8_t)failure;
    rpc_pending_drop_outgoing(pending);
    list_append(&client->failed, &pending->in_list);
    flush_request(client->owner.loop, &client->report);
}

/* Runs the callbacks of the failed calls. A call that a callback starts and that fails at once is
 * left for the next sweep, so that a callback which retries cannot spin here. */
static void report_failures(rpc_client_t *client) {
    list_t batch;
    list_init(&batch);
    list_splice(&batch, &client->failed);
    while (!list_is_empty(&batch)) {
        rpc_pending_t *pending = pending_at(batch.next);
        rpc_result_t result = rpc_failure(
            FAILURES[pending->failure].status,
            PROBLEM(FAILURES[pending->failure].key, .value = service_kind_name(pending->to)));
        deliver(client, pending, &result);
    }
    flush_cancel(&client->report);
    if (!list_is_empty(&client->failed)) alarm_set_within(client->sweep, SWEEP_GAP_MS);
}

static void on_report(flush_t *report) {
    report_failures(CONTAINER_OF(report, rpc_client_t, report));
}

static void wait_to_send(rpc_client_t *client, rpc_pending_t *pending, int64_t delay_ms) {
    pending->link = NULL;
    pending->outgoing->send_at_ms = now_ms(client) + delay_ms;
    pending->outgoing->give_up_at_ms = now_ms(client) + NO_COPY_MS;
    list_append(&client->waiting, &pending->in_list);
    alarm_set_within(client->sweep, delay_ms ? delay_ms : NO_COPY_MS);
}

/* False if there is no copy to send to. */
static bool try_to_send(rpc_client_t *client, rpc_pending_t *pending) {
    rpc_link_t *link = rpc_copies_pick(&client->copies, pending->to, pending->key_hash);
    if (pending->outgoing->deadline_ms <= now_ms(client)) {
        fail(client, pending, link ? TIMED_OUT : NO_COPY);
    } else if (!link) {
        return false;
    } else if (link->frame.size > RPC_QUEUE_SIZE_MAX) {
        fail(client, pending, may_be_done(pending) ? LOST : OVERLOADED);
    } else {
        rpc_pending_send(pending, link, now_ms(client));
        alarm_set_within(client->probe, RPC_PROBE_MS);
    }
    return true;
}

static void retry(rpc_client_t *client, rpc_pending_t *call) {
    int sends = call->outgoing->sends;
    if (sends >= SENDS_MAX) {
        fail(client, call, LOST);
        return;
    }
    metric_add(client->retries, 1);
    wait_to_send(client, call, sends == 1 ? 1 : BACKOFF_MS << sends);
}

static void send_waiting(rpc_client_t *client) {
    LIST_EACH(in_list, &client->waiting) {
        rpc_pending_t *pending = pending_at(in_list);
        if (pending->outgoing->send_at_ms > now_ms(client) || try_to_send(client, pending))
            continue;
        if (pending->outgoing->give_up_at_ms <= now_ms(client)) fail(client, pending, NO_COPY);
    }
}

/* One alarm serves every deadline and retry delay. This handles those that are due, and sets the
 * alarm for the earliest that is left. */
static void on_sweep(void *context) {
    rpc_client_t *client = context;
    int64_t now = now_ms(client);
    int64_t next_ms = INT64_MAX;
    send_waiting(client);
    LIST_EACH(timed, &client->timed) {
        rpc_outgoing_t *outgoing = CONTAINER_OF(timed, rpc_outgoing_t, timed);
        int64_t due_ms = outgoing->deadline_ms;
        if (due_ms <= now) {
            fail(client, outgoing->pending, outgoing->pending->link ? TIMED_OUT : NO_COPY);
            continue;
        }
        if (due_ms < next_ms) next_ms = due_ms;
        if (outgoing->pending->link) continue;
        due_ms = outgoing->send_at_ms > now ? outgoing->send_at_ms : outgoing->give_up_at_ms;
        if (due_ms < next_ms) next_ms = due_ms;
    }
    if (next_ms != INT64_MAX) {
        alarm_set(client->sweep, next_ms - now > SWEEP_GAP_MS ? next_ms - now : SWEEP_GAP_MS);
    }
    if (!list_is_empty(&client->failed)) report_failures(client);
}

static void on_probe(void *context) {
    rpc_client_t *client = context;
    for (service_kind_t kind = 0; kind < SERVICE_COUNT; kind++) {
        LIST_EACH(each, &client->copies.links[kind]) {
            if (rpc_link_probe(CONTAINER_OF(each, rpc_link_t, in_client))) {
                alarm_set_within(client->probe,
                                 loop_until_tick_ms(client->owner.loop, RPC_PROBE_MS));
            }
        }
    }
}

/* Ends the streams that now belong to another copy, and retries the calls of a silent copy
 * elsewhere. Destroys the link if its copy is neither listed nor connected. */
static void rebalance_link(rpc_client_t *client, rpc_link_t *link) {
    LIST_EACH(in_list, &link->streams) {
        rpc_pending_t *stream = pending_at(in_list);
        if (rpc_copies_pick(&client->copies, link->kind, stream->key_hash) != link) {
            fail(client, stream, MOVED);
        }
    }
    if (link->state == LINK_SILENT && rpc_copies_live_count(&client->copies, link->kind) > 0) {
        LIST_EACH(in_list, &link->calls) retry(client, pending_at(in_list));
    }
    if (!link->is_listed) alarm_set_within(client->probe, RPC_PROBE_MS);
    if (!link->is_listed && link->state <= LINK_HANDSHAKE) rpc_link_destroy(&link);
}

static void on_rebalance(flush_t *rebalance) {
    rpc_client_t *client = CONTAINER_OF(rebalance, rpc_client_t, rebalance);
    for (service_kind_t kind = 0; kind < SERVICE_COUNT; kind++) {
        LIST_EACH(each, &client->copies.links[kind]) {
            rebalance_link(client, CONTAINER_OF(each, rpc_link_t, in_client));
        }
    }
    send_waiting(client);
}

static void on_link_changed(rpc_link_t *link) {
    rpc_client_t *client = CONTAINER_OF(link->owner, rpc_client_t, owner);
    if (link->state <= LINK_HANDSHAKE) {
        LIST_EACH(in_list, &link->calls) retry(client, pending_at(in_list));
        LIST_EACH(in_list, &link->streams) fail(client, pending_at(in_list), LOST);
    }
    if (client->on_loss && (link->state == LINK_DOWN || link->state == LINK_DRAINING)) {
        client->on_loss(client->loss_context);
    }
    flush_request(client->owner.loop, &client->rebalance);
}

static void on_item(rpc_link_t *link, const envelope_t *envelope, bytes_t body) {
    rpc_client_t *client = CONTAINER_OF(link->owner, rpc_client_t, owner);
    bool is_message = envelope->kind == ENVELOPE_KIND(MESSAGE);
    if (!is_message && envelope->kind != ENVELOPE_KIND(END)) return;
    rpc_pending_t *pending = rpc_id_map_get(&client->pending, envelope->id);
    if (!pending || pending->link != link) {
        if (is_message) send_cancel(link, envelope->id);
    } else if (envelope->draining && !pending->is_stream) {
        retry(client, pending);
    } else {
        rpc_result_t result = rpc_pending_result(pending, &client->owner.scratch, envelope, body);
        if (is_message && result.is_end) send_cancel(link, envelope->id);
        /* A copy that has no room has not looked whether the call was carried out before. */
        if (result.status == STATUS_RESOURCE_EXHAUSTED && may_be_done(pending))
            result.status = STATUS_UNAVAILABLE;
        deliver(client, pending, &result);
    }
}

static rpc_id_t start(rpc_client_t *client, const rpc_request_t *request, bool is_stream,
                      rpc_result_fn *on_result, void *context) {
    rpc_pending_t *pending = rpc_pending_new(request, is_stream, now_ms(client));
    pending->on_result = on_result;
    pending->context = context;
    pending->id = rpc_id_map_add(&client->pending, pending);
    if (!pending->key_hash) pending->key_hash = pending->id;
    list_append(&client->timed, &pending->outgoing->timed);
    alarm_set_within(client->sweep, pending->outgoing->deadline_ms - now_ms(client));
    if (!is_stream) client->call_count++;

    bool is_full = is_stream ? client->pending.count - client->call_count > RPC_STREAMS_MAX
                             : client->call_count > RPC_CALLS_MAX;
    if (client->is_closed || is_full) {
        fail(client, pending, client->is_closed ? CLOSED : OVERLOADED);
    } else if (pending->outgoing->body_size > RPC_BODY_SIZE_MAX) {
        fail(client, pending, TOO_LARGE);
    } else if (!try_to_send(client, pending)) {
        wait_to_send(client, pending, 0);
    }
    return pending->id;
}

rpc_id_t rpc_call(rpc_client_t *client, const rpc_request_t *request, rpc_result_fn *done,
                  void *context) {
    return start(client, request, false, done, context);
}

rpc_id_t rpc_open(rpc_client_t *client, const rpc_request_t *request, rpc_result_fn *on_result,
                  void *context) {
    return start(client, request, true, on_result, context);
}

void rpc_pause(rpc_client_t *client, rpc_id_t id, bool is_paused) {
    rpc_pending_t *pending = rpc_id_map_get(&client->pending, id);
    if (!pending || !pending->link) return;
    envelope_t envelope =
        frame_envelope(is_paused ? ENVELOPE_KIND(PAUSE) : ENVELOPE_KIND(RESUME), id);
    frame_append(rpc_link_frame(pending->link), &envelope);
}

void rpc_cancel(rpc_client_t *client, rpc_id_t id) {
    rpc_pending_t *pending = rpc_id_map_get(&client->pending, id);
    if (!pending) return;
    if (pending->is_stream && pending->link) send_cancel(pending->link, id);
    forget(client, pending);
}

rpc_client_t *rpc_client_new(loop_t *loop, const char *secret) {
    rpc_client_t *client = memory_new(sizeof *client);
    client->owner = (rpc_link_owner_t){
        .loop = loop, .zmq = rpc_context_new(), .changed = on_link_changed, .received = on_item};
    curve_keys_derive(&client->owner.keys, secret);
    rpc_copies_init(&client->copies);
    list_init(&client->timed);
    list_init(&client->waiting);
    list_init(&client->failed);
    flush_init(&client->report, on_report);
    flush_init(&client->rebalance, on_rebalance);
    client->sweep = alarm_new(loop, on_sweep, client);
    client->probe = alarm_new(loop, on_probe, client);
    client->retries = metric_counter(
        "hap_rpc_retries_total", "Calls sent again as their copy died, froze or stopped.", NULL);
    client->owner.disconnects = metric_counter(
        "hap_rpc_disconnects_total", "Connections to copies that were lost or refused.", NULL);
    client->owner.calls_held = metric_counter(
        "hap_rpc_calls_held_total", "Calls that were held for others to share their frame.", NULL);
    return client;
}

static void fail_as_closed(void *pending, void *client) {
    fail(client, pending, CLOSED);
}

void rpc_client_close(rpc_client_t *client) {
    client->is_closed = true;
    rpc_id_map_each(&client->pending, fail_as_closed, client);
}

static void forget_value(void *pending, void *client) {
    forget(client, pending);
}

void rpc_client_destroy(rpc_client_t **client) {
    rpc_client_t *dying = *client;
    if (!dying) return;
    rpc_id_map_each(&dying->pending, forget_value, dying);
    rpc_id_map_fini(&dying->pending);
    rpc_copies_fini(&dying->copies);
    flush_cancel(&dying->report);
    flush_cancel(&dying->rebalance);
    alarm_destroy(&dying->sweep);
    alarm_destroy(&dying->probe);
    arena_fini(&dying->owner.scratch);
    rpc_context_destroy(&dying->owner.zmq);
    free(dying);
    *client = NULL;
}

void rpc_client_set_copies(rpc_client_t *client, const rpc_copy_t *copies, size_t count) {
    rpc_copies_update(&client->copies, &client->owner, copies, count);
    flush_request(client->owner.loop, &client->rebalance);
}

void rpc_client_on_loss(rpc_client_t *client, void (*on_loss)(void *context), void *context) {
    client->on_loss = on_loss;
    client->loss_context = context;
}

size_t rpc_client_live_count(const rpc_client_t *client, service_kind_t kind) {
    return rpc_copies_live_count(&client->copies, kind);
}

bool rpc_client_is_idle(const rpc_client_t *client) {
    return client->call_count == 0;
}
