#include "common/store/script.h"

#include <assert.h>
#include <inttypes.h>

#include "common/base/hash_map.h"
#include "common/base/message.h"

void script_bytes(script_t *script, bytes_t bytes) {
    ARENA_PUSH(script->arena, script, arguments, bytes);
}

void script_text(script_t *script, const char *text) {
    script_bytes(script, text_bytes(text));
}

void script_key(script_t *script, const char *key) {
    assert(script->key_count == script->n_arguments);
    script_text(script, key);
    script->key_count++;
}

void script_number(script_t *script, int64_t number) {
    script_text(script, arena_printf(script->arena, "%" PRId64, number));
}

void script_message(script_t *script, const ProtobufCMessage *message) {
    script_bytes(script, message ? message_encode(script->arena, message) : text_bytes(""));
}

void script_run(const script_t *script, redis_t *redis, redis_library_t *library, const char *name,
                redis_done_fn *done, void *context) {
    redis_call_t call = {.library = library,
                         .name = name,
                         .arguments = script->arguments,
                         .count = script->n_arguments,
                         .key_count = script->key_count,
                         .is_durable = script->writes};
    redis_call(redis, &call, done, context);
}

bool script_said(const redis_result_t *result, const char *word) {
    return result->status == STATUS_OK && result->reply->type == REDIS_REPLY_STRING &&
           strcmp(result->reply->str, word) == 0;
}
