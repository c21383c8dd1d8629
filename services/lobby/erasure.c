#include "services/lobby/erasure.h"

#include "common/auth/user.h"
#include "common/record/erase.h"
#include "common/service/refuse.h"
#include "hap/internal/v1/platform.pb-c.h"
#include "hap/v1/user.pb-c.h"
#include "services/lobby/bans.h"
#include "services/lobby/block_store.h"
#include "services/lobby/index.h"
#include "services/lobby/indexer.h"
#include "services/lobby/rewrite.h"

enum { MATCHES_PER_CALL = 100 };

typedef struct {
    const lobby_t *lobby;
    arena_t *arena;
    const char *user_id;
    const char *match_id;
    lobby_done_fn *done;
    void *context;
} removal_t;

static bool edit_log(void *context, const worker_result_t *seen) {
    const removal_t *removal = context;
    return log_erase(removal->match_id, seen->entries, removal->user_id, seen->arena);
}

static void on_dropped(void *context, const redis_result_t *result) {
    const removal_t *removal = context;
    removal->done(removal->context, result->status, result->problem);
}

/* The user's own list goes last, as it is how a repeated call finds what is left to do. */
static void on_indexed(void *context, status_t status, const problem_t *problem) {
    removal_t *removal = context;
    if (status == STATUS_OK || status == STATUS_NOT_FOUND || status == STATUS_RESOURCE_EXHAUSTED)
        index_drop(removal->lobby, removal->arena, removal->user_id, removal->match_id, on_dropped,
                   removal);
    else
        removal->done(removal->context, status, problem);
}

/* The listings and the other players' lists hold the name too. */
static void on_rewritten(void *context, const worker_result_t *result) {
    removal_t *removal = context;
    if (result->status == STATUS_OK)
        indexer_run(removal->lobby, removal->arena, removal->match_id, on_indexed, removal);
    else
        on_indexed(removal, result->status, result->problem);
}

/* Redis takes a rewrite while its memory is full, but no command. The name must go even then. */
static void on_noted(void *context, const worker_result_t *result) {
    removal_t *removal = context;
    if (lobby_is_settled(result->status) || result->status == STATUS_RESOURCE_EXHAUSTED)
        rewrite_match(removal->lobby, removal->match_id, REWRITE_ANYTHING, edit_log, on_rewritten,
                      removal);
    else
        removal->done(removal->context, result->status, result->problem);
}

void erasure_from_match(const lobby_t *lobby, arena_t *arena, const char *user_id,
                        const char *match_id, lobby_done_fn *done, void *context) {
    removal_t *removal = ARENA_ARRAY(arena, removal_t, 1);
    *removal = (removal_t){lobby, arena, user_id, match_id, done, context};
    rpc_caller_t caller = lobby_user_caller(user_id);
    Hap__V1__NoteErasureRequest note = HAP__V1__NOTE_ERASURE_REQUEST__INIT;
    note.match_id = (char *)match_id;
    worker_call(lobby->worker, &caller, &note.base, on_noted, removal);
}

/* Lives in its call's arena. A match that fails does not hold up the others, or the ratings. */
typedef struct {
    const lobby_t *lobby;
    rpc_call_t *call;
    const char *user_id;
    Hap__V1__EraseUserResponse response;
    gather_t removals; /* From each match, */
    gather_t records;  /* and then from the bans and blocks. */
} erasure_t;

static void on_ratings_erased(const rpc_result_t *result, void *context) {
    const erasure_t *erasure = context;
    if (result->status != STATUS_OK)
        rpc_refuse(erasure->call, result->status, result->problem);
    else if (erasure->records.status != STATUS_OK)
        rpc_refuse(erasure->call, erasure->records.status, &erasure->records.problem);
    else
        rpc_reply(erasure->call, &erasure->response.base);
}

static void erase_ratings(void *context, status_t status, const problem_t *problem) {
    (void)status, (void)problem;
    erasure_t *erasure = context;
    Hap__Internal__V1__ForgetPlayerRequest message = HAP__INTERNAL__V1__FORGET_PLAYER_REQUEST__INIT;
    message.user_id = (char *)erasure->user_id;
    rpc_request_t request = {
        .to = SERVICE_SCORING,
        .method = RPC_METHOD(hap__internal__v1__ledger_service, "ForgetPlayer"),
        .message = &message.base,
        .request_id = erasure->call->request_id,
        .traceparent = erasure->call->traceparent,
    };
    rpc_call(erasure->lobby->service->client, &request, on_ratings_erased, erasure);
}

/* A block copies a name from a match, so the blocks go after the matches. */
static void erase_records(void *context, status_t status, const problem_t *problem) {
    erasure_t *erasure = context;
    arena_t *arena = &erasure->call->arena;
    const char *key = arena_string(arena, player_key(erasure->user_id).text);
    gather_t *records = &erasure->records;
    gather_begin(records, erase_ratings, erasure);
    bans_erase(erasure->lobby, arena, key, records);
    block_store_erase(erasure->lobby, arena, key, records);
    gather_finish(records, status, problem);
}

static void on_listed(void *context, const redis_result_t *result) {
    erasure_t *erasure = context;
    if (refuse_failure(erasure->call, result)) return;
    arena_t *arena = &erasure->call->arena;
    erasure->response.more = result->reply->elements > MATCHES_PER_CALL;
    erasure->response.matches = result->reply->elements - erasure->response.more;
    gather_begin(&erasure->removals, erase_records, erasure);
    for (size_t i = 0; i < erasure->response.matches; i++) {
        erasure_from_match(erasure->lobby, arena, erasure->user_id,
                           arena_string(arena, result->reply->element[i]->str), gather_finish,
                           gather_add(&erasure->removals));
    }
    gather_finish(&erasure->removals, STATUS_OK, NULL);
}

void erasure_handle(rpc_call_t *call, void *context) {
    const Hap__V1__EraseUserRequest *request = call->request;
    erasure_t *erasure = ARENA_ARRAY(&call->arena, erasure_t, 1);
    *erasure =
        (erasure_t){.lobby = context, .call = call, .response = HAP__V1__ERASE_USER_RESPONSE__INIT};
    problem_t problem;
    status_t status =
        user_of_call(call->caller, request->user_id, &call->arena, &erasure->user_id, &problem);
    if (status != STATUS_OK) {
        rpc_refuse(call, status, &problem);
        return;
    }
    script_t script = index_script(&call->arena, erasure->user_id);
    script.writes = true;
    script_number(&script, ERASURE_MEMORY_MS);
    script_number(&script, MATCHES_PER_CALL + 1);
    index_run(erasure->lobby, &script, "erase", on_listed, erasure);
}
