#include "common/record/replay.h"

#include "common/games/games.h"
#include "common/match/commands/dispatch.h"
#include "common/match/lifetime.h"
#include "common/match/phase.h"
#include "common/match/undo.h"
#include "common/record/format.h"

void replay_open_on(replay_t *replay, match_t *match, size_t entries_before, entries_t entries) {
    *replay = (replay_t){.match = match, .entries = entries, .entries_before = entries_before};
    for (size_t i = 0; i < entries.count && !match_exists(match); i++)
        if (entries.items[i]->command_case == COMMAND(REOPEN_PHASE)) undo_enable(match);
}

void replay_open(replay_t *replay, const char *id, entries_t entries) {
    replay_open_on(replay, match_new(id, all_games), 0, entries);
    replay->owned = replay->match;
    replay->match->keeps_history = true;
}

static bool is_close(const entry_t *entry) {
    return entry->command_case == COMMAND(CLOSED) || entry->command_case == COMMAND(CLOSE_PHASE);
}

static status_t check(const replay_t *replay, command_t *command, problem_t *problem) {
    const match_t *match = replay->match;
    TRY(format_check(match, command, problem));
    if (command->subcall.request)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_ENTRY_UNDECIDED, .field = "decided");
    if (!replay->audits || !is_close(command->entry) || !match->game->record->audit_close)
        return STATUS_OK;
    return match->game->record->audit_close(match, command, problem);
}

/* Says which entry is damaged, by whom and in which phase. */
static status_t locate_damage(replay_t *replay, const entry_t *entry) {
    const match_t *match = replay->match;
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field(&hap__v1__entry__descriptor, entry->command_case);
    bool is_seats =
        (sender_of(entry->role) & (BY_SEAT | BY_BOT)) && entry->seat < match->seat_count;
    const char *name = is_seats ? match->seats[entry->seat].name : "";
    return problem_prefix(
        &replay->problem, STATUS_DATA_LOSS, "entries[%zu] (%s%s%s, in %s) does not replay",
        replay->entries_before + replay->taken, field ? field->name : "nothing",
        *name ? " by " : "", name,
        match->phase ? phase_text(match->phase, match->round, &replay->scratch) : "no phase");
}

bool replay_take(replay_t *replay, entry_t *entry) {
    if (replay->status != STATUS_OK) return false;
    arena_reset(&replay->scratch);
    command_t command = {entry, &replay->scratch};
    replay->status = check(replay, &command, &replay->problem);
    if (replay->status != STATUS_OK) {
        if (replay->status != STATUS_UNAVAILABLE) replay->status = locate_damage(replay, entry);
        return false;
    }
    replay->entry = entry;
    replay->decided = command.entry->decided;
    replay->effects = (effects_t){.arena = &replay->scratch,
                                  .keys = replay->reply_keys,
                                  .wants_reply = replay->reply_keys != NULL,
                                  .wants_events = replay->wants_events};
    match_apply(replay->match, &command, &replay->effects);
    replay->taken++;
    return true;
}

bool replay_next(replay_t *replay) {
    return replay->taken < replay->entries.count &&
           replay_take(replay, replay->entries.items[replay->taken]);
}

bool replay_close_is_undone(const replay_t *replay) {
    if (!replay->effects.closed || !replay->match->undo) return false;
    size_t closes_after = 0;
    for (size_t i = replay->taken; i < replay->entries.count && closes_after < UNDO_DEPTH; i++) {
        const entry_t *entry = replay->entries.items[i];
        closes_after += is_close(entry);
        if (entry->command_case == COMMAND(REOPEN_PHASE) && closes_after-- == 0) return true;
    }
    return false;
}

status_t replay_refuse_unplayed(const phase_t *phase, uint32_t round, uint32_t last,
                                problem_t *problem) {
    return REFUSE(problem, STATUS_FAILED_PRECONDITION,
                  last ? KEY_HISTORY_NOT_PLAYED : KEY_HISTORY_NONE_PLAYED,
                  .phase = PHASE_LABEL(phase, round), .round = last);
}

bool replay_until_closed(replay_t *replay, const phase_t *phase, uint32_t round) {
    uint32_t last = 0;
    while (replay_next(replay)) {
        const match_t *match = replay->match;
        if (!replay->effects.closed || replay_close_is_undone(replay)) continue;
        const phase_t *closed = phase_in_record(replay->effects.closed);
        uint32_t from = replay->effects.closed_round;
        uint32_t to = closed->has_report ? match->reported_round : from;
        if (closed == phase && from <= round && round <= to) return true;
        if (closed == match->game->record->round_phase) last = to;
    }
    if (replay->status == STATUS_OK)
        replay->status = replay_refuse_unplayed(phase, round, last, &replay->problem);
    return false;
}

status_t replay_close(replay_t *replay, problem_t *problem) {
    match_destroy(&replay->owned);
    arena_fini(&replay->scratch);
    if (replay->status != STATUS_OK && problem) *problem = replay->problem;
    return replay->status;
}
