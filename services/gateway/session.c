#include "services/gateway/session.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "common/base/refusal.h"
#include "common/base/traceparent.h"
#include "services/gateway/call.h"
#include "services/gateway/connect.h"
#include "services/gateway/frames.h"
#include "services/gateway/origin.h"
#include "services/gateway/watch.h"

/* A socket's own rate limit, for what counts against no token: empty frames, cancels, refused calls
 * and very large frames. */
enum { UNPAID_PER_SECOND = 200, UNPAID_BURST_SECONDS = 25 };

typedef struct {
    list_t link;
    gateway_t *gateway;
    http_exchange_t *exchange;
    list_t calls;
    identity_t identity;
    uint64_t address;
    int64_t unpaid_until_ns;
    uint32_t highest_id;
    uint16_t call_count;
    uint8_t kind;       /* Of its messages; WEBSOCKET_NONE before the first. */
    char traceparent[]; /* The upgrade request's, or "". */
} session_t;

typedef struct {
    call_t call;
    list_t link;
    session_t *session;
    uint32_t id;
} open_call_t;

/* A socket's token that waits for the provider's keys. Meanwhile each call gets a copy of it, and
 * waits in its turn. */
typedef struct {
    waiter_t waiter;
    char token[];
} held_token_t;

static bool is_json(const session_t *session) {
    return session->kind == WEBSOCKET_TEXT;
}

static buffer_t *next_frame(const session_t *session) {
    return http_socket_message(session->exchange, session->kind);
}

static void forget(open_call_t *open) {
    open->session->call_count--;
    list_remove(&open->link);
    free(open);
}

static void on_closed(void *owner) {
    session_t *session = owner;
    LIST_EACH(link, &session->calls) {
        open_call_t *open = CONTAINER_OF(link, open_call_t, link);
        call_cancel(&open->call);
        forget(open);
    }
    list_remove(&session->link);
    provider_cancel(session->gateway->access.provider, session);
    identity_fini(&session->identity);
    free(session);
}

static void close_session(session_t *session, websocket_code_t code) {
    http_socket_close(session->exchange, code);
    on_closed(session);
}

static void close_if_drained(session_t *session) {
    if (session->gateway->service->is_draining && session->call_count == 0) {
        close_session(session, WEBSOCKET_GOING_AWAY);
    }
}

/* Whether a read's answer would cost the socket its life, and all the other calls on it. */
static bool is_too_large(const open_call_t *open, bytes_t body) {
    const method_spec_t *spec = open->call.method->spec;
    return body.size > BODY_SIZE_MAX && !spec->command && !spec->is_stream &&
           !http_has_room(open->session->exchange, body.size);
}

static void deliver(call_t *call, const rpc_result_t *result) {
    open_call_t *open = CONTAINER_OF(call, open_call_t, call);
    session_t *session = open->session;
    bool has_body =
        result->status == STATUS_OK && !(result->is_end && call->method->spec->is_stream);
    bytes_t body = result->body;
    if (has_body && is_json(session)) {
        buffer_t *json = gateway_empty_reply(session->gateway);
        const rpc_result_t *failure = call_write_json(call, body, json);
        if (failure && !result->is_end) call_cancel(call);
        if (failure) result = failure;
        body = buffer_bytes(json);
    }
    if (result->status == STATUS_OK && is_too_large(open, body)) {
        frame_add_error(next_frame(session), is_json(session), open->id, STATUS_RESOURCE_EXHAUSTED,
                        PROBLEM(KEY_SOCKET_ANSWER_TOO_LARGE, .count = body.size));
    } else if (result->status == STATUS_OK) {
        frame_add_reply(next_frame(session), is_json(session), open->id, has_body ? &body : NULL,
                        !result->is_end);
    } else {
        frame_add_error(next_frame(session), is_json(session), open->id, result->status,
                        result->problem);
    }
    if (!result->is_end) return;
    forget(open);
    close_if_drained(session);
}

static open_call_t *find_call(const session_t *session, uint32_t id) {
    if (id > session->highest_id) return NULL;
    LIST_EACH(link, &session->calls) {
        open_call_t *open = CONTAINER_OF(link, open_call_t, link);
        if (open->id == id) return open;
    }
    return NULL;
}

static status_t charge_unpaid(session_t *session, size_t weight, problem_t *problem) {
    rate_t rate = rate_of(UNPAID_PER_SECOND, 1, UNPAID_BURST_SECONDS);
    if (rate_allows(rate_weighed(rate, (int64_t)weight), &session->unpaid_until_ns,
                    loop_now_ms(session->gateway->service->loop))) {
        return STATUS_OK;
    }
    return REFUSE(problem, STATUS_RESOURCE_EXHAUSTED, KEY_SOCKET_TOO_MANY_REFUSED,
                  .max = UNPAID_PER_SECOND);
}

static void fail(session_t *session, status_t status, const problem_t *problem) {
    frame_add_error(next_frame(session), is_json(session), 0, status, problem);
    close_session(session, WEBSOCKET_POLICY);
}

static status_t identify(session_t *session, const char *token, problem_t *problem) {
    TRY(access_identify(&session->gateway->access, token, &session->identity, problem));
    http_socket_admit(session->exchange);
    return STATUS_OK;
}

static void resume(waiter_t *waiter) {
    session_t *session = waiter->owner;
    problem_t problem;
    status_t status = identify(session, ((held_token_t *)waiter)->token, &problem);
    if (provider_wait(session->gateway->access.provider, waiter, &status, &problem)) return;
    free(waiter);
    if (status != STATUS_OK) fail(session, status, &problem);
}

/* Makes the token the socket's own, or has it wait for the provider's keys. */
static status_t take_token(session_t *session, const char *token, problem_t *problem) {
    provider_t *provider = session->gateway->access.provider;
    identity_fini(&session->identity);
    provider_cancel(provider, session);
    status_t status = identify(session, token, problem);
    if (!provider_may_help(provider, status, problem)) return status;
    size_t size = sizeof(held_token_t) + strlen(token) + 1;
    held_token_t *held = memory_new(size);
    held->waiter = (waiter_t){.owner = session, .size = size, .resume = resume};
    stpcpy(held->token, token);
    if (provider_wait(provider, &held->waiter, &status, problem)) return STATUS_OK;
    free(held);
    return status;
}

static const char *token_of_call(const session_t *session, const Hap__V1__SocketCall *asked) {
    if (*asked->token) return asked->token;
    if (session->identity.role) return NULL;
    const waiter_t *waiter = provider_find(session->gateway->access.provider, session);
    return waiter ? ((const held_token_t *)waiter)->token : NULL;
}

static void pace_stream(call_t *call) {
    const session_t *session = CONTAINER_OF(call, open_call_t, call)->session;
    watch_set_paused(call->watch, http_is_backed_up(session->exchange));
}

static void on_valid_token(call_t *call) {
    http_socket_admit(CONTAINER_OF(call, open_call_t, call)->session->exchange);
    pace_stream(call);
}

static status_t begin_call(session_t *session, const Hap__V1__SocketCall *asked, json_t *body,
                           problem_t *problem) {
    gateway_t *gateway = session->gateway;
    method_t *method = NULL;
    TRY(methods_find(&gateway->methods, asked->method + (asked->method[0] == '/'), &method,
                     problem));
    if (session->call_count == SESSION_CALLS_MAX) {
        return REFUSE(problem, STATUS_RESOURCE_EXHAUSTED, KEY_SOCKET_TOO_MANY_CALLS,
                      .max = SESSION_CALLS_MAX);
    }

    open_call_t *open = memory_new(sizeof *open);
    *open = (open_call_t){.call = {gateway, method, deliver}, .session = session, .id = asked->id};
    list_init(&open->link);
    list_append(&session->calls, &open->link);
    session->call_count++;
    if (asked->id > session->highest_id) session->highest_id = asked->id;
    char traceparent[TRACEPARENT_SIZE];
    bool has_own_trace = traceparent_read(asked->traceparent, traceparent);
    call_input_t input = {.token = token_of_call(session, asked),
                          .identity = &session->identity,
                          .on_valid_token = on_valid_token,
                          .traceparent = has_own_trace ? traceparent : session->traceparent,
                          .address = session->address,
                          .timeout_ms = asked->timeout_ms,
                          .is_json = is_json(session),
                          .body = {asked->body.data, asked->body.len},
                          .tree = body};
    status_t status = call_begin(&open->call, &input, problem);
    if (status == STATUS_OK)
        pace_stream(&open->call);
    else
        forget(open);
    return status;
}

/* From here on, a failure is the connection's and closes it. */

static status_t take_call(session_t *session, const Hap__V1__SocketCall *asked, json_t *body,
                          problem_t *problem) {
    if (asked->id == 0 || find_call(session, asked->id)) {
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_SOCKET_BAD_CALL_ID, .field = "id");
    }
    status_t status = begin_call(session, asked, body, problem);
    if (status == STATUS_OK) return STATUS_OK;
    frame_add_error(next_frame(session), is_json(session), asked->id, status, problem);
    return charge_unpaid(session, 1, problem);
}

static status_t take_cancel(session_t *session, uint32_t id, problem_t *problem) {
    open_call_t *open = find_call(session, id);
    if (!open) return charge_unpaid(session, 1, problem);
    call_cancel(&open->call);
    forget(open);
    frame_add_error(next_frame(session), is_json(session), id, STATUS_CANCELED,
                    PROBLEM(KEY_CALL_CANCELED));
    return charge_unpaid(session, 1, problem);
}

static status_t take_frame(session_t *session, const client_frame_t *frame, problem_t *problem) {
    const Hap__V1__ClientFrame *message = frame->message;
    if (*message->token) TRY(take_token(session, message->token, problem));
    for (size_t i = 0; i < message->n_calls; i++) {
        TRY(take_call(session, message->calls[i], json_array_get(frame->bodies, i), problem));
    }
    for (size_t i = 0; i < message->n_cancel; i++)
        TRY(take_cancel(session, message->cancel[i], problem));
    if (message->n_calls || message->n_cancel) return STATUS_OK;
    frame_add_nothing(next_frame(session), is_json(session));
    return charge_unpaid(session, 1, problem);
}

static void on_message(void *owner, websocket_kind_t kind, bytes_t payload) {
    session_t *session = owner;
    arena_t *arena = &session->gateway->arena;
    arena_reset(arena);
    if (session->kind == WEBSOCKET_NONE) session->kind = (uint8_t)kind;
    problem_t problem;
    client_frame_t frame = {0};
    status_t status = kind == session->kind
                          ? frame_read(arena, payload, is_json(session), &frame, &problem)
                          : REFUSE(&problem, STATUS_INVALID_ARGUMENT, KEY_SOCKET_MIXED_FRAMES);
    size_t weight = payload.size / WEIGHT_BYTES;
    if (status == STATUS_OK && weight > frame.message->n_calls) {
        status = charge_unpaid(session, weight - frame.message->n_calls, &problem);
    }
    if (status == STATUS_OK) status = take_frame(session, &frame, &problem);
    frame_fini(&frame);
    if (status == STATUS_OK)
        close_if_drained(session);
    else
        fail(session, status, &problem);
}

/* A browser's script cannot see pings. The write also detects a client that is gone. */
static void on_idle(void *owner) {
    const session_t *session = owner;
    frame_add_nothing(next_frame(session), is_json(session));
}

static void on_backed_up(void *owner, bool is_backed_up) {
    const session_t *session = owner;
    LIST_EACH(link, &session->calls)
    watch_set_paused(CONTAINER_OF(link, open_call_t, link)->call.watch, is_backed_up);
}

void session_accept(gateway_t *gateway, http_exchange_t *exchange, const http_request_t *request) {
    static const http_events_t events = {on_closed, on_idle, on_message, on_backed_up};
    const char *foreign = NULL;
    problem_t problem;
    status_t status = origin_check(gateway->service->settings, request, &foreign, &problem);
    if (status == STATUS_OK && gateway->service->is_draining) {
        status = REFUSE(&problem, STATUS_UNAVAILABLE, KEY_GATEWAY_STOPPING_SOCKET);
    }
    if (status != STATUS_OK) {
        connect_refuse(gateway, exchange, status, &problem);
        return;
    }
    char traceparent[TRACEPARENT_SIZE];
    traceparent_read(http_request_only_header(request, "traceparent"), traceparent);
    size_t trace_size = strlen(traceparent) + 1;
    session_t *session = memory_new(sizeof *session + trace_size);
    memcpy(session->traceparent, traceparent, trace_size);
    session->gateway = gateway;
    session->exchange = exchange;
    session->address = origin_address(&gateway->access, exchange, request);
    list_init(&session->calls);
    list_init(&session->link);
    list_append(&gateway->sessions, &session->link);
    if (!http_upgrade(exchange, request, &events, session)) on_closed(session);
}

void sessions_drain(gateway_t *gateway) {
    LIST_EACH(link, &gateway->sessions) close_if_drained(CONTAINER_OF(link, session_t, link));
}
