#include "common/record/export.h"

#include <sodium.h>

#include "common/base/message.h"
#include "common/base/wire.h"
#include "common/match/phase.h"
#include "common/match/result.h"
#include "common/match/text.h"

enum { RESPONSE_RECORD = 1 }; /* The field's number in match.proto. */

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
        for (unsigned i = 0; i < phase_reported_count(match); i++)
            match->game->record->checkpoint(phase_reported_at(match, i, arena), seat, arena,
                                            &submitted, &held);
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

void export_fini(export_t *export) {
    arena_fini(&export->arena);
    buffer_fini(&export->response);
    *export = (export_t){0};
}

size_t export_size(const export_t *export) {
    return arena_size(&export->arena) + export->response.capacity;
}

static Hap__V1__MatchRecord *make_record(export_t *export, const match_t *match) {
    arena_t *arena = &export->arena;
    Hap__V1__MatchRecord *record = MESSAGE_NEW(arena, hap__v1__match_record);
    record->format = match->settings.format;
    record->match_id = (char *)match->id;
    record->seed_hash = text_hash(match->settings.seed, arena);
    record->standings = result_standings(match, arena, &record->n_standings);
    record->checkpoints = export->checkpoints;
    record->n_checkpoints = export->n_checkpoints;
    const game_record_t *hooks = match->game->record;
    if (hooks->edit_export)
        hooks->edit_export(match, export->entries, export->is_shown, export->n_entries, arena);
    for (size_t i = 0; i < export->n_entries; i++)
        if (export->is_shown[i]) ARENA_PUSH(arena, record, entries, export->entries[i]);
    return record;
}

static void sign(export_t *export, const match_t *match, const keys_t *keys) {
    arena_t *arena = &export->arena;
    bytes_t record = message_encode(arena, &make_record(export, match)->base);
    uint8_t signature[SIGNATURE_SIZE];
    keys_sign(keys, record, signature);
    Hap__V1__ExportResponse rest = HAP__V1__EXPORT_RESPONSE__INIT;
    rest.signature = text_hex(signature, sizeof signature, arena);
    rest.server_key = text_hex(keys->export_public, KEY_SIZE, arena);
    if (record.size <= SIGNED_RECORD_BYTES_MAX)
        rest.signed_record = (ProtobufCBinaryData){record.size, (uint8_t *)record.data};

    buffer_t response = {0};
    wire_append_bytes(&response, RESPONSE_RECORD, record);
    message_pack(&rest.base, &response);
    export_fini(export);
    export->response = response;
}

void export_add(export_t *export, const replay_t *replay, const keys_t *keys) {
    if (export->response.size) return;
    arena_t *arena = &export->arena;
    entry_t *entry = message_copy(arena, &replay->entry->base);
    ARENA_PUSH(arena, export, entries, entry);
    ARENA_PUSH(arena, export, is_shown, make_public(entry));
    Hap__V1__Checkpoint *checkpoint = export_checkpoint(replay, arena);
    if (checkpoint) ARENA_PUSH(arena, export, checkpoints, checkpoint);
    /* A phase that is open again loses the checkpoint of its close. */
    if (replay->entry->command_case == COMMAND(REOPEN_PHASE) && replay->match->phase->has_report)
        export->n_checkpoints--;
    if (match_is_over(replay->match)) sign(export, replay->match, keys);
}
