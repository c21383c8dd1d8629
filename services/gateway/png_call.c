#include "services/gateway/png_call.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/base/notation.h"
#include "common/base/refusal.h"
#include "common/runtime/png.h"
#include "hap/v1/match.pb-c.h"

/* A PNG takes as much CPU as thousands of calls, so it has a rate of its own, for each token and
 * match. One match may fill only part of the queue, however many tokens it has. */
enum { PNGS_PER_SECOND = 2, MATCH_PNGS_MAX = 10 };
_Static_assert((int)MATCH_PNGS_MAX < (int)PNG_JOBS_MAX, "other matches need room in the queue");

struct png_call {
    call_t *call;
    uint64_t match_key;
    png_job_t *job;
    char *caption;
};

status_t png_call_admit(call_t *call, const identity_t *identity, const char *match_id,
                        bytes_t request, problem_t *problem) {
    if (call->method->spec->request != &hap__v1__get_picture_request__descriptor) return STATUS_OK;
    gateway_t *gateway = call->gateway;
    const Hap__V1__GetPictureRequest *asked =
        MESSAGE_UNPACK(&gateway->arena, hap__v1__get_picture_request, request);
    if (!asked || strcmp(notation_word(asked->format).text, "png") != 0) return STATUS_OK;

    access_t *access = &gateway->access;
    uint64_t match_key =
        access_hash(access, text_bytes(arena_printf(&gateway->arena, "png %s", match_id)));
    if (!access_allows(access, identity->key ^ match_key, PNGS_PER_SECOND, 1,
                       loop_now_ms(gateway->service->loop))) {
        return REFUSE(problem, STATUS_RESOURCE_EXHAUSTED, KEY_PICTURE_TOO_MANY,
                      .max = PNGS_PER_SECOND);
    }
    if (!access_count_stream(access, match_key, MATCH_PNGS_MAX))
        return REFUSE(problem, STATUS_RESOURCE_EXHAUSTED, KEY_PICTURE_BUSY);
    call->png = memory_new(sizeof *call->png);
    *call->png = (png_call_t){.call = call, .match_key = match_key};
    return STATUS_OK;
}

static void fail(const png_call_t *png, status_t status, phrase_key_t key) {
    problem_t problem;
    rpc_result_t failure = rpc_failure(REFUSE(&problem, status, key), &problem);
    call_end(png->call, &failure);
}

static void on_drawn(status_t status, bytes_t picture, void *context) {
    png_call_t *png = context;
    png->job = NULL;
    if (status != STATUS_OK) {
        fail(png, status,
             status == STATUS_UNIMPLEMENTED ? KEY_PICTURE_NOT_INSTALLED : KEY_PICTURE_FAILED);
        return;
    }
    Hap__V1__GetPictureResponse reply = HAP__V1__GET_PICTURE_RESPONSE__INIT;
    reply.png = (ProtobufCBinaryData){picture.size, (uint8_t *)picture.data};
    reply.caption = png->caption;
    buffer_t body = {0};
    message_pack(&reply.base, &body);
    call_end(png->call, &(rpc_result_t){STATUS_OK, .body = buffer_bytes(&body), .is_end = true});
    buffer_fini(&body);
}

void png_call_draw(png_call_t *png, bytes_t answer) {
    arena_t arena = {0};
    const Hap__V1__GetPictureResponse *reply =
        MESSAGE_UNPACK(&arena, hap__v1__get_picture_response, answer);
    if (reply) {
        png->caption = string_dup(reply->caption);
        png->job =
            png_render(png->call->gateway->service->loop, text_bytes(reply->svg), on_drawn, png);
        if (!png->job) fail(png, STATUS_RESOURCE_EXHAUSTED, KEY_PICTURE_BUSY);
    } else {
        fail(png, STATUS_INTERNAL, KEY_GATEWAY_UNREADABLE_ANSWER);
    }
    arena_fini(&arena);
}

void png_call_destroy(png_call_t **png) {
    png_call_t *self = *png;
    if (!self) return;
    png_cancel(&self->job);
    access_uncount_stream(&self->call->gateway->access, self->match_key);
    free(self->caption);
    free(self);
    *png = NULL;
}
