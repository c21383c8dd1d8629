#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/hash_map.h"
#include "common/base/memory.h"
#include "common/base/wire.h"
#include "common/json/canonical.h"
#include "common/json/json.h"
#include "common/json/scalars.h"
#include "common/json/validate.h"
#include "hap/v1/match.pb-c.h"
#include "services/gateway/methods.h"

#define TYPE(name) (&hap__v1__##name##__descriptor)
#define BYTES(literal) ((bytes_t){(const uint8_t *)(literal), sizeof(literal) - 1})

typedef const ProtobufCMessageDescriptor *type_t;

static arena_t arena;
static buffer_t out;
static problem_t problem;

static int release(void **state) {
    (void)state;
    arena_fini(&arena);
    buffer_fini(&out);
    return 0;
}

static const char *rewritten(type_t type, const char *text, unsigned style) {
    ProtobufCMessage *message = NULL;
    if (json_read(&arena, type, text_bytes(text), &message, &problem)) fail_msg("%s", problem.text);
    out.size = 0;
    json_write(message, style, &out);
    return buffer_text(&out);
}

static void assert_problem(status_t status, const char *expected) {
    assert_int_equal(status, STATUS_INVALID_ARGUMENT);
    if (!strstr(problem.text, expected)) fail_msg("\"%s\" lacks \"%s\"", problem.text, expected);
}

static void reads_every_spelling_and_writes_the_canonical_one(void **state) {
    (void)state;
    const struct {
        type_t type;
        const char *given, *canonical;
    } cases[] = {
        {TYPE(watch_request), "{\"stay_open\":true,\"after\":\"7\",\"match_id\":\"a\"}",
         "{\"matchId\":\"a\",\"after\":7,\"stayOpen\":true}"},
        {TYPE(watch_request), "{\"after\":1e2,\"matchId\":null,\"stayOpen\":false}",
         "{\"after\":100}"},
        {TYPE(watch_request), "{\"after\":4294967295.0}", "{\"after\":4294967295}"},
        {TYPE(watch_request), "{\"matchId\":\"\\\"\\\\\\n\\u001f\\uacb0\\ud83d\\ude00/\"}",
         "{\"matchId\":\"\\\"\\\\\\n\\u001f결😀/\"}"},
        {TYPE(entry), "{\"atMs\":-9223372036854775808,\"role\":4,\"requestDigest\":\"-_8\"}",
         "{\"atMs\":\"-9223372036854775808\",\"role\":\"ROLE_SEAT\",\"requestDigest\":\"+/8=\"}"},
        {TYPE(entry), "{\"atMs\":\"9007199254740993\",\"closed\":{},\"reminded\":null}",
         "{\"atMs\":\"9007199254740993\",\"closed\":{}}"},
        {TYPE(verdict), "{\"points\":-2147483648}", "{\"points\":-2147483648}"},
        {TYPE(standing), "{\"score\":\"-12.50\"}", "{\"score\":-12.5}"},
        {TYPE(standing), "{\"score\":0.30000000000000004}", "{\"score\":0.30000000000000004}"},
        {TYPE(standing), "{\"score\":1.25e300}", "{\"score\":1.25e+300}"},
        {TYPE(event), "{\"at\":\"2024-03-01T00:30:00.25+01:00\",\"cards\":[]}",
         "{\"at\":\"2024-02-29T23:30:00.250Z\"}"},
        {TYPE(event), "{\"at\":\"0001-01-01T00:00:00.000000001Z\"}",
         "{\"at\":\"0001-01-01T00:00:00.000000001Z\"}"},
        {TYPE(event), "{\"at\":\"1970-01-01t00:00:00z\"}", "{\"at\":\"1970-01-01T00:00:00Z\"}"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(rewritten(cases[i].type, cases[i].given, JSON_ONE_LINE),
                            cases[i].canonical);
    }
}

static void refuses_with_the_field_and_what_would_do(void **state) {
    (void)state;
    const struct {
        type_t type;
        const char *given, *expected;
    } cases[] = {
        {TYPE(watch_request), "", "empty"},
        {TYPE(watch_request), "{\n\"after\":", "line 2"},
        {TYPE(watch_request), "{} {}", "end of file expected"},
        {TYPE(watch_request), "[]", "Expected an object in { }, but found a list."},
        {TYPE(watch_request), "{\"x\":1}", "x: unknown field; the fields here are matchId, after,"},
        {TYPE(watch_request), "{\"MatchID\":1}", "MatchID: unknown field; write matchId."},
        {TYPE(watch_request), "{\"after\":1,\"after\":1}", "duplicate"},
        {TYPE(watch_request), "{\"matchId\":\"\",\"match_id\":\"\"}", "matchId: given twice"},
        {TYPE(watch_request), "{\"after\":-1}",
         "after: expected a whole number from 0 to 4294967295"},
        {TYPE(watch_request), "{\"after\":4294967296}", "after: expected a whole"},
        {TYPE(watch_request), "{\"after\":1.5}", "but found 1.5."},
        {TYPE(watch_request), "{\"after\":\" 1\"}", "after: expected a whole"},
        {TYPE(watch_request), "{\"after\":\"\"}", "after: expected a whole"},
        {TYPE(watch_request), "{\"stayOpen\":\"true\"}", "stayOpen: expected true or false"},
        {TYPE(watch_request), "{\"matchId\":5}", "matchId: expected text"},
        {TYPE(watch_request), "{\"matchId\":\"a\\u0000\"}", "matchId: text must not hold"},
        {TYPE(watch_request), "{\"matchId\":\"\xea\xb2\"}", "not UTF-8"},
        {TYPE(watch_request), "{\"matchId\":\"\\ud800\"}", "invalid Unicode"},
        {TYPE(create_match_request), "{\"seats\":[{},{\"bot\":[]}]}",
         "seats[1].bot: expected text"},
        {TYPE(create_match_request), "{\"seats\":[null]}", "seats[0]: expected an object"},
        {TYPE(create_match_request), "{\"seats\":{}}", "seats: expected a list"},
        {TYPE(entry), "{\"role\":99}", "role: expected one of ROLE_UNSPECIFIED, ROLE_PLATFORM,"},
        {TYPE(entry), "{\"atMs\":\"9223372036854775808\"}", "atMs: expected a whole"},
        {TYPE(entry), "{\"requestDigest\":\"a\"}", "requestDigest: expected bytes in base64"},
        {TYPE(entry), "{\"closed\":{},\"reminded\":{}}", "reminded: give either this or closed"},
        {TYPE(standing), "{\"score\":\"NaN\"}", "score: expected a number"},
        {TYPE(event), "{\"at\":\"2023-02-29T00:00:00Z\"}", "at: expected a time such as"},
        {TYPE(event), "{\"at\":\"2023-02-01T00:00:00\"}", "at: expected a time such as"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        void *message = NULL;
        assert_problem(
            json_read(&arena, cases[i].type, text_bytes(cases[i].given), &message, &problem),
            cases[i].expected);
        assert_null(message);
    }
}

static void indents_and_writes_defaults_on_request(void **state) {
    (void)state;
    const char *text = "{\"events\":[{\"seq\":1,\"cards\":[\"a\",\"b\"]},{}],\"more\":true}";
    assert_string_equal(
        rewritten(TYPE(list_events_response), text, JSON_INDENTED),
        "{\n  \"events\": [\n    {\n      \"seq\": 1,\n"
        "      \"cards\": [\"a\", \"b\"]\n    },\n    {}\n  ],\n  \"more\": true\n}");
    assert_string_equal(
        rewritten(TYPE(watch_request), "{\"after\":2}", JSON_DEFAULTS),
        "{\"matchId\":\"\",\"after\":2,\"stayOpen\":false,\"settingsOnce\":false,\"cursor\":\"\","
        "\"patches\":false}");
    assert_string_equal(rewritten(TYPE(watch_response), "{}", JSON_DEFAULTS),
                        "{\"events\":[],\"cursor\":\"\",\"startOver\":false}");
}

static void joins_scattered_fields_as_protobuf_does(void **state) {
    (void)state;
    /* An event, half a view, an event with an unknown field, and the other half of the view. */
    bytes_t wire = BYTES("\x0a\x02\x08\x01\x12\x02\x20\x03\x0a\x05\x08\x02\xf8\x07\x01"
                         "\x12\x05\x12\x01g\x20\x04");
    out.size = 0;
    assert_true(json_write_wire(TYPE(watch_response), wire, &out));
    const char *expected =
        "{\"events\":[{\"seq\":1},{\"seq\":2}],\"view\":{\"game\":\"g\",\"round\":4}}";
    assert_string_equal(buffer_text(&out), expected);

    wire.size--;
    assert_false(json_write_wire(TYPE(watch_response), wire, &out));
    assert_string_equal(buffer_text(&out), expected);
}

static void refuses_protobuf_that_protobuf_c_would_take(void **state) {
    (void)state;
    const struct {
        type_t type;
        bytes_t given;
        const char *expected;
    } cases[] = {
        {TYPE(create_match_request), BYTES("\x32\x04\x0a\x02\xea\xb2"),
         "seats.name: text must be valid UTF-8"},
        {TYPE(watch_request), BYTES("\x0a\x03\xed\xa0\x80"), "matchId: text must be valid UTF-8"},
        {TYPE(watch_request), BYTES("\x0a\x02x\0"),
         "matchId: text must not hold the character NUL"},
        {TYPE(watch_request), BYTES("\x10\x80\x80\x80\x80\x10"), "after: the number is not"},
        {TYPE(watch_request), BYTES("\x0a\x05x"), "cut short"},
        /* A bool with a 65th bit, which protobuf-c reads as true and wire_find() as false. */
        {TYPE(watch_request), BYTES("\x18\x80\x80\x80\x80\x80\x80\x80\x80\x80\x02"), "broken"},
        /* Groups: unended, ended under another number, never begun, and 17 deep. */
        {TYPE(watch_request), BYTES("\x7b\x08\x01"), "broken"},
        {TYPE(watch_request), BYTES("\x7b\x74"), "broken"},
        {TYPE(watch_request), BYTES("\x7c"), "broken"},
        {TYPE(watch_request), BYTES("{{{{{{{{{{{{{{{{{|||||||||||||||||"), "broken"},
        /* Two halves of a time, which would be whole if they were joined. */
        {TYPE(event), BYTES("\x12\x01\x08\x12\x01\x01"), "at: "},
        {TYPE(entry), BYTES("\x10\x63"), "role: the number is not"},
        {TYPE(event), BYTES("\x12\x06\x10\x80\x94\xeb\xdc\x03"), "at: a time must lie"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bytes_t wire = cases[i].given;
        assert_problem(wire_canonicalize(&arena, cases[i].type, &wire, &problem),
                       cases[i].expected);
    }
}

/* No message in proto/ holds its own kind, so this one is made by hand. */
typedef struct nest {
    ProtobufCMessage base;
    struct nest *inner;
} nest_t;

static const ProtobufCMessageDescriptor nest_type;
static const ProtobufCFieldDescriptor nest_field = {
    "inner",   1, PROTOBUF_C_LABEL_NONE, PROTOBUF_C_TYPE_MESSAGE, 0, offsetof(nest_t, inner),
    &nest_type};

static void nest_init(ProtobufCMessage *message) {
    *(nest_t *)message = (nest_t){.base.descriptor = &nest_type};
}

static const ProtobufCMessageDescriptor nest_type = {.name = "Nest",
                                                     .sizeof_message = sizeof(nest_t),
                                                     .n_fields = 1,
                                                     .fields = &nest_field,
                                                     .message_init = nest_init};

static void limits_nesting(void **state) {
    (void)state;
    const char *text = "{}";
    bytes_t wire = {0};
    void *message = NULL;
    for (int depth = 1; depth <= MESSAGE_DEPTH_MAX; depth++) {
        assert_int_equal(json_read(&arena, &nest_type, text_bytes(text), &message, &problem),
                         STATUS_OK);
        assert_int_equal(wire_validate(&nest_type, wire, &problem), STATUS_OK);
        text = arena_printf(&arena, "{\"inner\":%s}", text);
        out.size = 0;
        wire_append_bytes(&out, 1, wire);
        wire = (bytes_t){arena_copy(&arena, out.data, out.size), out.size};
    }
    assert_problem(json_read(&arena, &nest_type, text_bytes(text), &message, &problem),
                   "at most 16 deep");
    assert_problem(wire_canonicalize(&arena, &nest_type, &wire, &problem), "nest too deep");
    assert_false(json_write_wire(&nest_type, wire, &out));
}

static uint64_t draw(void) {
    static uint64_t seed = 0x9e3779b97f4a7c15;
    seed ^= seed << 13;
    seed ^= seed >> 7;
    return seed ^= seed << 17;
}

static void append_random_message(type_t type, buffer_t *wire);

static void append_random_field(const ProtobufCFieldDescriptor *field, buffer_t *wire) {
    static const char *const texts[] = {"a", "결 \"합\"", "\\\n\x01", "😀"};
    uint64_t number = draw() >> (draw() % 64);
    buffer_t inner = {0};
    if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
        append_random_message(field->descriptor, &inner);
        wire_append_bytes(wire, field->id, buffer_bytes(&inner));
    } else if (field->type == PROTOBUF_C_TYPE_STRING || field->type == PROTOBUF_C_TYPE_BYTES) {
        wire_append_bytes(wire, field->id, text_bytes(texts[number % COUNT_OF(texts)]));
    } else if (field->type == PROTOBUF_C_TYPE_DOUBLE) {
        double real = (double)(int64_t)number / (draw() % 2 ? 10 : 7);
        uint8_t tag[WIRE_HEAD_SIZE_MAX];
        buffer_append(wire, tag, wire_put_varint(tag, field->id << 3 | WIRE_FIXED64));
        buffer_append(wire, &real, sizeof real);
    } else if (field->type == PROTOBUF_C_TYPE_BOOL || field->type == PROTOBUF_C_TYPE_ENUM) {
        wire_append_number(wire, field->id, 1);
    } else {
        bool is_wide =
            field->type == PROTOBUF_C_TYPE_INT64 || field->type == PROTOBUF_C_TYPE_UINT64;
        if (!is_wide) number = (uint32_t)number;
        if (field->type == PROTOBUF_C_TYPE_INT32) number = (uint64_t)(int32_t)number;
        wire_append_number(wire, field->id, number);
    }
    buffer_fini(&inner);
}

/* Fields come in any order, and a list's items apart from each other. */
static void append_random_message(type_t type, buffer_t *wire) {
    if (type == &google__protobuf__timestamp__descriptor) {
        wire_append_number(wire, 1, draw() % 253402300800);
        wire_append_number(wire, 2, draw() % 1000000000);
        return;
    }
    /* Phrases hold phrases, so something has to end the nesting. */
    static unsigned depth;
    if (depth == MESSAGE_DEPTH_MAX / 2) return;
    depth++;
    bool *used = ARENA_ARRAY(&arena, bool, type->n_fields);
    bool oneof_used = false;
    for (unsigned tries = 0; tries < type->n_fields && tries < 8; tries++) {
        size_t index = draw() % type->n_fields;
        const ProtobufCFieldDescriptor *field = &type->fields[index];
        bool in_oneof = field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF;
        if (used[index] || (in_oneof && oneof_used)) continue;
        used[index] = field->label != PROTOBUF_C_LABEL_REPEATED;
        oneof_used |= in_oneof;
        append_random_field(field, wire);
    }
    depth--;
}

static void check_round_trip(type_t type) {
    buffer_t wire = {0};
    append_random_message(type, &wire);
    if (wire_validate(type, buffer_bytes(&wire), &problem)) fail_msg("%s", problem.text);
    out.size = 0;
    assert_true(json_write_wire(type, buffer_bytes(&wire), &out));
    ProtobufCMessage *read = NULL;
    if (json_read(&arena, type, buffer_bytes(&out), &read, &problem)) fail_msg("%s", problem.text);

    bytes_t expected = message_encode(&arena, message_unpack(&arena, type, buffer_bytes(&wire)));
    bytes_t found = message_encode(&arena, read);
    if (found.size != expected.size || memcmp(found.data, expected.data, found.size) != 0) {
        fail_msg("%s changed on its way through %s", type->name, buffer_text(&out));
    }
    buffer_fini(&wire);
    arena_reset(&arena);
}

/* This also fails on a field, anywhere in the API, of a type that the codec does not know. */
static void every_public_message_survives_a_round_trip(void **state) {
    (void)state;
    methods_t methods;
    methods_init(&methods);
    for (size_t i = 0; i < 100 * methods.count; i++) {
        check_round_trip(methods.all[i % methods.count].rpc.descriptor->input);
        check_round_trip(methods.all[i % methods.count].rpc.descriptor->output);
    }
    methods_fini(&methods);
}

static void writes_tenths_as_people_do(void **state) {
    (void)state;
    for (int tenths = -20000; tenths <= 20000; tenths++) {
        char text[SCALAR_SIZE_MAX];
        *scalar_put_double(text, tenths / 10.0) = '\0';
        assert_string_equal(text, arena_printf(&arena, "%g", tenths / 10.0));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_every_spelling_and_writes_the_canonical_one),
        cmocka_unit_test(refuses_with_the_field_and_what_would_do),
        cmocka_unit_test(indents_and_writes_defaults_on_request),
        cmocka_unit_test(joins_scattered_fields_as_protobuf_does),
        cmocka_unit_test(refuses_protobuf_that_protobuf_c_would_take),
        cmocka_unit_test(limits_nesting),
        cmocka_unit_test(every_public_message_survives_a_round_trip),
        cmocka_unit_test(writes_tenths_as_people_do),
    };
    return cmocka_run_group_tests(tests, NULL, release);
}
