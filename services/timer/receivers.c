#include "services/timer/receivers.h"

#include <stdlib.h>

#include "common/base/hash_map.h"
#include "common/base/list.h"
#include "common/base/memory.h"

/* A host, or a URL. It exists while it holds a slot or has matches waiting. */
struct receiver {
    receiver_t *host; /* NULL for a host. */
    bool is_paced;
    size_t held;
    size_t waiting_count;
    list_t queue; /* A URL's waiting matches, or a host's URLs that have some. */
    list_t link;  /* In the queue above it, while its own is not empty. */
    char name[];
};

typedef struct {
    list_t link;
    webhook_name_t name;
} waiter_t;

struct receivers {
    hash_map_t hosts;
    hash_map_t urls;
    hash_map_t waiters; /* By name. */
    list_t queue;       /* The hosts that have matches waiting. */
    size_t free_slots;
};

static receiver_t *find_or_add(hash_map_t *map, bytes_t name, receiver_t *host) {
    receiver_t *receiver = hash_map_get(map, name);
    if (receiver) return receiver;
    receiver = memory_new(sizeof *receiver + name.size + 1);
    receiver->host = host;
    list_init(&receiver->queue);
    list_init(&receiver->link);
    memcpy(receiver->name, name.data, name.size);
    hash_map_put(map, name, receiver);
    return receiver;
}

static void free_if_unused(hash_map_t *map, receiver_t *receiver) {
    if (receiver->held || receiver->waiting_count) return;
    hash_map_remove(map, text_bytes(receiver->name));
    free(receiver);
}

static void forget_if_unused(receivers_t *receivers, receiver_t *receiver) {
    receiver_t *host = receiver->host;
    free_if_unused(&receivers->urls, receiver);
    free_if_unused(&receivers->hosts, host);
}

/* The host and the port, as they are written. */
static bytes_t host_of(const char *url) {
    const char *scheme_end = strstr(url, "://");
    const char *host = scheme_end ? scheme_end + strlen("://") : url;
    return (bytes_t){(const uint8_t *)host, strcspn(host, "/?")};
}

static bool has_room(const receivers_t *receivers, const receiver_t *receiver) {
    if (receiver->is_paced && receiver->held) return false;
    return receiver->held * (receiver->host ? 3 : 1) < receivers->free_slots;
}

static receiver_t *take(receivers_t *receivers, receiver_t *receiver) {
    receivers->free_slots--;
    receiver->held++;
    receiver->host->held++;
    return receiver;
}

static void enqueue(receivers_t *receivers, receiver_t *receiver, const webhook_name_t *name) {
    waiter_t *waiter = memory_new(sizeof *waiter);
    waiter->name = *name;
    list_init(&waiter->link);
    list_append(&receiver->queue, &waiter->link);
    hash_map_put(&receivers->waiters, text_bytes(name->text), waiter);
    receiver_t *host = receiver->host;
    if (receiver->waiting_count++ == 0) list_append(&host->queue, &receiver->link);
    if (host->waiting_count++ == 0) list_append(&receivers->queue, &host->link);
}

/* Takes one waiting match off a receiver's count, and sends the receiver to the back of `queue`. */
static void end_turn(list_t *queue, receiver_t *receiver) {
    list_remove(&receiver->link);
    if (--receiver->waiting_count > 0) list_append(queue, &receiver->link);
}

static void dequeue(receivers_t *receivers, receiver_t *receiver, webhook_name_t *name) {
    waiter_t *waiter = CONTAINER_OF(receiver->queue.next, waiter_t, link);
    *name = waiter->name;
    hash_map_remove(&receivers->waiters, text_bytes(name->text));
    list_remove(&waiter->link);
    free(waiter);
    end_turn(&receiver->host->queue, receiver);
    end_turn(&receivers->queue, receiver->host);
}

receiver_t *receivers_take(receivers_t *receivers, const char *url, bool is_paced,
                           const webhook_name_t *name) {
    if (receivers_is_waiting(receivers, name)) return NULL;
    receiver_t *host = find_or_add(&receivers->hosts, host_of(url), NULL);
    bytes_t address = {(const uint8_t *)url, strcspn(url, is_paced ? "?" : "")};
    receiver_t *receiver = find_or_add(&receivers->urls, address, host);
    receiver->is_paced = is_paced;
    if (has_room(receivers, host) && has_room(receivers, receiver))
        return take(receivers, receiver);
    if (host->waiting_count < RECEIVER_WAITING_MAX &&
        receivers->waiters.count < RECEIVERS_WAITING_MAX)
        enqueue(receivers, receiver, name);
    else
        forget_if_unused(receivers, receiver);
    return NULL;
}

void receivers_release(receivers_t *receivers, receiver_t *receiver) {
    receivers->free_slots++;
    receiver->held--;
    receiver->host->held--;
    forget_if_unused(receivers, receiver);
}

/* While a slot is free, only a receiver that holds one is passed over, so the search is short. */
receiver_t *receivers_take_waiting(receivers_t *receivers, webhook_name_t *name) {
    if (receivers->free_slots == 0) return NULL;
    LIST_EACH(host_link, &receivers->queue) {
        receiver_t *host = CONTAINER_OF(host_link, receiver_t, link);
        if (!has_room(receivers, host)) continue;
        for (list_t *link = host->queue.next; link != &host->queue; link = link->next) {
            receiver_t *receiver = CONTAINER_OF(link, receiver_t, link);
            if (!has_room(receivers, receiver)) continue;
            dequeue(receivers, receiver, name);
            return take(receivers, receiver);
        }
    }
    return NULL;
}

bool receivers_is_waiting(const receivers_t *receivers, const webhook_name_t *name) {
    return hash_map_get(&receivers->waiters, text_bytes(name->text)) != NULL;
}

size_t receivers_waiting_count(const receivers_t *receivers) {
    return receivers->waiters.count;
}

receivers_t *receivers_new(void) {
    receivers_t *receivers = memory_new(sizeof *receivers);
    list_init(&receivers->queue);
    receivers->free_slots = RECEIVER_SLOTS;
    return receivers;
}

static void free_value(void *value, void *context) {
    (void)context;
    free(value);
}

void receivers_destroy(receivers_t **receivers) {
    receivers_t *self = *receivers;
    if (!self) return;
    hash_map_t *maps[] = {&self->waiters, &self->urls, &self->hosts};
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        hash_map_each(maps[i], free_value, NULL);
        hash_map_fini(maps[i]);
    }
    free(self);
    *receivers = NULL;
}
