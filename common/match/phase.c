#include "common/match/phase.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "common/match/events.h"
#include "common/match/gyul_table.h"
#include "common/match/hunt_table.h"
#include "common/match/seats.h"

char *phase_name(phase_t phase) {
    static char *const names[PHASE_COUNT] = {"",      "open",  "pregame",  "draft",  "placement",
                                             "break", "round", "finished", "aborted"};
    return names[phase];
}

word_t phase_text(phase_t phase, uint32_t round) {
    static const char *const texts[PHASE_COUNT] = {
        [PHASE_NONE] = "no phase",       [PHASE_OPEN] = "the open phase",
        [PHASE_PREGAME] = "the pregame", [PHASE_DRAFT] = "draft round",
        [PHASE_PLACEMENT] = "placement", [PHASE_BREAK] = "the break for round",
        [PHASE_ROUND] = "round",         [PHASE_FINISHED] = "the end",
        [PHASE_ABORTED] = "the end",
    };
    word_t word;
    if (phase == PHASE_DRAFT || phase == PHASE_BREAK || phase == PHASE_ROUND)
        snprintf(word.text, sizeof word.text, "%s %u", texts[phase], round);
    else
        snprintf(word.text, sizeof word.text, "%s", texts[phase]);
    return word;
}

word_t phase_title(phase_t phase, uint32_t round) {
    word_t word = phase_text(phase, round);
    word.text[0] = (char)toupper((unsigned char)word.text[0]);
    return word;
}

status_t phase_expect(const match_t *match, phase_t phase, uint32_t round, problem_t *problem) {
    if (match->phase == phase && match->round == round) return STATUS_OK;
    if (match->phase == phase && round == 0)
        return problem_set(problem, STATUS_FAILED_PRECONDITION,
                           "round: this is 0 or missing, but the match is in %s; give round %u",
                           phase_text(phase, match->round).text, match->round);
    return problem_set(problem, STATUS_FAILED_PRECONDITION,
                       "this is meant for %s, but the match is in %s (phase \"%s\", round %u)",
                       phase_text(phase, round).text, phase_text(match->phase, match->round).text,
                       phase_name(match->phase), match->round);
}

status_t phase_expect_named(const match_t *match, const char *name, uint32_t round,
                            problem_t *problem) {
    if (notation_is_blank(name))
        return round == 0 ? STATUS_OK : phase_expect(match, match->phase, round, problem);
    word_t word = notation_word(name);
    for (phase_t phase = PHASE_OPEN; phase < PHASE_FINISHED; phase++) {
        if (strcmp(word.text, phase_name(phase)) != 0) continue;
        /* A phase that comes once needs no number to tell it apart. */
        bool is_numbered = phase == PHASE_DRAFT || phase == PHASE_BREAK || phase == PHASE_ROUND;
        return phase_expect(match, phase, is_numbered ? round : 0, problem);
    }
    return problem_set(
        problem, STATUS_INVALID_ARGUMENT,
        "phase: \"%.40s\" is no phase; use open, pregame, draft, placement, break or round", name);
}

static void enter(step_t *step, phase_t phase, uint32_t round) {
    match_t *match = step->match;
    step->effects->is_urgent = true;
    match->phase = phase;
    match->round = round;
    match->phases_opened++;
    match->opened_ms = match->running_ms = step->at_ms;
    match->reminded = false;
    match->host_talk.in_phase = 0;
    for (unsigned i = 0; i < match->seat_count; i++) {
        seat_t *seat = &match->seats[i];
        seat->submitted = seat->ready = false;
        seat->actions = seat->bot_steps = seat->talk.in_phase = 0;
        seat->wake_ms = WAKE_UNKNOWN;
    }
    if (match->hunt) hunt_table_clear(match->hunt);
}

void phase_open(step_t *step, phase_t phase, uint32_t round) {
    match_t *match = step->match;
    /* Links take time to hand out, and nobody should be played at random meanwhile. */
    bool waits =
        match->phase == PHASE_NONE && match->settings.waits_for_claims && seats_unclaimed(match);
    enter(step, phase, round);
    uint32_t seconds = match->settings.seconds[waits ? PHASE_OPEN : phase];
    match->deadline_ms = step->at_ms + (int64_t)seconds * SECOND_MS;
    if (match->paused_ms) match->paused_ms = step->at_ms;
    event_tell(step, EVERYBODY, "phase", NOBODY,
               phase == PHASE_OPEN
                   ? "Seats are open."
                   : EVENT_TEXT(step, "%s begins.", phase_title(phase, round).text));
}

void phase_end_match(step_t *step, phase_t phase, const char *text) {
    enter(step, phase, step->match->round);
    step->match->deadline_ms = step->match->paused_ms = 0;
    event_tell(step, EVERYBODY, "phase", NOBODY, text);
}

bool phase_seat_is_ready(const match_t *match, unsigned seat) {
    if (match->phase == PHASE_OPEN || match_is_over(match)) return false;
    if (match->gyul && match->phase == PHASE_ROUND) return gyul_table_seat_is_done(match, seat);
    if (match->gyul && !gyul_table_plays(match, seat)) return true;
    if (match->seats[seat].ready || match->seats[seat].is_bot) return true;
    return match->phase == PHASE_DRAFT && hunt_picks_owed(&match->hunt->game, seat) == 0;
}

bool phase_shows_progress(const match_t *match) {
    return match->phase != PHASE_DRAFT && !(match->gyul && match->phase == PHASE_ROUND);
}

bool phase_is_complete(const match_t *match) {
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        if (!phase_seat_is_ready(match, seat)) return false;
    return true;
}

bool phase_ready_after(const step_t *step, bool wait) {
    const match_t *match = step->match;
    return !wait && (!match->settings.correspondence || match->seats[step->seat].ready);
}

void phase_set_progress(step_t *step, bool submitted, bool ready, const char *kind,
                        const char *text) {
    match_t *match = step->match;
    seat_t *seat = &match->seats[step->seat];
    bool was_submitted = seat->submitted;
    bool was_ready = phase_seat_is_ready(match, step->seat);
    seat->submitted = submitted;
    seat->ready = ready;
    bool is_ready = phase_seat_is_ready(match, step->seat);

    if (!phase_shows_progress(match) || (submitted == was_submitted && is_ready == was_ready))
        event_tell(step, seat_bit(step->seat), kind, step->seat, text);
    else if (submitted && !was_submitted)
        event_tell(step, EVERYBODY, "submitted", step->seat, "has submitted.");
    else if (was_submitted && !submitted)
        event_tell(step, EVERYBODY, "withdrawn", step->seat, "has withdrawn their order.");
    else if (is_ready)
        event_tell(step, EVERYBODY, "ready", step->seat, "is ready.");
    else
        event_tell(step, EVERYBODY, "waiting", step->seat, "is not ready yet.");
}

status_t apply_set_ready(step_t *step) {
    const Hap__V1__SetReadyRequest *request = step->entry->set_ready;
    match_t *match = step->match;
    TRY(phase_expect_named(match, request->phase, request->round, step->problem));
    if (match->phase == PHASE_OPEN)
        return problem_set(step->problem, STATUS_FAILED_PRECONDITION,
                           "the match has not started; it starts when its seats are filled, or "
                           "when the host starts it");
    if (match->gyul && match->phase == PHASE_ROUND)
        return problem_set(step->problem, STATUS_FAILED_PRECONDITION,
                           "a Gyul! Hap! round ends with its time, or when everybody has a correct "
                           "GYUL; say ready in a break");
    const seat_t *seat = &match->seats[step->seat];
    if (seat->ready != request->wait) return STATUS_OK;
    if (request->wait)
        phase_set_progress(step, seat->submitted, false, "waiting", "is not ready yet.");
    else
        phase_set_progress(step, seat->submitted, true, "ready", "is ready.");
    return STATUS_OK;
}

static status_t close_phase(step_t *step, bool by_host) {
    match_t *match = step->match;
    if (match->hunt) TRY(hunt_table_play(step));
    if (by_host)
        event_tell(
            step, EVERYBODY, "closed", NOBODY,
            EVENT_TEXT(step, "The host closed %s.", phase_text(match->phase, match->round).text));
    match->phases_played++;
    if (match->hunt)
        hunt_table_advance(step);
    else
        gyul_table_close(step);
    return STATUS_OK;
}

status_t apply_closed(step_t *step) {
    match_t *match = step->match;
    if (match->paused_ms)
        return problem_set(step->problem, STATUS_FAILED_PRECONDITION,
                           "a phase does not close while the match is paused");
    if (!phase_is_complete(match)) {
        if (step->at_ms < match->deadline_ms)
            return problem_set(step->problem, STATUS_FAILED_PRECONDITION,
                               "%s closes at its deadline, or once everybody is ready",
                               phase_text(match->phase, match->round).text);
        step->effects->not_before_ms = match->deadline_ms;
    }
    if (match->phase != PHASE_OPEN) return close_phase(step, false);
    seats_expire(step);
    return STATUS_OK;
}

status_t apply_close_phase(step_t *step) {
    const Hap__V1__ClosePhaseRequest *request = step->entry->close_phase;
    match_t *match = step->match;
    if (notation_is_blank(request->phase))
        return problem_set(step->problem, STATUS_INVALID_ARGUMENT,
                           "phase: name the phase to close; it is now \"%s\", round %u",
                           phase_name(match->phase), match->round);
    TRY(phase_expect_named(match, request->phase, request->round, step->problem));
    if (match->gyul && match->paused_ms)
        return problem_set(step->problem, STATUS_FAILED_PRECONDITION,
                           "a round cannot open while the match is paused; resume it first");
    TRY(match->phase == PHASE_OPEN ? seats_start_early(step, match->settings.fill)
                                   : close_phase(step, true));

    Hap__V1__ClosePhaseResponse *reply = step->reply;
    if (reply) {
        reply->phase = phase_name(match->phase);
        reply->round = match->round;
    }
    return STATUS_OK;
}
