/* What a sandbox's log has a webhook send. */
#pragma once

#include "services/timer/notices.h"
#include "tests/support/sandbox.h"

/* Every body, one on each line. */
char *sandbox_webhooks(sandbox_t *sandbox, webhook_number_t kind);

/* The types of those that follow from the last `count` entries, each with the name in the seat that
 * it is about, as in "deadline.near user.waiting:bob". */
char *sandbox_last_webhooks(sandbox_t *sandbox, webhook_number_t kind, size_t count);
