/* What a match remembers of its chat messages: who wrote each and who got it, but not its text.
 *
 * A message's id is made of its time, its sender and its receiver, which whoever got the message
 * knows already. It counts nothing but that sender's messages to that receiver in the same
 * millisecond, so it tells nothing of other talk, and editing the log's texts does not change it.
 * Reports and deletions store ids, so their form must never change.
 */
#pragma once

#include "common/match/match.h"

/* What the log holds in place of a deleted text. It is not empty, since release 0.1.0 would refuse
 * an export that has an empty message. */
#define DELETED_TEXT "(deleted)"

typedef struct {
    int64_t at_ms;
    audience_t audience; /* By slot. */
    uint16_t author;     /* A person (see people.h), or 0 for the host and the API key. */
    uint16_t receiver;   /* A person, or 0 for the table. */
    uint16_t tie;        /* How many before it have the same time, `from` and `to`. */
    uint8_t from;        /* A slot, or NOBODY for the host and the API key. */
    uint8_t to;          /* A slot, or NOBODY for the table. */
    bool is_by_key;
    bool is_deleted;
    bool has_text; /* The log holds something other than DELETED_TEXT. */
} chat_message_t;

/* The message of an index belongs to the log's SendChat entry of that index. */
static inline size_t messages_count(const match_t *match) {
    return match->chat.messages.size / sizeof(chat_message_t);
}

static inline const chat_message_t *messages_at(const match_t *match, size_t index) {
    return (const chat_message_t *)match->chat.messages.data + index;
}

/* Notes the SendChat that is being applied. `to` is a seat or NOBODY, and `audience` is by seat. */
const chat_message_t *messages_add(match_t *match, const command_t *command, unsigned to,
                                   audience_t audience);

char *messages_id(const chat_message_t *message, arena_t *arena);

/* Finds a message that a seat's player can see or, with NOBODY, any message. One that they cannot
 * see is refused exactly as one that does not exist. */
MUST_CHECK status_t messages_find(const match_t *match, const char *id, unsigned seat,
                                  size_t *index, problem_t *problem);

/* Those who can see it now, by seat. A substitute sees no private message of the former player. */
audience_t messages_audience(const match_t *match, size_t index);

/* Whether both were for the table, or both were between the same two people. */
bool messages_share_conversation(const chat_message_t *one, const chat_message_t *other);

/* Marks it as deleted. Its text stays in the log until the lobby has rewritten that. */
void messages_delete(match_t *match, size_t index);
