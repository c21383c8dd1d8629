/* What a channel is told of a match when it is set, and the public one also when play begins. */
#include "services/timer/composer.h"

static void write_players(composer_t *composer, const Hap__V1__View *view) {
    params_t *players = PARAMS();
    for (size_t i = 0; i < view->n_seats; i++) {
        const Hap__V1__Seat *seat = view->seats[i];
        if (!seat->name[0]) continue;
        phrase_key_t key = seat->frozen ? KEY_POST_FROZEN : KEY_POST_BOT;
        char *name = seat->frozen || seat->bot[0]
                         ? phrase_text(composer->arena, key, PARAMS(.player = seat->name))
                         : seat->name;
        ARENA_PUSH(composer->arena, players, values, name);
    }
    if (players->n_values)
        writer_line(&composer->writer, LINE_ITEM,
                    phrase_text(composer->arena, KEY_POST_PLAYERS, players));
    if (players->n_values < view->n_seats)
        COMPOSE(composer, LINE_ITEM, KEY_POST_FREE_SEATS,
                .count = view->n_seats - players->n_values);
    if (view->n_cohosts)
        COMPOSE(composer, LINE_ITEM, KEY_POST_COHOSTS, .values = view->cohosts,
                .n_values = view->n_cohosts);
}

static void write_clock_rules(composer_t *composer, const Hap__V1__Settings *settings) {
    const Hap__V1__Schedule *schedule = settings->schedule;
    if (schedule)
        COMPOSE(composer, LINE_ITEM,
                schedule->n_skip_days ? KEY_POST_SCHEDULE_SKIPPING : KEY_POST_SCHEDULE,
                .value = schedule->at, .text = schedule->zone, .values = schedule->skip_days,
                .n_values = schedule->n_skip_days);
    if (!game_has_turns(composer->replay->match->game))
        COMPOSE(composer, LINE_ITEM,
                settings->no_early_close ? KEY_POST_NO_EARLY_CLOSE : KEY_POST_EARLY_CLOSE);
    if (settings->extensions)
        COMPOSE(composer, LINE_ITEM, KEY_POST_EXTENSIONS, .count = settings->extensions);
    if (settings->replace_after_missed)
        COMPOSE(composer, LINE_ITEM, KEY_POST_REPLACE_AFTER,
                .count = settings->replace_after_missed);
}

static void write_what_host_sees(composer_t *composer, line_style_t style) {
    bool sees_all = strcmp(composer_view(composer)->settings->host_sees, "all") == 0;
    if (match_has_host(composer->replay->match))
        COMPOSE(composer, style, sees_all ? KEY_POST_HOST_SEES_ALL : KEY_POST_HOST_SEES_PUBLIC);
}

void compose_greeting(composer_t *composer) {
    COMPOSE(composer, LINE_TEXT, KEY_POST_OWN_CHANNEL,
            .player = composer_view(composer)->seats[composer->seat]->name);
    write_what_host_sees(composer, LINE_TEXT);
}

void compose_introduction(composer_t *composer) {
    const Hap__V1__View *view = composer_view(composer);
    const Hap__V1__Settings *settings = view->settings;
    const game_posts_t *game = composer->replay->match->game->posts;
    const char *title = game ? phrase_text(composer->arena, game->title, NULL) : view->game;
    if (settings->title[0])
        title = arena_printf(composer->arena, "%s (%s)", settings->title, title);
    writer_line(&composer->writer, LINE_HEADING, title);
    write_players(composer, view);
    outline_t rules = {.arena = composer->arena};
    if (game) game->introduce(view, &rules);
    compose_outline(composer, &rules);
    write_what_host_sees(composer, LINE_ITEM);
    write_clock_rules(composer, settings);
    if (settings->corrected) COMPOSE(composer, LINE_ITEM, KEY_POST_CORRECTED);
}
