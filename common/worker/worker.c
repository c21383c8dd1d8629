#include "common/worker/worker.h"

#include <sodium.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/games/games.h"
#include "common/runtime/log.h"
#include "common/worker/cache.h"
#include "common/worker/feed.h"
#include "common/worker/jobs.h"
#include "common/worker/probe.h"
#include "common/worker/recall.h"
#include "common/worker/slices.h"
#include "common/worker/transaction.h"
#include "common/worker/watchers.h"
#include "hap/internal/v1/worker.pb-c.h"

static void find_metrics(worker_t *worker) {
    worker->metrics.commits = metric_counter("hap_commits_total", "Records stored.", NULL);
    worker->metrics.conflicts = metric_counter(
        "hap_conflicts_total", "Commits and checks that found the match at another version.", NULL);
    worker->metrics.loads = metric_counter("hap_loads_total", "Reads of a match's log.", NULL);
    worker->metrics.histories = metric_counter(
        "hap_histories_total", "Times that a match's history was made from its log.", NULL);
    worker->metrics.recalled = metric_counter("hap_history_entries_total",
                                              "Entries replayed into matches' histories.", NULL);
    worker->metrics.slices =
        metric_counter("hap_slices_total", "Slices of long replays, each of about 3 ms.", NULL);
    worker->metrics.forwards = metric_counter(
        "hap_forwards_total", "Commands passed on to the service that owns their phase.", NULL);
    worker->metrics.damaged =
        metric_counter("hap_damaged_matches_total", "Reads that found a damaged log.", NULL);
    worker->metrics.cached_bytes = metric_gauge("hap_cache_bytes", "The matches in memory.", NULL);
    worker->metrics.watchers = metric_gauge("hap_watchers", "Open Watch streams.", NULL);
}

static void on_call(rpc_call_t *call, void *worker) {
    worker_take_call(worker, call);
}

/* Every worker serves every command, since any of them may be forwarded one, and a gateway of an
 * earlier release sends some to the lobby and the timer. */
static void serve(worker_t *worker) {
    rpc_server_t *server = worker->service->server;
    rpc_server_handle(server, RPC_METHOD(hap__internal__v1__worker_service, "Advance"),
                      jobs_take_advance, worker);
    for (const method_spec_t *spec = method_specs; spec < method_specs + method_count; spec++)
        if (spec->command || spec->route == HAP__V1__ROUTE__ROUTE_MATCH)
            rpc_server_handle(server,
                              (rpc_method_t){spec->service, &spec->service->methods[spec->index]},
                              on_call, worker);
}

/* A new game that lacks a hook is stopped here, and not by a crash in the middle of a match. */
static void check_games(void) {
    for (const game_t *const *game = all_games; *game; game++) {
        const char *missing = game_missing_member(*game);
        if (!missing) continue;
        log_error("game %td in common/games/games.c does not set `%s`; see common/match/game.h",
                  game - all_games + 1, missing);
        exit(EXIT_FAILURE);
    }
}

worker_t *worker_new(service_t *service) {
    check_games();
    worker_t *worker = memory_new(sizeof *worker);
    worker->service = service;
    keys_derive(&worker->keys, service->settings->secret);
    list_init(&worker->copies);
    list_init(&worker->histories);
    list_init(&worker->brief_histories);
    for (size_t i = 0; i < SLICE_RANKS; i++) list_init(&worker->slice_queues[i]);
    list_init(&worker->refused);
    list_init(&worker->gathering);
    list_init(&worker->watched);
    flush_init(&worker->answer_refused, jobs_answer_refused);
    worker->news_alarm = alarm_new(service->loop, watchers_publish_gathered, worker);
    worker->probe_alarm = alarm_new(service->loop, probe_some, worker);
    worker->slice_alarm = alarm_new(service->loop, slices_run, worker);
    worker->brief_alarm = alarm_new(service->loop, recall_drop_brief, worker);
    worker->feed_memo = feed_memo_new();
    find_metrics(worker);
    serve(worker);
    return worker;
}

static void abandon(void *cached, void *context) {
    (void)context;
    transaction_abandon(cached);
}

static void destroy(void *cached, void *context) {
    (void)context;
    cache_remove(cached);
}

void worker_destroy(worker_t **pointer) {
    worker_t *worker = *pointer;
    if (!worker) return;
    worker->is_stopping = true;
    hash_map_each(&worker->matches, abandon, NULL);
    jobs_answer_refused(&worker->answer_refused);
    flush_cancel(&worker->answer_refused);
    hash_map_each(&worker->matches, destroy, NULL);
    hash_map_fini(&worker->matches);
    alarm_destroy(&worker->news_alarm);
    alarm_destroy(&worker->probe_alarm);
    alarm_destroy(&worker->slice_alarm);
    alarm_destroy(&worker->brief_alarm);
    feed_memo_destroy(&worker->feed_memo);
    arena_fini(&worker->scratch);
    sodium_memzero(&worker->keys, sizeof worker->keys);
    free(worker);
    *pointer = NULL;
}

bool worker_is_idle(const worker_t *worker) {
    return worker->transaction_count == 0;
}

const keys_t *worker_keys(const worker_t *worker) {
    return &worker->keys;
}

void worker_announce(worker_t *worker, const char *id) {
    transaction_tell(worker, match_id_service(id), id, true);
}
