/* A call of a Redis function, built up one argument at a time. Set `arena` and zero the rest. */
#pragma once

#include "common/base/message.h"
#include "common/store/redis.h"

typedef struct {
    arena_t *arena;
    bytes_t *arguments;
    size_t n_arguments;
    size_t key_count;
    bool writes; /* The answer waits for the replicas, where the operator asks for that. */
} script_t;

/* Keys come first. Text and bytes are borrowed until script_run(). */
void script_key(script_t *script, const char *key);
void script_text(script_t *script, const char *text);
void script_bytes(script_t *script, bytes_t bytes);
void script_number(script_t *script, int64_t number);

/* The message's wire form; nothing for NULL. */
void script_message(script_t *script, const ProtobufCMessage *message);

void script_run(const script_t *script, redis_t *redis, redis_library_t *library, const char *name,
                redis_done_fn *done, void *context);

/* Whether a function answered with this word. */
bool script_said(const redis_result_t *result, const char *word);
