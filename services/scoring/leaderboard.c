#include "services/scoring/leaderboard.h"

#include <inttypes.h>

#include "common/base/refusal.h"
#include "common/games/games.h"
#include "common/service/paging.h"

/* Lives in its call's arena. A page token is the number of lines before the page. */
typedef struct {
    const ratings_t *ratings;
    rpc_call_t *call;
    const game_t *game;
    int64_t first;
    uint32_t size;
    player_key_t player;
} page_t;

static status_t page_new(rpc_call_t *call, const ratings_t *ratings, const char *game,
                         uint32_t size, const char *token, page_t **out, problem_t *problem) {
    page_t *page = *out = ARENA_ARRAY(&call->arena, page_t, 1);
    *page = (page_t){.ratings = ratings, .call = call, .size = size};
    TRY(game_parse(all_games, game, KEY_GAME_UNKNOWN, &page->game, problem));
    TRY(paging_size(&page->size, problem));
    if (*token && !settings_parse_number(token, 0, INT32_MAX, &page->first))
        return paging_bad_token(problem);
    return STATUS_OK;
}

/* Asks for one line beyond the page, to learn whether another page follows. */
static void page_add_range(const page_t *page, script_t *script) {
    script_number(script, page->first);
    script_number(script, page->first + page->size);
}

static char *page_next_token(const page_t *page, size_t found) {
    if (found <= page->size) return "";
    return arena_printf(&page->call->arena, "%" PRId64, page->first + page->size);
}

static void on_leaders(void *context, const redis_result_t *result) {
    const page_t *page = context;
    if (result->status != STATUS_OK) {
        rpc_refuse(page->call, result->status, result->problem);
        return;
    }
    arena_t *arena = &page->call->arena;
    Hap__V1__GetLeaderboardResponse response = HAP__V1__GET_LEADERBOARD_RESPONSE__INIT;
    size_t found = result->reply->elements / 2;
    for (size_t i = 0; i < found && i < page->size; i++) {
        redisReply *const *line = result->reply->element + 2 * i;
        Hap__V1__Rating *rating = rating_store_read(arena, line[1]);
        rating->player_id = player_id_of(worker_keys(page->ratings->worker), line[0]->str, arena);
        rating->place = page->first + i + 1;
        ARENA_PUSH(arena, &response, ratings, rating);
    }
    response.next_page_token = page_next_token(page, found);
    rpc_reply(page->call, &response.base);
}

static void get_leaderboard(rpc_call_t *call, void *context) {
    const Hap__V1__GetLeaderboardRequest *request = call->request;
    page_t *page = NULL;
    problem_t problem;
    status_t status = page_new(call, context, request->game, request->page_size,
                               request->page_token, &page, &problem);
    if (status != STATUS_OK) {
        rpc_refuse(call, status, &problem);
        return;
    }
    script_t script = rating_store_script(&call->arena, page->game, NULL, 0);
    page_add_range(page, &script);
    rating_store_run(page->ratings, &script, "leaders", on_leaders, page);
}

static void on_player(void *context, const redis_result_t *result) {
    const page_t *page = context;
    if (result->status != STATUS_OK) {
        rpc_refuse(page->call, result->status, result->problem);
        return;
    }
    arena_t *arena = &page->call->arena;
    Hap__V1__GetPlayerResponse response = HAP__V1__GET_PLAYER_RESPONSE__INIT;
    response.rating = rating_store_read(arena, result->reply->element[0]);
    response.rating->player_id =
        player_id_of(worker_keys(page->ratings->worker), page->player.text, arena);
    response.rating->place = result->reply->element[1]->integer;
    const redisReply *history = result->reply->element[2];
    for (size_t i = 0; i < history->elements && i < page->size; i++) {
        Hap__V1__RatedMatch *line =
            MESSAGE_UNPACK(arena, hap__v1__rated_match, redis_reply_bytes(history->element[i]));
        if (line) ARENA_PUSH(arena, &response, history, line);
    }
    response.next_page_token = page_next_token(page, history->elements);
    rpc_reply(page->call, &response.base);
}

static status_t player_page_new(rpc_call_t *call, const ratings_t *ratings, page_t **page,
                                problem_t *problem) {
    const Hap__V1__GetPlayerRequest *request = call->request;
    TRY(page_new(call, ratings, request->game, request->page_size, request->page_token, page,
                 problem));
    if (*request->player_id && *request->user_id)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_USER_TWO_IDS, .field = "playerId");
    if (*request->player_id)
        return player_id_parse(worker_keys(ratings->worker), request->player_id, &(*page)->player,
                               problem);
    const char *user_id = NULL;
    TRY(user_of_call(call->caller, request->user_id, &call->arena, &user_id, problem));
    (*page)->player = player_key(user_id);
    return STATUS_OK;
}

static void get_player(rpc_call_t *call, void *context) {
    page_t *page = NULL;
    problem_t problem;
    status_t status = player_page_new(call, context, &page, &problem);
    if (status != STATUS_OK) {
        rpc_refuse(call, status, &problem);
        return;
    }
    script_t script = rating_store_script(&call->arena, page->game, &page->player, 1);
    script_text(&script, page->player.text);
    page_add_range(page, &script);
    rating_store_run(page->ratings, &script, "player", on_player, page);
}

void leaderboard_serve(ratings_t *ratings) {
    const ProtobufCServiceDescriptor *methods = &hap__v1__rating_service__descriptor;
    rpc_server_t *server = ratings->service->server;
    rpc_server_handle(server, rpc_method(methods, "GetLeaderboard"), get_leaderboard, ratings);
    rpc_server_handle(server, rpc_method(methods, "GetPlayer"), get_player, ratings);
}
