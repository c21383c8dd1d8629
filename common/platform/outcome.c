#include "common/platform/outcome.h"

#include <string.h>

#include "common/platform/player.h"

int summary_seat_of(const match_summary_t *summary, const char *user_id) {
    for (size_t i = 0; i < summary->seat_count; i++) {
        if (strcmp(summary->seats[i].user_id, user_id) == 0) return (int)i;
    }
    return -1;
}

const Hap__V1__Standing *summary_standing_of(const match_summary_t *summary, size_t seat) {
    for (size_t i = 0; i < summary->n_standings; i++) {
        if (strcmp(summary->standings[i]->name, summary->seats[seat].name) == 0)
            return summary->standings[i];
    }
    return NULL;
}

unsigned summary_free_seats(const match_summary_t *summary) {
    unsigned count = 0;
    for (size_t i = 0; i < summary->seat_count; i++) count += !*summary->seats[i].name;
    return count;
}

bool summary_is_open(const match_summary_t *summary) {
    return strcmp(summary->phase, "open") == 0;
}

bool summary_has_result(const match_summary_t *summary) {
    if (!summary->rated || summary->n_standings == 0) return false;
    for (size_t i = 0; i < summary->seat_count; i++) {
        const char *user_id = summary->seats[i].user_id;
        if (!user_is_person(user_id) || summary_seat_of(summary, user_id) != (int)i ||
            !summary_standing_of(summary, i))
            return false;
    }
    return true;
}
