/* The commands that move, stop or watch the clock. */
#include "common/base/message.h"
#include "common/match/clock.h"
#include "common/match/clock_rules.h"
#include "common/match/commands/handlers.h"
#include "common/match/events.h"
#include "common/match/limits.h"
#include "common/match/phase.h"
#include "common/match/turns.h"
#include "common/match/view.h"

static Google__Protobuf__Timestamp *deadline_of(const match_t *match, const effects_t *effects) {
    return timestamp_new(effects->arena, clock_deadline_ms(match, NOBODY));
}

/* How long the phase will have left once `seconds` are added at `at_ms`. */
static int64_t left_after_ms(const match_t *match, int64_t at_ms, uint32_t seconds) {
    int64_t now_ms = match->paused_ms ? match->paused_ms : at_ms;
    int64_t left_ms = match->deadline_ms > now_ms ? match->deadline_ms - now_ms : 0;
    return left_ms + (int64_t)seconds * SECOND_MS;
}

static status_t admit_more_time(const match_t *match, const command_t *command, uint32_t seconds,
                                problem_t *problem) {
    int64_t left_ms = left_after_ms(match, command->entry->at_ms, seconds);
    if (left_ms <= (int64_t)PHASE_SECONDS_MAX * SECOND_MS) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_EXTEND_TOO_FAR,
                  .max = PHASE_SECONDS_MAX / DAY_SECONDS);
}

static void extend(match_t *match, uint32_t seconds) {
    clock_set_deadline(match, clock_now_ms(match) + left_after_ms(match, match->now_ms, seconds));
}

/* ExtendPhase */

static status_t check_extend(const match_t *match, command_t *command, problem_t *problem) {
    const Hap__V1__ExtendPhaseRequest *request = command->entry->extend_phase;
    return phase_expect_named(match, request->phase, request->round, problem);
}

static status_t admit_extend(const match_t *match, command_t *command, problem_t *problem) {
    uint32_t seconds = command->entry->extend_phase->seconds;
    if (seconds < 1 || seconds > PHASE_SECONDS_MAX)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_NUMBER_OUT_OF_RANGE, .field = "seconds",
                      .min = 1, .max = PHASE_SECONDS_MAX);
    TRY(check_extend(match, command, problem));
    return admit_more_time(match, command, seconds, problem);
}

static void apply_extend(match_t *match, const command_t *command, effects_t *effects) {
    uint32_t seconds = command->entry->extend_phase->seconds;
    extend(match, seconds);
    /* The host's deadline stands, whenever the links are claimed. */
    match->is_waiting_for_claims = false;
    const char *mover = turns_player(match);
    DEADLINE_EVENT(match, effects, EVERYBODY, "extended", NOBODY,
                   mover ? KEY_EVENT_HOST_EXTENDED_TURN : KEY_EVENT_HOST_EXTENDED, .player = mover,
                   .seconds = seconds);
    Hap__V1__ExtendPhaseResponse *reply = effects->reply;
    if (reply) reply->deadline = deadline_of(match, effects);
}

/* RequestExtension */

static status_t check_extension(const match_t *match, command_t *command, problem_t *problem) {
    const Hap__V1__RequestExtensionRequest *request = command->entry->request_extension;
    TRY(phase_expect_named(match, request->phase, request->round, problem));
    if (!match->settings.correspondence)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_EXTEND_LIVE);
    if (match->phase->refuses_ready && !match->phase->takes_extensions)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_EXTEND_HOST_ONLY,
                      .phase = PHASE_LABEL(match->phase, match->round));
    if (clock_rules_extensions_left(match, command->seat) > 0) return STATUS_OK;
    unsigned used = match->seats[command->seat].extensions_used;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION,
                  used == 0   ? KEY_EXTEND_NONE
                  : used == 1 ? KEY_EXTEND_USED
                              : KEY_EXTEND_USED_ALL,
                  .count = used > 1 ? used : 0);
}

static status_t admit_extension(const match_t *match, command_t *command, problem_t *problem) {
    TRY(check_extension(match, command, problem));
    return admit_more_time(match, command, match->settings.extension_seconds, problem);
}

static void apply_extension(match_t *match, const command_t *command, effects_t *effects) {
    extend(match, match->settings.extension_seconds);
    seat_t *seat = &match->seats[command->seat];
    seat->extensions_used++;
    /* G3. Otherwise the next "ready" could close the phase, and the time would be lost. */
    if (!match_is_version_1(match) && !match->phase->refuses_ready &&
        phase_seat_is_ready(match, command->seat)) {
        seat->ready = false;
        seat->wants_time = true;
    }
    DEADLINE_EVENT(match, effects, EVERYBODY, "extended", command->seat, KEY_EVENT_PLAYER_EXTENDED,
                   .seconds = match->settings.extension_seconds);
    Hap__V1__RequestExtensionResponse *reply = effects->reply;
    if (reply) reply->deadline = deadline_of(match, effects);
}

/* PauseMatch */

static status_t check_pause(const match_t *match, command_t *command, problem_t *problem) {
    const Hap__V1__PauseMatchRequest *request = command->entry->pause_match;
    TRY(phase_expect_named(match, request->phase, request->round, problem));
    if (match->paused_ms) return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_PAUSE_TWICE);
    if (match->phase == &PHASE_OPEN)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_PAUSE_NOT_STARTED);
    return STATUS_OK;
}

static void apply_pause(match_t *match, const command_t *command, effects_t *effects) {
    (void)command;
    match->paused_ms = match->now_ms;
    EVENT(match, effects, EVERYBODY, "paused", NOBODY, KEY_EVENT_PAUSED);
    if (match->game->interrupted) match->game->interrupted(match, 0, effects);
}

/* ResumeMatch, from the host, or from the server when a pause has lasted too long. */

static status_t check_resume(const match_t *match, command_t *command, problem_t *problem) {
    const Hap__V1__ResumeMatchRequest *request = command->entry->resume_match;
    TRY(phase_expect_named(match, request->phase, request->round, problem));
    if (match->paused_ms) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_RESUME_NOT_PAUSED);
}

static void apply_resume(match_t *match, const command_t *command, effects_t *effects) {
    clock_give_back(match, 0, match->now_ms - match->paused_ms);
    match->paused_ms = 0;
    match->running_ms = match->now_ms;
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        match->seats[seat].wake_ms = WAKE_UNKNOWN;
    bool by_server = command->entry->role == HAP__V1__ROLE__ROLE_UNSPECIFIED;
    DEADLINE_EVENT(match, effects, EVERYBODY, "resumed", NOBODY,
                   by_server ? KEY_EVENT_PAUSE_RAN_OUT : KEY_EVENT_RESUMED);
    Hap__V1__ResumeMatchResponse *reply = effects->reply;
    if (reply) reply->deadline = deadline_of(match, effects);
}

/* An outage, whose time the open phase gets back. */

static status_t check_outage(const match_t *match, command_t *command, problem_t *problem) {
    const Hap__V1__Outage *outage = command->entry->outage;
    if (outage->to_ms <= command->entry->at_ms &&
        clock_lost_ms(match, outage->from_ms, outage->to_ms) > 0)
        return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_ENTRY_NO_TIME_LOST);
}

static void apply_outage(match_t *match, const command_t *command, effects_t *effects) {
    const Hap__V1__Outage *outage = command->entry->outage;
    int64_t lost_ms = clock_lost_ms(match, outage->from_ms, outage->to_ms);
    clock_give_back(match, outage->to_ms - lost_ms, lost_ms);
    clock_set_deadline(match, match->deadline_ms);
    match->running_ms = outage->to_ms;
    DEADLINE_EVENT(match, effects, EVERYBODY, "outage", NOBODY, KEY_EVENT_OUTAGE,
                   .seconds = (lost_ms + SECOND_MS - 1) / SECOND_MS);
    if (match->game->interrupted && match->phase != &PHASE_OPEN)
        match->game->interrupted(match, lost_ms, effects);
}

/* A jump of the store's clock, which the open phase follows. No time has passed for the players, so
 * the game is not interrupted. */

static status_t check_clock_stepped(const match_t *match, command_t *command, problem_t *problem) {
    (void)match;
    int64_t by_ms = command->entry->clock_stepped->by_ms;
    if (by_ms != 0 && by_ms >= -TIME_MAX_MS && by_ms <= TIME_MAX_MS) return STATUS_OK;
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_ENTRY_BAD_TIME, .field = "byMs");
}

static void apply_clock_stepped(match_t *match, const command_t *command, effects_t *effects) {
    int64_t by_ms = command->entry->clock_stepped->by_ms;
    int64_t kept_ms = clock_keeps_start(match, match->now_ms) ? match->deadline_ms : 0;
    clock_step(match, by_ms);
    if (kept_ms) {
        clock_set_deadline(match, kept_ms);
        return;
    }
    DEADLINE_EVENT(match, effects, EVERYBODY, "clock", NOBODY,
                   by_ms > 0 ? KEY_EVENT_CLOCK_FORWARD : KEY_EVENT_CLOCK_BACK,
                   .seconds = ((by_ms > 0 ? by_ms : -by_ms) + SECOND_MS / 2) / SECOND_MS);
}

/* A reminder. When it comes is the server's decision, so a replay asks only that it could come. */

static status_t check_reminded(const match_t *match, command_t *command, problem_t *problem) {
    if (!match->phase->skips_reminder && command->entry->at_ms < clock_deadline_ms(match, NOBODY))
        return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_ENTRY_NO_REMINDER_DUE);
}

static void remind(match_t *match, unsigned seat, effects_t *effects) {
    size_t count = 0;
    Hap__V1__Duty **duties = view_duties(match, seat, effects->arena, &count);
    /* Saying ready is a courtesy, of which nobody is reminded. */
    if (count > 0 && strcmp(duties[count - 1]->kind, "ready") == 0) count--;
    if (count == 0) return;
    effects->notified |= seat_bit(seat);
    phrase_t **owed = ARENA_ARRAY(effects->arena, phrase_t *, count);
    for (size_t i = 0; i < count; i++) owed[i] = view_duty_phrase(duties[i], effects->arena);
    DEADLINE_EVENT(match, effects, seat_bit(seat), "reminder", NOBODY,
                   turns_player(match) ? KEY_EVENT_REMINDER_TURN : KEY_EVENT_REMINDER,
                   .phase = PHASE_LABEL(match->phase, match->round),
                   .seconds = (match->deadline_ms - match->now_ms + SECOND_MS / 2) / SECOND_MS,
                   .parts = owed, .n_parts = count);
}

static void apply_reminded(match_t *match, const command_t *command, effects_t *effects) {
    (void)command;
    match->reminded = true;
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        if (!match->seats[seat].is_bot) remind(match, seat, effects);
}

/* The end of a seat's own time. */

static status_t check_timed_out(const match_t *match, command_t *command, problem_t *problem) {
    unsigned seat = clock_next_seat(match);
    command->not_before_ms = clock_deadline_ms(match, seat);
    if (seat != NOBODY && seat == command->entry->timed_out->seat &&
        command->entry->at_ms >= command->not_before_ms)
        return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_ENTRY_NO_TIME_OUT_DUE);
}

static void apply_timed_out(match_t *match, const command_t *command, effects_t *effects) {
    clock_stop_seat(match, command->entry->timed_out->seat);
    match->game->time_out(match, command->entry->timed_out->seat, effects);
}

const handler_t timing_handlers[] = {
    {COMMAND(EXTEND_PHASE), COMMAND_CONTROL, check_extend, apply_extend, admit_extend},
    {COMMAND(REQUEST_EXTENSION), COMMAND_TIMED, check_extension, apply_extension, admit_extension},
    {COMMAND(PAUSE_MATCH), COMMAND_CONTROL | COMMAND_TIMED, check_pause, apply_pause},
    {COMMAND(RESUME_MATCH), COMMAND_CONTROL, check_resume, apply_resume},
    {COMMAND(OUTAGE), 0, check_outage, apply_outage},
    {COMMAND(CLOCK_STEPPED), 0, check_clock_stepped, apply_clock_stepped},
    {COMMAND(REMINDED), 0, check_reminded, apply_reminded},
    {COMMAND(TIMED_OUT), COMMAND_PLAY, check_timed_out, apply_timed_out},
    {0},
};
