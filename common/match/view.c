#include "common/match/view.h"

#include "common/base/message.h"
#include "common/match/access.h"
#include "common/match/blocks.h"
#include "common/match/clock.h"
#include "common/match/clock_rules.h"
#include "common/match/cohosts.h"
#include "common/match/controls.h"
#include "common/match/events.h"
#include "common/match/people.h"
#include "common/match/phase.h"
#include "common/match/rating.h"
#include "common/match/result.h"
#include "common/match/seats.h"
#include "common/match/talk.h"
#include "common/match/text.h"

static Hap__V1__Settings *settings_message(const match_t *match, const keys_t *keys,
                                           arena_t *arena) {
    const match_settings_t *settings = &match->settings;
    Hap__V1__Settings *message = MESSAGE_NEW(arena, hap__v1__settings);
    message->title = text_or_empty(settings->title);
    message->pace = match_pace(match);
    message->phase_lengths = arena_copy(arena, &settings->lengths, sizeof settings->lengths);
    message->replace_after_missed = settings->replace_after_missed;
    message->seed_hash = text_hash(settings->seed, arena);
    message->seed_chosen = settings->seed_chosen;
    message->corrected = match->is_corrected;
    message->no_host = !match_has_host(match);
    message->rated = match->unrated == RATED;
    message->unrated_reason = rating_reason_name(match->unrated);
    message->listed = settings->listed;
    if (settings->host_sees_all) message->host_sees = "all";
    message->starts_at = timestamp_new(arena, settings->starts_ms);
    message->schedule = clock_rules_schedule(match, arena);
    message->no_early_close = !clock_rules_close_early(match);
    message->extensions = clock_rules_extensions(match);
    if (settings->chat != CHAT_ON) message->chat = talk_level_name(settings->chat);
    message->rules_version = settings->rules_version;
    if (keys) message->server_key = text_hex(keys->export_public, KEY_SIZE, arena);
    if (match->game->variant) message->variant = match->game->variant(match);
    match->game->settings_view(match, message, arena);
    return message;
}

uint32_t view_settings_version(const match_t *match) {
    uint32_t clock_changes = match->clock_rules ? match->clock_rules->changes : 0;
    return clock_changes << 16 | (uint32_t)match->is_corrected << 8 | match->unrated;
}

static Hap__V1__Seat *seat_message(const match_t *match, unsigned index, arena_t *arena) {
    const seat_t *seat = &match->seats[index];
    Hap__V1__Seat *message = MESSAGE_NEW(arena, hap__v1__seat);
    message->name = (char *)seat->name;
    if (seat->is_bot) message->bot = seats_bot_name(seat->bot_kind);
    if (!match->phase->hides_progress) {
        message->submitted = seat->submitted;
        message->ready = phase_seat_is_ready(match, index);
    }
    message->unclaimed = seat->unclaimed;
    message->extensions_left = clock_rules_extensions_left(match, index);
    message->extension_used = seat->extensions_used > 0 && message->extensions_left == 0;
    message->forfeit = result_reason_name(result_forfeit_of(match, index));
    message->frozen = seat->is_frozen;
    message->substitute_for = result_substitute_for(match, index);
    return message;
}

Hap__V1__View *view_public(const match_t *match, arena_t *arena) {
    Hap__V1__View *view = MESSAGE_NEW(arena, hap__v1__view);
    view->match_id = (char *)match->id;
    view->game = (char *)match->game->name;
    view->phase = (char *)match->phase->name;
    view->round = match->round;
    view->step = match_step(match);
    view->paused = match->paused_ms != 0;
    view->chat_locked = talk_is_locked(match);
    if (match_turn(match) != NOBODY) view->turn = match->seats[match_turn(match)].name;
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        ARENA_PUSH(arena, view, seats, seat_message(match, seat, arena));
    view->standings = result_standings(match, arena, &view->n_standings);
    if (match_is_over(match)) view->seed = match->settings.seed;
    view->rematch_id = (char *)match->rematch_id;
    for (uint32_t number = 1; number <= cohosts_count(match); number++) {
        const cohost_t *cohost = cohosts_find(match, number);
        if (cohost) ARENA_PUSH(arena, view, cohosts, (char *)cohost->name);
    }
    match->game->public_view(match, view, arena);
    return view;
}

Hap__V1__MatchSummary *view_summary(const match_t *match, arena_t *arena) {
    Hap__V1__MatchSummary *summary = MESSAGE_NEW(arena, hap__v1__match_summary);
    summary->match_id = (char *)match->id;
    summary->game = (char *)match->game->name;
    summary->pace = match_pace(match);
    summary->title = text_or_empty(match->settings.title);
    summary->phase = (char *)match->phase->name;
    summary->round = match->round;
    summary->deadline = timestamp_new(arena, clock_deadline_ms(match, NOBODY));
    summary->free_seats = seats_free(match);
    summary->created = timestamp_new(arena, match->created_ms);
    summary->starts_at = timestamp_new(arena, match->settings.starts_ms);
    summary->rated = match->unrated == RATED;
    summary->unrated_reason = rating_reason_name(match->unrated);
    if (match->settings.host_sees_all) summary->host_sees = "all";
    if (match->game->variant) summary->variant = match->game->variant(match);
    summary->paused = match->paused_ms != 0;
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        if (match->seats[seat].name[0])
            ARENA_PUSH(arena, summary, players, match->seats[seat].name);
    return summary;
}

void view_add_duty(Hap__V1__View *view, arena_t *arena, const char *kind, phrase_key_t key,
                   const params_t *params) {
    Hap__V1__Duty *duty = MESSAGE_NEW(arena, hap__v1__duty);
    duty->kind = (char *)kind;
    PHRASE_SET(arena, duty, key, params);
    ARENA_PUSH(arena, view, owed, duty);
}

phrase_t *view_duty_phrase(const Hap__V1__Duty *duty, arena_t *arena) {
    phrase_t *phrase = MESSAGE_NEW(arena, hap__v1__phrase);
    phrase->key = duty->key;
    phrase->params = duty->params;
    return phrase;
}

/* Adds what depends on the viewer's seat, which may be NOBODY. */
static void add_seat(const match_t *match, unsigned index, Hap__V1__View *view, arena_t *arena) {
    view->deadline = timestamp_new(arena, clock_deadline_ms(match, index));
    match->game->private_view(match, index, view, arena);
    if (index == NOBODY) return;

    if (match->seats[index].is_frozen) view->n_owed = 0;
    view->silenced = match->seats[index].is_silenced;
    view->ready = phase_seat_is_ready(match, index);
    bool may_say_ready = match_is_in_play(match) && !view->ready && !match->phase->refuses_ready &&
                         clock_rules_close_early(match);
    /* At the live pace, submitting is what makes a player ready. */
    if (may_say_ready && (view->n_owed == 0 || match->settings.correspondence))
        view_add_duty(view, arena, "ready", KEY_DUTY_READY, PARAMS());
    for (audience_t muted = people_muted_by(match, index); muted; muted &= muted - 1)
        ARENA_PUSH(arena, view, muted, (char *)match->seats[__builtin_ctzll(muted)].name);
    for (audience_t blocked = blocks_made_by(match, index); blocked; blocked &= blocked - 1)
        ARENA_PUSH(arena, view, blocked, (char *)match->seats[__builtin_ctzll(blocked)].name);
}

static void add_viewer(const match_t *match, const viewer_t *viewer, Hap__V1__View *view,
                       arena_t *arena) {
    view->seq = event_last_seq(match, viewer);
    view->role = viewer->role == HAP__V1__ROLE__ROLE_SEAT   ? "seat"
                 : viewer->role == HAP__V1__ROLE__ROLE_HOST ? "host"
                                                            : "spectator";
    unsigned seat = access_viewer_seat(match, viewer);
    const char *user_id = seat == NOBODY ? NULL : match->seats[seat].user_id;
    const char *creator = match->settings.creator;
    if (access_is_host(viewer) || (user_id && creator && strcmp(user_id, creator) == 0))
        SET_WARNINGS(view, controls_warnings(match, access_cohost(viewer) != 0, arena));
    add_seat(match, seat, view, arena);
    if (!access_is_host(viewer)) return;
    const cohost_t *cohost = cohosts_find(match, access_cohost(viewer));
    if (cohost) view->cohost = (char *)cohost->name;
    if (match->game->host_view) match->game->host_view(match, view, arena);
}

Hap__V1__View *view_private(const match_t *match, const viewer_t *viewer, const keys_t *keys,
                            arena_t *arena) {
    Hap__V1__View *view = MESSAGE_NEW(arena, hap__v1__view);
    add_viewer(match, viewer, view, arena);
    if (keys) view->settings = settings_message(match, keys, arena);
    return view;
}

Hap__V1__View *view_whole(const match_t *match, const viewer_t *viewer, const keys_t *keys,
                          arena_t *arena) {
    Hap__V1__View *view = view_public(match, arena);
    add_viewer(match, viewer, view, arena);
    view->settings = settings_message(match, keys, arena);
    return view;
}

Hap__V1__Duty **view_duties(const match_t *match, unsigned seat, arena_t *arena, size_t *count) {
    Hap__V1__View view = HAP__V1__VIEW__INIT;
    add_seat(match, seat, &view, arena);
    *count = view.n_owed;
    return view.owed;
}
