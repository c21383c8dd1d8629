#include "services/scoring/ratings.h"

#include "common/base/refusal.h"
#include "common/games/games.h"
#include "common/match/rating.h"
#include "common/runtime/log.h"
#include "hap/internal/v1/platform.pb-c.h"
#include "services/scoring/leaderboard.h"
#include "services/scoring/skill.h"

/* After this many lost races the timer tries again later. */
enum { RATE_TRIES_MAX = 16 };

/* Lives in its call's arena. */
typedef struct {
    ratings_t *ratings;
    rpc_call_t *call;
    const char *id;
    const game_t *game;
    int64_t fresh_until_ms;
    int64_t ended_ms;
    size_t count;
    rated_player_t *seats;
    /* The seats' users, in order, without those who have been erased. */
    size_t user_count;
    player_key_t users[MATCH_SEATS_MAX];
    unsigned tries;
} rating_job_t;

static void rate_read(rating_job_t *job);

static void rate_finish(rating_job_t *job, status_t status, const problem_t *problem) {
    if (status == STATUS_OK)
        rpc_reply(job->call, NULL);
    else
        rpc_refuse(job->call, status, problem);
}

static void on_written(void *context, const redis_result_t *result) {
    rating_job_t *job = context;
    if (result->status != STATUS_OK || script_said(result, "counted"))
        rate_finish(job, result->status, result->problem);
    else if (script_said(result, "conflict") && ++job->tries < RATE_TRIES_MAX)
        rate_read(job);
    else
        rate_finish(job, STATUS_ABORTED, PROBLEM(KEY_RATING_CONFLICT));
}

/* Brings a seat's record up to date, and adds it and its line of history to the call. */
static void add_result(script_t *script, const rating_job_t *job, size_t seat,
                       Hap__V1__Rating *rating, skill_t skill) {
    const rated_player_t *player = &job->seats[seat];
    Hap__V1__RatedMatch line = HAP__V1__RATED_MATCH__INIT;
    line.match_id = (char *)job->id;
    line.finished = timestamp_new(script->arena, job->ended_ms);
    line.rank = player->rank;
    line.players = job->count;
    line.score = player->score;
    line.rating_before = rating->rating;
    line.rating_after = skill_rating(skill);

    rating->name = (char *)player->name;
    rating->mu = skill.mu;
    rating->sigma = skill.sigma;
    rating->rating = line.rating_after;
    rating->matches++;
    rating->wins += player->rank == 1;

    script_message(script, &rating->base);
    script_text(script, arena_printf(script->arena, "%.17g", rating->rating));
    script_message(script, &line.base);
    script_number(script, user_is_guest(player->user_id));
}

static void on_read(void *context, const redis_result_t *result) {
    rating_job_t *job = context;
    if (result->status != STATUS_OK) {
        rate_finish(job, result->status, result->problem);
        return;
    }
    arena_t *arena = &job->call->arena;
    size_t count = job->count;
    Hap__V1__Rating *ratings[MATCH_SEATS_MAX];
    skill_t before[MATCH_SEATS_MAX] = {0};
    skill_t after[MATCH_SEATS_MAX];
    uint32_t ranks[MATCH_SEATS_MAX] = {0};
    for (size_t seat = 0, user = 0; seat < count; seat++) {
        /* An erased player's rating is gone, so they count as a newcomer. */
        bool is_user = user_is_person(job->seats[seat].user_id);
        ratings[seat] = is_user ? rating_store_read(arena, result->reply->element[user++]) : NULL;
        before[seat] =
            is_user ? (skill_t){ratings[seat]->mu, ratings[seat]->sigma} : SKILL_AT_FIRST;
        ranks[seat] = job->seats[seat].rank;
    }
    skill_update(before, ranks, count, after);

    script_t script = rating_store_script(arena, job->game, job->users, job->user_count);
    script.writes = true;
    script_text(&script, job->id);
    script_number(&script, job->fresh_until_ms);
    script_number(&script, job->ended_ms);
    script_number(&script, HISTORY_MAX);
    for (size_t seat = 0, user = 0; seat < count; seat++) {
        if (!ratings[seat]) continue;
        script_text(&script, job->users[user].text);
        script_bytes(&script, redis_reply_bytes(result->reply->element[user++]));
        if (job->seats[seat].has_forfeited) after[seat] = skill_forfeit(before, ranks, count, seat);
        add_result(&script, job, seat, ratings[seat], after[seat]);
    }
    rating_store_run(job->ratings, &script, "rate", on_written, job);
}

static void rate_read(rating_job_t *job) {
    script_t script = rating_store_script(&job->call->arena, job->game, NULL, 0);
    for (size_t i = 0; i < job->user_count; i++) script_text(&script, job->users[i].text);
    rating_store_run(job->ratings, &script, "read", on_read, job);
}

static void on_seen(void *context, const worker_result_t *seen) {
    rating_job_t *job = context;
    const match_t *match = seen->match;
    if (seen->status != STATUS_OK || !rating_has_result(match)) {
        rate_finish(job, seen->status, seen->problem);
        return;
    }
    job->game = match->game;
    job->ended_ms = match->opened_ms;
    job->count = match->seat_count;
    arena_t *arena = &job->call->arena;
    job->seats = rating_players(match, arena);
    if (!job->seats) {
        log_error("match %s is not rated: %s left a seat out of its standings", match->id,
                  match->game->name);
        rate_finish(job, STATUS_OK, NULL);
        return;
    }
    for (rated_player_t *player = job->seats; player < job->seats + job->count; player++) {
        player->name = arena_string(arena, player->name);
        player->user_id = arena_string(arena, player->user_id);
        if (user_is_person(player->user_id))
            job->users[job->user_count++] = player_key(player->user_id);
    }
    rate_read(job);
}

static void rate_match(rpc_call_t *call, void *context) {
    const Hap__Internal__V1__RateMatchRequest *request = call->request;
    rating_job_t *job = ARENA_ARRAY(&call->arena, rating_job_t, 1);
    job->ratings = context;
    job->call = call;
    job->id = request->match_id;
    job->fresh_until_ms = store_now_ms(job->ratings->service->store) + DERIVED_FRESH_MS;
    worker_inspect(job->ratings->worker, job->id, false, on_seen, job);
}

/* Forgetting a match or a player, in one game after another. It lives in its call's arena. */
typedef struct {
    ratings_t *ratings;
    rpc_call_t *call;
    const game_t *const *game; /* The next game to forget it in. */
    const char *match_id;      /* NULL for a player. */
    player_key_t player;
} forgetting_t;

static void forget_next(void *context, const redis_result_t *result) {
    forgetting_t *job = context;
    if (result && result->status != STATUS_OK) {
        rpc_refuse(job->call, result->status, result->problem);
        return;
    }
    /* A match's id says which service played it, but not which of that service's games. */
    while (*job->game && job->match_id && (*job->game)->service != match_id_service(job->match_id))
        job->game++;
    if (!*job->game) {
        rpc_reply(job->call, NULL);
        return;
    }
    script_t script =
        rating_store_script(&job->call->arena, *job->game++, &job->player, !job->match_id);
    script.writes = true;
    script_text(&script, job->match_id ? job->match_id : job->player.text);
    if (!job->match_id) script_number(&script, ERASURE_MEMORY_MS);
    rating_store_run(job->ratings, &script, job->match_id ? "forget_match" : "forget_player",
                     forget_next, job);
}

static void forget_match(rpc_call_t *call, void *context) {
    const Hap__Internal__V1__ForgetMatchRequest *request = call->request;
    if (!match_id_is_valid(request->match_id)) {
        rpc_refuse(call, STATUS_NOT_FOUND, PROBLEM(KEY_MATCH_UNKNOWN));
        return;
    }
    forgetting_t job = {context, call, all_games, request->match_id};
    forget_next(arena_copy(&call->arena, &job, sizeof job), NULL);
}

static void forget_player(rpc_call_t *call, void *context) {
    const Hap__Internal__V1__ForgetPlayerRequest *request = call->request;
    forgetting_t job = {context, call, all_games, .player = player_key(request->user_id)};
    forget_next(arena_copy(&call->arena, &job, sizeof job), NULL);
}

void ratings_serve(ratings_t *ratings, service_t *service, worker_t *worker) {
    *ratings = (ratings_t){service, worker};
    const ProtobufCServiceDescriptor *writes = &hap__internal__v1__ledger_service__descriptor;
    rpc_server_t *server = service->server;
    rpc_server_handle(server, rpc_method(writes, "RateMatch"), rate_match, ratings);
    rpc_server_handle(server, rpc_method(writes, "ForgetMatch"), forget_match, ratings);
    rpc_server_handle(server, rpc_method(writes, "ForgetPlayer"), forget_player, ratings);
    leaderboard_serve(ratings);
}
