#include "services/lobby/rematch.h"

#include <string.h>

#include "common/base/message.h"
#include "common/base/refusal.h"
#include "common/match/access.h"
#include "common/match/seats.h"
#include "hap/v1/directory.pb-c.h"
#include "services/lobby/seating.h"

enum { LIVE_WAIT_SECONDS = 120 };

/* Lives in its call's arena. */
typedef struct {
    seating_t seating;
    rpc_call_t *call;
    char *old_id;
} rematch_t;

static void on_noted(void *context, const worker_result_t *result) {
    rematch_t *rematch = context;
    if (result->status != STATUS_OK) {
        rpc_refuse(rematch->call, result->status, result->problem);
        return;
    }
    Hap__V1__RematchResponse response = HAP__V1__REMATCH_RESPONSE__INIT;
    response.match_id = rematch->seating.match_id;
    response.name = rematch->seating.name;
    response.token = rematch->seating.token;
    rpc_reply(rematch->call, &response.base);
}

static void on_seated(seating_t *seating, status_t status) {
    rematch_t *rematch = CONTAINER_OF(seating, rematch_t, seating);
    if (status == STATUS_OK && !seating->token)
        status = REFUSE(&seating->problem, STATUS_FAILED_PRECONDITION, KEY_REMATCH_CLOSED);
    if (status != STATUS_OK) {
        rpc_refuse(rematch->call, status, &seating->problem);
        return;
    }
    /* The others learn of it from the old match's view. A fixed request id keeps it to one entry
     * for each seat. */
    Hap__V1__NoteRematchRequest note = HAP__V1__NOTE_REMATCH_REQUEST__INIT;
    note.match_id = rematch->old_id;
    note.request_id = "rematch";
    note.rematch_id = seating->match_id;
    worker_call(seating->lobby->worker, rematch->call->caller, &note.base, on_noted, rematch);
}

/* The old request, without its seed, boards, links and webhook. A bot
 * gets a new name, as it may bear that of a user who resigned. */
static Hap__V1__CreateMatchRequest *creation_after(const rematch_t *rematch,
                                                   const worker_result_t *seen) {
    const match_t *match = seen->match;
    arena_t *arena = &rematch->call->arena;
    Hap__V1__CreateMatchRequest *request =
        message_copy(arena, &seen->entries.items[0]->created->request->base);
    request->request_id = rematch->old_id;
    request->game = (char *)match->game->name;
    request->seed = "";
    request->title = "Rematch";
    request->n_gyul_boards = 0;
    request->links = request->listed = false;
    request->webhook = NULL;
    request->fill_with = "nobody";
    if (!request->phase_lengths)
        request->phase_lengths = MESSAGE_NEW(arena, hap__v1__phase_lengths);
    if (!request->phase_lengths->open && !match->settings.correspondence)
        request->phase_lengths->open = LIVE_WAIT_SECONDS;
    request->seats = NULL;
    request->n_seats = 0;
    for (size_t i = 0; i < match->seat_count; i++) {
        Hap__V1__SeatSpec *seat = MESSAGE_NEW(arena, hap__v1__seat_spec);
        if (match->seats[i].is_bot) seat->bot = seats_bot_name(match->seats[i].bot_kind);
        ARENA_PUSH(arena, request, seats, seat);
    }
    return request;
}

static status_t prepare(rematch_t *rematch, const worker_result_t *seen, problem_t *problem) {
    arena_t *arena = &rematch->call->arena;
    viewer_t viewer;
    TRY(access_find_viewer(seen->match, rematch->call->caller, &viewer, problem));
    if (viewer.role != HAP__V1__ROLE__ROLE_SEAT)
        return REFUSE(problem, STATUS_PERMISSION_DENIED, KEY_REMATCH_NEEDS_SEAT);
    if (!match_is_over(seen->match))
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_REMATCH_NOT_OVER);
    const seat_t *seat = &seen->match->seats[access_viewer_seat(seen->match, &viewer)];
    seating_t *seating = &rematch->seating;
    seating->creation = creation_after(rematch, seen);
    seating->user_name = arena_string(arena, seat->name);
    /* A seat that no user holds gets a made-up user id, so that its player is recognised if they
     * ask again. */
    seating->user_id = seat->user_id ? arena_string(arena, seat->user_id)
                                     : arena_printf(arena, "s:%s:%u", rematch->old_id, viewer.slot);
    return STATUS_OK;
}

static void on_seen(void *context, const worker_result_t *seen) {
    rematch_t *rematch = context;
    if (seen->status != STATUS_OK) {
        rpc_refuse(rematch->call, seen->status, seen->problem);
        return;
    }
    status_t status = prepare(rematch, seen, &rematch->seating.problem);
    if (status == STATUS_OK)
        seating_start(&rematch->seating);
    else
        rpc_refuse(rematch->call, status, &rematch->seating.problem);
}

void rematch_handle(rpc_call_t *call, void *context) {
    const Hap__V1__RematchRequest *request = call->request;
    const lobby_t *lobby = context;
    rematch_t *rematch = ARENA_ARRAY(&call->arena, rematch_t, 1);
    *rematch = (rematch_t){
        .seating = {.lobby = lobby,
                    .arena = &call->arena,
                    .creator = "s:rematch",
                    .done = on_seated},
        .call = call,
        .old_id = request->match_id,
    };
    worker_inspect(lobby->worker, request->match_id, true, on_seen, rematch);
}
