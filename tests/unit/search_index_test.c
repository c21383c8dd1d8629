/* What tests/system/search.test.mjs cannot reach: large indexes, and writes that come out of order.
 */
#include "common/store/search_index.h"

#include <string.h>

#include "tests/support/redis_fixture.h"

#define TERMS(...)                                                                                 \
    ((search_terms_t){(const char *[]){__VA_ARGS__},                                               \
                      sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *)})

static const redisReply *reply_of(redis_caught_t *caught) {
    RUN_UNTIL(caught->fixture, caught->is_done);
    assert_int_equal(caught->result.status, STATUS_OK);
    return caught->result.reply;
}

static const char *put(redis_fixture_t *fixture, search_entry_t entry) {
    redis_caught_t caught = {fixture};
    if (!entry.fresh_until_ms) entry.fresh_until_ms = INT64_MAX;
    search_index_put(fixture->store, &entry, redis_catch, &caught);
    return reply_of(&caught)->str;
}

static const redisReply *find(redis_fixture_t *fixture, search_terms_t terms, const char *after) {
    redis_caught_t caught = {fixture};
    search_query_t query = {terms, 0, INT64_MAX, after, 20};
    search_index_find(fixture->store, &query, redis_catch, &caught);
    return reply_of(&caught);
}

static const redisReply *ended_after(redis_fixture_t *fixture, ended_cursor_t cursor) {
    redis_caught_t caught = {fixture};
    search_index_ended(fixture->store, cursor, 20, redis_catch, &caught);
    return reply_of(&caught);
}

static size_t count_with(redis_fixture_t *fixture, const char *term) {
    return find(fixture, TERMS(term), "")->elements - 1;
}

static void a_page_looks_at_a_bounded_number_of_the_rarest_term(void **state) {
    redis_fixture_t *fixture = *state;
    const char *oldest = fixture_match_id(fixture, 0);
    put(fixture, (search_entry_t){oldest, TERMS("odd", "even", "rare"), 1, .revision = 1});
    for (unsigned i = 1; i <= 4 * SEARCH_LOOKED_AT_MAX; i++)
        put(fixture, (search_entry_t){fixture_match_id(fixture, i), TERMS(i % 2 ? "odd" : "even"),
                                      1 + i, .revision = 1});

    const redisReply *page = find(fixture, TERMS("odd", "rare", "even"), "");
    assert_int_equal(page->elements, 2);
    assert_string_equal(page->element[0]->str, "");

    const char *after = "";
    for (unsigned i = 0; i < 2; i++) {
        page = find(fixture, TERMS("odd", "even"), after);
        after = page->element[0]->str;
        assert_int_equal(page->elements, 1);
        assert_int_equal(strlen(after), SEARCH_PLACE_LENGTH);
    }
    page = find(fixture, TERMS("odd", "even"), after);
    assert_int_equal(page->elements, 2);
    assert_string_equal(page->element[0]->str, "");
    assert_non_null(strstr(page->element[1]->str, oldest));
}

static void a_late_write_undoes_nothing(void **state) {
    redis_fixture_t *fixture = *state;
    const char *id = fixture_match_id(fixture, 1);
    search_entry_t running = {id, TERMS("running"), 5, .revision = 1};
    search_entry_t over = {id, TERMS("over"), 5, .ended_ms = 9, .revision = 2};
    put(fixture, over);
    const redisReply *first = ended_after(fixture, (ended_cursor_t){0});
    ended_cursor_t cursor = {first->element[0]->integer, first->element[3]->integer};
    put(fixture, running);
    assert_int_equal(count_with(fixture, "running"), 0);
    over.revision++;
    put(fixture, over);
    assert_int_equal(ended_after(fixture, cursor)->elements, 2);

    running.revision = 9;
    running.fresh_until_ms = 1;
    assert_string_equal(put(fixture, running), "stale");
    assert_int_equal(count_with(fixture, "over"), 1);
}

/* On a cluster, a failover can cut a log short and leave the index as it was. */
static void an_ending_that_was_undone_is_listed_when_it_comes_again(void **state) {
    redis_fixture_t *fixture = *state;
    const char *id = fixture_match_id(fixture, 1);
    put(fixture, (search_entry_t){id, TERMS("over"), 5, .ended_ms = 9, .revision = 2});
    const redisReply *first = ended_after(fixture, (ended_cursor_t){0});
    ended_cursor_t cursor = {first->element[0]->integer, first->element[3]->integer};
    put(fixture, (search_entry_t){id, TERMS("over"), 5, .ended_ms = 10, .revision = 3});
    assert_string_equal(ended_after(fixture, cursor)->element[2]->str, id);

    put(fixture, (search_entry_t){id, TERMS("running"), 5, .revision = 1, .replaces = 3});
    assert_int_equal(count_with(fixture, "running"), 1);
    assert_int_equal(count_with(fixture, "over"), 0);
    assert_int_equal(ended_after(fixture, (ended_cursor_t){0})->elements, 2);
}

static void positions_rise_while_the_clock_is_behind(void **state) {
    redis_fixture_t *fixture = *state;
    const int64_t ahead = INT64_C(9000000000000000);
    redis_run(fixture, "HSET hap:{search}:state first 1 last %lld", (long long)ahead);
    for (unsigned i = 1; i <= 2; i++)
        put(fixture,
            (search_entry_t){fixture_match_id(fixture, i), TERMS("over"), 5, 9, .revision = 1});
    const redisReply *page = ended_after(fixture, (ended_cursor_t){1, ahead + 1});
    assert_int_equal(page->elements, 4);
    assert_int_equal(page->element[3]->integer, ahead + 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        REDIS_TEST(a_page_looks_at_a_bounded_number_of_the_rarest_term),
        REDIS_TEST(a_late_write_undoes_nothing),
        REDIS_TEST(an_ending_that_was_undone_is_listed_when_it_comes_again),
        REDIS_TEST(positions_rise_while_the_clock_is_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
