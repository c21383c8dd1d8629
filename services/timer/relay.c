#include "services/timer/relay.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "hap/internal/v1/platform.pb-c.h"

typedef struct {
    const relay_t *relay;
    char *id;
    bool expired;
    webhook_number_t webhooks[PLATFORM_WEBHOOKS + CHANNELS_MAX];
    size_t webhook_count;
    consumer_done_fn *done;
    void *job;

    /* What the webhooks have answered so far. */
    unsigned unanswered;
    status_t status;
    int64_t again_ms;
} change_t;

/* The match comes up again as soon as any webhook wants it to. */
static void on_answer(void *context, status_t status, int64_t again_ms) {
    change_t *change = context;
    if (status != STATUS_OK && status != STATUS_NOT_FOUND) change->status = status;
    if (again_ms && (!change->again_ms || again_ms < change->again_ms)) change->again_ms = again_ms;
    if (--change->unanswered > 0) return;
    change->done(change->job, change->status, change->again_ms);
    free(change);
}

static void finish(change_t *change, status_t status) {
    change->status = status;
    change->unanswered = 1; /* The one below, as a webhook may answer at once. */
    for (size_t i = 0; status == STATUS_OK && i < change->webhook_count; i++) {
        change->unanswered++;
        webhooks_send(change->relay->webhooks, change->id, change->webhooks[i], on_answer, change);
    }
    on_answer(change, STATUS_OK, 0);
}

static void call(change_t *change, service_kind_t to, rpc_method_t method,
                 const ProtobufCMessage *message, rpc_result_fn *done) {
    rpc_request_t request = {
        .to = to, .method = method, .message = message, .match_id = change->id};
    rpc_call(change->relay->service->client, &request, done, change);
}

static void on_rated(const rpc_result_t *result, void *change) {
    finish(change, result->status);
}

static void list_webhooks(change_t *change, const Hap__Internal__V1__IndexMatchResponse *response) {
    if (response->has_webhook) change->webhooks[change->webhook_count++] = WEBHOOK_OF_MATCH;
    if (change->relay->service->settings->webhook_url[0])
        change->webhooks[change->webhook_count++] = WEBHOOK_OF_DEPLOYMENT;
    for (size_t i = 0; i < response->n_channels && i < CHANNELS_MAX; i++)
        change->webhooks[change->webhook_count++] = response->channels[i];
}

static void on_indexed(const rpc_result_t *result, void *context) {
    change_t *change = context;
    if (result->status != STATUS_OK) {
        finish(change, result->status);
        return;
    }
    const Hap__Internal__V1__IndexMatchResponse *response = result->message;
    const ProtobufCServiceDescriptor *ledger = &hap__internal__v1__ledger_service__descriptor;
    if (!change->expired) list_webhooks(change, response);
    if (change->expired) {
        /* Scoring is told even if there is no result, since an erasure may have made the match
         * unrated after it was counted. */
        Hap__Internal__V1__ForgetMatchRequest request =
            HAP__INTERNAL__V1__FORGET_MATCH_REQUEST__INIT;
        request.match_id = change->id;
        call(change, SERVICE_SCORING, rpc_method(ledger, "ForgetMatch"), &request.base, on_rated);
    } else if (response->has_result) {
        Hap__Internal__V1__RateMatchRequest request = HAP__INTERNAL__V1__RATE_MATCH_REQUEST__INIT;
        request.match_id = change->id;
        call(change, SERVICE_SCORING, rpc_method(ledger, "RateMatch"), &request.base, on_rated);
    } else {
        finish(change, STATUS_OK);
    }
}

static void start(change_t wanted) {
    change_t *change = memory_dup(&wanted, sizeof wanted);
    Hap__Internal__V1__IndexMatchRequest request = HAP__INTERNAL__V1__INDEX_MATCH_REQUEST__INIT;
    request.match_id = change->id;
    request.expired = change->expired;
    call(change, SERVICE_LOBBY, RPC_METHOD(hap__internal__v1__index_service, "IndexMatch"),
         &request.base, on_indexed);
}

static void changed(void *relay, const char *id, consumer_done_fn *done, void *job) {
    start((change_t){.relay = relay, .id = (char *)id, .done = done, .job = job});
}

static void expired(void *relay, const char *id, consumer_done_fn *done, void *job) {
    start((change_t){.relay = relay, .id = (char *)id, .expired = true, .done = done, .job = job});
}

consumer_t relay_consumer(relay_t *relay) {
    return (consumer_t){changed, expired, relay, relay->service->store};
}
