/* Which URLs a webhook may have, and text as Discord messages. Nothing here opens a connection. */
#include "tests/support/sandbox.h"

#include <string.h>

#include "common/base/memory.h"
#include "common/match/webhook_url.h"
#include "common/runtime/settings.h"
#include "services/timer/discord.h"

static void test_urls(void **state) {
    (void)state;
    const char *allowed[] = {"hooks.test", "one.test:443", "*.many.test", "[::1]:9"};
    static const struct {
        const char *url;
        status_t status;
    } CASES[] = {
        {"http://hooks.test", STATUS_OK},
        {"HTTPS://Hooks.Test:8443/a/b?c=@d", STATUS_OK},
        {"https://one.test?a", STATUS_OK},
        {"https://a.b.many.test/", STATUS_OK},
        {"http://[::1]:9/", STATUS_OK},

        {"http://one.test/", STATUS_PERMISSION_DENIED},
        {"https://one.test:444/", STATUS_PERMISSION_DENIED},
        {"https://many.test/", STATUS_PERMISSION_DENIED},
        {"https://toomany.test/", STATUS_PERMISSION_DENIED},
        {"https://a.hooks.test/", STATUS_PERMISSION_DENIED},
        {"https://hooks.test.other.test/", STATUS_PERMISSION_DENIED},
        {"https://other.test/hooks.test", STATUS_PERMISSION_DENIED},
        {"http://[::1]/", STATUS_PERMISSION_DENIED},

        {"", STATUS_INVALID_ARGUMENT},
        {"hooks.test", STATUS_INVALID_ARGUMENT},
        {"ftp://hooks.test/", STATUS_INVALID_ARGUMENT},
        {"http:///hooks.test", STATUS_INVALID_ARGUMENT},
        {"http://hooks.test@other.test/", STATUS_INVALID_ARGUMENT},
        {"http://hooks.test:80@other.test/", STATUS_INVALID_ARGUMENT},
        {"http://hooks.test\\@other.test/", STATUS_INVALID_ARGUMENT},
        {"http://hooks.test#@other.test/", STATUS_INVALID_ARGUMENT},
        {"http://hooks%2etest/", STATUS_INVALID_ARGUMENT},
        {"http://hooks.test:/", STATUS_INVALID_ARGUMENT},
        {"http://hooks.test:65536/", STATUS_INVALID_ARGUMENT},
        {"http://hooks.test:99999999999/", STATUS_INVALID_ARGUMENT},
        {"http://hooks.test/a b", STATUS_INVALID_ARGUMENT},
        {"http://hooks.test/a\r\nb: c", STATUS_INVALID_ARGUMENT},
        {"http://hooks.test/결", STATUS_INVALID_ARGUMENT},
        {"http://[::1", STATUS_INVALID_ARGUMENT},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        text_list_t hosts = {allowed, COUNT_OF(allowed)};
        status_t status = webhook_url_check(CASES[i].url, &hosts, NULL);
        if (status != CASES[i].status) fail_msg("%s: %s", CASES[i].url, status_name(status));
        assert_int_not_equal(webhook_url_check(CASES[i].url, &(text_list_t){0}, NULL), STATUS_OK);
    }
}

static void test_a_url_in_the_list_stops_the_start(void **state) {
    (void)state;
    settings_t settings;
    problem_t problem;
    char *environment[] = {"HAP_WEBHOOK_HOSTS=*.a.test, https://b.test", NULL};
    assert_int_equal(settings_load(&settings, environment, 0, &problem), STATUS_INVALID_ARGUMENT);
    assert_contains(problem.text, "HAP_WEBHOOK_HOSTS");
    settings_fini(&settings);
}

/* Appends what a message shows, without its fences. */
static void read_message(const char *content, buffer_t *shown) {
    size_t size = strlen(content);
    assert_in_range(size, 8, DISCORD_CONTENT_MAX);
    assert_memory_equal(content, "```\n", 4);
    assert_ptr_equal(strchr(content + 4, '`'), content + size - 3);
    buffer_append(shown, content + 4, size - 7);
}

static void test_discord_loses_and_cuts_no_character(void **state) {
    (void)state;
    static const char *const PIECES[] = {"결", "a", "\"", "😀", "\n", "\n\n"};
    random_t random;
    sandbox_random(&random, 1);
    for (unsigned trial = 0; trial < 200; trial++) {
        arena_t arena = {0};
        buffer_t text = {0};
        buffer_t shown = {0};
        /* Every other text is one long line. */
        unsigned kinds = trial % 2 ? COUNT_OF(PIECES) : COUNT_OF(PIECES) - 2;
        for (unsigned i = 0; i < 13 * trial; i++)
            buffer_append_text(&text, PIECES[random_below(&random, kinds)]);
        buffer_append_text(&text, "\n");
        discord_messages_t messages = discord_messages(buffer_text(&text), &arena);
        for (size_t i = 0; i < messages.n_contents; i++) read_message(messages.contents[i], &shown);
        assert_string_equal(buffer_text(&shown), buffer_text(&text));
        buffer_fini(&shown);
        buffer_fini(&text);
        arena_fini(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_urls),
        cmocka_unit_test(test_a_url_in_the_list_stops_the_start),
        cmocka_unit_test(test_discord_loses_and_cuts_no_character),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
