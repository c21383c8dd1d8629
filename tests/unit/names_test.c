/* Names: what may be taken, what looks alike, what a typed name finds, and names in a report. */
#include "common/base/markdown.h"
#include "common/base/memory.h"
#include "common/base/names.h"
#include "common/base/utf8.h"
#include "tests/support/sandbox.h"

#define FAMILY "\U0001F468\u200D\U0001F469\u200D\U0001F467"
#define SCOTLAND "\U0001F3F4\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F"
/* These reorder text, so they are spelled as bytes that the compiler does not warn of. */
static const char OVERRIDE[] = {'A', '\xe2', '\x80', '\xae', 'n', 'n', 0};
static const char ISOLATE[] = {'A', '\xe2', '\x81', '\xa7', 'n', 'n', 0};

static void assert_reads_as(const char *typed, const char *expected) {
    name_t name;
    problem_t problem;
    if (name_parse(typed, name, &problem) != STATUS_OK) fail_msg("%s: %s", typed, problem.text);
    assert_string_equal(name, expected);
}

static void names_of_real_people_are_kept(void **state) {
    (void)state;
    static const char *const names[] = {"김지수",
                                        "Zoé",
                                        "Nguyễn Thị Ánh",
                                        "O’Neil",
                                        "محمد",
                                        "שָׂרָה",
                                        "น้ำผึ้ง",
                                        "ㅋㅋㅋ",
                                        "🦊",
                                        "🇰🇷",
                                        FAMILY,
                                        SCOTLAND,
                                        "\u2764\uFE0F\u200D\U0001F525",
                                        "\U0001F469\U0001F3FD\u200D\U0001F680",
                                        "1\uFE0F\u20E3",
                                        "علی\u200Cرضا",
                                        "ශ්\u200Dරී",
                                        "葛\U000E0100城",
                                        "\U0001FAE9"};
    for (size_t i = 0; i < COUNT_OF(names); i++) assert_reads_as(names[i], names[i]);
}

static void r7_names_are_normalised(void **state) {
    (void)state;
    assert_reads_as("Zoe\u0301", "Zoé");
    assert_reads_as("\u1112\u1161\u11AB", "한");
    assert_reads_as("\u2003 Ann\u00A0 \u3000Lee\n", "Ann Lee");
}

static void r7_what_is_invisible_or_reorders_text_is_refused(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"Ann\u200B", "U+200B"},
        {"\u3164", "U+3164"},
        {"\uFFA0", "U+FFA0"},
        {"\u2800", "U+2800"},
        {"A\u00ADnn", "U+00AD"},
        {"A\u200Dnn", "U+200D"},
        {"A\u200Cnn", "U+200C"},
        {"Ann\uFE0F", "U+FE0F"},
        {"Ann\U000E0061", "U+E0061"},
        {"Ann\uFEFF", "U+FEFF"},
        {"A\u2028nn", "U+2028"},
        {"Ann\u034F", "U+034F"},
        {"\u0301Ann", "U+0301"},
        {"Li\u0307", "U+0307"},
        {"\uE000", "U+E000"},
        {"🦊\u200D", "U+200D"},
        {"x\u0301\u0301", "U+0301"},
        {OVERRIDE, "U+202E"},
        {ISOLATE, "U+2067"},
        {"A\tnn", "control"},
        {"\xff", "UTF-8"},
        {"\u2003", "1 to 32"},
        {"x\u0350\u0351\u0352\u0357\u035B\u0363", "U+0363"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        name_t name;
        problem_t problem;
        assert_int_equal(name_parse(rows[i][0], name, &problem), STATUS_INVALID_ARGUMENT);
        assert_contains(problem.text, rows[i][1]);
    }
}

static void r7_names_are_compared_by_what_they_look_like(void **state) {
    (void)state;
    static const char *const alike[][2] = {{"Ann", "\u0410nn"},  {"ann", "\u0410NN"},
                                           {"Alex", "AIex"},     {"Bob", "B\u03BFb"},
                                           {"Ann", "Ａｎｎ"},    {"Ann", "𝐀𝐧𝐧"},
                                           {"ÉVA", "éva"},       {"BOB", "B0B"},
                                           {"Ann", "Ann\u200B"}, {"\u2764", "\u2764\uFE0F"},
                                           {"Zoé", "Zoe\u0301"}, {"Tom", "Torn"},
                                           {"O'Neil", "O’Neil"}, {"Bill", "\u0412ill"},
                                           {"Cy", "\u03F9y"}};
    static const char *const apart[][2] = {{"Zoe", "Zoé"},   {"Ian", "Lan"}, {"Ali", "All"},
                                           {"민수", "민서"}, {"🦊", "🐺"},  {"p1", "p10"}};
    for (size_t i = 0; i < COUNT_OF(alike); i++)
        if (!names_look_alike(alike[i][0], alike[i][1])) fail_msg("%s is apart", alike[i][1]);
    for (size_t i = 0; i < COUNT_OF(apart); i++)
        if (names_look_alike(apart[i][0], apart[i][1])) fail_msg("%s is alike", apart[i][1]);
}

static void assert_fits_as(const char *text, unsigned number, const char *expected) {
    name_t name;
    name_fit(text, number, name);
    assert_string_equal(name, expected);
}

static void r8_any_text_is_made_to_fit(void **state) {
    (void)state;
    assert_fits_as("Alexandria Ocasio-Montgomery-Smithson", 0, "Alexandria Ocasio-Montgomery-Smi");
    assert_fits_as("Alexandria Ocasio-Montgomery-Smithson", 12, "Alexandria Ocasio-Montgomery- 12");
    assert_fits_as(FAMILY FAMILY FAMILY FAMILY, 2, FAMILY FAMILY FAMILY " 2");
    assert_fits_as("Zoe\u200B\u0301 \u3164", 0, "Zoé");
    assert_fits_as("\u3164", 2, "Player 2");
}

static void a_fitted_name_is_always_accepted_unchanged(void **state) {
    (void)state;
    static const char *const pieces[] = {
        "e",      " ",      "\u0301", "\u200B", "\u200D", "\uFE0F",     "🦊",
        "\u1112", "\u1161", "\u1160", "\t",     SCOTLAND, "\U000E0067", "\uFDFA",
        "\u094D", "\u20E3", "1",      "\u0344", "i",      "\u0307",     "\xf0"};
    random_t random;
    sandbox_random(&random, 1);
    for (int run = 0; run < 3000; run++) {
        buffer_t text = {0};
        for (unsigned left = random_below(&random, 40); left > 0; left--)
            buffer_append_text(&text, pieces[random_below(&random, COUNT_OF(pieces))]);
        name_t name;
        name_fit(buffer_text(&text), run % 3, name);
        assert_reads_as(name, name);
        buffer_fini(&text);
    }
}

static void p9_a_typed_name_finds_its_player_unless_it_could_mean_two(void **state) {
    (void)state;
    char *names[] = {"José",  "",       "Zoe",       "Zoé",        "René", "Renè",
                     "Søren", "김지수", "Ann\u200B", "Zoë O’Neil", "???"};
    static const struct {
        const char *typed;
        unsigned index;
    } rows[] = {{"jose", 0}, {" JOSÉ ", 0},     {"Jose\u0301", 0}, {"zoe", 2},
                {"ZOÉ", 3},  {"renè", 5},       {"soren", 6},      {"\u1100\u1175\u11B7지수", 7},
                {"ann", 8},  {"zoe o'neil", 9}, {"ZoeONeil", 9},   {"???", 10}};
    unsigned index;
    problem_t problem;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_int_equal(name_find(names, COUNT_OF(names), "to", rows[i].typed, &index, NULL), 0);
        assert_int_equal(index, rows[i].index);
    }
    assert_int_not_equal(name_find(names, COUNT_OF(names), "to", "rene", &index, &problem), 0);
    assert_contains(problem.text, "could be René or Renè");
    static const char *const unknown[] = {"", "\u200B", "jos", "김지소", "!"};
    for (size_t i = 0; i < COUNT_OF(unknown); i++) {
        assert_int_not_equal(name_find(names, COUNT_OF(names), "to", unknown[i], &index, &problem),
                             STATUS_OK);
        assert_contains(problem.text, "the players are José, Zoe,");
    }
}

static void r9_names_stay_text_in_a_report(void **state) {
    (void)state;
    char *names[] = {"```@everyone", "**b**", "mary_jane", "# [x](y)"};
    buffer_t out = {0};
    markdown_append_report("- **b** takes SRB* from mary_jane.\n- # [x](y) waits.\n"
                           "```\n<a ```@everyone\n<b **b**\n```\n",
                           names, COUNT_OF(names), &out);
    assert_string_equal(buffer_text(&out),
                        "- ∗∗b∗∗ takes SRB* from mary_jane.\n- ♯ ［x](y) waits.\n"
                        "```\n<a ˋˋˋ＠everyone\n<b ∗∗b∗∗\n```\n");
    buffer_fini(&out);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_of_real_people_are_kept),
        cmocka_unit_test(r7_names_are_normalised),
        cmocka_unit_test(r7_what_is_invisible_or_reorders_text_is_refused),
        cmocka_unit_test(r7_names_are_compared_by_what_they_look_like),
        cmocka_unit_test(r8_any_text_is_made_to_fit),
        cmocka_unit_test(a_fitted_name_is_always_accepted_unchanged),
        cmocka_unit_test(p9_a_typed_name_finds_its_player_unless_it_could_mean_two),
        cmocka_unit_test(r9_names_stay_text_in_a_report),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
