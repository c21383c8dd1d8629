/* Stands in for common/store. It decides as store.lua does, but each load and commit waits in a
 * queue until the test lets it run, and its answer waits until the test lets that through. */
#pragma once

#include "common/base/arena.h"
#include "common/base/list.h"
#include "common/store/store.h"

typedef struct {
    list_t link;
    char id[MATCH_ID_SIZE];
    bytes_t *records;
    size_t n_records;
    bool fails_checksum;
    int64_t due_ms;
    bool is_due_in_lobby;
    bool is_in_outbox;
    bool is_over;
    const char *aside_reason; /* NULL unless it has been set aside. */
} stored_match_t;

typedef struct {
    int64_t now_ms;
    int64_t estimate_error_ms; /* What store_now_ms() adds to the true time. */
    int64_t outage_from_ms;    /* One outage that has ended, or zeros. */
    int64_t outage_to_ms;
    uint32_t oldest_format; /* What the registry says that every live copy reads. */

    /* A word for each call that has run: `load`, `commit`, `due` (of a due time
     * alone), `check`, `conflict`, `outage`, `late` or `early`. A failed answer adds `failed`. */
    buffer_t trace;
    size_t loaded_count; /* The records that the last load gave. */

    list_t matches;
    list_t queue;
    arena_t arena;
} fake_store_t;

extern fake_store_t fake_store;

void fake_store_init(int64_t now_ms);
void fake_store_fini(void);

/* A match that does not exist is added without records. */
stored_match_t *fake_store_match(const char *id);

/* Adds a record as another writer would. It is copied. */
void fake_store_append(stored_match_t *match, bytes_t record);

/* The calls that have not been answered. The three functions below take the oldest. */
size_t fake_store_waiting(void);

/* The call takes effect, and its answer is held back. */
void fake_store_run(void);

/* Runs the call unless it has run, and answers it. */
void fake_store_answer(void);

/* Answers with a failure, whether or not the call has run. */
void fake_store_fail(status_t status);
