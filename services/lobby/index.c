#include "services/lobby/index.h"

#include "common/auth/user.h"
#include "common/base/memory.h"

extern const char index_lua[];
static redis_library_t library = {.source = index_lua};

const char *index_user_key(arena_t *arena, const char *player_key, const char *kind) {
    return arena_printf(arena, "hap:{user:%s}:%s", player_key, kind);
}

script_t index_script(arena_t *arena, const char *user_id) {
    static const char *const KINDS[] = {"order",  "items", "pending",
                                        "erased", "ban",   "blocks-changed"};
    const char *tag = user_id ? arena_printf(arena, "user:%s", player_key(user_id).text) : "listed";
    script_t script = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        script_key(&script, arena_printf(arena, "hap:{%s}:%s", tag, KINDS[i]));
    return script;
}

void index_run(const lobby_t *lobby, const script_t *script, const char *name, redis_done_fn *done,
               void *context) {
    script_run(script, store_redis(lobby->service->store), &library, name, done, context);
}

void index_drop(const lobby_t *lobby, arena_t *arena, const char *user_id, const char *match_id,
                redis_done_fn *done, void *context) {
    script_t script = index_script(arena, user_id);
    script.writes = true;
    script_text(&script, match_id);
    index_run(lobby, &script, "drop", done, context);
}
