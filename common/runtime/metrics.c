#include "common/runtime/metrics.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

#include "common/base/memory.h"

static const double BOUNDS_SECONDS[] = {0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1,
                                        0.25,  0.5,    1,     2.5,  5,     10,   60};
enum { BOUND_COUNT = COUNT_OF(BOUNDS_SECONDS) };

struct metric {
    metric_t *next;
    const char *name;
    const char *help;
    const char *type;
    char *labels;
    double value;
    uint64_t *buckets; /* A histogram's: one for each bound, and one for the rest. */
};

/* Metrics of one name are neighbours, as the text format wants them. */
static metric_t *metrics;

static metric_t *find_or_add(const char *type, const char *name, const char *help,
                             const char *labels) {
    if (!labels) labels = "";
    metric_t **link = &metrics;
    while (*link && strcmp((*link)->name, name) != 0) link = &(*link)->next;
    for (; *link && strcmp((*link)->name, name) == 0; link = &(*link)->next) {
        assert(strcmp((*link)->type, type) == 0);
        if (strcmp((*link)->labels, labels) == 0) return *link;
    }
    metric_t *metric = memory_new(sizeof *metric);
    *metric = (metric_t){*link, name, help, type, string_dup(labels)};
    *link = metric;
    return metric;
}

metric_t *metric_counter(const char *name, const char *help, const char *labels) {
    return find_or_add("counter", name, help, labels);
}

metric_t *metric_gauge(const char *name, const char *help, const char *labels) {
    return find_or_add("gauge", name, help, labels);
}

metric_t *metric_histogram(const char *name, const char *help, const char *labels) {
    metric_t *metric = find_or_add("histogram", name, help, labels);
    if (!metric->buckets) metric->buckets = memory_new((BOUND_COUNT + 1) * sizeof(uint64_t));
    return metric;
}

void metric_add(metric_t *counter_or_gauge, double amount) {
    counter_or_gauge->value += amount;
}

void metric_set(metric_t *gauge, double value) {
    gauge->value = value;
}

void metric_observe(metric_t *histogram, double seconds) {
    size_t bucket = 0;
    while (bucket < BOUND_COUNT && seconds > BOUNDS_SECONDS[bucket]) bucket++;
    histogram->buckets[bucket]++;
    histogram->value += seconds;
}

double metric_value(const metric_t *metric) {
    return metric->value;
}

static void render_sample(const metric_t *metric, const char *suffix, double value, buffer_t *out) {
    buffer_printf(out, "%s%s", metric->name, suffix);
    if (*metric->labels) buffer_printf(out, "{%s}", metric->labels);
    buffer_printf(out, " %.15g\n", value);
}

static void render_histogram(const metric_t *metric, buffer_t *out) {
    uint64_t count = 0;
    for (size_t i = 0; i <= BOUND_COUNT; i++) {
        count += metric->buckets[i];
        buffer_printf(out, "%s_bucket{%s%sle=\"", metric->name, metric->labels,
                      *metric->labels ? "," : "");
        if (i < BOUND_COUNT) {
            buffer_printf(out, "%g", BOUNDS_SECONDS[i]);
        } else {
            buffer_append_text(out, "+Inf");
        }
        buffer_printf(out, "\"} %" PRIu64 "\n", count);
    }
    render_sample(metric, "_sum", metric->value, out);
    render_sample(metric, "_count", (double)count, out);
}

void metrics_render(buffer_t *out) {
    const char *family = "";
    for (const metric_t *metric = metrics; metric; metric = metric->next) {
        if (strcmp(family, metric->name) != 0) {
            family = metric->name;
            buffer_printf(out, "# HELP %s %s\n# TYPE %s %s\n", family, metric->help, family,
                          metric->type);
        }
        if (metric->buckets) {
            render_histogram(metric, out);
        } else {
            render_sample(metric, "", metric->value, out);
        }
    }
}
