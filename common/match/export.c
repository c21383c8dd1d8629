#include "common/match/export.h"

#include <sodium.h>
#include <string.h>

#include "common/base/message.h"
#include "common/match/create.h"
#include "common/match/gyul_table.h"
#include "common/match/offers.h"
#include "common/match/phase.h"
#include "common/match/standings.h"
#include "common/match/text.h"

enum { DIGEST_SIZE = 6 }; /* They only locate a difference: the signature is what protects. */

static void append_number(buffer_t *out, int64_t number) {
    buffer_printf(out, "%ld ", (long)number);
}

/* Empties the buffer. */
static char *digest_of(buffer_t *bytes, arena_t *arena) {
    uint8_t hash[crypto_hash_sha256_BYTES];
    buffer_append_text(bytes, ".");
    crypto_hash_sha256(hash, bytes->data, bytes->size);
    bytes->size = 0;
    return text_hex(hash, DIGEST_SIZE, arena);
}

static void append_submitted(const replay_t *replay, unsigned seat, arena_t *arena, buffer_t *out) {
    if (replay->match->gyul) {
        const marked_sheet_t *sheet = &replay->match->gyul->last.sheets[seat];
        for (size_t i = 0; i < sheet->mark_count; i++) append_number(out, sheet->marks[i].answer);
        return;
    }
    Hap__V1__Order *order = replay_submission(replay, seat, arena);
    if (!order) return;
    if (order->attack[0]) append_number(out, replay->submitted.orders[seat].attack);
    order->attack = "";
    message_pack(&order->base, out);
}

static void append_held(const match_t *match, unsigned seat, buffer_t *out) {
    if (match->gyul) {
        append_number(out, match->gyul->last.sheets[seat].sheet.points);
        append_number(out, match->gyul->totals[seat]);
        return;
    }
    const hunt_player_t *player = &match->hunt->game.players[seat];
    append_number(out, player->at);
    append_number(out, player->score);
    append_number(out, player->powers);
    append_number(out, player->tome);
    for (unsigned i = 0; i < CARD_KINDS; i++) append_number(out, player->hand.count[i]);
    for (unsigned i = 1; i <= MOVE_CARD_MAX; i++) append_number(out, player->moves.count[i]);
    for (unsigned i = 0; i < CARDINAL_COUNT; i++) append_number(out, player->cardinals[i]);
}

Hap__V1__Checkpoint *export_checkpoint(const replay_t *replay, arena_t *arena) {
    if (!replay->closed || replay->phase == PHASE_BREAK || replay->phase == PHASE_PREGAME)
        return NULL;
    Hap__V1__Checkpoint *checkpoint = MESSAGE_NEW(arena, hap__v1__checkpoint);
    checkpoint->phase = phase_name(replay->phase);
    checkpoint->round = replay->round;
    buffer_t bytes = {0};
    for (unsigned seat = 0; seat < replay->match->seat_count; seat++) {
        append_submitted(replay, seat, arena, &bytes);
        ARENA_PUSH(arena, checkpoint, submitted, digest_of(&bytes, arena));
        append_held(replay->match, seat, &bytes);
        ARENA_PUSH(arena, checkpoint, held, digest_of(&bytes, arena));
    }
    buffer_fini(&bytes);
    return checkpoint;
}

/* Whether the end of the match reveals this entry (K). An offer waits for its acceptance. */
static bool is_revealed(const Hap__V1__Entry *entry) {
    switch (entry->command_case) {
    case HAP__V1__ENTRY__COMMAND_SEND_CHAT:
        return notation_is_blank(entry->send_chat->to);
    case HAP__V1__ENTRY__COMMAND_SHOW_CARDS:
        return notation_is_blank(entry->show_cards->to);
    case HAP__V1__ENTRY__COMMAND_MUTE:
    case HAP__V1__ENTRY__COMMAND_NOTE_REMATCH:
    case HAP__V1__ENTRY__COMMAND_OFFER_TRADE:
    case HAP__V1__ENTRY__COMMAND_DECLINE_TRADE:
    case HAP__V1__ENTRY__COMMAND_WITHDRAW_TRADE:
        return false;
    default:
        return true;
    }
}

static Hap__V1__Entry *without_identities(const Hap__V1__Entry *entry, arena_t *arena) {
    Hap__V1__Entry *copy = message_copy(arena, &entry->base);
    copy->request_digest = (ProtobufCBinaryData){0};
    copy->user_id = "";
    if (copy->command_case == HAP__V1__ENTRY__COMMAND_REPLACE_PLAYER)
        copy->replace_player->user_id = "";
    if (copy->command_case == HAP__V1__ENTRY__COMMAND_CREATED) {
        Hap__V1__CreateMatchRequest *request = copy->created->request;
        request->webhook = NULL;
        for (size_t i = 0; i < request->n_seats; i++) request->seats[i]->user_id = "";
    }
    return copy;
}

/* What becomes of one entry of the log. */
typedef struct {
    Hap__V1__Entry *exported; /* NULL if it is left out. */
    /* For an offer: */
    uint8_t from, to;
    uint32_t number;
    Hap__V1__AcceptTradeRequest *acceptance;
} fate_t;

static void note_offer(const replay_t *replay, fate_t *fates, arena_t *arena) {
    size_t index = replay->taken - 1;
    const Hap__V1__Entry *entry = replay->log[index];
    if (entry->command_case == HAP__V1__ENTRY__COMMAND_OFFER_TRADE) {
        const hunt_table_t *table = replay->match->hunt;
        const offer_t *offer = &table->offers[table->offer_count - 1];
        fates[index] =
            (fate_t){.from = offer->trade.from, .to = offer->trade.to, .number = offer->number};
    }
    if (entry->command_case != HAP__V1__ENTRY__COMMAND_ACCEPT_TRADE) return;
    word_t id = notation_word(entry->accept_trade->offer_id);
    for (size_t i = replay->first_entry; i < index; i++) {
        if (!fates[i].number ||
            strcmp(offer_id_of(fates[i].from, fates[i].to, fates[i].number).text, id.text) != 0)
            continue;
        fates[i].exported = without_identities(replay->log[i], arena);
        fates[i].acceptance = fates[index].exported->accept_trade;
    }
}

/* The offers that remain are numbered afresh, as a replay of the export will number them. */
static void add_entries(Hap__V1__MatchRecord *record, const fate_t *fates, size_t count,
                        arena_t *arena) {
    uint32_t made[HUNT_PLAYERS_MAX][HUNT_PLAYERS_MAX] = {{0}};
    for (size_t i = 0; i < count; i++) {
        const fate_t *fate = &fates[i];
        if (fate->exported) ARENA_PUSH(arena, record, entries, fate->exported);
        if (fate->acceptance)
            fate->acceptance->offer_id = arena_string(
                arena, offer_id_of(fate->from, fate->to, ++made[fate->from][fate->to]).text);
    }
}

/* Stops at the end of the match, so that later chat does not change the record. */
static status_t fill_record(Hap__V1__MatchRecord *record, replay_t *replay, arena_t *arena,
                            problem_t *problem) {
    fate_t *fates = ARENA_ARRAY(arena, fate_t, replay->count);
    while (replay_has_more(replay) && !match_is_over(replay->match)) {
        const Hap__V1__Entry *entry = replay->log[replay->taken];
        TRY(replay_step(replay, false, problem));
        if (is_revealed(entry))
            fates[replay->taken - 1].exported = without_identities(entry, arena);
        note_offer(replay, fates, arena);
        Hap__V1__Checkpoint *checkpoint = export_checkpoint(replay, arena);
        if (checkpoint) ARENA_PUSH(arena, record, checkpoints, checkpoint);
    }
    add_entries(record, fates, replay->taken, arena);
    return STATUS_OK;
}

status_t read_export(const read_t *read) {
    const match_t *match = read->match;
    arena_t *arena = read->arena;
    if (!match_is_over(match))
        return problem_set(
            read->problem, STATUS_FAILED_PRECONDITION,
            "an export holds the seed and every order, so it opens once the match is over");
    Hap__V1__ExportResponse *reply = read->reply;
    Hap__V1__MatchRecord *record = reply->record = MESSAGE_NEW(arena, hap__v1__match_record);
    record->format = EXPORT_FORMAT;
    record->match_id = (char *)match->id;
    record->seed_hash = create_seed_hash(match->settings.seed, arena);
    record->standings = standings_of(match, arena, &record->n_standings);
    replay_t replay;
    replay_init(&replay, match->id, read->call->log, read->call->log_count);
    status_t status = fill_record(record, &replay, arena, read->problem);
    replay_fini(&replay);
    TRY(status);

    buffer_t packed = {0};
    uint8_t signature[SIGNATURE_SIZE];
    message_pack(&record->base, &packed);
    keys_sign(read->call->keys, buffer_bytes(&packed), signature);
    buffer_fini(&packed);
    reply->signature = text_hex(signature, sizeof signature, arena);
    reply->server_key = text_hex(read->call->keys->export_public, KEY_SIZE, arena);
    return STATUS_OK;
}
