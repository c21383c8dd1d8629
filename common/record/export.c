#include "common/record/export.h"

#include <sodium.h>

#include "common/base/message.h"
#include "common/match/text.h"

/* A checkpoint only locates a difference. The signature is what protects the record. */
enum { DIGEST_SIZE = 6 };

/* Empties the buffer. */
static char *digest_of(buffer_t *bytes, arena_t *arena) {
    uint8_t hash[crypto_hash_sha256_BYTES];
    buffer_append_text(bytes, ".");
    crypto_hash_sha256(hash, bytes->data, bytes->size);
    bytes->size = 0;
    return text_hex(hash, DIGEST_SIZE, arena);
}

Hap__V1__Checkpoint *export_checkpoint(const replay_t *replay, arena_t *arena) {
    const match_t *match = replay->match;
    const phase_t *closed = replay->effects.closed;
    if (!closed || !closed->has_report) return NULL;
    Hap__V1__Checkpoint *checkpoint = MESSAGE_NEW(arena, hap__v1__checkpoint);
    checkpoint->phase = (char *)closed->name;
    checkpoint->round = replay->effects.closed_round;
    buffer_t submitted = {0};
    buffer_t held = {0};
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        match->game->record->checkpoint(match, seat, arena, &submitted, &held);
        ARENA_PUSH(arena, checkpoint, submitted, digest_of(&submitted, arena));
        ARENA_PUSH(arena, checkpoint, held, digest_of(&held, arena));
    }
    buffer_fini(&submitted);
    buffer_fini(&held);
    return checkpoint;
}

/* Clears a value that is never exported, and notes in `context` whether a player is named. */
static void hide_value(void *context, const ProtobufCFieldDescriptor *field, Hap__V1__Holds holds,
                       void *value) {
    if (holds == HAP__V1__HOLDS__HOLDS_PLAYER_NAME) {
        *(bool *)context |= !notation_is_blank(*(char **)value);
    } else if (holds == HAP__V1__HOLDS__HOLDS_CHAT || holds == HAP__V1__HOLDS__HOLDS_WRITING) {
        return;
    } else if (field->type == PROTOBUF_C_TYPE_BYTES) {
        *(ProtobufCBinaryData *)value = (ProtobufCBinaryData){0};
    } else {
        *(const void **)value = field->type == PROTOBUF_C_TYPE_STRING ? "" : NULL;
    }
}

/* Takes the secrets out of a copy of an entry, and says whether an export shows the rest. */
static bool make_public(entry_t *entry) {
    bool is_addressed = false;
    marked_values_each(&entry->base, hide_value, &is_addressed);
    Hap__V1__Visibility visibility = method_of_command(entry->command_case)->visibility;
    return visibility == HAP__V1__VISIBILITY__VISIBILITY_PUBLIC ||
           (visibility == HAP__V1__VISIBILITY__VISIBILITY_UNLESS_ADDRESSED && !is_addressed);
}

/* It stops at the end of the match, so that later chat does not change the record. */
static void fill_record(Hap__V1__MatchRecord *record, replay_t *replay, arena_t *arena) {
    entry_t **entries = ARENA_ARRAY(arena, entry_t *, replay->entries.count);
    bool *is_shown = ARENA_ARRAY(arena, bool, replay->entries.count);
    while (!match_is_over(replay->match)) {
        if (!replay_next(replay)) return;
        entries[replay->taken - 1] = message_copy(arena, &replay->entry->base);
        is_shown[replay->taken - 1] = make_public(entries[replay->taken - 1]);
        Hap__V1__Checkpoint *checkpoint = export_checkpoint(replay, arena);
        if (checkpoint) ARENA_PUSH(arena, record, checkpoints, checkpoint);
    }
    const game_record_t *hooks = replay->match->game->record;
    if (hooks->edit_export)
        hooks->edit_export(replay->match, entries, is_shown, replay->taken, arena);
    for (size_t i = 0; i < replay->taken; i++)
        if (is_shown[i]) ARENA_PUSH(arena, record, entries, entries[i]);
}

status_t export_read(const read_t *read, replay_t *replay, problem_t *problem) {
    const match_t *match = read->match;
    arena_t *arena = read->arena;
    if (!match_is_over(match))
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_EXPORT_NOT_OVER);
    Hap__V1__ExportResponse *reply = read->reply;
    Hap__V1__MatchRecord *record = reply->record = MESSAGE_NEW(arena, hap__v1__match_record);
    record->format = match->settings.format;
    record->match_id = (char *)match->id;
    record->seed_hash = text_hash(match->settings.seed, arena);
    record->standings = match->game->standings(match, arena, &record->n_standings);
    fill_record(record, replay, arena);

    bytes_t packed = message_encode(arena, &record->base);
    uint8_t signature[SIGNATURE_SIZE];
    keys_sign(read->call->keys, packed, signature);
    reply->signature = text_hex(signature, sizeof signature, arena);
    reply->server_key = text_hex(read->call->keys->export_public, KEY_SIZE, arena);
    if (packed.size <= SIGNED_RECORD_BYTES_MAX)
        reply->signed_record = (ProtobufCBinaryData){packed.size, (uint8_t *)packed.data};
    return STATUS_OK;
}
