#include "common/match/commands/entering.h"

#include "common/base/message.h"
#include "common/match/events.h"
#include "common/match/people.h"
#include "common/match/seats.h"

status_t entering_convert(const match_t *match, const Hap__V1__EnterSubmissionRequest *request,
                          entry_t *entry, arena_t *arena, problem_t *problem) {
    if (match_is_over(match))
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_MATCH_OVER,
                      .value = match->phase->name);
    if (!match->game->entering)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_CALL_NOT_IN_GAME,
                      .value = match->game->name);
    if (entry->role == HAP__V1__ROLE__ROLE_HOST && people_host_plays(match))
        return REFUSE(problem, STATUS_PERMISSION_DENIED, KEY_ENTERED_HOST_PLAYS);
    TRY(seats_find(match, "player", request->player, &entry->seat, problem));
    const seat_t *seat = &match->seats[entry->seat];
    if (seat->is_bot)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_ENTERED_BOT, .field = "player",
                      .player = seat->name);
    entry->entered = true;
    return match->game->entering->convert(match, request, entry, arena, problem);
}

status_t entering_check_seat(const match_t *match, command_t *command, problem_t *problem) {
    const entry_t *entry = command->entry;
    if (entry->seat >= match->seat_count || match->seats[entry->seat].is_bot)
        return REFUSE(problem, STATUS_PERMISSION_DENIED, KEY_ENTRY_NO_PERSON_IN_SEAT,
                      .count = entry->seat);
    const game_entering_t *entering = match->game->entering;
    if (!entering || !entering->describe(match, entry, command->arena))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_ENTRY_UNDECIDED, .field = "entered");
    command->seat = entry->seat;
    return STATUS_OK;
}

status_t entering_admit(const match_t *match, command_t *command, problem_t *problem) {
    const handler_t *handler = command->handler;
    status_t status = handler->admit ? handler->admit(match, command, problem) : STATUS_OK;
    if (status == STATUS_OK && handler->check) status = handler->check(match, command, problem);
    if (status == STATUS_OK || match_sender_sees_all(match, command->entry)) return status;
    command->entry->not_allowed = true;
    return STATUS_OK;
}

static void apply_attempt(match_t *match, const command_t *command, effects_t *effects) {
    unsigned seat = command->seat;
    EVENT(match, effects, seat_bit(seat), "not-entered", seat, KEY_EVENT_NOT_ENTERED,
          .cause = match->game->entering->describe(match, command->entry, effects->arena));
    EVENT(match, effects, THE_HOST, "not-entered", seat, KEY_ENTERED_NOT_ALLOWED);
    effects->notified |= seat_bit(seat);
    if (!effects->reply) return;
    Hap__V1__EnterSubmissionResponse *reply = effects->reply =
        MESSAGE_NEW(effects->arena, hap__v1__enter_submission_response);
    phrases_t warnings = {.arena = effects->arena};
    PHRASES_ADD(&warnings, KEY_ENTERED_NOT_ALLOWED, .player = match->seats[seat].name);
    SET_WARNINGS(reply, warnings);
    reply->unchanged = true;
}

const handler_t entering_attempt = {.flags = COMMAND_PLAY, .apply = apply_attempt};

/* A repeated field by its name; NULL, and a count of 0, if the message has no such field. */
static void *list_in(const ProtobufCMessage *message, const char *name, size_t *count) {
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field_by_name(message->descriptor, name);
    *count = field ? *(const size_t *)((const char *)message + field->quantifier_offset) : 0;
    return field ? *(void *const *)((const char *)message + field->offset) : NULL;
}

void entering_apply(match_t *match, const command_t *command, effects_t *effects) {
    unsigned seat = command->seat;
    const game_entering_t *entering = match->game->entering;
    Hap__V1__Event *event =
        EVENT(match, effects, seat_bit(seat), "entered", seat, KEY_EVENT_ENTERED,
              .cause = entering->describe(match, command->entry, effects->arena));
    if (event && entering->complete_event)
        entering->complete_event(match, seat, event, effects->arena);
    audience_t others = match->phase->hides_progress ? THE_HOST : ~seat_bit(seat);
    EVENT(match, effects, others, "entered-for", seat, KEY_EVENT_ENTERED_FOR);
    effects->notified |= seat_bit(seat);

    const ProtobufCMessage *own_reply = effects->reply;
    if (!own_reply) return;
    Hap__V1__EnterSubmissionResponse *reply = effects->reply =
        MESSAGE_NEW(effects->arena, hap__v1__enter_submission_response);
    if (!match_sender_sees_all(match, command->entry)) return;
    reply->warnings = list_in(own_reply, "warnings", &reply->n_warnings);
    reply->warning_phrases = list_in(own_reply, "warning_phrases", &reply->n_warning_phrases);
}
