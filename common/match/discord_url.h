/* The addresses of Discord's webhooks: https://HOST/api/webhooks/ID/TOKEN, perhaps with a version
 * such as /v10 after /api, and perhaps with ?thread_id=ID. No problem quotes more than the host. */
#pragma once

#include <stdbool.h>

#include "common/base/refusal.h"
#include "common/base/text_list.h"

/* Whether the whole text is one of Discord's ids. */
bool discord_id_is_valid(const char *text);

/* Checks the form, and then the host as webhook_url_check() does. `hosts` is HAP_DISCORD_HOSTS, and
 * `field` the request's name for the address. */
MUST_CHECK status_t discord_url_check(const char *field, const char *url, const text_list_t *hosts,
                                      problem_t *problem);

/* Whether the addresses show that both post to the same channel or thread. Two webhooks of one
 * channel cannot be told from those of two. */
bool discord_url_is_same_place(const char *url, const char *other);
