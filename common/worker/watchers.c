#include "common/worker/watchers.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "common/match/access.h"
#include "common/worker/cache.h"
#include "common/worker/feed.h"
#include "common/worker/probe.h"
#include "common/worker/recall.h"

typedef struct {
    list_t link;
    cached_t *cached;
    rpc_stream_t *stream;
    rpc_turn_t turn;
    feed_t feed;
    bool stays_open;
    bool is_waiting; /* Its turn will be run. */
} watcher_t;

static watcher_t *watcher_at(list_t *link) {
    return CONTAINER_OF(link, watcher_t, link);
}

static bool is_spectator(const viewer_t *viewer) {
    return viewer->role == HAP__V1__ROLE__ROLE_SPECTATOR;
}

static void set_waiting(watcher_t *watcher, bool is_waiting) {
    watcher->cached->behind_count += (uint32_t)is_waiting - (uint32_t)watcher->is_waiting;
    watcher->is_waiting = is_waiting;
}

static void watcher_free(watcher_t *watcher) {
    cached_t *cached = watcher->cached;
    set_waiting(watcher, false);
    list_remove(&watcher->turn.link);
    list_remove(&watcher->link);
    cached->spectator_count -= is_spectator(&watcher->feed.viewer);
    if (--cached->watcher_count == 0) {
        event_log_fini(&cached->news);
        list_remove(&cached->probe_link);
        cached->worker->watched_count--;
    }
    metric_add(cached->worker->metrics.watchers, -1);
    feed_fini(&watcher->feed);
    free(watcher);
}

static void watcher_end(watcher_t *watcher, status_t status, const problem_t *problem) {
    rpc_stream_end(watcher->stream, status, problem);
    watcher_free(watcher);
}

static void on_cancel(void *context) {
    watcher_t *watcher = context;
    cached_t *cached = watcher->cached;
    watcher_free(watcher);
    cache_release(cached);
}

/* Sends what the watcher lacks, until it has to wait. This may free the watcher. */
static void catch_up(watcher_t *watcher, bool skips_queue) {
    cached_t *cached = watcher->cached;
    feed_t *feed = &watcher->feed;
    problem_t problem;
    status_t status = access_check_viewer(cached->match, &feed->viewer, &problem);
    for (; status == STATUS_OK && feed_is_behind(feed, cached->match); skips_queue = false) {
        bytes_t message = {0};
        if (skips_queue || rpc_stream_take_turn(watcher->stream, &watcher->turn))
            status = feed_next(feed, cached, &watcher->turn, &message, &problem);
        if (status == STATUS_OK && message.size == 0) {
            set_waiting(watcher, true);
            return;
        }
        if (status == STATUS_OK) rpc_stream_send(watcher->stream, message);
    }
    set_waiting(watcher, false);
    if (status != STATUS_OK)
        watcher_end(watcher, status, &problem);
    else if (match_is_over(cached->match) && !watcher->stays_open)
        watcher_end(watcher, STATUS_OK, NULL);
}

static void drop_news_if_sent(cached_t *cached) {
    bool is_wanted = cached->behind_count > 0 || !list_is_empty(&cached->news_link);
    if (!is_wanted || event_log_size(&cached->news) > NEWS_SIZE_MAX) event_log_fini(&cached->news);
}

static void on_turn(rpc_turn_t *turn) {
    watcher_t *watcher = CONTAINER_OF(turn, watcher_t, turn);
    cached_t *cached = watcher->cached;
    if (!recall_copy(cached, turn)) return;
    catch_up(watcher, false);
    /* While a transaction ends, there may be news that has yet to be published. */
    if (cached->state == TRANSACTION_IDLE) drop_news_if_sent(cached);
}

void watchers_add_events(cached_t *cached, const effects_t *effects) {
    if (effects->is_urgent) cached->news_ms = NEWS_AT_ONCE;
    cached->has_new_public_half |= !effects->keeps_public_half;
    cached->new_own_halves |= ~effects->kept_own_halves;
    event_log_add(&cached->news, cached->match, effects);
}

void watchers_check(cached_t *cached) {
    LIST_EACH(link, &cached->watchers) feed_check(&watcher_at(link)->feed, cached->match);
}

static void send_news(cached_t *cached) {
    cached->told_ms = loop_now_ms(cached->worker->service->loop);
    cached->news_ms = NEWS_NONE;
    list_remove(&cached->news_link);
    LIST_EACH(link, &cached->watchers) {
        watcher_t *watcher = watcher_at(link);
        problem_t problem;
        sent_view_note_changes(&watcher->feed.view, cached, &watcher->feed.viewer);
        if (!watcher->is_waiting) {
            catch_up(watcher, watcher->turn.priority == RPC_PRIORITY_FIRST &&
                                  !rpc_stream_is_paused(watcher->stream));
        } else if (access_check_viewer(cached->match, &watcher->feed.viewer, &problem)) {
            watcher_end(watcher, STATUS_UNAUTHENTICATED, &problem);
        }
    }
    cached->has_new_public_half = false;
    cached->new_own_halves = 0;
    drop_news_if_sent(cached);
}

static bool has_news(const cached_t *cached) {
    LIST_EACH(link, &cached->watchers) {
        const watcher_t *watcher = watcher_at(link);
        if (!watcher->is_waiting && feed_is_behind(&watcher->feed, cached->match)) return true;
    }
    return false;
}

void watchers_publish(cached_t *cached) {
    worker_t *worker = cached->worker;
    int64_t now_ms = loop_now_ms(worker->service->loop);
    bool is_new = cached->news_ms == NEWS_NONE && has_news(cached);
    if (cached->news_ms == NEWS_AT_ONCE || (is_new && now_ms - cached->told_ms >= NEWS_GATHER_MS)) {
        send_news(cached);
    } else if (is_new) {
        cached->news_ms = now_ms + NEWS_GATHER_MS;
        list_append(&worker->gathering, &cached->news_link);
        alarm_set_within(worker->news_alarm, NEWS_GATHER_MS);
    } else {
        drop_news_if_sent(cached);
    }
}

void watchers_publish_gathered(void *context) {
    worker_t *worker = context;
    int64_t now_ms = loop_now_ms(worker->service->loop);
    while (!list_is_empty(&worker->gathering)) {
        cached_t *cached = CONTAINER_OF(worker->gathering.next, cached_t, news_link);
        if (cached->news_ms > now_ms) {
            alarm_set(worker->news_alarm, cached->news_ms - now_ms);
            return;
        }
        list_remove(&cached->news_link);
        cached->news_ms = NEWS_AT_ONCE;
        /* During a transaction the copy may be ahead of the store, and its end publishes. */
        if (cached->state == TRANSACTION_IDLE && cached->match) send_news(cached);
    }
}

static status_t check_watch(const cached_t *cached, const rpc_call_t *call, feed_t *feed,
                            problem_t *problem) {
    viewer_t viewer;
    TRY(access_find_viewer(cached->match, call->caller, &viewer, problem));
    TRY(feed_init(feed, &viewer, call->request, problem));
    /* Spectators, however many, leave room for the players and the host. */
    if (is_spectator(&viewer) && cached->spectator_count >= WORKER_SPECTATORS_MAX)
        return REFUSE(problem, STATUS_RESOURCE_EXHAUSTED, KEY_WATCH_FULL,
                      .max = WORKER_SPECTATORS_MAX);
    if (cached->watcher_count < WORKER_WATCHERS_MAX) return STATUS_OK;
    return REFUSE(problem, STATUS_RESOURCE_EXHAUSTED, KEY_WATCH_FULL, .max = WORKER_WATCHERS_MAX);
}

void watchers_accept(cached_t *cached, rpc_call_t *call, rpc_priority_t priority) {
    worker_t *worker = cached->worker;
    feed_t feed;
    problem_t problem;
    status_t status = check_watch(cached, call, &feed, &problem);
    if (status != STATUS_OK) {
        rpc_refuse(call, status, &problem);
        return;
    }
    feed_check(&feed, cached->match);
    watcher_t *watcher = memory_new(sizeof *watcher);
    *watcher = (watcher_t){.cached = cached,
                           .turn = {.priority = priority, .run = on_turn},
                           .feed = feed,
                           .stays_open = ((const Hap__V1__WatchRequest *)call->request)->stay_open};
    watcher->stream = rpc_stream_accept(call, on_cancel, watcher);
    list_init(&watcher->turn.link);
    list_init(&watcher->link);
    /* Players and the host go to the front, and so hear first. */
    list_t *watchers = &cached->watchers;
    list_append(priority == RPC_PRIORITY_FIRST ? watchers->next : watchers, &watcher->link);
    cached->spectator_count += is_spectator(&feed.viewer);
    if (cached->watcher_count++ == 0) {
        worker->watched_count++;
        probe_put_off(cached);
    }
    metric_add(worker->metrics.watchers, 1);
    catch_up(watcher, false);
}

void watchers_end(cached_t *cached, status_t status, const problem_t *problem) {
    LIST_EACH(link, &cached->watchers) watcher_end(watcher_at(link), status, problem);
    cached->news_ms = NEWS_NONE;
    list_remove(&cached->news_link);
}
