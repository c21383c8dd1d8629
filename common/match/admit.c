/* From a client's request to the entry that the log keeps. */
#include <string.h>

#include "common/base/message.h"
#include "common/games/gyul/rules/board.h"
#include "common/games/hunt/rules/game.h"
#include "common/match/access.h"
#include "common/match/commands.h"
#include "common/match/text.h"

/* The field of an Entry that holds this kind of request, or 0. */
static uint32_t field_for(const ProtobufCMessageDescriptor *request) {
    if (request == &hap__v1__create_match_request__descriptor)
        return HAP__V1__ENTRY__COMMAND_CREATED;
    for (unsigned i = 0; i < hap__v1__entry__descriptor.n_fields; i++)
        if (hap__v1__entry__descriptor.fields[i].descriptor == request)
            return hap__v1__entry__descriptor.fields[i].id;
    return 0;
}

bool match_is_command(const ProtobufCMessageDescriptor *request) {
    return field_for(request) != 0;
}

/* A shallow copy without what served only to carry the request here. */
static void *stripped(const ProtobufCMessage *request, arena_t *arena) {
    static const char *const names[] = {"match_id", "request_id", "invitation", "user_token"};
    const ProtobufCMessageDescriptor *descriptor = request->descriptor;
    ProtobufCMessage *copy = arena_copy(arena, request, descriptor->sizeof_message);
    copy->n_unknown_fields = 0;
    for (unsigned i = 0; i < descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &descriptor->fields[i];
        if (field->type != PROTOBUF_C_TYPE_STRING) continue;
        for (size_t n = 0; n < sizeof names / sizeof *names; n++)
            if (field->name[0] == names[n][0] && strcmp(field->name, names[n]) == 0)
                *(const char **)((char *)copy + field->offset) = protobuf_c_empty_string;
    }
    return copy;
}

static Hap__V1__Created *created_from(const match_t *match, const match_call_t *call,
                                      Hap__V1__CreateMatchRequest *request) {
    Hap__V1__Created *created = MESSAGE_NEW(call->arena, hap__v1__created);
    created->request = request;
    created->rules_version = match->game == GAME_HUNT ? hunt_rules_version() : GYUL_RULES_VERSION;
    created->seed =
        request->seed[0] ? request->seed : text_hex(call->entropy, MATCH_ENTROPY_SIZE, call->arena);
    request->seats = arena_copy(call->arena, request->seats, request->n_seats * sizeof(void *));
    for (size_t i = 0; i < request->n_seats; i++) {
        if (!request->seats[i]->me || !notation_is_blank(request->seats[i]->name)) continue;
        request->seats[i] = arena_copy(call->arena, request->seats[i], sizeof **request->seats);
        request->seats[i]->name = call->caller->name;
    }
    return created;
}

static status_t admit_join(const match_t *match, const match_call_t *call, Hap__V1__Entry *entry,
                           problem_t *problem) {
    const char *invitation = ((const Hap__V1__JoinMatchRequest *)call->request)->invitation;
    if (!match->settings.listed && !keys_invitation_is_valid(call->keys, match->id, invitation))
        return problem_set(problem, STATUS_PERMISSION_DENIED,
                           "this match is private; joining needs the invitation from its host");
    if (notation_is_blank(entry->join_match->name)) entry->join_match->name = call->caller->name;
    return STATUS_OK;
}

static status_t check_size(const ProtobufCMessage *request, bool is_creation, problem_t *problem) {
    size_t size = protobuf_c_message_get_packed_size(request);
    size_t size_max = is_creation ? CREATE_BYTES_MAX : COMMAND_BYTES_MAX;
    if (size <= size_max) return STATUS_OK;
    return problem_set(problem, STATUS_RESOURCE_EXHAUSTED,
                       "the request takes %zu bytes; the most for this call is %zu", size,
                       size_max);
}

status_t match_admit(const match_t *match, const match_call_t *call, Hap__V1__Entry **entry,
                     problem_t *problem) {
    const Hap__Internal__V1__Caller *caller = call->caller;
    uint32_t field = field_for(call->request->descriptor);
    bool is_creation = field == HAP__V1__ENTRY__COMMAND_CREATED;
    TRY(roles_check(command_roles(field) & ~(unsigned)(BY_SERVER | BY_BOT), caller->role, problem));
    if (!is_creation) TRY(match_check_exists(match, problem));

    Hap__V1__Entry *made = entry_new(match, call->now_ms, call->arena);
    made->role = caller->role;
    if (caller->role == HAP__V1__ROLE__ROLE_SEAT || caller->role == HAP__V1__ROLE__ROLE_CLAIM)
        TRY(access_find_seat(match, caller->seat, caller->generation, &made->seat, problem));
    if (caller->role == HAP__V1__ROLE__ROLE_USER || caller->role == HAP__V1__ROLE__ROLE_CLAIM)
        made->user_id = caller->user_id;

    void *request = stripped(call->request, call->arena);
    TRY(check_size(request, is_creation, problem));
    made->command_case = field;
    /* Every member of the union points at a message. */
    made->closed = is_creation ? created_from(match, call, request) : request;
    if (field == HAP__V1__ENTRY__COMMAND_JOIN_MATCH) TRY(admit_join(match, call, made, problem));
    TRY(command_check_quota(match, made, problem));
    *entry = made;
    return STATUS_OK;
}
