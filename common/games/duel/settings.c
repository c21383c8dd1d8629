#include "common/games/duel/settings.h"

#include "common/base/format.h"
#include "common/base/message.h"
#include "common/games/duel/state.h"

enum { DUEL_BOARDS_MAX = 20 };

_Static_assert((DUEL_BOARDS_MAX + DUEL_EXTRA_BOARDS_MAX) * DUEL_CALLS_MAX <= UINT16_MAX,
               "a match can count all of its turns");

const game_setting_t duel_own_settings[] = {
    {"gyul_rules", "gyulRules"},
    {"gyul_boards", "gyulBoards"},
    {0},
};

static status_t read_boards(const Hap__V1__CreateMatchRequest *request, arena_t *arena,
                            gyul_board_t **boards, problem_t *problem) {
    *boards = ARENA_ARRAY(arena, gyul_board_t, request->n_gyul_boards);
    for (size_t i = 0; i < request->n_gyul_boards; i++) {
        const Hap__V1__GyulBoard *board = request->gyul_boards[i];
        TRY_FIELD(gyul_board_parse(*boards + i, board->symbols, board->n_symbols, problem),
                  "gyulBoards[%zu]", i);
    }
    return STATUS_OK;
}

/* A rule that only the race has, or NULL. `skipTest` passes, as the duel has no test anyway. */
static const char *rule_of_race(const Hap__V1__GyulRules *rules) {
    return rules->verdicts_at_end  ? "gyulRules.verdictsAtEnd"
           : rules->window_seconds ? "gyulRules.windowSeconds"
           : rules->lock_chat      ? "gyulRules.lockChat"
                                   : NULL;
}

status_t duel_admit_settings(const entry_t *entry, Hap__V1__DecidedSettings *decided,
                             arena_t *arena, problem_t *problem) {
    const Hap__V1__CreateMatchRequest *request = entry->created->request;
    const Hap__V1__GyulRules *given = request->gyul_rules;
    if (given && rule_of_race(given))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_SETTING_NOT_IN_GAME,
                      .field = rule_of_race(given), .value = "gyul-duel");
    if (given && given->rounds > DUEL_BOARDS_MAX)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_NUMBER_OUT_OF_RANGE,
                      .field = "gyulRules.rounds", .min = 1, .max = DUEL_BOARDS_MAX);
    Hap__V1__GyulRules *rules = decided->gyul_rules = MESSAGE_NEW(arena, hap__v1__gyul_rules);
    rules->rounds = given && given->rounds ? given->rounds : DUEL_BOARDS_DEFAULT;

    unsigned boards_max = rules->rounds + DUEL_EXTRA_BOARDS_MAX;
    if (request->n_gyul_boards > boards_max)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_GYUL_CALL_TOO_MANY_BOARDS,
                      .field = "gyulBoards", .max = boards_max);
    /* A person who supplied the boards has seen them. */
    if (request->n_gyul_boards > 0 && entry->role == HAP__V1__ROLE__ROLE_USER)
        decided->rated = false;
    return read_boards(request, arena, &(gyul_board_t *){NULL}, problem);
}

status_t duel_check_settings(const entry_t *entry, arena_t *arena, void **checked,
                             problem_t *problem) {
    const Hap__V1__CreateMatchRequest *request = entry->created->request;
    const Hap__V1__DecidedSettings *decided = entry->decided->settings;
    /* The first release had no duel, so no log in its format or under its rules holds one. */
    bool is_of_first_release =
        decided->format == RECORD_FORMAT_1 || entry->created->rules_version == 1;
    if (is_of_first_release || !decided->gyul_rules || !decided->gyul_rules->rounds ||
        !decided->phase_lengths->turn)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_ENTRY_UNDECIDED, .field = "decided");
    duel_settings_t *settings = *checked = arena_alloc(arena, sizeof *settings);
    *settings = (duel_settings_t){decided->gyul_rules->rounds, request->n_gyul_boards};
    return read_boards(request, arena, &settings->boards, problem);
}

void duel_settings_view(const match_t *match, Hap__V1__Settings *settings, arena_t *arena) {
    settings->gyul_rules = MESSAGE_NEW(arena, hap__v1__gyul_rules);
    settings->gyul_rules->rounds = duel_state(match)->settings.rounds;
}
