#include "services/lobby/gather.h"

#include <string.h>

void gather_begin(gather_t *gather, lobby_done_fn *done, void *context) {
    *gather = (gather_t){.steps_left = 1, .done = done, .context = context};
}

gather_t *gather_add(gather_t *gather) {
    gather->steps_left++;
    return gather;
}

void gather_finish(void *gather, status_t status, const problem_t *problem) {
    gather_t *self = gather;
    if (status != STATUS_OK) {
        self->status = status;
        self->problem = *problem;
    }
    if (--self->steps_left == 0) self->done(self->context, self->status, &self->problem);
}

void gather_finish_redis(void *gather, const redis_result_t *result) {
    gather_finish(gather, result->status, result->problem);
}

typedef struct {
    gather_scan_t scan;
    gather_t page; /* It keeps a failure from one page to the next. */
    arena_t page_arena;
    const char *cursor; /* NULL after the last page. */
} scanning_t;

static void on_page(void *context, const redis_result_t *result) {
    scanning_t *scanning = context;
    arena_t *arena = &scanning->page_arena;
    arena_reset(arena);
    scanning->cursor = NULL;
    if (result->status == STATUS_OK) {
        const char *cursor = result->reply->element[0]->str;
        if (strcmp(cursor, "0") != 0) scanning->cursor = arena_string(arena, cursor);
        const redisReply *members = result->reply->element[1];
        for (size_t i = 0; i < members->elements; i += scanning->scan.is_hash ? 2 : 1)
            scanning->scan.visit(scanning->scan.context,
                                 arena_string(arena, members->element[i]->str), arena,
                                 &scanning->page);
    }
    gather_finish(&scanning->page, result->status, result->problem);
}

static void go_on(void *context, status_t status, const problem_t *problem) {
    scanning_t *scanning = context;
    const gather_scan_t *scan = &scanning->scan;
    if (!scanning->cursor) {
        arena_fini(&scanning->page_arena);
        scan->done(scan->context, status, problem);
        return;
    }
    redis_command(store_redis(scan->lobby->service->store), on_page, scanning,
                  scan->is_hash ? "HSCAN" : "SSCAN", scan->key, scanning->cursor, "COUNT", "100",
                  NULL);
    gather_add(&scanning->page);
}

void gather_scan(arena_t *arena, gather_scan_t scan) {
    scanning_t *scanning = ARENA_ARRAY(arena, scanning_t, 1);
    *scanning = (scanning_t){.scan = scan, .cursor = "0"};
    gather_begin(&scanning->page, go_on, scanning);
    gather_finish(&scanning->page, STATUS_OK, NULL);
}
