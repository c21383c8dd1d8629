#include "common/record/users.h"

#include "common/auth/user.h"
#include "common/base/hash_map.h"
#include "common/match/seats.h"

/* A field that holds a user's id, in either form. */
typedef struct {
    char **field;
    const char *user_id;
    int64_t at_ms;
} mention_t;

typedef struct {
    arena_t *arena;
    int64_t at_ms; /* Of the entry being looked at. */
    mention_t *items;
    size_t n_items;
    size_t erased_count; /* Of fields that held a user who has been erased. */
} mentions_t;

static void note(void *context, const ProtobufCFieldDescriptor *field, Hap__V1__Holds holds,
                 void *value) {
    (void)field;
    mentions_t *found = context;
    bool is_platforms = holds == HAP__V1__HOLDS__HOLDS_PLATFORM_ID;
    char **id = value;
    if ((!is_platforms && holds != HAP__V1__HOLDS__HOLDS_USER_ID) || !**id) return;
    if (user_is_erased(*id)) {
        found->erased_count++;
        return;
    }
    mention_t mention = {id, is_platforms ? seats_platform_user(*id, found->arena) : *id,
                         found->at_ms};
    ARENA_PUSH(found->arena, found, items, mention);
}

static mentions_t mentions_in(entries_t entries, arena_t *arena) {
    enum { IDS = 1 << HAP__V1__HOLDS__HOLDS_USER_ID | 1 << HAP__V1__HOLDS__HOLDS_PLATFORM_ID };
    mentions_t found = {.arena = arena};
    for (size_t i = 0; i < entries.count; i++) {
        entry_t *entry = entries.items[i];
        found.at_ms = entry->at_ms;
        /* This runs after every change to a user's match, and most entries name nobody. */
        if (entry->user_id[0] || (method_of_command(entry->command_case)->holds & IDS))
            marked_values_each(&entry->base, note, &found);
    }
    return found;
}

log_users_t log_users(entries_t entries, arena_t *arena) {
    enum { MENTIONS_PER_ENTRY_MAX = MATCH_SEATS_MAX + 1 };
    mentions_t found = mentions_in(entries, arena);
    log_users_t result = {0};
    for (size_t i = 0; i < entries.count; i++)
        if (entries.items[i]->at_ms > result.revision) result.revision = entries.items[i]->at_ms;
    result.revision += entries.count * (MENTIONS_PER_ENTRY_MAX + 1) - found.n_items;

    hash_map_t seen = {0};
    for (size_t i = 0; i < found.n_items; i++) {
        log_user_t user = {found.items[i].user_id, found.items[i].at_ms};
        if (!user_is_person(user.id) || hash_map_get(&seen, text_bytes(user.id))) continue;
        hash_map_put(&seen, text_bytes(user.id), &found.items[i]);
        ARENA_PUSH(arena, &result, users, user);
    }
    hash_map_fini(&seen);
    return result;
}

bool log_drop_user(entries_t entries, const char *user_id, arena_t *arena) {
    mentions_t found = mentions_in(entries, arena);
    /* The first release must still read its own matches, and takes any id for a real user's. */
    bool is_version_1 = entries.items[0]->created->rules_version == 1;
    char *mark =
        is_version_1 ? "" : arena_printf(arena, ERASED_USER_PREFIX "%zu", found.erased_count);
    bool was_there = false;
    for (size_t i = 0; i < found.n_items; i++) {
        if (strcmp(found.items[i].user_id, user_id) != 0) continue;
        *found.items[i].field = mark;
        was_there = true;
    }
    return was_there;
}
