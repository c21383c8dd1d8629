#include "services/lobby/list_check.h"

#include <stdlib.h>

#include "services/lobby/index.h"
#include "services/lobby/indexer.h"

typedef struct {
    list_check_t *check;
    char match_id[MATCH_ID_SIZE];
    uint64_t tag;
} entry_check_t;

void list_check_fini(list_check_t *check) {
    arena_fini(&check->arena);
    hash_map_fini(&check->checked);
}

static void on_last_record(void *context, const redis_result_t *result) {
    entry_check_t *entry = context;
    list_check_t *check = entry->check;
    if (result->status == STATUS_OK && store_has_moved(result->reply, entry->tag)) {
        check->has_changed = true;
        indexer_update_users(check->lobby, &check->arena, entry->match_id, gather_finish,
                             &check->steps);
    } else {
        gather_finish(&check->steps, STATUS_OK, NULL);
    }
}

static void check_entry(list_check_t *check, const redisReply *member, const redisReply *tag) {
    /* The end of a match, and every change that shows after it, marks the outbox. */
    if (member->len <= MATCH_ID_LENGTH || member->str[1] == CLASS_OVER) return;
    const char *id = member->str + member->len - MATCH_ID_LENGTH;
    if (!match_id_is_valid(id) || hash_map_get(&check->checked, text_bytes(id))) return;
    hash_map_put(&check->checked, text_bytes(id), check);
    entry_check_t *entry = ARENA_ARRAY(&check->arena, entry_check_t, 1);
    *entry = (entry_check_t){.check = check, .tag = strtoull(tag->str, NULL, 16)};
    memcpy(entry->match_id, id, MATCH_ID_LENGTH);
    gather_add(&check->steps);
    store_read_last(check->lobby->service->store, id, on_last_record, entry);
}

static void on_all_checked(void *context, status_t status, const problem_t *problem) {
    (void)status, (void)problem;
    const list_check_t *check = context;
    check->done(check->context, check->has_changed);
}

void list_check_page(list_check_t *check, const redisReply *page, size_t count,
                     list_checked_fn *done, void *context) {
    check->has_changed = false;
    check->done = done;
    check->context = context;
    gather_begin(&check->steps, on_all_checked, check);
    for (size_t i = 0; i < count && check->checked.count < LIST_CHECKS_MAX; i++) {
        redisReply **entry = page->element + i * INDEX_PAGE_STRIDE;
        check_entry(check, entry[INDEX_PAGE_MEMBER], entry[INDEX_PAGE_TAG]);
    }
    gather_finish(&check->steps, STATUS_OK, NULL);
}
