/* Applies the rules of Hap Hunt to a scenario. */
#include "clients/cli/games/hunt/hunt.h"
#include "common/base/refusal.h"

/* Everything that the players submit in one entry of `rounds`. */
typedef struct {
    hunt_order_t orders[HUNT_PLAYERS_MAX];
    power_set_t picks[HUNT_PLAYERS_MAX];
    hunt_start_t starts[HUNT_PLAYERS_MAX];
    unsigned seats; /* Those who submitted, one bit each. */
    bool has_start;
} submissions_t;

static status_t run_trade(hunt_t *game, const Hap__V1__Trade *message, rules_log_t *log,
                          problem_t *problem) {
    hunt_trade_t trade;
    TRY(hunt_trade_parse(game, message, &trade, problem));
    problem_t why;
    unsigned at_fault = trade.from;
    if (hunt_trade_check(game, &trade, trade.from, &why) == STATUS_OK) {
        if (hunt_trade_apply(game, &trade, log, &why) == STATUS_OK) return STATUS_OK;
        at_fault = trade.to;
    }
    const char *name = game->players[at_fault].name;
    const char *other = game->players[trade.from + trade.to - at_fault].name;
    rules_log_add(
        log, game->round, "refused", KEY_HUNT_ADJUDICATE_TRADE_REFUSED,
        PARAMS(.player = name, .other_player = other, .cause = problem_phrase(&why, log->arena)))
        ->secret = true;
    return STATUS_OK;
}

static status_t read_order(const hunt_t *game, const Hap__V1__Order *message, submissions_t *all,
                           problem_t *problem) {
    unsigned seat = 0;
    TRY_FIELD(hunt_seat_parse(game, message->player, &seat, problem), "player");
    if (all->seats >> seat & 1) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "player: %s has two orders in this round; give the one that stands",
                           game->players[seat].name);
    }
    all->seats |= 1U << seat;
    hunt_order_t *order = &all->orders[seat];
    TRY(hunt_order_parse_for(game, seat, message, order, problem));
    TRY_FIELD(
        hunt_picks_sift(game, seat, message->picks, message->n_picks, &all->picks[seat], problem),
        "picks");
    hunt_start_t *start = &all->starts[seat];
    start->has_square = !notation_is_blank(message->start);
    if (start->has_square)
        TRY_FIELD(square_parse(message->start, &start->square, problem), "start");
    start->has_card = (order->parts & ORDER_CHOSEN_CARD) != 0;
    start->card = card_face(order->chosen_card);
    all->has_start |= start->has_square;
    return STATUS_OK;
}

static void append_holdings(const hunt_t *game, unsigned seat, adjudication_t *output) {
    const hunt_player_t *player = &game->players[seat];
    hunt_items_t items = {player->hand, player->moves, .powers = player->powers,
                          .tome = player->tome};
    for (int side = 0; side < CARDINAL_COUNT; side++)
        items.cardinals[side] = player->cardinals[side];
    buffer_printf(output->text, "- Score %s, holding %s.\n", tenths_text(player->score).text,
                  hunt_items_text(&items, output->log.arena));
}

static void append_report(const hunt_t *game, const char *heading, size_t first,
                          adjudication_t *output) {
    if (!output->text) return;
    if (output->text->size) buffer_append_text(output->text, "\n");
    size_t count = output->log.n_lines - first;
    hunt_report_text(game, heading, count ? output->log.lines + first : NULL, count, output->text);
    for (unsigned seat = 0; output->with_secrets && seat < game->player_count; seat++) {
        adjudicate_append_secrets(output, first, game->players[seat].name);
        append_holdings(game, seat, output);
    }
}

static char *heading_of(const hunt_t *game, arena_t *arena) {
    if (game->phase == HUNT_PREGAME) return "Hap Hunt, pregame";
    if (game->phase == HUNT_PLACEMENT) return "Hap Hunt, placement";
    if (game->phase == HUNT_FINISHED) return "Hap Hunt, finished";
    if (game->phase == HUNT_DRAFT)
        return arena_printf(arena, "Hap Hunt, draft round %u", game->round);
    return arena_printf(arena, "Hap Hunt, round %u of %u", game->round, game->last_round);
}

/* When picks are drawn at random, the seed decides how many rounds the draft takes. So after a
 * draft, entries are skipped until one names a start square. */
static status_t run_entry(hunt_t *game, const Hap__V1__ScenarioRound *entry, bool had_draft,
                          adjudication_t *output, problem_t *problem) {
    if (entry->n_symbols || entry->n_answers) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "%s: Hap Hunt has trades and orders; for this, set game to gyul-hap",
                           entry->n_symbols ? "symbols" : "answers");
    }
    rules_log_t *log = &output->log;
    size_t first = log->n_lines;
    const char *heading = heading_of(game, log->arena);
    for (size_t i = 0; i < entry->n_trades; i++) {
        TRY_WITHIN(run_trade(game, entry->trades[i], log, problem), "trades[%zu]", i);
    }
    submissions_t all = {0};
    for (size_t i = 0; i < entry->n_orders; i++) {
        TRY_WITHIN(read_order(game, entry->orders[i], &all, problem), "orders[%zu]", i);
    }
    if (game->phase == HUNT_PREGAME) {
        hunt_close_pregame(game);
    } else if (game->phase == HUNT_DRAFT) {
        hunt_close_draft(game, all.picks, NULL, log);
    } else if (game->phase == HUNT_ROUND) {
        hunt_haps_t haps;
        if (!hunt_haps_parse(entry->haps, entry->n_haps, &haps))
            return problem_set(problem, STATUS_INVALID_ARGUMENT,
                               "haps: give each seat once, with three cards for each hap");
        TRY(hunt_update(game, all.orders, entry->n_haps ? &haps : NULL, log, problem));
    } else if (all.has_start || !had_draft) {
        hunt_close_placement(game, all.starts, log);
    } else {
        rules_log_add(log, 0, "skipped", KEY_HUNT_ADJUDICATE_NO_START, PARAMS());
    }
    append_report(game, heading, first, output);
    return STATUS_OK;
}

status_t adjudicate_hunt(const Hap__V1__Scenario *scenario, adjudication_t *output,
                         problem_t *problem) {
    seed_t seed = seed_from_text(scenario->seed);
    hunt_t game;
    TRY_WITHIN(hunt_from_position(&game, scenario->given, &seed, problem), "given");
    bool had_draft = game.phase <= HUNT_DRAFT;
    if (scenario->n_rounds == 0)
        append_report(&game, heading_of(&game, output->log.arena), 0, output);
    for (size_t i = 0; i < scenario->n_rounds; i++) {
        if (game.phase == HUNT_FINISHED) {
            return problem_set(
                problem, STATUS_INVALID_ARGUMENT,
                "rounds[%zu]: the match ended with round %u; remove the entries from "
                "here on",
                i, game.last_round);
        }
        TRY_WITHIN(run_entry(&game, scenario->rounds[i], had_draft, output, problem), "rounds[%zu]",
                   i);
    }
    output->position = hunt_position(&game, output->log.arena);
    return STATUS_OK;
}
