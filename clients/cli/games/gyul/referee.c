#include "clients/cli/games/gyul/referee.h"

#include <stdlib.h>

#include "clients/cli/base/text.h"
#include "common/base/message.h"
#include "common/base/refusal.h"
#include "common/games/standings.h"

void referee_init(referee_t *referee, adjudication_t *output, uint32_t round) {
    *referee = (referee_t){output};
    output->position = MESSAGE_NEW(output->log.arena, hap__v1__position);
    output->position->phase = "round";
    output->position->round = round ? round : 1;
}

void referee_add_player(referee_t *referee, char *name, double score) {
    arena_t *arena = referee->output->log.arena;
    Hap__V1__Player *player = MESSAGE_NEW(arena, hap__v1__player);
    if (score != 0) referee->begun |= seat_bit(referee->count);
    player->name = referee->names[referee->count++] = name;
    player->score = score;
    ARENA_PUSH(arena, referee->output->position, players, player);
}

/* Rule Y14: who started no round. */
static gyul_seats_t absent(const referee_t *referee) {
    return referee->on_own_clocks ? ~referee->begun : 0;
}

static gyul_seats_t leaders(const referee_t *referee) {
    if (referee->tiebreakers) return referee->contenders;
    int32_t totals[GYUL_PLAYERS_MAX] = {0};
    for (size_t seat = 0; seat < referee->count; seat++)
        totals[seat] = (int32_t)referee->output->position->players[seat]->score;
    return gyul_leaders_present(totals, seat_bit(referee->count) - 1, absent(referee));
}

static bool is_alone(gyul_seats_t seats) {
    return (seats & (seats - 1)) == 0;
}

bool referee_open(referee_t *referee, round_kind_t kind, const gyul_board_t *board,
                  source_t source) {
    adjudication_t *output = referee->output;
    referee->players = kind == ROUND_TIEBREAKER ? leaders(referee) : seat_bit(referee->count) - 1;
    if (kind == ROUND_TIEBREAKER &&
        (is_alone(referee->players) || referee->tiebreakers == GYUL_TIEBREAKERS_MAX)) {
        WARN_TO_MEND(&output->warnings, source, "this tiebreaker does not count, as %s.",
                     is_alone(referee->players) ? "nobody is tied for the lead"
                                                : "after three the seed decides");
        return false;
    }
    referee->kind = kind;
    referee->number = kind == ROUND_TEST ? 0 : output->position->round + referee->tiebreakers;
    referee->board = *board;
    memset(referee->sheets, 0, sizeof referee->sheets);
    referee->bonus_taken = false;
    referee->starters = referee->timed = 0;
    referee->first_line = output->log.n_lines;
    referee->n_remarks = 0;
    referee->remarks = NULL;
    return true;
}

void referee_deal(referee_t *referee, unsigned seat, const gyul_board_t *board, bool is_timed) {
    referee->own_boards[seat] = *board;
    referee->starters |= seat_bit(seat);
    if (is_timed) referee->timed |= seat_bit(seat);
    referee->bonus_taken = true; /* The close gives it. */
    if (referee->kind != ROUND_TIEBREAKER) referee_note_start(referee, seat);
}

void referee_note_start(referee_t *referee, unsigned seat) {
    referee->on_own_clocks = true;
    referee->begun |= seat_bit(seat);
}

static const gyul_board_t *board_of(const referee_t *referee, unsigned seat) {
    return referee->starters & seat_bit(seat) ? &referee->own_boards[seat] : &referee->board;
}

static Hap__V1__LogLine *log_secret(referee_t *referee, const char *kind, phrase_key_t key,
                                    const params_t *params) {
    Hap__V1__LogLine *line =
        rules_log_add(&referee->output->log, referee->number, kind, key, params);
    line->secret = true;
    return line;
}

static entered_t enter_answers(referee_t *referee, unsigned seat, const gyul_answers_t *read,
                               source_t source) {
    arena_t *arena = referee->output->log.arena;
    const char *name = referee->names[seat];
    entered_t entered = {0};
    words_t unscored = {0};
    for (size_t i = 0; i < read->count; i++) {
        word_t answer = gyul_answer_text(read->answers[i]);
        gyul_verdict_t verdict = gyul_sheet_enter(&referee->sheets[seat], board_of(referee, seat),
                                                  read->answers[i], &referee->bonus_taken);
        int32_t points = gyul_verdict_points(verdict);
        log_secret(referee, gyul_verdict_name(verdict), gyul_verdict_key(verdict),
                   PARAMS(.player = name, .value = answer.text, .points = points))
            ->points = points;
        entered.took_bonus |= verdict == VERDICT_FIRST_GYUL;
        entered.has_gyul |= verdict == VERDICT_FIRST_GYUL || verdict == VERDICT_GYUL;
        entered.has_early_gyul |= verdict == VERDICT_EARLY_GYUL;
        if (verdict == VERDICT_CLOSED)
            words_push(arena, &unscored, arena_string(arena, answer.text));
    }
    if (unscored.count) {
        WARN(&referee->output->warnings, source,
             "%s's %s does not count, as a correct GYUL had closed the sheet.", name,
             quoted(arena, words_joined(arena, unscored, 0)));
    }
    return entered;
}

entered_t referee_enter(referee_t *referee, unsigned seat, const char *text, source_t source) {
    arena_t *arena = referee->output->log.arena;
    warnings_t *warnings = &referee->output->warnings;
    const char *name = referee->names[seat];
    if (!(referee->players & seat_bit(seat))) {
        WARN(warnings, source, "%s's %s does not count, as only the tied play a tiebreaker.", name,
             quoted(arena, text));
        return (entered_t){0};
    }
    if (referee->kind != ROUND_TIEBREAKER) referee->begun |= seat_bit(seat);
    gyul_answers_t read;
    problem_t why;
    if (gyul_answers_parse(text, &read, &why) == STATUS_OK)
        return enter_answers(referee, seat, &read, source);
    log_secret(referee, "refused", KEY_GYUL_ADJUDICATE_REFUSED,
               PARAMS(.player = name, .cause = problem_phrase(&why, arena)));
    /* What follows the semicolon is advice for the player. */
    const char *advice = strstr(why.text, "; answer with");
    WARN_TO_MEND(warnings, source, "%s's %s is refused whole, with any answers in it: %.*s.", name,
                 quoted(arena, text), advice ? (int)(advice - why.text) : PROBLEM_SIZE, why.text);
    return (entered_t){.is_unread = true};
}

void referee_remark(referee_t *referee, char *remark) {
    ARENA_PUSH(referee->output->log.arena, referee, remarks, remark);
}

/* Rule Y9: the points are public, and what a player missed is told only to them. */
static void close_sheet(referee_t *referee, unsigned seat) {
    rules_log_t *log = &referee->output->log;
    Hap__V1__Player *player = referee->output->position->players[seat];
    int32_t points = referee->sheets[seat].points;
    size_t count;
    char **haps =
        gyul_hap_names(board_of(referee, seat), referee->sheets[seat].found, log->arena, &count);
    log_secret(referee, "missed", KEY_GYUL_ADJUDICATE_MISSED,
               PARAMS(.player = player->name, .n_values = count, .values = haps));
    if (referee->kind != ROUND_SCORED) {
        rules_log_add(log, referee->number, "unscored", KEY_GYUL_ADJUDICATE_UNSCORED,
                      PARAMS(.player = player->name, .points = points));
        return;
    }
    player->score += points;
    rules_log_add(log, referee->number, "standing",
                  points < 0 ? KEY_GYUL_ADJUDICATE_STANDING_LOSS
                             : KEY_GYUL_ADJUDICATE_STANDING_GAIN,
                  PARAMS(.player = player->name, .count = abs(points), .points = player->score));
}

void append_board(arena_t *arena, round_kind_t kind, unsigned number, const gyul_board_t *board,
                  buffer_t *out) {
    buffer_printf(out, "%sGyul! Hap!, %s\n```\n", out->size ? "\n" : "",
                  round_name(arena, kind, number));
    gyul_board_text(board, out);
    buffer_append_text(out, "```\n");
}

static void append_report(const referee_t *referee) {
    const adjudication_t *output = referee->output;
    append_board(output->log.arena, referee->kind,
                 referee->kind == ROUND_TIEBREAKER ? referee->tiebreakers : referee->number,
                 &referee->board, output->text);
    for (size_t i = referee->first_line; i < output->log.n_lines; i++) {
        const Hap__V1__LogLine *line = output->log.lines[i];
        if (!line->secret) buffer_printf(output->text, "- %s\n", line->text);
    }
    for (size_t i = 0; i < referee->n_remarks; i++)
        buffer_printf(output->text, "- %s\n", referee->remarks[i]);
    for (size_t seat = 0; output->with_secrets && seat < referee->count; seat++) {
        if (referee->players & seat_bit(seat))
            adjudicate_append_secrets(output, referee->first_line, referee->names[seat]);
    }
}

/* Rule Y13. */
static void give_bonus(referee_t *referee) {
    gyul_seats_t closed = 0;
    for (unsigned seat = 0; seat < referee->count; seat++)
        if (referee->sheets[seat].closed) closed |= seat_bit(seat);
    gyul_seats_t fastest = gyul_fastest(referee->gyul_ms, closed & referee->timed);
    for (unsigned seat = 0; seat < referee->count; seat++) {
        if (!(fastest & seat_bit(seat))) continue;
        referee->sheets[seat].points += GYUL_BONUS_POINTS;
        rules_log_add(&referee->output->log, referee->number, "fastest",
                      KEY_GYUL_ADJUDICATE_FASTEST,
                      PARAMS(.player = referee->names[seat], .points = GYUL_BONUS_POINTS))
            ->points = GYUL_BONUS_POINTS;
    }
}

void referee_close(referee_t *referee) {
    adjudication_t *output = referee->output;
    size_t count;
    char **haps = gyul_hap_names(&referee->board, 0, output->log.arena, &count);
    rules_log_add(&output->log, referee->number, "haps",
                  count ? KEY_GYUL_ADJUDICATE_BOARD_HAPS : KEY_GYUL_ADJUDICATE_BOARD_WITHOUT_HAP,
                  PARAMS(.n_values = count, .values = haps));
    give_bonus(referee);
    int32_t points[GYUL_PLAYERS_MAX] = {0};
    for (unsigned seat = 0; seat < referee->count; seat++) {
        points[seat] = referee->sheets[seat].points;
        if (referee->players & seat_bit(seat)) close_sheet(referee, seat);
    }
    if (referee->kind == ROUND_SCORED) output->position->round++;
    if (referee->kind == ROUND_TIEBREAKER) {
        referee->contenders = gyul_leaders_present(points, referee->players, ~referee->starters);
        referee->tiebreakers++;
    }
    if (output->text) append_report(referee);
}

static words_t names_of(const referee_t *referee, gyul_seats_t seats) {
    words_t names = {0};
    for (size_t seat = 0; seat < referee->count; seat++) {
        if (seats & seat_bit(seat))
            words_push(referee->output->log.arena, &names, referee->names[seat]);
    }
    return names;
}

/* Rule Y10. Returns the report's last line, and sets `*winner` to a seat if there is one. */
static char *decide(referee_t *referee, unsigned rounds_left, const char *seed, unsigned *winner) {
    adjudication_t *output = referee->output;
    arena_t *arena = output->log.arena;
    gyul_seats_t seats = leaders(referee);
    words_t top = names_of(referee, seats);
    const char *names =
        is_alone(seats)
            ? top.at[0]
            : arena_printf(arena, "%s and %s", list_text(arena, top.at, top.count - 1, ", "),
                           top.at[top.count - 1]);
    unsigned played = output->position->round - 1;
    if (played == 0 && !referee->tiebreakers) return "No scored round has been played.";
    if (rounds_left && !referee->tiebreakers) {
        return arena_printf(arena, "In the lead: %s, with %s to go.", names,
                            count_text(arena, rounds_left, "round"));
    }
    if (is_alone(seats)) {
        *winner = (unsigned)__builtin_ctzll(seats);
        return arena_printf(arena, "Winner: %s, after %s.", names,
                            referee->tiebreakers
                                ? count_text(arena, referee->tiebreakers, "tiebreaker")
                                : count_text(arena, played, "round"));
    }
    if (referee->tiebreakers == GYUL_TIEBREAKERS_MAX && seed) {
        seed_t key = seed_from_text(seed);
        *winner = gyul_draw_winner(&key, seats);
        return arena_printf(arena, "Winner: %s, drawn by the seed, as %s are still tied.",
                            referee->names[*winner], names);
    }
    if (referee->tiebreakers == GYUL_TIEBREAKERS_MAX) {
        WARN_TO_MEND(&output->warnings, NOWHERE,
                     "the winner must be drawn. Add a line such as `seed: any text`.");
        return arena_printf(arena, "Tiebreak: %s are still tied, so the seed decides.", names);
    }
    output->tiebreak = top.at;
    output->n_tiebreak = top.count;
    return arena_printf(arena, "Tiebreak: %s are tied, and play tiebreaker %u.", names,
                        referee->tiebreakers + 1);
}

/* Ranks these seats below all who have a standing already. */
static void add_standings(const referee_t *referee, gyul_seats_t seats, unsigned winner) {
    adjudication_t *output = referee->output;
    size_t ahead = output->n_standings;
    for (unsigned seat = 0; seat < referee->count; seat++) {
        if (!(seats & seat_bit(seat))) continue;
        Hap__V1__Standing *standing = MESSAGE_NEW(output->log.arena, hap__v1__standing);
        standing->name = referee->names[seat];
        standing->score = output->position->players[seat]->score;
        standing->head_of_household = seat == winner;
        standing->did_not_play = (absent(referee) & seat_bit(seat)) != 0;
        ARENA_PUSH(output->log.arena, output, standings, standing);
    }
    standings_rank_below(output->standings, ahead, output->n_standings);
}

void referee_finish(referee_t *referee, unsigned rounds_left, const char *seed) {
    adjudication_t *output = referee->output;
    unsigned winner = GYUL_PLAYERS_MAX;
    const char *outcome = decide(referee, rounds_left, seed, &winner);
    add_standings(referee, ~absent(referee), winner);
    add_standings(referee, absent(referee), winner);
    if (!output->text) return;
    buffer_printf(output->text, "%sStandings\n", output->text->size ? "\n" : "");
    standings_text(output->standings, output->n_standings, output->text);
    buffer_printf(output->text, "\n%s\n", outcome);
}
