/* Shares a timer's slots for sending webhooks among their receivers. Pure.
 *
 * A receiver that hangs keeps each slot until the post times out, so none may take them all. A host
 * gets another slot only while it holds fewer than are free, and a URL only while it holds fewer
 * than a third of those. However many matches post to a few bad receivers, slots are thus left for
 * the others. A match that gets none waits in its URL's queue, and the queues take turns. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "services/timer/webhook_name.h"

enum {
    RECEIVER_SLOTS = 512,
    RECEIVER_WAITING_MAX = 16384,   /* Matches in the queues of one host. */
    RECEIVERS_WAITING_MAX = 131072, /* The same for all hosts. */
};

typedef struct receivers receivers_t;

/* One URL. It stands for a slot that the caller holds, and lasts while any is held. */
typedef struct receiver receiver_t;

receivers_t *receivers_new(void);

void receivers_destroy(receivers_t **receivers);

/* Takes a slot for a match's webhook. Or else it returns NULL, and the webhook waits for one,
 * unless the queues are full. A URL that `is_paced` takes one post at a time, whatever its query,
 * and so gets one slot. */
receiver_t *receivers_take(receivers_t *receivers, const char *url, bool is_paced,
                           const webhook_name_t *name);

/* Frees a slot. Call receivers_take_waiting() after it, until that returns NULL. */
void receivers_release(receivers_t *receivers, receiver_t *receiver);

/* Takes a slot for the waiting webhook whose turn it is, and gives its name. NULL if none can have
 * one.
 */
receiver_t *receivers_take_waiting(receivers_t *receivers, webhook_name_t *name);

bool receivers_is_waiting(const receivers_t *receivers, const webhook_name_t *name);
size_t receivers_waiting_count(const receivers_t *receivers);
