#include "common/rpc/pending.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/rpc/copies.h"

enum { TIMEOUT_MS_MAX = 24 * 3600 * 1000, USUAL_REQUEST_SIZE = 400 };

static rpc_outgoing_t *outgoing_new(const rpc_request_t *request, int64_t now_ms) {
    envelope_t envelope = HAP__INTERNAL__V1__ENVELOPE__INIT;
    envelope.service = (char *)request->method.service->name;
    envelope.method = (char *)request->method.descriptor->name;
    envelope.caller = (rpc_caller_t *)request->caller;
    if (request->match_id) envelope.match_id = (char *)request->match_id;
    if (request->request_id) envelope.request_id = (char *)request->request_id;
    if (request->traceparent) envelope.traceparent = (char *)request->traceparent;
    envelope.made_ms = now_ms;
    int64_t timeout_ms = request->timeout_ms ? request->timeout_ms : RPC_TIMEOUT_MS;

    /* The rpc_outgoing_t and the encoded request that follows it share one allocation. */
    buffer_t block = {0};
    buffer_reserve(&block, USUAL_REQUEST_SIZE + request->body.size);
    block.size = offsetof(rpc_outgoing_t, bytes);
    message_pack(&envelope.base, &block);
    size_t body_start = block.size;
    if (request->message) {
        message_pack(request->message, &block);
    } else {
        buffer_append(&block, request->body.data, request->body.size);
    }
    rpc_outgoing_t *outgoing = (rpc_outgoing_t *)block.data;
    *outgoing = (rpc_outgoing_t){
        .deadline_ms = now_ms + (timeout_ms < TIMEOUT_MS_MAX ? timeout_ms : TIMEOUT_MS_MAX),
        .batch_ms = request->batch_ms,
        .envelope_size = body_start - offsetof(rpc_outgoing_t, bytes),
        .body_size = block.size - body_start,
    };
    list_init(&outgoing->timed);
    return outgoing;
}

rpc_pending_t *rpc_pending_new(const rpc_request_t *request, bool is_stream, int64_t now_ms) {
    const ProtobufCMethodDescriptor *method = request->method.descriptor;
    assert(request->to < SERVICE_COUNT);
    assert(!request->message || request->message->descriptor == method->input);
    const char *key = request->key ? request->key : request->match_id;
    rpc_pending_t *pending = memory_resize(NULL, sizeof *pending);
    *pending = (rpc_pending_t){
        .key_hash = key && *key ? rpc_key_hash(key) : 0,
        .output = request->message ? method->output : NULL,
        .outgoing = outgoing_new(request, now_ms),
        .to = (uint8_t)request->to,
        .is_stream = is_stream,
    };
    list_init(&pending->in_list);
    pending->outgoing->pending = pending;
    return pending;
}

void rpc_pending_drop_outgoing(rpc_pending_t *pending) {
    if (pending->outgoing) list_remove(&pending->outgoing->timed);
    free(pending->outgoing);
    pending->outgoing = NULL;
}

void rpc_pending_destroy(rpc_pending_t **pending) {
    if (!*pending) return;
    rpc_pending_drop_outgoing(*pending);
    list_remove(&(*pending)->in_list);
    free(*pending);
    *pending = NULL;
}

void rpc_pending_send(rpc_pending_t *pending, rpc_link_t *link, int64_t now_ms) {
    rpc_outgoing_t *outgoing = pending->outgoing;
    envelope_t envelope =
        frame_envelope(pending->is_stream ? ENVELOPE_KIND(OPEN) : ENVELOPE_KIND(CALL), pending->id);
    envelope.timeout_ms = (uint32_t)(outgoing->deadline_ms - now_ms);
    bytes_t more = {outgoing->bytes, outgoing->envelope_size};
    bool waits = outgoing->batch_ms > 0 && batching_should_wait(&link->batching, pending->key_hash,
                                                                now_ms, outgoing->batch_ms);
    buffer_t *frame =
        waits ? rpc_link_frame_within(link, outgoing->batch_ms) : rpc_link_frame(link);
    uint8_t *body = frame_begin(frame, &envelope, more, outgoing->body_size);
    memcpy(body, outgoing->bytes + more.size, outgoing->body_size);
    outgoing->sends++;
    pending->link = link;
    list_append(pending->is_stream ? &link->streams : &link->calls, &pending->in_list);
    if (pending->is_stream) rpc_pending_drop_outgoing(pending);
}

rpc_result_t rpc_pending_result(const rpc_pending_t *pending, arena_t *arena,
                                const envelope_t *envelope, bytes_t body) {
    if (envelope->status != STATUS_OK) {
        problem_t *problem = ARENA_ARRAY(arena, problem_t, 1);
        problem_unpack(problem, envelope->error,
                       (bytes_t){envelope->refusal.data, envelope->refusal.len});
        return rpc_failure(envelope->status < STATUS_COUNT ? envelope->status : STATUS_UNKNOWN,
                           problem);
    }
    rpc_result_t result = {
        .body = body,
        .is_end = envelope->kind == ENVELOPE_KIND(END) || !pending->is_stream,
    };
    if ((pending->is_stream && result.is_end) || !pending->output) return result;
    result.message = message_unpack(arena, pending->output, body);
    if (result.message) return result;
    return rpc_failure(STATUS_INTERNAL, problem_init(ARENA_ARRAY(arena, problem_t, 1),
                                                     KEY_SERVICE_UNREADABLE_ANSWER, PARAMS()));
}
