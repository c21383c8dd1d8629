#include "services/lobby/deliveries.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/base/message.h"
#include "common/service/paging.h"
#include "common/store/progress.h"
#include "common/store/script.h"
#include "hap/v1/admin.pb-c.h"

enum { REDELIVER_BATCH = 500 };

/* Redis calls that are made together for one RPC. It lives in the call's arena. */
typedef struct {
    rpc_call_t *call;
    store_t *store;
    size_t unanswered;
    status_t status; /* The last failure's. */
    problem_t problem;
} round_trip_t;

/* Counts an answer, and says whether it was the last of several that all succeeded. If one has
 * failed, the last refuses the call. */
static bool is_complete(round_trip_t *trip, const redis_result_t *result) {
    if (result->status != STATUS_OK) {
        trip->status = result->status;
        trip->problem = *result->problem;
    }
    if (--trip->unanswered > 0) return false;
    if (trip->status == STATUS_OK) return true;
    rpc_refuse(trip->call, trip->status, &trip->problem);
    return false;
}

static bool is_match_id(const redisReply *id) {
    return id->len == MATCH_ID_LENGTH && match_id_is_valid(id->str);
}

/* ListFailedDeliveries. The list is in the order of match, kind and position, and a page's token is
 * the last of these that it has dealt with. Every shard gives its first matches after the token,
 * and the first of all those are then read. */

typedef struct {
    char id[MATCH_ID_SIZE];
    webhook_kind_t kind;
    int64_t position;
} place_t;

typedef struct listing listing_t;

typedef struct {
    listing_t *listing;
    const char *id;
    progress_state_t progress[WEBHOOK_KINDS];
} failing_t;

struct listing {
    round_trip_t trip;
    uint32_t size;
    place_t after;
    failing_t *matches;
    size_t n_matches;
    bool has_more_matches;
};

static char *token_of(const place_t *place, arena_t *arena) {
    return arena_printf(arena, "%s%d%" PRId64, place->id, (int)place->kind, place->position);
}

static status_t token_parse(const char *token, place_t *place, problem_t *problem) {
    if (!token[0]) return STATUS_OK;
    if (strlen(token) < MATCH_ID_LENGTH + 2) return paging_bad_token(problem);
    memcpy(place->id, token, MATCH_ID_LENGTH);
    place->kind = (webhook_kind_t)(token[MATCH_ID_LENGTH] - '0');
    bool is_valid =
        match_id_is_valid(place->id) && (unsigned)place->kind < WEBHOOK_KINDS &&
        settings_parse_number(token + MATCH_ID_LENGTH + 1, 0, INT64_MAX, &place->position);
    return is_valid ? STATUS_OK : paging_bad_token(problem);
}

static bool is_after(const place_t *place, const place_t *other) {
    int order = strcmp(place->id, other->id);
    if (order != 0) return order > 0;
    return place->kind != other->kind ? place->kind > other->kind
                                      : place->position > other->position;
}

static Hap__V1__FailedDelivery *describe(const listing_t *listing, const place_t *place,
                                         const progress_state_t *progress,
                                         const failure_t *failure) {
    arena_t *arena = &listing->trip.call->arena;
    Hap__V1__FailedDelivery *line = MESSAGE_NEW(arena, hap__v1__failed_delivery);
    line->webhook_id = progress_webhook_id(place->id, place->kind, place->position, arena);
    line->match_id = arena_string(arena, place->id);
    line->webhook = place->kind == WEBHOOK_OF_MATCH ? "match" : "deployment";
    line->type = failure->type;
    line->attempts = (uint32_t)failure->attempts;
    line->error = failure->error;
    line->last_attempt = timestamp_new(arena, failure->attempts ? failure->at_ms : 0);
    int64_t now_ms = store_match_now_ms(listing->trip.store, place->id);
    if (failure->position >= progress->next)
        line->next_attempt =
            timestamp_new(arena, progress->wait_ms > now_ms ? progress->wait_ms : now_ms);
    return line;
}

/* Adds a match's failures to the page, and says whether they all had room. */
static bool add_match(listing_t *listing, const failing_t *match,
                      Hap__V1__ListFailedDeliveriesResponse *page) {
    place_t place = {0};
    memcpy(place.id, match->id, MATCH_ID_SIZE);
    for (place.kind = 0; place.kind < WEBHOOK_KINDS; place.kind++) {
        const progress_state_t *progress = &match->progress[place.kind];
        for (size_t i = 0; i < progress->n_failed; i++) {
            place.position = progress->failed[i].position;
            if (!is_after(&place, &listing->after)) continue;
            if (page->n_deliveries == listing->size) return false;
            ARENA_PUSH(&listing->trip.call->arena, page, deliveries,
                       describe(listing, &place, progress, &progress->failed[i]));
            listing->after = place;
        }
    }
    /* A match whose failures have only just been mended must not come up on the next page. */
    place = (place_t){.kind = WEBHOOK_KINDS - 1, .position = INT64_MAX};
    memcpy(place.id, match->id, MATCH_ID_SIZE);
    if (is_after(&place, &listing->after)) listing->after = place;
    return true;
}

static void reply_with_page(listing_t *listing) {
    Hap__V1__ListFailedDeliveriesResponse page = HAP__V1__LIST_FAILED_DELIVERIES_RESPONSE__INIT;
    size_t added = 0;
    while (added < listing->n_matches && add_match(listing, &listing->matches[added], &page))
        added++;
    if (added < listing->n_matches || listing->has_more_matches)
        page.next_page_token = token_of(&listing->after, &listing->trip.call->arena);
    rpc_reply(listing->trip.call, &page.base);
}

static void on_progress(void *context, const redis_result_t *result) {
    failing_t *match = context;
    listing_t *listing = match->listing;
    for (webhook_kind_t kind = 0; result->status == STATUS_OK && kind < WEBHOOK_KINDS; kind++)
        match->progress[kind] = progress_parse(result->reply, kind, &listing->trip.call->arena);
    if (is_complete(&listing->trip, result)) reply_with_page(listing);
}

static int by_id(const void *one, const void *other) {
    return strcmp(((const failing_t *)one)->id, ((const failing_t *)other)->id);
}

static void read_matches(listing_t *listing) {
    if (listing->n_matches == 0) {
        reply_with_page(listing);
        return;
    }
    qsort(listing->matches, listing->n_matches, sizeof *listing->matches, by_id);
    /* The token's own match may have nothing left to show. */
    size_t count_max = listing->size + (listing->after.id[0] != '\0');
    listing->has_more_matches = listing->n_matches > count_max;
    if (listing->has_more_matches) listing->n_matches = count_max;
    listing->trip.unanswered = listing->n_matches;
    for (size_t i = 0; i < listing->n_matches; i++)
        progress_fetch(listing->trip.store, listing->matches[i].id, on_progress,
                       &listing->matches[i]);
}

static void want_match(listing_t *listing, const char *id) {
    arena_t *arena = &listing->trip.call->arena;
    ARENA_PUSH(arena, listing, matches, ((failing_t){listing, arena_string(arena, id)}));
}

static void on_shard_listed(void *context, const redis_result_t *result) {
    listing_t *listing = context;
    for (size_t i = 0; result->status == STATUS_OK && i < result->reply->elements; i++)
        if (is_match_id(result->reply->element[i]))
            want_match(listing, result->reply->element[i]->str);
    if (is_complete(&listing->trip, result)) read_matches(listing);
}

static status_t start_listing(listing_t *listing, problem_t *problem) {
    const Hap__V1__ListFailedDeliveriesRequest *request = listing->trip.call->request;
    listing->size = request->page_size;
    TRY(paging_size(&listing->size, problem));
    TRY(token_parse(request->page_token, &listing->after, problem));
    if (request->match_id[0]) {
        want_match(listing, request->match_id);
        read_matches(listing);
        return STATUS_OK;
    }
    if (listing->after.id[0]) want_match(listing, listing->after.id);
    listing->trip.unanswered = STORE_SHARDS;
    for (unsigned shard = 0; shard < STORE_SHARDS; shard++)
        progress_list_failing(listing->trip.store, shard, listing->after.id, listing->size + 1,
                              on_shard_listed, listing);
    return STATUS_OK;
}

void deliveries_list(rpc_call_t *call, void *context) {
    const lobby_t *lobby = context;
    listing_t *listing = ARENA_ARRAY(&call->arena, listing_t, 1);
    listing->trip = (round_trip_t){call, lobby->service->store};
    problem_t problem;
    status_t status = start_listing(listing, &problem);
    if (status != STATUS_OK) rpc_refuse(call, status, &problem);
}

/* Redeliver. For all matches it goes through the shards a batch at a time, and goes on to the end
 * even if its caller has stopped waiting. */

typedef struct {
    round_trip_t trip;
    unsigned shard;
    char after[MATCH_ID_SIZE];
    Hap__V1__RedeliverResponse response;
} redelivery_t;

static void list_batch(redelivery_t *redelivery);

static void on_redelivered(void *context, const redis_result_t *result) {
    redelivery_t *redelivery = context;
    rpc_call_t *call = redelivery->trip.call;
    const Hap__V1__RedeliverRequest *request = call->request;
    if (result->status == STATUS_OK && result->reply->type == REDIS_REPLY_INTEGER)
        redelivery->response.deliveries += (uint32_t)result->reply->integer;
    if (!is_complete(&redelivery->trip, result)) return;
    if (!request->match_id[0])
        list_batch(redelivery);
    else if (script_said(result, "unknown"))
        rpc_refuse(call, STATUS_NOT_FOUND,
                   PROBLEM(KEY_MATCH_NOT_FOUND, .value = request->match_id));
    else
        rpc_reply(call, &redelivery->response.base);
}

static void redeliver(redelivery_t *redelivery, const char *id) {
    redelivery->trip.unanswered++;
    progress_redeliver(redelivery->trip.store, id, on_redelivered, redelivery);
}

static void on_batch_listed(void *context, const redis_result_t *result) {
    redelivery_t *redelivery = context;
    if (!is_complete(&redelivery->trip, result)) return;
    for (size_t i = 0; i < result->reply->elements; i++) {
        const redisReply *id = result->reply->element[i];
        if (!is_match_id(id)) continue;
        memcpy(redelivery->after, id->str, MATCH_ID_SIZE);
        redeliver(redelivery, id->str);
    }
    bool is_empty = redelivery->trip.unanswered == 0;
    if (is_empty || result->reply->elements < REDELIVER_BATCH) {
        redelivery->shard++;
        redelivery->after[0] = '\0';
    }
    if (is_empty) list_batch(redelivery);
}

static void list_batch(redelivery_t *redelivery) {
    if (redelivery->shard == STORE_SHARDS) {
        rpc_reply(redelivery->trip.call, &redelivery->response.base);
        return;
    }
    redelivery->trip.unanswered = 1;
    progress_list_failing(redelivery->trip.store, redelivery->shard, redelivery->after,
                          REDELIVER_BATCH, on_batch_listed, redelivery);
}

void deliveries_redeliver(rpc_call_t *call, void *context) {
    const lobby_t *lobby = context;
    const Hap__V1__RedeliverRequest *request = call->request;
    redelivery_t *redelivery = ARENA_ARRAY(&call->arena, redelivery_t, 1);
    redelivery->trip = (round_trip_t){call, lobby->service->store};
    hap__v1__redeliver_response__init(&redelivery->response);
    if (request->match_id[0])
        redeliver(redelivery, request->match_id);
    else
        list_batch(redelivery);
}
