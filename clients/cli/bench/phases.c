#include "clients/cli/bench/phases.h"

#include <math.h>
#include <stdlib.h>

#include "clients/cli/client/client.h"
#include "common/json/json.h"

enum {
    SETTLE_EMPTY_MS = 500,
    SETTLE_IDLE_MS = 1000,
    IDLE_MS = 3000,
    BACKGROUND_MS = 1000,
    WARM_UP_MATCHES_MAX = 150
};

typedef struct {
    usage_t set_up;
    usage_t play;
    usage_t after_play; /* The part of `play` that came after the last acknowledgement. */
    usage_t tear_down;
    buffer_t latencies_us;
    double matches;
    double bytes_received;
    double messages;
    double patches;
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

/* Users' lists follow a commit in the background, so a step is metered until they have had time to
 * catch up. The outbox holds a match only once, so the number of matches bounds the backlog. */
static bool await_background(const bench_t *bench, wave_t *wave) {
    if (!bench->plan.has_users && !bench->rate) return true;
    uint32_t matches = bench->plan.match_count;
    return wave_idle(wave, matches > BACKGROUND_MS ? matches : BACKGROUND_MS);
}

/* Adds the counts so far, times `sign`, as meter() does. */
static void add_counts(const bench_t *bench, const wave_t *wave, totals_t *totals, double sign) {
    const player_group_t *group = wave_sample(wave)->group;
    totals->bytes_received += sign * (double)bench->network->bytes_received;
    totals->messages += sign * (double)group->messages_acknowledged;
    totals->patches += sign * (double)group->patches_received;
}

static bool measure_play(const bench_t *bench, wave_t *wave, totals_t *totals) {
    const wave_pace_t pace = {bench->rate, bench->seconds, bench->chat};
    if (pace.rate && !(wave_stagger(wave) && await_background(bench, wave))) return false;
    add_counts(bench, wave, totals, -1);
    bool is_ok = meter(bench, &totals->play, -1) &&
                 (pace.rate ? wave_pace(wave, &pace, &totals->latencies_us)
                            : wave_play(wave, HOLD_NEVER, &totals->latencies_us)) &&
                 meter(bench, &totals->after_play, -1) && await_background(bench, wave) &&
                 meter(bench, &totals->after_play, 1) && meter(bench, &totals->play, 1);
    add_counts(bench, wave, totals, 1);
    if (!is_ok || !pace.rate) return is_ok;
    /* The rest is played at full speed and unmetered, to check that every match finishes. */
    return wave_play(wave, HOLD_NEVER, NULL) && await_background(bench, wave);
}

static bool run_wave(const bench_t *bench, totals_t *totals) {
    wave_t *wave = wave_new(bench->network, &bench->plan);
    bool is_ok = meter(bench, &totals->set_up, -1) && wave_set_up(wave) &&
                 await_background(bench, wave) && meter(bench, &totals->set_up, 1) &&
                 measure_play(bench, wave, totals);
    if (is_ok && !totals->matches) {
        totals->view_json_bytes = view_json_bytes(bench, wave_sample(wave));
    }
    is_ok = is_ok && meter(bench, &totals->tear_down, -1) && wave_leave(wave) &&
            meter(bench, &totals->tear_down, 1);
    totals->matches += bench->plan.match_count;
    wave_destroy(&wave);
    return is_ok;
}

static bool run_waves(bench_t bench, const char *label, totals_t *totals) {
    if (bench.plan.label) bench.plan.label = label;
    int64_t end_ms = monotonic_ms() + bench.seconds * INT64_C(1000);
    while (monotonic_ms() < end_ms) {
        if (!run_wave(&bench, totals)) return false;
    }
    return true;
}

/* The warm-up is a closed loop. Before paced play its waves are kept small, to save time. */
static bool warm_up(bench_t bench) {
    if (bench.rate && bench.plan.match_count > WARM_UP_MATCHES_MAX) {
        bench.plan.match_count = WARM_UP_MATCHES_MAX;
    }
    bench.rate = 0;
    bench.seconds = bench.warm_up_seconds;
    totals_t totals = {0};
    bool is_ok = run_waves(bench, "Warm-up", &totals);
    buffer_fini(&totals.latencies_us);
    return is_ok;
}

static double playing_us(const totals_t *totals) {
    return totals->play.wall - totals->after_play.wall;
}

static int compare_latencies(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static void report_players(const bench_t *bench, const char *users, const char *pings) {
    results_note(bench->results, users, bench->plan.has_users ? "on" : "off");
    results_note(bench->results, pings, bench->plan.has_pings ? "on" : "off");
}

static void report_cpu(const bench_t *bench, const totals_t *totals, double orders) {
    results_t *out = bench->results;
    const usage_t *play = &totals->play;
    results_add(out, "cpuUsPerOrder", "µs of server CPU an order", 1, play->all / orders);
    results_add_each(out, "cpuUsPerOrderByProcess", bench->meter, play->each, orders);
    results_add(out, "ofWhichSystem", "µs of all that in the kernel", 1, play->system / orders);
    results_add(out, "ofWhichRedis", NULL, 1, play->redis / orders);
    results_add(out, "ofWhichAfterPlay", NULL, 1, totals->after_play.all / orders);
    results_add(out, "setupCpuUsPerMatch", "µs to set up a match, up to its first round", 0,
                totals->set_up.all / totals->matches);
    results_add_each(out, "setupCpuUsPerMatchByProcess", bench->meter, totals->set_up.each,
                     totals->matches);
    results_add(out, "teardownCpuUsPerMatch", "µs to disconnect a match", 0,
                totals->tear_down.all / totals->matches);
    results_add(out, "serverCores", "cores used by the server in play", 2,
                (play->all - totals->after_play.all) / playing_us(totals));
}

static void report_load(const bench_t *bench, totals_t *totals) {
    results_t *out = bench->results;
    uint32_t *latencies_us = (uint32_t *)totals->latencies_us.data;
    size_t count = totals->latencies_us.size / sizeof *latencies_us;
    qsort(latencies_us, count, sizeof *latencies_us, compare_latencies);
    double orders = (double)count;

    results_heading(out, "Load: %u matches at a time, %s users, %s", bench->plan.match_count,
                    bench->plan.has_users ? "with" : "without",
                    bench->rate ? "paced, with latency counted from when each order was due"
                                : "in a closed loop, where latency is mostly queueing");
    report_players(bench, "users", "pings");
    results_add(out, "matches", NULL, 0, bench->plan.match_count);
    if (bench->rate) results_add(out, "rate", "orders a second asked for", 0, bench->rate);
    results_add(out, "matchesFinished", "matches finished", 0, totals->matches);
    results_add(out, "orders", "orders acknowledged", 0, orders);
    results_add(out, "ordersPerSec", "orders a second", 0, orders / (playing_us(totals) / 1e6));
    if (bench->chat) {
        results_add(out, "messages", "messages of chat, whose cost and bytes count as the orders'",
                    0, totals->messages);
        results_add(out, "messagesSkipped", "skipped, as the player's last had no answer yet", 0,
                    fmax(0, orders * bench->chat - totals->messages));
    }
    results_add(out, "patches", "patches received", 0, totals->patches);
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
                (totals->play.driver - totals->after_play.driver) / playing_us(totals));
}

bool bench_load(const bench_t *bench) {
    totals_t totals = {0};
    bool is_ok = warm_up(*bench) && run_waves(*bench, "Load", &totals);
    if (is_ok) report_load(bench, &totals);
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
    is_ok = is_ok && wave_set_up(wave) && wave_play(wave, 1, NULL) &&
            wave_idle(wave, SETTLE_IDLE_MS) && meter(bench, &quiet, -1) &&
            wave_idle(wave, IDLE_MS) && meter(bench, &quiet, 1);
    double full_kib = meter_add_rss_kib(processes, growth_kib, 1);

    results_t *out = bench->results;
    double count = bench->plan.match_count;
    results_heading(out, "Idle: %.0f matches with six sockets each, %s users, after one round",
                    count, bench->plan.has_users ? "with" : "without");
    report_players(bench, "idleUsers", "idlePings");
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
