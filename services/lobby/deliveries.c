#include "services/lobby/deliveries.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/base/message.h"
#include "common/service/paging.h"
#include "common/service/refuse.h"
#include "common/store/progress.h"
#include "common/store/script.h"
#include "hap/v1/admin.pb-c.h"
#include "services/lobby/gather.h"

enum { REDELIVER_BATCH = 500 };

static bool is_match_id(const redisReply *id) {
    return id->len == MATCH_ID_LENGTH && match_id_is_valid(id->str);
}

/* ListFailedDeliveries. The list is in the order of match, kind and position, and a page's token is
 * the last of these that it has dealt with. Every shard gives its first matches after the token,
 * and the first of all those are then read. */

typedef struct {
    char id[MATCH_ID_SIZE];
    webhook_number_t kind;
    int64_t position;
} place_t;

typedef struct listing listing_t;

typedef struct {
    listing_t *listing;
    const char *id;
    progress_state_t progress[PLATFORM_WEBHOOKS];
} failing_t;

/* Lives in its call's arena. */
struct listing {
    rpc_call_t *call;
    store_t *store;
    gather_t reads;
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
    place->kind = (webhook_number_t)(token[MATCH_ID_LENGTH] - '0');
    bool is_valid =
        match_id_is_valid(place->id) && place->kind < PLATFORM_WEBHOOKS &&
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
    arena_t *arena = &listing->call->arena;
    Hap__V1__FailedDelivery *line = MESSAGE_NEW(arena, hap__v1__failed_delivery);
    line->webhook_id = progress_webhook_id(place->id, place->kind, place->position, arena);
    line->match_id = arena_string(arena, place->id);
    line->webhook = place->kind == WEBHOOK_OF_MATCH ? "match" : "deployment";
    line->type = failure->type;
    line->attempts = (uint32_t)failure->attempts;
    line->error = failure->error;
    line->last_attempt = timestamp_new(arena, failure->attempts ? failure->at_ms : 0);
    int64_t now_ms = store_match_now_ms(listing->store, place->id);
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
    for (place.kind = 0; place.kind < PLATFORM_WEBHOOKS; place.kind++) {
        const progress_state_t *progress = &match->progress[place.kind];
        for (size_t i = 0; i < progress->n_failed; i++) {
            place.position = progress->failed[i].position;
            if (!is_after(&place, &listing->after)) continue;
            if (page->n_deliveries == listing->size) return false;
            ARENA_PUSH(&listing->call->arena, page, deliveries,
                       describe(listing, &place, progress, &progress->failed[i]));
            listing->after = place;
        }
    }
    /* A match whose failures have only just been mended must not come up on the next page. */
    place = (place_t){.kind = PLATFORM_WEBHOOKS - 1, .position = INT64_MAX};
    memcpy(place.id, match->id, MATCH_ID_SIZE);
    if (is_after(&place, &listing->after)) listing->after = place;
    return true;
}

static void reply_with_page(void *context, status_t status, const problem_t *problem) {
    listing_t *listing = context;
    if (status != STATUS_OK) {
        rpc_refuse(listing->call, status, problem);
        return;
    }
    Hap__V1__ListFailedDeliveriesResponse page = HAP__V1__LIST_FAILED_DELIVERIES_RESPONSE__INIT;
    size_t added = 0;
    while (added < listing->n_matches && add_match(listing, &listing->matches[added], &page))
        added++;
    if (added < listing->n_matches || listing->has_more_matches)
        page.next_page_token = token_of(&listing->after, &listing->call->arena);
    rpc_reply(listing->call, &page.base);
}

static void on_progress(void *context, const redis_result_t *result) {
    failing_t *match = context;
    listing_t *listing = match->listing;
    for (webhook_number_t kind = 0; result->status == STATUS_OK && kind < PLATFORM_WEBHOOKS; kind++)
        match->progress[kind] = progress_parse(result->reply, kind, &listing->call->arena);
    gather_finish_redis(&listing->reads, result);
}

static int by_id(const void *one, const void *other) {
    return strcmp(((const failing_t *)one)->id, ((const failing_t *)other)->id);
}

static void read_matches(void *context, status_t status, const problem_t *problem) {
    listing_t *listing = context;
    if (status != STATUS_OK || listing->n_matches == 0) {
        reply_with_page(listing, status, problem);
        return;
    }
    qsort(listing->matches, listing->n_matches, sizeof *listing->matches, by_id);
    /* The token's own match may have nothing left to show. */
    size_t count_max = listing->size + (listing->after.id[0] != '\0');
    listing->has_more_matches = listing->n_matches > count_max;
    if (listing->has_more_matches) listing->n_matches = count_max;
    gather_begin(&listing->reads, reply_with_page, listing);
    for (size_t i = 0; i < listing->n_matches; i++) {
        gather_add(&listing->reads);
        progress_fetch(listing->store, listing->matches[i].id, on_progress, &listing->matches[i]);
    }
    gather_finish(&listing->reads, STATUS_OK, NULL);
}

static void want_match(listing_t *listing, const char *id) {
    arena_t *arena = &listing->call->arena;
    ARENA_PUSH(arena, listing, matches, ((failing_t){listing, arena_string(arena, id)}));
}

static void on_shard_listed(void *context, const redis_result_t *result) {
    listing_t *listing = context;
    for (size_t i = 0; result->status == STATUS_OK && i < result->reply->elements; i++)
        if (is_match_id(result->reply->element[i]))
            want_match(listing, result->reply->element[i]->str);
    gather_finish_redis(&listing->reads, result);
}

static void refuse_unknown_match(rpc_call_t *call) {
    rpc_refuse(call, STATUS_NOT_FOUND,
               PROBLEM(KEY_MATCH_NOT_FOUND, .value = message_string(call->request, "match_id")));
}

static void on_log_sought(void *context, const redis_result_t *result) {
    listing_t *listing = context;
    if (refuse_failure(listing->call, result)) return;
    if (result->reply->integer)
        read_matches(listing, STATUS_OK, NULL);
    else
        refuse_unknown_match(listing->call);
}

static status_t start_listing(listing_t *listing, problem_t *problem) {
    const Hap__V1__ListFailedDeliveriesRequest *request = listing->call->request;
    listing->size = request->page_size;
    TRY(paging_size(&listing->size, problem));
    TRY(token_parse(request->page_token, &listing->after, problem));
    if (request->match_id[0]) {
        want_match(listing, request->match_id);
        store_has_log(listing->store, request->match_id, on_log_sought, listing);
        return STATUS_OK;
    }
    if (listing->after.id[0]) want_match(listing, listing->after.id);
    gather_begin(&listing->reads, read_matches, listing);
    for (unsigned shard = 0; shard < STORE_SHARDS; shard++) {
        gather_add(&listing->reads);
        progress_list_failing(listing->store, shard, listing->after.id, listing->size + 1,
                              on_shard_listed, listing);
    }
    gather_finish(&listing->reads, STATUS_OK, NULL);
    return STATUS_OK;
}

void deliveries_list(rpc_call_t *call, void *context) {
    const lobby_t *lobby = context;
    listing_t *listing = ARENA_ARRAY(&call->arena, listing_t, 1);
    *listing = (listing_t){call, lobby->service->store};
    problem_t problem;
    status_t status = start_listing(listing, &problem);
    if (status != STATUS_OK) rpc_refuse(call, status, &problem);
}

/* Redeliver. For all matches it goes through the shards a batch at a time, and goes on to the end
 * even if its caller has stopped waiting. */

/* Lives in its call's arena. */
typedef struct {
    rpc_call_t *call;
    store_t *store;
    gather_t batch;
    unsigned shard;
    char after[MATCH_ID_SIZE];
    Hap__V1__RedeliverResponse response;
} redelivery_t;

static void on_one_redelivered(void *context, const redis_result_t *result) {
    redelivery_t *redelivery = context;
    rpc_call_t *call = redelivery->call;
    if (refuse_failure(call, result)) return;
    if (script_said(result, "unknown")) {
        refuse_unknown_match(call);
        return;
    }
    redelivery->response.deliveries = (uint32_t)result->reply->integer;
    rpc_reply(call, &redelivery->response.base);
}

static void on_redelivered(void *context, const redis_result_t *result) {
    redelivery_t *redelivery = context;
    if (result->status == STATUS_OK && result->reply->type == REDIS_REPLY_INTEGER)
        redelivery->response.deliveries += (uint32_t)result->reply->integer;
    gather_finish_redis(&redelivery->batch, result);
}

static void on_batch_listed(void *context, const redis_result_t *result) {
    redelivery_t *redelivery = context;
    size_t found = result->status == STATUS_OK ? result->reply->elements : 0, sent = 0;
    for (size_t i = 0; i < found; i++) {
        const redisReply *id = result->reply->element[i];
        if (!is_match_id(id)) continue;
        memcpy(redelivery->after, id->str, MATCH_ID_SIZE);
        sent++;
        gather_add(&redelivery->batch);
        progress_redeliver(redelivery->store, id->str, on_redelivered, redelivery);
    }
    /* A batch without one valid id would otherwise be listed again for ever. */
    if (found < REDELIVER_BATCH || sent == 0) {
        redelivery->shard++;
        redelivery->after[0] = '\0';
    }
    gather_finish_redis(&redelivery->batch, result);
}

static void next_batch(void *context, status_t status, const problem_t *problem) {
    redelivery_t *redelivery = context;
    if (status != STATUS_OK) {
        rpc_refuse(redelivery->call, status, problem);
    } else if (redelivery->shard == STORE_SHARDS) {
        rpc_reply(redelivery->call, &redelivery->response.base);
    } else {
        gather_begin(&redelivery->batch, next_batch, redelivery);
        progress_list_failing(redelivery->store, redelivery->shard, redelivery->after,
                              REDELIVER_BATCH, on_batch_listed, redelivery);
    }
}

void deliveries_redeliver(rpc_call_t *call, void *context) {
    const lobby_t *lobby = context;
    const Hap__V1__RedeliverRequest *request = call->request;
    redelivery_t *redelivery = ARENA_ARRAY(&call->arena, redelivery_t, 1);
    *redelivery =
        (redelivery_t){call, lobby->service->store, .response = HAP__V1__REDELIVER_RESPONSE__INIT};
    if (request->match_id[0])
        progress_redeliver(redelivery->store, request->match_id, on_one_redelivered, redelivery);
    else
        next_batch(redelivery, STATUS_OK, NULL);
}
