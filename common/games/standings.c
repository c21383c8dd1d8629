#include "common/games/standings.h"

#include "common/base/message.h"
#include "common/match/result.h"

Hap__V1__Standing *standing_new(const match_t *match, unsigned seat, double score, arena_t *arena) {
    Hap__V1__Standing *standing = MESSAGE_NEW(arena, hap__v1__standing);
    standing->name = (char *)match->seats[seat].name;
    standing->score = score;
    return standing;
}

static bool is_ahead(const Hap__V1__Standing *one, const Hap__V1__Standing *other) {
    return one->score != other->score ? one->score > other->score
                                      : one->head_of_household > other->head_of_household;
}

void standings_rank(Hap__V1__Standing **standings, size_t count) {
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

void standings_rank_below(Hap__V1__Standing **standings, size_t ahead, size_t count) {
    if (ahead < count) standings_rank(standings + ahead, count - ahead);
    for (size_t i = ahead; i < count; i++) standings[i]->rank += ahead;
}

char *standing_notes(const Hap__V1__Standing *standing, arena_t *arena) {
    const char *forfeit = result_reason_text(standing->forfeit, arena);
    const char *note = !forfeit && standing->did_not_play
                           ? phrase_text(arena, KEY_STANDING_DID_NOT_PLAY, NULL)
                           : forfeit;
    char *notes = note ? arena_printf(arena, " (%s)", note) : "";
    if (!standing->substitute_for[0]) return notes;
    params_t *params = PARAMS(.other_player = standing->substitute_for);
    bool is_renamed = strcmp(standing->name, standing->substitute_for) != 0;
    phrase_key_t key = is_renamed ? KEY_STANDING_SUBSTITUTE : KEY_STANDING_SUBSTITUTE_SAME_NAME;
    return arena_printf(arena, "%s (%s)", notes, phrase_text(arena, key, params));
}

void standings_text(Hap__V1__Standing *const *standings, size_t count, buffer_t *out) {
    arena_t arena = {0};
    for (size_t i = 0; i < count; i++) {
        const Hap__V1__Standing *standing = standings[i];
        buffer_printf(out, "%u. %s: %g", standing->rank, standing->name, standing->score);
        if (standing->tol) buffer_printf(out, ", %u ToL", standing->tol);
        if (standing->tod) buffer_printf(out, ", %u ToD", standing->tod);
        if (standing->moe) buffer_printf(out, ", %u MoE", standing->moe);
        if (standing->head_of_household) buffer_append_text(out, ", Head of Household");
        buffer_printf(out, "%s\n", standing_notes(standing, &arena));
    }
    arena_fini(&arena);
}
