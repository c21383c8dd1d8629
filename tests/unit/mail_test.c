/* Damaged mail is judged or refused in clean text, and never ends the program. */
#include <stdio.h>

#include "clients/cli/mail/decode.h"
#include "clients/cli/mail/mail.h"
#include "clients/cli/offline/scenario.h"
#include "clients/cli/offline/scenario_file.h"
#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/json/json_file.h"
#include "tests/support/sandbox.h"

enum { RUNS = 1500 };

static void load(const char *name, buffer_t *contents) {
    char path[100];
    snprintf(path, sizeof path, "docs/examples/mail/%s", name);
    assert_int_equal(json_file_load(path, contents, NULL), STATUS_OK);
}

/* Copies the sample, with a few stretches of it replaced. */
static void damage(const buffer_t *sample, random_t *random, buffer_t *out) {
    static const char *const pieces[] = {"",
                                         "\n",
                                         "\n\n",
                                         "\n  ",
                                         "\"",
                                         ",",
                                         ";",
                                         "\t",
                                         ":",
                                         " ",
                                         "0",
                                         "9:02",
                                         "\n9:03\n",
                                         "\n[9:03]\n",
                                         "24:59 PM",
                                         "31/12/99",
                                         "Today ",
                                         " GMT-14",
                                         "\xff",
                                         "결",
                                         "\033",
                                         "\nRound 9",
                                         "\nRound 0\n",
                                         "\nTiebreaker\n",
                                         "\nstart: ",
                                         "\nrounds: 1\n",
                                         "\ntest: yes\n",
                                         "\nboard\n",
                                         "\nAnn: ",
                                         " trade ",
                                         " for ",
                                         " attack=",
                                         " no-move ",
                                         "0001-01-01 ",
                                         "Round,",
                                         "\nplayers: "};
    size_t at = 0;
    for (unsigned left = 1 + random_below(random, 4); left; left--) {
        size_t kept = random_below(random, (uint32_t)(sample->size - at) + 1);
        buffer_append(out, sample->data + at, kept);
        buffer_append_text(out, pieces[random_below(random, COUNT_OF(pieces))]);
        at += kept + random_below(random, 2) * random_below(random, 12);
        if (at > sample->size) at = sample->size;
    }
    buffer_append(out, sample->data + at, sample->size - at);
}

static bool is_clean(const char *text) {
    return *text && utf8_is_valid(text, strlen(text)) && !strchr(text, '\033');
}

static bool judge(const buffer_t *text, const Hap__V1__Scenario *scenario) {
    arena_t arena = {0};
    buffer_t report = {0};
    adjudication_t output = {{.arena = &arena}, &report, true, .warnings = {&arena}};
    output.mail = &(mail_t){&output.warnings};
    output.mail->settings[SETTING_SEED] = (setting_t){"seed", {.flag = "seed"}};
    problem_t problem;
    status_t status =
        mail_decode(buffer_bytes(text), &output.warnings, &output.mail->text, &problem);
    if (status == STATUS_OK) status = adjudicate_scenario(scenario, &output, &problem);
    bool is_right = status == STATUS_OK
                        ? is_clean(buffer_text(&report))
                        : status == STATUS_INVALID_ARGUMENT && is_clean(problem.text);
    for (size_t i = 0; i < output.warnings.n_items; i++)
        is_right = is_right && is_clean(output.warnings.items[i].text);
    if (!is_right) fail_msg("%.*s", (int)text->size, text->data);
    buffer_fini(&report);
    arena_fini(&arena);
    return status == STATUS_OK;
}

static void judge_damaged(const char *name, const Hap__V1__Scenario *scenario) {
    buffer_t sample = {0};
    buffer_t text = {0};
    load(name, &sample);
    random_t random;
    sandbox_random(&random, 1);
    unsigned judged = 0;
    for (unsigned run = 0; run < RUNS; run++) {
        text.size = 0;
        damage(&sample, &random, &text);
        judged += judge(&text, scenario);
    }
    assert_in_range(judged, RUNS / 10, RUNS - 1);
    buffer_fini(&text);
    buffer_fini(&sample);
}

static void damaged_answers_are_judged_or_refused(void **state) {
    (void)state;
    Hap__V1__Scenario scenario = HAP__V1__SCENARIO__INIT;
    scenario.game = "gyul-hap";
    judge_damaged("inbox.txt", &scenario);
    judge_damaged("form.csv", &scenario);
}

static void damaged_orders_are_judged_or_refused(void **state) {
    (void)state;
    arena_t arena = {0};
    buffer_t position = {0};
    scenario_file_t file;
    load("position.json", &position);
    status_t status = scenario_file_read(&file, &arena, buffer_bytes(&position), &(problem_t){0});
    assert_int_equal(status, STATUS_OK);
    judge_damaged("orders.txt", file.scenario);
    buffer_fini(&position);
    arena_fini(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damaged_answers_are_judged_or_refused),
        cmocka_unit_test(damaged_orders_are_judged_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
