/* The keys that a game's players share are read in one call. The players' histories are
 * far larger, and would hold Redis up, so they are read one by one afterwards. Each then loses the
 * lines of the matches that were rated meanwhile, which a restored deployment rates again. */
#include "clients/cli/backup/ratings.h"

#include "common/base/message.h"
#include "common/store/rating_keys.h"
#include "hap/v1/rating.pb-c.h"

_Static_assert((int)RATING_KEY_COUNT <= (int)GROUP_KEYS_MAX, "a game's ratings are one group");

typedef struct {
    copier_t *copier;
    const char *id;
    uint32_t matches; /* As the saved record counts them. */
} player_t;

typedef struct {
    copier_t *copier;
    player_t *players;
    size_t n_players;
} game_ratings_t;

static uint32_t matches_in(copier_t *copier, const redisReply *record) {
    const Hap__V1__Rating *rating =
        MESSAGE_UNPACK(&copier->pipeline.arena, hap__v1__rating, redis_reply_bytes(record));
    return rating ? rating->matches : 0;
}

static void on_ratings(const group_t *group, contents_t *contents) {
    game_ratings_t *game = group->context;
    copier_t *copier = game->copier;
    arena_t *lasting = &copier->pipeline.admin->arena;
    for (size_t i = 0; i < RATING_KEY_COUNT; i++) copier_write(copier, &contents[i]);
    redisReply **values = contents[RATING_KEY_PLAYERS].values;
    for (size_t i = 0; i + 1 < contents[RATING_KEY_PLAYERS].count; i += 2) {
        player_t player = {copier, arena_string(lasting, values[i]->str),
                           matches_in(copier, values[i + 1])};
        ARENA_PUSH(lasting, game, players, player);
    }
}

/* The group is the history, newest first, and the player's present record. */
static void on_history(const group_t *group, contents_t *contents) {
    const player_t *player = group->context;
    contents_t *history = &contents[0], *record = &contents[1];
    uint32_t matches = record->count == 2 ? matches_in(player->copier, record->values[1]) : 0;
    /* A count that has fallen means that the player was erased meanwhile. */
    if (matches < player->matches || matches - player->matches >= history->count) return;
    history->values += matches - player->matches;
    history->count -= matches - player->matches;
    copier_write(player->copier, history);
}

status_t backup_save_ratings(copier_t *copier, const char *stem) {
    arena_t *lasting = &copier->pipeline.admin->arena;
    game_ratings_t game = {copier};
    group_t shared = {.whole_count = RATING_KEY_COUNT, .on_read = on_ratings, .context = &game};
    for (size_t i = 0; i < RATING_KEY_COUNT; i++)
        shared.keys[i] = arena_printf(lasting, "%s:%s", stem, RATING_KEYS[i]);
    const char *players = shared.keys[RATING_KEY_PLAYERS];
    TRY(copier_read(copier, &shared));
    TRY(copier_flush(copier));
    for (player_t *player = game.players; player < game.players + game.n_players; player++) {
        const char *history =
            arena_printf(&copier->pipeline.arena, "%s:history:%s", stem, player->id);
        TRY(copier_read(
            copier,
            &(group_t){
                {history, players}, 1, player->id, .on_read = on_history, .context = player}));
    }
    return copier_flush(copier);
}
