#include "clients/cli/bench/phases.h"

#include <stdlib.h>

#include "clients/cli/client/client.h"
#include "common/json/json.h"

enum { SETTLE_EMPTY_MS = 500, SETTLE_IDLE_MS = 1000, IDLE_MS = 3000 };

typedef struct {
    usage_t set_up;
    usage_t play;
    usage_t tear_down;
    buffer_t latencies_us;
    double matches;
    double bytes_received;
    size_t view_json_bytes;
} totals_t;

static bool meter(const bench_t *bench, usage_t *total, int sign) {
    if (!meter_add(bench->meter, total, sign)) {
        network_fail(bench->network, "A process of the server ended during the run.");
    }
    return !bench->network->has_failed;
}

static size_t view_json_bytes(const bench_t *bench, const player_t *player) {
    client_t client = {.access = {bench->access->url, player->token, player->match_id}};
    arena_t arena = {0};
    buffer_t json = {0};
    problem_t problem;
    const Hap__V1__View *view;
    int64_t now_ms;
    if (client_get_view(&client, &arena, &view, &now_ms, &problem) == STATUS_OK) {
        json_write(&view->base, JSON_ONE_LINE, &json);
    } else {
        network_fail(bench->network, "%s", problem.text);
    }
    size_t size = json.size;
    buffer_fini(&json);
    arena_fini(&arena);
    client_fini(&client);
    return size;
}

static bool run_wave(const bench_t *bench, const wave_plan_t *plan, uint32_t rate,
                     totals_t *totals) {
    wave_t *wave = wave_new(bench->network, plan);
    bool is_ok =
        meter(bench, &totals->set_up, -1) && wave_set_up(wave) && meter(bench, &totals->set_up, 1);
    totals->bytes_received -= (double)bench->network->bytes_received;
    is_ok = is_ok && meter(bench, &totals->play, -1) &&
            wave_play(wave, HOLD_NEVER, rate, &totals->latencies_us) &&
            meter(bench, &totals->play, 1);
    totals->bytes_received += (double)bench->network->bytes_received;
    if (is_ok && !totals->matches) {
        totals->view_json_bytes = view_json_bytes(bench, wave_sample(wave));
    }
    is_ok = is_ok && meter(bench, &totals->tear_down, -1) && wave_leave(wave) &&
            meter(bench, &totals->tear_down, 1);
    totals->matches += plan->match_count;
    wave_destroy(&wave);
    return is_ok;
}

static bool run_waves(const bench_t *bench, const char *label, uint32_t seconds, uint32_t rate,
                      totals_t *totals) {
    wave_plan_t plan = bench->plan;
    if (plan.label) plan.label = label;
    for (int64_t end_ms = monotonic_ms() + seconds * INT64_C(1000); monotonic_ms() < end_ms;) {
        if (!run_wave(bench, &plan, rate, totals)) return false;
    }
    return true;
}

static int compare_latencies(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static void report_cpu(const bench_t *bench, const totals_t *totals, double orders) {
    results_t *out = bench->results;
    const usage_t *play = &totals->play;
    results_add(out, "cpuUsPerOrder", "µs of server CPU an order", 1, play->all / orders);
    results_add_each(out, "cpuUsPerOrderByProcess", bench->meter, play->each, orders);
    results_add(out, "ofWhichSystem", "µs of all that in the kernel", 1, play->system / orders);
    results_add(out, "ofWhichRedis", NULL, 1, play->redis / orders);
    results_add(out, "setupCpuUsPerMatch", "µs to set up a match, up to its first round", 0,
                totals->set_up.all / totals->matches);
    results_add_each(out, "setupCpuUsPerMatchByProcess", bench->meter, totals->set_up.each,
                     totals->matches);
    results_add(out, "teardownCpuUsPerMatch", "µs to disconnect a match", 0,
                totals->tear_down.all / totals->matches);
    results_add(out, "serverCores", "cores used by the server in play", 2, play->all / play->wall);
}

static void report_load(const bench_t *bench, totals_t *totals) {
    results_t *out = bench->results;
    uint32_t *latencies_us = (uint32_t *)totals->latencies_us.data;
    size_t count = totals->latencies_us.size / sizeof *latencies_us;
    qsort(latencies_us, count, sizeof *latencies_us, compare_latencies);
    double orders = (double)count;

    results_heading(out, "Load: %u matches at a time, %s", bench->plan.match_count,
                    bench->rate ? "paced, with latency counted from when each order was due"
                                : "in a closed loop, where latency is mostly queueing");
    results_add(out, "matches", NULL, 0, bench->plan.match_count);
    if (bench->rate) results_add(out, "rate", "orders a second asked for", 0, bench->rate);
    results_add(out, "matchesFinished", "matches finished", 0, totals->matches);
    results_add(out, "orders", "orders acknowledged", 0, orders);
    results_add(out, "ordersPerSec", "orders a second", 0, orders / (totals->play.wall / 1e6));
    size_t median = count / 2;
    size_t p99 = count * 99 / 100;
    results_add(out, "ackMsP50", "ms to an acknowledgement, median", 2, latencies_us[median] / 1e3);
    results_add(out, "ackMsP99", "ms at the 99th percentile", 2, latencies_us[p99] / 1e3);
    results_add(out, "ackMsMax", "ms at worst", 2, latencies_us[count - 1] / 1e3);
    results_add(out, "bytesPerOrder", "bytes sent to players an order", 0,
                totals->bytes_received / orders);
    results_add(out, "viewJsonBytes", NULL, 0, (double)totals->view_json_bytes);
    if (bench->meter->count) report_cpu(bench, totals, orders);
    results_add(out, "driverCores", "cores used by this load generator; near 1, it is the limit", 2,
                totals->play.driver / totals->play.wall);
}

bool bench_load(const bench_t *bench) {
    totals_t warm_up = {0};
    totals_t totals = {0};
    bool is_ok = run_waves(bench, "Warm-up", bench->warm_up_seconds, 0, &warm_up) &&
                 run_waves(bench, "Load", bench->seconds, bench->rate, &totals);
    if (is_ok) report_load(bench, &totals);
    buffer_fini(&warm_up.latencies_us);
    buffer_fini(&totals.latencies_us);
    return is_ok;
}

bool bench_idle(const bench_t *bench) {
    const meter_t *processes = bench->meter;
    wave_t *wave = wave_new(bench->network, &bench->plan);
    bool is_ok = wave_idle(wave, SETTLE_EMPTY_MS);
    double growth_kib[METER_PROCESSES_MAX] = {0};
    double empty_kib = meter_add_rss_kib(processes, growth_kib, -1);
    usage_t quiet = {0};
    is_ok = is_ok && wave_set_up(wave) && wave_play(wave, 1, 0, NULL) &&
            wave_idle(wave, SETTLE_IDLE_MS) && meter(bench, &quiet, -1) &&
            wave_idle(wave, IDLE_MS) && meter(bench, &quiet, 1);
    double full_kib = meter_add_rss_kib(processes, growth_kib, 1);

    results_t *out = bench->results;
    double count = bench->plan.match_count;
    results_heading(out, "Idle: %.0f matches with six sockets each, after one round", count);
    results_add(out, "idleMatches", "matches held", 0, count);
    if (is_ok && processes->count) {
        results_add(out, "emptyRssMiB", "MiB for the empty server", 1, empty_kib / 1024);
        results_add(out, "rssKiBPerIdleMatch", "KiB more for each match", 1,
                    (full_kib - empty_kib) / count);
        results_add_each(out, "rssKiBPerIdleMatchByProcess", processes, growth_kib, count);
        results_add(out, "idleCores", "cores", 4, quiet.all / quiet.wall);
    }
    wave_destroy(&wave);
    return is_ok;
}
