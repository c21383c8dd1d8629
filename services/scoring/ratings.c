#include "services/scoring/ratings.h"

#include "common/base/refusal.h"
#include "common/games/games.h"
#include "common/match/summary.h"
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
    player_key_t players[MATCH_SEATS_MAX];
    bool is_guest[MATCH_SEATS_MAX];
    const Hap__V1__Standing *standings[MATCH_SEATS_MAX];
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
    const Hap__V1__Standing *standing = job->standings[seat];
    Hap__V1__RatedMatch line = HAP__V1__RATED_MATCH__INIT;
    line.match_id = (char *)job->id;
    line.finished = timestamp_new(script->arena, job->ended_ms);
    line.rank = standing->rank;
    line.players = job->count;
    line.score = standing->score;
    line.rating_before = rating->rating;
    line.rating_after = skill_rating(skill);

    rating->name = standing->name;
    rating->mu = skill.mu;
    rating->sigma = skill.sigma;
    rating->rating = line.rating_after;
    rating->matches++;
    rating->wins += standing->rank == 1;

    script_message(script, &rating->base);
    script_text(script, arena_printf(script->arena, "%.17g", rating->rating));
    script_message(script, &line.base);
    script_number(script, job->is_guest[seat]);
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
    for (size_t i = 0; i < count; i++) {
        ratings[i] = rating_store_read(arena, result->reply->element[i]);
        before[i] = (skill_t){ratings[i]->mu, ratings[i]->sigma};
        ranks[i] = job->standings[i]->rank;
    }
    skill_update(before, ranks, count, after);

    script_t script = rating_store_script(arena, job->game, job->players, count);
    script.writes = true;
    script_text(&script, job->id);
    script_number(&script, job->fresh_until_ms);
    script_number(&script, job->ended_ms);
    script_number(&script, HISTORY_MAX);
    for (size_t i = 0; i < count; i++) {
        script_text(&script, job->players[i].text);
        script_bytes(&script, redis_reply_bytes(result->reply->element[i]));
        add_result(&script, job, i, ratings[i], after[i]);
    }
    rating_store_run(job->ratings, &script, "rate", on_written, job);
}

static void rate_read(rating_job_t *job) {
    script_t script = rating_store_script(&job->call->arena, job->game, NULL, 0);
    for (size_t i = 0; i < job->count; i++) script_text(&script, job->players[i].text);
    rating_store_run(job->ratings, &script, "read", on_read, job);
}

static void on_seen(void *context, const worker_result_t *seen) {
    rating_job_t *job = context;
    const match_t *match = seen->match;
    if (seen->status != STATUS_OK || !summary_has_result(match)) {
        rate_finish(job, seen->status, seen->problem);
        return;
    }
    job->game = match->game;
    job->ended_ms = match->opened_ms;
    job->count = match->seat_count;
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        job->players[seat] = player_key(match->seats[seat].user_id);
        job->is_guest[seat] = user_is_guest(match->seats[seat].user_id);
        const Hap__V1__Standing *standing = summary_standing_of(match, seat, seen->arena);
        if (!standing) {
            log_error("match %s is not rated: %s gave no standing for seat %u", match->id,
                      match->game->name, seat + 1);
            rate_finish(job, STATUS_OK, NULL);
            return;
        }
        job->standings[seat] = message_copy(&job->call->arena, &standing->base);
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
