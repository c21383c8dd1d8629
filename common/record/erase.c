#include "common/record/erase.h"

#include "common/match/access.h"
#include "common/match/messages.h"
#include "common/match/seats.h"
#include "common/record/users.h"

/* The entries through which a name is in a seat. A seat may bear it before the user claims the seat
 * and after a bot takes over, and somebody else may use it once it is gone. */
typedef struct {
    char *name;
    size_t first;
    size_t last; /* The entry that took it away, or SIZE_MAX. */
    bool is_users;
    char *alias;
} name_span_t;

/* A channel's address or a Discord user's id, and for whose time in which seat it was set. */
typedef struct {
    char **text;
    uint32_t slot;
    uint32_t generation;
} contact_t;

typedef struct {
    const char *user_id;
    arena_t *arena;
    name_span_t *spans;
    size_t n_spans;
    contact_t *contacts;
    size_t n_contacts;
} erasure_t;

static bool is_seated(const match_t *match, const char *name) {
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        if (player_name_matches(name, match->seats[seat].name)) return true;
    return false;
}

static name_span_t *open_span(erasure_t *erasure, const char *name, size_t index) {
    for (size_t i = erasure->n_spans; i-- > 0;) {
        name_span_t *span = &erasure->spans[i];
        if (span->last == SIZE_MAX && player_name_matches(span->name, name)) return span;
    }
    name_span_t span = {arena_string(erasure->arena, name), index, SIZE_MAX};
    ARENA_PUSH(erasure->arena, erasure, spans, span);
    return &erasure->spans[erasure->n_spans - 1];
}

static void note_names(erasure_t *erasure, const match_t *match, const entry_t *entry,
                       size_t index) {
    for (size_t i = 0; i < erasure->n_spans; i++) {
        name_span_t *span = &erasure->spans[i];
        if (span->last == SIZE_MAX && !is_seated(match, span->name)) span->last = index;
    }
    unsigned own = access_user_seat(match, erasure->user_id);
    /* A user who claims a second link does not get that seat in their list, but is named in it. */
    bool is_claim =
        entry->role == HAP__V1__ROLE__ROLE_CLAIM && strcmp(entry->user_id, erasure->user_id) == 0;
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        if (!match->seats[seat].name[0]) continue;
        name_span_t *span = open_span(erasure, match->seats[seat].name, index);
        span->is_users |= seat == own || (is_claim && seat == entry->seat);
    }
}

/* Says whether the entry has one. */
static bool note_contact(erasure_t *erasure, const match_t *match, entry_t *entry) {
    bool is_channel = entry->command_case == COMMAND(SET_SEAT_CHANNEL);
    if (!is_channel && entry->command_case != COMMAND(SET_MENTION)) return false;
    unsigned seat = entry->seat;
    const char *player = is_channel ? entry->set_seat_channel->player : entry->set_mention->player;
    if (player[0] && seats_find(match, "player", player, &seat, NULL) != STATUS_OK) return false;
    contact_t contact = {is_channel ? &entry->set_seat_channel->url
                                    : &entry->set_mention->discord_id,
                         match->seats[seat].slot, match->seats[seat].generation};
    ARENA_PUSH(erasure->arena, erasure, contacts, contact);
    return true;
}

/* A host may have set them before the user claimed the seat, so a claim has each looked at again.
 */
static void erase_contacts(const erasure_t *erasure, const match_t *match) {
    for (size_t i = 0; i < erasure->n_contacts; i++) {
        const contact_t *contact = &erasure->contacts[i];
        unsigned seat = access_slot_seat(match, contact->slot);
        if (seat == NOBODY || match->seats[seat].generation != contact->generation) continue;
        const char *claimant = match->seats[seat].claimant;
        if (seat == access_user_seat(match, erasure->user_id) ||
            (claimant && strcmp(claimant, erasure->user_id) == 0))
            *contact->text = "";
    }
}

static bool is_author(const erasure_t *erasure, const match_t *match, const entry_t *entry) {
    if (entry->role == HAP__V1__ROLE__ROLE_SEAT)
        return entry->seat == access_user_seat(match, erasure->user_id);
    const char *creator = match->settings.creator;
    return creator && strcmp(creator, erasure->user_id) == 0 &&
           entry->role != HAP__V1__ROLE__ROLE_PLATFORM;
}

static void erase_writing(void *context, const ProtobufCFieldDescriptor *field,
                          Hap__V1__Holds holds, void *value) {
    (void)context;
    (void)field;
    if (holds == HAP__V1__HOLDS__HOLDS_CHAT && strcmp(*(char **)value, DELETED_TEXT) != 0)
        *(char **)value = "(erased)";
    if (holds == HAP__V1__HOLDS__HOLDS_WRITING) *(char **)value = "";
}

static void erase_name(void *context, const ProtobufCFieldDescriptor *field, Hap__V1__Holds holds,
                       void *value) {
    (void)field;
    const name_span_t *span = context;
    if (holds == HAP__V1__HOLDS__HOLDS_PLAYER_NAME &&
        player_name_matches(span->name, *(char **)value))
        *(char **)value = span->alias;
}

/* The next alias after `*number` that nobody in this match has borne. */
static char *next_alias(const erasure_t *erasure, unsigned *number) {
    for (;;) {
        char *alias = arena_printf(erasure->arena, ERASED_NAME_FORMAT, ++*number);
        size_t i = 0;
        while (i < erasure->n_spans && !player_name_matches(erasure->spans[i].name, alias)) i++;
        if (i == erasure->n_spans) return alias;
    }
}

bool log_erase(const char *match_id, entries_t entries, const char *user_id, arena_t *arena) {
    erasure_t erasure = {.user_id = user_id, .arena = arena};
    replay_t replay;
    replay_open(&replay, match_id, entries);
    for (size_t index = 0; replay_next(&replay); index++) {
        entry_t *entry = entries.items[index];
        /* Talk and moves are most of a long log, and change no seat. */
        Hap__V1__Cost cost = method_of_command(entry->command_case)->cost;
        if (cost != HAP__V1__COST__COST_TALK && cost != HAP__V1__COST__COST_ACTION)
            note_names(&erasure, replay.match, entry, index);
        if (note_contact(&erasure, replay.match, entry) || entry->role == HAP__V1__ROLE__ROLE_CLAIM)
            erase_contacts(&erasure, replay.match);
        if (is_author(&erasure, replay.match, entry))
            marked_values_each(&entry->base, erase_writing, NULL);
    }
    replay_close(&replay, NULL);

    unsigned number = 0;
    for (name_span_t *span = erasure.spans; span < erasure.spans + erasure.n_spans; span++) {
        if (!span->is_users) continue;
        span->alias = next_alias(&erasure, &number);
        for (size_t i = span->first; i < entries.count && i <= span->last; i++)
            marked_values_each(&entries.items[i]->base, erase_name, span);
    }
    return log_drop_user(entries, user_id, arena);
}

bool log_drop_deleted_texts(const match_t *match, entries_t entries) {
    if (!match->chat.holds_deleted_text) return false;
    size_t message = 0;
    for (size_t i = 0; i < entries.count; i++) {
        char **text = messages_text_in(entries.items[i]);
        if (text && messages_at(match, message++)->is_deleted) *text = DELETED_TEXT;
    }
    return true;
}
