/* The one-pass packer against protobuf-c's own, on random messages of many types. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "common/base/hash_map.h"
#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/base/wire.h"
#include "common/games/random.h"
#include "hap/internal/v1/rpc.pb-c.h"
#include "hap/internal/v1/scoring.pb-c.h"
#include "hap/internal/v1/stored.pb-c.h"
#include "hap/v1/match.pb-c.h"
#include "hap/v1/socket.pb-c.h"

enum { TRIALS = 6000, DEPTH_MAX = 4 };

static const ProtobufCMessageDescriptor *const TYPES[] = {
    &hap__v1__watch_response__descriptor,
    &hap__v1__entry__descriptor,
    &hap__v1__client_frame__descriptor,
    &hap__v1__sheet__descriptor,
    &hap__internal__v1__record__descriptor,
    &hap__internal__v1__envelope__descriptor,
    &hap__internal__v1__score_round_request__descriptor,
};

static uint64_t any_number(random_t *random) {
    uint64_t number = (uint64_t)random_below(random, UINT32_MAX) << 32;
    number = (number | random_below(random, UINT32_MAX)) >> random_below(random, 64);
    return random_below(random, 4) ? number : 0 - number;
}

static void write_any(random_t *random, const ProtobufCMessageDescriptor *type, unsigned depth,
                      buffer_t *out);

static void write_field(random_t *random, const ProtobufCFieldDescriptor *field, unsigned depth,
                        buffer_t *out) {
    buffer_t content = {0};
    if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
        write_any(random, field->descriptor, depth + 1, &content);
    } else if (field->type == PROTOBUF_C_TYPE_STRING || field->type == PROTOBUF_C_TYPE_BYTES) {
        uint32_t size = random_below(random, random_below(random, 8) ? 12 : 300);
        for (uint32_t i = 0; i < size; i++) buffer_append(&content, &"hap gyul"[i % 8], 1);
    } else if (field->type == PROTOBUF_C_TYPE_DOUBLE) {
        double real = ((double)random_below(random, 100) - 50) / 10;
        uint8_t *end = buffer_reserve(out, WIRE_HEAD_SIZE_MAX);
        out->size += wire_put_varint(end, field->id << 3 | WIRE_FIXED64);
        buffer_append(out, &real, sizeof real);
        return;
    } else if (field->label == PROTOBUF_C_LABEL_REPEATED && random_below(random, 2)) {
        for (uint32_t left = random_below(random, 40); left; left--) {
            uint8_t *end = buffer_reserve(&content, WIRE_HEAD_SIZE_MAX);
            content.size += wire_put_varint(end, any_number(random));
        }
    } else {
        bool is_bool = field->type == PROTOBUF_C_TYPE_BOOL;
        wire_append_number(out, field->id, is_bool ? 1 : any_number(random));
        return;
    }
    wire_append_bytes(out, field->id, buffer_bytes(&content));
    buffer_fini(&content);
}

/* protobuf-c refuses to merge two copies of a message in which a oneof is unset. */
static bool may_come_twice(const ProtobufCFieldDescriptor *field) {
    if (field->type != PROTOBUF_C_TYPE_MESSAGE || field->label == PROTOBUF_C_LABEL_REPEATED)
        return true;
    return field->descriptor != &hap__v1__create_match_request__descriptor;
}

/* Fields in any order, some twice, and now and then one that the type does not have. */
static void write_any(random_t *random, const ProtobufCMessageDescriptor *type, unsigned depth,
                      buffer_t *out) {
    if (depth == DEPTH_MAX || type->n_fields == 0) return;
    const ProtobufCFieldDescriptor *done = NULL;
    for (uint32_t left = random_below(random, 7); left; left--) {
        const ProtobufCFieldDescriptor *field = &type->fields[random_below(random, type->n_fields)];
        if (field != done) write_field(random, field, depth, out);
        if (!may_come_twice(field)) done = field;
    }
    if (random_below(random, 100) == 0) wire_append_bytes(out, 900, text_bytes("unknown"));
}

static bytes_t packed_by_library(arena_t *arena, const ProtobufCMessage *message) {
    uint8_t *data = arena_alloc(arena, protobuf_c_message_get_packed_size(message));
    return (bytes_t){data, protobuf_c_message_pack(message, data)};
}

static void assert_same(bytes_t ours, bytes_t theirs) {
    assert_int_equal(ours.size, theirs.size);
    assert_memory_equal(ours.data, theirs.data, ours.size);
}

/* Returns whether the bytes were a message. */
static bool compare(const ProtobufCMessageDescriptor *type, bytes_t wire) {
    arena_t arena = {0};
    ProtobufCMessage *theirs = protobuf_c_message_unpack(type, NULL, wire.size, wire.data);
    const ProtobufCMessage *ours = message_unpack(&arena, type, wire);
    bool is_message = theirs != NULL;
    assert_int_equal(ours != NULL, is_message);
    if (is_message) {
        bytes_t expected = packed_by_library(&arena, theirs);
        assert_same(packed_by_library(&arena, ours), expected);
        assert_same(message_encode(&arena, theirs), expected);
        protobuf_c_message_free_unpacked(theirs, NULL);
    }
    arena_fini(&arena);
    return is_message;
}

static void agrees_with_the_library(void **state) {
    (void)state;
    seed_t seed = seed_from_text("messages");
    unsigned refused = 0;
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        random_t random;
        random_init(&random, &seed, trial, 0, 0);
        const ProtobufCMessageDescriptor *type = TYPES[trial % COUNT_OF(TYPES)];
        buffer_t wire = {0};
        write_any(&random, type, 0, &wire);
        assert_true(compare(type, buffer_bytes(&wire)));
        if (wire.size) {
            wire.data[random_below(&random, wire.size)] = (uint8_t)random_below(&random, 256);
            refused += !compare(type, buffer_bytes(&wire));
            refused += !compare(type, (bytes_t){wire.data, random_below(&random, wire.size)});
        }
        buffer_fini(&wire);
    }
    assert_true(refused > TRIALS / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_the_library)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
