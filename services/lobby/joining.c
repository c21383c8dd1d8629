#include "services/lobby/joining.h"

#include "common/auth/user.h"
#include "common/base/message.h"
#include "common/match/access.h"
#include "services/lobby/gate.h"
#include "services/lobby/indexer.h"

/* Lives in its call's arena. */
typedef struct {
    lobby_t *lobby;
    rpc_call_t *call;
    const Hap__V1__JoinMatchRequest *request;
    bool has_tried;
    bytes_t reply;
} joining_t;

static void on_seen(void *context, const worker_result_t *seen);

static void answer(rpc_call_t *call, void *lobby) {
    const joining_t *joining = call->data;
    indexer_then_reply(lobby, call, joining->request->match_id, joining->reply);
}

static void on_joined(void *context, const worker_result_t *result) {
    joining_t *joining = context;
    rpc_call_t *call = joining->call;
    if (result->status == STATUS_OK) {
        bytes_t reply = result->reply;
        joining->reply = (bytes_t){arena_copy(&call->arena, reply.data, reply.size), reply.size};
        answer(call, joining->lobby);
    } else if (result->status == STATUS_ALREADY_EXISTS && !joining->has_tried) {
        joining->has_tried = true; /* Another call for the same user was quicker. */
        worker_inspect(joining->lobby->worker, joining->request->match_id, false, on_seen, joining);
    } else {
        rpc_refuse(call, result->status, result->problem);
    }
}

static void on_seen(void *context, const worker_result_t *seen) {
    joining_t *joining = context;
    rpc_call_t *call = joining->call;
    worker_t *worker = joining->lobby->worker;
    if (seen->status != STATUS_OK) {
        rpc_refuse(call, seen->status, seen->problem);
        return;
    }
    /* An id that is not valid finds no seat here, and is left for the match to refuse. */
    const char *user_id = user_from_platform_id(joining->request->user_id, &call->arena);
    unsigned seat = access_user_seat(seen->match, user_id);
    if (seat == NOBODY) {
        worker_call(worker, call->caller, call->request, on_joined, joining);
        return;
    }
    Hap__V1__JoinMatchResponse reply = HAP__V1__JOIN_MATCH_RESPONSE__INIT;
    reply.name = (char *)seen->match->seats[seat].name;
    reply.token = access_token(seen->match, HAP__V1__ROLE__ROLE_SEAT, seat, worker_keys(worker),
                               &call->arena);
    joining->reply = message_encode(&call->arena, &reply.base);
    /* A ban revokes the tokens that were read before it, so it is looked for after the read. */
    gate_pass(joining->lobby, call, GATE_FIRST, answer);
}

void joining_handle(rpc_call_t *call, void *context) {
    if (call->caller->role != HAP__V1__ROLE__ROLE_PLATFORM) {
        indexer_take_call(call, context);
        return;
    }
    joining_t *joining = call->data = ARENA_ARRAY(&call->arena, joining_t, 1);
    *joining = (joining_t){.lobby = context, .call = call, .request = call->request};
    worker_inspect(joining->lobby->worker, joining->request->match_id, false, on_seen, joining);
}
