#include "common/match/standings.h"

#include "common/base/message.h"
#include "common/match/gyul_table.h"
#include "common/match/hunt_table.h"

static Hap__V1__Standing *standing_new(const match_t *match, unsigned seat, double score,
                                       arena_t *arena) {
    Hap__V1__Standing *standing = MESSAGE_NEW(arena, hap__v1__standing);
    standing->name = (char *)match->seats[seat].name;
    standing->score = score;
    return standing;
}

static bool is_ahead(const Hap__V1__Standing *one, const Hap__V1__Standing *other) {
    return one->score != other->score ? one->score > other->score
                                      : one->head_of_household > other->head_of_household;
}

/* Sorts, keeping tied players in the order of their seats, and ranks. */
static void rank(Hap__V1__Standing **standings, size_t count) {
    for (size_t sorted = 1; sorted < count; sorted++) {
        Hap__V1__Standing *next = standings[sorted];
        size_t place = sorted;
        for (; place > 0 && is_ahead(next, standings[place - 1]); place--)
            standings[place] = standings[place - 1];
        standings[place] = next;
    }
    for (size_t i = 0; i < count; i++)
        standings[i]->rank =
            i > 0 && !is_ahead(standings[i - 1], standings[i]) ? standings[i - 1]->rank : i + 1;
}

Hap__V1__Standing **standings_of(const match_t *match, arena_t *arena, size_t *count) {
    bool is_finished = match->phase == PHASE_FINISHED;
    bool is_public =
        is_finished || (match->gyul && match->gyul->last.players && match->phase != PHASE_ABORTED);
    *count = is_public ? match->seat_count : 0;
    if (!is_public) return NULL;
    Hap__V1__Standing **standings = ARENA_ARRAY(arena, Hap__V1__Standing *, *count);
    for (unsigned seat = 0; seat < *count; seat++) {
        if (match->gyul) {
            standings[seat] = standing_new(match, seat, match->gyul->totals[seat], arena);
            standings[seat]->head_of_household = is_finished && match->gyul->winner == seat;
            continue;
        }
        const hunt_player_t *player = &match->hunt->game.players[seat];
        standings[seat] = standing_new(match, seat, (double)player->score / POINT_TENTHS, arena);
        standings[seat]->tol = player->tol;
        standings[seat]->tod = player->tod;
        standings[seat]->moe = player->moe;
    }
    rank(standings, *count);
    return standings;
}

Hap__V1__GyulResult *standings_last_round(const match_t *match, unsigned seat, arena_t *arena) {
    const gyul_round_t *round = &match->gyul->last;
    if (!round->players) return NULL;
    Hap__V1__GyulResult *result = MESSAGE_NEW(arena, hap__v1__gyul_result);
    result->round = round->number;
    result->symbols = gyul_board_names(&round->board, arena, &result->n_symbols);
    result->haps = gyul_hap_names(&round->board, 0, arena, &result->n_haps);
    for (unsigned player = 0; player < match->seat_count; player++)
        if (round->players & seat_bit(player))
            ARENA_PUSH(arena, result, points,
                       standing_new(match, player, round->sheets[player].sheet.points, arena));
    rank(result->points, result->n_points);
    if (seat == NOBODY || !(round->players & seat_bit(seat))) return result;
    const marked_sheet_t *sheet = &round->sheets[seat];
    result->missed = gyul_hap_names(&round->board, sheet->sheet.found, arena, &result->n_missed);
    result->verdicts = gyul_table_verdicts(sheet, 0, false, arena, &result->n_verdicts);
    return result;
}

void standings_text(Hap__V1__Standing *const *standings, size_t count, buffer_t *out) {
    for (size_t i = 0; i < count; i++) {
        const Hap__V1__Standing *standing = standings[i];
        buffer_printf(out, "%u. %s: %g", standing->rank, standing->name, standing->score);
        if (standing->tol) buffer_printf(out, ", %u ToL", standing->tol);
        if (standing->tod) buffer_printf(out, ", %u ToD", standing->tod);
        if (standing->moe) buffer_printf(out, ", %u MoE", standing->moe);
        if (standing->head_of_household) buffer_append_text(out, ", Head of Household");
        buffer_append_text(out, "\n");
    }
}
