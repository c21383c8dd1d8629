#include "services/lobby/queue_exit.h"

#include "common/auth/user.h"
#include "common/match/access.h"
#include "services/lobby/index.h"
#include "services/lobby/indexer.h"
#include "services/lobby/quick_match.h"
#include "services/lobby/rematch.h"

/* A user waits at one table, or for a moment at two. */
enum { TABLES_MAX = 8 };

/* It lives in its arena, and looks at one table after another. */
typedef struct {
    const lobby_t *lobby;
    arena_t *arena;
    const char *user_id;
    const char *match_id; /* The one that the user goes to, */
    int64_t since_ms;     /* and when. */
    bool is_queue;        /* That match is itself a queue's table. */
    size_t tables_left;
    char *tables[TABLES_MAX];
    char *table_id; /* The one that it is looking at. */
    lobby_done_fn *done;
    void *context;
} leaving_t;

static void on_table_seen(void *context, const worker_result_t *seen);

static void go_on(void *context, status_t status, const problem_t *problem) {
    leaving_t *leaving = context;
    if (!lobby_is_settled(status)) {
        leaving->done(leaving->context, status, problem);
    } else if (leaving->tables_left == 0) {
        leaving->done(leaving->context, STATUS_OK, NULL);
    } else {
        leaving->table_id = leaving->tables[--leaving->tables_left];
        worker_inspect(leaving->lobby->worker, leaving->table_id, false, on_table_seen, leaving);
    }
}

static void on_left(void *context, const worker_result_t *result) {
    leaving_t *leaving = context;
    if (result->status == STATUS_OK)
        indexer_run(leaving->lobby, leaving->arena, leaving->table_id, go_on, leaving);
    else
        go_on(leaving, result->status, result->problem);
}

/* Of two queues that were entered in the same millisecond, only one must be left. */
static bool came_before(const leaving_t *leaving, const seat_t *seat) {
    if (seat->since_ms != leaving->since_ms) return seat->since_ms < leaving->since_ms;
    return !leaving->is_queue || strcmp(leaving->table_id, leaving->match_id) < 0;
}

static void on_table_seen(void *context, const worker_result_t *seen) {
    leaving_t *leaving = context;
    const match_t *table = seen->match;
    bool is_open = seen->status == STATUS_OK && table->phase == &PHASE_OPEN;
    unsigned seat = is_open ? access_user_seat(table, leaving->user_id) : NOBODY;
    if (seat == NOBODY || !came_before(leaving, &table->seats[seat])) {
        go_on(leaving, seen->status, seen->problem);
        return;
    }
    lobby_leave(leaving->lobby, table, seat, on_left, leaving);
}

static void on_tables_listed(void *context, const redis_result_t *result) {
    leaving_t *leaving = context;
    for (size_t i = 0; result->status == STATUS_OK && i < result->reply->elements;
         i += INDEX_PAGE_STRIDE) {
        const char *id = result->reply->element[i]->str + 1;
        if (strcmp(id, leaving->match_id) != 0)
            leaving->tables[leaving->tables_left++] = arena_string(leaving->arena, id);
    }
    go_on(leaving, result->status, result->problem);
}

bool queue_exit_is_queue(const match_t *match) {
    return match->phase == &PHASE_OPEN && !match->settings.correspondence &&
           (quick_match_made(match) || rematch_made(match));
}

bool queue_exit_is_due(const lobby_t *lobby, const match_t *match, const seat_t *seat) {
    if (match->settings.correspondence || match_is_over(match) || match_awaits_start(match) ||
        seat->unclaimed || !seat->user_id || !user_is_person(seat->user_id))
        return false;
    int64_t wait_ms = lobby->service->settings->queue_seconds * SECOND_MS;
    return store_now_ms(lobby->service->store) < seat->since_ms + wait_ms;
}

void queue_exit(const lobby_t *lobby, arena_t *arena, const match_t *match, const seat_t *seat,
                lobby_done_fn *done, void *context) {
    leaving_t *leaving = ARENA_ARRAY(arena, leaving_t, 1);
    *leaving = (leaving_t){.lobby = lobby,
                           .arena = arena,
                           .user_id = arena_string(arena, seat->user_id),
                           .match_id = arena_string(arena, match->id),
                           .since_ms = seat->since_ms,
                           .is_queue = queue_exit_is_queue(match),
                           .done = done,
                           .context = context};
    script_t script = index_script(arena, leaving->user_id);
    script_text(&script, arena_printf(arena, "(%c", INDEX_QUEUED));
    script_text(&script, arena_printf(arena, "(%c~", INDEX_QUEUED));
    script_number(&script, TABLES_MAX);
    index_run(lobby, &script, "page", on_tables_listed, leaving);
}
