#include "services/gateway/call.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "common/base/refusal.h"
#include "common/base/traceparent.h"
#include "common/base/wire.h"
#include "common/games/games.h"
#include "common/http/gzip.h"
#include "common/json/canonical.h"
#include "common/json/json.h"
#include "common/runtime/log.h"
#include "services/gateway/old_copies.h"
#include "services/gateway/png_call.h"
#include "services/gateway/watch.h"

/* A checked request, with what is needed to route it. */
typedef struct {
    bytes_t body;
    rpc_caller_t caller;
    char match_id[MATCH_ID_SIZE];
    char request_id[REQUEST_ID_LENGTH_MAX + 1];
} checked_t;

static void count(const call_t *call, status_t status) {
    method_note_end(call->method, status, (double)(uv_hrtime() - call->started_ns) / 1e9);
}

static void release(call_t *call, status_t status) {
    rpc_cancel(call->gateway->service->client, call->rpc);
    provider_cancel(call->gateway->access.provider, call);
    watch_destroy(&call->watch);
    png_call_destroy(&call->png);
    count(call, status);
}

void call_cancel(call_t *call) {
    release(call, STATUS_CANCELED);
}

void call_end(call_t *call, const rpc_result_t *result) {
    release(call, result->status);
    call->deliver(call, result);
}

static void on_result(const rpc_result_t *result, void *context) {
    call_t *call = context;
    call->rpc = 0;
    if (call->png && result->status == STATUS_OK)
        png_call_draw(call->png, result->body);
    else
        call_end(call, result);
}

rpc_caller_t call_caller(const identity_t *identity) {
    rpc_caller_t caller = HAP__INTERNAL__V1__CALLER__INIT;
    caller.role = identity->role;
    caller.seat = identity->seat;
    caller.generation = identity->user ? 0 : identity->generation;
    if (identity->user) {
        caller.user_id = identity->user;
        caller.name = identity->user + strlen(identity->user) + 1;
    }
    return caller;
}

/* Gives the request as canonical protobuf, so that the gateway and the services read the same. */
static status_t read_body(const call_t *call, const call_input_t *input, bytes_t *body,
                          problem_t *problem) {
    gateway_t *gateway = call->gateway;
    const ProtobufCMessageDescriptor *type = call->method->rpc.descriptor->input;
    gateway->request.size = 0;
    if (!input->is_json) {
        *body = input->body;
        return wire_canonicalize(&gateway->arena, type, body, problem);
    }
    ProtobufCMessage *message = NULL;
    TRY(input->tree ? json_read_tree(&gateway->arena, type, input->tree, &message, problem)
                    : json_read(&gateway->arena, type, input->body, &message, problem));
    message_pack(message, &gateway->request);
    *body = buffer_bytes(&gateway->request);
    return STATUS_OK;
}

/* A command with no id gets one here, so that sending it again to another worker is safe. */
static status_t settle_request_id(const call_t *call, checked_t *checked, problem_t *problem) {
    uint32_t field = call->method->request_id_field;
    bytes_t given = wire_find(checked->body, field).bytes;
    if (given.size > REQUEST_ID_LENGTH_MAX) {
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_REQUEST_ID_TOO_LONG,
                      .field = "requestId", .max = REQUEST_ID_LENGTH_MAX);
    }
    if (given.size) {
        memcpy(checked->request_id, given.data, given.size);
        return STATUS_OK;
    }
    buffer_t *request = &call->gateway->request;
    if (request->size == 0) buffer_append(request, checked->body.data, checked->body.size);
    access_make_request_id(&call->gateway->access, checked->request_id);
    wire_append_bytes(request, field, text_bytes(checked->request_id));
    checked->body = buffer_bytes(request);
    return STATUS_OK;
}

/* A claim may bring a user's token beside its code. Services trust only the Caller. */
static status_t add_user(const call_t *call, checked_t *checked, problem_t *problem) {
    arena_t *arena = &call->gateway->arena;
    bytes_t given = wire_find(checked->body, call->method->user_token_field).bytes;
    if (given.size == 0) return STATUS_OK;
    const char *token = arena_text(arena, (const char *)given.data, given.size);
    identity_t user;
    TRY_FIELD(access_identify(&call->gateway->access, token, &user, problem), "userToken");
    if (!user.user) {
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_CLAIM_NOT_A_USER_TOKEN,
                      .field = "userToken");
    }
    checked->caller.user_id = arena_string(arena, user.user);
    checked->caller.name = arena_string(arena, call_caller(&user).name);
    identity_fini(&user);
    return STATUS_OK;
}

/* A compressed request is paid for before it is inflated, so a refused one costs little. */
static size_t size_for_rate(const call_input_t *input) {
    size_t inflated = input->is_gzip ? gzip_inflated_size(input->body, BODY_SIZE_MAX) : 0;
    return inflated > input->body.size ? inflated : input->body.size;
}

static status_t check(const call_t *call, const call_input_t *input, checked_t *checked,
                      problem_t *problem) {
    gateway_t *gateway = call->gateway;
    const method_t *method = call->method;
    if (gateway->service->is_draining) {
        return REFUSE(problem, STATUS_UNAVAILABLE, KEY_GATEWAY_STOPPING_CALL);
    }
    TRY(access_admit(&gateway->access, method, input->identity, input->address,
                     size_for_rate(input), loop_now_ms(gateway->service->loop), problem));
    call_input_t plain = *input;
    if (input->is_gzip) TRY(gzip_inflate(&gateway->arena, &plain.body, BODY_SIZE_MAX, problem));
    TRY(read_body(call, &plain, &checked->body, problem));
    if (method->match_id_field) {
        bytes_t asked = wire_find(checked->body, method->match_id_field).bytes;
        if (asked.size > 0 || !method->spec->match_is_optional)
            TRY(access_check_match(input->identity, asked, checked->match_id, problem));
    }
    TRY(old_copies_check(gateway, method, input->identity->role, checked->body, problem));
    checked->caller = call_caller(input->identity);
    if (method->user_token_field) TRY(add_user(call, checked, problem));
    return method->request_id_field ? settle_request_id(call, checked, problem) : STATUS_OK;
}

/* A new match's id is known beforehand, so the lobby that makes it is the one that keeps it. */
static void foresee_match_id(const call_t *call, checked_t *checked) {
    const ProtobufCMessageDescriptor *type = call->method->rpc.descriptor->input;
    if (type != &hap__v1__create_match_request__descriptor) return;
    const Hap__V1__CreateMatchRequest *request =
        message_unpack(&call->gateway->arena, type, checked->body);
    const game_t *game = request ? game_find(all_games, request->game) : NULL;
    if (!game) return;
    match_id_derive(checked->match_id, game->service, call->gateway->access.keys.match_id,
                    checked->caller.user_id, checked->request_id);
}

static void send_unary(call_t *call, const call_input_t *input, checked_t *checked) {
    foresee_match_id(call, checked);
    rpc_request_t request = {
        .to = method_route(call->method, checked->match_id, checked->body),
        .method = call->method->rpc,
        .body = checked->body,
        .caller = &checked->caller,
        .match_id = *checked->match_id ? checked->match_id : NULL,
        .request_id = checked->request_id,
        .traceparent = input->traceparent,
        .timeout_ms = input->timeout_ms < TIMEOUT_MAX_MS ? input->timeout_ms : TIMEOUT_MAX_MS,
        .batch_ms = call->method->spec->may_wait ? call->gateway->service->settings->batch_ms : 0,
    };
    call->rpc = rpc_call(call->gateway->service->client, &request, on_result, call);
}

static status_t pass_on(call_t *call, const call_input_t *input, problem_t *problem) {
    checked_t checked = {0};
    status_t status = check(call, input, &checked, problem);
    if (status == STATUS_OK && call->method->spec->is_stream) {
        status = watch_new(call, input, checked.match_id, checked.body, problem);
    } else if (status == STATUS_OK) {
        status = png_call_admit(call, input->identity, checked.match_id, checked.body, problem);
        if (status == STATUS_OK) send_unary(call, input, &checked);
    }
    /* The log never gets the problem's sentence, which may quote the request. */
    log_traced(LOG_LEVEL_DEBUG, checked.match_id, checked.request_id, input->traceparent, "%s: %s",
               call->method->name, status == STATUS_OK ? "passed on" : status_name(status));
    return status;
}

static status_t attempt(call_t *call, const call_input_t *input, problem_t *problem) {
    bool takes_token = method_takes_token(call->method);
    bool has_token = takes_token && input->token;
    identity_t own = {0};
    if (has_token) TRY(access_identify(&call->gateway->access, input->token, &own, problem));
    call_input_t known = *input;
    if (has_token || !takes_token || !input->identity) known.identity = &own;
    status_t status = pass_on(call, &known, problem);
    if (has_token && input->on_valid_token) input->on_valid_token(call);
    identity_fini(&own);
    return status;
}

/* A call that waits for the provider's keys, with a copy of its input. */
typedef struct {
    waiter_t waiter;
    call_input_t input;
    identity_t identity;
    char traceparent[TRACEPARENT_SIZE];
    char data[]; /* The token, a NUL and the body. */
} held_call_t;

/* The wait counts against the client's timeout, so that no command begins after it has given up. */
static status_t attempt_again(call_t *call, call_input_t input, problem_t *problem) {
    if (input.timeout_ms) {
        input.timeout_ms -= (int64_t)((uv_hrtime() - call->started_ns) / 1000000);
        if (input.timeout_ms <= 0)
            return REFUSE(problem, STATUS_DEADLINE_EXCEEDED, KEY_CALL_TIMED_OUT);
    }
    arena_reset(&call->gateway->arena);
    return attempt(call, &input, problem);
}

static void resume(waiter_t *waiter) {
    call_t *call = waiter->owner;
    provider_t *provider = call->gateway->access.provider;
    problem_t problem;
    status_t status = attempt_again(call, ((held_call_t *)waiter)->input, &problem);
    if (provider_wait(provider, waiter, &status, &problem)) return;
    free(waiter);
    if (status == STATUS_OK) return;
    rpc_result_t failure = rpc_failure(status, &problem);
    call_end(call, &failure);
}

static waiter_t *hold(call_t *call, const call_input_t *input) {
    char *printed = input->tree ? json_dumps(input->tree, JSON_COMPACT | JSON_ENCODE_ANY) : NULL;
    bytes_t body = printed ? text_bytes(printed) : input->body;
    const char *token = input->token ? input->token : "";
    size_t size = sizeof(held_call_t) + strlen(token) + 1 + body.size;
    held_call_t *held = memory_new(size);
    held->waiter = (waiter_t){.owner = call, .size = size, .resume = resume};
    held->input = *input;
    held->input.tree = NULL;
    held->input.token = input->token ? held->data : NULL;
    uint8_t *copy = (uint8_t *)stpcpy(held->data, token) + 1;
    held->input.body = (bytes_t){body.size ? memcpy(copy, body.data, body.size) : copy, body.size};
    /* Without a token of its own, only a claim can wait: for the key of its `userToken`. */
    if (input->identity && !input->identity->user) held->identity = *input->identity;
    held->input.identity = &held->identity;
    held->input.traceparent = held->traceparent;
    if (input->traceparent) stpcpy(held->traceparent, input->traceparent);
    free(printed);
    return &held->waiter;
}

status_t call_begin(call_t *call, const call_input_t *input, problem_t *problem) {
    gateway_t *gateway = call->gateway;
    call->started_ns = uv_hrtime();
    status_t status = attempt(call, input, problem);
    if (status == STATUS_OK) return STATUS_OK;
    if (provider_may_help(gateway->access.provider, status, problem)) {
        waiter_t *waiter = hold(call, input);
        if (provider_wait(gateway->access.provider, waiter, &status, problem)) return STATUS_OK;
        free(waiter);
    }
    count(call, status);
    return status;
}

const rpc_result_t *call_write_json(const call_t *call, bytes_t body, buffer_t *out) {
    static problem_t problem;
    static rpc_result_t unreadable;
    json_cache_t *cache = watch_is_shared(call->watch) ? call->gateway->shared_json : NULL;
    if (cache && json_cache_recall(cache, body, out)) return NULL;
    size_t start = out->size;
    if (json_write_wire(call->method->rpc.descriptor->output, body, out)) {
        if (cache) json_cache_keep(cache, body, (bytes_t){out->data + start, out->size - start});
        return NULL;
    }
    log_error("%s: the answer is not of the method's type", call->method->name);
    unreadable =
        rpc_failure(REFUSE(&problem, STATUS_INTERNAL, KEY_GATEWAY_UNREADABLE_ANSWER), &problem);
    return &unreadable;
}
