/* Walks over everything stored, for operators. Call it once the store's client is ready. */
#pragma once

#include "common/store/store.h"

typedef enum {
    SURVEY_MATCHES,   /* Every match, perhaps more than once. */
    SURVEY_OVERDUE,   /* Matches past their due time, or that a timer is trying to advance. */
    SURVEY_SET_ASIDE, /* Damaged matches. */
} survey_kind_t;

typedef struct {
    const char *id;
    int64_t overdue_ms; /* How long, or 0 if a timer holds the entry. */
    const char *reason; /* Why it was set aside. */
} survey_item_t;

typedef void survey_item_fn(void *context, const survey_item_t *item);
typedef void survey_done_fn(void *context, status_t status, const char *problem);

void survey_start(store_t *store, survey_kind_t kind, survey_item_fn *visit, survey_done_fn *done,
                  void *context);
