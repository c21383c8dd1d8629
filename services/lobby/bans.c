#include "services/lobby/bans.h"

#include <inttypes.h>

#include "common/auth/user.h"
#include "common/match/limits.h"
#include "common/match/seats.h"
#include "common/service/paging.h"
#include "common/service/refuse.h"
#include "hap/v1/admin.pb-c.h"
#include "services/lobby/enforce.h"
#include "services/lobby/index.h"

/* A page token is the last ban's end, in this many hex digits, and its player id. */
enum { TIME_LENGTH = 12 };

extern const char bans_lua[];
static redis_library_t library = {.source = bans_lua};

static script_t list_script(arena_t *arena, bool writes) {
    script_t script = {.arena = arena, .writes = writes};
    script_key(&script, "hap:{bans}:ends");
    script_key(&script, "hap:{bans}:users");
    return script;
}

static void run(const lobby_t *lobby, const script_t *script, const char *name, redis_done_fn *done,
                void *context) {
    script_run(script, store_redis(lobby->service->store), &library, name, done, context);
}

/* Lives in its call's arena. */
typedef struct {
    const lobby_t *lobby;
    rpc_call_t *call;
    player_key_t key;
    screened_user_t user;
    const char *unrevoked_key;
    uint32_t match_count;
    bool was_banned;
    uint32_t page_size;
} banning_t;

typedef status_t start_fn(banning_t *banning, problem_t *problem);

static void begin(rpc_call_t *call, const lobby_t *lobby, start_fn *start) {
    banning_t *banning = ARENA_ARRAY(&call->arena, banning_t, 1);
    *banning = (banning_t){lobby, call};
    problem_t problem;
    status_t status = start(banning, &problem);
    if (status != STATUS_OK) rpc_refuse(call, status, &problem);
}

static status_t find_user(banning_t *banning, const char *user_id, const char *player_id,
                          problem_t *problem) {
    rpc_call_t *call = banning->call;
    if (!*user_id && !*player_id)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_BAN_NEEDS_USER);
    TRY(player_of_call(worker_keys(banning->lobby->worker), call->caller, player_id, user_id,
                       &call->arena, &banning->key, problem));
    return seats_admit_user_id(&(entry_t){.role = HAP__V1__ROLE__ROLE_PLATFORM}, user_id, problem);
}

static const char *user_key(const banning_t *banning, const char *kind) {
    return index_user_key(&banning->call->arena, banning->key.text, kind);
}

static char *public_id(const banning_t *banning, const char *key) {
    return player_id_of(worker_keys(banning->lobby->worker), key, &banning->call->arena);
}

/* --- BanUser -------------------------------------------------------------------------------- */

typedef struct {
    const banning_t *banning;
    const char *match_id;
    gather_t *steps;
} visit_t;

static void on_enforced(void *context, status_t status, const problem_t *problem) {
    const visit_t *visit = context;
    if (status == STATUS_OK)
        redis_command(store_redis(visit->banning->lobby->service->store), gather_finish_redis,
                      visit->steps, "SREM", visit->banning->unrevoked_key, visit->match_id, NULL);
    else
        gather_finish(visit->steps, status, problem);
}

static void visit_match(void *context, const char *match_id, arena_t *arena, gather_t *steps) {
    const banning_t *banning = context;
    visit_t visit = {banning, match_id, gather_add(steps)};
    enforce_ban(banning->lobby, arena, &banning->user, match_id, on_enforced,
                arena_copy(arena, &visit, sizeof visit));
}

static void on_all_enforced(void *context, status_t status, const problem_t *problem) {
    const banning_t *banning = context;
    Hap__V1__BanUserResponse response = HAP__V1__BAN_USER_RESPONSE__INIT;
    response.until = timestamp_new(&banning->call->arena, banning->user.ban_until_ms);
    response.matches = banning->match_count;
    response.player_id = public_id(banning, banning->key.text);
    if (status == STATUS_OK)
        rpc_reply(banning->call, &response.base);
    else
        rpc_refuse(banning->call, status, problem);
}

static void on_listed(void *context, const redis_result_t *result) {
    banning_t *banning = context;
    if (refuse_failure(banning->call, result)) return;
    gather_scan(&banning->call->arena, (gather_scan_t){.lobby = banning->lobby,
                                                       .key = banning->unrevoked_key,
                                                       .visit = visit_match,
                                                       .done = on_all_enforced,
                                                       .context = banning});
}

static void on_banned(void *context, const redis_result_t *result) {
    banning_t *banning = context;
    if (refuse_failure(banning->call, result)) return;
    banning->user.key = banning->key.text;
    banning->user.ban_from_ms = result->reply->element[0]->integer;
    banning->user.ban_until_ms = result->reply->element[1]->integer;
    banning->match_count = (uint32_t)result->reply->element[2]->integer;
    script_t script = list_script(&banning->call->arena, true);
    script_text(&script, banning->key.text);
    script_number(&script, banning->user.ban_until_ms);
    script_text(&script, message_string(banning->call->request, "user_id"));
    run(banning->lobby, &script, "list", on_listed, banning);
}

static status_t start_ban(banning_t *banning, problem_t *problem) {
    const Hap__V1__BanUserRequest *request = banning->call->request;
    TRY(find_user(banning, request->user_id, request->player_id, problem));
    if (request->seconds < 1 || request->seconds > BAN_SECONDS_MAX)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_NUMBER_OUT_OF_RANGE, .field = "seconds",
                      .min = 1, .max = BAN_SECONDS_MAX);
    TRY(lobby_check_upgraded(banning->lobby, problem));
    banning->unrevoked_key = user_key(banning, "unrevoked");
    script_t script = {.arena = &banning->call->arena, .writes = true};
    script_key(&script, user_key(banning, "ban"));
    script_key(&script, banning->unrevoked_key);
    script_key(&script, user_key(banning, "items"));
    script_number(&script, request->seconds);
    run(banning->lobby, &script, "ban", on_banned, banning);
    return STATUS_OK;
}

void bans_ban(rpc_call_t *call, void *context) {
    begin(call, context, start_ban);
}

/* --- UnbanUser ------------------------------------------------------------------------------ */

static void on_unlisted(void *context, const redis_result_t *result) {
    const banning_t *banning = context;
    if (refuse_failure(banning->call, result)) return;
    Hap__V1__UnbanUserResponse response = HAP__V1__UNBAN_USER_RESPONSE__INIT;
    response.was_banned = banning->was_banned;
    response.player_id = public_id(banning, banning->key.text);
    rpc_reply(banning->call, &response.base);
}

static void on_unbanned(void *context, const redis_result_t *result) {
    banning_t *banning = context;
    if (refuse_failure(banning->call, result)) return;
    banning->was_banned = result->reply->integer > 0;
    script_t script = list_script(&banning->call->arena, true);
    script_text(&script, banning->key.text);
    run(banning->lobby, &script, "unlist", on_unlisted, banning);
}

static status_t start_unban(banning_t *banning, problem_t *problem) {
    const Hap__V1__UnbanUserRequest *request = banning->call->request;
    TRY(find_user(banning, request->user_id, request->player_id, problem));
    script_t script = {.arena = &banning->call->arena, .writes = true};
    script_key(&script, user_key(banning, "ban"));
    run(banning->lobby, &script, "unban", on_unbanned, banning);
    return STATUS_OK;
}

void bans_unban(rpc_call_t *call, void *context) {
    begin(call, context, start_unban);
}

/* --- ListBans ------------------------------------------------------------------------------- */

static void on_page(void *context, const redis_result_t *result) {
    const banning_t *banning = context;
    if (refuse_failure(banning->call, result)) return;
    arena_t *arena = &banning->call->arena;
    Hap__V1__ListBansResponse response = HAP__V1__LIST_BANS_RESPONSE__INIT;
    for (size_t i = 0; i < result->reply->elements && i < banning->page_size; i++) {
        redisReply *const *line = result->reply->element[i]->element;
        Hap__V1__Ban *ban = MESSAGE_NEW(arena, hap__v1__ban);
        ban->until = timestamp_new(arena, line[0]->integer);
        ban->player_id = public_id(banning, line[1]->str);
        ban->user_id = line[2]->str;
        ARENA_PUSH(arena, &response, bans, ban);
        if (i + 1 == banning->page_size && i + 1 < result->reply->elements)
            response.next_page_token = arena_printf(arena, "%0*" PRIx64 "%s", TIME_LENGTH,
                                                    (uint64_t)line[0]->integer, ban->player_id);
    }
    rpc_reply(banning->call, &response.base);
}

static status_t start_list(banning_t *banning, problem_t *problem) {
    const Hap__V1__ListBansRequest *request = banning->call->request;
    const char *token = request->page_token;
    banning->page_size = request->page_size;
    TRY(paging_size(&banning->page_size, problem));
    if (*token && (strspn(token, "0123456789abcdef") < TIME_LENGTH ||
                   player_id_parse(worker_keys(banning->lobby->worker), token + TIME_LENGTH,
                                   &banning->key, NULL) != STATUS_OK))
        return paging_bad_token(problem);
    script_t script = list_script(&banning->call->arena, false);
    script_text(&script,
                arena_printf(script.arena, "%.*s%s", TIME_LENGTH, token, banning->key.text));
    script_number(&script, banning->page_size + 1);
    run(banning->lobby, &script, "page", on_page, banning);
    return STATUS_OK;
}

void bans_list(rpc_call_t *call, void *context) {
    begin(call, context, start_list);
}

void bans_erase(const lobby_t *lobby, arena_t *arena, const char *key, gather_t *steps) {
    script_t script = list_script(arena, true);
    script_text(&script, key);
    run(lobby, &script, "erase", gather_finish_redis, gather_add(steps));
}
