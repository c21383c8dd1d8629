#include "services/timer/webhooks.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "services/timer/delivery.h"
#include "services/timer/posting.h"

struct webhooks {
    readers_t *readers;
    sender_t senders[WEBHOOK_OF_CHANNEL + 1]; /* By number. All channels share the last. */
};

static void start_waiting(sender_t *sender) {
    if (sender->service->is_draining) return;
    webhook_name_t name;
    for (receiver_t *slot; (slot = receivers_take_waiting(sender->receivers, &name));)
        delivery_start(sender, &name, slot, NULL, NULL);
    size_t count = receivers_waiting_count(sender->receivers);
    metric_add(sender->waiting, (double)count - (double)sender->waiting_count);
    sender->waiting_count = count;
}

void webhooks_send(webhooks_t *webhooks, const char *id, webhook_number_t webhook,
                   consumer_done_fn *done, void *job) {
    sender_t *sender =
        &webhooks->senders[webhook < WEBHOOK_OF_CHANNEL ? webhook : WEBHOOK_OF_CHANNEL];
    webhook_name_t name = webhook_name(id, webhook);
    int64_t now_ms = store_match_now_ms(sender->service->store, id);
    delivery_t *running = hash_map_get(&sender->deliveries, text_bytes(name.text));
    if (running) {
        delivery_note_news(running);
        done(job, STATUS_OK, now_ms + LEASE_MS);
    } else if (receivers_is_waiting(sender->receivers, &name)) {
        done(job, STATUS_OK, now_ms + SLOT_WAIT_MS);
    } else {
        delivery_start(sender, &name, NULL, done, job);
    }
}

static metric_t *given_up(const char *labels) {
    return metric_counter("hap_webhooks_given_up_total",
                          "Webhooks that will not be sent again unless somebody asks.", labels);
}

static metric_t *attempts(const char *labels) {
    return metric_counter("hap_webhooks_total", "Attempts to send a webhook, by outcome.", labels);
}

webhooks_t *webhooks_new(service_t *service, worker_t *worker) {
    webhooks_t *webhooks = memory_new(sizeof *webhooks);
    webhooks->readers = readers_new(service, worker);
    posting_add_metrics();
    for (size_t i = 0; i < COUNT_OF(webhooks->senders); i++) {
        http_client_t *client = http_client_new(service->loop, service->settings->webhook_ca_file);
        webhooks->senders[i] =
            (sender_t){.service = service,
                       .endpoint = {service, worker, client},
                       .readers = webhooks->readers,
                       .receivers = receivers_new(),
                       .after_delivery = start_waiting,
                       .delivered = attempts("outcome=\"delivered\""),
                       .failed = attempts("outcome=\"failed\""),
                       .dropped = attempts("outcome=\"dropped\""),
                       .gone = given_up("reason=\"gone\""),
                       .refused = given_up("reason=\"refused\""),
                       .too_old = given_up("reason=\"too_old\""),
                       .waiting = metric_gauge(
                           "hap_webhooks_waiting",
                           "Matches that wait for a slot, as their receiver is slow.", NULL)};
    }
    return webhooks;
}

bool webhooks_is_idle(const webhooks_t *webhooks) {
    for (size_t i = 0; i < COUNT_OF(webhooks->senders); i++)
        if (webhooks->senders[i].deliveries.count > 0) return false;
    return true;
}

static void abandon(void *delivery, void *context) {
    (void)context;
    delivery_abandon(delivery);
}

void webhooks_destroy(webhooks_t **webhooks) {
    webhooks_t *self = *webhooks;
    if (!self) return;
    for (size_t i = 0; i < COUNT_OF(self->senders); i++) {
        sender_t *sender = &self->senders[i];
        http_client_destroy(&sender->endpoint.client);
        hash_map_each(&sender->deliveries, abandon, NULL);
        hash_map_fini(&sender->deliveries);
        receivers_destroy(&sender->receivers);
    }
    readers_destroy(&self->readers);
    free(self);
    *webhooks = NULL;
}
