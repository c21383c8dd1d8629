/* The one table of reads, and those that need only the present state. */
#include <string.h>

#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/match/access.h"
#include "common/match/commands.h"
#include "common/match/export.h"
#include "common/match/history.h"
#include "common/match/orders.h"

static status_t read_get_view(const read_t *read) {
    Hap__V1__GetViewResponse *reply = read->reply;
    reply->view = match_view(read->match, &read->viewer, read->call->keys, read->arena);
    reply->now = timestamp_new(read->arena, read->call->now_ms);
    return STATUS_OK;
}

static status_t read_preview_order(const read_t *read) {
    return orders_preview(read->match, access_viewer_seat(read->match, &read->viewer),
                          read->request, read->arena, read->reply, read->problem);
}

static char *token_for(const read_t *read, Hap__V1__Role role, unsigned seat) {
    return access_token(read->match, role, seat, read->call->keys, read->arena);
}

static status_t read_get_links(const read_t *read) {
    Hap__V1__GetLinksResponse *reply = read->reply;
    const keys_t *keys = read->call->keys;
    for (unsigned seat = 0; seat < read->match->seat_count; seat++)
        ARENA_PUSH(read->arena, reply, seats,
                   access_to_seat(read->match, seat, false, keys, read->arena));
    reply->spectator_token = token_for(read, HAP__V1__ROLE__ROLE_SPECTATOR, NOBODY);
    reply->invitation = access_invitation(read->match, keys, read->arena);
    return STATUS_OK;
}

static status_t read_enter_match(const read_t *read) {
    Hap__V1__EnterMatchResponse *reply = read->reply;
    const match_settings_t *settings = &read->match->settings;
    const char *user_id = read->call->caller->user_id;
    unsigned seat = access_user_seat(read->match, user_id);
    bool is_host = settings->creator && strcmp(settings->creator, user_id) == 0;
    if (seat == NOBODY && !is_host && !settings->listed)
        return problem_set(
            read->problem, STATUS_PERMISSION_DENIED,
            "this match is private, and you have no seat in it; ask its host for a link");
    if (seat != NOBODY) reply->seat_token = token_for(read, HAP__V1__ROLE__ROLE_SEAT, seat);
    if (is_host) reply->host_token = token_for(read, HAP__V1__ROLE__ROLE_HOST, NOBODY);
    reply->spectator_token = token_for(read, HAP__V1__ROLE__ROLE_SPECTATOR, NOBODY);
    return STATUS_OK;
}

static status_t read_get_rules(const read_t *read) {
    Hap__V1__GetRulesResponse *reply = read->reply;
    reply->powers = power_infos(read->arena, &reply->n_powers);
    reply->spaces = space_infos(read->arena, &reply->n_spaces);
    return STATUS_OK;
}

typedef struct {
    const ProtobufCMessageDescriptor *request;
    const ProtobufCMessageDescriptor *reply;
    status_t (*answer)(const read_t *read);
    unsigned roles; /* 0 if it is about no match, and open to all. */
    bool needs_log;
} reader_t;

#define READ(name, roles, needs_log)                                                               \
    {                                                                                              \
        &hap__v1__##name##_request__descriptor, &hap__v1__##name##_response__descriptor,           \
            read_##name, roles, needs_log                                                          \
    }

static const reader_t readers[] = {
    READ(get_view, BY_VIEWER, false),   READ(preview_order, BY_SEAT, false),
    READ(get_links, BY_HOST, false),    READ(enter_match, BY_USER, false),
    READ(get_rules, 0, false),          READ(list_events, BY_VIEWER, true),
    READ(get_report, BY_VIEWER, true),  READ(get_picture, BY_VIEWER, true),
    READ(get_history, BY_VIEWER, true), READ(export, BY_VIEWER, true),
};

static const reader_t *reader_for(const ProtobufCMessageDescriptor *request) {
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        if (readers[i].request == request) return &readers[i];
    return NULL;
}

bool match_read_needs_log(const ProtobufCMessageDescriptor *request) {
    const reader_t *reader = reader_for(request);
    return reader && reader->needs_log;
}

status_t match_read(const match_t *match, const match_call_t *call, ProtobufCMessage **reply,
                    problem_t *problem) {
    const reader_t *reader = reader_for(call->request->descriptor);
    if (!reader)
        return problem_set(problem, STATUS_UNIMPLEMENTED, "%s is no read of a match",
                           call->request->descriptor->short_name);
    read_t read = {.match = match,
                   .call = call,
                   .request = call->request,
                   .reply = message_new(call->arena, reader->reply),
                   .arena = call->arena,
                   .problem = problem};
    if (reader->roles) {
        TRY(roles_check(reader->roles, call->caller->role, problem));
        TRY(match_check_exists(match, problem));
    }
    if (reader->roles & BY_VIEWER) TRY(match_viewer(match, call->caller, &read.viewer, problem));
    TRY(reader->answer(&read));
    *reply = read.reply;
    return STATUS_OK;
}
