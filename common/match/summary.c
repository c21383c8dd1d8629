#include "common/match/summary.h"

#include "common/games/bot.h"
#include "common/match/clock.h"
#include "common/match/phase.h"
#include "common/match/standings.h"

match_summary_t match_summary(const match_t *match, arena_t *arena) {
    const match_settings_t *settings = &match->settings;
    match_summary_t summary = {
        .id = match->id,
        .game = match->game,
        .phase = phase_name(match->phase),
        .round = match->round,
        .phases_opened = match->phases_opened,
        .paused = match->paused_ms != 0,
        .reminded = match->reminded,
        .created_ms = match->created_ms,
        .opened_ms = match->opened_ms,
        .deadline_ms = clock_deadline_ms(match),
        .creator = text_or_empty(settings->creator),
        .title = text_or_empty(settings->title),
        .pace = settings->correspondence ? "correspondence" : "live",
        .listed = settings->listed,
        .rated = settings->rated && !match->changed_hands && match->seat_count > 1,
        .webhook_url = text_or_empty(settings->webhook_url),
        .webhook_is_discord = settings->webhook_is_discord,
        .seat_count = match->seat_count,
        .seats = ARENA_ARRAY(arena, match_seat_summary_t, match->seat_count),
    };
    for (unsigned i = 0; i < match->seat_count; i++) {
        const seat_t *seat = &match->seats[i];
        summary.seats[i] = (match_seat_summary_t){seat->name, text_or_empty(seat->user_id),
                                                  seat->is_bot ? bot_name(seat->bot_kind) : ""};
        if (seat->name[0] && !seat->user_id) summary.rated = false;
    }
    if (match->phase == PHASE_FINISHED)
        summary.standings = standings_of(match, arena, &summary.n_standings);
    return summary;
}
