/* Scans everything that is stored, for `hap admin` and the census. Call it once the store's client
 * is ready. */
#pragma once

#include "common/store/store.h"

typedef enum {
    STORE_SCAN_MATCHES,   /* Every match, perhaps more than once. */
    STORE_SCAN_OVERDUE,   /* Matches past their due time, or that a timer is trying to advance. */
    STORE_SCAN_SET_ASIDE, /* Damaged matches. */
    STORE_SCAN_COUNTED,   /* The matches in the census, perhaps more than once. */
    STORE_SCAN_INDEXED,   /* The matches in the search index, perhaps more than once. */
} store_scan_kind_t;

typedef struct {
    const char *id;
    int64_t overdue_ms; /* How long it has been overdue, or 0 if a timer has claimed it. */
    const char *reason; /* Why it was set aside. */
} store_scan_item_t;

typedef void store_scan_item_fn(void *context, const store_scan_item_t *item);
typedef void store_scan_done_fn(void *context, status_t status, const problem_t *problem);

void store_scan(store_t *store, store_scan_kind_t kind, store_scan_item_fn *visit,
                store_scan_done_fn *done, void *context);
