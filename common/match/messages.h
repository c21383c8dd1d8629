/* What a match remembers of its chat messages: who wrote each and who got it, but not its text.
 *
 * A message's id is made of its time, its sender and its receivers, which whoever got the message
 * knows already. It counts nothing but that sender's messages to those receivers in the same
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
    audience_t audience; /* Those who got it, by slot. */
    audience_t members;  /* Its conversation, by slot and with the sender; 0 for the table. */
    uint16_t author;     /* A person (see people.h), or 0 for the host and the API key. */
    union {
        uint16_t receiver; /* Between two players: a person. */
        /* Otherwise: the sum of the members' generations, which rises when a seat changes hands. */
        uint16_t generations;
    };
    uint16_t tie; /* How many before it have the same time, `from` and `members`. */
    uint8_t from; /* A slot, or NOBODY for the host and the API key. */
    bool is_by_key : 1;
    bool is_deleted : 1;
    bool has_text : 1; /* The log holds something other than DELETED_TEXT. */
} chat_message_t;

/* Where an entry holds a message's text; NULL if it is no message. */
char **messages_text_in(const entry_t *entry);

/* The messages are in the order of their entries. */
static inline size_t messages_count(const match_t *match) {
    return match->chat.messages.size / sizeof(chat_message_t);
}

static inline const chat_message_t *messages_at(const match_t *match, size_t index) {
    return (const chat_message_t *)match->chat.messages.data + index;
}

/* Notes the message that is being applied. Both sets are by seat. */
const chat_message_t *messages_add(match_t *match, const command_t *command, audience_t members,
                                   audience_t audience);

/* The receiver's slot if it is from one player to another, and otherwise NOBODY. */
unsigned messages_receiver(const chat_message_t *message);

/* The present names of the seats in its conversation, copied into the arena. */
char **messages_members(const match_t *match, const chat_message_t *message, arena_t *arena,
                        size_t *count);

char *messages_id(const chat_message_t *message, arena_t *arena);

/* Finds a message that one viewer can see or, with EVERYBODY, any message. One that they cannot
 * see is refused exactly as one that does not exist. */
MUST_CHECK status_t messages_find(const match_t *match, const char *id, audience_t viewer,
                                  size_t *index, problem_t *problem);

/* Those who can see it now, by seat. A substitute sees no private message of the former player. */
audience_t messages_audience(const match_t *match, size_t index);

/* Whether both were for the table, or both were among the same people. */
bool messages_share_conversation(const chat_message_t *one, const chat_message_t *other);

/* Marks it as deleted. Its text stays in the log until the lobby has rewritten that. */
void messages_delete(match_t *match, size_t index);
