#include "common/platform/log_users.h"

#include "common/base/table.h"
#include "common/platform/player.h"

/* A field that holds a user's id. In a request it is the platform's own, without the prefix. */
typedef struct {
    char **field;
    const char *user_id;
    int64_t at_ms;
} mention_t;

typedef struct {
    arena_t *arena;
    mention_t *items;
    size_t n_items;
} mentions_t;

static void note(mentions_t *found, const Hap__V1__Entry *entry, const char *prefix, char **field) {
    if (!**field) return;
    mention_t mention = {field, arena_printf(found->arena, "%s%s", prefix, *field), entry->at_ms};
    ARENA_PUSH(found->arena, found, items, mention);
}

static mentions_t mentions_in(Hap__V1__Entry *const *log, size_t count, arena_t *arena) {
    mentions_t found = {.arena = arena};
    for (size_t i = 0; i < count; i++) {
        Hap__V1__Entry *entry = log[i];
        note(&found, entry, "", &entry->user_id);
        if (entry->command_case == HAP__V1__ENTRY__COMMAND_REPLACE_PLAYER)
            note(&found, entry, "u:", &entry->replace_player->user_id);
        if (entry->command_case != HAP__V1__ENTRY__COMMAND_CREATED) continue;
        const Hap__V1__CreateMatchRequest *request = entry->created->request;
        for (size_t seat = 0; seat < request->n_seats; seat++)
            note(&found, entry, "u:", &request->seats[seat]->user_id);
    }
    return found;
}

log_users_t log_users(Hap__V1__Entry *const *log, size_t count, arena_t *arena) {
    enum { MENTIONS_PER_ENTRY_MAX = MATCH_SEATS_MAX + 1 };
    mentions_t found = mentions_in(log, count, arena);
    log_users_t result = {
        .revision = log[count - 1]->at_ms + count * (MENTIONS_PER_ENTRY_MAX + 1) - found.n_items,
    };
    table_t seen = {0};
    for (size_t i = 0; i < found.n_items; i++) {
        log_user_t user = {found.items[i].user_id, found.items[i].at_ms};
        if (!user_is_person(user.id) || table_get(&seen, text_bytes(user.id))) continue;
        table_put(&seen, text_bytes(user.id), &found.items[i]);
        ARENA_PUSH(arena, &result, users, user);
    }
    table_fini(&seen);
    return result;
}

bool log_drop_user(Hap__V1__Entry *const *log, size_t count, const char *user_id, arena_t *arena) {
    mentions_t found = mentions_in(log, count, arena);
    bool was_there = false;
    for (size_t i = 0; i < found.n_items; i++) {
        if (strcmp(found.items[i].user_id, user_id) != 0) continue;
        *found.items[i].field = "";
        was_there = true;
    }
    return was_there;
}
