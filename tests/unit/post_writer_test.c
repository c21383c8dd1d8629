/* Plain text as Discord's Markdown, in posts of a size that Discord takes. */
#include "tests/support/sandbox.h"

#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "services/timer/post_writer.h"

static void text_stays_text(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"Ann moves to B2, at 21:00 - a 1/2 chance.", "Ann moves to B2, at 21:00 - a 1/2 chance."},
        {"**a** _b_ ~~c~~ ||d|| `e`", "\\*\\*a\\*\\* \\_b\\_ \\~\\~c\\~\\~ \\|\\|d\\|\\| \\`e\\`"},
        {"<t:1:R> <#2> <@3>", "\\<t:1:R\\> \\<#2\\> \\<@\u200b3\\>"},
        {"@everyone", "@\u200beveryone"},
        {"[a](https://b.test/c)", "\\[a\\](https\\://b.test\\/c)"},
        {"discord.gg/abc", "discord.gg\\/abc"},
        {"  # big", "\\# big"},
        {"-# small", "\\-# small"},
        {"12. item", "12\\. item"},
        {"a\n# b\\", "a # b\\\\"},
    };
    arena_t arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        post_writer_t writer = {.arena = &arena};
        writer_line(&writer, LINE_TEXT, cases[i][0]);
        assert_string_equal(writer_finish(&writer).items[0].content, cases[i][1]);
    }
    post_writer_t writer = {.arena = &arena};
    writer_quote(&writer, "one\r\n\n# two");
    writer_block(&writer, "a ``` b\n");
    writer_mention(&writer, "*a*", "12");
    writer_mention(&writer, "b", "12");
    post_t post = writer_finish(&writer).items[0];
    assert_string_equal(post.content,
                        "> one\n> \\# two\n```\na ˋˋˋ b\n```\n- \\*a\\* <@12>\n- b <@12>");
    assert_int_equal(post.n_mentions, 1);
    arena_fini(&arena);
}

static void posts_end_with_lines_and_ping_only_whom_they_name(void **state) {
    (void)state;
    arena_t arena = {0};
    post_writer_t writer = {.arena = &arena};
    for (unsigned i = 0; i < 200; i++)
        writer_mention(&writer, "결합", arena_printf(&arena, "1000000000000%05u", i));
    posts_t posts = writer_finish(&writer);
    assert_int_equal(posts.n_items, 4);
    size_t pinged = 0;
    for (const post_t *post = posts.items; post < posts.items + posts.n_items; post++) {
        char *lines = "";
        for (size_t i = 0; i < post->n_mentions; i++, pinged++)
            lines =
                arena_printf(&arena, "%s%s- 결합 <@%s>", lines, i ? "\n" : "", post->mentions[i]);
        assert_string_equal(post->content, lines);
        assert_true(strlen(lines) <= DISCORD_CONTENT_MAX);
    }
    assert_int_equal(pinged, 200);
    arena_fini(&arena);
}

/* Appends a post's content without its line breaks and escapes, none of which may be cut in two. */
static void unescape(const char *content, buffer_t *out) {
    assert_in_range(strlen(content), 1, DISCORD_CONTENT_MAX);
    while (*content) {
        content += *content == '\\';
        uint32_t character = 0;
        size_t size = utf8_decode(content, strlen(content), &character);
        assert_true(size > 0 && character != 0);
        if (character != '\n') buffer_append(out, content, size);
        content += size;
    }
}

static void a_line_longer_than_a_post_loses_no_character(void **state) {
    (void)state;
    static const char *const pieces[] = {"결", "a", "*", "😀", "\\"};
    random_t random;
    sandbox_random(&random, 1);
    for (unsigned trial = 0; trial < 50; trial++) {
        arena_t arena = {0};
        buffer_t text = {0};
        buffer_t shown = {0};
        for (unsigned i = 2000 + random_below(&random, 1000); i > 0; i--)
            buffer_append_text(&text, pieces[random_below(&random, COUNT_OF(pieces))]);
        post_writer_t writer = {.arena = &arena};
        writer_line(&writer, LINE_TEXT, buffer_text(&text));
        posts_t posts = writer_finish(&writer);
        for (size_t i = 0; i < posts.n_items; i++) unescape(posts.items[i].content, &shown);
        assert_string_equal(buffer_text(&shown), buffer_text(&text));
        buffer_fini(&shown);
        buffer_fini(&text);
        arena_fini(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_stays_text),
        cmocka_unit_test(posts_end_with_lines_and_ping_only_whom_they_name),
        cmocka_unit_test(a_line_longer_than_a_post_loses_no_character),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
