/* Runs every file in tests/rules/cases under several seeds, and checks that every rule has a test.
 * docs/adjudicate.md describes the files. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <glob.h>
#include <regex.h>
#include <string.h>

#include "clients/cli/offline/scenario.h"
#include "common/games/hunt/rules/powers.h"
#include "common/json/json.h"
#include "common/json/json_file.h"

enum { SEEDS = 16 };

static glob_t find_files(const char *pattern) {
    glob_t files;
    assert_int_equal(glob(pattern, GLOB_BRACE, NULL, &files), 0);
    return files;
}

static json_t *load_case(const char *path) {
    json_error_t error;
    json_t *tree = json_load_file(path, JSON_REJECT_DUPLICATES, &error);
    if (!tree) fail_msg("%s:%d: %s", path, error.line, error.text);
    json_t *players = json_object_get(json_object_get(tree, "expect"), "players");
    if (!json_string_length(json_object_get(tree, "title")) ||
        !json_array_size(json_object_get(tree, "rules")) ||
        !json_array_size(json_object_get(tree, "rounds")) ||
        json_object_size(json_array_get(players, 0)) < 2) {
        fail_msg("%s: a case needs a title, rules, rounds and expectations", path);
    }
    return tree;
}

static size_t occurrences(json_t *list, json_t *item) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(list); i++)
        count += json_equal(json_array_get(list, i), item);
    return count;
}

/* Lists are equal in any order; what is missing and what is surplus both count. */
static bool is_same(json_t *wanted, json_t *got) {
    if (json_is_number(wanted)) {
        return json_is_number(got) && json_number_value(wanted) == json_number_value(got);
    }
    if (!json_is_array(wanted)) return json_equal(wanted, got);
    for (size_t i = 0; i < json_array_size(wanted); i++) {
        json_t *item = json_array_get(wanted, i);
        if (occurrences(wanted, item) != occurrences(got, item)) return false;
    }
    return json_is_array(got) && json_array_size(wanted) == json_array_size(got);
}

/* The position is written with its defaults, so an unknown field never holds. */
static bool holds(const char *field, json_t *wanted, json_t *object) {
    static const char *const counts[][2] = {
        {"cardCount", "cards"}, {"moveCount", "moves"}, {"powerCount", "powers"}};
    if (strcmp(field, "atOneOf") == 0)
        return occurrences(wanted, json_object_get(object, "at")) > 0;
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        if (strcmp(field, counts[i][0]) != 0) continue;
        json_t *list = json_object_get(object, counts[i][1]);
        return list && json_is_integer(wanted) &&
               (size_t)json_integer_value(wanted) == json_array_size(list);
    }
    return is_same(wanted, json_object_get(object, field));
}

static json_t *player_named(json_t *players, json_t *name) {
    for (size_t i = 0; i < json_array_size(players); i++) {
        json_t *player = json_array_get(players, i);
        if (json_equal(json_object_get(player, "name"), name)) return player;
    }
    return NULL;
}

/* The first field of `expect` that does not hold, or NULL. `*where` is the object that lacks it. */
static const char *first_fault(json_t *expect, json_t *object, json_t **where) {
    const char *field;
    json_t *wanted;
    json_object_foreach(expect, field, wanted) {
        *where = object;
        if (strcmp(field, "players") != 0 && !holds(field, wanted, object)) return field;
    }
    json_t *players = json_object_get(expect, "players");
    for (size_t i = 0; i < json_array_size(players); i++) {
        wanted = json_array_get(players, i);
        json_t *got =
            player_named(json_object_get(object, "players"), json_object_get(wanted, "name"));
        field = first_fault(wanted, got, where);
        if (field) return field;
    }
    return NULL;
}

static json_t *final_position(const char *path, json_t *tree, int seed) {
    arena_t arena = {0};
    Hap__V1__Scenario *scenario = NULL;
    problem_t problem;
    adjudication_t output = {{.arena = &arena}};
    status_t status =
        json_read_tree(&arena, &hap__v1__scenario__descriptor, tree, &scenario, &problem);
    if (status == STATUS_OK) {
        scenario->seed = arena_printf(&arena, "%d", seed);
        status = adjudicate_scenario(scenario, &output, &problem);
    }
    if (status != STATUS_OK) fail_msg("%s: %s", path, problem.text);
    buffer_t text = {0};
    json_write(&output.position->base, JSON_DEFAULTS, &text);
    json_t *position = json_loads(buffer_text(&text), 0, NULL);
    buffer_fini(&text);
    arena_fini(&arena);
    return position;
}

static bool passes(const char *path, json_t *tree) {
    json_t *expect = json_incref(json_object_get(tree, "expect"));
    json_object_del(tree, "expect");
    json_object_del(tree, "rules");
    const char *fault = NULL;
    for (int seed = 0; seed < SEEDS && !fault; seed++) {
        json_t *position = final_position(path, tree, seed);
        json_t *where = NULL;
        fault = first_fault(expect, position, &where);
        if (fault) {
            print_error("%s: seed %d: %s is not as expected in ", path, seed, fault);
            json_dumpf(where, stderr, 0);
            print_error("\n");
        }
        json_decref(position);
    }
    json_decref(expect);
    return !fault;
}

static void every_case_passes(void **state) {
    (void)state;
    glob_t files = find_files("tests/rules/cases/*");
    json_t *titles = json_array();
    int failed = 0;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        json_t *tree = load_case(files.gl_pathv[i]);
        json_t *title = json_object_get(tree, "title");
        if (occurrences(titles, title))
            fail_msg("%s: another case has this title", files.gl_pathv[i]);
        json_array_append(titles, title);
        failed += !passes(files.gl_pathv[i], tree);
        json_decref(tree);
    }
    json_decref(titles);
    globfree(&files);
    assert_int_equal(failed, 0);
}

static void the_runner_sees_what_is_wrong(void **state) {
    (void)state;
    static const char *const wrong[] = {
        "{\"moves\": [1]}",        "{\"moves\": [1, 2, 2]}",
        "{\"moves\": [1, 1]}",     "{\"score\": 1}",
        "{\"moveCount\": 3}",      "{\"movs\": []}",
        "{\"atOneOf\": [\"A2\"]}", "{\"players\": [{\"name\": \"nobody\"}]}",
    };
    json_t *got = json_loads("{\"at\": \"A1\", \"score\": 0, \"moves\": [2, 1]}", 0, NULL);
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        json_t *expect = json_loads(wrong[i], 0, NULL);
        json_t *where = NULL;
        assert_non_null(first_fault(expect, got, &where));
        json_decref(expect);
    }
    json_decref(got);
}

/* Adds, as keys of `ids`, the comma-separated words in the first group of every match. */
static void collect_ids(const char *file_pattern, const char *pattern, json_t *ids) {
    regex_t regex;
    assert_int_equal(regcomp(&regex, pattern, REG_EXTENDED | REG_NEWLINE), 0);
    glob_t files = find_files(file_pattern);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        buffer_t contents = {0};
        assert_int_equal(json_file_load(files.gl_pathv[i], &contents, NULL), STATUS_OK);
        regmatch_t groups[2];
        for (char *text = buffer_text(&contents); regexec(&regex, text, 2, groups, 0) == 0;
             text += groups[0].rm_eo) {
            text[groups[1].rm_eo] = '\0';
            for (char *id = strtok(text + groups[1].rm_so, ", "); id; id = strtok(NULL, ", ")) {
                json_object_set_new(ids, id, json_true());
            }
        }
        buffer_fini(&contents);
    }
    globfree(&files);
    regfree(&regex);
}

/* The ids are those in bold in the players' rules, and each power with and without "not ". A power
 * needs cases; what only a running match can show may be cited above a test instead. */
static void every_rule_has_a_test(void **state) {
    (void)state;
    json_t *ids = json_object();
    collect_ids("docs/rules-*.md", "\\*\\*([A-Z][0-9]+|K|refillDeadHand|openTomes)\\*\\*", ids);
    assert_true(json_object_size(ids) >= 60);
    json_t *tested = json_object();
    collect_ids("tests/{unit/*_test.c,rules/*_test.c,system/*.test.mjs}",
                "^ *.[*/] Rules: ([A-Za-z0-9, ]+)\\.", tested);
    for (power_set_t rest = powers_all(); rest;) {
        power_t power = powers_pop(&rest);
        char inert[32];
        snprintf(inert, sizeof inert, "not %s", power_name(power));
        json_object_set_new(ids, power_name(power), json_true());
        json_object_set_new(ids, inert, json_true());
    }
    glob_t files = find_files("tests/rules/cases/*");
    for (size_t i = 0; i < files.gl_pathc; i++) {
        json_t *tree = load_case(files.gl_pathv[i]);
        json_t *rules = json_object_get(tree, "rules");
        for (size_t j = 0; j < json_array_size(rules); j++) {
            const char *id = json_string_value(json_array_get(rules, j));
            if (!json_object_get(ids, id))
                fail_msg("%s: there is no rule %s", files.gl_pathv[i], id);
            json_object_set_new(tested, id, json_true());
        }
        json_decref(tree);
    }
    globfree(&files);
    int untested = 0;
    for (void *at = json_object_iter(ids); at; at = json_object_iter_next(ids, at)) {
        if (json_object_get(tested, json_object_iter_key(at))) continue;
        print_error("No test cites %s\n", json_object_iter_key(at));
        untested++;
    }
    json_decref(tested);
    json_decref(ids);
    assert_int_equal(untested, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_case_passes),
        cmocka_unit_test(the_runner_sees_what_is_wrong),
        cmocka_unit_test(every_rule_has_a_test),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
