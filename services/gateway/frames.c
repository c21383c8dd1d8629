#include "services/gateway/frames.h"

#include "common/base/hash_map.h"
#include "common/base/wire.h"
#include "common/http/connect_error.h"
#include "common/json/canonical.h"
#include "common/json/scalars.h"

/* Field numbers in socket.proto. */
enum { FRAME_REPLIES = 1, REPLY_ID = 1, REPLY_BODY = 2, REPLY_ERROR = 3, REPLY_MORE = 4 };
enum { ERROR_CODE = 1, ERROR_MESSAGE = 2, ERROR_DETAILS = 3, DETAIL_TYPE = 1, DETAIL_VALUE = 2 };

/* Moves the nested bodies out, after which the rest is canonical JSON. */
static json_t *take_bodies(json_t *tree) {
    json_t *bodies = json_array();
    json_t *calls = json_object_get(tree, "calls");
    for (size_t i = 0; i < json_array_size(calls); i++) {
        json_t *call = json_array_get(calls, i);
        json_t *body = json_object_get(call, "body");
        json_array_append_new(bodies,
                              body && !json_is_null(body) ? json_incref(body) : json_object());
        json_object_del(call, "body");
    }
    return bodies;
}

status_t frame_read(arena_t *arena, bytes_t payload, bool is_json, client_frame_t *frame,
                    problem_t *problem) {
    const ProtobufCMessageDescriptor *type = &hap__v1__client_frame__descriptor;
    *frame = (client_frame_t){0};
    if (!is_json) {
        TRY(wire_canonicalize(arena, type, &payload, problem));
        frame->message = message_unpack(arena, type, payload);
        if (frame->message) return STATUS_OK;
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_SOCKET_BAD_FRAME);
    }
    json_t *tree = NULL;
    TRY(json_parse(payload, &tree, problem));
    frame->bodies = take_bodies(tree);
    status_t status = json_read_tree(arena, type, tree, &frame->message, problem);
    json_decref(tree);
    return status;
}

void frame_fini(client_frame_t *frame) {
    json_decref(frame->bodies);
    *frame = (client_frame_t){0};
}

void frame_add_nothing(buffer_t *frame, bool is_json) {
    if (is_json && frame->size == 0) buffer_append_text(frame, "{}");
}

/* The reply's other fields follow, and then "}]}". */
static void begin_json_reply(buffer_t *frame, uint32_t id) {
    bool has_replies = frame->size > strlen("{}");
    frame->size = has_replies ? frame->size - strlen("]}") : 0;
    buffer_append_text(frame, has_replies ? ",{\"id\":" : "{\"replies\":[{\"id\":");
    char digits[SCALAR_SIZE_MAX];
    buffer_append(frame, digits, (size_t)(scalar_put_unsigned(digits, id) - digits));
}

/* Messages joined end to end are one message, so a binary frame just grows. */
static void add_binary_reply(buffer_t *frame, uint32_t id, uint32_t field, const bytes_t *content,
                             bool more) {
    uint8_t head[3 * WIRE_HEAD_SIZE_MAX];
    size_t head_size = wire_put_number(head, REPLY_ID, id);
    if (more) head_size += wire_put_number(head + head_size, REPLY_MORE, 1);
    if (content) head_size += wire_put_length(head + head_size, field, content->size);
    size_t size = head_size + (content ? content->size : 0);
    uint8_t *end = buffer_reserve(frame, WIRE_HEAD_SIZE_MAX + size);
    frame->size += wire_put_length(end, FRAME_REPLIES, size);
    buffer_append(frame, head, head_size);
    if (content) buffer_append(frame, content->data, content->size);
}

void frame_add_reply(buffer_t *frame, bool is_json, uint32_t id, const bytes_t *body, bool more) {
    if (!is_json) {
        add_binary_reply(frame, id, REPLY_BODY, body, more);
        return;
    }
    begin_json_reply(frame, id);
    if (body) {
        buffer_append_text(frame, ",\"body\":");
        buffer_append(frame, body->data, body->size);
    }
    buffer_append_text(frame, more ? ",\"more\":true}]}" : "}]}");
}

void frame_add_error(buffer_t *frame, bool is_json, uint32_t id, status_t status,
                     const problem_t *problem) {
    if (is_json) {
        begin_json_reply(frame, id);
        buffer_append_text(frame, ",\"error\":");
        connect_write_error(status, problem, frame);
        buffer_append_text(frame, "}]}");
        return;
    }
    buffer_t refusal = {0};
    problem_pack(problem, &refusal);
    buffer_t detail = {0};
    wire_append_bytes(&detail, DETAIL_TYPE, text_bytes(hap__v1__refusal__descriptor.name));
    wire_append_bytes(&detail, DETAIL_VALUE, buffer_bytes(&refusal));
    buffer_t packed = {0};
    wire_append_bytes(&packed, ERROR_CODE, text_bytes(status_name(status)));
    wire_append_bytes(&packed, ERROR_MESSAGE, text_bytes(problem->text));
    wire_append_bytes(&packed, ERROR_DETAILS, buffer_bytes(&detail));
    add_binary_reply(frame, id, REPLY_ERROR, &(bytes_t){packed.data, packed.size}, false);
    buffer_fini(&packed);
    buffer_fini(&detail);
    buffer_fini(&refusal);
}
