#include "common/platform/log_erase.h"

#include <string.h>

#include "common/base/memory.h"
#include "common/base/notation.h"
#include "common/platform/log_users.h"
#include "common/platform/outcome.h"

#define ERASED_TEXT "(erased)"

/* The entries through which a name stays at the table. A seat may bear it before the user claims it
 * and after a bot takes over, while somebody else may use it once it is gone. */
typedef struct {
    char *name;
    size_t first;
    size_t last; /* The entry that took it away, if one did. */
    bool is_gone;
    bool is_users;
} tenure_t;

typedef struct {
    const char *user_id;
    arena_t *arena;
    tenure_t *tenures;
    size_t n_tenures;
    int seat; /* The user's, or -1 while they have none. */
    bool is_host;
} history_t;

static bool is_at_table(const match_summary_t *summary, const char *name) {
    for (size_t i = 0; i < summary->seat_count; i++) {
        if (player_name_matches(name, summary->seats[i].name)) return true;
    }
    return false;
}

static tenure_t *tenure_of(history_t *history, const char *name, size_t index) {
    for (size_t i = history->n_tenures; i-- > 0;) {
        tenure_t *tenure = &history->tenures[i];
        if (!tenure->is_gone && player_name_matches(tenure->name, name)) return tenure;
    }
    tenure_t tenure = {arena_string(history->arena, name), index, SIZE_MAX};
    ARENA_PUSH(history->arena, history, tenures, tenure);
    return &history->tenures[history->n_tenures - 1];
}

static void note_seats(history_t *history, const match_summary_t *summary,
                       const Hap__V1__Entry *entry, size_t index) {
    for (size_t i = 0; i < history->n_tenures; i++) {
        tenure_t *tenure = &history->tenures[i];
        if (tenure->is_gone || is_at_table(summary, tenure->name)) continue;
        tenure->is_gone = true;
        tenure->last = index;
    }
    history->is_host = strcmp(summary->creator, history->user_id) == 0;
    history->seat = summary_seat_of(summary, history->user_id);
    /* A user who claims a second link does not get that seat in their list, but is named in it. */
    bool is_claim =
        entry->role == HAP__V1__ROLE__ROLE_CLAIM && strcmp(entry->user_id, history->user_id) == 0;
    for (size_t i = 0; i < summary->seat_count; i++) {
        if (!*summary->seats[i].name) continue;
        tenure_t *tenure = tenure_of(history, summary->seats[i].name, index);
        tenure->is_users |= (int)i == history->seat || (is_claim && i == entry->seat);
    }
}

static void erase_writing(const history_t *history, Hap__V1__Entry *entry) {
    bool is_author = entry->role == HAP__V1__ROLE__ROLE_SEAT
                         ? (int)entry->seat == history->seat
                         : history->is_host && entry->role != HAP__V1__ROLE__ROLE_PLATFORM;
    if (!is_author) return;
    if (entry->command_case == HAP__V1__ENTRY__COMMAND_CREATED) entry->created->request->title = "";
    if (entry->command_case == HAP__V1__ENTRY__COMMAND_ABORT_MATCH) entry->abort_match->reason = "";
    if (entry->command_case == HAP__V1__ENTRY__COMMAND_SEND_CHAT)
        entry->send_chat->text = ERASED_TEXT;
}

static bool may_change_seats(const Hap__V1__Entry *entry) {
    return entry->command_case != HAP__V1__ENTRY__COMMAND_SEND_CHAT &&
           entry->command_case != HAP__V1__ENTRY__COMMAND_SUBMIT_ANSWER;
}

static void read_history(history_t *history, const char *match_id, Hap__V1__Entry *const *log,
                         size_t count) {
    match_t *match = match_new(match_id);
    arena_t scratch = {0};
    for (size_t i = 0; i < count; i++, arena_reset(&scratch)) {
        match_effects_t effects = {.arena = &scratch};
        if (match_apply(match, log[i], &effects, NULL) != STATUS_OK) break;
        if (may_change_seats(log[i])) {
            match_summary_t summary = match_summary(match, &scratch);
            note_seats(history, &summary, log[i], i);
        }
        erase_writing(history, log[i]);
    }
    arena_fini(&scratch);
    match_destroy(&match);
}

static bool holds_a_name(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field) {
    /* An order's `to` is a square, and a player may be called B2. */
    if (message->descriptor == &hap__v1__order__descriptor && strcmp(field->name, "to") == 0)
        return false;
    static const char *const NAMES[] = {"name", "player", "from", "to", "attack"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        if (strcmp(field->name, NAMES[i]) == 0) return field->type == PROTOBUF_C_TYPE_STRING;
    }
    return false;
}

/* Goes by the descriptors, so that a new command's `to` or `player` is covered too. */
static void rename_in(ProtobufCMessage *message, const char *name, char *alias) {
    for (unsigned i = 0; message && i < message->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
        bool is_message = field->type == PROTOBUF_C_TYPE_MESSAGE;
        if (!is_message && !holds_a_name(message, field)) continue;
        const void *quantifier = (char *)message + field->quantifier_offset;
        if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF &&
            *(const uint32_t *)quantifier != field->id)
            continue;
        void **values = (void **)((char *)message + field->offset);
        size_t count = 1;
        if (field->label == PROTOBUF_C_LABEL_REPEATED) {
            values = *values;
            count = *(const size_t *)quantifier;
        }
        for (size_t k = 0; k < count; k++) {
            if (is_message)
                rename_in(values[k], name, alias);
            else if (player_name_matches(name, values[k]))
                values[k] = alias;
        }
    }
}

/* The next alias after `*number` that nobody in this match has borne. */
static char *next_alias(const history_t *history, unsigned *number) {
    for (;;) {
        char *alias = arena_printf(history->arena, "Erased %u", ++*number);
        size_t i = 0;
        while (i < history->n_tenures && !player_name_matches(history->tenures[i].name, alias)) i++;
        if (i == history->n_tenures) return alias;
    }
}

bool log_erase(const char *match_id, Hap__V1__Entry *const *log, size_t count, const char *user_id,
               arena_t *arena) {
    history_t history = {.user_id = user_id, .arena = arena};
    read_history(&history, match_id, log, count);
    unsigned number = 0;
    for (size_t i = 0; i < history.n_tenures; i++) {
        const tenure_t *tenure = &history.tenures[i];
        if (!tenure->is_users) continue;
        char *alias = next_alias(&history, &number);
        for (size_t k = tenure->first; k < count && k <= tenure->last; k++)
            rename_in(&log[k]->base, tenure->name, alias);
    }
    return log_drop_user(log, count, user_id, arena);
}
