#include "services/lobby/rematch.h"

#include <string.h>

#include "common/auth/user.h"
#include "common/base/message.h"
#include "common/base/refusal.h"
#include "common/match/access.h"
#include "common/match/clock_rules.h"
#include "common/match/commands/naming.h"
#include "common/match/limits.h"
#include "common/match/seats.h"
#include "common/match/talk.h"
#include "hap/v1/directory.pb-c.h"
#include "services/lobby/indexer.h"
#include "services/lobby/policy.h"
#include "services/lobby/quick_match.h"
#include "services/lobby/seating.h"

enum { LIVE_WAIT_SECONDS = 120 };

/* Lives in its call's arena. */
typedef struct {
    seating_t seating;
    rpc_call_t *call;
    char *old_id;
    Hap__V1__CreateMatchRequest *creation;
    unsigned lapsed_count; /* Of the old match's rematches. */
    bool is_silenced;      /* The caller is, in the old match. */
} rematch_t;

/* Goes on to the rematch that follows the match `before`: the old match, or a lapsed rematch. */
static void try_after(rematch_t *rematch, const char *before) {
    if (rematch->lapsed_count >= REMATCHES_MAX) {
        rpc_refuse(rematch->call, STATUS_RESOURCE_EXHAUSTED,
                   PROBLEM(KEY_REMATCH_TOO_MANY, .max = REMATCHES_MAX));
        return;
    }
    rematch->creation->request_id = arena_string(&rematch->call->arena, before);
    rematch->seating.creation = rematch->creation;
    seating_start(&rematch->seating);
}

static void on_noted(void *context, const worker_result_t *result) {
    rematch_t *rematch = context;
    seating_t *seating = &rematch->seating;
    if (result->status != STATUS_OK) {
        rpc_refuse(rematch->call, result->status, result->problem);
        return;
    }
    Hap__V1__RematchResponse response = HAP__V1__REMATCH_RESPONSE__INIT;
    response.match_id = seating->match_id;
    response.name = seating->name;
    response.token = seating->token;
    indexer_then_reply(seating->lobby, rematch->call, seating->match_id,
                       message_encode(seating->arena, &response.base));
}

static void note_offer(rematch_t *rematch) {
    seating_t *seating = &rematch->seating;
    /* The others learn of it from the old match's view. This request id keeps it to one entry for
     * each seat and each rematch. */
    Hap__V1__NoteRematchRequest note = HAP__V1__NOTE_REMATCH_REQUEST__INIT;
    note.match_id = rematch->old_id;
    note.request_id = note.rematch_id = seating->match_id;
    worker_call(seating->lobby->worker, rematch->call->caller, &note.base, on_noted, rematch);
}

static void on_silenced(void *context, const worker_result_t *result) {
    rematch_t *rematch = context;
    if (result->status == STATUS_OK)
        note_offer(rematch);
    else
        rpc_refuse(rematch->call, result->status, result->problem);
}

/* A silence follows its player to the same opponents. With this request id it is passed on only
 * once, so a moderator can undo it there. */
static void silence(rematch_t *rematch) {
    const seating_t *seating = &rematch->seating;
    rpc_caller_t caller = HAP__INTERNAL__V1__CALLER__INIT;
    caller.role = HAP__V1__ROLE__ROLE_MODERATOR;
    Hap__V1__SilenceSeatRequest request = HAP__V1__SILENCE_SEAT_REQUEST__INIT;
    request.match_id = (char *)seating->match_id;
    request.request_id = arena_printf(seating->arena, "silence:%s", seating->name);
    request.player = seating->name;
    worker_call(seating->lobby->worker, &caller, &request.base, on_silenced, rematch);
}

static void on_seated(seating_t *seating, status_t status) {
    rematch_t *rematch = CONTAINER_OF(seating, rematch_t, seating);
    bool has_lapsed = status == STATUS_OK && seating->is_over && !seating->has_started;
    if (has_lapsed || status == STATUS_NOT_FOUND) {
        rematch->lapsed_count++;
        try_after(rematch, seating->match_id);
        return;
    }
    if (status == STATUS_OK && !seating->token)
        status = REFUSE(&seating->problem, STATUS_FAILED_PRECONDITION,
                        seating->has_blocked_player ? KEY_REMATCH_BLOCKED : KEY_REMATCH_CLOSED);
    if (status != STATUS_OK) {
        rpc_refuse(rematch->call, status, &seating->problem);
        return;
    }
    if (rematch->is_silenced)
        silence(rematch);
    else
        note_offer(rematch);
}

static bool was_a_persons_name(const match_t *match, const char *name) {
    for (size_t i = 0; i < match->former_count; i++)
        if (strcmp(match->formers[i].name, name) == 0) return true;
    return false;
}

/* A bot keeps its name, unless it took that over from a person, or the old match was made under
 * rules that allowed more names. */
static void copy_seats(const match_t *match, Hap__V1__CreateMatchRequest *request, arena_t *arena) {
    request->seats = NULL;
    request->n_seats = 0;
    taken_names_t taken = {0};
    for (unsigned i = 0; i < match->seat_count; i++) {
        const seat_t *held = &match->seats[i];
        Hap__V1__SeatSpec *seat = MESSAGE_NEW(arena, hap__v1__seat_spec);
        ARENA_PUSH(arena, request, seats, seat);
        if (!held->is_bot) continue;
        seat->bot = seats_bot_name(held->bot_kind);
        char *name = (char *)held->name;
        if (!was_a_persons_name(match, name) &&
            naming_admit(&taken, &name, true, arena, NULL) == STATUS_OK)
            seat->name = name;
    }
}

/* The old request, without its seed, boards, links, webhook, metadata and start time. */
static Hap__V1__CreateMatchRequest *creation_after(const worker_result_t *seen, arena_t *arena) {
    const match_t *match = seen->match;
    Hap__V1__CreateMatchRequest *request =
        message_copy(arena, &seen->entries.items[0]->created->request->base);
    request->game = (char *)match->game->name;
    request->seed = "";
    request->title = "Rematch";
    request->n_gyul_boards = 0;
    request->links = request->listed = false;
    request->host_sees = ""; /* Nobody hosts a rematch. */
    request->webhook = NULL;
    request->starts_at = NULL;
    request->n_metadata = 0;
    clock_rules_pass_on(match, request, arena);
    /* It never starts with one player out of several. Two must both come, so it needs no filling.
     */
    unsigned people = seats_people(match, NOBODY);
    request->fill_with = people > 2 ? "nobody" : "";
    request->min_players = people > 2 ? 2 : 0;
    if (!request->phase_lengths || quick_match_made(match))
        request->phase_lengths = MESSAGE_NEW(arena, hap__v1__phase_lengths);
    if (!request->phase_lengths->open && !match->settings.correspondence)
        request->phase_lengths->open = LIVE_WAIT_SECONDS;
    copy_seats(match, request, arena);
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
    rematch->creation = creation_after(seen, arena);
    chat_level_t allowed = (chat_level_t)seating->lobby->service->settings->chat;
    chat_level_t chat = seen->match->settings.chat;
    rematch->creation->chat = talk_level_name(chat < allowed ? allowed : chat);
    rematch->is_silenced = seat->is_silenced;
    rematch->lapsed_count = seen->match->rematches_ended;
    seating->user_name = arena_string(arena, seat->name);
    /* A seat that no user holds gets a made-up user id, so that its player is recognised if they
     * ask again. */
    bool is_users = seat->user_id && !user_is_erased(seat->user_id);
    seating->user_id = is_users ? arena_string(arena, seat->user_id)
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
    const match_t *old = seen->match;
    if (status != STATUS_OK) {
        rpc_refuse(rematch->call, status, &rematch->seating.problem);
    } else if (old->rematch_id[0]) {
        memcpy(rematch->seating.match_id, old->rematch_id, MATCH_ID_SIZE);
        seating_start(&rematch->seating);
    } else {
        try_after(rematch, old->ended_rematch_id[0] ? old->ended_rematch_id : old->id);
    }
}

void rematch_handle(rpc_call_t *call, void *context) {
    const Hap__V1__RematchRequest *request = call->request;
    const lobby_t *lobby = context;
    if (!policy_offers(lobby->service->settings, lobby->service->settings->rematch)) {
        rpc_refuse(call, STATUS_PERMISSION_DENIED, PROBLEM(KEY_USER_MAY_NOT_REMATCH));
        return;
    }
    rematch_t *rematch = ARENA_ARRAY(&call->arena, rematch_t, 1);
    *rematch = (rematch_t){
        .seating = {.lobby = lobby,
                    .arena = &call->arena,
                    .creator =
                        arena_printf(&call->arena, "%s%s", REMATCH_CREATOR, request->match_id),
                    .done = on_seated},
        .call = call,
        .old_id = request->match_id,
    };
    worker_inspect(lobby->worker, request->match_id, true, on_seen, rematch);
}

bool rematch_made(const match_t *match) {
    const char *creator = match->settings.creator;
    return creator && strncmp(creator, REMATCH_CREATOR, strlen(REMATCH_CREATOR)) == 0;
}

bool rematch_has_lapsed(const match_t *match) {
    return match_is_over(match) && !match->has_started && rematch_made(match);
}

typedef struct {
    lobby_done_fn *done;
    void *context;
} lapse_t;

static void on_lapse_noted(void *context, const worker_result_t *result) {
    const lapse_t *lapse = context;
    lapse->done(lapse->context, lobby_is_settled(result->status) ? STATUS_OK : result->status,
                result->problem);
}

void rematch_note_lapse(const lobby_t *lobby, arena_t *arena, const match_t *match,
                        lobby_done_fn *done, void *context) {
    rpc_caller_t caller = lobby_user_caller(match->settings.creator);
    Hap__V1__NoteRematchEndedRequest note = HAP__V1__NOTE_REMATCH_ENDED_REQUEST__INIT;
    note.match_id = match->settings.creator + strlen(REMATCH_CREATOR);
    note.request_id = note.rematch_id = (char *)match->id;
    lapse_t lapse = {done, context};
    worker_call(lobby->worker, &caller, &note.base, on_lapse_noted,
                arena_copy(arena, &lapse, sizeof lapse));
}
