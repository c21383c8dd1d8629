#include "common/match/messages.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { ID_SIZE = 48 };

/* Times rise, so the search back can stop at the first earlier one. That does not hold for a time
 * that the clock may have shown already before it was set back. */
static uint16_t count_ties(match_t *match, const chat_message_t *added) {
    size_t index = messages_count(match);
    int64_t last_ms = index ? messages_at(match, index - 1)->at_ms : 0;
    if (added->at_ms < last_ms && last_ms > match->chat.set_back_from_ms)
        match->chat.set_back_from_ms = last_ms;
    while (index-- > 0) {
        const chat_message_t *old = messages_at(match, index);
        if (old->at_ms == added->at_ms && old->from == added->from &&
            old->members == added->members)
            return old->tie + 1;
        if (added->at_ms > old->at_ms && added->at_ms > match->chat.set_back_from_ms) break;
    }
    return 0;
}

char **messages_text_in(const entry_t *entry) {
    if (entry->command_case == COMMAND(SEND_CHAT)) return &entry->send_chat->text;
    if (entry->command_case == COMMAND(SEND_PRIVATE_CHAT)) return &entry->send_private_chat->text;
    return NULL;
}

static bool is_two_players(audience_t members) {
    return !(members & THE_HOST) && __builtin_popcountll(members) == 2;
}

const chat_message_t *messages_add(match_t *match, const command_t *command, audience_t members,
                                   audience_t audience) {
    const seat_t *seats = match->seats;
    unsigned from = command->seat;
    chat_message_t message = {
        .at_ms = match->now_ms,
        .audience = audience & ONLOOKERS,
        .members = members & THE_HOST,
        .author = from == NOBODY ? 0 : seats[from].person,
        .from = from == NOBODY ? NOBODY : seats[from].slot,
        .is_by_key = command->entry->role == HAP__V1__ROLE__ROLE_PLATFORM,
        .has_text = strcmp(*messages_text_in(command->entry), DELETED_TEXT) != 0,
    };
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        if (audience & seat_bit(seat)) message.audience |= seat_bit(seats[seat].slot);
        if (!(members & seat_bit(seat))) continue;
        message.members |= seat_bit(seats[seat].slot);
        if (!is_two_players(members))
            message.generations += seats[seat].generation;
        else if (seat != from)
            message.receiver = seats[seat].person;
    }
    message.tie = count_ties(match, &message);
    buffer_append(&match->chat.messages, &message, sizeof message);
    return messages_at(match, messages_count(match) - 1);
}

unsigned messages_receiver(const chat_message_t *message) {
    if (!is_two_players(message->members)) return NOBODY;
    return __builtin_ctzll(message->members & ~seat_bit(message->from));
}

char **messages_members(const match_t *match, const chat_message_t *message, arena_t *arena,
                        size_t *count) {
    char **names = ARENA_ARRAY(arena, char *, match->seat_count);
    *count = 0;
    for (const seat_t *seat = match->seats; seat < match->seats + match->seat_count; seat++)
        if (message->members & seat_bit(seat->slot))
            names[(*count)++] = arena_string(arena, seat->name);
    return names;
}

static char *write_id(const chat_message_t *message, char id[ID_SIZE]) {
    unsigned to = messages_receiver(message);
    int size = snprintf(id, ID_SIZE, "%" PRIx64 "-%02x%02x%x", (uint64_t)message->at_ms,
                        message->from, to, message->tie);
    if (message->members && to == NOBODY)
        snprintf(id + size, ID_SIZE - size, "-%" PRIx64, message->members);
    return id;
}

char *messages_id(const chat_message_t *message, arena_t *arena) {
    return write_id(message, arena_alloc(arena, ID_SIZE));
}

status_t messages_find(const match_t *match, const char *id, audience_t viewer, size_t *index,
                       problem_t *problem) {
    int64_t at_ms = strtoll(id, NULL, 16);
    char written[ID_SIZE];
    for (*index = 0; *index < messages_count(match); ++*index) {
        const chat_message_t *message = messages_at(match, *index);
        if (message->at_ms != at_ms || strcmp(write_id(message, written), id) != 0) continue;
        if (viewer == EVERYBODY || (messages_audience(match, *index) & viewer)) return STATUS_OK;
    }
    return REFUSE(problem, STATUS_NOT_FOUND,
                  viewer == EVERYBODY ? KEY_MESSAGE_UNKNOWN : KEY_MESSAGE_NOT_RECEIVED,
                  .field = "messageId");
}

audience_t messages_audience(const match_t *match, size_t index) {
    const chat_message_t *message = messages_at(match, index);
    audience_t audience = message->audience & ONLOOKERS;
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        const seat_t *held = &match->seats[seat];
        bool is_withheld = message->members && index < held->inherited_messages;
        if ((message->audience & seat_bit(held->slot)) && !is_withheld) audience |= seat_bit(seat);
    }
    return audience;
}

bool messages_share_conversation(const chat_message_t *one, const chat_message_t *other) {
    if (!is_two_players(one->members) || !is_two_players(other->members))
        return one->members == other->members && one->generations == other->generations;
    return (one->author == other->author && one->receiver == other->receiver) ||
           (one->author == other->receiver && one->receiver == other->author);
}

void messages_delete(match_t *match, size_t index) {
    chat_message_t *message = (chat_message_t *)match->chat.messages.data + index;
    message->is_deleted = true;
    match->chat.holds_deleted_text |= message->has_text;
}
