#include "services/lobby/channels.h"

#include "common/base/message.h"
#include "common/match/access.h"
#include "common/match/channels.h"
#include "common/service/refuse.h"
#include "common/store/progress.h"

/* Lives in its call's arena. */
typedef struct {
    const lobby_t *lobby;
    rpc_call_t *call;
    Hap__V1__ListChannelsResponse response;
    webhook_number_t webhooks[CHANNELS_MAX]; /* Of the response's channels. */
} listing_t;

static void on_progress(void *context, const redis_result_t *result) {
    listing_t *listing = context;
    if (refuse_failure(listing->call, result)) return;
    for (size_t i = 0; i < listing->response.n_channels; i++) {
        Hap__V1__Channel *line = listing->response.channels[i];
        if (line->state[0]) continue;
        progress_state_t progress =
            progress_parse(result->reply, listing->webhooks[i], &listing->call->arena);
        line->state = progress.is_gone       ? "stopped"
                      : progress.failures    ? "retrying"
                      : progress.has_skipped ? "skipping"
                                             : "working";
    }
    rpc_reply(listing->call, &listing->response.base);
}

static void add_channel(listing_t *listing, const match_t *match, unsigned seat) {
    channel_t channel = channel_of(match, seat);
    if (!channel.url) return;
    arena_t *arena = &listing->call->arena;
    const settings_t *settings = listing->lobby->service->settings;
    Hap__V1__Channel *line = MESSAGE_NEW(arena, hap__v1__channel);
    if (seat != NOBODY) line->player = arena_string(arena, match->seats[seat].name);
    if (webhook_check_host(match, channel.webhook, &settings->webhook_hosts,
                           &settings->discord_hosts, NULL) != STATUS_OK)
        line->state = "blocked";
    listing->webhooks[listing->response.n_channels] = channel.webhook;
    ARENA_PUSH(arena, &listing->response, channels, line);
}

/* That a private channel is being retried shows that its player has had news, which is a secret. */
static status_t list(listing_t *listing, const match_t *match, problem_t *problem) {
    arena_t *arena = &listing->call->arena;
    viewer_t viewer;
    TRY(access_find_viewer(match, listing->call->caller, &viewer, problem));
    bool is_host = viewer.role == HAP__V1__ROLE__ROLE_HOST;
    unsigned own = access_viewer_seat(match, &viewer);
    add_channel(listing, match, NOBODY);
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        if (seat == own || (is_host && match->settings.host_sees_all))
            add_channel(listing, match, seat);
        if ((seat == own || is_host) && channels_mention(match, seat))
            ARENA_PUSH(arena, &listing->response, mentioned,
                       arena_string(arena, match->seats[seat].name));
    }
    return STATUS_OK;
}

static void on_seen(void *context, const worker_result_t *seen) {
    listing_t *listing = context;
    problem_t problem;
    status_t status =
        seen->status == STATUS_OK ? list(listing, seen->match, &problem) : seen->status;
    if (status == STATUS_OK)
        progress_fetch(listing->lobby->service->store, seen->match->id, on_progress, listing);
    else
        rpc_refuse(listing->call, status, seen->status == STATUS_OK ? &problem : seen->problem);
}

void channels_list(rpc_call_t *call, void *context) {
    const lobby_t *lobby = context;
    listing_t *listing = ARENA_ARRAY(&call->arena, listing_t, 1);
    *listing = (listing_t){lobby, call, HAP__V1__LIST_CHANNELS_RESPONSE__INIT};
    listing->response.allowed = lobby->service->settings->discord_hosts.count > 0;
    worker_inspect(lobby->worker, message_string(call->request, "match_id"), false, on_seen,
                   listing);
}
