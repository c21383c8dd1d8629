#include "common/match/clock.h"

#include <string.h>

#include "common/base/message.h"
#include "common/match/commands.h"
#include "common/match/events.h"
#include "common/match/gyul_table.h"
#include "common/match/phase.h"
#include "common/match/summary.h"
#include "common/match/text.h"

enum {
    PLAYER_EXTENSION_SECONDS = 12 * 3600,
    REMINDER_LEAD_MAX_SECONDS = 4 * 3600,
    GYUL_OUTAGE_MAX_MS = 10 * SECOND_MS,
};

int64_t clock_deadline_ms(const match_t *match) {
    return match->paused_ms ? 0 : match->deadline_ms;
}

match_clock_t match_clock(const match_t *match) {
    int64_t deadline_ms = clock_deadline_ms(match);
    return (match_clock_t){deadline_ms, deadline_ms ? match->running_ms : 0};
}

int64_t clock_pause_end_ms(const match_t *match) {
    return match->paused_ms + (int64_t)PHASE_SECONDS_MAX * SECOND_MS;
}

/* A quarter of the phase, within reason. */
static int64_t reminder_lead_ms(const match_t *match) {
    int64_t seconds = match->settings.seconds[match->phase] / 4;
    return (seconds < REMINDER_LEAD_MAX_SECONDS ? seconds : REMINDER_LEAD_MAX_SECONDS) * SECOND_MS;
}

int64_t clock_reminder_ms(const match_t *match) {
    if (match->reminded || !clock_deadline_ms(match)) return 0;
    if (match->phase == PHASE_OPEN || match->phase == PHASE_BREAK) return 0;
    int64_t lead_ms = reminder_lead_ms(match);
    return lead_ms ? match->deadline_ms - lead_ms : 0;
}

/* The time on the phase's clock, which stands still in a pause. */
static int64_t phase_now_ms(const step_t *step) {
    return step->match->paused_ms ? step->match->paused_ms : step->at_ms;
}

static void move_deadline(step_t *step, int64_t deadline_ms) {
    match_t *match = step->match;
    match->deadline_ms = deadline_ms;
    if (deadline_ms - phase_now_ms(step) > 2 * reminder_lead_ms(match)) match->reminded = false;
}

static status_t extend(step_t *step, uint32_t seconds) {
    int64_t now_ms = phase_now_ms(step);
    int64_t left_ms = step->match->deadline_ms > now_ms ? step->match->deadline_ms - now_ms : 0;
    left_ms += (int64_t)seconds * SECOND_MS;
    if (left_ms > (int64_t)PHASE_SECONDS_MAX * SECOND_MS)
        return problem_set(step->problem, STATUS_FAILED_PRECONDITION,
                           "that would put the deadline more than %d days away",
                           PHASE_SECONDS_MAX / DAY_SECONDS);
    move_deadline(step, now_ms + left_ms);
    return STATUS_OK;
}

status_t apply_extend_phase(step_t *step) {
    const Hap__V1__ExtendPhaseRequest *request = step->entry->extend_phase;
    match_t *match = step->match;
    if (request->seconds < 1 || request->seconds > PHASE_SECONDS_MAX)
        return problem_set(step->problem, STATUS_INVALID_ARGUMENT, "seconds: give 1 to %d",
                           PHASE_SECONDS_MAX);
    TRY(phase_expect_named(match, request->phase, request->round, step->problem));
    TRY(extend(step, request->seconds));
    event_tell(step, EVERYBODY, "extended", NOBODY,
               EVENT_TEXT(step, "The host added %s.", duration_text(request->seconds).text));
    Hap__V1__ExtendPhaseResponse *reply = step->reply;
    if (reply) reply->deadline = timestamp_new(step->arena, clock_deadline_ms(match));
    return STATUS_OK;
}

status_t apply_request_extension(step_t *step) {
    const Hap__V1__RequestExtensionRequest *request = step->entry->request_extension;
    match_t *match = step->match;
    TRY(phase_expect_named(match, request->phase, request->round, step->problem));
    if (!match->settings.correspondence)
        return problem_set(step->problem, STATUS_FAILED_PRECONDITION,
                           "players extend only at the correspondence pace; ask the host");
    if (match->phase == PHASE_OPEN || (match->gyul && match->phase == PHASE_ROUND))
        return problem_set(step->problem, STATUS_FAILED_PRECONDITION, "only the host can extend %s",
                           phase_text(match->phase, match->round).text);
    if (match->seats[step->seat].extension_used)
        return problem_set(step->problem, STATUS_FAILED_PRECONDITION,
                           "you have used your one extension; ask the host for more time");
    TRY(extend(step, PLAYER_EXTENSION_SECONDS));
    match->seats[step->seat].extension_used = true;
    event_tell(step, EVERYBODY, "extended", step->seat, "added 12 hours.");
    Hap__V1__RequestExtensionResponse *reply = step->reply;
    if (reply) reply->deadline = timestamp_new(step->arena, clock_deadline_ms(match));
    return STATUS_OK;
}

status_t apply_pause_match(step_t *step) {
    const Hap__V1__PauseMatchRequest *request = step->entry->pause_match;
    match_t *match = step->match;
    TRY(phase_expect_named(match, request->phase, request->round, step->problem));
    if (match->paused_ms)
        return problem_set(step->problem, STATUS_FAILED_PRECONDITION,
                           "the match is paused already");
    if (match->phase == PHASE_OPEN)
        return problem_set(step->problem, STATUS_FAILED_PRECONDITION,
                           "the match has not started; extend the open phase instead");
    match->paused_ms = step->at_ms;
    event_tell(step, EVERYBODY, "paused", NOBODY, "The host paused the match.");
    if (match->gyul && match->phase == PHASE_ROUND) gyul_table_void(step);
    return STATUS_OK;
}

status_t apply_resume_match(step_t *step) {
    const Hap__V1__ResumeMatchRequest *request = step->entry->resume_match;
    match_t *match = step->match;
    bool by_server = step->entry->role == HAP__V1__ROLE__ROLE_UNSPECIFIED;
    TRY(phase_expect_named(match, request->phase, request->round, step->problem));
    if (!match->paused_ms)
        return problem_set(step->problem, STATUS_FAILED_PRECONDITION, "the match is not paused");
    if (by_server && step->at_ms < clock_pause_end_ms(match))
        return problem_set(step->problem, STATUS_FAILED_PRECONDITION, "the pause has not run out");
    match->deadline_ms += step->at_ms - match->paused_ms;
    match->paused_ms = 0;
    match->running_ms = step->at_ms;
    event_tell(step, EVERYBODY, "resumed", NOBODY,
               by_server ? "The pause ran out." : "The host resumed the match.");
    Hap__V1__ResumeMatchResponse *reply = step->reply;
    if (reply) reply->deadline = timestamp_new(step->arena, match->deadline_ms);
    return STATUS_OK;
}

status_t apply_abort_match(step_t *step) {
    const char *reason = step->entry->abort_match->reason;
    TRY(text_check_line("reason", reason, REASON_CHARACTERS_MAX, step->problem));
    phase_end_match(step, PHASE_ABORTED,
                    notation_is_blank(reason)
                        ? "The host aborted the match."
                        : EVENT_TEXT(step, "The host aborted the match: %s", reason));
    return STATUS_OK;
}

/* The part of an outage that came after the phase's clock last started, and before its deadline
 * would have passed anyway. */
static int64_t lost_ms(const match_t *match, int64_t from_ms, int64_t to_ms) {
    if (from_ms < match->running_ms) from_ms = match->running_ms;
    return from_ms < clock_deadline_ms(match) && from_ms < to_ms ? to_ms - from_ms : 0;
}

Hap__V1__Entry *match_outage(const match_t *match, int64_t from_ms, int64_t to_ms, int64_t now_ms,
                             arena_t *arena) {
    if (lost_ms(match, from_ms, to_ms) == 0) return NULL;
    Hap__V1__Entry *entry = entry_new(match, now_ms > to_ms ? now_ms : to_ms, arena);
    entry->command_case = HAP__V1__ENTRY__COMMAND_OUTAGE;
    entry->outage = MESSAGE_NEW(arena, hap__v1__outage);
    entry->outage->from_ms = from_ms;
    entry->outage->to_ms = to_ms;
    return entry;
}

status_t apply_outage(step_t *step) {
    const Hap__V1__Outage *outage = step->entry->outage;
    match_t *match = step->match;
    int64_t lost = lost_ms(match, outage->from_ms, outage->to_ms);
    if (lost == 0 || outage->to_ms > step->at_ms)
        return problem_set(step->problem, STATUS_FAILED_PRECONDITION,
                           "that outage took no time from the open phase");
    event_tell(step, EVERYBODY, "outage", NOBODY,
               EVENT_TEXT(step, "The server was away for %s, and gives that time back.",
                          duration_text((lost + SECOND_MS - 1) / SECOND_MS).text));
    if (match->gyul && match->phase == PHASE_ROUND && lost > GYUL_OUTAGE_MAX_MS) {
        gyul_table_void(step);
        return STATUS_OK;
    }
    match->running_ms = outage->to_ms;
    move_deadline(step, match->deadline_ms + lost);
    return STATUS_OK;
}

static void remind(step_t *step, unsigned seat) {
    const match_t *match = step->match;
    size_t count = 0;
    Hap__V1__Duty **duties = match_duties(match, seat, step->arena, &count);
    /* Saying ready is a courtesy, and is listed last. */
    if (count > 0 && strcmp(duties[count - 1]->kind, "ready") == 0) count--;
    if (count == 0) return;
    int64_t seconds = (match->deadline_ms - step->at_ms + SECOND_MS / 2) / SECOND_MS;
    const char *text =
        EVENT_TEXT(step, "%s closes in %s.", phase_title(match->phase, match->round).text,
                   duration_text(seconds).text);
    for (size_t i = 0; i < count; i++) text = EVENT_TEXT(step, "%s %s", text, duties[i]->text);
    event_tell(step, seat_bit(seat), "reminder", NOBODY, text);
}

status_t apply_reminded(step_t *step) {
    match_t *match = step->match;
    int64_t due_ms = clock_reminder_ms(match);
    if (due_ms == 0 || step->at_ms < due_ms || step->at_ms >= match->deadline_ms)
        return problem_set(step->problem, STATUS_FAILED_PRECONDITION, "no reminder is due");
    match->reminded = true;
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        if (!match->seats[seat].is_bot) remind(step, seat);
    return STATUS_OK;
}
