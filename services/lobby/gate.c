#include "services/lobby/gate.h"

#include "common/base/message.h"
#include "common/match/access.h"
#include "common/match/bans.h"
#include "common/match/seats.h"
#include "services/lobby/screen.h"

/* Lives in its call's arena. */
typedef struct {
    lobby_t *lobby;
    rpc_call_t *call;
    gate_t gate;
    rpc_handler_fn *handler;
    screening_t *screening;
} passage_t;

static bool is_by_key(const rpc_call_t *call) {
    return call->caller->role == HAP__V1__ROLE__ROLE_PLATFORM;
}

/* The user whom the call is about, if it is about one. */
static const char *user_of(rpc_call_t *call) {
    if (!is_by_key(call)) return call->caller->user_id;
    return seats_platform_user(message_string(call->request, "user_id"), &call->arena);
}

static void on_screened(void *context, status_t status, const problem_t *problem,
                        screening_t *screening) {
    const passage_t *passage = context;
    rpc_call_t *call = passage->call;
    problem_t ban;
    if (status == STATUS_OK && passage->gate == GATE_FIRST) {
        status = bans_check_user(screening, user_of(call), is_by_key(call), &ban);
        problem = &ban;
    }
    if (status != STATUS_OK) {
        rpc_refuse(call, status, problem);
        return;
    }
    if (passage->gate == GATE_IN_ADMISSION && screening->n_users > 0) {
        rpc_caller_t *caller = arena_copy(&call->arena, call->caller, sizeof *caller);
        caller->screening = screening;
        call->caller = caller;
    }
    passage->handler(call, passage->lobby);
}

static void screen(passage_t *passage) {
    rpc_call_t *call = passage->call;
    const char *match_id = message_string(call->request, "match_id");
    bool needs_blockers = passage->gate == GATE_IN_ADMISSION && *match_id;
    screen_run(passage->lobby, &call->arena, passage->screening, needs_blockers ? match_id : NULL,
               on_screened, passage);
}

static void on_links_match_seen(void *context, const worker_result_t *seen) {
    passage_t *passage = context;
    rpc_call_t *call = passage->call;
    if (seen->status != STATUS_OK) {
        rpc_refuse(call, seen->status, seen->problem);
        return;
    }
    unsigned seat = access_slot_seat(seen->match, call->caller->seat);
    if (seat != NOBODY)
        screen_add_user(passage->screening, seen->match->seats[seat].user_id, &call->arena);
    screen(passage);
}

void gate_pass(lobby_t *lobby, rpc_call_t *call, gate_t gate, rpc_handler_fn *handler) {
    arena_t *arena = &call->arena;
    passage_t *passage = ARENA_ARRAY(arena, passage_t, 1);
    *passage = (passage_t){lobby, call, gate, handler, screen_new(arena)};
    screen_add_user(passage->screening, user_of(call), arena);
    if (is_by_key(call) &&
        call->method.descriptor->input == &hap__v1__create_match_request__descriptor) {
        const Hap__V1__CreateMatchRequest *request = call->request;
        for (size_t i = 0; i < request->n_seats && i < MATCH_SEATS_MAX; i++)
            screen_add_user(passage->screening,
                            seats_platform_user(request->seats[i]->user_id, arena), arena);
    }
    if (call->caller->role == HAP__V1__ROLE__ROLE_CLAIM)
        worker_inspect(lobby->worker, message_string(call->request, "match_id"), false,
                       on_links_match_seen, passage);
    else
        screen(passage);
}

static void send_tokens(rpc_call_t *call, void *lobby) {
    (void)lobby;
    rpc_reply_bytes(call, *(const bytes_t *)call->data);
}

/* A ban revokes the tokens that were read before it, so it is looked for after the read. */
static void on_tokens_read(rpc_call_t *call, bytes_t reply) {
    lobby_t *lobby = call->data;
    call->data = arena_copy(&call->arena, &reply, sizeof reply);
    gate_pass(lobby, call, GATE_FIRST, send_tokens);
}

void gate_enter_match(rpc_call_t *call, void *context) {
    const lobby_t *lobby = call->data = context;
    worker_take_call_then(lobby->worker, call, on_tokens_read);
}
