/* A post as a request to Discord's Execute Webhook, and what its answer means. */
#pragma once

#include "common/http/client.h"
#include "common/match/match.h"
#include "services/timer/post.h"

/* The post's JSON. It mentions only those who are still to be mentioned in `match`. */
const char *discord_payload(const post_t *post, const match_t *match, arena_t *arena);

/* The webhook's address, asking Discord to answer only once it has stored the message. */
const char *discord_waiting_url(const char *url, arena_t *arena);

/* The header, in the form that Discord demands. `public_url` is HAP_PUBLIC_URL. */
const char *discord_user_agent(const char *public_url, arena_t *arena);

typedef enum {
    DISCORD_DELIVERED,
    DISCORD_LIMITED, /* It came too soon. */
    DISCORD_REFUSED, /* Something is wrong with this post. */
    DISCORD_GONE,    /* The webhook must not be used again. */
    DISCORD_FAILED,  /* Anything else, which may pass. */
    DISCORD_VERDICTS,
} discord_verdict_t;

typedef struct {
    discord_verdict_t verdict;
    int64_t pause_ms; /* Before the webhook's next request, whoever makes it. */
    bool is_global;   /* The pause holds for every webhook. */
} discord_answer_t;

discord_answer_t discord_read_answer(const http_answer_t *answer);
