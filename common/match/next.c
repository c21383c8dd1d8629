/* What the server does by itself: bots' turns, reminders, and closing phases. */
#include <string.h>

#include "common/base/message.h"
#include "common/games/bot.h"
#include "common/match/clock.h"
#include "common/match/commands.h"
#include "common/match/gyul_table.h"
#include "common/match/phase.h"
#include "common/match/view.h"

_Static_assert((int)BOT_ENTROPY_SIZE == (int)SEED_SIZE, "a bot's entropy is a derived key");

static bool bot_has_turn(const match_t *match, unsigned seat) {
    if (!match->seats[seat].is_bot || match->phase == PHASE_OPEN || match_is_over(match))
        return false;
    return !match->gyul || (match->phase == PHASE_ROUND && !gyul_table_seat_is_done(match, seat));
}

/* A bot cannot know that the other side no longer holds what it offered. */
static void decline_instead(Hap__V1__Entry *entry, arena_t *arena) {
    Hap__V1__DeclineTradeRequest *decline = MESSAGE_NEW(arena, hap__v1__decline_trade_request);
    decline->round = entry->accept_trade->round;
    decline->offer_id = entry->accept_trade->offer_id;
    entry->command_case = HAP__V1__ENTRY__COMMAND_DECLINE_TRADE;
    entry->decline_trade = decline;
}

/* The bot's command at this time, if it has one that would be accepted. Notes when to ask again. */
static Hap__V1__Entry *ask_bot(match_t *match, unsigned index, int64_t now_ms, arena_t *arena) {
    seat_t *seat = &match->seats[index];
    bot_situation_t situation = {.kind = seat->bot_kind,
                                 .view = view_of_seat(match, index, arena),
                                 .step = seat->bot_steps,
                                 .opened_ms = match->opened_ms,
                                 .now_ms = now_ms};
    seed_t entropy =
        seed_derive(&match->seed, match->phases_opened * MATCH_SEATS_MAX + index, PURPOSE_BOT);
    memcpy(situation.entropy, entropy.bytes, sizeof situation.entropy);
    bot_action_t action = bot_act(arena, &situation);

    Hap__V1__Entry *entry = action.entry;
    seat->wake_ms = !entry && action.wake_ms > now_ms ? action.wake_ms : 0;
    if (!entry) return NULL;
    entry->at_ms = now_ms;
    entry->role = HAP__V1__ROLE__ROLE_BOT;
    entry->seat = index;
    if (!command_would_pass(match, entry, arena)) {
        if (entry->command_case != HAP__V1__ENTRY__COMMAND_ACCEPT_TRADE) return NULL;
        decline_instead(entry, arena);
        if (!command_would_pass(match, entry, arena)) return NULL;
    }
    seat->wake_ms = now_ms;
    /* It may point into the view, and so into the match. */
    return message_copy(arena, &entry->base);
}

/* When the phase closes, or the pause ends. */
static int64_t turn_ms(const match_t *match) {
    if (match->paused_ms) return clock_pause_end_ms(match);
    return phase_is_complete(match) ? match->last_ms : match->deadline_ms;
}

int64_t match_due_ms(match_t *match) {
    if (!match_exists(match) || match_is_over(match)) return 0;
    int64_t due_ms = turn_ms(match);
    int64_t reminder_ms = clock_reminder_ms(match);
    if (reminder_ms && reminder_ms < due_ms) due_ms = reminder_ms;
    for (unsigned i = 0; i < match->seat_count; i++) {
        const seat_t *seat = &match->seats[i];
        if (!bot_has_turn(match, i)) continue;
        if (seat->wake_ms == WAKE_UNKNOWN) {
            arena_t scratch = {0};
            ask_bot(match, i, match->last_ms, &scratch);
            arena_fini(&scratch);
        }
        if (seat->wake_ms && seat->wake_ms < due_ms) due_ms = seat->wake_ms;
    }
    return due_ms;
}

/* Of the bots whose time has come, the one that has waited longest goes first. */
static Hap__V1__Entry *next_bot_entry(match_t *match, int64_t now_ms, arena_t *arena) {
    for (;;) {
        unsigned first = NOBODY;
        for (unsigned i = 0; i < match->seat_count; i++) {
            int64_t wake_ms = match->seats[i].wake_ms;
            if (wake_ms == 0 || wake_ms > now_ms || !bot_has_turn(match, i)) continue;
            if (first == NOBODY || wake_ms < match->seats[first].wake_ms) first = i;
        }
        if (first == NOBODY) return NULL;
        Hap__V1__Entry *entry = ask_bot(match, first, now_ms, arena);
        if (entry) return entry;
    }
}

Hap__V1__Entry *match_next(match_t *match, int64_t now_ms, arena_t *arena) {
    if (!match_exists(match) || match_is_over(match)) return NULL;
    if (now_ms < match->last_ms) now_ms = match->last_ms;
    Hap__V1__Entry *entry = next_bot_entry(match, now_ms, arena);
    if (entry) return entry;

    int64_t reminder_ms = clock_reminder_ms(match);
    bool turns = turn_ms(match) <= now_ms;
    if (!turns && (reminder_ms == 0 || reminder_ms > now_ms)) return NULL;
    entry = entry_new(match, now_ms, arena);
    if (!turns) {
        entry->command_case = HAP__V1__ENTRY__COMMAND_REMINDED;
        entry->reminded = MESSAGE_NEW(arena, hap__v1__reminded);
    } else if (match->paused_ms) {
        entry->command_case = HAP__V1__ENTRY__COMMAND_RESUME_MATCH;
        entry->resume_match = MESSAGE_NEW(arena, hap__v1__resume_match_request);
    } else {
        entry->command_case = HAP__V1__ENTRY__COMMAND_CLOSED;
        entry->closed = MESSAGE_NEW(arena, hap__v1__closed);
    }
    return entry;
}
