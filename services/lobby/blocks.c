#include "services/lobby/blocks.h"

#include <stdio.h>
#include <stdlib.h>

#include "common/auth/user.h"
#include "common/base/memory.h"
#include "common/match/people.h"
#include "common/match/seats.h"
#include "common/match/text.h"
#include "common/service/refuse.h"
#include "hap/v1/user.pb-c.h"
#include "services/lobby/block_store.h"
#include "services/lobby/enforce.h"
#include "services/lobby/index.h"

enum { BLOCKS_MAX = 200, BLOCK_ID_LENGTH = 2 * REQUEST_DIGEST_SIZE };

/* Lives in its call's arena. */
typedef struct {
    const lobby_t *lobby;
    rpc_call_t *call;
    player_key_t user; /* The caller. */
    player_key_t other;
    Hap__V1__Block *block; /* NULL while one is being taken back. */
    const char *lifted_id; /* Of the one that is being taken back. */
} blocking_t;

static blocking_t *blocking_new(rpc_call_t *call, const lobby_t *lobby) {
    blocking_t blocking = {lobby, call, player_key(call->caller->user_id)};
    return arena_copy(&call->arena, &blocking, sizeof blocking);
}

static void change_own_side(blocking_t *blocking, const char *function, redis_done_fn *done) {
    script_t script =
        block_store_script(&blocking->call->arena, blocking->user.text, blocking->other.text);
    block_store_run(blocking->lobby, &script, function, done, blocking);
}

/* It differs for each blocker, so two of them cannot tell that they have blocked the same user. */
static char *block_id(const blocking_t *blocking, const char *other) {
    const bytes_t parts[] = {text_bytes("block"), text_bytes(blocking->user.text),
                             text_bytes(other)};
    uint8_t digest[REQUEST_DIGEST_SIZE];
    keys_digest(worker_keys(blocking->lobby->worker), parts, COUNT_OF(parts), digest);
    return text_hex(digest, sizeof digest, &blocking->call->arena);
}

static Hap__V1__Block *block_of(const blocking_t *blocking, const char *other, const char *line) {
    arena_t *arena = &blocking->call->arena;
    Hap__V1__Block *block = MESSAGE_NEW(arena, hap__v1__block);
    block->block_id = block_id(blocking, other);
    block->name = arena_string(arena, line + BLOCK_NAME_AT);
    return block;
}

/* --- After the caller's side has changed ---------------------------------------------------- */

typedef struct {
    const blocking_t *blocking;
    const char *match_id;
    arena_t *arena;
    gather_t *steps;
} visit_t;

static void on_other_sought(void *context, const redis_result_t *result) {
    const visit_t *visit = context;
    const blocking_t *blocking = visit->blocking;
    if (result->status == STATUS_OK && result->reply->integer)
        enforce_user(blocking->lobby, visit->arena, blocking->user.text,
                     blocking->block ? blocking->other.text : NULL, visit->match_id, gather_finish,
                     visit->steps);
    else
        gather_finish_redis(visit->steps, result);
}

static void visit_match(void *context, const char *match_id, arena_t *arena, gather_t *steps) {
    const blocking_t *blocking = context;
    visit_t visit = {blocking, match_id, arena, gather_add(steps)};
    redis_command(store_redis(blocking->lobby->service->store), on_other_sought,
                  arena_copy(arena, &visit, sizeof visit), "HEXISTS",
                  index_user_key(arena, blocking->other.text, "items"), match_id, NULL);
}

static void on_dropped(void *context, const redis_result_t *result) {
    const blocking_t *blocking = context;
    if (!refuse_failure(blocking->call, result)) rpc_reply(blocking->call, NULL);
}

/* A block that is taken back leaves the caller's list last, so that the call can be repeated. */
static void on_all_enforced(void *context, status_t status, const problem_t *problem) {
    blocking_t *blocking = context;
    Hap__V1__BlockUserResponse response = HAP__V1__BLOCK_USER_RESPONSE__INIT;
    response.block = blocking->block;
    if (status != STATUS_OK)
        rpc_refuse(blocking->call, status, problem);
    else if (blocking->block)
        rpc_reply(blocking->call, &response.base);
    else
        change_own_side(blocking, "drop_block", on_dropped);
}

static void on_other_side_changed(void *context, const redis_result_t *result) {
    blocking_t *blocking = context;
    if (refuse_failure(blocking->call, result)) return;
    arena_t *arena = &blocking->call->arena;
    gather_scan(arena, (gather_scan_t){.lobby = blocking->lobby,
                                       .key = index_user_key(arena, blocking->user.text, "items"),
                                       .is_hash = true,
                                       .visit = visit_match,
                                       .done = on_all_enforced,
                                       .context = blocking});
}

static void change_other_side(blocking_t *blocking, const char *function) {
    script_t script =
        block_store_script(&blocking->call->arena, blocking->other.text, blocking->user.text);
    block_store_run(blocking->lobby, &script, function, on_other_side_changed, blocking);
}

/* --- BlockUser ------------------------------------------------------------------------------ */

static void on_added(void *context, const redis_result_t *result) {
    blocking_t *blocking = context;
    if (refuse_failure(blocking->call, result)) return;
    if (!result->reply->str) {
        rpc_refuse(blocking->call, STATUS_RESOURCE_EXHAUSTED,
                   PROBLEM(KEY_BLOCK_TOO_MANY, .max = BLOCKS_MAX));
        return;
    }
    blocking->block = block_of(blocking, blocking->other.text, result->reply->str);
    change_other_side(blocking, "add_blocker");
}

static bool has_been_in(const match_t *match, const char *user_id) {
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        if (strcmp(text_or_empty(screening_seat_holder(&match->seats[seat])), user_id) == 0)
            return true;
    return people_last_exit(match, user_id) ||
           strcmp(text_or_empty(match->settings.creator), user_id) == 0;
}

/* The person who has the name or, as when a bot has taken it over, who had it last. */
static status_t find_player(const match_t *match, const rpc_call_t *call, const char **name,
                            const char **user_id, problem_t *problem) {
    if (!has_been_in(match, call->caller->user_id))
        return REFUSE(problem, STATUS_PERMISSION_DENIED, KEY_BLOCK_NOT_YOUR_MATCH);
    const char *asked = message_string(call->request, "player");
    unsigned seat;
    status_t status = seats_find(match, "player", asked, &seat, problem);
    if (status == STATUS_OK && !match->seats[seat].is_bot) {
        *name = match->seats[seat].name;
        *user_id = screening_seat_holder(&match->seats[seat]);
        return STATUS_OK;
    }
    const former_t *former = people_last_named(match, asked);
    if (former) {
        *name = former->name;
        *user_id = former->user_id;
        return STATUS_OK;
    }
    if (status != STATUS_OK) return status;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_BLOCK_BOT, .field = "player",
                  .player = match->seats[seat].name);
}

static status_t add(blocking_t *blocking, const match_t *match, problem_t *problem) {
    rpc_call_t *call = blocking->call;
    const char *name = NULL, *user_id = NULL;
    TRY(find_player(match, call, &name, &user_id, problem));
    if (!user_id || !user_is_person(user_id))
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_BLOCK_NO_USER, .field = "player",
                      .player = name);
    if (strcmp(user_id, call->caller->user_id) == 0)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_PLAYER_IS_YOU, .field = "player");
    TRY(lobby_check_upgraded(blocking->lobby, problem));

    blocking->other = player_key(user_id);
    script_t script = block_store_script(&call->arena, blocking->user.text, blocking->other.text);
    script_text(&script, name);
    script_number(&script, BLOCKS_MAX);
    block_store_run(blocking->lobby, &script, "add_block", on_added, blocking);
    return STATUS_OK;
}

static void on_match_seen(void *context, const worker_result_t *seen) {
    blocking_t *blocking = context;
    problem_t problem;
    status_t status =
        seen->status == STATUS_OK ? add(blocking, seen->match, &problem) : seen->status;
    if (status != STATUS_OK)
        rpc_refuse(blocking->call, status, seen->status == STATUS_OK ? &problem : seen->problem);
}

void blocks_block(rpc_call_t *call, void *context) {
    const lobby_t *lobby = context;
    worker_inspect(lobby->worker, message_string(call->request, "match_id"), false, on_match_seen,
                   blocking_new(call, lobby));
}

/* --- UnblockUser and ListBlocks ------------------------------------------------------------- */

static void read_blocks(blocking_t *blocking, redis_done_fn *done) {
    redis_command(store_redis(blocking->lobby->service->store), done, blocking, "HGETALL",
                  index_user_key(&blocking->call->arena, blocking->user.text, "blocks"), NULL);
}

static void on_lifted(void *context, const redis_result_t *result) {
    blocking_t *blocking = context;
    if (!refuse_failure(blocking->call, result)) change_other_side(blocking, "drop_blocker");
}

static void lift_block(void *context, const redis_result_t *result) {
    blocking_t *blocking = context;
    if (refuse_failure(blocking->call, result)) return;
    for (size_t i = 0; i < result->reply->elements; i += 2) {
        const char *other = result->reply->element[i]->str;
        if (strcmp(block_id(blocking, other), blocking->lifted_id) != 0) continue;
        snprintf(blocking->other.text, sizeof blocking->other.text, "%s", other);
        change_own_side(blocking, "lift_block", on_lifted);
        return;
    }
    rpc_reply(blocking->call, NULL);
}

static void read_blocks_to_lift(blocking_t *blocking, const char *id) {
    blocking->lifted_id = id;
    read_blocks(blocking, lift_block);
}

static void on_match_seen_to_lift(void *context, const worker_result_t *seen) {
    blocking_t *blocking = context;
    if (seen->status != STATUS_OK) {
        rpc_refuse(blocking->call, seen->status, seen->problem);
        return;
    }
    problem_t problem;
    const char *name = NULL, *user_id = NULL;
    status_t status = find_player(seen->match, blocking->call, &name, &user_id, &problem);
    if (status != STATUS_OK && !problem_is(&problem, KEY_BLOCK_BOT))
        rpc_refuse(blocking->call, status, &problem);
    else if (user_id)
        read_blocks_to_lift(blocking, block_id(blocking, player_key(user_id).text));
    else
        rpc_reply(blocking->call, NULL); /* Only a user can have been blocked. */
}

void blocks_unblock(rpc_call_t *call, void *context) {
    const Hap__V1__UnblockUserRequest *request = call->request;
    blocking_t *blocking = blocking_new(call, context);
    const char *id = request->block_id;
    if (*id ? *request->player : !*request->match_id || !*request->player)
        rpc_refuse(call, STATUS_INVALID_ARGUMENT, PROBLEM(KEY_BLOCK_ID_OR_PLAYER));
    else if (!*id)
        worker_inspect(blocking->lobby->worker, request->match_id, false, on_match_seen_to_lift,
                       blocking);
    else if (strspn(id, "0123456789abcdef") == BLOCK_ID_LENGTH && !id[BLOCK_ID_LENGTH])
        read_blocks_to_lift(blocking, id);
    else
        rpc_refuse(call, STATUS_INVALID_ARGUMENT,
                   PROBLEM(KEY_BLOCK_BAD_ID, .field = "blockId", .count = BLOCK_ID_LENGTH));
}

typedef struct {
    const char *other;
    const char *line;
} stored_block_t;

static int newest_first(const void *left, const void *right) {
    const stored_block_t *a = left, *b = right;
    return strcmp(b->line + BLOCK_TIME_AT, a->line + BLOCK_TIME_AT);
}

static void send_blocks(void *context, const redis_result_t *result) {
    const blocking_t *blocking = context;
    if (refuse_failure(blocking->call, result)) return;
    arena_t *arena = &blocking->call->arena;
    redisReply *const *fields = result->reply->element;
    size_t count = result->reply->elements / 2;
    stored_block_t *stored = ARENA_ARRAY(arena, stored_block_t, count);
    for (size_t i = 0; i < count; i++)
        stored[i] = (stored_block_t){fields[2 * i]->str, fields[2 * i + 1]->str};
    if (count > 1) qsort(stored, count, sizeof *stored, newest_first);
    Hap__V1__ListBlocksResponse response = HAP__V1__LIST_BLOCKS_RESPONSE__INIT;
    for (size_t i = 0; i < count; i++)
        ARENA_PUSH(arena, &response, blocks, block_of(blocking, stored[i].other, stored[i].line));
    rpc_reply(blocking->call, &response.base);
}

void blocks_list(rpc_call_t *call, void *context) {
    read_blocks(blocking_new(call, context), send_blocks);
}
