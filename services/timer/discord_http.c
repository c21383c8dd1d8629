#include "services/timer/discord_http.h"

#include <math.h>
#include <stdlib.h>

#include "common/json/json.h"
#include "common/match/channels.h"
#include "services/timer/retries.h"

static bool is_mentioned(const match_t *match, const char *id) {
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        const char *mention = channels_mention(match, seat);
        if (mention && strcmp(mention, id) == 0) return true;
    }
    return false;
}

static void remove_all(char *text, const char *part) {
    size_t length = strlen(part);
    while ((text = strstr(text, part))) memmove(text, text + length, strlen(text + length) + 1);
}

const char *discord_payload(const post_t *post, const match_t *match, arena_t *arena) {
    char *content = arena_string(arena, post->content);
    buffer_t users = {0};
    for (size_t i = 0; i < post->n_mentions; i++) {
        const char *id = post->mentions[i];
        if (!is_mentioned(match, id)) {
            remove_all(content, arena_printf(arena, " <@%s>", id));
            remove_all(content, arena_printf(arena, "<@%s>", id));
        } else {
            buffer_append_text(&users, users.size ? "," : ",\"users\":[");
            json_write_string(id, strlen(id), &users);
        }
    }
    buffer_t json = {0};
    buffer_append_text(&json, "{\"content\":");
    json_write_string(content, strlen(content), &json);
    buffer_printf(&json, ",\"allowed_mentions\":{\"parse\":[]%s%s}}", buffer_text(&users),
                  users.size ? "]" : "");
    const char *payload = arena_string(arena, buffer_text(&json));
    buffer_fini(&json);
    buffer_fini(&users);
    return payload;
}

/* A platform's address may have any query, and its own `wait` among it. */
const char *discord_waiting_url(const char *url, arena_t *arena) {
    char *query = arena_text(arena, url, strcspn(url, "#"));
    char *result = arena_printf(arena, "%s?", strsep(&query, "?"));
    for (const char *pair; (pair = strsep(&query, "&"));)
        if (pair[0] && strncmp(pair, "wait=", strlen("wait=")) != 0)
            result = arena_printf(arena, "%s%s&", result, pair);
    return arena_printf(arena, "%swait=true", result);
}

const char *discord_user_agent(const char *public_url, arena_t *arena) {
    return arena_printf(arena, "user-agent: DiscordBot (%s, " HAP_VERSION ") hap-hall",
                        public_url[0] ? public_url : "http://localhost");
}

static int64_t pause_of(double seconds) {
    return seconds > 0 ? (int64_t)fmin(ceil(seconds * 1000), RETRY_ASKED_MAX_MS) : 0;
}

/* The body's time has decimals, and the header's is rounded up. A proxy sends only the header. */
static discord_answer_t read_limit(const http_answer_t *answer) {
    json_t *body = json_loadb((const char *)answer->body.data, answer->body.size, 0, NULL);
    discord_answer_t limit = {DISCORD_LIMITED,
                              pause_of(json_number_value(json_object_get(body, "retry_after"))),
                              json_is_true(json_object_get(body, "global"))};
    json_decref(body);
    if (!limit.pause_ms) limit.pause_ms = pause_of((double)answer->retry_after_ms / 1000);
    if (!limit.pause_ms) limit.pause_ms = RETRY_FIRST_PAUSE_MS;
    return limit;
}

static discord_verdict_t verdict_of(long http_status) {
    if (http_status / 100 == 2) return DISCORD_DELIVERED;
    if (http_status == 400 || http_status == 413) return DISCORD_REFUSED;
    if (http_status == 401 || http_status == 404 || http_status == 410) return DISCORD_GONE;
    return DISCORD_FAILED;
}

discord_answer_t discord_read_answer(const http_answer_t *answer) {
    discord_answer_t read = answer->http_status == 429
                                ? read_limit(answer)
                                : (discord_answer_t){verdict_of(answer->http_status)};
    if (strcmp(http_answer_header(answer, "x-ratelimit-remaining"), "0") != 0) return read;
    int64_t reset_ms =
        pause_of(strtod(http_answer_header(answer, "x-ratelimit-reset-after"), NULL));
    if (reset_ms > read.pause_ms) read.pause_ms = reset_ms;
    return read;
}
