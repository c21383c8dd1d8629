#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glob.h>
#include <stdlib.h>

#include "clients/cli/base/duration.h"
#include "clients/cli/files/typed_file.h"
#include "common/base/memory.h"
#include "common/games/gyul/rules/gyul.h"
#include "common/games/hunt/rules/hunt.h"
#include "common/json/json.h"
#include "common/json/json_file.h"
#include "hap/v1/lobby.pb-c.h"
#include "hap/v1/scenario.pb-c.h"

#define SETTINGS (&hap__v1__create_match_request__descriptor)
#define SCENARIO (&hap__v1__scenario__descriptor)

static arena_t arena;

/* The message as canonical JSON, with single quotes to keep the cases below readable. */
static char *canonical(const ProtobufCMessage *message) {
    buffer_t json = {0};
    json_write(message, JSON_ONE_LINE, &json);
    char *text = arena_string(&arena, buffer_text(&json));
    buffer_fini(&json);
    for (char *at = text; (at = strchr(at, '"'));) *at = '\'';
    return text;
}

/* What the file is read as, or the problem. */
static const char *outcome(const ProtobufCMessageDescriptor *type, const char *file) {
    ProtobufCMessage *message = NULL;
    problem_t problem;
    status_t status = typed_file_parse(&arena, type, text_bytes(file), NULL, &message, &problem);
    return status == STATUS_OK ? canonical(message) : arena_string(&arena, problem.text);
}

static void check_cases(const ProtobufCMessageDescriptor *type, const char *const cases[][2],
                        size_t count) {
    for (size_t i = 0; i < count; i++) assert_string_equal(outcome(type, cases[i][0]), cases[i][1]);
}

static void settings_are_read_as_hosts_write_them(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"{'game': 'Hap Hunt'}", "{'game':'hap-hunt'}"},
        {"{'game': 'Gyul! Hap!'}", "{'game':'gyul-hap'}"},
        {"{'Game': 'gyul hap'}", "{'game':'gyul-hap'}"},
        {"{'game': 'HUNT'}", "{'game':'hap-hunt'}"},
        {"{'game': 'Hap–Hunt'}", "{'game':'hap-hunt'}"},
        {"{'game': 'Hap'}", "{'game':'Hap'}"},
        {"{'seats': ['Lee, Ann', {'name': 'Bob', 'tome': 'yes'}, '', {'bot': yes}]}",
         "{'seats':[{'name':'Lee, Ann'},{'name':'Bob','tome':true},{},{'bot':'greedy'}]}"},
        {"{'seats': [{'name': 'Lee, Ann'}]}", "{'seats':[{'name':'Lee, Ann'}]}"},
        {"{'seats': 3}", "{'seats':[{},{},{}]}"},
        {"{'seats': 'Two'}", "{'seats':[{},{}]}"},
        {"{'seats': 'Zoë'}", "{'seats':[{'name':'Zoë'}]}"},
        {"{'seats': {'name': 'Ann', 'tome': 1}}", "{'seats':[{'name':'Ann','tome':true}]}"},
        {"{'listed': 'No', 'replaceAfterMissed': 'never'}", "{}"},
        {"{'minPlayers': '2\xc2\xa0', 'phaseSeconds': '6e1', 'phaseLengths': {'round': 24.0}}",
         "{'phaseSeconds':60,'phaseLengths':{'round':24},'minPlayers':2}"},
        {"{'Rated': 'no'}", "{'unrated':true}"},
        {"{'rated': true}", "{}"},
        {"{'listed': on, 'phaseSeconds': '5 min'}", "{'phaseSeconds':300,'listed':true}"},
        {"{'Phase Lengths': {'round': 24h, 'open': '2 days', 'draft': '60'}}",
         "{'phaseLengths':{'open':172800,'draft':60,'round':86400}}"},
        {"{'round': '24h', 'phaseLengths': {'draft': 5}}",
         "{'phaseLengths':{'draft':5,'round':86400}}"},
        {"{'game': 'hunt', 'rounds': '10', 'open tomes': 'yes'}",
         "{'game':'hap-hunt','houseRules':{'rounds':10,'openTomes':true}}"},
        {"{'rounds': 2, 'game': 'gyul'}", "{'game':'gyul-hap','gyulRules':{'rounds':2}}"},
        {"{'webhook': 'https://a.example//b#c'}", "{'webhook':{'url':'https://a.example//b#c'}}"},
        {"{'board': {'at': 'A1', 'card': 'red square black'}}",
         "{'board':[{'at':'A1','card':'SRB'}]}"},
        {"{'gyulBoards': [['red star black'], {'symbols': 'gray sun, blue'}]}",
         "{'gyulBoards':[{'symbols':['star-red-black']},{'symbols':['sun-blue-grey']}]}"},
        {"{'gyulBoards': ['Red Star on Black', 'white, moon, green']}",
         "{'gyulBoards':[{'symbols':['star-red-black','moon-green-white']}]}"},
        {"{'title': 'Bonus Power 3', 'seed': 'yes'}", "{'seed':'yes','title':'Bonus Power 3'}"},
    };
    check_cases(SETTINGS, cases, COUNT_OF(cases));
}

static void scenarios_are_read_as_hosts_write_them(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"{'given': {'players': ['ann', 'bob']}}",
         "{'given':{'players':[{'name':'ann'},{'name':'bob'}]}}"},
        {"{'rounds': {'orders': {'moves': 2, 'stay': 'no', 'disable': 'Bonus Power 3'}}}",
         "{'rounds':[{'orders':[{'moves':[2],'disable':'bonus-3'}]}]}"},
        {"{'rounds': {'orders': {'moves': '1+2', 'picks': 'card 1, Power Movement 5'}}}",
         "{'rounds':[{'orders':[{'moves':[1,2],'picks':['card-1','movement-5']}]}]}"},
        {"{'given': {'players': {'cards': 'SRB black red square*', 'cardinals': 'east/north'}}}",
         "{'given':{'players':[{'cards':['SRB','SRB*'],'cardinals':['NE']}]}}"},
        {"{'given': {'players': {'cards': 'red square, TGW', 'powers': ['bonus 9', 'power']}}}",
         "{'given':{'players':[{'cards':['red square','TGW'],'powers':['bonus 9','power']}]}}"},
    };
    check_cases(SCENARIO, cases, COUNT_OF(cases));
}

static void every_power_is_known_by_its_title_in_every_field(void **state) {
    (void)state;
    static const char form[] =
        "{'given':{'players':[{'powers':['%1$s'],'disabled':[{'power':'%1$s'}],"
        "'uses':[{'power':'%1$s'}],'spoiled':['%1$s'],'barredPicks':['%1$s']}]},"
        "'rounds':[{'trades':[{'give':{'powers':['%1$s']}}],"
        "'orders':[{'disable':'%1$s','takePower':'%1$s','picks':['%1$s']}]}]}";
    size_t count = 0;
    Hap__V1__PowerInfo **powers = power_infos(&arena, &count);
    assert_true(count >= 25);
    for (size_t i = 0; i < count; i++) {
        assert_string_equal(outcome(SCENARIO, arena_printf(&arena, form, powers[i]->title)),
                            arena_printf(&arena, form, powers[i]->id));
    }
}

static void a_card_is_read_in_any_order_in_every_field(void **state) {
    (void)state;
    static const char form[] =
        "{'given':{'board':[{'card':'%1$s'}],'players':[{'cards':['%1$s'],'chosenCard':'%1$s',"
        "'arrivingCards':['%1$s'],'lastHapCards':['%1$s']}]},'rounds':[{'orders':[{'square':'%1$s',"
        "'transformFrom':'%1$s','transformTo':'%1$s','shuffle':['%1$s'],'bonusCard':'%1$s'}]}]}";
    const char *const orders[] = {"circle grey green", "green circle grey",
                                  "green grey circle", "grey circle green",
                                  "GRAY-Green-circle", "a green circle on a grey background"};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        assert_string_equal(outcome(SCENARIO, arena_printf(&arena, form, orders[i])),
                            arena_printf(&arena, form, "CGG"));
    }
}

static void what_could_mean_two_things_is_refused_with_its_line_and_a_fix(void **state) {
    (void)state;
    const char *const cases[][3] = {
        {"{\n'round': 20}", "line 2: round: 20 could", "\"rounds\": 20"},
        {"{'phaseLengths': {},\n\n'round': '1:30'}", "line 3: phaseLengths.round: \"1:30\"",
         "1h30m"},
        {"{/*\n*/ 'phaseSeconds': '1h30'}", "line 2: phaseSeconds: \"1h30\"", "its unit"},
        {"{'phaseLengths': {'Round': 5},\n'round': '1h'}", "line 2: round:", "given twice"},
        {"{'seats': 2,\n'Tome': 'yes'}", "line 2: tome:", "belongs to one seat"},
        {"{'unrated': true,\n'rated': 'yes'}", "line 2: rated:", "leave out"},
        {"{\n'seats': 'Ann, Bob'}", "line 2: seats: \"Ann, Bob\"", "[\"Ann\", \"Bob\"]"},
        {"{\n'seats': ['Ann, Bob, Cy']}", "line 2: seats: \"Ann, Bob, Cy\"", "its own quotes"},
        {"{\n'Players': ['Ann', 'Bob']}", "line 2: Players:", "did you mean \"seats\""},
        {"{\n'round': '24시간'}", "line 2: phaseLengths.round: \"24시간\"", "90s"},
        {"{\n'draft': 1.5}", "line 2: phaseLengths.draft: \"1.5\"", "90s"},
        {"{\n'draft': -5}", "line 2: phaseLengths.draft: \"-5\"", "90s"},
        {"game: Hap Hunt\nseats: 2", "line 1: the file is", "{\"game\": \"Hap Hunt\""},
        {"{\n'seats': '4 players'}", "line 2: seats: \"4 players\"", "Write a list"},
        {"{'seats': ['Ann',\n'Greedy']}", "line 2: seats[1]: \"Greedy\"", "{\"bot\": \"greedy\"}"},
        {"{'seats': ['Ann',\n2]}", "line 2: seats[1]: \"2\"", "{} for a free seat"},
        {"{\n'seats': 999999999}", "line 2: seats: 999999999", "more than 50"},
        {"{'seats':\n{'name': 'Ann',\n'tome': 'maybe'}}", "line 3: seats[0].tome:", "true or"},
        {"{'game': 'hunt',\n'rounds': '24h'}", "line 2: houseRules.rounds:", "whole number"},
        {"{'rounds': 'twelve'}", "line 1: houseRules.rounds: \"twelve\"", "in digits"},
        {"{'minPlayers': -2}", "line 1: minPlayers: \"-2\"", "no sign"},
        {"{'minPlayers': 5000000000}", "line 1: minPlayers: \"5000000000\"", "too large"},
        {"{'replaceAfterMissed': 'yes'}", "line 1: replaceAfterMissed: \"yes\"", "missed rounds"},
        {"{'replaceAfterMissed': true}", "line 1: replaceAfterMissed: this", "\"never\""},
        {"{'round': 0}", "line 1: round: 0 has no unit", "\"90s\""},
        {"{'round': 1.5}", "line 1: round: 1.5 has no unit", "\"90s\""},
        {"{'round': '300'}", "line 1: round: 300 has no unit", "\"90s\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *found = outcome(SETTINGS, cases[i][0]);
        if (strstr(found, cases[i][1]) != found || !strstr(found, cases[i][2]))
            fail_msg("case %zu gave: %s", i, found);
    }
}

static void lengths_of_time_are_read_and_said(void **state) {
    (void)state;
    const struct {
        const char *text;
        uint32_t seconds;
        const char *said;
    } cases[] = {{"90", 90, "90 seconds"},
                 {"1 sec", 1, "1 second"},
                 {"5 mins.", 300, "5 minutes"},
                 {"1h30m", 5400, "90 minutes"},
                 {"1.5 Hours", 5400, "90 minutes"},
                 {"24\xc2\xa0hrs", 86400, "24 hours"},
                 {"2 days, 1 hour and 1 s", 176401, "2 days 1 hour 1 second"},
                 {"1 week", 604800, "7 days"}};
    uint32_t seconds = 0;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(duration_parse(cases[i].text, &seconds, NULL), STATUS_OK);
        assert_int_equal(seconds, cases[i].seconds);
        assert_string_equal(duration_text(&arena, seconds), cases[i].said);
    }
    const char *const refused[] = {"",        "h",    "0s",        "0.5s", "500ms",
                                   "1 month", "1,5h", "1.000 s",   "1h30", "-1h",
                                   "1 2 min", "1:30", "999999999w"};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        if (duration_parse(refused[i], &seconds, NULL) == STATUS_OK) fail_msg("%s", refused[i]);
    }
}

static void nothing_in_a_strict_file_is_rewritten(void **state) {
    (void)state;
    static const char *const skipped[] = {"rules", "expect", NULL};
    glob_t files;
    assert_int_equal(glob("tests/rules/cases/*.json", 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        buffer_t contents = {0};
        assert_int_equal(json_file_load(files.gl_pathv[i], &contents, NULL), STATUS_OK);
        json_t *tree = NULL;
        assert_int_equal(json_parse(buffer_bytes(&contents), &tree, NULL), STATUS_OK);
        for (const char *const *key = skipped; *key; key++) json_object_del(tree, *key);
        ProtobufCMessage *strict = NULL, *typed = NULL;
        assert_int_equal(json_file_read_tree(&arena, SCENARIO, buffer_bytes(&contents),
                                             JSON_FILE_TRIMMED, tree, &strict, NULL),
                         STATUS_OK);
        assert_int_equal(
            typed_file_parse(&arena, SCENARIO, buffer_bytes(&contents), skipped, &typed, NULL),
            STATUS_OK);
        assert_string_equal(canonical(typed), canonical(strict));
        json_decref(tree);
        buffer_fini(&contents);
    }
    globfree(&files);
}

static void a_damaged_file_is_read_or_refused_at_one_of_its_lines(void **state) {
    (void)state;
    static const char *const pieces[] = {"\"", "'",  "“", "”", "\\",  ",",    ":",
                                         "[",  "]",  "{", "}", "/*",  "*/",   "//",
                                         "#",  "\n", " ", "7", "yes", "\xe2", ""};
    buffer_t sample = {0};
    assert_int_equal(json_file_load("docs/examples/hunt-by-hand.json", &sample, NULL), STATUS_OK);
    unsigned read = 0, refused = 0;
    for (unsigned seed = 1; seed <= 5000; seed++) {
        arena_reset(&arena);
        unsigned draws = seed;
        char *file = buffer_text(&sample);
        for (unsigned edit = 0; edit <= seed % 3; edit++) {
            int at = rand_r(&draws) % ((int)strlen(file) - 1);
            const char *piece = pieces[(size_t)rand_r(&draws) % COUNT_OF(pieces)];
            file =
                arena_printf(&arena, "%.*s%s%s", at, file, piece, file + at + rand_r(&draws) % 3);
        }
        const char *found = outcome(SETTINGS, file);
        read += *found == '{';
        if (*found == '{') continue;
        refused++;
        unsigned long lines = 1;
        for (const char *at = file; *at; at++) lines += *at == '\n';
        unsigned long line = strncmp(found, "line ", 5) == 0 ? strtoul(found + 5, NULL, 10) : 0;
        if (line < 1 || line > lines) fail_msg("seed %u gave: %s", seed, found);
    }
    assert_true(read > 500 && refused > 500);
    buffer_fini(&sample);
}

/* Stored matches are replayed through these parsers, so what they take must not grow. */
static void the_rules_take_only_their_own_notation(void **state) {
    (void)state;
    const char *const powers[] = {"Bonus Power 3", "bonus 3", "bonus3", "Lucky card"};
    for (size_t i = 0; i < COUNT_OF(powers); i++)
        assert_int_not_equal(power_parse(powers[i], &(power_t){0}, NULL), STATUS_OK);
    assert_int_not_equal(card_parse("red square black", &(card_t){0}, NULL), STATUS_OK);
    assert_int_not_equal(cardinal_parse("EN", &(cardinal_t){0}, NULL), STATUS_OK);
    char *symbols[GYUL_SYMBOLS];
    for (int i = 0; i < GYUL_SYMBOLS; i++) symbols[i] = gyul_symbol_name((card_t)i);
    assert_int_equal(gyul_board_parse(&(gyul_board_t){0}, symbols, GYUL_SYMBOLS, NULL), STATUS_OK);
    symbols[0] = "red star black";
    assert_int_not_equal(gyul_board_parse(&(gyul_board_t){0}, symbols, GYUL_SYMBOLS, NULL),
                         STATUS_OK);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(settings_are_read_as_hosts_write_them),
        cmocka_unit_test(scenarios_are_read_as_hosts_write_them),
        cmocka_unit_test(every_power_is_known_by_its_title_in_every_field),
        cmocka_unit_test(a_card_is_read_in_any_order_in_every_field),
        cmocka_unit_test(what_could_mean_two_things_is_refused_with_its_line_and_a_fix),
        cmocka_unit_test(lengths_of_time_are_read_and_said),
        cmocka_unit_test(nothing_in_a_strict_file_is_rewritten),
        cmocka_unit_test(a_damaged_file_is_read_or_refused_at_one_of_its_lines),
        cmocka_unit_test(the_rules_take_only_their_own_notation),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    arena_fini(&arena);
    return failed;
}
