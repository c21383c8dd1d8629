#include "common/match/view.h"

#include "common/base/message.h"
#include "common/games/bot.h"
#include "common/match/access.h"
#include "common/match/clock.h"
#include "common/match/create.h"
#include "common/match/duties.h"
#include "common/match/gyul_table.h"
#include "common/match/offers.h"
#include "common/match/orders.h"
#include "common/match/phase.h"
#include "common/match/standings.h"
#include "common/match/summary.h"
#include "common/match/text.h"

static Hap__V1__Settings *settings_message(const match_t *match, const keys_t *keys,
                                           arena_t *arena) {
    const match_settings_t *settings = &match->settings;
    Hap__V1__Settings *message = MESSAGE_NEW(arena, hap__v1__settings);
    message->title = (char *)text_or_empty(settings->title);
    message->pace = settings->correspondence ? "correspondence" : "live";
    Hap__V1__PhaseLengths *lengths = message->phase_lengths =
        MESSAGE_NEW(arena, hap__v1__phase_lengths);
    lengths->open = settings->seconds[PHASE_OPEN];
    lengths->pregame = settings->seconds[PHASE_PREGAME];
    lengths->draft = settings->seconds[PHASE_DRAFT];
    lengths->placement = settings->seconds[PHASE_PLACEMENT];
    lengths->round = settings->seconds[PHASE_ROUND];
    lengths->countdown = settings->seconds[PHASE_BREAK];
    if (match->game == GAME_HUNT) {
        message->house_rules = MESSAGE_NEW(arena, hap__v1__house_rules);
        message->house_rules->rounds = settings->rounds;
        message->house_rules->refill_dead_hand = settings->refill_dead_hand;
        message->house_rules->open_tomes = settings->open_tomes;
    } else {
        message->gyul_rules = MESSAGE_NEW(arena, hap__v1__gyul_rules);
        message->gyul_rules->rounds = settings->rounds;
        message->gyul_rules->skip_test = settings->skip_test;
        message->gyul_rules->verdicts_at_end = settings->verdicts_at_end;
    }
    message->replace_after_missed = settings->replace_after_missed;
    message->seed_hash = create_seed_hash(settings->seed, arena);
    message->seed_chosen = settings->seed_chosen;
    message->rated = settings->rated;
    message->listed = settings->listed;
    message->rules_version = settings->rules_version;
    if (keys) message->server_key = text_hex(keys->export_public, KEY_SIZE, arena);
    return message;
}

static Hap__V1__Seat *seat_message(const match_t *match, unsigned index, arena_t *arena) {
    const seat_t *seat = &match->seats[index];
    Hap__V1__Seat *message = MESSAGE_NEW(arena, hap__v1__seat);
    message->name = (char *)seat->name;
    if (seat->is_bot) message->bot = (char *)bot_name(seat->bot_kind);
    message->tome = seat->tome;
    if (match->hunt) {
        const hunt_player_t *player = &match->hunt->game.players[index];
        message->tome = player->tome;
        if (player->at != SQUARE_NONE) message->at = square_name(player->at);
    }
    if (phase_shows_progress(match)) {
        message->submitted = seat->submitted;
        message->ready = phase_seat_is_ready(match, index);
    }
    message->unclaimed = seat->unclaimed;
    message->extension_used = seat->extension_used;
    return message;
}

static void add_hunt_table(const hunt_table_t *table, Hap__V1__View *view, arena_t *arena) {
    view->board = hunt_board_cards(&table->game, arena, &view->n_board);
    view->spaces = hunt_board_spaces(&table->game, arena, &view->n_spaces);
    view->pool = power_names(hunt_pool(&table->game), arena, &view->n_pool);
    view->last_update = update_lines_read(&table->lines, LINES_PUBLIC, arena, &view->n_last_update);
    if (table->draft_round == 0) return;
    Hap__V1__DraftResult *draft = view->draft = MESSAGE_NEW(arena, hap__v1__draft_result);
    draft->round = table->draft_round;
    draft->taken = power_names(table->draft.taken, arena, &draft->n_taken);
    draft->contested = power_names(table->draft.contested, arena, &draft->n_contested);
}

static void add_gyul_table(const match_t *match, Hap__V1__View *view, arena_t *arena) {
    if (match->phase == PHASE_ROUND)
        view->symbols = gyul_board_names(&match->gyul->present.board, arena, &view->n_symbols);
    if (match->round <= match->settings.rounds || match_is_over(match)) return;
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        if (gyul_table_plays(match, seat))
            ARENA_PUSH(arena, view, tiebreak, (char *)match->seats[seat].name);
}

Hap__V1__View *match_public_view(const match_t *match, arena_t *arena) {
    Hap__V1__View *view = MESSAGE_NEW(arena, hap__v1__view);
    view->match_id = (char *)match->id;
    view->game = (char *)game_name(match->game);
    view->phase = phase_name(match->phase);
    view->round = match->round;
    view->deadline = timestamp_new(arena, clock_deadline_ms(match));
    view->paused = match->paused_ms != 0;
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        ARENA_PUSH(arena, view, seats, seat_message(match, seat, arena));
    if (match->hunt) add_hunt_table(match->hunt, view, arena);
    if (match->gyul) add_gyul_table(match, view, arena);
    view->standings = standings_of(match, arena, &view->n_standings);
    if (match_is_over(match)) view->seed = match->settings.seed;
    view->rematch_id = (char *)match->rematch_id;
    return view;
}

static void add_hunt_seat(const match_t *match, unsigned seat, Hap__V1__View *view,
                          arena_t *arena) {
    const hunt_table_t *table = match->hunt;
    Hap__V1__Player *you = view->you =
        match_is_over(match) ? hunt_holdings(&table->game, seat, arena)
                             : hunt_view(&table->game, seat, orders_standing(match, seat), arena);
    if (match->phase == PHASE_DRAFT)
        you->picks = power_names(table->submitted.picks[seat], arena, &you->n_picks);
    if (match->phase == PHASE_PLACEMENT) {
        const hunt_start_t *start = &table->submitted.starts[seat];
        if (start->has_square) you->start = square_name(start->square);
        if (start->has_card && hunt_owes_chosen_card(&table->game, seat))
            you->chosen_card = card_name(start->card);
    }
    for (unsigned i = 0; i < table->offer_count; i++) {
        const offer_t *offer = &table->offers[i];
        if (offer->trade.from == seat || offer->trade.to == seat)
            ARENA_PUSH(arena, view, offers, offer_message(match, offer, seat, arena));
    }
    view->your_update = update_lines_read(&table->lines, 1U << seat, arena, &view->n_your_update);
}

static void add_gyul_seat(const match_t *match, unsigned seat, Hap__V1__View *view,
                          arena_t *arena) {
    view->you->score = match->gyul->totals[seat];
    if (match->phase != PHASE_ROUND || !gyul_table_plays(match, seat)) return;
    const marked_sheet_t *marked = &match->gyul->present.sheets[seat];
    bool held_back = match->settings.verdicts_at_end;
    Hap__V1__Sheet *sheet = view->sheet = MESSAGE_NEW(arena, hap__v1__sheet);
    sheet->verdicts = gyul_table_verdicts(marked, 0, held_back, arena, &sheet->n_verdicts);
    if (held_back) return;
    sheet->points = marked->sheet.points;
    sheet->closed = marked->sheet.closed;
    if (gyul_table_is_scored(match, match->round)) view->you->score += sheet->points;
}

/* The half that differs between viewers, but for who they are. `seat` may be NOBODY. */
static void add_private(const match_t *match, unsigned index, Hap__V1__View *view, arena_t *arena) {
    if (match->gyul) view->last_round = standings_last_round(match, index, arena);
    if (index == NOBODY) return;
    const seat_t *seat = &match->seats[index];
    if (match->hunt) {
        add_hunt_seat(match, index, view, arena);
    } else {
        view->you = MESSAGE_NEW(arena, hap__v1__player);
        view->you->name = (char *)seat->name;
        view->you->tome = seat->tome;
        if (match->gyul) add_gyul_seat(match, index, view, arena);
    }
    duties_add(match, index, view, arena);
    view->ready = phase_seat_is_ready(match, index);
    for (unsigned other = 0; seat->muted_slots && other < match->seat_count; other++)
        if (seat->muted_slots & seat_bit(match->seats[other].slot))
            ARENA_PUSH(arena, view, muted, (char *)match->seats[other].name);
}

static void add_viewer(const match_t *match, const match_viewer_t *viewer, Hap__V1__View *view,
                       arena_t *arena) {
    view->seq = match_seq(match, viewer);
    view->role = viewer->role == HAP__V1__ROLE__ROLE_SEAT   ? "seat"
                 : viewer->role == HAP__V1__ROLE__ROLE_HOST ? "host"
                                                            : "spectator";
    add_private(match, access_viewer_seat(match, viewer), view, arena);
}

Hap__V1__View *match_private_view(const match_t *match, const match_viewer_t *viewer,
                                  const keys_t *keys, arena_t *arena) {
    Hap__V1__View *view = MESSAGE_NEW(arena, hap__v1__view);
    add_viewer(match, viewer, view, arena);
    if (keys) view->settings = settings_message(match, keys, arena);
    return view;
}

Hap__V1__View *match_view(const match_t *match, const match_viewer_t *viewer, const keys_t *keys,
                          arena_t *arena) {
    Hap__V1__View *view = match_public_view(match, arena);
    add_viewer(match, viewer, view, arena);
    view->settings = settings_message(match, keys, arena);
    return view;
}

Hap__V1__View *view_of_seat(const match_t *match, unsigned seat, arena_t *arena) {
    match_viewer_t viewer = {HAP__V1__ROLE__ROLE_SEAT, match->seats[seat].slot,
                             match->seats[seat].generation};
    return match_view(match, &viewer, NULL, arena);
}

Hap__V1__Duty **match_duties(const match_t *match, unsigned seat, arena_t *arena, size_t *count) {
    Hap__V1__View view = HAP__V1__VIEW__INIT;
    if (seat < match->seat_count) add_private(match, seat, &view, arena);
    *count = view.n_owed;
    return view.owed;
}
