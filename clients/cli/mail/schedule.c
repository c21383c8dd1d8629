#include "clients/cli/mail/schedule.h"

#include <stdlib.h>

#include "clients/cli/mail/host_lines.h"
#include "clients/cli/mail/rounds.h"
#include "clients/cli/mail/timeline.h"

enum { MINUTES_MAX = 30 * 24 * 60 };

/* A longer round that seems to end before it starts is more likely a slip of the host's. */
#define OVERNIGHT_MAX_MS (11 * HOUR_MS)

/* Mail that spans no more than this is of one evening, even if midnight falls within it. */
#define EVENING_MS (6 * HOUR_MS)

typedef struct {
    mail_t *mail;
    timeline_t timeline;
} schedule_t;

static bool has_times(const mail_round_t *round) {
    return round->start.text[0] || round->deadline.text[0];
}

/* Mail belongs to the heading that it stands under. But where all of it was pasted under the last
 * heading, below the times of every round, it is sorted into the rounds by its time. */
static void release_from_last_heading(mail_t *mail) {
    const mail_round_t *heading = mail->n_messages ? mail->messages[0]->round : NULL;
    if (!heading) return;
    for (size_t i = 0; i < mail->n_messages; i++)
        if (mail->messages[i]->round != heading || mail->messages[i]->names_round) return;
    for (size_t i = 0; i < mail->n_rounds; i++)
        if (mail->rounds[i]->source.line > heading->source.line || !has_times(mail->rounds[i]))
            return;
    for (size_t i = 0; i < mail->n_messages; i++) mail->messages[i]->round = NULL;
}

static int compare_times(const void *one, const void *other) {
    return (*(const int64_t *)one > *(const int64_t *)other) -
           (*(const int64_t *)one < *(const int64_t *)other);
}

/* The median time of the mail that could be for the round. Only the fullest stamps are heeded:
 * those with a date, and of these the ones with AM or PM. Where they are split evenly between the
 * same hour of two days, the later day is taken. */
static int64_t usual_time(const schedule_t *schedule, const mail_round_t *round, bool *is_dated) {
    const mail_t *mail = schedule->mail;
    int64_t *times = ARENA_ARRAY(mail_arena(mail), int64_t, mail->n_messages + 1);
    size_t count = 0;
    int fullest = 0;
    for (size_t i = 0; i < mail->n_messages; i++) {
        const mail_message_t *message = mail->messages[i];
        if (!mail_is_timed(message) || (message->round && message->round != round)) continue;
        int fullness = 2 * (message->stamp.date.kind != DATE_NONE) +
                       (message->stamp.has_meridiem || schedule->timeline.mail_has_24_hours);
        if (fullness < fullest) continue;
        if (fullness > fullest) count = 0;
        fullest = fullness;
        times[count++] = timeline_literal(&schedule->timeline, &message->stamp);
    }
    *is_dated = fullest >= 2;
    qsort(times, count, sizeof *times, compare_times);
    int64_t lower_ms = times[count ? (count - 1) / 2 : 0];
    int64_t apart_ms = times[count / 2] - lower_ms + HOUR_MS;
    return apart_ms > DAY_MS && apart_ms % DAY_MS < 2 * HOUR_MS ? times[count / 2] : lower_ms;
}

/* The moment of the round's other stamp: after `known_ms` if `direction` is 1, before it if -1. */
static int64_t other_end(const timeline_t *timeline, const stamp_t *stamp, int64_t known_ms,
                         int direction) {
    int64_t time_ms =
        timeline_near(timeline, stamp, timeline->host_has_24_hours, known_ms, known_ms);
    if (stamp->date.kind || (time_ms - known_ms) * direction > 0) return time_ms;
    time_ms += direction * DAY_MS;
    return (time_ms - known_ms) * direction <= OVERNIGHT_MAX_MS ? time_ms : known_ms;
}

static status_t place_round(schedule_t *schedule, mail_round_t *round, problem_t *problem) {
    const timeline_t *timeline = &schedule->timeline;
    const stamp_t *start = &round->start;
    const stamp_t *deadline = &round->deadline;
    bool is_dated;
    int64_t usual_ms = usual_time(schedule, round, &is_dated);
    bool begins_with_start = start->text[0] && (start->date.kind || !deadline->date.kind);
    const stamp_t *first = begins_with_start ? start : deadline;
    if (first->date.kind && !is_dated)
        usual_ms += timeline_literal(timeline, first) / DAY_MS * DAY_MS;
    int64_t first_ms =
        timeline_near(timeline, first, timeline->host_has_24_hours, usual_ms, usual_ms);
    *(begins_with_start ? &round->start_ms : &round->deadline_ms) = first_ms;
    if (!start->text[0] || !deadline->text[0]) return STATUS_OK;

    if (begins_with_start) round->deadline_ms = other_end(timeline, deadline, first_ms, 1);
    if (!begins_with_start) round->start_ms = other_end(timeline, start, first_ms, -1);
    if (round->start_ms < round->deadline_ms) return STATUS_OK;
    return mail_refuse(schedule->mail, round->settings[SETTING_DEADLINE].source, problem,
                       "the deadline %s is not after the start %s; if it is on another day, give "
                       "both with their dates",
                       deadline->text, start->text);
}

/* A round that has only its start or its deadline lasts the usual time. A lone deadline sets no
 * start, though, unless the host gave a length or the rounds must be told apart by time. */
static status_t complete_round(mail_t *mail, mail_round_t *round, unsigned minutes, bool is_shared,
                               problem_t *problem) {
    const setting_t *length = round->settings[SETTING_MINUTES].text
                                  ? &round->settings[SETTING_MINUTES]
                                  : &mail->settings[SETTING_MINUTES];
    TRY(mail_number(mail, length, MINUTES_MAX, &minutes, problem));
    if (!minutes) return STATUS_OK;
    if (!round->deadline.text[0]) round->deadline_ms = round->start_ms + minutes * MINUTE_MS;
    if (!round->start.text[0] && (is_shared || length->text))
        round->start_ms = round->deadline_ms - minutes * MINUTE_MS;
    return STATUS_OK;
}

static int64_t time_in(const schedule_t *schedule, const mail_round_t *round, int64_t usual_ms,
                       const mail_message_t *message) {
    bool has_start = round->start_ms != INT64_MIN;
    bool has_deadline = round->deadline_ms != INT64_MAX;
    int64_t from_ms = has_start ? round->start_ms : has_deadline ? round->deadline_ms : usual_ms;
    return timeline_near(&schedule->timeline, &message->stamp, schedule->timeline.mail_has_24_hours,
                         from_ms, has_deadline ? round->deadline_ms : from_ms);
}

/* The round that was open when the message came, or else the last that had closed. */
static mail_round_t *round_by_time(const schedule_t *schedule, const mail_message_t *message) {
    const mail_t *mail = schedule->mail;
    mail_round_t *closed = mail->rounds[0];
    for (size_t i = 0; mail_is_timed(message) && i < mail->n_rounds; i++) {
        mail_round_t *round = mail->rounds[i];
        if (!has_times(round)) continue;
        int64_t time_ms = time_in(schedule, round, 0, message);
        if (time_ms >= round->deadline_ms) closed = round;
        if (time_ms >= round->start_ms && time_ms < round->deadline_ms) return round;
    }
    return closed;
}

static int compare_messages(const void *first, const void *second, void *is_newest_first) {
    const mail_message_t *one = *(mail_message_t *const *)first;
    const mail_message_t *other = *(mail_message_t *const *)second;
    if (one->time_ms != other->time_ms) return one->time_ms < other->time_ms ? -1 : 1;
    bool is_reversed = *(bool *)is_newest_first && mail_is_timed(one);
    return (one->line < other->line) != is_reversed ? -1 : 1;
}

/* Equal times keep the order of their lines; from the bottom, if the times only ever go back. */
static void order_messages(const schedule_t *schedule, mail_round_t *round) {
    bool goes_back = false;
    bool goes_on = false;
    int64_t usual_ms = usual_time(schedule, round, &(bool){0});
    const mail_message_t *before = NULL;
    for (size_t i = 0; i < round->n_messages; i++) {
        mail_message_t *message = round->messages[i];
        message->time_ms = INT64_MAX;
        if (!mail_is_timed(message)) continue;
        message->time_ms = time_in(schedule, round, usual_ms, message);
        goes_back |= before && message->time_ms < before->time_ms;
        goes_on |= before && message->time_ms > before->time_ms;
        before = message;
    }
    qsort_r(round->messages, round->n_messages, sizeof *round->messages, compare_messages,
            &(bool){goes_back && !goes_on});
}

static void judge_timing(mail_t *mail, const mail_round_t *round, mail_message_t *message) {
    arena_t *arena = mail_arena(mail);
    source_t source = AT_LINE(message->line);
    const char *text = quoted(arena, message->text);
    const char *name = mail_round_name(mail, round);
    if (!mail_is_timed(message) && has_times(round)) {
        message->timing = MAIL_UNTIMED;
        WARN_TO_MEND(mail->warnings, source, "%s's %s does not count, as it has no time. Add one.",
                     message->sender, text);
    } else if (!mail_is_timed(message)) {
        if (mail_is_timed(round->messages[0]))
            WARN(mail->warnings, source,
                 "%s's %s has no time, so it counts after all that have one.", message->sender,
                 text);
    } else if (message->time_ms < round->start_ms) {
        message->timing = MAIL_EARLY;
        WARN(mail->warnings, source,
             "%s's %s does not count: it came at %s, before the start of %s.", message->sender,
             text, message->stamp.text, name);
    } else if (message->time_ms >= round->deadline_ms) {
        message->timing = MAIL_LATE;
        WARN(mail->warnings, source, "%s's %s does not count: it came at %s, and is late for %s.%s",
             message->sender, text, message->stamp.text, name,
             message->time_ms == round->deadline_ms ? " Mail must come before the deadline." : "");
    }
}

/* Times without a date were put on one day, which is a guess if the mail is of several. A chat that
 * says "Yesterday" shows today's mail with no date, so that mix is of several days too. */
static void warn_of_several_days(const schedule_t *schedule, const mail_round_t *round) {
    if (!has_times(round) || round->start.date.kind || round->deadline.date.kind) return;
    int64_t due_ms = round->deadline.text[0] ? round->deadline_ms : round->start_ms;
    const mail_message_t *first = NULL, *last = NULL, *nearest = NULL;
    bool says_yesterday = false, puts_undated_on_yesterday = false;
    for (size_t i = 0; i < round->n_messages && mail_is_timed(round->messages[i]); i++) {
        const mail_message_t *message = round->messages[i];
        date_kind_t kind = message->stamp.date.kind;
        says_yesterday |= kind == DATE_YESTERDAY;
        puts_undated_on_yesterday |= !kind && message->time_ms < schedule->timeline.today * DAY_MS;
        if (!kind) continue;
        if (!first) first = nearest = message;
        if (llabs(message->time_ms - due_ms) < llabs(nearest->time_ms - due_ms)) nearest = message;
        last = message;
    }
    if (!first) return;
    bool spans_days = last->time_ms - first->time_ms > EVENING_MS &&
                      timeline_day(last->time_ms) != timeline_day(first->time_ms);
    if (!spans_days && !(says_yesterday && puts_undated_on_yesterday)) return;
    setting_key_t key = round->deadline.text[0] ? SETTING_DEADLINE : SETTING_START;
    WARN_TO_MEND(schedule->mail->warnings, round->settings[key].source,
                 "the mail for %s is of several days, and the %s has no date. It is put next to "
                 "line %u's \"%s\". Give its day, as in `Today at 9:05 PM` or `2026-03-01 21:05`.",
                 mail_round_name(schedule->mail, round), setting_name(key), nearest->line,
                 nearest->stamp.text);
}

static void warn_of_edit(mail_t *mail, const mail_message_t *message) {
    if (!message->is_edited || message->timing != MAIL_ON_TIME) return;
    WARN_TO_MEND(mail->warnings, AT_LINE(message->line),
                 "%s's %s was edited, perhaps after the deadline, and is read as it stands. To "
                 "accept that, delete the chat's note of the edit.",
                 message->sender, quoted(mail_arena(mail), message->text));
}

static void judge_round(const schedule_t *schedule, mail_round_t *round) {
    mail_t *mail = schedule->mail;
    const char *name = mail_round_name(mail, round);
    order_messages(schedule, round);
    size_t on_time = 0;
    for (size_t i = 0; i < round->n_messages; i++) {
        judge_timing(mail, round, round->messages[i]);
        warn_of_edit(mail, round->messages[i]);
        on_time += round->messages[i]->timing == MAIL_ON_TIME;
    }
    warn_of_several_days(schedule, round);
    if (round->deadline_ms == INT64_MAX && mail_is_timed(round->messages[0])) {
        WARN(mail->warnings, round->source,
             "%s has no deadline, so no mail is late. To set one, add a line such as "
             "`deadline: 9:05`.",
             name);
    }
    if (!on_time) {
        WARN_TO_MEND(
            mail->warnings, round->settings[SETTING_DEADLINE].source,
            "no mail came in time for %s. Check its times, and give them as the mail does.", name);
    }
}

static status_t place_rounds(schedule_t *schedule, unsigned minutes, problem_t *problem) {
    mail_t *mail = schedule->mail;
    const mail_message_t *loose = NULL;
    for (size_t i = mail->n_messages; i > 0 && mail->n_rounds > 1; i--)
        if (!mail->messages[i - 1]->round) loose = mail->messages[i - 1];
    for (size_t i = 0; i < mail->n_rounds; i++) {
        mail_round_t *round = mail->rounds[i];
        if (has_times(round)) {
            TRY(place_round(schedule, round, problem));
            TRY(complete_round(mail, round, minutes, loose != NULL, problem));
        } else if (loose && (i == 0 || !round->source.line)) {
            return mail_refuse(mail, AT_LINE(loose->line), problem,
                               "this mail could be for any round; put it under a heading such as "
                               "`Round 1`, or give %s its start or deadline",
                               mail_round_name(mail, round));
        }
    }
    return STATUS_OK;
}

status_t mail_schedule(mail_t *mail, size_t board_count, unsigned minutes, problem_t *problem) {
    schedule_t schedule = {mail};
    TRY(mail_list_rounds(mail, board_count, problem));
    release_from_last_heading(mail);
    TRY(timeline_init(&schedule.timeline, mail, problem));
    TRY(place_rounds(&schedule, minutes, problem));
    for (size_t i = 0; i < mail->n_messages; i++) {
        mail_message_t *message = mail->messages[i];
        if (!message->round) message->round = round_by_time(&schedule, message);
        ARENA_PUSH(mail_arena(mail), message->round, messages, message);
    }
    for (; mail->n_rounds && !mail->rounds[mail->n_rounds - 1]->n_messages; mail->n_rounds--) {
        const mail_round_t *round = mail->rounds[mail->n_rounds - 1];
        if (round->kind == ROUND_SCORED) mail->unplayed++;
    }
    for (size_t i = 0; i < mail->n_rounds; i++) {
        mail_round_t *round = mail->rounds[i];
        if (round->n_messages) {
            judge_round(&schedule, round);
        } else if (round->kind != ROUND_TEST) {
            WARN(mail->warnings, round->source, "%s has no mail.", mail_round_name(mail, round));
        }
    }
    return STATUS_OK;
}

bool mail_came_together(const mail_message_t *one, const mail_message_t *other) {
    if (!mail_is_timed(one) || !mail_is_timed(other)) return true;
    if (one->stamp.has_seconds && other->stamp.has_seconds) return one->time_ms == other->time_ms;
    const mail_message_t *coarse = one->stamp.has_seconds ? other : one;
    int64_t after_ms = (coarse == one ? other : one)->time_ms - coarse->time_ms;
    return after_ms >= 0 && after_ms < MINUTE_MS;
}
