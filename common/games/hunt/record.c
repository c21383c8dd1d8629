#include "common/games/hunt/record.h"

#include <inttypes.h>

#include "common/base/markdown.h"
#include "common/base/message.h"
#include "common/games/hunt/offers.h"
#include "common/games/hunt/phases.h"
#include "common/games/hunt/picture.h"
#include "common/games/hunt/score_call.h"
#include "common/games/hunt/submission.h"

/* The number of the field `log` of PlayedRound. */
enum { PLAYED_ROUND_LOG = 4 };

static const hunt_history_t *history_of(const match_t *match) {
    return hunt_state(match)->history;
}

static const offer_t *trade_at(const hunt_history_t *history, size_t index) {
    return (const offer_t *)history->accepted.data + history->first_trade + index;
}

/* What a seat had submitted in the phase that closed last. */
static Hap__V1__Order *submission_of(const match_t *match, unsigned seat, arena_t *arena) {
    const hunt_history_t *history = history_of(match);
    return submission_message(match->reported_phase, &history->opened, &history->submitted, seat,
                              arena);
}

/* The orders and the trades of the phase, leaving out the first `trades_to_skip` of the match. */
static void list_play(const match_t *match, size_t trades_to_skip, Hap__V1__ScenarioRound *round,
                      arena_t *arena) {
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        Hap__V1__Order *order = submission_of(match, seat, arena);
        if (!order) continue;
        order->player = (char *)match->seats[seat].name;
        ARENA_PUSH(arena, round, orders, order);
    }
    const hunt_history_t *history = history_of(match);
    for (size_t i = 0; i < history->trade_count; i++)
        if (history->first_trade + i >= trades_to_skip && !trade_at(history, i)->is_undone)
            ARENA_PUSH(arena, round, trades, offer_terms(match, trade_at(history, i), arena));
}

static update_lines_t adjustment_lines(const hunt_history_t *history, size_t from, size_t to) {
    return (update_lines_t){from < to ? history->adjustments.data + from : NULL, to - from};
}

/* The lines of the adjustments made in the phase, and then those of its close. */
static Hap__V1__LogLine **phase_lines(const match_t *match, unsigned whose, arena_t *arena,
                                      size_t *count) {
    const hunt_history_t *history = history_of(match);
    update_lines_t adjusted =
        adjustment_lines(history, history->adjustments_from, history->adjustments_to);
    rules_log_t log = {.arena = arena};
    log.lines = update_lines_read(&adjusted, whose, arena, &log.n_lines);
    Hap__V1__LogLine **lines = update_lines_read(&hunt_state(match)->lines, whose, arena, count);
    for (size_t i = 0; i < *count; i++) ARENA_PUSH(arena, &log, lines, lines[i]);
    *count = log.n_lines;
    return log.lines;
}

/* Reports are posted to chats, where a host's reason must not turn into markup. */
static void keep_reason_as_text(Hap__V1__LogLine *line, arena_t *arena) {
    if (strcmp(line->kind, "reason") != 0 || !line->params) return;
    buffer_t text = {0};
    markdown_append_report(line->text, (char *const *)&line->params->text, 1, &text);
    line->text = arena_string(arena, buffer_text(&text));
    buffer_fini(&text);
}

static void report(const match_t *match, const char *heading, arena_t *arena, buffer_t *out) {
    size_t count = 0;
    Hap__V1__LogLine **lines = phase_lines(match, LINES_PUBLIC, arena, &count);
    for (size_t i = 0; i < count; i++) keep_reason_as_text(lines[i], arena);
    hunt_report_text(&hunt_state(match)->game, heading, lines, count, out);
}

static void report_for_seat(const match_t *match, unsigned seat, Hap__V1__GetReportResponse *reply,
                            arena_t *arena) {
    reply->yours = phase_lines(match, 1U << seat, arena, &reply->n_yours);
}

/* Attaches the lines of the adjustment or the close that has just happened. */
static void attach_latest(const match_t *match, unsigned whose, Hap__V1__PlayedRound *round,
                          arena_t *arena) {
    const hunt_history_t *history = history_of(match);
    update_lines_t adjusted =
        adjustment_lines(history, history->latest_adjustment, history->adjustments.size);
    update_lines_attach(adjusted.size ? &adjusted : &hunt_state(match)->lines, whose, &round->base,
                        PLAYED_ROUND_LOG, arena);
}

static void played_round(const match_t *match, unsigned seat, Hap__V1__PlayedRound *round,
                         arena_t *arena) {
    attach_latest(match, LINES_PUBLIC | (seat == NOBODY ? 0 : 1U << seat), round, arena);
}

static void revealed_round(const match_t *match, Hap__V1__PlayedRound *round, arena_t *arena) {
    attach_latest(match, LINES_ALL, round, arena);
}

static void reveal(const match_t *match, arena_t *arena, buffer_t *out) {
    const hunt_history_t *history = history_of(match);
    for (size_t i = 0; i < history->trade_count; i++) {
        if (trade_at(history, i)->is_undone) continue;
        params_t *params = PARAMS();
        phrase_key_t key = offer_as_done(match, trade_at(history, i), arena, params);
        buffer_printf(out, "- %s\n", phrase_text(arena, key, params));
    }
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        const Hap__V1__Order *order = submission_of(match, seat, arena);
        buffer_printf(out, "- %s submitted %s", match->seats[seat].name, order ? "" : "nothing");
        if (order) submission_append(order, out);
        buffer_append_text(out, ".\n");
    }
    size_t count = 0;
    Hap__V1__LogLine **lines =
        update_lines_read(&hunt_state(match)->lines, LINES_ALL & ~LINES_PUBLIC, arena, &count);
    for (size_t i = 0; i < count; i++) buffer_printf(out, "- %s\n", lines[i]->text);
}

static void history(const match_t *match, Hap__V1__GetHistoryResponse *reply, arena_t *arena) {
    Hap__V1__ScenarioRound play = HAP__V1__SCENARIO_ROUND__INIT;
    list_play(match, 0, &play, arena);
    reply->orders = play.orders;
    reply->n_orders = play.n_orders;
    reply->trades = play.trades;
    reply->n_trades = play.n_trades;
    reply->position = hunt_position(&hunt_state(match)->game, arena);
    reply->log = phase_lines(match, LINES_ALL, arena, &reply->n_log);
}

/* Whether today's search, given the seed, picks the haps that were scored. */
static bool search_agrees(const hunt_history_t *history) {
    hunt_haps_t found;
    if (hunt_haps_choose(&history->hands, haps_choose, &found, NULL) != STATUS_OK) return false;
    for (unsigned seat = 0; seat < history->hands.player_count; seat++) {
        const haps_t *scored = &history->haps.seats[seat];
        if (found.seats[seat].kind_count != scored->kind_count) return false;
        for (unsigned i = 0; i < scored->kind_count; i++) {
            const hap_t *hap = &found.seats[seat].kinds[i];
            if (memcmp(hap->cards, scored->kinds[i].cards, sizeof hap->cards) != 0 ||
                hap->copies != scored->kinds[i].copies)
                return false;
        }
    }
    return true;
}

static void scenario(const match_t *match, Hap__V1__Scenario *scenario,
                     Hap__V1__ScenarioRound *round, arena_t *arena) {
    const hunt_history_t *history = history_of(match);
    scenario->given = hunt_position(&history->opened, arena);
    list_play(match, history->trades_in_opening, round, arena);
    if (search_agrees(history)) return;
    round->haps = hunt_haps_messages(&history->hands, &history->haps, arena, &round->n_haps);
}

static void append_number(buffer_t *out, int64_t number) {
    buffer_printf(out, "%" PRId64 " ", number);
}

static void checkpoint(const match_t *match, unsigned seat, arena_t *arena, buffer_t *submitted,
                       buffer_t *held) {
    Hap__V1__Order *order = submission_of(match, seat, arena);
    if (order) {
        /* The victim of an attack goes in as a seat, since erasure can change a name. */
        if (order->attack[0])
            append_number(submitted, history_of(match)->submitted.orders[seat].attack);
        order->attack = "";
        message_pack(&order->base, submitted);
    }
    const hunt_player_t *player = &hunt_state(match)->game.players[seat];
    append_number(held, player->at);
    append_number(held, player->score);
    append_number(held, (int64_t)player->powers);
    append_number(held, player->tome);
    for (unsigned i = 0; i < CARD_KINDS; i++) append_number(held, player->hand.count[i]);
    for (unsigned i = 1; i <= MOVE_CARD_MAX; i++) append_number(held, player->moves.count[i]);
    for (unsigned i = 0; i < CARDINAL_COUNT; i++) append_number(held, player->cardinals[i]);
}

/* Shows the offers that were accepted (K). They are numbered afresh, as a replay of the export will
 * number them, so that their ids leave no trace of the others. */
static void edit_export(const match_t *match, entry_t **entries, bool *is_shown, size_t count,
                        arena_t *arena) {
    const hunt_state_t *state = hunt_state(match);
    offer_t *accepted =
        arena_copy(arena, state->history->accepted.data, state->history->accepted.size);
    offer_t **by_serial = ARENA_ARRAY(arena, offer_t *, state->offers_ever);
    for (size_t i = 0; i < state->history->accepted.size / sizeof *accepted; i++)
        by_serial[accepted[i].serial] = &accepted[i];

    uint32_t made[HUNT_PLAYERS_MAX][HUNT_PLAYERS_MAX] = {{0}};
    for (size_t i = 0; i < count; i++) {
        if (entries[i]->command_case == COMMAND(OFFER_TRADE)) {
            offer_t *offer = *by_serial++;
            if (offer) offer->number = ++made[offer->trade.from][offer->trade.to];
            is_shown[i] = offer != NULL;
        } else if (entries[i]->command_case == COMMAND(ACCEPT_TRADE)) {
            entries[i]->accept_trade->offer_id = arena_string(arena, offer_id(accepted++).text);
        }
    }
}

const game_record_t hunt_record = {
    .round_phase = &HUNT_PHASE_ROUND,
    .round_zero = &HUNT_PHASE_PLACEMENT,
    .report = report,
    .report_for_seat = report_for_seat,
    .played_round = played_round,
    .revealed_round = revealed_round,
    .reveal = reveal,
    .history = history,
    .scenario = scenario,
    .checkpoint = checkpoint,
    .edit_export = edit_export,
    .audit_close = hunt_audit_close,
    .picture = hunt_picture,
    .event_picture = hunt_event_picture,
};
