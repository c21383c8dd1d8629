#include "common/match/commands/naming.h"

#include <assert.h>
#include <stdio.h>

#include "common/auth/user.h"
#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/match/seats.h"

/* What the server and its clients write where a player's name could stand. The first list speaks
 * with authority, so no decoration makes one of those a player's name. */
static const char *const SPEAKERS[] = {"host", "the host", "server", "the server", "hap hall"};
static const char *const LABELS[] = {"spectator", "everybody", "everyone", "(erased)"};

/* The looks of the server's own names. The bots' come last. */
enum {
    BOTS_FROM = COUNT_OF(SPEAKERS) + COUNT_OF(LABELS) + MATCH_SEATS_MAX,
    RESERVED_COUNT = BOTS_FROM + BOT_KIND_COUNT * MATCH_SEATS_MAX,
};

static const name_look_t *reserved_looks(void) {
    static name_look_t looks[RESERVED_COUNT];
    static size_t count;
    if (count) return looks;
    for (; count < COUNT_OF(SPEAKERS); count++) looks[count] = name_look(SPEAKERS[count]);
    for (size_t i = 0; i < COUNT_OF(LABELS); i++) looks[count++] = name_look(LABELS[i]);
    name_t name;
    for (unsigned number = 1; number <= MATCH_SEATS_MAX; number++) {
        snprintf(name, sizeof name, ERASED_NAME_FORMAT, number);
        looks[count++] = name_look(name);
    }
    for (unsigned i = 0; i < BOT_KIND_COUNT * MATCH_SEATS_MAX; i++) {
        snprintf(name, sizeof name, BOT_NAME_FORMAT, seats_bot_name(i % BOT_KIND_COUNT),
                 i / BOT_KIND_COUNT + 1);
        looks[count++] = name_look(name);
    }
    return looks;
}

/* The index of the first that matches, or `count`. */
static size_t find_look(const name_look_t *looks, size_t count, name_look_t look) {
    size_t index = 0;
    while (index < count && !name_looks_match(looks[index], look)) index++;
    return index;
}

static bool is_reserved(name_look_t look, bool is_bot) {
    const name_look_t *reserved = reserved_looks();
    for (size_t i = 0; i < COUNT_OF(SPEAKERS); i++)
        if (reserved[i].letters == look.letters) return true;
    size_t count = is_bot ? BOTS_FROM : RESERVED_COUNT;
    return find_look(reserved, count, look) < count;
}

static void add(taken_names_t *taken, const char *name, name_look_t look) {
    assert(taken->count < MATCH_SEATS_MAX);
    taken->names[taken->count] = name;
    taken->looks[taken->count++] = look;
}

static status_t take(taken_names_t *taken, const char *name, bool is_bot, problem_t *problem) {
    name_look_t look = name_look(name);
    if (is_reserved(look, is_bot))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_NAME_RESERVED, .field = "name",
                      .player = (char *)name);
    size_t twin = find_look(taken->looks, taken->count, look);
    if (twin < taken->count)
        return REFUSE(
            problem, STATUS_INVALID_ARGUMENT,
            player_name_matches(taken->names[twin], name) ? KEY_NAME_TAKEN : KEY_NAME_LOOKS_TAKEN,
            .field = "name", .player = (char *)name, .other_player = (char *)taken->names[twin]);
    add(taken, name, look);
    return STATUS_OK;
}

bool naming_is_fixed(const match_call_t *call) {
    return call->fixes_names && user_is_platforms(call->caller->user_id);
}

void naming_list_seats(const match_t *match, unsigned own, taken_names_t *taken) {
    taken->count = 0;
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        if (seat != own && match->seats[seat].name[0])
            add(taken, match->seats[seat].name, name_look(match->seats[seat].name));
}

status_t naming_admit(taken_names_t *taken, char **name, bool is_bot, arena_t *arena,
                      problem_t *problem) {
    char *normal = arena_alloc(arena, sizeof(name_t));
    TRY_FIELD(name_parse(*name, normal, problem), "name");
    *name = normal;
    return take(taken, normal, is_bot, problem);
}

char *naming_fit(taken_names_t *taken, const char *wanted, arena_t *arena) {
    char *name = arena_alloc(arena, sizeof(name_t));
    name_fit(wanted, 0, name);
    for (unsigned number = 2; take(taken, name, false, NULL) != STATUS_OK; number++)
        name_fit(wanted, number, name);
    return name;
}

typedef struct {
    char *names[MATCH_SEATS_MAX];
    size_t count;
    bool may_write; /* The message is a copy. */
    bool is_loose;  /* Some name in it found a player, but not exactly. */
    status_t status;
    problem_t *problem;
} resolving_t;

static void resolve(void *context, const ProtobufCFieldDescriptor *field, Hap__V1__Holds holds,
                    void *value) {
    resolving_t *resolving = context;
    char **text = value;
    /* A field called `name` gives a new name, and every other field names somebody who is here. */
    if (holds != HAP__V1__HOLDS__HOLDS_PLAYER_NAME || notation_is_blank(*text) ||
        strcmp(field->name, "name") == 0)
        return;
    unsigned seat;
    problem_t why;
    status_t status =
        name_find(resolving->names, resolving->count, field->name, *text, &seat, &why);
    if (status == STATUS_OK && !player_name_matches(resolving->names[seat], *text)) {
        resolving->is_loose = true;
        if (resolving->may_write) *text = resolving->names[seat];
    } else if (status != STATUS_OK && problem_is(&why, KEY_PLAYER_AMBIGUOUS)) {
        resolving->status = status;
        if (resolving->problem) *resolving->problem = why;
    }
}

status_t naming_resolve(const match_t *match, const ProtobufCMessage **request, arena_t *arena,
                        problem_t *problem) {
    resolving_t resolving = {.count = match->seat_count, .problem = problem};
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        resolving.names[seat] = match->seats[seat].name;
    marked_values_each((ProtobufCMessage *)*request, resolve, &resolving);
    if (resolving.status != STATUS_OK || !resolving.is_loose) return resolving.status;

    for (unsigned seat = 0; seat < match->seat_count; seat++)
        resolving.names[seat] = arena_string(arena, match->seats[seat].name);
    ProtobufCMessage *copy = message_copy(arena, *request);
    resolving.may_write = true;
    marked_values_each(copy, resolve, &resolving);
    *request = copy;
    return STATUS_OK;
}
