#include "common/games/duel/settings.h"

#include "common/base/format.h"
#include "common/base/message.h"
#include "common/games/duel/state.h"
#include "common/games/gyul/supplied.h"

enum { DUEL_BOARDS_MAX = 20 };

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
    return supplied_admit(entry, boards_max, decided, arena, problem);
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
    return supplied_read(entry, arena, &settings->boards, problem);
}

void duel_settings_view(const match_t *match, Hap__V1__Settings *settings, arena_t *arena) {
    settings->gyul_rules = MESSAGE_NEW(arena, hap__v1__gyul_rules);
    settings->gyul_rules->rounds = duel_state(match)->settings.rounds;
}
