#include "common/record/journal.h"

#include <assert.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/base/wire.h"
#include "hap/internal/v1/stored.pb-c.h"

/* Field numbers in stored.proto and record.proto. */
enum { RECORD_FORMAT_FIELD = 1, RECORD_ENTRIES_FIELD = 2, ENTRY_DIGEST_FIELD = 4 };

/* This many digests are compared one by one sooner than they are put in the hash table. */
enum { UNINDEXED_MAX = 256 };

void journal_fini(journal_t *journal) {
    buffer_fini(&journal->records);
    buffer_fini(&journal->digests);
    free(journal->slots);
    *journal = (journal_t){0};
}

size_t journal_size(const journal_t *journal) {
    return journal->records.capacity + journal->digests.capacity +
           journal->slot_count * sizeof *journal->slots;
}

static size_t entry_count(const journal_t *journal) {
    return journal->digests.size / sizeof(digest_t);
}

static const digest_t NO_DIGEST;

static const digest_t *digest_at(const journal_t *journal, size_t index) {
    return (const digest_t *)journal->digests.data + index;
}

static bool is_same_request(const digest_t *a, const digest_t *b) {
    return memcmp(a->request, b->request, sizeof a->request) == 0;
}

static void add_digest(journal_t *journal, bytes_t digest) {
    const void *data = digest.size == sizeof(digest_t) ? digest.data : (const void *)&NO_DIGEST;
    buffer_use_pool(&journal->digests);
    buffer_append(&journal->digests, data, sizeof(digest_t));
}

/* The slot that holds this request, or else the free one where it belongs. A digest is a keyed
 * hash already, so its first bytes will do. */
static uint32_t *find_slot(const journal_t *journal, const digest_t *digest) {
    uint32_t hash;
    memcpy(&hash, digest->request, sizeof hash);
    for (size_t at = hash;; at++) {
        uint32_t *slot = &journal->slots[at % journal->slot_count];
        if (*slot == 0 || is_same_request(digest_at(journal, *slot - 1), digest)) return slot;
    }
}

static void index_digests(journal_t *journal) {
    if (journal->slot_count < 2 * journal->stored_count) {
        free(journal->slots);
        journal->slot_count = 4 * journal->stored_count;
        journal->slots = memory_new(journal->slot_count * sizeof *journal->slots);
        journal->indexed_count = 0;
    }
    while (journal->indexed_count < journal->stored_count) {
        uint32_t *slot = find_slot(journal, digest_at(journal, journal->indexed_count++));
        if (*slot == 0) *slot = (uint32_t)journal->indexed_count;
    }
}

static status_t refuse_unreadable(size_t entries_before, problem_t *problem) {
    return problem_set(problem, STATUS_DATA_LOSS, "the record after entry %zu cannot be read",
                       entries_before);
}

static bool is_entry(const wire_field_t *field) {
    return field->number == RECORD_ENTRIES_FIELD && field->type == WIRE_LENGTH;
}

/* The number of a command is that of its field in the entry. */
static void note_entry(journal_t *journal, bytes_t entry) {
    bytes_t digest = {0};
    for (wire_field_t field; wire_next(&entry, &field);) {
        if (field.number == ENTRY_DIGEST_FIELD) digest = field.bytes;
        journal->needs_undo |= field.number == COMMAND(REOPEN_PHASE);
    }
    add_digest(journal, digest);
}

status_t journal_add_record(journal_t *journal, bytes_t record, problem_t *problem) {
    assert(journal_unstored(journal).size == 0);
    /* The format is read first, since a later one need not decode as this one does. */
    uint64_t format = wire_find(record, RECORD_FORMAT_FIELD).value;
    if (format > RECORD_FORMAT)
        return REFUSE(problem, STATUS_UNAVAILABLE, KEY_LOG_NEWER_FORMAT, .count = format,
                      .max = RECORD_FORMAT);
    bytes_t rest = record;
    for (wire_field_t field; wire_next(&rest, &field);)
        if (is_entry(&field)) note_entry(journal, field.bytes);
    if (rest.size > 0 || format == 0 || entry_count(journal) == journal->stored_count) {
        journal_discard(journal);
        return refuse_unreadable(journal->stored_count, problem);
    }
    buffer_use_pool(&journal->records);
    buffer_append(&journal->records, record.data, record.size);
    journal->unstored_format = (uint16_t)format;
    journal_keep(journal);
    return STATUS_OK;
}

status_t journal_read(const journal_t *journal, journal_place_t *place, arena_t *arena,
                      entry_t **entry, problem_t *problem) {
    assert(place->count < journal->stored_count);
    bytes_t rest = {journal->records.data + place->offset, journal->stored_size - place->offset};
    wire_field_t field = {0};
    while (wire_next(&rest, &field) && !is_entry(&field)) continue;
    *entry = MESSAGE_UNPACK(arena, hap__v1__entry, field.bytes);
    if (!*entry) return refuse_unreadable(place->count, problem);
    *place = (journal_place_t){journal->stored_size - rest.size, place->count + 1};
    return STATUS_OK;
}

status_t journal_add_stored(journal_t *journal, const bytes_t *records, size_t count,
                            arena_t *arena, entries_t *entries, problem_t *problem) {
    journal_place_t place = journal_stored_end(journal);
    *entries = (entries_t){0};
    for (size_t i = 0; i < count; i++) TRY(journal_add_record(journal, records[i], problem));
    entries->items = ARENA_ARRAY(arena, entry_t *, journal->stored_count - place.count);
    for (; place.count < journal->stored_count; entries->count++)
        TRY(journal_read(journal, &place, arena, &entries->items[entries->count], problem));
    return STATUS_OK;
}

/* Messages in a row read as one, in which the last `format` counts. */
void journal_add(journal_t *journal, entry_t *entry, uint32_t format) {
    Hap__Internal__V1__Record piece = HAP__INTERNAL__V1__RECORD__INIT;
    if (format > journal->unstored_format) piece.format = journal->unstored_format = format;
    piece.entries = &entry;
    piece.n_entries = 1;
    buffer_use_pool(&journal->records);
    message_pack(&piece.base, &journal->records);
    add_digest(journal, (bytes_t){entry->request_digest.data, entry->request_digest.len});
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
    if (journal->stored_count - journal->indexed_count > UNINDEXED_MAX) index_digests(journal);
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
    uint32_t slot = journal->slots ? *find_slot(journal, digest) : 0;
    for (*index = slot ? slot - 1 : journal->indexed_count; *index < entry_count(journal);
         ++*index) {
        const digest_t *known = digest_at(journal, *index);
        if (!is_same_request(known, digest)) continue;
        bool is_same = memcmp(known->body, digest->body, sizeof digest->body) == 0;
        return is_same ? RESEND_SAME : RESEND_OTHER_BODY;
    }
    return RESEND_NONE;
}
