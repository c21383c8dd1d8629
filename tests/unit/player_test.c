/* A user's public id, and erasing a user from a log. */
#include "tests/support/sandbox.h"

#include <string.h>

#include "common/auth/user.h"
#include "common/base/message.h"
#include "common/record/erase.h"
#include "common/record/users.h"

#define NAME "Zebediah"
#define ALIAS "Erased 1"
_Static_assert(sizeof NAME == sizeof ALIAS, "one can replace the other in place");

static void test_a_player_id_hides_its_key(void **state) {
    (void)state;
    arena_t arena = {0};
    keys_t keys;
    keys_t other_keys;
    keys_derive(&keys, "one secret");
    keys_derive(&other_keys, "another secret");
    player_key_t key = player_key("u:41");
    const char *id = player_id_of(&keys, key.text, &arena);
    assert_string_not_equal(id, key.text);
    assert_string_not_equal(id, player_id_of(&other_keys, key.text, &arena));

    player_key_t parsed;
    assert_int_equal(player_id_parse(&keys, id, &parsed, NULL), STATUS_OK);
    assert_string_equal(parsed.text, key.text);
    assert_int_equal(player_id_parse(&keys, id + 1, &parsed, NULL), STATUS_INVALID_ARGUMENT);
    arena_fini(&arena);
}

/* Everything that a viewer has been shown, as it must read after the erasure. */
static char *story_of(sandbox_t *sandbox, int who) {
    char *view = sandbox_json(sandbox, sandbox_view(sandbox, who));
    char *events = sandbox_json(sandbox, CALL(sandbox, who, "ListEvents", NO_FIELDS));
    char *story = arena_printf(&sandbox->arena, "%s %s", view, events);
    for (char *name; (name = strstr(story, NAME));) memcpy(name, ALIAS, sizeof ALIAS - 1);
    return story;
}

static sandbox_t *random_match(uint32_t seed) {
    sandbox_t *sandbox = sandbox_open("hap-hunt",
                                      "'seed':'%u','seats':[{'name':'ann'},{'name':'" NAME
                                      "','userId':'zed'},{'name':'cy'},"
                                      "{'bot':'greedy'}]",
                                      seed);
    random_t random;
    sandbox_random(&random, seed);
    while (!match_is_over(sandbox->match)) {
        for (int seat = ANN; seat <= CY; seat++) sandbox_play(sandbox, seat, &random);
        uint32_t round = sandbox_view(sandbox, ANN)->round;
        sandbox_try(sandbox, ANN, "AmendOrder", "'round':%u,'set':{'attack':' ZEBEDIAH'}", round);
        sandbox_try(sandbox, CY, "OfferTrade", "'round':%u,'to':'zebediah','take':{'moves':[2]}",
                    round);
        if (!match_is_over(sandbox->match)) sandbox_close(sandbox);
    }
    return sandbox;
}

static void test_an_erased_match_differs_only_in_the_name(void **state) {
    (void)state;
    for (uint32_t seed = 1; seed <= 4; seed++) {
        sandbox_t *before = random_match(seed);
        arena_t *arena = &before->arena;
        entries_t log = sandbox_log_copy(before);
        const char *id = sandbox_view(before, AS_HOST)->match_id;
        assert_false(log_erase(id, log, "u:nobody", arena));
        assert_true(log_erase(id, log, "u:zed", arena));

        log_users_t left = log_users(log, arena);
        assert_int_equal(left.n_users, 0);
        assert_true(left.revision > log_users(sandbox_log(before), arena).revision);
        sandbox_t *after = sandbox_new("hap-hunt");
        for (size_t i = 0; i < before->n_log; i++) {
            assert_null(strcasestr(sandbox_json(before, log.items[i]), NAME));
            assert_int_equal(sandbox_apply(after, log.items[i]), STATUS_OK);
        }
        for (int who = ANN; who <= CY; who++)
            assert_string_equal(story_of(after, who), story_of(before, who));
        sandbox_destroy(&after);
        sandbox_destroy(&before);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_player_id_hides_its_key),
        cmocka_unit_test(test_an_erased_match_differs_only_in_the_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
