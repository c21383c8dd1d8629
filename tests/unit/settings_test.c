#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/runtime/log.h"
#include "common/runtime/settings_table.h"

static settings_t settings;
static problem_t problem;

static status_t load_list(unsigned programs, char *const *environment) {
    settings_fini(&settings);
    problem.text[0] = '\0';
    return settings_load(&settings, environment, programs, &problem);
}

#define LOAD(...) load_list(0, (char *[]){__VA_ARGS__, NULL})

static void assert_refused(status_t status, const char *sentence) {
    assert_int_equal(status, STATUS_INVALID_ARGUMENT);
    if (!strstr(problem.text, sentence)) fail_msg("\"%s\" lacks \"%s\"", problem.text, sentence);
}

/* Loads HAP_API_KEY from a file that holds these bytes. */
static status_t load_key_file(const char *content, size_t size) {
    char variable[] = "HAP_API_KEY_FILE=/tmp/hap-settings-XXXXXX";
    char *path = strchr(variable, '/');
    int file = mkstemp(path);
    assert_int_equal(write(file, content, size), size);
    close(file);
    status_t status = LOAD(variable);
    unlink(path);
    return status;
}

static void blank_variables_give_the_defaults(void **state) {
    (void)state;
    assert_int_equal(LOAD("HAP_PORT=", "HAP_HOST= ", "PATH=/bin"), STATUS_OK);
    assert_int_equal(settings.port, 8080);
    assert_string_equal(settings.host, "127.0.0.1");
    assert_false(settings.guests);
    assert_int_equal(settings.api_keys.count, 0);
}

static void values_are_read_as_people_write_them(void **state) {
    (void)state;
    assert_int_equal(
        LOAD("HAP_PORT= 81\r", "HAP_GUESTS=True", "HAP_LOG_LEVEL=WARN", "HAP_HOST=localhost",
             "HAP_RPC_HOST=::", "HAP_API_KEY=the-first-long-key , the-second-long-key,"),
        STATUS_OK);
    assert_int_equal(settings.port, 81);
    assert_true(settings.guests);
    assert_int_equal(settings.log_level, LOG_LEVEL_WARN);
    assert_string_equal(settings.host, "127.0.0.1");
    assert_int_equal(settings.api_keys.count, 2);
    assert_string_equal(settings.api_keys.items[1], "the-second-long-key");
}

static void a_bad_value_is_named_with_what_is_accepted(void **state) {
    (void)state;
    assert_refused(LOAD("HAP_PORT=65536"),
                   "HAP_PORT: \"65536\" is not accepted; give a whole number from 0 to 65535");
    assert_refused(LOAD("HAP_PORT=80x"), "HAP_PORT");
    assert_refused(LOAD("HAP_PORT=99999999999999999999"), "HAP_PORT");
    assert_refused(LOAD("HAP_GUESTS=maybe"), "on or off");
    assert_refused(LOAD("HAP_LOG_LEVEL=loud"), "one of debug, info, warn, error");
    assert_refused(LOAD("HAP_HOST=1.2.3"), "an IP address");
}

static void the_secret_is_required_and_never_echoed(void **state) {
    (void)state;
    assert_refused(load_list(FOR_LOBBY, (char *[]){NULL}), "HAP_SECRET: not set");
    assert_refused(LOAD("HAP_SECRET=hunter2"), "at least 16 characters");
    assert_null(strstr(problem.text, "hunter2"));
    assert_refused(LOAD("HAP_MODERATOR_KEY=sixteen-letters!,hunter2-fifteen"),
                   "HAP_MODERATOR_KEY: each key must have at least 16 characters");
    assert_null(strstr(problem.text, "hunter2"));
    assert_int_equal(LOAD("HAP_MODERATOR_KEY=sixteen-letters!", "HAP_API_KEY=abc"), STATUS_OK);
}

static void a_near_miss_of_a_name_is_refused_and_other_names_pass(void **state) {
    (void)state;
    assert_refused(LOAD("HAP_PROT=1"), "HAP_PROT is not a setting; did you mean HAP_PORT?");
    assert_refused(LOAD("HAP_API_KEYS=x"), "did you mean HAP_API_KEY?");
    assert_refused(LOAD("HAP_REDIS_URI=x"), "did you mean HAP_REDIS_URL?");
    assert_refused(LOAD("hap_guests=on"), "did you mean HAP_GUESTS?");
    assert_refused(LOAD("HAP_SECRETFILE=x"), "did you mean HAP_SECRET_FILE?");
    assert_int_equal(LOAD("HAP_LONG=1", "HAP_BIN_DIR=x", "HAP_URL=x", "HAP_TOKEN=x", "HAP_DATA=x",
                          "HAP_SERVER=x", "HAP_SEED=1", "HAP_MATCH=x"),
                     STATUS_OK);
}

static void a_secret_is_read_from_a_file_as_editors_save_it(void **state) {
    (void)state;
    static const char saved[] = "\xEF\xBB\xBFthe-first-long-key\r\nthe-second-long-key \r\n\r\n";
    assert_int_equal(load_key_file(saved, sizeof saved - 1), STATUS_OK);
    assert_int_equal(settings.api_keys.count, 2);
    assert_string_equal(settings.api_keys.items[0], "the-first-long-key");
    assert_string_equal(settings.api_keys.items[1], "the-second-long-key");
    static const char old_mac[] = "the-first-long-key\rthe-second-long-key\r";
    assert_int_equal(load_key_file(old_mac, sizeof old_mac - 1), STATUS_OK);
    assert_int_equal(settings.api_keys.count, 2);
    assert_refused(load_key_file("\n", 1), "is empty");
    assert_refused(load_key_file("a\0b", 3), "must be UTF-8");
    assert_refused(LOAD("HAP_SECRET_FILE=/nowhere"), "HAP_SECRET_FILE: cannot read /nowhere");
    assert_refused(LOAD("HAP_SECRET_FILE=/tmp"), "Is a directory");
    assert_refused(LOAD("HAP_SECRET_FILE=/tmp", "HAP_SECRET=x"), "keep one of the two");
}

static void rows_are_distinct(void **state) {
    (void)state;
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        for (size_t j = 0; j < i; j++) {
            assert_string_not_equal(SETTINGS[i].name, SETTINGS[j].name);
            assert_int_not_equal(SETTINGS[i].offset, SETTINGS[j].offset);
        }
    }
}

static void the_manual_ends_with_the_table(void **state) {
    (void)state;
    const char *path = "docs/settings.md";
    buffer_t page = {0}, table = {0};
    settings_describe_markdown(&table);
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    page.size = fread(buffer_reserve(&page, 1 << 16), 1, 1 << 16, file);
    fclose(file);
    const char *text = buffer_text(&page), *written = strstr(text, "| Variable |");
    assert_non_null(written);
    if (getenv("HAP_REWRITE_DOCS")) {
        file = fopen(path, "w");
        fprintf(file, "%.*s%s", (int)(written - text), text, buffer_text(&table));
        fclose(file);
    } else if (strcmp(written, buffer_text(&table)) != 0) {
        fail_msg("%s is out of date: run this test with HAP_REWRITE_DOCS=1", path);
    }
    buffer_fini(&page);
    buffer_fini(&table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blank_variables_give_the_defaults),
        cmocka_unit_test(values_are_read_as_people_write_them),
        cmocka_unit_test(a_bad_value_is_named_with_what_is_accepted),
        cmocka_unit_test(the_secret_is_required_and_never_echoed),
        cmocka_unit_test(a_near_miss_of_a_name_is_refused_and_other_names_pass),
        cmocka_unit_test(a_secret_is_read_from_a_file_as_editors_save_it),
        cmocka_unit_test(rows_are_distinct),
        cmocka_unit_test(the_manual_ends_with_the_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
