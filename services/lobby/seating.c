#include "services/lobby/seating.h"

#include <sodium.h>
#include <string.h>

#include "common/base/message.h"
#include "common/base/notation.h"
#include "common/base/utf8.h"
#include "common/match/access.h"
#include "common/match/seats.h"

/* Each lost race costs a step; a name can be lost to every other seat in turn. */
enum { STEPS_MAX = 12, NUMBER_ROOM = 3 };

static void on_seen(void *context, const worker_result_t *seen);

static void finish(seating_t *seating, status_t status, const problem_t *problem) {
    if (status != STATUS_OK) seating->problem = *problem;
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

static bool name_is_taken(const match_t *match, const char *name) {
    return seats_find(match, "name", name, &(unsigned){0}, NULL) == STATUS_OK;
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

static char *free_name(const match_t *match, const char *wanted, arena_t *arena) {
    char *name = shortened(wanted, 0, arena);
    for (unsigned number = 2; name_is_taken(match, name); number++)
        name = arena_printf(arena, "%s %u", shortened(wanted, NUMBER_ROOM, arena), number);
    return name;
}

static void join(seating_t *seating, const match_t *match, arena_t *arena) {
    char invitation[INVITATION_SIZE];
    keys_invitation(worker_keys(seating->lobby->worker), seating->match_id, invitation);
    Hap__V1__JoinMatchRequest request = HAP__V1__JOIN_MATCH_REQUEST__INIT;
    request.match_id = seating->match_id;
    /* Any id will do, as a match refuses to seat a user twice. */
    request.request_id =
        arena_printf(arena, "%08x%08x", randombytes_random(), randombytes_random());
    request.name = free_name(match, seating->user_name, arena);
    request.invitation = invitation;
    rpc_caller_t caller = user_caller(seating->user_id);
    worker_call(seating->lobby->worker, &caller, &request.base, on_joined, seating);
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
    const match_t *match = seen->match;
    seating->is_open = match->phase == &PHASE_OPEN;
    seating->is_over = match_is_over(match);
    unsigned seat = access_user_seat(match, seating->user_id);
    if (seat != NOBODY) {
        seating->name = arena_string(seating->arena, match->seats[seat].name);
        seating->token = access_token(match, HAP__V1__ROLE__ROLE_SEAT, seat,
                                      worker_keys(seating->lobby->worker), seating->arena);
        seating->done(seating, STATUS_OK);
    } else if (seating->is_open) {
        join(seating, match, seen->arena);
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
