#include "common/match/result.h"

#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/match/people.h"

static const struct {
    char *name;
    phrase_key_t words;
} reasons[] = {
    [STAYS] = {""},
    [EXIT_RESIGNED] = {"resigned", KEY_FORFEIT_RESIGNED},
    [EXIT_CONCEDED] = {"conceded", KEY_FORFEIT_CONCEDED},
    [EXIT_ABSENT] = {"absent", KEY_FORFEIT_ABSENT},
    [EXIT_REPLACED] = {"replaced", KEY_FORFEIT_REPLACED},
    [EXIT_ERASED] = {"erased", KEY_FORFEIT_ERASED},
    [EXIT_FROZEN] = {"frozen", KEY_FORFEIT_FROZEN},
    [EXIT_HOST_CONTROL] = {"host-control", KEY_FORFEIT_HOST_CONTROL},
    [EXIT_SUBSTITUTED] = {"substituted"},
    [EXIT_LEFT] = {"left"},
    [EXIT_REMOVED] = {"removed"},
};

char *result_reason_name(exit_reason_t reason) {
    return reasons[reason].name;
}

char *result_reason_text(const char *name, arena_t *arena) {
    for (size_t i = 0; i < COUNT_OF(reasons); i++)
        if (reasons[i].words && strcmp(reasons[i].name, name) == 0)
            return phrase_text(arena, reasons[i].words, NULL);
    return NULL;
}

void result_forfeit(match_t *match, unsigned seat, exit_reason_t reason) {
    seat_t *held = &match->seats[seat];
    if (match_is_version_1(match) || held->forfeit != STAYS) return;
    held->forfeit = reason;
    held->forfeited_by = held->person;
}

bool result_starter_has_forfeited(const match_t *match, unsigned seat) {
    const seat_t *held = &match->seats[seat];
    return held->forfeit && held->forfeited_by == people_starting_person(match, seat);
}

audience_t result_forfeits(const match_t *match, const entry_t *entry) {
    audience_t seats = entry && entry->host_seat ? seat_bit(entry->host_seat - 1) : 0;
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        if (result_forfeit_of(match, seat)) seats |= seat_bit(seat);
    return seats;
}

bool result_is_last_left(const match_t *match, unsigned seat) {
    audience_t forfeits = result_forfeits(match, NULL);
    return forfeits && !(forfeits & seat_bit(seat)) &&
           __builtin_popcountll(forfeits) == match->seat_count - 1;
}

char *result_substitute_for(const match_t *match, unsigned seat) {
    const former_t *starter = people_starter(match, seat);
    const seat_t *held = &match->seats[seat];
    /* Where a bot plays on for somebody who forfeited, the forfeit says so already. */
    bool is_other = starter && (held->is_bot ? !result_starter_has_forfeited(match, seat)
                                             : starter->person != held->person);
    return is_other && !match_is_version_1(match) ? (char *)starter->name : "";
}

static unsigned seat_of(const match_t *match, const Hap__V1__Standing *line) {
    unsigned seat = 0;
    while (seat + 1 < match->seat_count && strcmp(match->seats[seat].name, line->name) != 0) seat++;
    return seat;
}

/* A match that its own player has aborted has no scores. All who stayed in it share first place. */
static Hap__V1__Standing **level_standings(const match_t *match, arena_t *arena, size_t *count) {
    *count = match->seat_count;
    Hap__V1__Standing **lines = ARENA_ARRAY(arena, Hap__V1__Standing *, *count);
    for (unsigned seat = 0; seat < *count; seat++) {
        lines[seat] = MESSAGE_NEW(arena, hap__v1__standing);
        lines[seat]->name = match->seats[seat].name;
        lines[seat]->rank = 1;
    }
    return lines;
}

/* Moves those who forfeited to the bottom, and closes the gaps in the others' ranks. */
static void put_forfeits_last(Hap__V1__Standing **lines, size_t count) {
    Hap__V1__Standing *last[MATCH_SEATS_MAX];
    size_t stayed = 0;
    uint32_t rank_before = 0;
    for (size_t i = 0; i < count; i++) {
        Hap__V1__Standing *line = lines[i];
        if (line->forfeit[0]) {
            last[i - stayed] = line;
            continue;
        }
        bool is_tied = stayed > 0 && line->rank == rank_before;
        rank_before = line->rank;
        line->rank = is_tied ? lines[stayed - 1]->rank : stayed + 1;
        lines[stayed++] = line;
    }
    for (size_t i = stayed; i < count; i++) {
        lines[i] = last[i - stayed];
        lines[i]->rank = stayed ? stayed + 1 : count; /* If all have left, nobody is first. */
    }
}

Hap__V1__Standing **result_standings(const match_t *match, arena_t *arena, size_t *count) {
    Hap__V1__Standing **lines = result_is_aborted_by_player(match)
                                    ? level_standings(match, arena, count)
                                    : match->game->standings(match, arena, count);
    if (match->former_count == 0 && !result_forfeits(match, NULL)) return lines;
    for (size_t i = 0; i < *count; i++) {
        unsigned seat = seat_of(match, lines[i]);
        lines[i]->forfeit = result_reason_name(result_forfeit_of(match, seat));
        lines[i]->substitute_for = result_substitute_for(match, seat);
    }
    put_forfeits_last(lines, *count);
    return lines;
}

Hap__V1__Standing **result_final_standings(const match_t *match, arena_t *arena, size_t *count) {
    *count = 0;
    return match_is_over(match) ? result_standings(match, arena, count) : NULL;
}

const Hap__V1__Standing *result_standing_of(const match_t *match, unsigned seat, arena_t *arena) {
    size_t count;
    Hap__V1__Standing **standings = result_final_standings(match, arena, &count);
    for (size_t i = 0; i < count; i++)
        if (strcmp(standings[i]->name, match->seats[seat].name) == 0) return standings[i];
    return NULL;
}
