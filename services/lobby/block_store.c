#include "services/lobby/block_store.h"

#include "services/lobby/index.h"

extern const char blocks_lua[];
static redis_library_t library = {.source = blocks_lua};

script_t block_store_script(arena_t *arena, const char *user, const char *other) {
    script_t script = {.arena = arena, .writes = true};
    script_key(&script, index_user_key(arena, user, "blocks"));
    script_key(&script, index_user_key(arena, user, "blockers"));
    script_key(&script, index_user_key(arena, user, "blocks-changed"));
    script_text(&script, other);
    return script;
}

void block_store_run(const lobby_t *lobby, const script_t *script, const char *name,
                     redis_done_fn *done, void *context) {
    script_run(script, store_redis(lobby->service->store), &library, name, done, context);
}

/* The erasure of a user's own blocks, or of those against them. */
typedef struct {
    const lobby_t *lobby;
    const char *user;
    bool is_own;
    gather_t *steps;
} erasing_t;

typedef struct {
    const erasing_t *erasing;
    script_t users_side;
    gather_t *steps;
} dropping_t;

/* The erased user's side goes last, as it is how a repeated call finds what is left to do. */
static void on_other_side_dropped(void *context, const redis_result_t *result) {
    const dropping_t *dropping = context;
    if (result->status == STATUS_OK)
        block_store_run(dropping->erasing->lobby, &dropping->users_side,
                        dropping->erasing->is_own ? "drop_block" : "drop_blocker",
                        gather_finish_redis, dropping->steps);
    else
        gather_finish_redis(dropping->steps, result);
}

static void drop_both_sides(void *context, const char *other, arena_t *arena, gather_t *steps) {
    const erasing_t *erasing = context;
    dropping_t dropping = {erasing, block_store_script(arena, erasing->user, other),
                           gather_add(steps)};
    script_t script = block_store_script(arena, other, erasing->user);
    block_store_run(erasing->lobby, &script, erasing->is_own ? "drop_blocker" : "drop_block",
                    on_other_side_dropped, arena_copy(arena, &dropping, sizeof dropping));
}

static void on_erased(void *context, status_t status, const problem_t *problem) {
    gather_finish(((const erasing_t *)context)->steps, status, problem);
}

static void erase(arena_t *arena, erasing_t erasing) {
    const char *key = index_user_key(arena, erasing.user, erasing.is_own ? "blocks" : "blockers");
    gather_scan(arena, (gather_scan_t){erasing.lobby, key, erasing.is_own, drop_both_sides,
                                       on_erased, arena_copy(arena, &erasing, sizeof erasing)});
}

void block_store_erase(const lobby_t *lobby, arena_t *arena, const char *user, gather_t *steps) {
    erase(arena, (erasing_t){lobby, user, true, gather_add(steps)});
    erase(arena, (erasing_t){lobby, user, false, gather_add(steps)});
}
