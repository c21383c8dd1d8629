#include "services/timer/webhooks.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "services/timer/delivery.h"

struct webhooks {
    sender_t sender;
    metric_t *waiting;
    size_t waiting_count; /* Its part of that gauge, which both kinds of webhook add to. */
};

static void start_waiting(sender_t *sender) {
    if (sender->service->is_draining) return;
    char id[MATCH_ID_SIZE];
    for (receiver_t *slot; (slot = receivers_take_waiting(sender->receivers, id));)
        delivery_start(sender, id, slot, NULL, NULL);
    webhooks_t *webhooks = CONTAINER_OF(sender, webhooks_t, sender);
    size_t count = receivers_waiting_count(sender->receivers);
    metric_add(webhooks->waiting, (double)count - (double)webhooks->waiting_count);
    webhooks->waiting_count = count;
}

void webhooks_send(webhooks_t *webhooks, const char *id, consumer_done_fn *done, void *job) {
    sender_t *sender = &webhooks->sender;
    int64_t now_ms = store_match_now_ms(sender->service->store, id);
    delivery_t *running = hash_map_get(&sender->deliveries, text_bytes(id));
    if (running) {
        delivery_note_news(running);
        done(job, STATUS_OK, now_ms + LEASE_MS);
    } else if (receivers_is_waiting(sender->receivers, id)) {
        done(job, STATUS_OK, now_ms + SLOT_WAIT_MS);
    } else {
        delivery_start(sender, id, NULL, done, job);
    }
}

static metric_t *given_up(const char *labels) {
    return metric_counter("hap_webhooks_given_up_total",
                          "Webhooks that will not be sent again unless somebody asks.", labels);
}

static metric_t *attempts(const char *labels) {
    return metric_counter("hap_webhooks_total", "Attempts to send a webhook, by outcome.", labels);
}

webhooks_t *webhooks_new(service_t *service, worker_t *worker, webhook_kind_t kind) {
    webhooks_t *webhooks = memory_new(sizeof *webhooks);
    http_client_t *client = http_client_new(service->loop, service->settings->webhook_ca_file);
    webhooks->sender =
        (sender_t){.service = service,
                   .endpoint = {kind, service->settings, worker_keys(worker), client},
                   .readers = readers_new(service, worker, kind),
                   .receivers = receivers_new(),
                   .after_delivery = start_waiting,
                   .delivered = attempts("outcome=\"delivered\""),
                   .failed = attempts("outcome=\"failed\""),
                   .dropped = attempts("outcome=\"dropped\""),
                   .gone = given_up("reason=\"gone\""),
                   .too_old = given_up("reason=\"too_old\"")};
    webhooks->waiting = metric_gauge(
        "hap_webhooks_waiting", "Matches that wait for a slot, as their receiver is slow.", NULL);
    return webhooks;
}

bool webhooks_is_idle(const webhooks_t *webhooks) {
    return webhooks->sender.deliveries.count == 0;
}

static void abandon(void *delivery, void *context) {
    (void)context;
    delivery_abandon(delivery);
}

void webhooks_destroy(webhooks_t **webhooks) {
    if (!*webhooks) return;
    sender_t *sender = &(*webhooks)->sender;
    http_client_destroy(&sender->endpoint.client);
    hash_map_each(&sender->deliveries, abandon, NULL);
    hash_map_fini(&sender->deliveries);
    readers_destroy(&sender->readers);
    receivers_destroy(&sender->receivers);
    free(*webhooks);
    *webhooks = NULL;
}
