#include "services/timer/composer.h"

#include "common/base/message.h"
#include "common/games/standings.h"
#include "common/match/channels.h"
#include "common/match/clock.h"
#include "common/match/phase.h"
#include "common/match/turns.h"
#include "common/match/undo.h"
#include "common/match/view.h"

void match_changes_note(match_changes_t *changes, const replay_t *replay) {
    const match_t *match = replay->match;
    int64_t deadline_ms = clock_deadline_ms(match, NOBODY);
    changes->opened_phase = match->phases_opened != changes->step;
    changes->moved_deadline = deadline_ms != changes->deadline_ms && !replay->effects.moved_turn;
    changes->started_match = match->has_started && !changes->has_started;
    changes->step = match->phases_opened;
    changes->deadline_ms = deadline_ms;
    changes->has_started = match->has_started;
}

static Hap__V1__View *view_of(const composer_t *composer, const match_t *match) {
    viewer_t viewer = {.role = HAP__V1__ROLE__ROLE_SPECTATOR};
    if (composer->seat != NOBODY) {
        const seat_t *seat = &match->seats[composer->seat];
        viewer = (viewer_t){HAP__V1__ROLE__ROLE_SEAT, seat->slot, seat->generation};
    }
    /* Parts of a view are kept encoded, and only a copy has them in its fields. */
    const Hap__V1__View *view = view_whole(match, &viewer, NULL, composer->arena);
    return message_copy(composer->arena, &view->base);
}

const Hap__V1__View *composer_view(composer_t *composer) {
    if (!composer->view) composer->view = view_of(composer, composer->replay->match);
    return composer->view;
}

static void write_board(composer_t *composer) {
    const match_t *match = composer->replay->match;
    buffer_t out = {0};
    match->game->posts->board_text(match, &out);
    writer_block(&composer->writer, buffer_text(&out));
    out.size = 0;
    problem_t problem;
    if (match->game->record->picture(match, composer->arena, &out, &problem) == STATUS_OK)
        writer_picture(&composer->writer, buffer_text(&out));
    buffer_fini(&out);
}

void compose_outline(composer_t *composer, const outline_t *outline) {
    for (size_t i = 0; i < outline->n_lines; i++) {
        if (outline->lines[i].style == LINE_BOARD)
            write_board(composer);
        else
            writer_line(&composer->writer, outline->lines[i].style, outline->lines[i].text);
    }
}

static const game_posts_t *hooks_of(const composer_t *composer) {
    static const game_posts_t none;
    const game_posts_t *hooks = composer->replay->match->game->posts;
    return hooks ? hooks : &none;
}

static outline_t ask_game(composer_t *composer, outline_fn *hook) {
    outline_t outline = {.arena = composer->arena};
    if (hook) hook(composer_view(composer), &outline);
    return outline;
}

static void write_from_game(composer_t *composer, outline_fn *hook) {
    outline_t outline = ask_game(composer, hook);
    compose_outline(composer, &outline);
}

/* The result of the match's `reported_round`. */
static void write_round_result(composer_t *composer, const match_t *match) {
    bool is_again = undo_last_is_redone(match);
    outline_t result = {.arena = composer->arena};
    outline_fn *hook = hooks_of(composer)->result;
    if (hook)
        hook(match == composer->replay->match ? composer_view(composer) : view_of(composer, match),
             &result);
    if (result.n_lines == 0 && !is_again) return;
    COMPOSE(composer, LINE_HEADING, is_again ? KEY_POST_RESULT_AGAIN : KEY_POST_RESULT,
            .phase = PHASE_LABEL(match->reported_phase, match->reported_round));
    if (is_again) COMPOSE(composer, LINE_TEXT, KEY_POST_RESULT_REPLACES);
    compose_outline(composer, &result);
}

static void write_result(composer_t *composer) {
    const replay_t *replay = composer->replay;
    if (!replay->effects.closed || !replay->effects.closed->has_report) return;
    for (unsigned i = 0; i < phase_reported_count(replay->match); i++)
        write_round_result(composer, phase_reported_at(replay->match, i, composer->arena));
}

static void write_standings(composer_t *composer) {
    const Hap__V1__View *view = composer_view(composer);
    if (view->n_standings == 0) return;
    COMPOSE(composer, LINE_HEADING,
            match_is_over(composer->replay->match) ? KEY_POST_STANDINGS_FINAL : KEY_POST_STANDINGS);
    buffer_t line = {0};
    for (size_t i = 0; i < view->n_standings; i++, line.size = 0) {
        standings_text(&view->standings[i], 1, &line);
        line.size--; /* Its line break. */
        writer_line(&composer->writer, LINE_TEXT, buffer_text(&line));
    }
    buffer_fini(&line);
}

static void write_deadline(composer_t *composer, phrase_key_t label) {
    const Hap__V1__View *view = composer_view(composer);
    if (match_awaits_start(composer->replay->match)) label = KEY_POST_STARTS;
    if (view->paused) COMPOSE(composer, LINE_TEXT, KEY_POST_PAUSED);
    if (view->deadline)
        writer_time(&composer->writer, phrase_text(composer->arena, label, NULL),
                    timestamp_ms(view->deadline));
}

/* What the reader owes, and may submit. Saying ready is a courtesy, for which nobody is asked. */
static void write_tasks(composer_t *composer) {
    const Hap__V1__View *view = composer_view(composer);
    for (size_t i = 0; i < view->n_owed; i++)
        if (strcmp(view->owed[i]->kind, "ready") != 0)
            writer_line(&composer->writer, LINE_ITEM, view->owed[i]->text);
    if (match_is_in_play(composer->replay->match))
        write_from_game(composer, hooks_of(composer)->options);
}

/* The heading of the open phase, its deadline, and what is to be done in it. */
static void write_phase(composer_t *composer, phrase_key_t heading) {
    const match_t *match = composer->replay->match;
    if (match->phase == &PHASE_OPEN) heading = KEY_POST_PHASE_OPEN;
    COMPOSE(composer, LINE_HEADING, heading, .phase = PHASE_LABEL(match->phase, match->round));
    if (heading == KEY_POST_PHASE_REOPENED)
        COMPOSE(composer, LINE_TEXT, KEY_POST_PHASE_REOPENED_WHY);
    write_deadline(composer, KEY_POST_DEADLINE);
    write_tasks(composer);
}

/* All that a reader needs as a phase opens, or as their channel is set. */
static void write_briefing(composer_t *composer) {
    const replay_t *replay = composer->replay;
    bool is_over = match_is_over(replay->match);
    if (replay->entry->command_case == COMMAND(REOPEN_PHASE)) {
        write_phase(composer, KEY_POST_PHASE_REOPENED);
        write_from_game(composer, hooks_of(composer)->position);
        return;
    }
    write_result(composer);
    write_from_game(composer, hooks_of(composer)->position);
    const char *ending = entry_ending(composer);
    if (is_over && ending) writer_line(&composer->writer, LINE_HEADING, ending);
    if (is_over && !ending) COMPOSE(composer, LINE_HEADING, KEY_POST_OVER);
    /* Standings change only with a result, and in play they are the public channel's news. */
    bool is_news = !composer->changes->opened_phase ||
                   (replay->effects.closed && replay->effects.closed->has_report);
    if (is_over || (is_news && composer->seat == NOBODY)) write_standings(composer);
    if (!is_over)
        write_phase(composer, composer->changes->opened_phase ? KEY_EVENT_PHASE_BEGINS
                                                              : KEY_POST_PHASE_PRESENT);
}

static bool is_awaited(const Hap__V1__Seat *seat) {
    return !seat->submitted && !seat->ready && !seat->frozen && !seat->bot[0];
}

static void write_reminder(composer_t *composer) {
    const match_t *match = composer->replay->match;
    const char *mover = turns_player(match);
    COMPOSE(composer, LINE_HEADING, mover ? KEY_POST_REMINDER_TURN : KEY_POST_REMINDER,
            .player = mover, .phase = PHASE_LABEL(match->phase, match->round));
    write_deadline(composer, KEY_POST_DEADLINE);
}

/* Rule K: it names only the seats that a spectator sees as not submitted. */
static void remind_table(composer_t *composer) {
    const match_t *match = composer->replay->match;
    const Hap__V1__View *view = composer_view(composer);
    /* A phase without a report takes no submissions. */
    if (!match->phase->has_report) return;
    size_t awaited = 0;
    for (size_t i = 0; i < view->n_seats; i++) awaited += is_awaited(view->seats[i]);
    if (awaited == 0) return;
    write_reminder(composer);
    if (match->phase->hides_progress) return;
    COMPOSE(composer, LINE_TEXT, KEY_POST_NOT_SUBMITTED);
    for (unsigned i = 0; i < view->n_seats; i++)
        if (is_awaited(view->seats[i]))
            writer_mention(&composer->writer, view->seats[i]->name, channels_mention(match, i));
}

static void remind_seat(composer_t *composer) {
    const match_t *match = composer->replay->match;
    if (!entry_concerns_reader(composer)) return;
    write_reminder(composer);
    write_tasks(composer);
    const char *discord_id = channels_mention(match, composer->seat);
    if (discord_id)
        writer_mention(&composer->writer, match->seats[composer->seat].name, discord_id);
}

/* What an entry calls for, beyond its events, if it leaves the same phase open. */
static void write_within_phase(composer_t *composer) {
    Hap__V1__Entry__CommandCase command = composer->replay->entry->command_case;
    const effects_t *effects = &composer->replay->effects;
    bool changes_holdings = command == COMMAND(ADJUST_PLAYER) || composer->has_traded;
    if (command == COMMAND(REMINDED)) {
        if (composer->seat == NOBODY)
            remind_table(composer);
        else
            remind_seat(composer);
    } else if (effects->began_turn) {
        if (composer->seat != NOBODY && (effects->notified & seat_bit(composer->seat)))
            write_phase(composer, KEY_POST_PHASE_PRESENT);
    } else if (composer->changes->moved_deadline) {
        write_deadline(composer, KEY_POST_DEADLINE_MOVED);
    } else if ((changes_holdings || composer->replay->entry->entered) &&
               entry_concerns_reader(composer)) {
        if (changes_holdings) write_from_game(composer, hooks_of(composer)->position);
        write_phase(composer, KEY_POST_PHASE_PRESENT);
    }
}

posts_t compose_posts(const replay_t *replay, const match_changes_t *changes,
                      const compose_for_t *channel, arena_t *arena) {
    composer_t composer = {replay, changes, channel->seat, arena, .writer.arena = arena};
    const match_t *match = replay->match;
    bool is_public = channel->seat == NOBODY;
    if (is_public && (channel->is_new || changes->started_match)) compose_introduction(&composer);
    if (is_public && channel->is_new && !match_is_over(match))
        write_from_game(&composer, hooks_of(&composer)->reference);
    if (!is_public && channel->is_new) compose_greeting(&composer);
    if (!channel->is_new) compose_events(&composer);

    bool is_out_of_play = !is_public && changes->opened_phase && !match_is_over(match) &&
                          composer_view(&composer)->seats[channel->seat]->frozen;
    if (channel->is_new || (changes->opened_phase && !is_out_of_play))
        write_briefing(&composer);
    else if (!changes->opened_phase)
        write_within_phase(&composer);

    /* The page finds the seat's token in the browser that claimed it, or by its signed-in user. */
    if (!is_public && channel->public_url[0] && !writer_is_empty(&composer.writer))
        writer_link(&composer.writer, phrase_text(arena, KEY_POST_LINK, NULL),
                    arena_printf(arena, "%s/#/match/%s", channel->public_url, match->id));
    return writer_finish(&composer.writer);
}
