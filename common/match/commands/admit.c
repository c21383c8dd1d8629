#include "common/match/commands/admit.h"

#include "common/base/message.h"
#include "common/match/access.h"
#include "common/match/commands/banning.h"
#include "common/match/commands/blocking.h"
#include "common/match/commands/dispatch.h"
#include "common/match/commands/entering.h"
#include "common/match/commands/naming.h"
#include "common/match/commands/quota.h"
#include "common/match/controls.h"
#include "common/match/limits.h"
#include "common/match/phase.h"
#include "common/match/seats.h"
#include "common/match/talk.h"

/* A shallow copy, without the fields that served only to get the request here. */
static void *without_credentials(const ProtobufCMessage *request, const method_spec_t *spec,
                                 arena_t *arena) {
    const ProtobufCMessageDescriptor *type = request->descriptor;
    ProtobufCMessage *copy = arena_copy(arena, request, type->sizeof_message);
    copy->n_unknown_fields = 0;
    for (const ProtobufCFieldDescriptor *field = type->fields;
         field < type->fields + type->n_fields; field++)
        if (field->id < 64 && (spec->unstored_fields >> field->id & 1))
            *(const char **)((char *)copy + field->offset) = protobuf_c_empty_string;
    return copy;
}

/* Checks the step that a request may name, and takes it out, since the log need not keep it. A
 * match that is over has a plainer refusal of its own. */
static status_t take_step(const match_t *match, ProtobufCMessage *request, problem_t *problem) {
    uint32_t *step = message_number(request, "step");
    if (!step) return STATUS_OK;
    if (*step && *step != match_step(match) && !match_is_over(match))
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_CALL_OLD_STEP,
                      .phase = PHASE_LABEL(match->phase, match->round));
    *step = 0;
    return STATUS_OK;
}

static status_t check_size(const ProtobufCMessage *request, size_t size_max, problem_t *problem) {
    size_t size = protobuf_c_message_get_packed_size(request);
    if (size <= size_max) return STATUS_OK;
    return REFUSE(problem, STATUS_RESOURCE_EXHAUSTED, KEY_CALL_TOO_LARGE, .count = size,
                  .max = size_max);
}

/* It comes before the other checks, whose refusals would tell a stranger how the match stands. A
 * user whom the API key seats is logged as if they had joined by themselves. */
static status_t admit_newcomer(const match_t *match, const match_call_t *call, entry_t *entry,
                               problem_t *problem) {
    TRY(seats_user_of_call(call, (const char **)&entry->user_id, problem));
    entry->role = HAP__V1__ROLE__ROLE_USER;
    if (call->caller->role == HAP__V1__ROLE__ROLE_PLATFORM) return STATUS_OK;
    const char *invitation = ((const Hap__V1__JoinMatchRequest *)call->request)->invitation;
    if (match->settings.listed || keys_invitation_is_valid(call->keys, match->id, invitation))
        return STATUS_OK;
    return REFUSE(problem, STATUS_PERMISSION_DENIED, KEY_JOIN_PRIVATE);
}

status_t match_admit_entry(const match_t *match, command_t *command, problem_t *problem) {
    TRY(quota_check(match, command->entry, problem));
    TRY(match_dispatch(match, command, problem));
    TRY(talk_admit_writing(match, command, problem));
    if (command->handler->flags & COMMAND_CONTROL) TRY(controls_admit(match, command, problem));
    if (command->entry->entered) return entering_admit(match, command, problem);
    return command->handler->admit ? command->handler->admit(match, command, problem) : STATUS_OK;
}

status_t match_admit(const match_t *match, const match_call_t *call, entry_t **entry,
                     problem_t *problem) {
    const Hap__Internal__V1__Caller *caller = call->caller;
    const method_spec_t *spec = method_of_request(call->request->descriptor);
    bool is_creation = spec->command == COMMAND(CREATED);
    TRY(access_check_role(spec->roles & BY_TOKEN, caller->role, problem));
    if (!is_creation) TRY(match_check_exists(match, problem));

    entry_t *made = match_new_entry(match, call->now_ms, call->arena);
    made->role = caller->role;
    unsigned sender = sender_of(caller->role);
    if (sender & (BY_SEAT | BY_CLAIM))
        TRY(access_find_seat(match, caller->seat, caller->generation, &made->seat, problem));
    if (sender & BY_HOST) TRY(access_find_viewer(match, caller, &(viewer_t){0}, problem));
    if (caller->role == HAP__V1__ROLE__ROLE_HOST) made->cohost = caller->seat;
    if (sender & (BY_USER | BY_CLAIM)) made->user_id = caller->user_id;

    const ProtobufCMessage *named = call->request;
    if (!is_creation && (spec->holds & 1U << HAP__V1__HOLDS__HOLDS_PLAYER_NAME))
        TRY(naming_resolve(match, &named, call->arena, problem));
    void *request = without_credentials(named, spec, call->arena);
    TRY(take_step(match, request, problem));
    TRY(check_size(request, is_creation ? CREATE_BYTES_MAX : COMMAND_BYTES_MAX, problem));
    made->command_case = spec->command;
    if (is_creation) {
        made->created = MESSAGE_NEW(call->arena, hap__v1__created);
        made->created->request = request;
    } else if (spec->request == &hap__v1__enter_submission_request__descriptor) {
        TRY(entering_convert(match, request, made, call->arena, problem));
    } else {
        made->closed = request; /* Every member of the union points at a message. */
    }
    if (spec->command == COMMAND(JOIN_MATCH)) TRY(admit_newcomer(match, call, made, problem));
    *entry = made;
    TRY(banning_admit(match, made, call, problem));
    TRY(match_admit_entry(match, &(command_t){made, call->arena, call}, problem));
    return blocking_admit(match, made, call, problem);
}
