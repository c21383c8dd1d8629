#include "common/games/gyul/settings.h"

#include "common/base/message.h"
#include "common/games/gyul/state.h"
#include "common/games/gyul/supplied.h"
#include "common/match/limits.h"

enum { GYUL_ROUNDS_DEFAULT = 3, GYUL_ROUNDS_MAX = 20 };

/* A window holds all of its rounds at once, so a replay needs a bound too. Never lower it. */
enum { WINDOW_ROUNDS_MAX = 100 };
_Static_assert((int)GYUL_ROUNDS_MAX <= (int)WINDOW_ROUNDS_MAX, "what is admitted can be replayed");

static status_t admit_window(const Hap__V1__CreateMatchRequest *request, uint32_t seconds,
                             problem_t *problem) {
    if (seconds > PHASE_SECONDS_MAX)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_SETTING_SECONDS,
                      .field = "gyulRules.windowSeconds", .max = PHASE_SECONDS_MAX,
                      .count = PHASE_SECONDS_MAX / DAY_SECONDS);
    if (!seconds || !request->replace_after_missed) return STATUS_OK;
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_GYUL_CALL_MISSED_IN_WINDOW,
                  .field = "replaceAfterMissed");
}

status_t gyul_admit_settings(const entry_t *entry, Hap__V1__DecidedSettings *decided,
                             arena_t *arena, problem_t *problem) {
    const Hap__V1__CreateMatchRequest *request = entry->created->request;
    Hap__V1__GyulRules *rules = decided->gyul_rules = MESSAGE_NEW(arena, hap__v1__gyul_rules);
    if (request->gyul_rules) *rules = *request->gyul_rules;
    if (rules->rounds > GYUL_ROUNDS_MAX)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_NUMBER_OUT_OF_RANGE,
                      .field = "gyulRules.rounds", .min = 1, .max = GYUL_ROUNDS_MAX);
    if (!rules->rounds) rules->rounds = GYUL_ROUNDS_DEFAULT;
    TRY(admit_window(request, rules->window_seconds, problem));

    unsigned boards_max = !rules->skip_test + rules->rounds + GYUL_TIEBREAKERS_MAX;
    return supplied_admit(entry, boards_max, decided, arena, problem);
}

status_t gyul_check_settings(const entry_t *entry, arena_t *arena, void **checked,
                             problem_t *problem) {
    const Hap__V1__CreateMatchRequest *request = entry->created->request;
    const Hap__V1__GyulRules *rules = entry->decided->settings->gyul_rules;
    if (!rules || !rules->rounds || (rules->window_seconds && rules->rounds > WINDOW_ROUNDS_MAX))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_ENTRY_UNDECIDED, .field = "decided");
    gyul_settings_t *settings = *checked = arena_alloc(arena, sizeof *settings);
    *settings = (gyul_settings_t){.rounds = rules->rounds,
                                  .window_seconds = rules->window_seconds,
                                  .skip_test = rules->skip_test,
                                  .verdicts_at_end = rules->verdicts_at_end,
                                  .lock_chat = rules->lock_chat,
                                  .board_count = request->n_gyul_boards};
    return supplied_read(entry, arena, &settings->boards, problem);
}

void gyul_settings_view(const match_t *match, Hap__V1__Settings *settings, arena_t *arena) {
    const gyul_settings_t *own = &gyul_state(match)->settings;
    settings->gyul_rules = MESSAGE_NEW(arena, hap__v1__gyul_rules);
    settings->gyul_rules->rounds = own->rounds;
    settings->gyul_rules->window_seconds = own->window_seconds;
    settings->gyul_rules->skip_test = own->skip_test;
    settings->gyul_rules->verdicts_at_end = own->verdicts_at_end;
    settings->gyul_rules->lock_chat = own->lock_chat;
}
