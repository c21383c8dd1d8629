/* Reporting a message, and what a moderator does about it. No export shows these commands, so they
 * change nothing that a result depends on. */
#include "common/auth/user.h"
#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/match/abuse.h"
#include "common/match/access.h"
#include "common/match/commands/handlers.h"
#include "common/match/events.h"
#include "common/match/limits.h"
#include "common/match/people.h"
#include "common/match/seats.h"
#include "common/match/text.h"

/* ReportMessage. It gives nobody an event, so nobody's numbers show it. */

/* The sender as messages and reports know them. */
static uint16_t person_of(const match_t *match, const command_t *command) {
    return command->seat == NOBODY ? 0 : match->seats[command->seat].person;
}

static bool has_reported(const match_t *match, uint16_t person, size_t message) {
    for (size_t i = 0; i < match->chat.report_count; i++) {
        const abuse_report_t *report = &match->chat.reports[i];
        if (report->reporter == person && report->message == message) return true;
    }
    return false;
}

static status_t check_report(const match_t *match, command_t *command, problem_t *problem) {
    size_t *message = COMMAND_KEEP(command, size_t);
    audience_t reporter = command->seat != NOBODY ? seat_bit(command->seat)
                          : command->entry->role == HAP__V1__ROLE__ROLE_HOST ? THE_HOST
                                                                             : SPECTATORS;
    TRY(messages_find(match, command->entry->report_message->message_id, reporter, message,
                      problem));
    command->is_repeat = has_reported(match, person_of(match, command), *message);
    return STATUS_OK;
}

static status_t admit_report(const match_t *match, command_t *command, problem_t *problem) {
    TRY(text_check_line("reason", command->entry->report_message->reason, REASON_CHARACTERS_MAX,
                        problem));
    TRY(check_report(match, command, problem));
    uint16_t person = person_of(match, command);
    if (messages_at(match, *(const size_t *)command->checked)->author == person)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_MESSAGE_IS_YOURS, .field = "messageId");
    unsigned made = 0;
    for (size_t i = 0; i < match->chat.report_count; i++)
        made += match->chat.reports[i].reporter == person;
    if (made < ABUSE_REPORTS_MAX || command->is_repeat) return STATUS_OK;
    return REFUSE(problem, STATUS_RESOURCE_EXHAUSTED, KEY_QUOTA_REPORTS, .max = ABUSE_REPORTS_MAX);
}

static void apply_report(match_t *match, const command_t *command, effects_t *effects) {
    match_chat_t *chat = &match->chat;
    size_t message = *(const size_t *)command->checked;
    chat->reports = memory_resize(chat->reports, (chat->report_count + 1) * sizeof *chat->reports);
    chat->reports[chat->report_count++] =
        (abuse_report_t){.at_ms = match->now_ms,
                         .reason = string_dup(command->entry->report_message->reason),
                         .message = message,
                         .reporter = person_of(match, command),
                         .is_closed = messages_at(match, message)->is_deleted};
    effects->marks_outbox = effects->is_news = true;
}

/* CloseReport */

static status_t check_close(const match_t *match, command_t *command, problem_t *problem) {
    uint32_t id = command->entry->close_report->report_id;
    TRY(abuse_check_id(match, id, problem));
    command->is_repeat = match->chat.reports[id - 1].is_closed;
    return STATUS_OK;
}

static void apply_close(match_t *match, const command_t *command, effects_t *effects) {
    match->chat.reports[command->entry->close_report->report_id - 1].is_closed = true;
    effects->marks_outbox = true;
}

/* DeleteMessage. The lobby takes the text out of the log afterwards. */

static status_t check_delete(const match_t *match, command_t *command, problem_t *problem) {
    size_t *message = COMMAND_KEEP(command, size_t);
    TRY(messages_find(match, command->entry->delete_message->message_id, EVERYBODY, message,
                      problem));
    command->is_repeat = messages_at(match, *message)->is_deleted;
    return STATUS_OK;
}

static void apply_delete(match_t *match, const command_t *command, effects_t *effects) {
    size_t index = *(const size_t *)command->checked;
    const chat_message_t *message = messages_at(match, index);
    messages_delete(match, index);
    for (size_t i = 0; i < match->chat.report_count; i++)
        match->chat.reports[i].is_closed |= match->chat.reports[i].message == index;
    Hap__V1__Event *event =
        EVENT(match, effects, messages_audience(match, index), "deleted", NOBODY,
              message->members ? KEY_EVENT_DELETED_PRIVATE : KEY_EVENT_DELETED);
    if (event) event->message_id = messages_id(message, effects->arena);
    effects->marks_outbox = true;
}

/* SilenceSeat. Its entry names a seat's player, the host, or by number somebody who has left: an
 * erasure replaces a name only in the entries that were made while it was in a seat. */

static bool is_former_silenced(const match_t *match, uint32_t person) {
    for (size_t i = match->former_count; i-- > 0;)
        if (match->formers[i].person == person) return match->formers[i].was_silenced;
    return false;
}

static status_t check_silence(const match_t *match, command_t *command, problem_t *problem) {
    const Hap__V1__SilenceSeatRequest *request = command->entry->silence_seat;
    uint32_t former = command->entry->former_person;
    unsigned *seat = COMMAND_KEEP(command, unsigned);
    *seat = NOBODY;
    if (!(request->host || former) || !notation_is_blank(request->player))
        TRY(seats_find(match, "player", request->player, seat, problem));
    command->is_repeat = (*seat == NOBODY || match->seats[*seat].is_silenced != request->undo) &&
                         (!former || is_former_silenced(match, former) != request->undo) &&
                         (!request->host || match->chat.is_host_silenced != request->undo);
    return STATUS_OK;
}

/* Has the entry name a user as all that they are in the match now, which may be host and player. */
static status_t aim_at_user(const match_t *match, command_t *command, const char *user_id,
                            problem_t *problem) {
    Hap__V1__SilenceSeatRequest *request = command->entry->silence_seat;
    bool is_host = strcmp(text_or_empty(match->settings.creator), user_id) == 0;
    if (request->host && !is_host)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_SILENCE_BOTH, .field = "host");
    unsigned seat = access_user_seat(match, user_id);
    request->host = is_host;
    request->player = arena_string(command->arena, seat == NOBODY ? "" : match->seats[seat].name);
    request->user_id = "";
    if (is_host || seat != NOBODY) return STATUS_OK;
    const former_t *former = people_last_exit(match, user_id);
    if (!former) return REFUSE(problem, STATUS_NOT_FOUND, KEY_SILENCE_STRANGER, .field = "userId");
    command->entry->former_person = former->person;
    return STATUS_OK;
}

static status_t aim_by_name(const match_t *match, command_t *command, problem_t *problem) {
    const Hap__V1__SilenceSeatRequest *request = command->entry->silence_seat;
    /* As it was sent, since a former player's very name counts before one that only looks alike. */
    const char *asked = message_string(command->call->request, "player");
    unsigned seat;
    const former_t *former = seats_find(match, "player", asked, &seat, NULL) == STATUS_OK
                                 ? NULL
                                 : people_last_named(match, asked);
    if (former && former->user_id && !user_is_erased(former->user_id))
        return aim_at_user(match, command, former->user_id, problem);
    if (former)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_SILENCE_NO_USER, .field = "player",
                      .player = former->name);

    TRY(seats_find(match, "player", request->player, &seat, problem));
    const seat_t *held = &match->seats[seat];
    if (held->is_bot)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_SILENCE_BOT, .field = "player",
                      .player = held->name);
    if (held->user_id && seat == access_user_seat(match, held->user_id))
        return aim_at_user(match, command, held->user_id, problem);
    if (!request->host) return STATUS_OK;
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_SILENCE_BOTH, .field = "host");
}

static status_t admit_silence(const match_t *match, command_t *command, problem_t *problem) {
    const Hap__V1__SilenceSeatRequest *request = command->entry->silence_seat;
    bool has_name = !notation_is_blank(request->player);
    if (has_name && request->user_id[0])
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_SILENCE_BOTH, .field = "userId");
    if (request->user_id[0])
        TRY(aim_at_user(match, command, seats_platform_user(request->user_id, command->arena),
                        problem));
    else if (has_name || !request->host)
        TRY(aim_by_name(match, command, problem));
    else if (match->settings.creator)
        TRY(aim_at_user(match, command, match->settings.creator, problem));
    if (!request->undo || match->chat.silences_undone < SILENCES_UNDONE_MAX) return STATUS_OK;
    return REFUSE(problem, STATUS_RESOURCE_EXHAUSTED, KEY_QUOTA_SILENCES,
                  .max = SILENCES_UNDONE_MAX);
}

/* The host gets no event, since the spectators share the host's events. */
static void apply_silence(match_t *match, const command_t *command, effects_t *effects) {
    const Hap__V1__SilenceSeatRequest *request = command->entry->silence_seat;
    unsigned seat = *(const unsigned *)command->checked;
    Hap__V1__SilenceSeatResponse *reply = effects->reply;
    if (reply) reply->changed = true;
    match->chat.silences_undone += request->undo;
    effects->keeps_duties = true;
    if (request->host) match->chat.is_host_silenced = !request->undo;
    uint32_t former = command->entry->former_person;
    for (size_t i = 0; former && i < match->former_count; i++)
        if (match->formers[i].person == former) match->formers[i].was_silenced = !request->undo;
    if (seat == NOBODY) return;
    match->seats[seat].is_silenced = !request->undo;
    EVENT(match, effects, seat_bit(seat), request->undo ? "unsilenced" : "silenced", seat,
          request->undo ? KEY_EVENT_UNSILENCED : KEY_EVENT_SILENCED);
}

enum { MODERATION = COMMAND_AFTER_END | COMMAND_PLAY };

const handler_t moderation_handlers[] = {
    {COMMAND(REPORT_MESSAGE), MODERATION | COMMAND_QUIET, check_report, apply_report, admit_report},
    {COMMAND(CLOSE_REPORT), MODERATION | COMMAND_QUIET, check_close, apply_close},
    {COMMAND(DELETE_MESSAGE), MODERATION, check_delete, apply_delete},
    {COMMAND(SILENCE_SEAT), MODERATION, check_silence, apply_silence, admit_silence},
    {0},
};
