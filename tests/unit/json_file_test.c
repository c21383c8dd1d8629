#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdio.h>
#include <string.h>
#include <uchar.h>

#include "common/base/hash_map.h"
#include "common/base/memory.h"
#include "common/json/json.h"
#include "common/json/json_file.h"
#include "hap/v1/lobby.pb-c.h"

static const char meant[] = "{\"game\":\"hap-hunt\",\"phaseSeconds\":60,\"seed\":\"42\","
                            "\"seats\":[{\"name\":\"결😀\",\"tome\":true}]}";

/* The settings as canonical JSON, or the problem. */
static const char *outcome(bytes_t contents, json_file_mode_t mode) {
    static problem_t problem;
    arena_t arena = {0};
    ProtobufCMessage *message = NULL;
    if (json_file_parse(&arena, &hap__v1__create_match_request__descriptor, contents, mode,
                        &message, &problem) == STATUS_OK) {
        buffer_t text = {0};
        json_write(message, JSON_ONE_LINE, &text);
        problem_set(&problem, STATUS_OK, "%s", buffer_text(&text));
        buffer_fini(&text);
    }
    arena_fini(&arena);
    return problem.text;
}

static void reads_what_editors_and_people_add(void **state) {
    (void)state;
    const char *const files[] = {
        "\xef\xbb\xbf{\"game\":\"hap-hunt\",\r\n\"phaseSeconds\":60,\r\"seed\":\"42\",\r\n"
        "\"seats\":[{\"name\":\"결😀\",\"tome\":true}]}\r\n\x1a",
        "{\"GAME\":\" hap-hunt\t\",\" Phase Seconds \":\" 60\",\xc2\xa0\"Seed\":42,"
        "\"seats\":[{\"NAME\":\"결😀\xc2\xa0\",\"Tome\":TRUE}]}",
        "{\"game\":\"hap-hunt\",\"PHASE_SECONDS\":60.0,\"seed\":\"42\","
        "\"seats\":[{\"name\":\"결😀\",\"tome\":\"True\"}]}",
        "```json\n# one\n{“game”: \"hap-hunt”, phase seconds: 60, /* \" */ ‘seed’:'42',\n"
        "\"seats\":[{«name»:“결😀\",tome:True,}, // two\n],\n}\n```",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        assert_string_equal(outcome(text_bytes(files[i]), JSON_FILE_TRIMMED), meant);
    }
}

static void reads_utf16_either_way_round_with_a_mark_or_none(void **state) {
    (void)state;
    static const char16_t text[] = u"\ufeff{\"game\":\"hap-hunt\",\"phaseSeconds\":60,\r\n"
                                   u"\"seed\":\"42\",\"seats\":[{\"name\":\"결😀\",\"tome\":true}]}";
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        uint8_t bytes[sizeof text];
        for (size_t i = 0; i < COUNT_OF(text); i++) {
            bytes[2 * i + big_endian] = (uint8_t)text[i];
            bytes[2 * i + !big_endian] = (uint8_t)(text[i] >> 8);
        }
        assert_string_equal(outcome((bytes_t){bytes, sizeof bytes - 2}, JSON_FILE_TRIMMED), meant);
        assert_string_equal(outcome((bytes_t){bytes + 2, sizeof bytes - 4}, JSON_FILE_TRIMMED),
                            meant);
    }
}

static void keeps_signed_text_as_it_is(void **state) {
    (void)state;
    assert_string_equal(outcome(text_bytes("{\"Title\": \" A \\\" B \"}"), JSON_FILE_VERBATIM),
                        "{\"title\":\" A \\\" B \"}");
}

static void names_the_line_the_field_and_the_cause(void **state) {
    (void)state;
    const char *const cases[][3] = {
        {" \r\n", "line 1:", "the file is empty"},
        {"{\"title\":\"}],\\\"\",\r\n\"SEATS\":[\r\n{\"name\":\"a\"},\r\n{\"name\":\"b\","
         "\r\n\"Tome\":3}]}",
         "line 5: seats[1].tome:", "expected true or false, but found 3"},
        {"{\n\"game\":\"x\",\n\"colour\":1}", "line 3: colour:", "unknown field; the fields here"},
        {"{\"seed\":\"a\",\"Seed\":\"b\"}", "line 1: seed:", "given twice"},
        {"{\n/* two\n}", "line 2:", "Close the comment"},
        {"{/* one\ntwo */ // [\n\"game\": hap hunt}", "line 3:", "Put text in double quotes"},
        {"{\n\"title\": \"x,\n\"game\": \"y\"}", "line 2:", "closing quote is missing"},
        {"{\n'title': 'the boys' #1 cup'\n}", "line 2:", "not clear which quote"},
        {"{\n\"title\": \"C:\\games\"}", "line 2:", "Write a backslash as"},
        {"{\n'seats': ['Ann' 'Bob']}", "line 2:", "missing comma"},
        {"{'seats': [{}\n{}]}", "line 2: there is a missing comma", "before '{'"},
        {"{'listed': true\n'seed': 'y'}", "line 2: there is a missing comma", "before '\"seed\"'"},
        {"{\n\"seats\": [,]}", "line 2:", "missing comma"},
        {"# a \"{\n{'seats': [ // ],\n{},\n{“tome”: 3},]}", "line 4: seats[1].tome:", "found 3"},
        {"{\n\n\"title\":\"caf\xe9\"}", "line 3:", "Save the file as UTF-8"},
        {"{\"seats\":[\n{}", "line 2:", "cut short"},
        {"{\"game\":\"x\"\n\"seed\":\"y\"}", "line 2:", "missing comma"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *found = outcome(text_bytes(cases[i][0]), JSON_FILE_TRIMMED);
        if (strstr(found, cases[i][1]) != found || !strstr(found, cases[i][2])) {
            fail_msg("case %zu gave: %s", i, found);
        }
    }
}

static void a_file_that_must_be_json_is_told_what_is_not(void **state) {
    (void)state;
    const char *const cases[][3] = {
        {"{\n\"seats\":[{},\n]}", "line 3:", "Remove the comma"},
        {"{\n// two\n}", "line 2:", "JSON has no comments"},
        {"```json\n{}\n```", "line 1:", "Remove the ``` lines"},
        {"{\n“game”:1}", "line 2:", "straight double quotes"},
        {"{\n'game':1}", "line 2:", "straight double quotes"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *found = outcome(text_bytes(cases[i][0]), JSON_FILE_VERBATIM);
        if (strstr(found, cases[i][1]) != found || !strstr(found, cases[i][2])) {
            fail_msg("case %zu gave: %s", i, found);
        }
    }
}

static void what_is_inside_quotes_stays_as_typed(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"\"“A”, ‘b’ // c /* d */ # e,]\"", "“A”, ‘b’ // c /* d */ # e,]"},
        {"\"http://a/#/b\" // Ann's \"link\"", "http://a/#/b"},
        {"“Ann’s “big”, “bad” #1 day”", "Ann’s “big”, “bad” #1 day"},
        {"“Say \"hi\"”", "Say \\\"hi\\\""},
        {"'Ann's \"cup\"' # Bob's idea", "Ann's \\\"cup\\\""},
        {"'Rock \\'n\\' Roll'", "Rock 'n' Roll"},
        {"‘The boys’ night’", "The boys’ night"},
        {"\"Half curly”", "Half curly"},
        {"„Zwei, drei“", "Zwei, drei"},
        {"“”", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char file[200], expected[200];
        snprintf(file, sizeof file, "{\"title\": %s\n}", cases[i][0]);
        snprintf(expected, sizeof expected, cases[i][1] ? "{\"title\":\"%s\"}" : "{}", cases[i][1]);
        assert_string_equal(outcome(text_bytes(file), JSON_FILE_TRIMMED), expected);
    }
}

static void finds_the_line_of_a_value_or_of_what_surrounds_it(void **state) {
    (void)state;
    bytes_t file = text_bytes("\n{\"a\": {\"b\": 1},\n\"B\": [\n[0],\n{\"c_d\":\n2}\n]}");
    assert_int_equal(json_file_line(file, ""), 2);
    assert_int_equal(json_file_line(file, "b"), 3);
    assert_int_equal(json_file_line(file, "b[1].cD"), 6);
    assert_int_equal(json_file_line(file, "b[1].absent"), 5);
    assert_int_equal(json_file_line(file, "b[2]"), 3);
}

static void refuses_what_is_no_file_or_has_no_end(void **state) {
    (void)state;
    const char *const cases[][2] = {{"tests/absent.json", "tests/absent.json: cannot be opened"},
                                    {"tests", "tests: cannot be read"},
                                    {"/dev/zero", "/dev/zero: a file may be at most 128 MiB"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        buffer_t contents = {0};
        problem_t problem;
        assert_int_not_equal(json_file_load(cases[i][0], &contents, &problem), STATUS_OK);
        assert_ptr_equal(strstr(problem.text, cases[i][1]), problem.text);
        buffer_fini(&contents);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_what_editors_and_people_add),
        cmocka_unit_test(reads_utf16_either_way_round_with_a_mark_or_none),
        cmocka_unit_test(keeps_signed_text_as_it_is),
        cmocka_unit_test(names_the_line_the_field_and_the_cause),
        cmocka_unit_test(a_file_that_must_be_json_is_told_what_is_not),
        cmocka_unit_test(what_is_inside_quotes_stays_as_typed),
        cmocka_unit_test(finds_the_line_of_a_value_or_of_what_surrounds_it),
        cmocka_unit_test(refuses_what_is_no_file_or_has_no_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
