#include "common/games/gyul/report.h"

#include "common/games/gyul/state.h"
#include "common/games/gyul/view.h"
#include "common/games/standings.h"

/* Such as "Ann, Bob and Cy". */
static char *names_text(const match_t *match, gyul_seats_t seats, arena_t *arena) {
    char *text = "";
    for (; seats; seats &= seats - 1) {
        const char *separator = !*text ? "" : seats & (seats - 1) ? ", " : " and ";
        text = arena_printf(arena, "%s%s%s", text, separator,
                            match->seats[__builtin_ctzll(seats)].name);
    }
    return text;
}

/* How long a correct GYUL took on the player's own clock; UINT32_MAX if there was none. */
static uint32_t gyul_time_ms(const marked_sheet_t *sheet) {
    for (size_t i = 0; i < sheet->mark_count; i++) {
        const mark_t *mark = &sheet->marks[i];
        if (mark->verdict == VERDICT_GYUL || mark->verdict == VERDICT_FIRST_GYUL)
            return mark->after_ms;
    }
    return UINT32_MAX;
}

/* Y13, Y15. Says who got the bonus, and why anybody who was as fast did not. */
static void append_bonus(const match_t *match, const gyul_round_t *round, arena_t *arena,
                         buffer_t *out) {
    uint32_t best_ms = UINT32_MAX - 1;
    if (round->fastest) {
        best_ms = gyul_time_ms(&round->sheets[__builtin_ctzll(round->fastest)]);
        buffer_printf(out, "Fastest correct GYUL: %s, in %u.%03u s\n",
                      names_text(match, round->fastest, arena), best_ms / SECOND_MS,
                      best_ms % SECOND_MS);
    }
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        const marked_sheet_t *sheet = &round->sheets[seat];
        uint32_t time_ms = gyul_time_ms(sheet);
        if (time_ms > best_ms || (round->fastest & seat_bit(seat))) continue;
        buffer_printf(out, "%s took %u.%03u s, but %s, and so gets no bonus.\n",
                      match->seats[seat].name, time_ms / SECOND_MS, time_ms % SECOND_MS,
                      sheet->own->is_replay ? "was replaying a void round" : "has forfeited");
    }
}

void gyul_report(const match_t *match, const char *heading, arena_t *arena, buffer_t *out) {
    const gyul_state_t *state = gyul_state(match);
    const gyul_round_t *round = gyul_reported(match);
    /* A window's test round may be skipped, so its points compare nobody. */
    if (state->clocks && round->number == 0) return;
    const Hap__V1__GyulResult *result = gyul_last_round(match, NOBODY, arena);
    const char *kind = result->round == 0                       ? " (the test, unscored)"
                       : result->round > state->settings.rounds ? " (a tiebreaker)"
                                                                : "";
    buffer_printf(out, "%s%s\n```\n", heading, kind);
    gyul_board_text(&round->board, out);
    buffer_append_text(out, result->n_haps ? "```\nHaps:" : "```\nHaps: none");
    for (size_t i = 0; i < result->n_haps; i++) buffer_printf(out, " %s", result->haps[i]);
    buffer_append_text(out, "\n");
    if (state->clocks) append_bonus(match, round, arena, out);
    buffer_append_text(out, "\nThis round\n");
    standings_text(result->points, result->n_points, out);
}

/* Y10. A live race has none, since the reports of its stored matches must stay as they are. */
const char *gyul_conclusion(const match_t *match, arena_t *arena) {
    const gyul_state_t *state = gyul_state(match);
    if (!state->clocks) return NULL;
    uint32_t tiebreakers = match->reported_round - state->settings.rounds;
    const char *tied = names_text(match, state->players, arena);
    if (!match_is_over(match))
        return arena_printf(arena, "%s are tied, and play tiebreaker %u in a new window.", tied,
                            tiebreakers + 1);
    if (state->absent == seat_bit(match->seat_count) - 1)
        return "Nobody played, so there is no Head of Household.";
    if (state->winner == NOBODY || tiebreakers == 0) return NULL;
    const char *winner = match->seats[state->winner].name;
    if (state->players == seat_bit(state->winner))
        return arena_printf(arena, "%s wins by tiebreaker %u, which adds no points.", winner,
                            tiebreakers);
    return arena_printf(arena,
                        "%s are still tied after %u tiebreakers. %s wins by the seed's draw.", tied,
                        tiebreakers, winner);
}
