#include "services/lobby/moderation.h"

#include "common/record/erase.h"
#include "hap/v1/admin.pb-c.h"
#include "services/lobby/rewrite.h"

typedef struct {
    lobby_done_fn *done;
    void *context;
} dropping_t;

static bool edit_log(void *context, const worker_result_t *seen) {
    (void)context;
    return log_drop_deleted_texts(seen->match, seen->entries);
}

static void on_rewritten(void *context, const worker_result_t *result) {
    const dropping_t *dropping = context;
    dropping->done(dropping->context, result->status, result->problem);
}

void moderation_drop_texts(const lobby_t *lobby, arena_t *arena, const char *match_id,
                           lobby_done_fn *done, void *context) {
    dropping_t dropping = {done, context};
    rewrite_match(lobby, match_id, REWRITE_TEXTS, edit_log, on_rewritten,
                  arena_copy(arena, &dropping, sizeof dropping));
}

/* The command is stored by now, so a limit must not be told as a refusal. */
static void on_dropped(void *context, status_t status, const problem_t *problem) {
    rpc_call_t *call = context;
    if (status == STATUS_OK)
        rpc_reply(call, NULL);
    else
        rpc_refuse(call, status == STATUS_RESOURCE_EXHAUSTED ? STATUS_UNAVAILABLE : status,
                   problem);
}

static void on_marked(rpc_call_t *call, bytes_t reply) {
    (void)reply;
    const Hap__V1__DeleteMessageRequest *request = call->request;
    moderation_drop_texts(call->data, &call->arena, request->match_id, on_dropped, call);
}

void moderation_delete(rpc_call_t *call, void *context) {
    const lobby_t *lobby = call->data = context;
    worker_take_call_then(lobby->worker, call, on_marked);
}
