#include "services/scoring/leaderboard.h"

#include <stdio.h>
#include <stdlib.h>

#include "common/base/refusal.h"
#include "common/games/games.h"
#include "common/service/paging.h"
#include "common/service/refuse.h"
#include "services/scoring/page_token.h"

/* A rating is provisional while its sigma is above this. A newcomer's is 8.33, and twelve wins over
 * other newcomers bring it no lower than 6.45. */
static const double SETTLED_SIGMA_MAX = 6;

/* Lives in its call's arena. */
typedef struct {
    const ratings_t *ratings;
    const keys_t *keys;
    rpc_call_t *call;
    const game_t *game;
    uint32_t size;
    player_key_t player;
    board_token_t board_token;
    history_token_t history_token;
} query_t;

/* Checks a request, and sends it to Redis unless it is refused. */
typedef status_t query_start_fn(query_t *query, problem_t *problem);

static void query_start(rpc_call_t *call, const ratings_t *ratings, query_start_fn *start) {
    query_t *query = ARENA_ARRAY(&call->arena, query_t, 1);
    *query = (query_t){ratings, worker_keys(ratings->worker), call};
    problem_t problem;
    status_t status = start(query, &problem);
    if (status != STATUS_OK) rpc_refuse(call, status, &problem);
}

/* With neither id, the player is the caller. */
static status_t query_find_player(query_t *query, const char *player_id, const char *user_id,
                                  problem_t *problem) {
    rpc_call_t *call = query->call;
    return player_of_call(query->keys, call->caller, player_id, user_id, &call->arena,
                          &query->player, problem);
}

static script_t query_script(const query_t *query, size_t player_count) {
    script_t script =
        rating_store_script(&query->call->arena, query->game, &query->player, player_count);
    script_number(&script, query->ratings->service->settings->leaderboard_guests);
    return script;
}

/* A stored record, with the fields that are not stored filled in. */
static Hap__V1__Rating *rating_shown(const query_t *query, const char *player,
                                     const redisReply *record, const redisReply *place) {
    Hap__V1__Rating *rating = rating_store_read(&query->call->arena, record);
    rating->player_id = player_id_of(query->keys, player, &query->call->arena);
    rating->place = place->integer;
    rating->provisional = rating->sigma > SETTLED_SIGMA_MAX;
    return rating;
}

static void on_leaders(void *context, const redis_result_t *result) {
    query_t *query = context;
    if (refuse_failure(query->call, result)) return;
    if (script_said(result, "absent")) {
        rpc_refuse(query->call, STATUS_NOT_FOUND, PROBLEM(KEY_LEADERBOARD_ABSENT));
        return;
    }
    arena_t *arena = &query->call->arena;
    redisReply *const *page = result->reply->element;
    Hap__V1__GetLeaderboardResponse response = HAP__V1__GET_LEADERBOARD_RESPONSE__INIT;
    for (size_t i = 0; i < page[0]->elements; i++) {
        redisReply *const *line = page[0]->element[i]->element;
        ARENA_PUSH(arena, &response, ratings, rating_shown(query, line[0]->str, line[1], line[2]));
    }
    if (result->reply->elements > 1) {
        board_cursor_t cursor = {page[1]->integer, strtod(page[2]->str, NULL)};
        snprintf(cursor.player.text, sizeof cursor.player.text, "%s", page[3]->str);
        board_token_add(&query->board_token, cursor);
        response.next_page_token = board_token_text(query->keys, &query->board_token, arena);
    }
    rpc_reply(query->call, &response.base);
}

static status_t start_leaderboard(query_t *query, problem_t *problem) {
    const Hap__V1__GetLeaderboardRequest *request = query->call->request;
    const board_token_t *token = &query->board_token;
    query->size = request->page_size;
    TRY(game_parse(all_games, request->game, KEY_GAME_UNKNOWN, &query->game, problem));
    TRY(paging_size(&query->size, problem));
    TRY(board_token_parse(query->keys, request->page_token, &query->board_token, problem));
    if (request->around)
        TRY(query_find_player(query, request->player_id, request->user_id, problem));
    else if (*request->player_id || *request->user_id)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_LEADERBOARD_NEEDS_AROUND,
                      .field = *request->player_id ? "playerId" : "userId");

    script_t script = query_script(query, 0);
    script_number(&script, query->size);
    if (request->around && !*request->page_token) {
        script_text(&script, query->player.text);
        rating_store_run(query->ratings, &script, "leaders_around", on_leaders, query);
        return STATUS_OK;
    }
    script_number(&script, token->first);
    for (size_t i = 0; i < token->count; i++) {
        script_number(&script, token->cursors[i].serial);
        script_text(&script, arena_printf(script.arena, "%.17g", token->cursors[i].rating));
        script_text(&script, token->cursors[i].player.text);
    }
    rating_store_run(query->ratings, &script, "leaders", on_leaders, query);
    return STATUS_OK;
}

/* From a reply that begins with the player's record, their place and whether they are hidden. */
static Hap__V1__Rating *rating_of_player(const query_t *query, const redisReply *reply) {
    Hap__V1__Rating *rating =
        rating_shown(query, query->player.text, reply->element[0], reply->element[1]);
    rating->hidden = reply->element[2]->integer != 0;
    return rating;
}

static void on_player(void *context, const redis_result_t *result) {
    const query_t *query = context;
    if (refuse_failure(query->call, result)) return;
    arena_t *arena = &query->call->arena;
    Hap__V1__GetPlayerResponse response = HAP__V1__GET_PLAYER_RESPONSE__INIT;
    response.rating = rating_of_player(query, result->reply);
    const redisReply *history = result->reply->element[3];
    size_t first = history_token_first(query->history_token, response.rating->matches);
    size_t end = first + query->size;
    for (size_t i = first; i < end && i < history->elements; i++) {
        Hap__V1__RatedMatch *line =
            MESSAGE_UNPACK(arena, hap__v1__rated_match, redis_reply_bytes(history->element[i]));
        if (line) ARENA_PUSH(arena, &response, history, line);
    }
    if (end < history->elements)
        response.next_page_token = history_token_text(response.rating->matches - end, arena);
    rpc_reply(query->call, &response.base);
}

static status_t start_player(query_t *query, problem_t *problem) {
    const Hap__V1__GetPlayerRequest *request = query->call->request;
    query->size = request->page_size;
    TRY(game_parse(all_games, request->game, KEY_GAME_UNKNOWN, &query->game, problem));
    TRY(paging_size(&query->size, problem));
    TRY(history_token_parse(request->page_token, &query->history_token, problem));
    TRY(query_find_player(query, request->player_id, request->user_id, problem));
    script_t script = query_script(query, 1);
    script_text(&script, query->player.text);
    rating_store_run(query->ratings, &script, "player", on_player, query);
    return STATUS_OK;
}

static void on_hidden(void *context, const redis_result_t *result) {
    const query_t *query = context;
    if (refuse_failure(query->call, result)) return;
    Hap__V1__SetPlayerHiddenResponse response = HAP__V1__SET_PLAYER_HIDDEN_RESPONSE__INIT;
    response.rating = rating_of_player(query, result->reply);
    rpc_reply(query->call, &response.base);
}

static status_t start_hiding(query_t *query, problem_t *problem) {
    const Hap__V1__SetPlayerHiddenRequest *request = query->call->request;
    TRY(game_parse(all_games, request->game, KEY_GAME_UNKNOWN, &query->game, problem));
    TRY(query_find_player(query, request->player_id, request->user_id, problem));
    script_t script = query_script(query, 0);
    script.writes = true;
    script_text(&script, query->player.text);
    script_number(&script, request->hidden);
    rating_store_run(query->ratings, &script, "set_hidden", on_hidden, query);
    return STATUS_OK;
}

static void get_leaderboard(rpc_call_t *call, void *ratings) {
    query_start(call, ratings, start_leaderboard);
}

static void get_player(rpc_call_t *call, void *ratings) {
    query_start(call, ratings, start_player);
}

static void set_player_hidden(rpc_call_t *call, void *ratings) {
    query_start(call, ratings, start_hiding);
}

void leaderboard_serve(ratings_t *ratings) {
    const ProtobufCServiceDescriptor *methods = &hap__v1__rating_service__descriptor;
    rpc_server_t *server = ratings->service->server;
    rpc_server_handle(server, rpc_method(methods, "GetLeaderboard"), get_leaderboard, ratings);
    rpc_server_handle(server, rpc_method(methods, "GetPlayer"), get_player, ratings);
    rpc_server_handle(server, rpc_method(methods, "SetPlayerHidden"), set_player_hidden, ratings);
}
