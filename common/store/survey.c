#include "common/store/survey.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "common/base/table.h"
#include "common/store/schema.h"

/* Goes through the primaries or the shards one at a time, a page at a time. */
typedef struct {
    store_t *store;
    survey_kind_t kind;
    survey_item_fn *visit;
    survey_done_fn *done;
    void *context;
    uint16_t slots[REDIS_NODES_MAX];
    size_t part;
    size_t part_count;
} survey_t;

static void on_page(void *context, const redis_result_t *result);

static void ask(survey_t *survey, const char *cursor) {
    redis_t *redis = store_redis(survey->store);
    if (survey->kind == SURVEY_MATCHES) {
        bytes_t words[] = {text_bytes(cursor), text_bytes("MATCH"), text_bytes("hap:{*}:log:*"),
                           text_bytes("COUNT"), text_bytes("1000")};
        redis_call_t call = {.name = "SCAN", .arguments = words, .count = COUNT_OF(words)};
        redis_call_slot(redis, survey->slots[survey->part], &call, on_page, survey);
        return;
    }
    bool is_overdue = survey->kind == SURVEY_OVERDUE;
    char key[STORE_KEY_SIZE];
    schema_shard_key(key, survey->part, is_overdue ? "due" : "aside");
    redis_command(redis, on_page, survey, is_overdue ? "ZSCAN" : "HSCAN", key, cursor, "COUNT",
                  "1000", NULL);
}

static void report(const survey_t *survey, const char *name, const char *value) {
    survey_item_t item = {.id = name};
    if (survey->kind == SURVEY_MATCHES) {
        item.id = strrchr(name, ':') + 1;
    } else if (survey->kind == SURVEY_SET_ASIDE) {
        item.reason = value;
    } else {
        int64_t score = strtoll(value, NULL, 10);
        item.overdue_ms = store_now_ms(survey->store) - score / SCORE_UNIT;
        if (item.overdue_ms <= 0 && !(score & SCORE_CLAIMED)) return;
        if (item.overdue_ms < 0) item.overdue_ms = 0;
    }
    if (match_id_is_valid(item.id)) survey->visit(survey->context, &item);
}

static void on_page(void *context, const redis_result_t *result) {
    survey_t *survey = context;
    if (result->reply && result->reply->elements == 2) {
        const char *cursor = result->reply->element[0]->str;
        const redisReply *page = result->reply->element[1];
        size_t step = survey->kind == SURVEY_MATCHES ? 1 : 2;
        for (size_t i = 0; i + step <= page->elements; i += step) {
            report(survey, page->element[i]->str, page->element[i + step - 1]->str);
        }
        if (strcmp(cursor, "0") != 0 || ++survey->part < survey->part_count) {
            ask(survey, cursor);
            return;
        }
    }
    survey->done(survey->context, result->status, result->problem);
    free(survey);
}

void survey_start(store_t *store, survey_kind_t kind, survey_item_fn *visit, survey_done_fn *done,
                  void *context) {
    survey_t *survey = memory_new(sizeof *survey);
    *survey = (survey_t){store, kind, visit, done, context, .part_count = STORE_SHARDS};
    if (kind == SURVEY_MATCHES) {
        survey->part_count = redis_primary_slots(store_redis(store), survey->slots);
    }
    ask(survey, "0");
}
