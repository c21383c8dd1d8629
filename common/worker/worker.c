#include "common/worker/worker.h"

#include <sodium.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/worker/local.h"
#include "common/worker/recheck.h"
#include "common/worker/resident.h"
#include "common/worker/serve.h"
#include "common/worker/turn.h"
#include "common/worker/watchers.h"
#include "hap/internal/v1/worker.pb-c.h"

static void find_metrics(worker_t *worker) {
    worker->metrics.commits = metric_counter("hap_commits_total", "Records stored.", NULL);
    worker->metrics.conflicts = metric_counter(
        "hap_conflicts_total", "Commits and checks that found the match at another version.", NULL);
    worker->metrics.loads = metric_counter("hap_loads_total", "Reads of a match's log.", NULL);
    worker->metrics.damaged =
        metric_counter("hap_damaged_matches_total", "Reads that found a damaged log.", NULL);
    worker->metrics.cached_bytes = metric_gauge("hap_cache_bytes", "The matches in memory.", NULL);
    worker->metrics.watchers = metric_gauge("hap_watchers", "Open Watch streams.", NULL);
}

worker_t *worker_new(service_t *service) {
    worker_t *worker = memory_new(sizeof *worker);
    worker->service = service;
    keys_derive(&worker->keys, service->settings->secret);
    worker->advance = RPC_METHOD(hap__internal__v1__worker_service, "Advance");
    worker->score_round = RPC_METHOD(hap__internal__v1__scoring_service, "ScoreRound");
    list_init(&worker->cached);
    list_init(&worker->refused);
    list_init(&worker->gathering);
    list_init(&worker->watched);
    flush_init(&worker->answer_refused, local_answer_refused);
    worker->news_alarm = alarm_new(service->loop, watchers_publish_gathered, worker);
    worker->check_alarm = alarm_new(service->loop, recheck_some, worker);
    find_metrics(worker);
    rpc_server_handle(service->server, worker->advance, serve_advance, worker);
    return worker;
}

static void abandon(void *resident, void *context) {
    (void)context;
    turn_abandon(resident);
}

static void destroy(void *value, void *context) {
    (void)context;
    resident_t *resident = value;
    resident_destroy(&resident);
}

void worker_destroy(worker_t **pointer) {
    worker_t *worker = *pointer;
    if (!worker) return;
    worker->is_stopping = true;
    table_each(&worker->residents, abandon, NULL);
    local_answer_refused(&worker->answer_refused);
    flush_cancel(&worker->answer_refused);
    table_each(&worker->residents, destroy, NULL);
    table_fini(&worker->residents);
    alarm_destroy(&worker->news_alarm);
    alarm_destroy(&worker->check_alarm);
    arena_fini(&worker->scratch);
    sodium_memzero(&worker->keys, sizeof worker->keys);
    free(worker);
    *pointer = NULL;
}

bool worker_is_idle(const worker_t *worker) {
    return worker->turn_count == 0;
}

const keys_t *worker_keys(const worker_t *worker) {
    return &worker->keys;
}
