#include "common/store/scan.h"

#include <stdio.h>
#include <stdlib.h>

#include "common/base/hash_map.h"
#include "common/base/memory.h"
#include "common/store/schema.h"
#include "common/store/search_index.h"

/* Goes through the primaries or the shards one at a time, a page at a time. */
typedef struct {
    store_t *store;
    store_scan_kind_t kind;
    store_scan_item_fn *visit;
    store_scan_done_fn *done;
    void *context;
    uint16_t slots[REDIS_NODES_MAX];
    size_t part;
    size_t part_count;
} scan_t;

static void on_page(void *context, const redis_result_t *result);

static void ask(scan_t *scan, const char *cursor) {
    redis_t *redis = store_redis(scan->store);
    if (scan->kind == STORE_SCAN_MATCHES) {
        char pattern[STORE_KEY_SIZE];
        snprintf(pattern, sizeof pattern, "%shap:{*}:log:*", redis_key_prefix(redis));
        bytes_t words[] = {text_bytes(cursor), text_bytes("MATCH"), text_bytes(pattern),
                           text_bytes("COUNT"), text_bytes("1000")};
        redis_call_t call = {.name = "SCAN", .arguments = words, .count = COUNT_OF(words)};
        redis_call_slot(redis, scan->slots[scan->part], &call, on_page, scan);
        return;
    }
    if (scan->kind == STORE_SCAN_INDEXED) {
        redis_command(redis, on_page, scan, "HSCAN", SEARCH_ITEMS_KEY, cursor, "COUNT", "1000",
                      NULL);
        return;
    }
    static const char *const names[] = {[STORE_SCAN_OVERDUE] = "due",
                                        [STORE_SCAN_SET_ASIDE] = "aside",
                                        [STORE_SCAN_COUNTED] = "census"};
    bool is_hash = scan->kind == STORE_SCAN_SET_ASIDE;
    char key[STORE_KEY_SIZE];
    schema_shard_key(key, scan->part, names[scan->kind]);
    redis_command(redis, on_page, scan, is_hash ? "HSCAN" : "ZSCAN", key, cursor, "COUNT", "1000",
                  NULL);
}

static void report(const scan_t *scan, const char *name, const char *value) {
    store_scan_item_t item = {.id = name};
    if (scan->kind == STORE_SCAN_MATCHES) {
        item.id = strrchr(name, ':') + 1;
    } else if (scan->kind == STORE_SCAN_SET_ASIDE) {
        item.reason = value;
    } else if (scan->kind == STORE_SCAN_OVERDUE) {
        int64_t score = strtoll(value, NULL, 10);
        item.overdue_ms = store_now_ms(scan->store) - score / SCORE_UNIT;
        if (item.overdue_ms <= 0 && !(score & SCORE_CLAIMED)) return;
        if (item.overdue_ms < 0) item.overdue_ms = 0;
    }
    if (match_id_is_valid(item.id)) scan->visit(scan->context, &item);
}

static void on_page(void *context, const redis_result_t *result) {
    scan_t *scan = context;
    if (result->reply && result->reply->elements == 2) {
        const char *cursor = result->reply->element[0]->str;
        const redisReply *page = result->reply->element[1];
        size_t step = scan->kind == STORE_SCAN_MATCHES ? 1 : 2;
        for (size_t i = 0; i + step <= page->elements; i += step) {
            report(scan, page->element[i]->str, page->element[i + step - 1]->str);
        }
        if (strcmp(cursor, "0") != 0 || ++scan->part < scan->part_count) {
            ask(scan, cursor);
            return;
        }
    }
    scan->done(scan->context, result->status, result->problem);
    free(scan);
}

void store_scan(store_t *store, store_scan_kind_t kind, store_scan_item_fn *visit,
                store_scan_done_fn *done, void *context) {
    scan_t *scan = memory_new(sizeof *scan);
    *scan = (scan_t){store, kind, visit, done, context, .part_count = STORE_SHARDS};
    if (kind == STORE_SCAN_MATCHES) {
        scan->part_count = redis_primary_slots(store_redis(store), scan->slots);
    }
    if (kind == STORE_SCAN_INDEXED) scan->part_count = 1;
    ask(scan, "0");
}
