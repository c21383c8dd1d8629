/* A match's log in memory, encoded: the stored records, and then the record that is being made. */
#pragma once

#include "common/base/format.h"
#include "common/record/replay.h"

/* What an entry keeps of its request, by which a resend is known. */
typedef struct {
    uint8_t request[REQUEST_DIGEST_SIZE]; /* Of the caller and the request id. */
    uint8_t body[4];
} digest_t;

/* A zeroed journal is empty and ready. */
typedef struct {
    buffer_t records;
    buffer_t digests; /* One digest_t for each entry; zeros where the entry has none. */
    /* A hash table of the first `indexed_count` digests. A slot holds an entry's index plus 1. */
    uint32_t *slots;
    size_t slot_count;
    size_t indexed_count;
    size_t stored_size;
    size_t stored_count;
    uint32_t stored_format;   /* The newest among the stored records. */
    uint16_t unstored_format; /* Of the record that is being made; 0 if there is none. */
    bool needs_undo; /* It holds a ReopenPhase, or is to get one. See common/match/undo.h. */
} journal_t;

void journal_fini(journal_t *journal);

/* The heap bytes that it holds. */
size_t journal_size(const journal_t *journal);

/* Adds a record that came from the store, without decoding its entries. No record may be in the
 * making. DATA_LOSS if it is no record, and UNAVAILABLE if its format is a later release's. */
MUST_CHECK status_t journal_add_record(journal_t *journal, bytes_t record, problem_t *problem);

/* A place between two entries. A zeroed one is the start. */
typedef struct {
    size_t offset;
    size_t count; /* Of the entries before it. */
} journal_place_t;

static inline journal_place_t journal_stored_end(const journal_t *journal) {
    return (journal_place_t){journal->stored_size, journal->stored_count};
}

/* Decodes the stored entry at `place`, and moves past it. DATA_LOSS if it cannot be decoded. */
MUST_CHECK status_t journal_read(const journal_t *journal, journal_place_t *place, arena_t *arena,
                                 entry_t **entry, problem_t *problem);

/* Both at once: adds records, and gives their entries. */
MUST_CHECK status_t journal_add_stored(journal_t *journal, const bytes_t *records, size_t count,
                                       arena_t *arena, entries_t *entries, problem_t *problem);

/* Adds an entry to the record that is being made, which will have at least this format. */
void journal_add(journal_t *journal, entry_t *entry, uint32_t format);

/* That record; empty if nothing was added. */
bytes_t journal_unstored(const journal_t *journal);

/* That record has been stored, or never will be. */
void journal_keep(journal_t *journal);
void journal_discard(journal_t *journal);

/* Decodes every entry, stored or not. A journal that cannot be decoded gives none. */
entries_t journal_entries(const journal_t *journal, arena_t *arena);

digest_t digest_of(const keys_t *keys, const Hap__Internal__V1__Caller *caller,
                   const char *request_id, const ProtobufCMessage *request);

typedef enum { RESEND_NONE, RESEND_SAME, RESEND_OTHER_BODY } resend_t;

/* Whether the request is in the log already, and if so as which entry. */
resend_t journal_find(const journal_t *journal, const digest_t *digest, size_t *index);
