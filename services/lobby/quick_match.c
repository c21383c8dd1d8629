#include "services/lobby/quick_match.h"

#include <sodium.h>
#include <string.h>

#include "common/auth/user.h"
#include "common/base/notation.h"
#include "common/base/refusal.h"
#include "common/games/games.h"
#include "common/service/refuse.h"
#include "common/store/script.h"
#include "hap/v1/directory.pb-c.h"
#include "services/lobby/indexer.h"
#include "services/lobby/policy.h"
#include "services/lobby/seating.h"

enum {
    MATCHES_TRIED_MAX = 32,
    CORRESPONDENCE_WAIT_SECONDS = 24 * 3600,
    /* A second call this soon is taken for a repeat, such as a double click, even if the match
       began. */
    REPEAT_MS = 10000,
    /* How long after its match's wait a resent request still finds its seat. */
    TICKET_GRACE_MS = 60000,
};

extern const char matchmaking_lua[];
static redis_library_t library = {.source = matchmaking_lua};

/* Lives in its call's arena. */
typedef struct {
    seating_t seating;
    rpc_call_t *call;
    Hap__V1__CreateMatchRequest *creation; /* Its request id is the match's name in the queue. */
    bool is_same_request;
    bool is_recent;
    unsigned tries;
    char **skipped; /* The names of open matches that have turned the user away. */
    size_t n_skipped;
} queuing_t;

bool quick_match_made(const match_t *match) {
    return match->settings.creator && strcmp(match->settings.creator, QUEUE_CREATOR) == 0;
}

static const char *queue_key(const queuing_t *queuing, const char *name) {
    return arena_printf(&queuing->call->arena, "hap:{queue:%s:%s}:%s", queuing->creation->game,
                        queuing->creation->pace, name);
}

static const char *ticket_key(const queuing_t *queuing) {
    return queue_key(queuing, arena_printf(&queuing->call->arena, "ticket:%s",
                                           player_key(queuing->seating.user_id).text));
}

static script_t queue_script(const queuing_t *queuing) {
    script_t script = {.arena = &queuing->call->arena, .writes = true};
    script_key(&script, queue_key(queuing, "tables"));
    script_key(&script, queue_key(queuing, "holds"));
    script_key(&script, ticket_key(queuing));
    return script;
}

static void queue_run(queuing_t *queuing, const script_t *script, const char *name,
                      redis_done_fn *done) {
    script_run(script, store_redis(queuing->seating.lobby->service->store), &library, name, done,
               queuing);
}

static void on_ticket_read(void *context, const redis_result_t *result) {
    queuing_t *queuing = context;
    const Hap__V1__QuickMatchRequest *request = queuing->call->request;
    if (refuse_failure(queuing->call, result)) return;
    const char *table = result->reply->element[0]->str, *id = result->reply->element[1]->str;
    if (!table || !id || !*id || strcmp(id, request->request_id) != 0) {
        rpc_refuse(queuing->call, STATUS_RESOURCE_EXHAUSTED, &queuing->seating.problem);
        return;
    }
    queuing->creation->request_id = arena_string(&queuing->call->arena, table);
    queuing->is_same_request = true;
    seating_start(&queuing->seating);
}

static void on_assigned(void *context, const redis_result_t *result) {
    queuing_t *queuing = context;
    if (result->status == STATUS_RESOURCE_EXHAUSTED) {
        /* Redis takes no writes, but the resend of a request that has a seat needs none. */
        queuing->seating.problem = *result->problem;
        redis_command(store_redis(queuing->seating.lobby->service->store), on_ticket_read, queuing,
                      "HMGET", ticket_key(queuing), "table", "request", NULL);
        return;
    }
    if (refuse_failure(queuing->call, result)) return;
    redisReply *const *ticket = result->reply->element;
    queuing->creation->request_id = arena_string(&queuing->call->arena, ticket[0]->str);
    queuing->is_same_request = ticket[1]->integer;
    queuing->is_recent = ticket[2]->integer < REPEAT_MS;
    seating_start(&queuing->seating);
}

/* Asks for a match other than the one tried last. */
static void assign(queuing_t *queuing) {
    const Hap__V1__QuickMatchRequest *request = queuing->call->request;
    int64_t wait_ms = queuing->creation->phase_lengths->open * INT64_C(1000);
    uint64_t name = 0;
    randombytes_buf(&name, sizeof name);
    script_t script = queue_script(queuing);
    script_text(&script, request->request_id);
    script_text(&script, queuing->creation->request_id);
    script_number(&script, (int64_t)(name >> 1));
    script_number(&script, (int64_t)queuing->creation->n_seats);
    script_number(&script, wait_ms);
    script_number(&script, wait_ms + TICKET_GRACE_MS);
    for (size_t i = 0; i < queuing->n_skipped; i++) script_text(&script, queuing->skipped[i]);
    queue_run(queuing, &script, "assign", on_assigned);
}

static void on_seated(seating_t *seating, status_t status) {
    queuing_t *queuing = CONTAINER_OF(seating, queuing_t, seating);
    if (status != STATUS_OK) {
        rpc_refuse(queuing->call, status, &seating->problem);
        return;
    }
    bool is_wanted = seating->has_joined || seating->is_open || queuing->is_same_request ||
                     (queuing->is_recent && !seating->is_over);
    if (!seating->token || !is_wanted) {
        if (seating->is_open)
            ARENA_PUSH(seating->arena, queuing, skipped, queuing->creation->request_id);
        if (++queuing->tries < MATCHES_TRIED_MAX)
            assign(queuing);
        else
            rpc_refuse(queuing->call, STATUS_UNAVAILABLE, PROBLEM(KEY_QUEUE_CROWDED));
        return;
    }
    if (!seating->is_open) {
        script_t script = queue_script(queuing);
        script_text(&script, queuing->creation->request_id);
        queue_run(queuing, &script, "close", NULL);
    }
    Hap__V1__QuickMatchResponse response = HAP__V1__QUICK_MATCH_RESPONSE__INIT;
    response.match_id = seating->match_id;
    response.name = seating->name;
    response.token = seating->token;
    indexer_then_reply(seating->lobby, queuing->call, seating->match_id,
                       message_encode(seating->arena, &response.base));
}

static status_t describe_match(const lobby_t *lobby, rpc_call_t *call,
                               Hap__V1__CreateMatchRequest *creation, problem_t *problem) {
    const Hap__V1__QuickMatchRequest *request = call->request;
    if (!user_is_person(call->caller->user_id))
        return REFUSE(problem, STATUS_PERMISSION_DENIED, KEY_QUEUE_NEEDS_USER);
    if (!policy_offers(lobby->service->settings, lobby->service->settings->quick_match))
        return REFUSE(problem, STATUS_PERMISSION_DENIED, KEY_USER_MAY_NOT_QUEUE);
    const game_t *game;
    TRY(game_parse(all_games, request->game, KEY_GAME_UNKNOWN, &game, problem));
    word_t pace = notation_word(request->pace);
    bool is_live = !*pace.text || strcmp(pace.text, "live") == 0;
    if (!is_live && strcmp(pace.text, "correspondence") != 0)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_QUEUE_BAD_PACE, .field = "pace",
                      .text = excerpt(request->pace, 40).text);
    creation->game = (char *)game->name;
    creation->pace = is_live ? "live" : "correspondence";
    creation->title = "Quick match";
    creation->listed = true;
    creation->fill_with = "greedy";
    creation->phase_lengths = MESSAGE_NEW(&call->arena, hap__v1__phase_lengths);
    creation->phase_lengths->open =
        is_live ? lobby->service->settings->queue_seconds : CORRESPONDENCE_WAIT_SECONDS;
    for (unsigned i = 0; i < game->quick_match_seats; i++)
        ARENA_PUSH(&call->arena, creation, seats, MESSAGE_NEW(&call->arena, hap__v1__seat_spec));
    return STATUS_OK;
}

void quick_match_handle(rpc_call_t *call, void *context) {
    queuing_t *queuing = ARENA_ARRAY(&call->arena, queuing_t, 1);
    queuing->call = call;
    queuing->creation = MESSAGE_NEW(&call->arena, hap__v1__create_match_request);
    queuing->seating = (seating_t){.lobby = context,
                                   .arena = &call->arena,
                                   .creator = QUEUE_CREATOR,
                                   .creation = queuing->creation,
                                   .user_id = call->caller->user_id,
                                   .user_name = call->caller->name,
                                   .done = on_seated};
    status_t status = describe_match(context, call, queuing->creation, &queuing->seating.problem);
    if (status == STATUS_OK)
        assign(queuing);
    else
        rpc_refuse(call, status, &queuing->seating.problem);
}
