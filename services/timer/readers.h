/* Reads matches' logs for their notices. A reader is kept between deliveries, so each delivery
 * fetches and replays only the entries that are new. A whole log, as after a restart, is replayed
 * in the worker's slices, between which deadlines fire and other webhooks go out. */
#pragma once

#include "common/worker/worker.h"
#include "services/timer/notices.h"

typedef struct readers readers_t;
typedef struct log_reader log_reader_t;

/* Those that are not in use take at most HAP_CACHE_MEGABYTES. */
readers_t *readers_new(service_t *service, worker_t *worker);
void readers_destroy(readers_t **readers);

/* A reader of the log as it will be at the first reader_seek(), for the notices from that position
 * on. It is the caller's alone until it is put back, and a webhook has one at a time. */
log_reader_t *readers_take(readers_t *readers, const char *id, webhook_number_t webhook,
                           int64_t from);

/* A seek that waits for a slice is dropped, without its callback. */
void readers_put_back(log_reader_t *reader);

/* `notice` is NULL at the end of the log and after a failure, and lasts until the next seek. */
typedef void reader_done_fn(void *context, status_t status, const notice_t *notice);

/* Finds the first notice at `from` or later. `from` must not fall. The callback never comes from
 * within the call. */
void reader_seek(log_reader_t *reader, int64_t from, reader_done_fn *done, void *context);

/* Has the next seek fetch the log again, which may have grown or been rewritten meanwhile. */
void reader_refresh(log_reader_t *reader);

/* Their match is as it was at the notice that was found. */
const notices_t *reader_notices(const log_reader_t *reader);
