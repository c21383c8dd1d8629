/* Which events a channel gets. A kind that is not named here is posted as its sentence. */
#include "common/base/memory.h"
#include "services/timer/composer.h"

static bool is_kind(const Hap__V1__Event *event, const char *kind) {
    return strcmp(event->kind, kind) == 0;
}

/* These would flood a channel, or are said in other words, or are no part of the game. */
static bool is_left_out(const Hap__V1__Event *event) {
    static const char *const kinds[] = {
        "phase",    "reminder", "joined",     "left",          "submitted", "withdrawn", "ready",
        "waiting",  "order",    "picks",      "start",         "answer",    "muted",     "unmuted",
        "silenced", "deleted",  "unsilenced", "rematch-ended", "turn",      "call"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (is_kind(event, kinds[i])) return true;
    if (strcmp(event->key, phrase_key_name(KEY_EVENT_CLAIMED)) == 0) return true;
    /* A host who sees all may set a seat's channel, and must not read the players' messages. */
    if (is_kind(event, "private-chat")) return !event->with_host;
    return is_kind(event, "chat") && event->player[0];
}

static bool is_public(const match_event_t *event) {
    return event->seqs[event->seq_count - 1] != 0;
}

static bool reaches_reader(const composer_t *composer, const match_event_t *event) {
    if (composer->seat == NOBODY) return is_public(event);
    return event->seqs[composer->replay->match->seats[composer->seat].slot] != 0;
}

static bool is_about_reader(const composer_t *composer, const Hap__V1__Event *event) {
    return strcmp(event->player, composer->replay->match->seats[composer->seat].name) == 0;
}

static bool is_muted(composer_t *composer, const char *player) {
    const Hap__V1__View *view = composer_view(composer);
    for (size_t i = 0; i < view->n_muted; i++)
        if (strcmp(view->muted[i], player) == 0) return true;
    return false;
}

/* A seat's channel gets what is private to it. Of the rest it gets only what the host did to the
 * seat, and what explains a new phase or deadline. */
static bool is_for_seat(composer_t *composer, const match_event_t *numbered) {
    const Hap__V1__Event *event = numbered->event;
    const entry_t *entry = composer->replay->entry;
    bool is_by_host = sender_of(entry->role) & (BY_HOST | BY_API_KEY);
    if (is_public(numbered))
        return composer->changes->opened_phase || composer->changes->moved_deadline ||
               (is_by_host && is_about_reader(composer, event));
    if (is_kind(event, "trade")) return true;
    /* Players need not be told what they did themselves. */
    if (entry->role == HAP__V1__ROLE__ROLE_SEAT && entry->seat == composer->seat &&
        is_about_reader(composer, event))
        return false;
    return !event->offer || !is_muted(composer, event->player);
}

static void write_message(composer_t *composer, const Hap__V1__Event *event) {
    phrase_key_t key = event->player[0]   ? KEY_POST_SAYS_PLAYER
                       : event->cohost[0] ? KEY_POST_SAYS_COHOST
                                          : KEY_POST_SAYS_HOST;
    COMPOSE(composer, LINE_HEADING, key, .player = event->player, .text = event->cohost);
    writer_quote(&composer->writer, event->params->text);
    if (event->n_members)
        COMPOSE(composer, LINE_TEXT, KEY_POST_SAYS_PRIVATELY, .players = event->members,
                .n_players = event->n_members);
}

static void write_event(composer_t *composer, const Hap__V1__Event *event) {
    if (is_kind(event, "chat") || is_kind(event, "private-chat")) {
        write_message(composer, event);
        return;
    }
    const match_t *match = composer->replay->match;
    const game_t *game = match->game;
    writer_line(&composer->writer, LINE_TEXT, event->text);
    buffer_t svg = {0};
    if (game->record->event_picture &&
        game->record->event_picture(match, event, composer->arena, &svg))
        writer_picture(&composer->writer, buffer_text(&svg));
    buffer_fini(&svg);
    if (!game->posts || !game->posts->event) return;
    outline_t outline = {.arena = composer->arena};
    game->posts->event(event, &outline);
    compose_outline(composer, &outline);
}

void compose_events(composer_t *composer) {
    const effects_t *effects = &composer->replay->effects;
    for (size_t i = 0; i < effects->n_events; i++) {
        const match_event_t *event = &effects->events[i];
        if (!reaches_reader(composer, event) || is_left_out(event->event)) continue;
        if (composer->seat != NOBODY && !is_for_seat(composer, event)) continue;
        write_event(composer, event->event);
        composer->has_traded |= is_kind(event->event, "trade");
    }
}

bool entry_concerns_reader(const composer_t *composer) {
    const effects_t *effects = &composer->replay->effects;
    for (size_t i = 0; composer->seat != NOBODY && i < effects->n_events; i++) {
        const match_event_t *event = &effects->events[i];
        if (reaches_reader(composer, event) &&
            (!is_public(event) || is_about_reader(composer, event->event)))
            return true;
    }
    return false;
}

const char *entry_ending(const composer_t *composer) {
    const effects_t *effects = &composer->replay->effects;
    for (size_t i = effects->n_events; match_is_over(composer->replay->match) && i-- > 0;)
        if (is_kind(effects->events[i].event, "phase")) return effects->events[i].event->text;
    return NULL;
}
