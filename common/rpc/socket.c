#include "common/rpc/socket.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <zmq.h>

#include "common/base/memory.h"
#include "common/rpc/method.h"
#include "common/runtime/log.h"

enum {
    PARTS_MAX = 8,
    MESSAGES_PER_ITERATION = 256, /* So that a flood on one socket cannot starve the others. */
    QUEUED_FRAMES_MAX = 256,
    SPARE_FRAME_SIZE_MAX = 64 * 1024,
    SOCKETS_MAX = 4096,
    HANDSHAKE_MS = 5000,
    KEEPALIVE_SECONDS = 30,
};

struct rpc_socket {
    loop_t *loop;
    void *handle; /* NULL once destroyed. */
    uv_poll_t poll;
    uv_idle_t next_iteration;
    flush_t input_check;
    rpc_receive_fn *receive;
    void *context;
};

void *rpc_context_new(void) {
    void *zmq = zmq_ctx_new();
    if (!zmq) {
        log_error("cannot start ZeroMQ: %s", zmq_strerror(errno));
        exit(EXIT_FAILURE);
    }
    zmq_ctx_set(zmq, ZMQ_MAX_SOCKETS, SOCKETS_MAX);
    return zmq;
}

void rpc_context_destroy(void **zmq) {
    while (*zmq && zmq_ctx_term(*zmq) != 0 && errno == EINTR) {
    }
    *zmq = NULL;
}

/* False if nothing was waiting. A message's parts arrive all together or not at all. */
static bool receive_one(rpc_socket_t *socket) {
    /* The last one receives, and drops, any parts past the limit. */
    zmq_msg_t messages[PARTS_MAX + 1];
    bytes_t parts[PARTS_MAX];
    size_t count = 0;
    for (bool more = true; more;) {
        zmq_msg_t *message = &messages[count];
        zmq_msg_init(message);
        int size = zmq_msg_recv(message, socket->handle, ZMQ_DONTWAIT);
        more = size < 0 ? errno == EINTR : zmq_msg_more(message);
        if (size >= 0 && count < PARTS_MAX) {
            parts[count++] = (bytes_t){zmq_msg_data(message), (size_t)size};
        } else {
            zmq_msg_close(message);
        }
    }
    if (count) socket->receive(socket->context, parts, count);
    for (size_t i = 0; i < count; i++) zmq_msg_close(&messages[i]);
    return count > 0;
}

static void on_next_iteration(uv_idle_t *next_iteration);

void rpc_socket_receive_now(rpc_socket_t *socket) {
    uv_idle_stop(&socket->next_iteration);
    for (int i = 0; i < MESSAGES_PER_ITERATION; i++) {
        if (!receive_one(socket) || !socket->handle) return;
    }
    uv_idle_start(&socket->next_iteration, on_next_iteration);
}

static void on_next_iteration(uv_idle_t *next_iteration) {
    rpc_socket_receive_now(CONTAINER_OF(next_iteration, rpc_socket_t, next_iteration));
}

static void on_signal(uv_poll_t *poll, int status, int events) {
    (void)status;
    (void)events;
    rpc_socket_receive_now(CONTAINER_OF(poll, rpc_socket_t, poll));
}

static void check_for_input(flush_t *input_check) {
    rpc_socket_t *socket = CONTAINER_OF(input_check, rpc_socket_t, input_check);
    int events = ZMQ_POLLIN; /* If zmq_getsockopt() is interrupted, try to read anyway. */
    size_t size = sizeof events;
    zmq_getsockopt(socket->handle, ZMQ_EVENTS, &events, &size);
    if (events & ZMQ_POLLIN) uv_idle_start(&socket->next_iteration, on_next_iteration);
}

rpc_socket_t *rpc_socket_new(loop_t *loop, void *zmq, int type, rpc_receive_fn *receive,
                             void *context) {
    void *handle = zmq_socket(zmq, type);
    if (!handle) return NULL;
    rpc_socket_t *socket = memory_new(sizeof *socket);
    *socket =
        (rpc_socket_t){.loop = loop, .handle = handle, .receive = receive, .context = context};
    int descriptor = -1;
    size_t size = sizeof descriptor;
    zmq_getsockopt(handle, ZMQ_FD, &descriptor, &size);
    if (uv_poll_init(&loop->uv, &socket->poll, descriptor) != 0) {
        zmq_close(handle);
        free(socket);
        return NULL;
    }
    uv_poll_start(&socket->poll, UV_READABLE, on_signal);
    uv_idle_init(&loop->uv, &socket->next_iteration);
    flush_init(&socket->input_check, check_for_input);
    flush_request(loop, &socket->input_check);

    /* The largest frame is a full queue plus what may still be added to it: one body, and a short
     * item for each stream. */
    int64_t frame_size_max = 8 * (int64_t)RPC_QUEUE_SIZE_MAX;
    zmq_setsockopt(handle, ZMQ_MAXMSGSIZE, &frame_size_max, sizeof frame_size_max);
    rpc_socket_set(socket, ZMQ_LINGER, 0);
    rpc_socket_set(socket, ZMQ_SNDHWM, QUEUED_FRAMES_MAX);
    rpc_socket_set(socket, ZMQ_RCVHWM, QUEUED_FRAMES_MAX);
    rpc_socket_set(socket, ZMQ_HANDSHAKE_IVL, HANDSHAKE_MS);
    rpc_socket_set(socket, ZMQ_TCP_KEEPALIVE, 1);
    rpc_socket_set(socket, ZMQ_TCP_KEEPALIVE_IDLE, KEEPALIVE_SECONDS);
    return socket;
}

static void on_idle_closed(uv_handle_t *next_iteration) {
    free(CONTAINER_OF(next_iteration, rpc_socket_t, next_iteration));
}

static void on_poll_closed(uv_handle_t *poll) {
    uv_close((uv_handle_t *)&CONTAINER_OF(poll, rpc_socket_t, poll)->next_iteration,
             on_idle_closed);
}

void rpc_socket_destroy(rpc_socket_t **socket) {
    rpc_socket_t *dying = *socket;
    if (!dying) return;
    *socket = NULL;
    flush_cancel(&dying->input_check);
    uv_idle_stop(&dying->next_iteration);
    uv_close((uv_handle_t *)&dying->poll, on_poll_closed);
    zmq_close(dying->handle);
    dying->handle = NULL;
}

void *rpc_socket_handle(rpc_socket_t *socket) {
    return socket->handle;
}

void rpc_socket_set(rpc_socket_t *socket, int option, int value) {
    int result = zmq_setsockopt(socket->handle, option, &value, sizeof value);
    assert(result == 0);
}

/* On success ZeroMQ takes what the message holds. */
static status_t send_part(rpc_socket_t *socket, zmq_msg_t *message, bool is_last) {
    flush_request(socket->loop, &socket->input_check);
    while (zmq_msg_send(message, socket->handle, ZMQ_DONTWAIT | (is_last ? 0 : ZMQ_SNDMORE)) < 0) {
        if (errno == EINTR) continue;
        return errno == EAGAIN ? STATUS_RESOURCE_EXHAUSTED : STATUS_UNAVAILABLE;
    }
    return STATUS_OK;
}

static status_t send_copy(rpc_socket_t *socket, bytes_t part, bool is_last) {
    zmq_msg_t message;
    if (zmq_msg_init_size(&message, part.size) != 0) return STATUS_RESOURCE_EXHAUSTED;
    if (part.size) memcpy(zmq_msg_data(&message), part.data, part.size);
    status_t status = send_part(socket, &message, is_last);
    zmq_msg_close(&message);
    return status;
}

status_t rpc_socket_send(rpc_socket_t *socket, const bytes_t *parts, size_t count) {
    for (size_t i = 0; i < count; i++) TRY(send_copy(socket, parts[i], i + 1 == count));
    return STATUS_OK;
}

static void free_sent_frame(void *data, void *hint) {
    (void)hint;
    free(data);
}

status_t rpc_socket_send_frame(rpc_socket_t *socket, bytes_t to, buffer_t *frame) {
    if (to.size) TRY(send_copy(socket, to, false));

    /* ZeroMQ gets the frame's memory, so that megabytes of views are not copied. The next frame is
     * likely to be of about the same size, and starts with room for that. The room has a limit,
     * since it is held for as long as the peer is sent nothing. */
    bytes_t sent = buffer_bytes(frame);
    zmq_msg_t message;
    int result = zmq_msg_init_data(&message, frame->data, frame->size, free_sent_frame, NULL);
    assert(result == 0);
    *frame = (buffer_t){0};
    size_t room = sent.size + sent.size / 2;
    buffer_reserve(frame, room < SPARE_FRAME_SIZE_MAX ? room : SPARE_FRAME_SIZE_MAX);
    status_t status = send_part(socket, &message, true);
    if (status != STATUS_OK) buffer_append(frame, sent.data, sent.size);
    zmq_msg_close(&message);
    return status;
}
