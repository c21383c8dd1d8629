#include "common/record/journal.h"

#include <assert.h>

#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/base/wire.h"
#include "hap/internal/v1/stored.pb-c.h"

enum { RECORD_FORMAT_FIELD = 1 };

void journal_fini(journal_t *journal) {
    buffer_fini(&journal->records);
    buffer_fini(&journal->digests);
    *journal = (journal_t){0};
}

size_t journal_size(const journal_t *journal) {
    return journal->records.capacity + journal->digests.capacity;
}

static size_t entry_count(const journal_t *journal) {
    return journal->digests.size / sizeof(digest_t);
}

static void index_entry(journal_t *journal, const Hap__V1__Entry *entry) {
    static const digest_t none;
    bool has_digest = entry->request_digest.len == sizeof(digest_t);
    buffer_append(&journal->digests, has_digest ? entry->request_digest.data : (const void *)&none,
                  sizeof(digest_t));
}

static status_t add_record(journal_t *journal, bytes_t bytes, arena_t *arena, entries_t *entries,
                           problem_t *problem) {
    /* The format is read first, since a later one need not decode as this one does. */
    uint64_t format = wire_find(bytes, RECORD_FORMAT_FIELD).value;
    if (format > RECORD_FORMAT)
        return REFUSE(problem, STATUS_UNAVAILABLE, KEY_LOG_NEWER_FORMAT, .count = format,
                      .max = RECORD_FORMAT);
    const Hap__Internal__V1__Record *record =
        MESSAGE_UNPACK(arena, hap__internal__v1__record, bytes);
    if (!record || format == 0 || record->n_entries == 0)
        return problem_set(problem, STATUS_DATA_LOSS, "the record after entry %zu cannot be read",
                           entry_count(journal));
    buffer_append(&journal->records, bytes.data, bytes.size);
    for (size_t i = 0; i < record->n_entries; i++) {
        index_entry(journal, record->entries[i]);
        entries->items = arena_grow(arena, entries->items, entries->count, sizeof *entries->items);
        entries->items[entries->count++] = record->entries[i];
    }
    journal->unstored_format = record->format;
    journal_keep(journal);
    return STATUS_OK;
}

status_t journal_add_stored(journal_t *journal, const bytes_t *records, size_t count,
                            arena_t *arena, entries_t *entries, problem_t *problem) {
    assert(journal_unstored(journal).size == 0);
    *entries = (entries_t){0};
    for (size_t i = 0; i < count; i++)
        TRY(add_record(journal, records[i], arena, entries, problem));
    return STATUS_OK;
}

/* Messages in a row read as one, in which the last `format` counts. */
void journal_add(journal_t *journal, entry_t *entry, uint32_t format) {
    Hap__Internal__V1__Record piece = HAP__INTERNAL__V1__RECORD__INIT;
    if (format > journal->unstored_format) piece.format = journal->unstored_format = format;
    piece.entries = &entry;
    piece.n_entries = 1;
    message_pack(&piece.base, &journal->records);
    index_entry(journal, entry);
}

bytes_t journal_unstored(const journal_t *journal) {
    size_t size = journal->records.size - journal->stored_size;
    return (bytes_t){size ? journal->records.data + journal->stored_size : NULL, size};
}

void journal_keep(journal_t *journal) {
    journal->stored_size = journal->records.size;
    journal->stored_count = entry_count(journal);
    if (journal->unstored_format > journal->stored_format)
        journal->stored_format = journal->unstored_format;
    journal->unstored_format = 0;
}

void journal_discard(journal_t *journal) {
    journal->unstored_format = 0;
    journal->records.size = journal->stored_size;
    journal->digests.size = journal->stored_count * sizeof(digest_t);
}

entries_t journal_entries(const journal_t *journal, arena_t *arena) {
    if (journal->records.size == 0) return (entries_t){0};
    const Hap__Internal__V1__Record *all =
        MESSAGE_UNPACK(arena, hap__internal__v1__record, buffer_bytes(&journal->records));
    return all ? (entries_t){all->entries, all->n_entries} : (entries_t){0};
}

digest_t digest_of(const keys_t *keys, const Hap__Internal__V1__Caller *caller,
                   const char *request_id, const ProtobufCMessage *request) {
    digest_t digest;
    const uint8_t who[] = {(uint8_t)caller->role, (uint8_t)caller->seat,
                           (uint8_t)caller->generation, (uint8_t)(caller->generation >> 8)};
    const bytes_t sender[] = {
        {who, sizeof who}, text_bytes(caller->user_id), text_bytes(request_id)};
    keys_digest(keys, sender, COUNT_OF(sender), digest.request);

    /* Encoded afresh, as a resend may order its fields differently. */
    buffer_t packed = {0};
    message_pack(request, &packed);
    const bytes_t body[] = {text_bytes(request->descriptor->short_name), buffer_bytes(&packed)};
    uint8_t hash[REQUEST_DIGEST_SIZE];
    keys_digest(keys, body, COUNT_OF(body), hash);
    memcpy(digest.body, hash, sizeof digest.body);
    buffer_fini(&packed);
    return digest;
}

resend_t journal_find(const journal_t *journal, const digest_t *digest, size_t *index) {
    const digest_t *known = (const digest_t *)journal->digests.data;
    for (size_t i = 0, count = entry_count(journal); i < count; i++) {
        if (memcmp(known[i].request, digest->request, sizeof digest->request) != 0) continue;
        *index = i;
        bool is_same = memcmp(known[i].body, digest->body, sizeof digest->body) == 0;
        return is_same ? RESEND_SAME : RESEND_OTHER_BODY;
    }
    return RESEND_NONE;
}
