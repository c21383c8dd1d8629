#include "services/timer/endpoint.h"

#include <inttypes.h>
#include <stdio.h>

#include "common/auth/webhook_secret.h"
#include "common/base/memory.h"
#include "common/match/text.h"
#include "services/timer/discord_http.h"

enum {
    POST_TIMEOUT_MS = 20000,
    ANSWER_SIZE_MAX = 64 * 1024, /* No answer that is read is long, so a long one is cut off. */
    HTTP_GONE = 410,
};

const char *endpoint_url(const endpoint_t *endpoint, const notices_t *notices) {
    const match_t *match = notices->replay.match;
    if (notices->webhook == WEBHOOK_OF_DEPLOYMENT) return endpoint->service->settings->webhook_url;
    return text_or_empty(notices->webhook == WEBHOOK_OF_MATCH
                             ? match->settings.webhook_url
                             : channel_find(match, notices->webhook).url);
}

bool endpoint_wants(const endpoint_t *endpoint, const notices_t *notices, const notice_t *notice) {
    if (notice->post) return true;
    const text_list_t *filter = &endpoint->service->settings->webhook_types;
    uint32_t types = notices->webhook == WEBHOOK_OF_MATCH
                         ? notices->replay.match->settings.webhook_types
                         : webhook_types_named((char *const *)filter->items, filter->count);
    return types >> notice->type & 1;
}

status_t endpoint_check(const endpoint_t *endpoint, const notices_t *notices, problem_t *problem) {
    if (notices->webhook == WEBHOOK_OF_DEPLOYMENT) return STATUS_OK;
    const settings_t *settings = endpoint->service->settings;
    return webhook_check_host(notices->replay.match, notices->webhook, &settings->webhook_hosts,
                              &settings->discord_hosts, problem);
}

static void sign(const endpoint_t *endpoint, const notices_t *notices, const char *content,
                 buffer_t *header) {
    webhook_key_t key = {.size = KEY_SIZE};
    if (notices->webhook == WEBHOOK_OF_MATCH) {
        keys_webhook_key(worker_keys(endpoint->worker), notices->replay.match->id, key.bytes);
        webhook_sign(&key, content, header);
        return;
    }
    const text_list_t *secrets = &endpoint->service->settings->webhook_secrets;
    for (size_t i = 0; i < secrets->count; i++)
        if (webhook_secret_parse(secrets->items[i], &key)) webhook_sign(&key, content, header);
}

typedef struct {
    const char **lines;
    size_t n_lines;
} headers_t;

static void add_signature(const endpoint_t *endpoint, const notices_t *notices,
                          const notice_t *notice, const char *body, arena_t *arena,
                          headers_t *headers) {
    const char *match_id = notices->replay.match->id;
    int64_t now_ms = store_match_now_ms(endpoint->service->store, match_id);
    const char *id = progress_webhook_id(match_id, notices->webhook, notice->position, arena);
    const char *time = arena_printf(arena, "%" PRId64, now_ms / 1000);
    buffer_t signatures = {0};
    buffer_append_text(&signatures, "webhook-signature:");
    sign(endpoint, notices, arena_printf(arena, "%s.%s.%s", id, time, body), &signatures);
    ARENA_PUSH(arena, headers, lines, arena_printf(arena, "webhook-id: %s", id));
    ARENA_PUSH(arena, headers, lines, arena_printf(arena, "webhook-timestamp: %s", time));
    ARENA_PUSH(arena, headers, lines, arena_string(arena, buffer_text(&signatures)));
    buffer_fini(&signatures);
}

void endpoint_post(const endpoint_t *endpoint, const notices_t *notices, const notice_t *notice,
                   const char *body, bytes_t png, http_answer_fn *done, void *context) {
    arena_t arena = {0};
    headers_t headers = {0};
    http_client_request_t request = {.url = endpoint_url(endpoint, notices),
                                     .timeout_ms = POST_TIMEOUT_MS,
                                     .answer_size_max = ANSWER_SIZE_MAX};
    const http_form_part_t form[] = {{"payload_json", "application/json", text_bytes(body)},
                                     {"files[0]", "image/png", png, "picture.png"}};
    if (png.size) {
        request.form = form;
        request.form_count = COUNT_OF(form);
    } else {
        request.body = body;
        ARENA_PUSH(&arena, &headers, lines, "content-type: application/json");
    }
    if (notices->webhook < WEBHOOK_OF_CHANNEL)
        add_signature(endpoint, notices, notice, body, &arena, &headers);
    if (notice->post) {
        request.url = discord_waiting_url(request.url, &arena);
        ARENA_PUSH(&arena, &headers, lines,
                   discord_user_agent(endpoint->service->settings->public_url, &arena));
    }
    ARENA_PUSH(&arena, &headers, lines, NULL);
    request.headers = headers.lines;
    http_client_send(endpoint->client, &request, done, context);
    arena_fini(&arena);
}

post_result_t endpoint_result(const http_answer_t *answer) {
    post_result_t result = {answer->http_status / 100 == 2     ? POST_DELIVERED
                            : answer->http_status == HTTP_GONE ? POST_GONE
                                                               : POST_FAILED,
                            answer->retry_after_ms};
    if (answer->http_status)
        snprintf(result.error, sizeof result.error, "HTTP %ld", answer->http_status);
    else
        snprintf(result.error, sizeof result.error, "%s", answer->problem);
    return result;
}
