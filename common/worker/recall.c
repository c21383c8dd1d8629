#include "common/worker/recall.h"

#include "common/worker/cache.h"
#include "common/worker/slices.h"
#include "common/worker/transaction.h"

/* What small calls need: a resumed Watch or recent events, a resend, and a report. */
enum { EVERYDAY_PARTS = HISTORY_EVENTS | HISTORY_REPLIES | HISTORY_REPORTS };

static bool is_as_stored(const cached_t *cached) {
    return cached->match && cached->state <= TRANSACTION_LOADING;
}

static bool is_long(const cached_t *cached) {
    return cached->journal.stored_count > RECALL_SHORT_LOG_MAX;
}

static size_t entries_missing(const cached_t *cached) {
    return cached->journal.stored_count - cached->history_place.count;
}

bool recall_copy(cached_t *cached, rpc_turn_t *turn) {
    if (is_as_stored(cached)) return true;
    list_append(&cached->stalled[turn->priority], &turn->link);
    if (cached->state == TRANSACTION_IDLE) transaction_refresh(cached);
    return false;
}

void recall_wake(cached_t *cached) {
    if (!cache_is_awaited(cached) || !is_as_stored(cached)) return;
    list_t woken;
    list_init(&woken);
    for (rpc_priority_t priority = 0; priority < RPC_PRIORITY_COUNT; priority++)
        list_splice(&woken, &cached->stalled[priority]);
    while (!list_is_empty(&woken)) {
        rpc_turn_t *turn = CONTAINER_OF(woken.next, rpc_turn_t, link);
        list_remove(&turn->link);
        turn->run(turn);
    }
}

static void drop_surplus(worker_t *worker) {
    list_t *histories = &worker->brief_histories, *link = histories->previous;
    for (int i = 0; i < RECALL_BRIEF_COUNT_MAX && link != histories; i++) link = link->previous;
    if (link == histories) return;
    cached_t *surplus = CONTAINER_OF(link, cached_t, history_link);
    if (!cache_is_awaited(surplus)) cache_drop_history(surplus);
}

/* A history that lacks a part is made again, with that part as well as those it had. */
static void want_parts(cached_t *cached, unsigned parts) {
    unsigned held = cached->history ? history_parts(cached->history) : 0;
    if (cached->journal.needs_undo) parts |= HISTORY_UNDO;
    if ((parts & ~held) == 0) return;
    if (is_long(cached) && (parts & EVERYDAY_PARTS)) parts |= EVERYDAY_PARTS;
    cache_drop_history(cached);
    drop_surplus(cached->worker);
    cached->history = history_new(cached->id, parts | held, &cached->worker->keys);
    metric_add(cached->worker->metrics.histories, 1);
}

static void mark_used(cached_t *cached) {
    worker_t *worker = cached->worker;
    cache_mark_used(cached);
    cached->history_used_ms = cached->used_ms;
    list_append(is_long(cached) ? &worker->histories : &worker->brief_histories,
                &cached->history_link);
    if (!is_long(cached)) alarm_set_within(worker->brief_alarm, RECALL_BRIEF_MS);
}

static status_t add_entries(cached_t *cached, uint64_t until_ns, problem_t *problem) {
    arena_t arena = {0};
    status_t status = STATUS_OK;
    size_t before = cached->history_place.count;
    for (; status == STATUS_OK && entries_missing(cached) && uv_hrtime() < until_ns;
         arena_reset(&arena)) {
        entry_t *entry;
        status = journal_read(&cached->journal, &cached->history_place, &arena, &entry, problem);
        if (status == STATUS_OK) status = history_add(cached->history, entry, problem);
    }
    arena_fini(&arena);
    metric_add(cached->worker->metrics.recalled, (double)(cached->history_place.count - before));
    if (status != STATUS_OK) cache_drop_history(cached);
    cache_touch(cached);
    return status;
}

static void add_slice(slice_task_t *task, uint64_t until_ns) {
    cached_t *cached = CONTAINER_OF(task, cached_t, history_task);
    want_parts(cached, 0); /* A phase may have been reopened since the last slice. */
    problem_t problem;
    status_t status = add_entries(cached, until_ns, &problem);
    if (status != STATUS_OK) {
        transaction_fail_waiters(cached, status, &problem);
        return;
    }
    mark_used(cached);
    if (entries_missing(cached))
        slice_continue(cached->worker, task);
    else
        recall_wake(cached);
}

static void add_in_slices(cached_t *cached, slice_rank_t rank) {
    cached->history_task.run = add_slice;
    slice_request(cached->worker, &cached->history_task, rank);
}

status_t recall_history(cached_t *cached, unsigned parts, rpc_turn_t *turn,
                        const history_t **history, problem_t *problem) {
    want_parts(cached, parts);
    mark_used(cached);
    *history = NULL;
    if (entries_missing(cached) > RECALL_AT_ONCE_MAX) {
        list_append(&cached->stalled[turn->priority], &turn->link);
        add_in_slices(cached, turn->priority == RPC_PRIORITY_FIRST ? SLICE_PLAYERS : SLICE_CROWD);
        return STATUS_OK;
    }
    if (entries_missing(cached)) TRY(add_entries(cached, UINT64_MAX, problem));
    *history = cached->history;
    return STATUS_OK;
}

void recall_follow(cached_t *cached) {
    if (!is_long(cached) || entries_missing(cached) < RECALL_AT_ONCE_MAX / 2) return;
    if (!cached->history && !cache_has_room_to_spare(cached->worker)) return;
    if (!cached->history) want_parts(cached, EVERYDAY_PARTS);
    mark_used(cached);
    add_in_slices(cached, SLICE_CROWD);
}

void recall_drop_brief(void *context) {
    worker_t *worker = context;
    int64_t now_ms = loop_now_ms(worker->service->loop);
    LIST_EACH(link, &worker->brief_histories) {
        cached_t *cached = CONTAINER_OF(link, cached_t, history_link);
        if (now_ms - cached->history_used_ms < RECALL_BRIEF_MS) break;
        if (!cache_is_awaited(cached)) cache_drop_history(cached);
    }
    if (!list_is_empty(&worker->brief_histories)) alarm_set(worker->brief_alarm, RECALL_BRIEF_MS);
}
