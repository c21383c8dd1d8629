#include "services/lobby/seating.h"

#include <sodium.h>
#include <string.h>

#include "common/base/message.h"
#include "common/base/notation.h"
#include "common/base/utf8.h"
#include "common/platform/outcome.h"

/* Each lost race costs a step; a name can be lost to every other seat in turn. */
enum { STEPS_MAX = 12, NUMBER_ROOM = 3 };

static void on_seen(void *context, const worker_result_t *seen);

static void finish(seating_t *seating, status_t status, const char *problem) {
    if (status != STATUS_OK) problem_set(&seating->problem, status, "%s", problem);
    seating->done(seating, status);
}

static rpc_caller_t user_caller(const char *user_id) {
    rpc_caller_t caller = HAP__INTERNAL__V1__CALLER__INIT;
    caller.role = HAP__V1__ROLE__ROLE_USER;
    caller.user_id = (char *)user_id;
    return caller;
}

/* A refusal most likely means that somebody else was quicker, which another look will show. */
static void on_stepped(void *context, const worker_result_t *result) {
    seating_t *seating = context;
    bool is_refusal = result->status == STATUS_FAILED_PRECONDITION ||
                      result->status == STATUS_ALREADY_EXISTS ||
                      result->status == STATUS_INVALID_ARGUMENT;
    if (result->status == STATUS_OK || (is_refusal && ++seating->steps < STEPS_MAX))
        worker_inspect(seating->lobby->worker, seating->match_id, false, on_seen, seating);
    else
        finish(seating, result->status, result->problem);
}

static void on_joined(void *context, const worker_result_t *result) {
    seating_t *seating = context;
    seating->has_joined = result->status == STATUS_OK;
    on_stepped(seating, result);
}

static bool name_is_taken(const match_summary_t *summary, const char *name) {
    for (size_t i = 0; i < summary->seat_count; i++) {
        if (player_name_matches(summary->seats[i].name, name)) return true;
    }
    return false;
}

/* A platform's user may have a longer name than a seat takes. */
static char *shortened(const char *name, size_t room, arena_t *arena) {
    char *copy = arena_string(arena, name);
    while (strlen(copy) > NAME_BYTES_MAX - room || utf8_length(copy) > NAME_CHARACTERS_MAX - room) {
        copy[strlen(copy) - 1] = '\0';
        utf8_make_printable(copy);
    }
    return copy;
}

static char *free_name(const match_summary_t *summary, const char *wanted, arena_t *arena) {
    char *name = shortened(wanted, 0, arena);
    for (unsigned number = 2; name_is_taken(summary, name); number++)
        name = arena_printf(arena, "%s %u", shortened(wanted, NUMBER_ROOM, arena), number);
    return name;
}

static void join(seating_t *seating, const match_summary_t *summary, arena_t *arena) {
    char invitation[INVITATION_SIZE];
    keys_invitation(worker_keys(seating->lobby->worker), seating->match_id, invitation);
    Hap__V1__JoinMatchRequest request = HAP__V1__JOIN_MATCH_REQUEST__INIT;
    request.match_id = seating->match_id;
    /* Any id will do, as a match refuses to seat a user twice. */
    request.request_id =
        arena_printf(arena, "%08x%08x", randombytes_random(), randombytes_random());
    request.name = free_name(summary, seating->user_name, arena);
    request.invitation = invitation;
    rpc_caller_t caller = user_caller(seating->user_id);
    worker_call(seating->lobby->worker, &caller, &request.base, on_joined, seating);
}

static status_t take_token(seating_t *seating, const worker_result_t *seen) {
    Hap__V1__EnterMatchRequest request = HAP__V1__ENTER_MATCH_REQUEST__INIT;
    request.match_id = seating->match_id;
    rpc_caller_t caller = user_caller(seating->user_id);
    match_call_t call = {.caller = &caller,
                         .request = &request.base,
                         .now_ms = store_now_ms(seating->lobby->service->store),
                         .keys = worker_keys(seating->lobby->worker),
                         .arena = seen->arena};
    ProtobufCMessage *reply = NULL;
    TRY(match_read(seen->match, &call, &reply, &seating->problem));
    const char *token = ((Hap__V1__EnterMatchResponse *)reply)->seat_token;
    if (*token) seating->token = arena_string(seating->arena, token);
    return STATUS_OK;
}

static void on_seen(void *context, const worker_result_t *seen) {
    seating_t *seating = context;
    if (seen->status == STATUS_NOT_FOUND) {
        rpc_caller_t creator = user_caller(seating->creator);
        worker_call(seating->lobby->worker, &creator, &seating->creation->base, on_stepped,
                    seating);
        return;
    }
    if (seen->status != STATUS_OK) {
        finish(seating, seen->status, seen->problem);
        return;
    }
    match_summary_t summary = match_summary(seen->match, seen->arena);
    seating->is_open = summary_is_open(&summary);
    seating->is_over = match_is_over(seen->match);
    int seat = summary_seat_of(&summary, seating->user_id);
    if (seat >= 0) {
        seating->name = arena_string(seating->arena, summary.seats[seat].name);
        seating->done(seating, take_token(seating, seen));
    } else if (seating->is_open && summary_free_seats(&summary) > 0) {
        join(seating, &summary, seen->arena);
    } else {
        seating->done(seating, STATUS_OK);
    }
}

void seating_start(seating_t *seating) {
    seating->token = NULL;
    seating->has_joined = false;
    seating->steps = 0;
    rpc_caller_t creator = user_caller(seating->creator);
    worker_t *worker = seating->lobby->worker;
    status_t status =
        worker_match_id(worker, &creator, seating->creation, seating->match_id, &seating->problem);
    if (status == STATUS_OK)
        worker_inspect(worker, seating->match_id, false, on_seen, seating);
    else
        seating->done(seating, status);
}
