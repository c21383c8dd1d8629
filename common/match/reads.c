#include "common/match/reads.h"

#include "common/auth/token.h"
#include "common/base/message.h"
#include "common/match/abuse.h"
#include "common/match/access.h"
#include "common/match/cohosts.h"
#include "common/match/commands/admit.h"
#include "common/match/commands/dispatch.h"
#include "common/match/commands/naming.h"
#include "common/match/people.h"
#include "common/match/phase.h"
#include "common/match/seats.h"
#include "common/match/view.h"

static status_t get_view(const read_t *read, problem_t *problem) {
    (void)problem;
    Hap__V1__GetViewResponse *reply = read->reply;
    reply->view = view_whole(read->match, &read->viewer, read->call->keys, read->arena);
    reply->now = timestamp_new(read->arena, read->call->now_ms);
    return STATUS_OK;
}

static char *token_for(const read_t *read, Hap__V1__Role role, unsigned seat) {
    return access_token(read->match, role, seat, read->call->keys, read->arena);
}

static void list_cohosts(const read_t *read, Hap__V1__GetLinksResponse *reply) {
    const match_t *match = read->match;
    uint32_t own = access_cohost(&read->viewer);
    for (uint32_t number = 1; number <= cohosts_count(match); number++) {
        const cohost_t *cohost = cohosts_find(match, number);
        if (!cohost || (own && own != number)) continue;
        Hap__V1__CohostAccess *access = MESSAGE_NEW(read->arena, hap__v1__cohost_access);
        access->name = (char *)cohost->name;
        access->token =
            token_for_match(read->arena, read->call->keys, HAP__V1__ROLE__ROLE_HOST, match->id,
                            number, cohosts_generation(match, cohost), match->created_ms);
        ARENA_PUSH(read->arena, reply, cohosts, access);
    }
}

static status_t get_links(const read_t *read, problem_t *problem) {
    (void)problem;
    Hap__V1__GetLinksResponse *reply = read->reply;
    const keys_t *keys = read->call->keys;
    for (unsigned seat = 0; seat < read->match->seat_count; seat++)
        ARENA_PUSH(read->arena, reply, seats,
                   access_to_seat(read->match, seat, false, keys, read->arena));
    reply->spectator_token = token_for(read, HAP__V1__ROLE__ROLE_SPECTATOR, NOBODY);
    if (!access_cohost(&read->viewer))
        reply->host_token = token_for(read, HAP__V1__ROLE__ROLE_HOST, NOBODY);
    list_cohosts(read, reply);
    reply->invitation = access_invitation(read->match, keys, read->arena);
    return STATUS_OK;
}

static status_t enter_match(const read_t *read, problem_t *problem) {
    Hap__V1__EnterMatchResponse *reply = read->reply;
    const match_settings_t *settings = &read->match->settings;
    const char *user_id;
    TRY(seats_user_of_call(read->call, &user_id, problem));
    unsigned seat = access_user_seat(read->match, user_id);
    bool is_host = settings->creator && strcmp(settings->creator, user_id) == 0;
    const former_t *former = people_last_exit(read->match, user_id);
    if (seat == NOBODY && !is_host && !settings->listed && !(former && former->has_played))
        return read->call->caller->role == HAP__V1__ROLE__ROLE_PLATFORM
                   ? REFUSE(problem, STATUS_NOT_FOUND, KEY_ENTER_NOT_IN_MATCH, .field = "userId")
                   : REFUSE(problem, STATUS_PERMISSION_DENIED, KEY_ENTER_PRIVATE);
    if (seat != NOBODY) reply->seat_token = token_for(read, HAP__V1__ROLE__ROLE_SEAT, seat);
    if (is_host) reply->host_token = token_for(read, HAP__V1__ROLE__ROLE_HOST, NOBODY);
    reply->spectator_token = token_for(read, HAP__V1__ROLE__ROLE_SPECTATOR, NOBODY);
    return STATUS_OK;
}

status_t read_try_command(const read_t *read, const ProtobufCMessage *request, command_t *command,
                          problem_t *problem) {
    match_call_t call = *read->call;
    call.request = request;
    *command = (command_t){.arena = read->arena};
    TRY(match_admit(read->match, &call, &command->entry, problem));
    return match_check(read->match, command, problem);
}

static status_t preview_link(const read_t *read, problem_t *problem) {
    Hap__V1__PreviewLinkResponse *reply = read->reply;
    const Hap__Internal__V1__Caller *caller = read->call->caller;
    bool is_claim = caller->role == HAP__V1__ROLE__ROLE_CLAIM;
    unsigned seat = is_claim ? NOBODY : access_user_seat(read->match, caller->user_id);
    reply->seated = seat != NOBODY;
    if (!reply->seated) {
        Hap__V1__ClaimSeatRequest claim = HAP__V1__CLAIM_SEAT_REQUEST__INIT;
        Hap__V1__JoinMatchRequest join = HAP__V1__JOIN_MATCH_REQUEST__INIT;
        join.invitation = ((const Hap__V1__PreviewLinkRequest *)read->request)->invitation;
        command_t command;
        TRY(read_try_command(read, is_claim ? &claim.base : &join.base, &command, problem));
        seat = command.seat;
    }
    if (seat != NOBODY) reply->seat = read->match->seats[seat].name;
    reply->match = view_summary(read->match, read->arena);
    return STATUS_OK;
}

static const reader_t readers[] = {
    {&hap__v1__get_view_request__descriptor, get_view},
    {&hap__v1__get_links_request__descriptor, get_links},
    {&hap__v1__enter_match_request__descriptor, enter_match},
    {&hap__v1__preview_link_request__descriptor, preview_link},
    {&hap__v1__list_reports_request__descriptor, abuse_list},
    {0},
};

static const reader_t *find_in(const reader_t *table, const ProtobufCMessageDescriptor *request) {
    for (; table && table->request; table++)
        if (table->request == request) return table;
    return NULL;
}

static status_t refuse_read(const match_t *match, const ProtobufCMessageDescriptor *request,
                            problem_t *problem) {
    phrase_key_t key = KEY_CALL_NOT_IN_GAME;
    for (const game_t *const *game = match->games; *game; game++) {
        const reader_t *reader = find_in((*game)->reads, request);
        if (reader && reader->in_other_game) key = reader->in_other_game;
    }
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, key, .value = match->game->name);
}

/* The one read that is open to a revoked token: that of the host who fetches its replacement. */
static bool fetches_reissued_links(const match_t *match, const match_call_t *call) {
    if (call->request->descriptor != &hap__v1__get_links_request__descriptor) return false;
    return access_is_reissuer(match, call,
                              ((const Hap__V1__GetLinksRequest *)call->request)->secret);
}

status_t read_begin(const match_t *match, const match_call_t *call, read_t *read,
                    problem_t *problem) {
    const method_spec_t *spec = method_of_request(call->request->descriptor);
    *read = (read_t){.match = match,
                     .call = call,
                     .request = call->request,
                     .reply = message_new(call->arena, spec->response),
                     .arena = call->arena};
    TRY(access_check_role(spec->roles, call->caller->role, problem));
    TRY(match_check_exists(match, problem));
    if (!(sender_of(call->caller->role) & BY_VIEWER)) return STATUS_OK;
    if (fetches_reissued_links(match, call)) return STATUS_OK;
    return access_find_viewer(match, call->caller, &read->viewer, problem);
}

status_t match_read(const match_t *match, const match_call_t *call, ProtobufCMessage **reply,
                    problem_t *problem) {
    read_t read;
    TRY(read_begin(match, call, &read, problem));
    const ProtobufCMessageDescriptor *request = call->request->descriptor;
    const reader_t *reader = find_in(readers, request);
    if (!reader) reader = find_in(match->game->reads, request);
    if (!reader) return refuse_read(match, request, problem);
    *reply = read.reply;
    const ProtobufCMessage *resolved = call->request;
    TRY(naming_resolve(match, &resolved, call->arena, problem));
    read.request = resolved;
    return reader->answer(&read, problem);
}

status_t read_reported_phase(const read_t *read, const char *name, const phase_t **phase,
                             problem_t *problem) {
    params_t *params = PARAMS(.field = "phase");
    for (const phase_t *const *each = read->match->game->phases; *each; each++) {
        *phase = phase_in_record(*each);
        if (!(*each)->has_report) continue;
        if (strcmp((*each)->name, notation_word(name).text) == 0) return STATUS_OK;
        if (*phase == *each) ARENA_PUSH(read->arena, params, values, (char *)(*phase)->name);
    }
    problem_refuse(problem, STATUS_INVALID_ARGUMENT, KEY_HISTORY_NO_SUCH_PHASE, params);
    return STATUS_INVALID_ARGUMENT;
}
