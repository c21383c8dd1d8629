/* The process's Prometheus metrics. Look a metric up once and keep the pointer, which stays valid
 * for good: changing it is then one addition. For the loop's thread only. */
#pragma once

#include "common/base/buffer.h"

typedef struct metric metric_t;

/* `name` and `help` are literals. `labels` is NULL or like `method="Watch",code="ok"`, is copied,
 * and never holds a user's text. The same name and labels give the same metric.
 * Names start with `hap_`; a counter's ends in `_total` and a histogram's in `_seconds`. */
metric_t *metric_counter(const char *name, const char *help, const char *labels);
metric_t *metric_gauge(const char *name, const char *help, const char *labels);
metric_t *metric_histogram(const char *name, const char *help, const char *labels);

void metric_add(metric_t *counter_or_gauge, double amount);
void metric_set(metric_t *gauge, double value);
void metric_observe(metric_t *histogram, double seconds);

/* For a histogram, the sum of what it observed. */
double metric_value(const metric_t *metric);

/* Appends every metric in Prometheus's text format. */
void metrics_render(buffer_t *out);
