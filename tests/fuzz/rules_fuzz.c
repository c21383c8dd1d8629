/* The rules' notation, Gyul! Hap! answers, Redis URLs, and scenarios played through the engine. */
#include "clients/cli/offline/scenario.h"
#include "clients/cli/offline/scenario_file.h"
#include "common/base/match_id.h"
#include "common/base/names.h"
#include "common/games/duel/rules/call.h"
#include "common/games/games.h"
#include "common/games/gyul/rules/gyul.h"
#include "common/games/hunt/rules/hunt.h"
#include "common/store/redis_url.h"
#include "tests/fuzz/fuzz.h"

/* What was read, written out again, reads as the same answers. */
static void check_answers(const char *text) {
    gyul_answers_t answers;
    problem_t problem;
    if (!fuzz_passed(gyul_answers_parse(text, &answers, &problem), &problem)) return;
    assert(answers.count > 0 && answers.count <= GYUL_ANSWERS_MAX);
    for (size_t i = 0; i < answers.count; i++) {
        gyul_answers_t again;
        status_t status =
            gyul_answers_parse(gyul_answer_text(answers.answers[i]).text, &again, NULL);
        assert(status == STATUS_OK && again.count == 1 && again.answers[0] == answers.answers[i]);
    }
}

/* What was read is stored in a form that reads back as the same call. */
static void check_call(const char *text) {
    duel_call_t call, again;
    problem_t problem;
    if (duel_call_read_stored(text, &call)) assert(strcmp(text, duel_call_text(call).text) == 0);
    if (!fuzz_passed(duel_call_parse(text, &call, &problem), &problem)) return;
    bool is_read = duel_call_read_stored(duel_call_text(call).text, &again);
    assert(is_read && again == call);
}

void fuzz_notation(arena_t *arena, bytes_t input) {
    char *text = fuzz_text(arena, input);
    problem_t problem;
    fuzz_passed(card_parse(text, &(card_t){0}, &problem), &problem);
    fuzz_passed(face_parse(text, &(card_t){0}, &problem), &problem);
    fuzz_passed(square_parse(text, &(square_t){0}, &problem), &problem);
    fuzz_passed(direction_parse(text, &(direction_t){0}, &problem), &problem);
    fuzz_passed(cardinal_parse(text, &(cardinal_t){0}, &problem), &problem);
    fuzz_passed(power_parse(text, &(power_t){0}, &problem), &problem);
    fuzz_passed(redis_url_parse(text, &(redis_url_t){0}, &problem), &problem);
    game_find(all_games, text);
    name_t fitted;
    name_t again;
    name_fit(text, 0, fitted);
    assert(name_parse(fitted, again, NULL) == STATUS_OK && strcmp(fitted, again) == 0);
    char name[NAME_BYTES_MAX + 1];
    if (fuzz_passed(player_name_parse(text, name, &problem), &problem)) {
        assert(*name && utf8_is_valid(name, strlen(name)) && player_name_matches(name, text));
    }
    check_answers(text);
    check_call(text);
}

void fuzz_scenario(arena_t *arena, bytes_t input) {
    scenario_file_t file;
    if (scenario_file_read(&file, arena, input, &(problem_t){0}) != STATUS_OK) return;
    const Hap__V1__Scenario *scenario = file.scenario;
    buffer_t text = {0};
    adjudication_t output = {{.arena = arena}, &text, true};
    problem_t problem;
    if (fuzz_passed(adjudicate_scenario(scenario, &output, &problem), &problem)) {
        assert(output.position && utf8_is_valid(buffer_text(&text), text.size));
    }
    buffer_fini(&text);
}
