/* Protobuf from outside is read as Google's own parser reads it. HAP_SEED varies the messages. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/base/methods.h"
#include "common/base/wire.h"
#include "common/json/canonical.h"
#include "hap/v1/match.pb-c.h"
#include "hap/v1/socket.pb-c.h"
#include "services/gateway/schema.h"

enum { MESSAGES = 6000, DEPTH_MAX = 4, GROUP_START = 3, GROUP_END = 4, UNKNOWN_NUMBER = 1000 };

typedef const ProtobufCMessageDescriptor *type_t;

static uint64_t random_state;

static uint32_t draw(uint32_t bound) {
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(random_state >> 33) % bound;
}

/* Now and then with a byte more than it needs. */
static void append_varint(buffer_t *out, uint64_t value) {
    uint8_t bytes[WIRE_HEAD_SIZE_MAX] = {0};
    size_t size = wire_put_varint(bytes, value);
    if (size < 5 && draw(16) == 0) bytes[size++ - 1] |= 0x80;
    buffer_append(out, bytes, size);
}

static void append_tag(buffer_t *out, uint32_t number, unsigned type) {
    append_varint(out, (uint64_t)number << 3 | type);
}

/* Releases `contents`. */
static void append_with_length(buffer_t *out, uint32_t number, buffer_t *contents) {
    append_tag(out, number, WIRE_LENGTH);
    append_varint(out, contents->size);
    buffer_append(out, contents->data, contents->size);
    buffer_fini(contents);
}

static unsigned wire_type_of(const ProtobufCFieldDescriptor *field) {
    if (field->type == PROTOBUF_C_TYPE_DOUBLE) return WIRE_FIXED64;
    bool has_length = field->type == PROTOBUF_C_TYPE_STRING ||
                      field->type == PROTOBUF_C_TYPE_BYTES ||
                      field->type == PROTOBUF_C_TYPE_MESSAGE;
    return has_length ? WIRE_LENGTH : WIRE_VARINT;
}

static void append_number(const ProtobufCFieldDescriptor *field, buffer_t *out) {
    bool is_small = field->type == PROTOBUF_C_TYPE_BOOL || field->type == PROTOBUF_C_TYPE_ENUM;
    uint32_t number = is_small || draw(4) == 0 ? draw(2) : draw(1000000);
    if (field->type == PROTOBUF_C_TYPE_DOUBLE)
        buffer_append(out, &(double){number / 10.0}, sizeof(double));
    else
        append_varint(out, number);
}

static void append_message(type_t type, unsigned depth, buffer_t *out);

/* A field that must be skipped. A group or a length holds what look like fields of `type`. */
static void append_junk(type_t type, uint32_t number, unsigned wire_type, unsigned depth,
                        buffer_t *out) {
    if (wire_type == WIRE_LENGTH) {
        buffer_t contents = {0};
        append_message(type, depth + 1, &contents);
        append_with_length(out, number, &contents);
        return;
    }
    append_tag(out, number, wire_type);
    if (wire_type == WIRE_VARINT) append_varint(out, UINT64_MAX >> draw(64));
    if (wire_type == WIRE_FIXED32) buffer_append(out, "\xff\x00\x0a\x01", 4);
    if (wire_type == WIRE_FIXED64) buffer_append(out, "\x0a\x01x\x00\xff\xff\xff\xff", 8);
    if (wire_type == GROUP_START) {
        append_message(type, depth + 1, out);
        append_tag(out, number, GROUP_END);
    }
}

static void append_field(const ProtobufCFieldDescriptor *field, unsigned depth, buffer_t *out) {
    static const char *const texts[] = {"", "a", "bb", "결 합"};
    buffer_t contents = {0};
    if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
        append_message(field->descriptor, depth + 1, &contents);
    } else if (wire_type_of(field) == WIRE_LENGTH) {
        buffer_append_text(&contents, texts[draw(COUNT_OF(texts))]);
    } else if (field->label == PROTOBUF_C_LABEL_REPEATED && draw(2)) {
        for (unsigned left = draw(4); left > 0; left--) append_number(field, &contents);
    } else {
        append_tag(out, field->id, wire_type_of(field));
        append_number(field, out);
        return;
    }
    append_with_length(out, field->id, &contents);
}

/* Most fields are one of three, so that they often come again, and a oneof changes and goes back.
 */
static void append_message(type_t type, unsigned depth, buffer_t *out) {
    static const unsigned types[] = {WIRE_VARINT, WIRE_FIXED64, WIRE_LENGTH, GROUP_START,
                                     WIRE_FIXED32};
    if (depth == DEPTH_MAX) return;
    unsigned first = draw(64);
    for (unsigned left = draw(9 - 2 * depth); left > 0; left--) {
        unsigned other_type = types[draw(COUNT_OF(types))];
        if (type->n_fields == 0 || draw(8) == 0) {
            append_junk(type, UNKNOWN_NUMBER << draw(19), other_type, depth, out);
            continue;
        }
        const ProtobufCFieldDescriptor *field =
            &type->fields[(first + draw(draw(4) ? 3 : 64)) % type->n_fields];
        bool would_be_read =
            other_type == wire_type_of(field) ||
            (other_type == WIRE_LENGTH && field->label == PROTOBUF_C_LABEL_REPEATED);
        if (!would_be_read && draw(6) == 0)
            append_junk(type, field->id, other_type, depth, out);
        else
            append_field(field, depth, out);
    }
}

/* Every request, and the types that have what no request has yet, such as a oneof. */
static type_t draw_type(void) {
    static const type_t others[] = {&hap__v1__client_frame__descriptor, &hap__v1__entry__descriptor,
                                    &hap__v1__watch_response__descriptor};
    return draw(2) ? method_specs[draw((uint32_t)method_count)].request
                   : others[draw(COUNT_OF(others))];
}

static void put_hex(FILE *to, bytes_t bytes, char end) {
    for (size_t i = 0; i < bytes.size; i++) fprintf(to, "%02x", bytes.data[i]);
    fputc(end, to);
}

/* The gateway routes by wire_find(), and a service acts on what protobuf-c has unpacked. */
static void assert_readers_agree(const ProtobufCMessage *message, bytes_t wire) {
    for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
        if (field->type != PROTOBUF_C_TYPE_STRING || field->label == PROTOBUF_C_LABEL_REPEATED)
            continue;
        bytes_t found = wire_find(wire, field->id).bytes;
        const char *unpacked = message_string(message, field->name);
        assert_int_equal(found.size, strlen(unpacked));
        if (found.size) assert_memory_equal(found.data, unpacked, found.size);
    }
}

/* A whole message must be taken. A damaged one may be refused, but never read another way. */
static bool check_one(arena_t *arena, bytes_t given, type_t type, bool is_damaged, FILE *stock) {
    bytes_t wire = given;
    problem_t problem;
    if (wire_canonicalize(arena, type, &wire, &problem) != STATUS_OK) {
        if (!is_damaged) fail_msg("%s: %s", type->name, problem.text);
        return false;
    }
    const ProtobufCMessage *message = message_unpack(arena, type, wire);
    assert_non_null(message);
    assert_readers_agree(message, wire);
    bytes_t packed = message_encode(arena, message);
    fprintf(stock, "%s,", type->name);
    put_hex(stock, given, ',');
    put_hex(stock, packed, '\n');

    /* What a stock encoder writes is not copied. */
    bytes_t again = packed;
    assert_int_equal(wire_canonicalize(arena, type, &again, &problem), STATUS_OK);
    assert_ptr_equal(again.data, packed.data);
    return wire.data != given.data;
}

static void reads_what_a_stock_parser_reads(void **state) {
    (void)state;
    const char *seed = getenv("HAP_SEED");
    random_state = seed ? strtoull(seed, NULL, 10) : 1;
    print_message("seed %s\n", seed ? seed : "1");
    signal(SIGPIPE, SIG_IGN);
    FILE *stock = popen("/usr/bin/python3 tests/support/stock_parser.py", "w");
    assert_non_null(stock);
    put_hex(stock, schema_descriptor_set, '\n');

    arena_t arena = {0};
    buffer_t given = {0};
    unsigned rewritten = 0;
    for (unsigned i = 0; i < MESSAGES; i++) {
        type_t type = draw_type();
        given.size = 0;
        append_message(type, 0, &given);
        rewritten += check_one(&arena, buffer_bytes(&given), type, false, stock);
        if (given.size) given.data[draw((uint32_t)given.size)] ^= (uint8_t)(1U << draw(8));
        check_one(&arena, buffer_bytes(&given), type, true, stock);
        arena_reset(&arena);
    }
    buffer_fini(&given);
    arena_fini(&arena);
    assert_int_equal(pclose(stock), 0);
    assert_true(rewritten > MESSAGES / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(reads_what_a_stock_parser_reads)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
