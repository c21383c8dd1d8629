#include "services/lobby/enforce.h"

#include "common/match/seats.h"
#include "hap/internal/v1/worker.pb-c.h"
#include "services/lobby/indexer.h"
#include "services/lobby/screen.h"

/* A service that does not answer this soon ends its streams at its next version probe. */
enum { WATCHERS_WAIT_MS = 2000 };

/* Lives in its arena. */
typedef struct {
    const lobby_t *lobby;
    arena_t *arena;
    const char *match_id;
    lobby_done_fn *done;
    void *context;
    const screened_user_t *user;
} enforcing_t;

static void finish(void *context, status_t status, const problem_t *problem) {
    const enforcing_t *enforcing = context;
    enforcing->done(enforcing->context, lobby_is_settled(status) ? STATUS_OK : status, problem);
}

static void send_note(enforcing_t *enforcing, const ProtobufCMessage *note, screening_t *screening,
                      worker_done_fn *done) {
    rpc_caller_t caller = HAP__INTERNAL__V1__CALLER__INIT;
    caller.role = HAP__V1__ROLE__ROLE_PLATFORM;
    caller.screening = screening;
    worker_call(enforcing->lobby->worker, &caller, note, done, enforcing);
}

/* Indexing finds the ban again, and so comes back here for any other seat that the user holds. */
static void on_left(void *context, const worker_result_t *result) {
    enforcing_t *enforcing = context;
    if (result->status == STATUS_OK)
        indexer_run(enforcing->lobby, enforcing->arena, enforcing->match_id, finish, enforcing);
    else
        finish(enforcing, result->status, result->problem);
}

/* They leave by the usual command, so that the others and the export see no more than that. */
static void on_seen(void *context, const worker_result_t *seen) {
    enforcing_t *enforcing = context;
    const match_t *match = seen->match;
    /* A full table that only waits for its start time is left whole, or it would never start. */
    bool is_filling =
        seen->status == STATUS_OK && match->phase == &PHASE_OPEN && seats_free(match) > 0;
    for (unsigned seat = 0; is_filling && seat < match->seat_count; seat++) {
        if (!screening_is_user(screening_seat_holder(&match->seats[seat]), enforcing->user->key))
            continue;
        lobby_leave(enforcing->lobby, match, seat, on_left, enforcing);
        return;
    }
    finish(enforcing, seen->status, seen->problem);
}

static void leave_if_filling(enforcing_t *enforcing) {
    worker_inspect(enforcing->lobby->worker, enforcing->match_id, false, on_seen, enforcing);
}

static void on_watchers_told(const rpc_result_t *result, void *enforcing) {
    (void)result;
    leave_if_filling(enforcing);
}

static void tell_watchers(enforcing_t *enforcing, service_kind_t service) {
    Hap__Internal__V1__AdvanceRequest message = HAP__INTERNAL__V1__ADVANCE_REQUEST__INIT;
    message.match_id = (char *)enforcing->match_id;
    message.only_if_watched = message.waits_for_watchers = true;
    rpc_request_t request = {.to = service,
                             .method = RPC_METHOD(hap__internal__v1__worker_service, "Advance"),
                             .message = &message.base,
                             .match_id = enforcing->match_id,
                             .timeout_ms = WATCHERS_WAIT_MS};
    rpc_call(enforcing->lobby->service->client, &request, on_watchers_told, enforcing);
}

static void on_ban_noted(void *context, const worker_result_t *result) {
    enforcing_t *enforcing = context;
    service_kind_t watched_at = match_id_service(enforcing->match_id);
    if (!lobby_is_settled(result->status))
        finish(enforcing, result->status, result->problem);
    else if (result->status == STATUS_OK &&
             rpc_client_live_count(enforcing->lobby->service->client, watched_at) > 0)
        tell_watchers(enforcing, watched_at);
    else
        leave_if_filling(enforcing);
}

static void note_ban(enforcing_t *enforcing) {
    Hap__V1__NoteBanRequest note = HAP__V1__NOTE_BAN_REQUEST__INIT;
    note.match_id = (char *)enforcing->match_id;
    note.player_key = enforcing->user->key;
    note.from_ms = enforcing->user->ban_from_ms;
    note.until_ms = enforcing->user->ban_until_ms;
    send_note(enforcing, &note.base, NULL, on_ban_noted);
}

void enforce_ban(const lobby_t *lobby, arena_t *arena, const screened_user_t *user,
                 const char *match_id, lobby_done_fn *done, void *context) {
    enforcing_t enforcing = {lobby, arena, match_id, done, context, user};
    note_ban(arena_copy(arena, &enforcing, sizeof enforcing));
}

static void on_blocks_noted(void *context, const worker_result_t *result) {
    enforcing_t *enforcing = context;
    if (lobby_is_settled(result->status) && enforcing->user->ban_until_ms)
        note_ban(enforcing);
    else
        finish(enforcing, result->status, result->problem);
}

static void on_screened(void *context, status_t status, const problem_t *problem,
                        screening_t *screening) {
    enforcing_t *enforcing = context;
    if (status != STATUS_OK) {
        finish(enforcing, status, problem);
        return;
    }
    enforcing->user = screening->users[0];
    Hap__V1__NoteBlocksRequest note = HAP__V1__NOTE_BLOCKS_REQUEST__INIT;
    note.match_id = (char *)enforcing->match_id;
    send_note(enforcing, &note.base, screening, on_blocks_noted);
}

void enforce_user(const lobby_t *lobby, arena_t *arena, const char *key, const char *just_blocked,
                  const char *match_id, lobby_done_fn *done, void *context) {
    enforcing_t enforcing = {lobby, arena, match_id, done, context};
    screening_t *screening = screen_new(arena);
    screen_add_key(screening, key, arena);
    if (just_blocked) screening->just_blocked = arena_string(arena, just_blocked);
    screen_run(lobby, arena, screening, match_id, on_screened,
               arena_copy(arena, &enforcing, sizeof enforcing));
}
