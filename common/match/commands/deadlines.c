#include "common/match/commands/deadlines.h"

#include "common/base/format.h"
#include "common/base/message.h"
#include "common/match/clock.h"
#include "common/match/commands/handlers.h"
#include "common/match/events.h"
#include "common/match/limits.h"
#include "common/match/phase.h"
#include "common/match/turns.h"

/* SetDeadline */

static status_t check_set_deadline(const match_t *match, command_t *command, problem_t *problem) {
    if (match->paused_ms) return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_DEADLINE_PAUSED);
    int64_t deadline_ms = timestamp_ms(command->entry->set_deadline->deadline);
    if (deadline_ms > command->entry->at_ms && deadline_ms <= TIME_MAX_MS) return STATUS_OK;
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_DEADLINE_NOT_AHEAD, .field = "deadline");
}

static status_t admit_set_deadline(const match_t *match, command_t *command, problem_t *problem) {
    const entry_t *entry = command->entry;
    int64_t deadline_ms = timestamp_ms(entry->set_deadline->deadline);
    bool is_earlier = deadline_ms < match->deadline_ms;
    if (!is_earlier && deadline_ms > entry->at_ms + (int64_t)PHASE_SECONDS_MAX * SECOND_MS)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_DEADLINE_TOO_FAR, .field = "deadline",
                      .max = PHASE_SECONDS_MAX / DAY_SECONDS);
    TRY(check_set_deadline(match, command, problem));
    /* Her rivals would miss the round, and could lose their seats for absence. Her close of a round
     * excuses them. */
    if (is_earlier && entry->host_seat)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_DEADLINE_EARLIER_BY_PLAYER);
    return STATUS_OK;
}

static void apply_set_deadline(match_t *match, const command_t *command, effects_t *effects) {
    int64_t deadline_ms = timestamp_ms(command->entry->set_deadline->deadline);
    /* A reminder that has gone out promised more time than there now is. */
    if (deadline_ms < match->deadline_ms) match->reminded = false;
    clock_set_deadline(match, deadline_ms);
    match->is_waiting_for_claims = false;
    int64_t seconds = (deadline_ms - match->now_ms + SECOND_MS / 2) / SECOND_MS;
    const char *mover = turns_player(match);
    DEADLINE_EVENT(match, effects, EVERYBODY, "deadline", NOBODY,
                   mover ? KEY_EVENT_DEADLINE_SET_TURN : KEY_EVENT_DEADLINE_SET, .player = mover,
                   .phase = PHASE_LABEL(match->phase, match->round), .seconds = seconds);
    Hap__V1__SetDeadlineResponse *reply = effects->reply;
    if (reply) reply->deadline = timestamp_new(effects->arena, deadline_ms);
}

/* SetClockRules */

status_t deadlines_admit_choices(clock_choices_t *choices, const game_t *game, bool correspondence,
                                 const match_call_t *call, problem_t *problem) {
    bool waits = choices->early_close_choice_case && !choices->early_close;
    if (game_has_turns(game) && (waits || choices->extensions > 0))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_SETTING_NOT_IN_GAME,
                      .field = waits ? "earlyClose" : "extensions", .value = game->name);
    if (choices->extensions > PLAYER_EXTENSIONS_MAX)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_NUMBER_OUT_OF_RANGE,
                      .field = "extensions", .min = 0, .max = PLAYER_EXTENSIONS_MAX);
    if (choices->extensions > 0 && !correspondence)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_CLOCK_RULES_LIVE_EXTENSIONS,
                      .field = "extensions", .seconds = PLAYER_EXTENSION_SECONDS);
    if (!choices->schedule) return STATUS_OK;
    if (!game->takes_schedule)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_SCHEDULE_NOT_IN_GAME,
                      .field = "schedule", .value = game->name);
    if (!correspondence)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_SCHEDULE_LIVE, .field = "schedule");
    return schedule_admit(&choices->schedule, call, problem);
}

status_t deadlines_check_choices(const clock_choices_t *choices, problem_t *problem) {
    if (choices->extensions <= UINT8_MAX) return STATUS_OK;
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_NUMBER_OUT_OF_RANGE, .field = "extensions",
                  .min = 0, .max = UINT8_MAX);
}

static status_t check_set_rules(const match_t *match, command_t *command, problem_t *problem) {
    /* Its entries have no room for a deadline, and its old readers would close its phases early. */
    if (match->settings.format == RECORD_FORMAT_1)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_CLOCK_RULES_OLD_MATCH);
    return deadlines_check_choices(command->entry->set_clock_rules, problem);
}

static status_t admit_set_rules(const match_t *match, command_t *command, problem_t *problem) {
    clock_choices_t *choices = command->entry->set_clock_rules;
    if (clock_choices_are_empty(choices))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_CLOCK_RULES_NOTHING);
    if (choices->schedule && choices->no_schedule)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_CLOCK_RULES_BOTH,
                      .field = "noSchedule");
    return deadlines_admit_choices(choices, match->game, match->settings.correspondence,
                                   command->call, problem);
}

#define RULE_EVENT(...) EVENT(match, effects, EVERYBODY, "clock-rules", NOBODY, __VA_ARGS__)

static void apply_set_rules(match_t *match, const command_t *command, effects_t *effects) {
    const clock_choices_t *choices = command->entry->set_clock_rules;
    clock_rules_change(match, choices, effects->arena);
    if (choices->schedule) {
        /* The open phase keeps the deadline that everybody has been told. */
        match->is_waiting_for_claims = false;
        const schedule_t *schedule = message_copy(effects->arena, &choices->schedule->base);
        RULE_EVENT(schedule->n_skip_days ? KEY_EVENT_SCHEDULE_SET_SKIPPING : KEY_EVENT_SCHEDULE_SET,
                   .text = schedule->at, .value = schedule->zone, .values = schedule->skip_days,
                   .n_values = schedule->n_skip_days);
        if (schedule->first_day[0])
            RULE_EVENT(KEY_EVENT_SCHEDULE_FIRST_DAY, .text = schedule->first_day);
    } else if (choices->no_schedule) {
        RULE_EVENT(KEY_EVENT_SCHEDULE_DROPPED);
    }
    if (choices->early_close_choice_case)
        RULE_EVENT(choices->early_close ? KEY_EVENT_EARLY_CLOSE_ON : KEY_EVENT_EARLY_CLOSE_OFF);
    if (choices->extensions_choice_case)
        RULE_EVENT(choices->extensions ? KEY_EVENT_EXTENSIONS_SET : KEY_EVENT_EXTENSIONS_OFF,
                   .count = choices->extensions);
    Hap__V1__SetClockRulesResponse *reply = effects->reply;
    if (reply) reply->deadline = timestamp_new(effects->arena, clock_deadline_ms(match, NOBODY));
}

const handler_t deadlines_handlers[] = {
    {COMMAND(SET_DEADLINE), COMMAND_CONTROL, check_set_deadline, apply_set_deadline,
     admit_set_deadline},
    {COMMAND(SET_CLOCK_RULES), COMMAND_CONTROL, check_set_rules, apply_set_rules, admit_set_rules},
    {0},
};
