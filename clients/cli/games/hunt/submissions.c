#include "clients/cli/games/hunt/submissions.h"

#include "clients/cli/games/hunt/order_lines.h"
#include "clients/cli/mail/read.h"
#include "clients/cli/mail/scan.h"
#include "common/base/refusal.h"

/* A trade that a line of mail has made. */
typedef struct made_trade {
    const char *terms; /* They read the same from either side. */
    unsigned from;
    unsigned line;
    bool is_confirmed; /* The other player has sent it too. */
} made_trade_t;

static const char *terms_of(arena_t *arena, const hunt_trade_t *trade) {
    char *give = arena_printf(arena, "%u: %s", trade->from, hunt_items_text(&trade->give, arena));
    char *take = arena_printf(arena, "%u: %s", trade->to, hunt_items_text(&trade->take, arena));
    bool is_first = trade->from < trade->to;
    return arena_printf(arena, "%s; %s", is_first ? give : take, is_first ? take : give);
}

/* Whether the line is the other player's side of a trade that has been made. Any further line with
 * the same terms may be a second trade or a copy, so it is marked. */
static bool confirms_trade(submissions_t *all, const made_trade_t *trade) {
    const char *name = all->game->players[trade->from].name;
    const made_trade_t *same = NULL;
    for (size_t i = 0; i < all->n_trades; i++) {
        made_trade_t *made = &all->trades[i];
        if (strcmp(made->terms, trade->terms) != 0) continue;
        same = made;
        if (made->from == trade->from || made->is_confirmed) continue;
        made->is_confirmed = true;
        WARN(&all->output->warnings, AT_LINE(trade->line),
             "%s's trade is that of line %u from the other side, so it is made once.", name,
             made->line);
        return true;
    }
    if (same) {
        WARN_TO_MEND(&all->output->warnings, AT_LINE(trade->line),
                     "%s's trade repeats line %u, and is taken for a second one. Delete it, or "
                     "write both as one trade.",
                     name, same->line);
    }
    return false;
}

static status_t run_trade(submissions_t *all, const Hap__V1__Trade *given, source_t source,
                          problem_t *problem) {
    hunt_t *game = all->game;
    rules_log_t *log = &all->output->log;
    Hap__V1__Trade message = *given;
    message.from = hunt_name_meant(game, message.from);
    message.to = hunt_name_meant(game, message.to);
    hunt_trade_t trade;
    TRY(hunt_trade_parse(game, &message, &trade, problem));
    made_trade_t made = {terms_of(log->arena, &trade), trade.from, source.line};
    if (all->is_mail && confirms_trade(all, &made)) return STATUS_OK;
    problem_t why;
    unsigned at_fault = trade.from;
    if (hunt_trade_check(game, &trade, trade.from, &why) == STATUS_OK) {
        if (hunt_trade_apply(game, &trade, log, &why) == STATUS_OK) {
            ARENA_PUSH(log->arena, all, trades, made);
            return STATUS_OK;
        }
        at_fault = trade.to;
    }
    const char *name = game->players[at_fault].name;
    const char *other = game->players[trade.from + trade.to - at_fault].name;
    Hap__V1__LogLine *line = rules_log_add(
        log, game->round, "refused", KEY_HUNT_ADJUDICATE_TRADE_REFUSED,
        PARAMS(.player = name, .other_player = other, .cause = problem_phrase(&why, log->arena)));
    line->secret = true;
    WARN(&all->output->warnings, source, "%s", line->text);
    return STATUS_OK;
}

/* Changes nothing if the notation cannot be read. */
static status_t store_order(submissions_t *all, unsigned seat, const Hap__V1__Order *given,
                            source_t source, problem_t *problem) {
    const hunt_t *game = all->game;
    Hap__V1__Order *message = arena_copy(all->output->log.arena, given, sizeof *given);
    message->attack = hunt_name_meant(game, message->attack);
    hunt_order_t order;
    power_set_t picks = 0;
    hunt_start_t start = {.has_square = !notation_is_blank(message->start)};
    TRY(hunt_order_parse_for(game, seat, message, &order, problem));
    TRY_FIELD(hunt_picks_sift(game, seat, message->picks, message->n_picks, &picks, problem),
              "picks");
    if (start.has_square) TRY_FIELD(square_parse(message->start, &start.square, problem), "start");
    start.has_card = (order.parts & ORDER_CHOSEN_CARD) != 0;
    start.card = card_face(order.chosen_card);
    all->messages[seat] = message;
    all->sources[seat] = source;
    all->orders[seat] = order;
    all->picks[seat] = picks;
    all->starts[seat] = start;
    return STATUS_OK;
}

static status_t store_line(submissions_t *all, unsigned seat, const char *text, source_t source,
                           problem_t *problem) {
    typed_order_t typed;
    TRY(line_read_order(all->output->log.arena, all->game, seat, text, all->messages[seat], &typed,
                        problem));
    TRY(store_order(all, seat, typed.order, source, problem));
    if (typed.caution) WARN_TO_MEND(&all->output->warnings, source, "%s", typed.caution);
    return STATUS_OK;
}

/* An order that has nothing but `player` may hold a whole line there, such as "ann: N 2". */
static status_t read_order(submissions_t *all, const Hap__V1__Order *message, source_t source,
                           problem_t *problem) {
    arena_t *arena = all->output->log.arena;
    Hap__V1__Order rest = *message;
    rest.player = "";
    char *names[HUNT_PLAYERS_MAX];
    size_t count = hunt_names(all->game, names);
    mail_message_t line = {.text = message->player};
    bool is_line = protobuf_c_message_get_packed_size(&rest.base) == 0 &&
                   mail_find_sender(arena, &line, names, count) && *line.text;
    unsigned seat = line.seat;
    if (!is_line) {
        const char *name = hunt_name_meant(all->game, message->player);
        TRY_FIELD(hunt_seat_parse(all->game, name, &seat, problem), "player");
    }
    if (all->messages[seat]) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "player: %s has two orders in this round; give the one that stands",
                           names[seat]);
    }
    if (!is_line) return store_order(all, seat, message, source, problem);
    TRY_FIELD(store_line(all, seat, line.text, source, problem), "text");
    return STATUS_OK;
}

status_t submissions_read_entry(submissions_t *all, const Hap__V1__ScenarioRound *entry,
                                size_t index, problem_t *problem) {
    arena_t *arena = all->output->log.arena;
    for (size_t i = 0; i < entry->n_trades; i++) {
        source_t source = AT_FIELD(arena, "rounds[%zu].trades[%zu]", index, i);
        TRY_WITHIN(run_trade(all, entry->trades[i], source, problem), "trades[%zu]", i);
    }
    for (size_t i = 0; i < entry->n_orders; i++) {
        source_t source = AT_FIELD(arena, "rounds[%zu].orders[%zu]", index, i);
        TRY_WITHIN(read_order(all, entry->orders[i], source, problem), "orders[%zu]", i);
    }
    return STATUS_OK;
}

static void warn_of_unread(submissions_t *all, const mail_message_t *message, const char *why) {
    arena_t *arena = all->output->log.arena;
    WARN_TO_MEND(&all->output->warnings, AT_LINE(message->line), "%s's %s does not count: %s.",
                 message->sender, quoted(arena, message->text),
                 trimmed(arena, why, strlen(why), "."));
}

static void read_mailed_order(submissions_t *all, const mail_message_t *message) {
    unsigned earlier_line = all->sources[message->seat].line;
    problem_t why;
    if (store_line(all, message->seat, message->text, AT_LINE(message->line), &why) != STATUS_OK) {
        warn_of_unread(all, message, why.text);
    } else if (earlier_line) {
        const char *now = all->game->phase == HUNT_ROUND
                              ? order_text(all->output->log.arena, all->messages[message->seat])
                              : message->text;
        WARN(&all->output->warnings, AT_LINE(earlier_line),
             "%s's order is replaced by a later one on line %u, and is now %s.", message->sender,
             message->line, quoted(all->output->log.arena, now));
    }
}

void submissions_read_mail(submissions_t *all, const mail_round_t *round) {
    arena_t *arena = all->output->log.arena;
    bool *is_order = ARENA_ARRAY(arena, bool, round->n_messages + 1);
    all->is_mail = true;
    for (size_t i = 0; i < round->n_messages; i++) {
        const mail_message_t *message = round->messages[i];
        if (message->timing != MAIL_ON_TIME) continue;
        char *caution = NULL;
        const Hap__V1__Trade *trade =
            line_read_trade(arena, all->game, message->seat, message->text, &caution);
        if (caution) WARN_TO_MEND(&all->output->warnings, AT_LINE(message->line), "%s", caution);
        problem_t why;
        is_order[i] = !trade;
        if (trade && run_trade(all, trade, AT_LINE(message->line), &why) != STATUS_OK)
            warn_of_unread(all, message, why.text);
    }
    for (size_t i = 0; i < round->n_messages; i++)
        if (is_order[i]) read_mailed_order(all, round->messages[i]);
}

static void check_picks(const submissions_t *all, unsigned seat) {
    const hunt_t *game = all->game;
    const Hap__V1__Order *message = all->messages[seat];
    unsigned owed = hunt_picks_owed(game, seat);
    char *kept = NULL;
    for (size_t i = 0; i < message->n_picks; i++) {
        char *pick = message->picks[i];
        problem_t why = {"no further pick is owed"};
        power_set_t picks = 0;
        /* hunt_picks_parse() gives the cause, but only for as many picks as are owed. */
        char *pair[] = {kept ? kept : pick, pick};
        bool is_kept = i < owed &&
                       hunt_picks_sift(game, seat, pair, kept ? 2 : 1, &picks, NULL) == STATUS_OK &&
                       powers_count(picks) == (kept ? 2U : 1U);
        if (is_kept) kept = pick;
        if (is_kept ||
            (i < owed && hunt_picks_parse(game, seat, pair, owed, &picks, &why) == STATUS_OK))
            continue;
        WARN(&all->output->warnings, all->sources[seat], "%s's pick %s does not count: %s.",
             game->players[seat].name, quoted(all->output->log.arena, pick), why.text);
    }
}

static void check_start(const submissions_t *all, unsigned seat, const char *at, const char *card) {
    problem_t why;
    if (hunt_start_parse(all->game, seat, at, card, &(hunt_start_t){0}, &why) == STATUS_OK) return;
    WARN(&all->output->warnings, all->sources[seat], "%s's choice %s does not count: %s.",
         all->game->players[seat].name, quoted(all->output->log.arena, *at ? at : card), why.text);
}

void submissions_check(const submissions_t *all) {
    const hunt_t *game = all->game;
    for (unsigned seat = 0; seat < game->player_count; seat++) {
        const Hap__V1__Order *message = all->messages[seat];
        const char *name = game->players[seat].name;
        bool owes = game->phase == HUNT_PLACEMENT || hunt_picks_owed(game, seat);
        if (!message && all->is_mail && owes)
            WARN(&all->output->warnings, NOWHERE, "nothing of %s's counts, so the seed chooses.",
                 name);
        if (!message) continue;
        check_picks(all, seat);
        if (all->starts[seat].has_square) check_start(all, seat, message->start, "");
        if (game->phase == HUNT_ROUND) continue;
        Hap__V1__Order unasked = *message;
        if (game->phase == HUNT_PLACEMENT && all->starts[seat].has_card) {
            check_start(all, seat, "", card_name(all->starts[seat].card));
            unasked.chosen_card = "";
        }
        const char *text = order_text(all->output->log.arena, &unasked);
        if (strcmp(text, "none") == 0) continue;
        WARN(&all->output->warnings, all->sources[seat],
             "%s's order %s does not count, as the phase is %s.", name,
             quoted(all->output->log.arena, text), hunt_phase_name(game->phase));
    }
}

/* Whether the ruling sets aside some of what was ordered. In mail, a missing order may be a line
 * that the host forgot to paste. */
static bool overrules(const submissions_t *all, const Hap__V1__LogLine *line, unsigned parts) {
    if (strcmp(line->kind, "ruling") != 0) return strcmp(line->kind, "void") == 0;
    bool stays = strcmp(line->key, "hunt.ruling.stays") == 0 ||
                 strcmp(line->key, "hunt.ruling.cannot-move") == 0 ||
                 strcmp(line->key, "hunt.ruling.too-many-powers") == 0;
    if (stays) return (parts & ORDER_MOVE_PARTS & ~ORDER_STAY) != 0;
    if (strcmp(line->key, "hunt.ruling.direction-drawn") == 0)
        return (parts & (ORDER_DIRECTION | ORDER_STAY)) != 0;
    return (parts & ORDER_MOVE_PARTS) || all->is_mail;
}

void submissions_check_log(const submissions_t *all, size_t first) {
    const rules_log_t *log = &all->output->log;
    for (size_t i = first; i < log->n_lines; i++) {
        const Hap__V1__LogLine *line = log->lines[i];
        unsigned seat;
        if (hunt_seat_parse(all->game, line->player, &seat, NULL) == STATUS_OK &&
            overrules(all, line, all->orders[seat].parts))
            WARN(&all->output->warnings, all->sources[seat], "%s", line->text);
    }
}
