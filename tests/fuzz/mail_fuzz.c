/* Pasted inboxes and spreadsheets, judged as each game's mail. */
#include "clients/cli/mail/decode.h"
#include "clients/cli/mail/mail.h"
#include "clients/cli/offline/scenario.h"
#include "clients/cli/offline/scenario_file.h"
#include "common/base/memory.h"
#include "tests/fuzz/fuzz.h"

/* What the input is judged with. Each has a seed, so that a run can be repeated. */
static const char *const scenarios[] = {
    "{game: 'gyul-hap', seed: 'tulip'}",
    "{seed: 'tulip', given: {phase: 'draft', players: ['Ann', 'Bob']}}",
    "{seed: 'tulip', given: {round: 3, players: ["
    "{name: 'Ann', at: 'B2', cardinals: ['SE'], moves: [1, 3], cards: ['TGW']},"
    "{name: 'Bob', at: 'E5', cardinals: ['NW'], moves: [2], cards: ['TGW']}]}}",
};

static void judge(arena_t *arena, const char *scenario, bytes_t input) {
    scenario_file_t file;
    problem_t problem;
    bytes_t json = {(const uint8_t *)scenario, strlen(scenario)};
    status_t status = scenario_file_read(&file, arena, json, &problem);
    assert(status == STATUS_OK);

    buffer_t text = {0};
    mail_t mail;
    adjudication_t output = {{.arena = arena}, &text, true, &mail, {arena}};
    mail = (mail_t){&output.warnings};
    status = mail_decode(input, &output.warnings, &mail.text, &problem);
    if (status == STATUS_OK) status = adjudicate_scenario(file.scenario, &output, &problem);
    if (fuzz_passed(status, &problem)) {
        assert(output.position && utf8_is_valid(buffer_text(&text), text.size));
    }
    for (size_t i = 0; i < output.warnings.n_items; i++)
        fuzz_assert_printable(output.warnings.items[i].text);
    buffer_fini(&text);
}

void fuzz_mail(arena_t *arena, bytes_t input) {
    for (size_t i = 0; i < COUNT_OF(scenarios); i++) judge(arena, scenarios[i], input);
}
