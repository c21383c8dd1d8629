/* The WebSocket's envelope (socket.proto) in both of its forms, without I/O. */
#pragma once

#include "common/json/json.h"
#include "hap/v1/socket.pb-c.h"

typedef struct {
    Hap__V1__ClientFrame *message;
    json_t *bodies; /* Of a text frame: a list with each call's body, or else NULL. */
} client_frame_t;

/* Checks the envelope, and leaves the bodies to their calls. Call frame_fini() whatever the result.
 */
MUST_CHECK status_t frame_read(arena_t *arena, bytes_t payload, bool is_json, client_frame_t *frame,
                               problem_t *problem);
void frame_fini(client_frame_t *frame);

/* Each adds a reply to the ServerFrame in `frame`, which may be empty, and leaves it whole. */
void frame_add_error(buffer_t *frame, bool is_json, uint32_t id, status_t status,
                     const problem_t *problem);

/* `body` is protobuf or JSON, as the frame is; NULL ends a stream. */
void frame_add_reply(buffer_t *frame, bool is_json, uint32_t id, const bytes_t *body, bool more);

/* Makes an empty `frame` a ServerFrame with no replies. */
void frame_add_nothing(buffer_t *frame, bool is_json);
