#include "common/record/report.h"

#include <ctype.h>

#include "common/base/markdown.h"
#include "common/games/standings.h"
#include "common/match/phase.h"
#include "common/match/result.h"
#include "common/match/text.h"
#include "common/match/undo.h"

static void report_standings(const match_t *match, arena_t *arena, buffer_t *out) {
    size_t count = 0;
    Hap__V1__Standing **standings = result_standings(match, arena, &count);
    if (count == 0) return;
    buffer_append_text(out, match_is_over(match) ? "\nFinal standings\n" : "\nStandings\n");
    standings_text(standings, count, out);
}

static void report_round(const match_t *match, arena_t *arena, buffer_t *out) {
    char *heading = phase_text(match->reported_phase, match->reported_round, arena);
    if (undo_last_is_redone(match)) heading = arena_printf(arena, "%s, corrected", heading);
    if (match->settings.title)
        heading = arena_printf(arena, "%s: %s", match->settings.title, heading);
    else
        heading[0] = (char)toupper((unsigned char)heading[0]);
    match->game->record->report(match, heading, arena, out);
}

static void report_public(const match_t *match, arena_t *arena, buffer_t *out) {
    size_t start = out->size;
    for (unsigned i = 0; i < phase_reported_count(match); i++) {
        if (out->size > start) buffer_append_text(out, "\n");
        report_round(phase_reported_at(match, i, arena), arena, out);
    }
    report_standings(match, arena, out);
    const game_record_t *record = match->game->record;
    const char *conclusion = record->conclusion ? record->conclusion(match, arena) : NULL;
    if (conclusion) buffer_printf(out, "\n%s\n", conclusion);
}

/* Appends the report, with the names and the title kept as text, and frees it. */
static void move_to_chat(const match_t *match, buffer_t *report, buffer_t *out) {
    char *texts[2 * MATCH_SEATS_MAX + 1] = {text_or_empty(match->settings.title)};
    size_t count = 1;
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        texts[count++] = match->seats[seat].name;
        texts[count++] = result_substitute_for(match, seat);
    }
    markdown_append_report(buffer_text(report), texts, count, out);
    buffer_fini(report);
}

void report_for_chat(const match_t *match, arena_t *arena, buffer_t *out) {
    buffer_t report = {0};
    report_public(match, arena, &report);
    move_to_chat(match, &report, out);
}

void report_early_end(const match_t *match, arena_t *arena, buffer_t *out) {
    buffer_t report = {0};
    buffer_append_text(&report, match->is_won_by_forfeit ? "The match was won by forfeit."
                                                         : "The match was aborted.");
    report_standings(match, arena, &report);
    move_to_chat(match, &report, out);
}

void report_revealed(const match_t *match, arena_t *arena, buffer_t *out) {
    report_public(match, arena, out);
    if (!match->game->record->reveal) return;
    for (unsigned i = 0; i < phase_reported_count(match); i++) {
        const match_t *at = phase_reported_at(match, i, arena);
        buffer_printf(out, "\nSecrets of %s\n",
                      phase_text(at->reported_phase, at->reported_round, arena));
        match->game->record->reveal(at, arena, out);
    }
}
