#include "services/timer/endpoint.h"

#include <inttypes.h>

#include "common/auth/webhook_secret.h"
#include "common/match/text.h"
#include "common/match/webhook_url.h"

/* Only the status of an answer counts, so a long one is cut off. */
enum { POST_TIMEOUT_MS = 20000, ANSWER_SIZE_MAX = 64 * 1024 };

const char *endpoint_url(const endpoint_t *endpoint, const match_t *match) {
    return endpoint->kind == WEBHOOK_OF_MATCH ? text_or_empty(match->settings.webhook_url)
                                              : endpoint->settings->webhook_url;
}

bool endpoint_wants(const endpoint_t *endpoint, const match_t *match, const notice_t *notice) {
    const text_list_t *filter = &endpoint->settings->webhook_types;
    uint32_t types = endpoint->kind == WEBHOOK_OF_MATCH
                         ? match->settings.webhook_types
                         : webhook_types_named((char *const *)filter->items, filter->count);
    return notice->post || types >> notice->type & 1;
}

static void sign(const endpoint_t *endpoint, const char *match_id, const char *content,
                 buffer_t *header) {
    webhook_key_t key = {.size = KEY_SIZE};
    if (endpoint->kind == WEBHOOK_OF_MATCH) {
        keys_webhook_key(endpoint->keys, match_id, key.bytes);
        webhook_sign(&key, content, header);
        return;
    }
    const text_list_t *secrets = &endpoint->settings->webhook_secrets;
    for (size_t i = 0; i < secrets->count; i++)
        if (webhook_secret_parse(secrets->items[i], &key)) webhook_sign(&key, content, header);
}

status_t endpoint_post(const endpoint_t *endpoint, const notices_t *notices, const notice_t *notice,
                       int64_t now_ms, http_answer_fn *done, void *context, problem_t *problem) {
    const match_t *match = notices->replay.match;
    const char *url = endpoint_url(endpoint, match);
    /* The operator may have changed the list since the match was made, and may change it back. */
    if (endpoint->kind == WEBHOOK_OF_MATCH)
        TRY(webhook_url_check(url, &endpoint->settings->webhook_hosts, problem));

    arena_t arena = {0};
    const char *body = notice->post ? notice->post->content
                                    : notices_body(notices, notice, endpoint->keys, &arena);
    const char *id = progress_webhook_id(match->id, endpoint->kind, notice->position, &arena);
    const char *time = arena_printf(&arena, "%" PRId64, now_ms / 1000);
    buffer_t signatures = {0};
    buffer_append_text(&signatures, "webhook-signature:");
    sign(endpoint, match->id, arena_printf(&arena, "%s.%s.%s", id, time, body), &signatures);
    const char *headers[] = {
        "content-type: application/json",
        arena_printf(&arena, "webhook-id: %s", id),
        arena_printf(&arena, "webhook-timestamp: %s", time),
        buffer_text(&signatures),
        NULL,
    };
    http_client_request_t request = {url, headers, body, POST_TIMEOUT_MS, ANSWER_SIZE_MAX};
    http_client_send(endpoint->client, &request, done, context);
    buffer_fini(&signatures);
    arena_fini(&arena);
    return STATUS_OK;
}
