#include "common/worker/watchers.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/base/wire.h"
#include "common/worker/recheck.h"
#include "common/worker/resident.h"

/* Responses are put together from parts that are encoded once for all watchers. */
enum { RESPONSE_EVENTS = 1, RESPONSE_VIEW = 2, EVENT_SEQ = 1 };

enum { USUAL_EVENTS_SIZE = 800 }; /* Of one round. */

typedef struct {
    list_t link;
    resident_t *resident;
    rpc_stream_t *stream;
    match_viewer_t viewer;
    bool stays_open;
    bool gets_settings_once;
    buffer_t events; /* Encoded, and not sent yet. */
    uint32_t seq;    /* Of the last event sent or waiting. */
    uint32_t kept_seq;
    uint32_t kept_size;
} watcher_t;

/* The parts of a response that are the same for every watcher. */
typedef struct {
    bytes_t public_view;
    bytes_t now;
} common_parts_t;

static void watcher_free(watcher_t *watcher) {
    resident_t *resident = watcher->resident;
    list_remove(&watcher->link);
    if (--resident->watcher_count == 0) recheck_forget(resident);
    metric_add(resident->worker->metrics.watchers, -1);
    buffer_fini(&watcher->events);
    free(watcher);
}

static void watcher_end(watcher_t *watcher, status_t status, const char *problem) {
    rpc_stream_end(watcher->stream, status, problem);
    watcher_free(watcher);
}

static void on_cancel(void *context) {
    watcher_t *watcher = context;
    resident_t *resident = watcher->resident;
    watcher_free(watcher);
    resident_release(resident);
}

/* `encoded` is filled in by the first watcher that needs it. */
static void add_event(watcher_t *watcher, const match_event_t *event, bytes_t *encoded,
                      arena_t *arena) {
    uint32_t seq = match_event_seq(event, &watcher->viewer);
    if (seq <= watcher->seq) return;
    if (!encoded->data) *encoded = message_encode(arena, &event->event->base);
    uint8_t number[WIRE_HEAD_SIZE_MAX];
    size_t number_size = wire_put_number(number, EVENT_SEQ, seq);
    buffer_t *out = &watcher->events;
    if (!out->data) buffer_reserve(out, USUAL_EVENTS_SIZE);
    uint8_t *end = buffer_reserve(out, 2 * WIRE_HEAD_SIZE_MAX + encoded->size);
    out->size += wire_put_length(end, RESPONSE_EVENTS, number_size + encoded->size);
    buffer_append(out, number, number_size);
    buffer_append(out, encoded->data, encoded->size);
    watcher->seq = seq;
}

void watchers_add_events(resident_t *resident, const match_effects_t *effects) {
    for (size_t i = 0; i < effects->n_events; i++) {
        bytes_t encoded = {0};
        LIST_EACH(link, &resident->watchers) {
            add_event(CONTAINER_OF(link, watcher_t, link), &effects->events[i], &encoded,
                      effects->arena);
        }
    }
}

void watchers_keep_events(resident_t *resident) {
    LIST_EACH(link, &resident->watchers) {
        watcher_t *watcher = CONTAINER_OF(link, watcher_t, link);
        watcher->kept_seq = watcher->seq;
        watcher->kept_size = (uint32_t)watcher->events.size;
    }
}

void watchers_discard_events(resident_t *resident) {
    LIST_EACH(link, &resident->watchers) {
        watcher_t *watcher = CONTAINER_OF(link, watcher_t, link);
        watcher->seq = watcher->kept_seq;
        watcher->events.size = watcher->kept_size;
    }
}

static common_parts_t encode_common_parts(const resident_t *resident, arena_t *arena) {
    Hap__V1__WatchResponse clock = HAP__V1__WATCH_RESPONSE__INIT;
    clock.now = timestamp_new(arena, store_now_ms(resident->worker->service->store));
    return (common_parts_t){
        .public_view = message_encode(arena, &match_public_view(resident->match, arena)->base),
        .now = message_encode(arena, &clock.base),
    };
}

/* Sends the waiting events and the view, with the settings if `keys` is given. May free the
 * watcher. */
static void send_view(watcher_t *watcher, const common_parts_t *common, const keys_t *keys,
                      arena_t *arena) {
    const match_t *match = watcher->resident->match;
    bytes_t own =
        message_encode(arena, &match_private_view(match, &watcher->viewer, keys, arena)->base);
    uint8_t head[WIRE_HEAD_SIZE_MAX];
    size_t head_size = wire_put_length(head, RESPONSE_VIEW, common->public_view.size + own.size);
    const bytes_t parts[] = {
        buffer_bytes(&watcher->events), {head, head_size}, common->public_view, own, common->now};
    rpc_stream_send_parts(watcher->stream, parts, COUNT_OF(parts));

    buffer_fini(&watcher->events);
    watcher->kept_size = 0;
    watcher->seq = watcher->kept_seq = match_seq(match, &watcher->viewer);
    if (match_is_over(match) && !watcher->stays_open) watcher_end(watcher, STATUS_OK, NULL);
}

static void send_news(resident_t *resident) {
    arena_t *arena = &resident->worker->scratch;
    arena_reset(arena);
    common_parts_t common = {0};
    LIST_EACH(link, &resident->watchers) {
        watcher_t *watcher = CONTAINER_OF(link, watcher_t, link);
        problem_t problem;
        status_t status = match_viewer_check(resident->match, &watcher->viewer, &problem);
        if (status != STATUS_OK) {
            watcher_end(watcher, status, problem.text);
        } else if (watcher->events.size) {
            if (!common.now.data) common = encode_common_parts(resident, arena);
            const keys_t *keys = watcher->gets_settings_once ? NULL : &resident->worker->keys;
            send_view(watcher, &common, keys, arena);
        }
    }
    resident->is_news_urgent = false;
    list_remove(&resident->news_link);
}

static bool has_news(const resident_t *resident) {
    LIST_EACH(link, &resident->watchers) {
        if (CONTAINER_OF(link, watcher_t, link)->events.size) return true;
    }
    return false;
}

void watchers_publish(resident_t *resident) {
    worker_t *worker = resident->worker;
    if (resident->is_news_urgent) {
        send_news(resident);
    } else if (list_is_empty(&resident->news_link) && has_news(resident)) {
        resident->news_ms = loop_now_ms(worker->service->loop) + NEWS_GATHER_MS;
        list_append(&worker->gathering, &resident->news_link);
        alarm_set_within(worker->news_alarm, NEWS_GATHER_MS);
    }
}

void watchers_publish_gathered(void *context) {
    worker_t *worker = context;
    int64_t now_ms = loop_now_ms(worker->service->loop);
    LIST_EACH(link, &worker->gathering) {
        resident_t *resident = CONTAINER_OF(link, resident_t, news_link);
        if (resident->news_ms > now_ms) {
            alarm_set(worker->news_alarm, resident->news_ms - now_ms);
            return;
        }
        list_remove(link);
        resident->is_news_urgent = true;
        /* During a turn the match may be ahead of the store; the turn's end publishes. */
        if (resident->step == TURN_NONE && resident->match) send_news(resident);
    }
}

static void add_backlog(void *context, const match_effects_t *effects) {
    watcher_t *watcher = context;
    for (size_t i = 0; i < effects->n_events; i++) {
        if (match_event_seq(&effects->events[i], &watcher->viewer) <= watcher->seq) continue;
        const Hap__V1__Event *event = match_event_for(watcher->resident->match, &effects->events[i],
                                                      &watcher->viewer, effects->arena);
        wire_append_bytes(&watcher->events, RESPONSE_EVENTS,
                          message_encode(effects->arena, &event->base));
        watcher->seq = event->seq;
    }
    if (watcher->events.size < BACKLOG_PAGE_SIZE) return;
    rpc_stream_send_bytes(watcher->stream, buffer_bytes(&watcher->events));
    watcher->events.size = 0;
}

static status_t check_watch(const resident_t *resident, const rpc_call_t *call,
                            match_viewer_t *viewer, problem_t *problem) {
    TRY(match_viewer(resident->match, call->caller, viewer, problem));
    /* Spectators, however many, leave room for the players and the host. */
    unsigned limit = viewer->role == HAP__V1__ROLE__ROLE_SPECTATOR ? WORKER_WATCHERS_MAX / 2
                                                                   : WORKER_WATCHERS_MAX;
    if (resident->watcher_count < limit) return STATUS_OK;
    return problem_set(problem, STATUS_RESOURCE_EXHAUSTED,
                       "this match already has %u watchers; try again later, or use GetView",
                       limit);
}

void watchers_accept(resident_t *resident, rpc_call_t *call) {
    worker_t *worker = resident->worker;
    const Hap__V1__WatchRequest *request = call->request;
    match_viewer_t viewer;
    problem_t problem;
    status_t status = check_watch(resident, call, &viewer, &problem);
    if (status != STATUS_OK) {
        rpc_fail(call, status, problem.text);
        return;
    }
    watcher_t *watcher = memory_new(sizeof *watcher);
    *watcher = (watcher_t){.resident = resident,
                           .viewer = viewer,
                           .stays_open = request->stay_open,
                           .gets_settings_once = request->settings_once,
                           .seq = request->after};
    watcher->stream = rpc_stream_accept(call, on_cancel, watcher);
    list_init(&watcher->link);
    list_append(&resident->watchers, &watcher->link);
    if (resident->watcher_count++ == 0) recheck_remember(resident);
    metric_add(worker->metrics.watchers, 1);

    if (watcher->seq < match_seq(resident->match, &viewer)) {
        replay_t replay = {.wants_events = true, .visit = add_backlog, .context = watcher};
        match_t *replayed = resident_replay(resident, &replay);
        match_destroy(&replayed);
    }
    arena_reset(&worker->scratch);
    common_parts_t common = encode_common_parts(resident, &worker->scratch);
    send_view(watcher, &common, &worker->keys, &worker->scratch);
}

void watchers_end(resident_t *resident, status_t status, const char *problem) {
    LIST_EACH(link, &resident->watchers) {
        watcher_end(CONTAINER_OF(link, watcher_t, link), status, problem);
    }
    list_remove(&resident->news_link);
}
