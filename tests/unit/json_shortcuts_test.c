/* The JSON codec's short cuts give what the long ways give. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "common/base/hash_map.h"
#include "common/base/memory.h"
#include "common/json/json.h"
#include "common/json/plain_parse.h"
#include "hap/v1/view.pb-c.h"

static void plain_text_is_read_as_jansson_reads_it(void **state) {
    (void)state;
    static const char sample[] = "{\"a\":[{\"id\":70,\"b\":{},\"c\":[]},0,123456789012345],\"b\":"
                                 "\"x y\",\"c\":[true,false]}";
    unsigned taken = 0;
    for (size_t at = 0; at < strlen(sample); at++) {
        for (int byte = 0; byte <= UINT8_MAX; byte++) {
            uint8_t text[sizeof sample];
            memcpy(text, sample, sizeof sample);
            text[at] = (uint8_t)byte;
            size_t size = byte ? strlen(sample) : at;
            json_t *ours = plain_parse((bytes_t){text, size});
            json_t *theirs = json_loadb((const char *)text, size,
                                        JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, NULL);
            assert_true(!ours || json_equal(ours, theirs));
            taken += ours != NULL;
            json_decref(ours);
            json_decref(theirs);
        }
    }
    assert_true(taken > 1000);
}

static void every_character_is_escaped_at_every_place(void **state) {
    (void)state;
    for (size_t at = 0; at < 20; at++) {
        for (int byte = 0; byte < 0x80; byte++) {
            char text[] = "abcdefghijklmnopqrst\xc3\xa9\xc3\xa9\xc3\xa9";
            text[at] = (char)byte;
            buffer_t out = {0};
            json_write_string(text, sizeof text - 1, &out);
            json_t *read =
                json_loadb((char *)out.data, out.size, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
            assert_int_equal(json_string_length(read), sizeof text - 1);
            assert_memory_equal(json_string_value(read), text, sizeof text - 1);
            json_decref(read);
            buffer_fini(&out);
        }
    }
}

static void a_view_owes_nothing_to_the_one_before(void **state) {
    (void)state;
    static const char *const views[] = {
        "{\"deadline\":\"2030-01-31T12:00:00Z\",\"pool\":[\"a\",\"b\"]}",
        "{\"deadline\":\"2030-01-31T12:00:00.250Z\",\"pool\":[\"a\",\"b\",\"c\"]}",
        "{\"deadline\":\"2030-01-31T12:00:00.250Z\",\"pool\":[\"a\"],\"muted\":[\"a\"]}",
        "{\"you\":{\"cards\":[\"SRB\"]},\"yourUpdate\":[{\"cards\":[\"SRB\"]},{}]}",
        "{\"pool\":[\"ab\"]}",
        "{\"you\":{\"cards\":[\"SRW\"]},\"yourUpdate\":[{\"cards\":[\"SRB\"]}]}",
    };
    arena_t arena = {0};
    for (size_t pair = 0; pair < 2 * COUNT_OF(views) * COUNT_OF(views); pair++) {
        const char *text =
            views[(pair % 2 ? pair / 2 : pair / 2 / COUNT_OF(views)) % COUNT_OF(views)];
        ProtobufCMessage *view = NULL;
        assert_int_equal(
            json_read(&arena, &hap__v1__view__descriptor, text_bytes(text), &view, NULL),
            STATUS_OK);
        buffer_t out = {0};
        json_write(view, JSON_ONE_LINE, &out);
        assert_string_equal(buffer_text(&out), text);
        buffer_fini(&out);
    }
    arena_fini(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_text_is_read_as_jansson_reads_it),
        cmocka_unit_test(every_character_is_escaped_at_every_place),
        cmocka_unit_test(a_view_owes_nothing_to_the_one_before),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
