#include "common/record/history.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/match/access.h"
#include "common/match/cohosts.h"
#include "common/match/lifetime.h"
#include "common/match/messages.h"
#include "common/match/phase.h"
#include "common/match/undo.h"
#include "common/record/report.h"

/* Encoded messages in a row, which are found by their index. */
typedef struct {
    buffer_t bytes;
    buffer_t ends; /* Of size_t. */
} shelf_t;

/* The order of a close's items on the shelf `rounds`. */
enum { ROUND_FOR_ONLOOKERS, ROUND_REVEALED, ROUND_FOR_FIRST_SEAT };

/* Stands for the phase in an item of ListRounds that is a host's adjustment. */
static const phase_t ADJUSTMENT = {.name = "adjustment"};

/* A round that closed with a report, or an adjustment, which is only on the shelf `rounds`. */
typedef struct {
    const phase_t *phase;
    uint32_t round;
    size_t report;  /* On the shelf `reports`. What only one seat may know follows, seat by seat. */
    size_t played;  /* On the shelf `rounds`. */
    size_t secrets; /* On the shelf `secrets`. */
    size_t picture; /* On the shelf `pictures`. */
} close_t;

struct history {
    unsigned parts;
    const keys_t *keys;
    replay_t replay;
    event_log_t events;
    shelf_t replies;     /* By entry. */
    buffer_t closes;     /* Of close_t. */
    buffer_t undo_marks; /* Of size_t: the size of `closes` just before each phase closed. */
    shelf_t reports;
    shelf_t rounds;
    shelf_t secrets;
    shelf_t pictures; /* SVGs, not messages. Empty where there was nothing to see. */
    shelf_t chat;     /* By message. */
    export_t export;
};

static size_t shelf_count(const shelf_t *shelf) {
    return shelf->ends.size / sizeof(size_t);
}

/* NULL stands for an empty message. */
static void shelf_add(shelf_t *shelf, const ProtobufCMessage *message) {
    if (message) message_pack(message, &shelf->bytes);
    buffer_append(&shelf->ends, &shelf->bytes.size, sizeof(size_t));
}

static bytes_t shelf_get(const shelf_t *shelf, size_t index) {
    const size_t *ends = (const size_t *)shelf->ends.data;
    size_t start = index ? ends[index - 1] : 0;
    return (bytes_t){start < ends[index] ? shelf->bytes.data + start : NULL, ends[index] - start};
}

static size_t shelf_size(const shelf_t *shelf) {
    return shelf->bytes.capacity + shelf->ends.capacity;
}

static void shelf_fini(shelf_t *shelf) {
    buffer_fini(&shelf->bytes);
    buffer_fini(&shelf->ends);
}

history_t *history_new(const char *id, unsigned parts, const keys_t *keys) {
    history_t *history = memory_new(sizeof *history);
    history->parts = parts;
    history->keys = keys;
    replay_open(&history->replay, id, (entries_t){0});
    if (parts & HISTORY_UNDO) undo_enable(history->replay.match);
    history->replay.wants_events = parts & HISTORY_EVENTS;
    return history;
}

void history_destroy(history_t **history) {
    history_t *self = *history;
    if (!self) return;
    replay_close(&self->replay, NULL);
    event_log_fini(&self->events);
    shelf_fini(&self->replies);
    buffer_fini(&self->closes);
    buffer_fini(&self->undo_marks);
    shelf_fini(&self->reports);
    shelf_fini(&self->rounds);
    shelf_fini(&self->secrets);
    shelf_fini(&self->pictures);
    shelf_fini(&self->chat);
    export_fini(&self->export);
    free(self);
    *history = NULL;
}

unsigned history_parts(const history_t *history) {
    return history->parts;
}

size_t history_size(const history_t *history) {
    return sizeof *history + match_size(history->replay.match) +
           arena_size(&history->replay.scratch) + event_log_size(&history->events) +
           shelf_size(&history->replies) + history->closes.capacity + history->undo_marks.capacity +
           shelf_size(&history->reports) + shelf_size(&history->rounds) +
           shelf_size(&history->secrets) + shelf_size(&history->pictures) +
           shelf_size(&history->chat) + export_size(&history->export);
}

static void add_report(history_t *history, arena_t *arena) {
    const match_t *match = history->replay.match;
    buffer_t text = {0};
    report_for_chat(match, arena, &text);
    Hap__V1__GetReportResponse public = HAP__V1__GET_REPORT_RESPONSE__INIT;
    public.text = buffer_text(&text);
    shelf_add(&history->reports, &public.base);
    buffer_fini(&text);

    const game_record_t *record = match->game->record;
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        Hap__V1__GetReportResponse own = HAP__V1__GET_REPORT_RESPONSE__INIT;
        if (record->report_for_seat) record->report_for_seat(match, seat, &own, arena);
        shelf_add(&history->reports, &own.base);
    }
}

static void shelve_round(history_t *history, const match_t *match, Hap__V1__PlayedRound round,
                         unsigned seat, arena_t *arena) {
    const game_record_t *record = match->game->record;
    if (record->played_round) record->played_round(match, seat, &round, arena);
    shelf_add(&history->rounds, &round.base);
}

/* Each viewer gets a copy of their own, since their secret lines lie among the public ones. */
static void add_round(history_t *history, const match_t *match, const close_t *close,
                      arena_t *arena) {
    Hap__V1__PlayedRound heading = HAP__V1__PLAYED_ROUND__INIT;
    heading.phase = (char *)close->phase->name;
    heading.round = close->round;
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        ARENA_PUSH(arena, &heading, players, match->seats[seat].name);

    shelve_round(history, match, heading, NOBODY, arena);
    Hap__V1__PlayedRound revealed = heading;
    const game_record_t *record = match->game->record;
    if (record->revealed_round) record->revealed_round(match, &revealed, arena);
    shelf_add(&history->rounds, &revealed.base);
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        shelve_round(history, match, heading, seat, arena);
}

static void add_picture(history_t *history, const match_t *match, arena_t *arena) {
    buffer_t *svgs = &history->pictures.bytes;
    size_t start = svgs->size;
    const game_record_t *record = match->game->record;
    if (record->closed_picture)
        record->closed_picture(match, arena, svgs);
    else if (record->picture(match, arena, svgs, NULL) != STATUS_OK)
        svgs->size = start;
    shelf_add(&history->pictures, NULL);
}

/* Files the match's `reported_round`. */
static void add_reported(history_t *history, const match_t *match, size_t report, arena_t *arena) {
    close_t close = {match->reported_phase,
                     match->reported_round,
                     report,
                     shelf_count(&history->rounds),
                     shelf_count(&history->secrets),
                     shelf_count(&history->pictures)};
    buffer_append(&history->closes, &close, sizeof close);
    if (history->parts & HISTORY_ROUNDS) add_round(history, match, &close, arena);
    if (history->parts & HISTORY_PICTURES) add_picture(history, match, arena);
    if (history->parts & HISTORY_SECRETS) {
        Hap__V1__GetHistoryResponse secrets = HAP__V1__GET_HISTORY_RESPONSE__INIT;
        match->game->record->history(match, &secrets, arena);
        shelf_add(&history->secrets, &secrets.base);
    }
}

/* Rounds that end together share one report. */
static void add_close(history_t *history) {
    const match_t *match = history->replay.match;
    arena_t *arena = &history->replay.scratch;
    size_t report = shelf_count(&history->reports);
    if (history->parts & HISTORY_REPORTS) add_report(history, arena);
    for (unsigned i = 0; i < phase_reported_count(match); i++)
        add_reported(history, phase_reported_at(match, i, arena), report, arena);
}

static void add_adjustment(history_t *history) {
    replay_t *replay = &history->replay;
    close_t item = {&ADJUSTMENT, replay->match->round, .played = shelf_count(&history->rounds)};
    buffer_append(&history->closes, &item, sizeof item);
    if (history->parts & HISTORY_ROUNDS) add_round(history, replay->match, &item, &replay->scratch);
}

/* Forgets the last close and the adjustments since. What the shelves hold of them stays there,
 * where nothing finds it any more. */
static void undo_close(history_t *history) {
    buffer_t *marks = &history->undo_marks;
    marks->size -= sizeof(size_t);
    memcpy(&history->closes.size, marks->data + marks->size, sizeof(size_t));
}

static void add_chat_line(history_t *history, const entry_t *entry) {
    const match_t *match = history->replay.match;
    const chat_message_t *message = messages_at(match, messages_count(match) - 1);
    unsigned to = messages_receiver(message);
    Hap__V1__ChatLine line = HAP__V1__CHAT_LINE__INIT;
    if (to != NOBODY)
        line.to = match->seats[access_slot_seat(match, to)].name;
    else
        line.members = messages_members(match, message, &history->replay.scratch, &line.n_members);
    line.with_host = (message->members & THE_HOST) != 0;
    if (entry->cohost) line.cohost = (char *)cohosts_find(match, entry->cohost)->name;
    line.text = *messages_text_in(entry);
    shelf_add(&history->chat, &line.base);
}

status_t history_add(history_t *history, entry_t *entry, problem_t *problem) {
    replay_t *replay = &history->replay;
    bool may_be_resent = (history->parts & HISTORY_REPLIES) && entry->request_digest.len > 0;
    replay->reply_keys = may_be_resent ? history->keys : NULL;
    if (!replay_take(replay, entry)) {
        if (problem) *problem = replay->problem;
        return replay->status;
    }
    const effects_t *effects = &replay->effects;
    event_log_add(&history->events, replay->match, effects);
    if (history->parts & HISTORY_REPLIES) shelf_add(&history->replies, effects->reply);
    if (effects->closed) buffer_append(&history->undo_marks, &history->closes.size, sizeof(size_t));
    if (effects->closed && effects->closed->has_report) add_close(history);
    if (entry->command_case == COMMAND(REOPEN_PHASE)) undo_close(history);
    if (effects->is_adjustment) add_adjustment(history);
    if ((history->parts & HISTORY_CHAT) && messages_text_in(entry)) add_chat_line(history, entry);
    if (history->parts & HISTORY_EXPORT) export_add(&history->export, replay, history->keys);
    return STATUS_OK;
}

const event_log_t *history_events(const history_t *history) {
    return &history->events;
}

bytes_t history_reply(const history_t *history, size_t index) {
    return shelf_get(&history->replies, index);
}

static const close_t *close_at(const history_t *history, size_t index) {
    return (const close_t *)history->closes.data + index;
}

size_t history_round_count(const history_t *history) {
    return history->closes.size / sizeof(close_t);
}

bytes_t history_round(const history_t *history, size_t index, unsigned seat) {
    const match_t *match = history->replay.match;
    size_t item = seat == NOBODY ? ROUND_FOR_ONLOOKERS : ROUND_FOR_FIRST_SEAT + seat;
    if (seat == EVERY_SEAT || (match_is_over(match) && match->game->record->revealed_round))
        item = ROUND_REVEALED;
    return shelf_get(&history->rounds, close_at(history, index)->played + item);
}

static status_t find_close(const history_t *history, const phase_t *phase, uint32_t round,
                           size_t *index, problem_t *problem) {
    uint32_t last = 0;
    for (*index = 0; *index < history_round_count(history); ++*index) {
        const close_t *close = close_at(history, *index);
        if (close->phase == phase && close->round == round) return STATUS_OK;
        if (close->phase == history->replay.match->game->record->round_phase) last = close->round;
    }
    return replay_refuse_unplayed(phase, round, last, problem);
}

static void append(buffer_t *out, bytes_t bytes) {
    buffer_append(out, bytes.data, bytes.size);
}

status_t history_report(const history_t *history, const phase_t *phase, uint32_t round,
                        unsigned seat, buffer_t *out, problem_t *problem) {
    size_t index;
    TRY(find_close(history, phase, round, &index, problem));
    size_t report = close_at(history, index)->report;
    append(out, shelf_get(&history->reports, report));
    Hap__V1__GetReportResponse named = HAP__V1__GET_REPORT_RESPONSE__INIT;
    named.round = round;
    message_pack(&named.base, out);
    for (unsigned each = 0; each < history->replay.match->seat_count; each++)
        if (seat == each || seat == EVERY_SEAT)
            append(out, shelf_get(&history->reports, report + 1 + each));
    return STATUS_OK;
}

status_t history_secrets(const history_t *history, const phase_t *phase, uint32_t round,
                         buffer_t *out, problem_t *problem) {
    size_t index;
    TRY(find_close(history, phase, round, &index, problem));
    append(out, shelf_get(&history->secrets, close_at(history, index)->secrets));
    return STATUS_OK;
}

static uint32_t latest_round(const history_t *history, const phase_t *phase) {
    uint32_t round = 1;
    for (size_t i = 0; i < history_round_count(history); i++)
        if (close_at(history, i)->phase == phase) round = close_at(history, i)->round;
    return round;
}

status_t history_picture(const history_t *history, const phase_t *phase, uint32_t round,
                         buffer_t *out, problem_t *problem) {
    if (!round && phase->is_numbered && phase != history->replay.match->game->record->round_phase)
        round = latest_round(history, phase);
    size_t index;
    TRY(find_close(history, phase, round, &index, problem));
    bytes_t svg = shelf_get(&history->pictures, close_at(history, index)->picture);
    if (svg.size == 0)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_PICTURE_NO_BOARD_THEN,
                      .phase = PHASE_LABEL(phase, round));
    append(out, svg);
    return STATUS_OK;
}

bytes_t history_chat_line(const history_t *history, size_t index) {
    return shelf_get(&history->chat, index);
}

bytes_t history_export(const history_t *history) {
    return buffer_bytes(&history->export.response);
}
