#include "services/scoring/rating_store.h"

#include "common/store/rating_keys.h"
#include "common/store/store.h"
#include "services/scoring/skill.h"

extern const char rating_store_lua[];
static redis_library_t library = {.source = rating_store_lua};

script_t rating_store_script(arena_t *arena, const game_t *game, const player_key_t *players,
                             size_t count) {
    script_t script = {.arena = arena};
    const char *prefix = arena_printf(arena, "hap:{ratings:%s}", game->name);
    for (size_t i = 0; i < RATING_KEY_COUNT; i++)
        script_key(&script, arena_printf(arena, "%s:%s", prefix, RATING_KEYS[i]));
    for (size_t i = 0; i < count; i++) {
        script_key(&script, arena_printf(arena, "%s:history:%s", prefix, players[i].text));
        script_key(&script, arena_printf(arena, "%s:erased:%s", prefix, players[i].text));
    }
    return script;
}

void rating_store_run(const ratings_t *ratings, const script_t *script, const char *name,
                      redis_done_fn *done, void *context) {
    script_run(script, store_redis(ratings->service->store), &library, name, done, context);
}

Hap__V1__Rating *rating_store_read(arena_t *arena, const redisReply *record) {
    Hap__V1__Rating *rating = MESSAGE_UNPACK(arena, hap__v1__rating, redis_reply_bytes(record));
    if (rating && rating->matches > 0) return rating;
    rating = MESSAGE_NEW(arena, hap__v1__rating);
    rating->mu = SKILL_AT_FIRST.mu;
    rating->sigma = SKILL_AT_FIRST.sigma;
    rating->rating = skill_rating(SKILL_AT_FIRST);
    return rating;
}
