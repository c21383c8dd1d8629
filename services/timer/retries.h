/* When a webhook that has failed is tried again, and when it is given up. */
#pragma once

#include <stdint.h>

enum {
    RETRY_FIRST_PAUSE_MS = 1000,
    /* It is short, so that a receiver that comes back soon hears of every match. */
    RETRY_PAUSE_MAX_MS = 10 * 60 * 1000,
    RETRY_ASKED_MAX_MS = 3600 * 1000,
    /* It counts from the event, so that a match's webhooks do not each wait this long in turn. */
    RETRY_GIVE_UP_AFTER_MS = 4 * 24 * 3600 * 1000,
};

/* The pause after that many failures in a row, if the last answer's Retry-After was `asked_ms`. */
int64_t retry_pause_ms(int64_t failures, int64_t asked_ms);
