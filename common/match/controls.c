#include "common/match/controls.h"

#include "common/auth/user.h"
#include "common/match/events.h"
#include "common/match/limits.h"
#include "common/match/people.h"
#include "common/match/rating.h"

/* Whether the host is a user, with a rating to win or to give away if the match is rated. */
static bool is_hosted_by_user(const match_t *match) {
    const char *creator = match->settings.creator;
    return !match_is_version_1(match) && creator &&
           (user_is_person(creator) || user_is_erased(creator));
}

static bool is_by_user_in_play(const match_t *match, const entry_t *entry) {
    return entry->role == HAP__V1__ROLE__ROLE_HOST && match_is_in_play(match) &&
           is_hosted_by_user(match);
}

/* That either swaps an unused link, which harms nobody, or unrates the match by itself. */
static bool gives_new_link(const entry_t *entry) {
    return entry->command_case == COMMAND(REPLACE_PLAYER) &&
           notation_is_blank(entry->replace_player->bot);
}

static bool is_delay(const entry_t *entry) {
    return entry->command_case == COMMAND(PAUSE_MATCH) ||
           entry->command_case == COMMAND(EXTEND_PHASE) ||
           entry->command_case == COMMAND(SET_DEADLINE) ||
           entry->command_case == COMMAND(SET_CLOCK_RULES);
}

status_t controls_admit(const match_t *match, command_t *command, problem_t *problem) {
    entry_t *entry = command->entry;
    if (!is_by_user_in_play(match, entry) || match->unrated != RATED) return STATUS_OK;
    unsigned seat = people_starting_seat(match, match->settings.creator);
    if (seat == NOBODY) return STATUS_OK;
    entry->host_seat = seat + 1;
    if (!is_delay(entry) || match->playing_host_delays < PLAYING_HOST_DELAYS_MAX) return STATUS_OK;
    return REFUSE(problem, STATUS_RESOURCE_EXHAUSTED, KEY_QUOTA_DELAYS,
                  .max = PLAYING_HOST_DELAYS_MAX);
}

status_t controls_check(const match_t *match, const command_t *command, problem_t *problem) {
    uint32_t seat = command->entry->host_seat;
    bool is_control = command->handler->flags & COMMAND_CONTROL;
    if (seat == 0 || (is_control && seat <= match->seat_count && match_is_in_play(match)))
        return STATUS_OK;
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_ENTRY_UNDECIDED, .field = "hostSeat");
}

void controls_apply(match_t *match, const command_t *command, effects_t *effects) {
    const entry_t *entry = command->entry;
    if (!entry->host_seat) {
        if (!is_by_user_in_play(match, entry)) return;
        if (match->unrated == RATED)
            rating_cancel(match, UNRATED_HOST_CONTROL);
        else if (!gives_new_link(entry))
            match->had_free_control = true;
        return;
    }
    unsigned seat = entry->host_seat - 1;
    effects->is_by_playing_host = true;
    match->has_acted = true;
    match->playing_host_delays += is_delay(entry);
    if (match->seats[seat].forfeit == EXIT_HOST_CONTROL) return;
    match->seats[seat].forfeit = EXIT_HOST_CONTROL;
    match->seats[seat].forfeited_by = people_starting_person(match, seat);
    EVENT(match, effects, EVERYBODY, "forfeit", seat, KEY_EVENT_HOST_FORFEITS);
}

phrases_t controls_warnings(const match_t *match, bool is_cohost, arena_t *arena) {
    phrases_t warnings = {.arena = arena};
    if (!match_is_in_play(match) || !is_hosted_by_user(match)) return warnings;
    if (rating_awaits_claims(match)) PHRASES_ADD(&warnings, KEY_WARNING_CONTROL_PREVENTS_RATING);
    if (match->unrated != RATED) return warnings;
    unsigned seat = people_starting_seat(match, match->settings.creator);
    if (seat == NOBODY)
        PHRASES_ADD(&warnings, KEY_WARNING_CONTROL_UNRATES);
    else if (match->seats[seat].forfeit != EXIT_HOST_CONTROL)
        PHRASES_ADD(&warnings,
                    is_cohost ? KEY_WARNING_CONTROL_FORFEITS_HOST : KEY_WARNING_CONTROL_FORFEITS);
    return warnings;
}
