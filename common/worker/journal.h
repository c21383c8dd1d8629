/* A match's log in a worker's memory: the stored records, then the record that is being made. */
#pragma once

#include "common/match/match.h"

enum { RECORD_FORMAT = 1 };

/* What an entry keeps of its request, to know a resend by. */
typedef struct {
    uint8_t request[REQUEST_DIGEST_SIZE]; /* Of the caller and the request id. */
    uint8_t body[4];
} digest_t;

/* A zeroed journal is empty and ready. */
typedef struct {
    buffer_t records;
    buffer_t digests; /* One digest_t for each entry; zeros where the entry has none. */
    size_t stored_size;
    size_t stored_count;
    int64_t last_ms; /* No entry is later than this. */
} journal_t;

typedef struct {
    Hap__V1__Entry **items;
    size_t count;
} entries_t;

void journal_fini(journal_t *journal);

/* The heap bytes that it holds. */
size_t journal_size(const journal_t *journal);

/* Adds a record that came from the store, and gives its entries. STATUS_DATA_LOSS if it is no
 * record; STATUS_UNAVAILABLE if a later release wrote it. */
MUST_CHECK status_t journal_add_stored(journal_t *journal, bytes_t record, arena_t *arena,
                                       entries_t *entries, problem_t *problem);

/* Adds an entry to the record that is being made. */
void journal_add(journal_t *journal, Hap__V1__Entry *entry);

/* That record; empty if nothing was added. */
bytes_t journal_unstored(const journal_t *journal);

/* That record has been stored, or never will be. */
void journal_keep(journal_t *journal);
void journal_discard(journal_t *journal);

/* Every entry, stored or not. */
entries_t journal_entries(const journal_t *journal, arena_t *arena);

digest_t digest_of(const keys_t *keys, const Hap__Internal__V1__Caller *caller,
                   const char *request_id, const ProtobufCMessage *request);

typedef enum { RESEND_NONE, RESEND_SAME, RESEND_OTHER_BODY } resend_t;

/* Whether the request is in the log already, and if so as which entry. */
resend_t journal_find(const journal_t *journal, const digest_t *digest, size_t *index);
