#include "services/lobby/seating.h"

#include <sodium.h>
#include <string.h>

#include "common/base/message.h"
#include "common/match/access.h"
#include "common/match/bans.h"
#include "common/match/people.h"
#include "services/lobby/screen.h"

/* Each lost race costs a step. */
enum { STEPS_MAX = 12 };

static void on_seen(void *context, const worker_result_t *seen);

static void finish(seating_t *seating, status_t status, const problem_t *problem) {
    if (status != STATUS_OK) seating->problem = *problem;
    seating->done(seating, status);
}

/* A refusal most likely means that somebody else was quicker, which another look will show. */
static void on_stepped(void *context, const worker_result_t *result) {
    seating_t *seating = context;
    bool is_refusal = result->status == STATUS_FAILED_PRECONDITION ||
                      result->status == STATUS_ALREADY_EXISTS ||
                      result->status == STATUS_INVALID_ARGUMENT || result->status == STATUS_ABORTED;
    if (result->status == STATUS_OK || (is_refusal && ++seating->steps < STEPS_MAX))
        worker_inspect(seating->lobby->worker, seating->match_id, false, on_seen, seating);
    else
        finish(seating, result->status, result->problem);
}

static void on_joined(void *context, const worker_result_t *result) {
    seating_t *seating = context;
    seating->has_joined = result->status == STATUS_OK;
    seating->has_blocked_player =
        !seating->has_joined && problem_is(result->problem, KEY_JOIN_BLOCKED);
    /* If the next look finds the match still open, "too late" was for somebody else's block. */
    seating->was_turned_away =
        seating->has_blocked_player ||
        (!seating->has_joined && problem_is(result->problem, KEY_JOIN_STARTED));
    on_stepped(seating, result);
}

static void join(seating_t *seating, screening_t *screening) {
    char invitation[INVITATION_SIZE];
    keys_invitation(worker_keys(seating->lobby->worker), seating->match_id, invitation);
    Hap__V1__JoinMatchRequest request = HAP__V1__JOIN_MATCH_REQUEST__INIT;
    request.match_id = seating->match_id;
    /* Any id will do, as a match refuses to seat a user twice. */
    request.request_id =
        arena_printf(seating->arena, "%08x%08x", randombytes_random(), randombytes_random());
    request.invitation = invitation;
    rpc_caller_t caller = lobby_user_caller(seating->user_id);
    caller.name = (char *)seating->user_name;
    caller.screening = screening;
    worker_call(seating->lobby->worker, &caller, &request.base, on_joined, seating);
}

static void on_screened(void *context, status_t status, const problem_t *problem,
                        screening_t *screening) {
    seating_t *seating = context;
    if (status != STATUS_OK)
        finish(seating, status, problem);
    else if (!seating->token)
        join(seating, screening);
    else
        seating->done(seating,
                      bans_check_user(screening, seating->user_id, false, &seating->problem));
}

/* It comes before a join, and again once the token has been read: a ban revokes only the tokens
 * that were handed out before it. */
static void screen(seating_t *seating) {
    screening_t *screening = screen_new(seating->arena);
    screen_add_user(screening, seating->user_id, seating->arena);
    screen_run(seating->lobby, seating->arena, screening, seating->token ? NULL : seating->match_id,
               on_screened, seating);
}

static void on_seen(void *context, const worker_result_t *seen) {
    seating_t *seating = context;
    if (seen->status == STATUS_NOT_FOUND && seating->creation) {
        rpc_caller_t creator = lobby_user_caller(seating->creator);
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
    seating->has_started = match->has_started;
    const former_t *before = people_last_exit(match, seating->user_id);
    bool is_barred = seating->was_turned_away || (before && before->reason != EXIT_LEFT);
    unsigned seat = access_user_seat(match, seating->user_id);
    if (seat != NOBODY) {
        seating->name = arena_string(seating->arena, match->seats[seat].name);
        seating->token = access_token(match, HAP__V1__ROLE__ROLE_SEAT, seat,
                                      worker_keys(seating->lobby->worker), seating->arena);
    }
    if (seat != NOBODY || (seating->is_open && !is_barred))
        screen(seating);
    else
        seating->done(seating, STATUS_OK);
}

void seating_start(seating_t *seating) {
    seating->token = NULL;
    seating->has_joined = seating->has_blocked_player = seating->was_turned_away = false;
    seating->steps = 0;
    rpc_caller_t creator = lobby_user_caller(seating->creator);
    worker_t *worker = seating->lobby->worker;
    status_t status = seating->creation ? worker_match_id(worker, &creator, seating->creation,
                                                          seating->match_id, &seating->problem)
                                        : STATUS_OK;
    if (status == STATUS_OK)
        worker_inspect(worker, seating->match_id, false, on_seen, seating);
    else
        seating->done(seating, status);
}
