#include "common/match/game.h"

#include "common/base/notation.h"
#include "common/match/limits.h"

enum { GAMES_MAX = 16 };

const phase_t PHASE_OPEN = {
    .name = "open",
    .label = KEY_PHASE_OPEN,
    .is_in_lobby = true,
    .length = PHASE_LENGTH(open),
    .live_seconds = LIVE_OPEN_SECONDS,
    .correspondence_seconds = CORRESPONDENCE_OPEN_SECONDS,
    .skips_reminder = true,
    .refuses_ready = KEY_READY_NOT_STARTED,
};
const phase_t PHASE_FINISHED = {.name = "finished", .label = KEY_PHASE_END};
const phase_t PHASE_ABORTED = {.name = "aborted", .label = KEY_PHASE_END};

#define REQUIRE(member)                                                                            \
    if (!game->member) return #member

const char *game_missing_member(const game_t *game) {
    REQUIRE(name);
    REQUIRE(code);
    REQUIRE(rules_version);
    REQUIRE(seats_min);
    REQUIRE(seats_max);
    REQUIRE(quick_match_seats);
    REQUIRE(actions_max);
    REQUIRE(talk_bytes_max);
    REQUIRE(phases);
    REQUIRE(settings);
    REQUIRE(commands);
    REQUIRE(admit_settings);
    REQUIRE(check_settings);
    REQUIRE(state_new);
    REQUIRE(state_free);
    REQUIRE(state_size);
    REQUIRE(start);
    REQUIRE(close);
    REQUIRE(readiness);
    REQUIRE(bot_move);
    REQUIRE(settings_view);
    REQUIRE(public_view);
    REQUIRE(private_view);
    REQUIRE(standings);
    REQUIRE(record);
    REQUIRE(record->round_phase);
    REQUIRE(record->round_zero);
    REQUIRE(record->report);
    REQUIRE(record->history);
    REQUIRE(record->scenario);
    REQUIRE(record->checkpoint);
    REQUIRE(record->picture);
    return NULL;
}

bool game_has_turns(const game_t *game) {
    const phase_t *const *phase = game->phases;
    while (*phase && !(*phase)->has_turns) phase++;
    return *phase != NULL;
}

const game_t *game_find(const game_t *const *games, const char *name) {
    word_t word = notation_word(name);
    while (*games && strcmp((*games)->name, word.text) != 0) games++;
    return *games;
}

status_t game_parse(const game_t *const *games, const char *name, phrase_key_t refusal,
                    const game_t **game, problem_t *problem) {
    *game = game_find(games, name);
    if (*game) return STATUS_OK;
    char *names[GAMES_MAX];
    size_t count = 0;
    for (; games[count] && count < GAMES_MAX; count++) names[count] = (char *)games[count]->name;
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, refusal, .field = "game",
                  .text = excerpt(name, 40).text, .values = names, .n_values = count);
}

const phase_t *game_find_phase(const game_t *const *games, const char *name) {
    word_t word = notation_word(name);
    for (; *games; games++)
        for (const phase_t *const *phase = (*games)->phases; *phase; phase++)
            if (strcmp((*phase)->name, word.text) == 0) return *phase;
    return strcmp(word.text, PHASE_OPEN.name) == 0 ? &PHASE_OPEN : NULL;
}
