#include "common/match/bots.h"

#include "common/base/message.h"
#include "common/match/commands/admit.h"
#include "common/match/commands/dispatch.h"
#include "common/match/undo.h"
#include "common/match/view.h"

static bool would_pass(const match_t *match, unsigned seat, entry_t *entry, int64_t now_ms,
                       arena_t *arena) {
    if (!entry) return false;
    entry->at_ms = now_ms;
    entry->role = HAP__V1__ROLE__ROLE_BOT;
    entry->seat = seat;
    return match_admit_entry(match, &(command_t){entry, arena}, NULL) == STATUS_OK &&
           match_check(match, &(command_t){entry, arena}, NULL) == STATUS_OK;
}

/* Returns the bot's command, if it has one that would be accepted, and notes when to ask again. */
static entry_t *ask(match_t *match, unsigned index, int64_t now_ms, arena_t *arena) {
    seat_t *seat = &match->seats[index];
    seat->wake_ms = 0;
    if (match->paused_ms || seat->is_frozen) return NULL;
    viewer_t viewer = {HAP__V1__ROLE__ROLE_SEAT, seat->slot, seat->generation};
    bot_situation_t situation = {.kind = seat->bot_kind,
                                 .view = view_whole(match, &viewer, NULL, arena),
                                 .stream = undo_phases_counted(match) * MATCH_SEATS_MAX + index,
                                 .step = seat->bot_steps,
                                 .opened_ms = match->opened_ms,
                                 .now_ms = now_ms};
    bot_move_t move = match->game->bot_move(match, &situation, arena);
    if (!move.entry && move.wake_ms > now_ms) seat->wake_ms = move.wake_ms;

    entry_t *entry = move.entry;
    if (!would_pass(match, index, entry, now_ms, arena)) {
        entry = move.fallback;
        if (!would_pass(match, index, entry, now_ms, arena)) return NULL;
    }
    seat->wake_ms = now_ms;
    /* It may point into the view, and so into the match. */
    return message_copy(arena, &entry->base);
}

int64_t bots_due_ms(match_t *match) {
    int64_t due_ms = 0;
    for (unsigned i = 0; match_is_in_play(match) && i < match->seat_count; i++) {
        const seat_t *seat = &match->seats[i];
        if (!seat->is_bot) continue;
        if (seat->wake_ms == WAKE_UNKNOWN) {
            arena_t scratch = {0};
            ask(match, i, match->now_ms, &scratch);
            arena_fini(&scratch);
        }
        if (seat->wake_ms && (!due_ms || seat->wake_ms < due_ms)) due_ms = seat->wake_ms;
    }
    return due_ms;
}

entry_t *bots_next(match_t *match, int64_t now_ms, arena_t *arena) {
    while (match_is_in_play(match)) {
        unsigned first = NOBODY;
        for (unsigned i = 0; i < match->seat_count; i++) {
            int64_t wake_ms = match->seats[i].wake_ms;
            if (!match->seats[i].is_bot || wake_ms == 0 || wake_ms > now_ms) continue;
            if (first == NOBODY || wake_ms < match->seats[first].wake_ms) first = i;
        }
        if (first == NOBODY) break;
        entry_t *entry = ask(match, first, now_ms, arena);
        if (entry) return entry;
    }
    return NULL;
}
