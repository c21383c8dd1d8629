#include "clients/cli/games/gyul/mail.h"

#include <inttypes.h>
#include <sodium.h>

#include "clients/cli/files/spelling.h"
#include "clients/cli/mail/read.h"
#include "clients/cli/mail/rounds.h"
#include "clients/cli/mail/schedule.h"
#include "common/base/message.h"

enum {
    USUAL_ROUNDS = 3,
    USUAL_MINUTES = 5,
    /* A tiebreaker's board is drawn under this number plus its own, so that it is the same however
     * many rounds were played before it. */
    TIEBREAKER_DRAWS = 1000,
};

static const char *spell_symbol(arena_t *arena, const char *text) {
    static const char *const shapes[] = {"star", "moon", "sun"};
    card_t symbol = spelling_face(arena, text, shapes);
    return symbol == CARD_NONE ? NULL : gyul_symbol_name(symbol);
}

/* The symbols in a text, which may be numbered. A word that is part of none is kept. */
static words_t symbols_in(arena_t *arena, const char *text) {
    words_t words = words_split(arena, (words_t){(char **)&text, 1}, "0123456789 \t\n,;.|/()[]\"");
    return spell_words(arena, spell_symbol, words);
}

static bool is_board_line(const char *line) {
    if (strchr(line, ':')) return false;
    arena_t arena = {0};
    words_t symbols = symbols_in(&arena, line);
    size_t known = 0;
    while (known < symbols.count && spell_symbol(&arena, symbols.at[known])) known++;
    arena_fini(&arena);
    return known > 0 && known == symbols.count;
}

bool gyul_mail_reads_whole(const char *text) {
    return gyul_answers_parse(text, &(gyul_answers_t){0}, NULL) == STATUS_OK;
}

static bool reads_as_answers(const mail_t *mail, const char *text) {
    (void)mail;
    return gyul_mail_reads_whole(text);
}

status_t gyul_mail_read(mail_t *mail, problem_t *problem) {
    mail->reads_as_mail = reads_as_answers;
    mail->is_board_line = is_board_line;
    mail->heading_prefix = "Gyul! Hap!";
    return mail_read(mail, problem);
}

static void draw_board(gyul_board_t *board, const char *seed, round_kind_t kind, unsigned number) {
    seed_t key = seed_from_text(seed);
    gyul_board_draw(board, &key, kind == ROUND_TIEBREAKER ? TIEBREAKER_DRAWS + number : number, 0);
}

status_t gyul_mail_deal(mail_t *mail, const char *seed, adjudication_t *output,
                        problem_t *problem) {
    static char *const kinds[] = {"test", "scored", "tiebreaker"};
    arena_t *arena = mail_arena(mail);
    unsigned rounds = USUAL_ROUNDS;
    TRY(mail_number(mail, &mail->settings[SETTING_ROUNDS], MAIL_ROUNDS_MAX, &rounds, problem));
    if (!*seed) {
        uint64_t number;
        randombytes_buf(&number, sizeof number);
        seed = arena_printf(arena, "%016" PRIx64, number);
    }
    for (size_t i = 0; i < mail->n_messages; i++) {
        WARN(mail->warnings, AT_LINE(mail->messages[i]->line), "%s holds no answers to judge.",
             quoted(arena, mail->messages[i]->text));
    }
    output->dealt = MESSAGE_NEW(arena, hap__v1__scenario);
    output->dealt->game = "gyul-hap";
    output->dealt->seed = (char *)seed;
    if (output->text) {
        buffer_printf(output->text,
                      "# Keep the seed secret, and post each board when its round starts.\n"
                      "# Then paste the round's mail below its board, and judge this file.\n"
                      "seed: %s\n",
                      seed);
    }
    for (unsigned i = 0; i <= rounds + GYUL_TIEBREAKERS_MAX; i++) {
        round_kind_t kind = i == 0 ? ROUND_TEST : i <= rounds ? ROUND_SCORED : ROUND_TIEBREAKER;
        unsigned number = i <= rounds ? i : i - rounds;
        gyul_board_t board;
        draw_board(&board, seed, kind, number);
        if (output->text) append_board(arena, kind, number, &board, output->text);
        Hap__V1__ScenarioRound *round = MESSAGE_NEW(arena, hap__v1__scenario_round);
        round->kind = kinds[kind];
        round->symbols = gyul_board_names(&board, arena, &round->n_symbols);
        ARENA_PUSH(arena, output->dealt, rounds, round);
    }
    return STATUS_OK;
}

static status_t read_symbols(mail_t *mail, const setting_t *setting, words_t *symbols,
                             problem_t *problem) {
    arena_t *arena = mail_arena(mail);
    *symbols = setting->text ? symbols_in(arena, setting->text) : (words_t){0};
    for (size_t i = 0; i < symbols->count; i++) {
        if (spell_symbol(arena, symbols->at[i])) continue;
        return mail_refuse(mail, setting->source, problem,
                           "no symbol begins at %s; write a shape (star, moon, sun), a colour "
                           "(red, blue, green) and a background (black, grey, white)",
                           quoted(arena, words_joined(arena, *symbols, i)));
    }
    if (!setting->text || (symbols->count && symbols->count % GYUL_SYMBOLS == 0)) return STATUS_OK;
    return mail_refuse(mail, setting->source, problem, "a board has %d symbols, and here are %zu",
                       GYUL_SYMBOLS, symbols->count);
}

/* `shared` are the symbols that stand under no heading. */
static status_t find_board(mail_t *mail, size_t index, words_t shared, const char *seed,
                           gyul_board_t *board, problem_t *problem) {
    const mail_round_t *round = mail->rounds[index];
    const setting_t *setting = &round->settings[SETTING_BOARD];
    words_t symbols;
    TRY(read_symbols(mail, setting, &symbols, problem));
    if (index < shared.count / GYUL_SYMBOLS) {
        if (symbols.count) {
            return mail_refuse(mail, setting->source, problem, "%s has more than one board",
                               mail_round_name(mail, round));
        }
        symbols = (words_t){shared.at + index * GYUL_SYMBOLS, GYUL_SYMBOLS};
        setting = &mail->settings[SETTING_BOARD];
    }
    problem_t why;
    if (symbols.count && gyul_board_parse(board, symbols.at, symbols.count, &why) != STATUS_OK)
        return mail_refuse(mail, setting->source, problem, "%s", why.text);
    if (symbols.count) return STATUS_OK;
    if (!seed) {
        return mail_refuse(mail, round->source, problem,
                           "%s has no board; add `board:` and its nine symbols, or `seed:` and the "
                           "seed that it was dealt from",
                           mail_round_name(mail, round));
    }
    draw_board(board, seed, round->kind, round->number);
    return STATUS_OK;
}

static void remark_on(referee_t *referee, const mail_message_t *message, const char *fate) {
    bool is_timed = mail_is_timed(message);
    referee_remark(referee, arena_printf(referee->output->log.arena,
                                         "Not counted: %s's mail%s%s %s.", message->sender,
                                         is_timed ? " of " : "", message->stamp.text, fate));
}

static void tell_of_close_bonus(mail_t *mail, referee_t *referee, const mail_message_t *first,
                                const mail_message_t *second) {
    WARN(mail->warnings, AT_LINE(first->line),
         "the times do not show whether %s or %s (line %u) called GYUL first. The bonus goes to "
         "%s, by the order of the mail. If that is wrong, add seconds to both times.",
         first->sender, second->sender, second->line, first->sender);
    referee_remark(referee, arena_printf(mail_arena(mail),
                                         "The times leave %s and %s level for the first GYUL, so "
                                         "the order of the mail gives %s the bonus.",
                                         first->sender, second->sender, first->sender));
}

static void enter_mail(mail_t *mail, referee_t *referee, const mail_round_t *round) {
    static const char *const fates[] = {[MAIL_EARLY] = "came before the start",
                                        [MAIL_LATE] = "was late",
                                        [MAIL_UNTIMED] = "has no time"};
    const mail_message_t *bonus = NULL;
    const mail_message_t *early_gyuls[GYUL_PLAYERS_MAX] = {0};
    for (size_t i = 0; i < round->n_messages; i++) {
        const mail_message_t *message = round->messages[i];
        if (message->timing != MAIL_ON_TIME) {
            remark_on(referee, message, fates[message->timing]);
            continue;
        }
        const mail_message_t *early = early_gyuls[message->seat];
        if (early && mail_is_timed(message) && mail_came_together(early, message)) {
            WARN(mail->warnings, AT_LINE(early->line),
                 "%s's GYUL counts as too early, before line %u of the same time. If that is "
                 "wrong, add seconds to both times.",
                 message->sender, message->line);
        }
        entered_t entered =
            referee_enter(referee, message->seat, message->text, AT_LINE(message->line));
        early_gyuls[message->seat] = entered.has_early_gyul ? message : NULL;
        if (entered.is_unread) remark_on(referee, message, "could not be read");
        if (entered.has_gyul && bonus && mail_came_together(bonus, message))
            tell_of_close_bonus(mail, referee, bonus, message);
        if (entered.took_bonus) bonus = message;
    }
}

/* The round's number must follow on from those that have been played. */
static status_t check_number(mail_t *mail, referee_t *referee, const mail_round_t *round,
                             problem_t *problem) {
    uint32_t *next = &referee->output->position->round;
    if (round->kind != ROUND_SCORED) return STATUS_OK;
    if (round->number < *next || referee->tiebreakers) {
        return mail_refuse(mail, round->source, problem, "the position is past round %u already",
                           round->number);
    }
    if (round->number > *next) {
        WARN(mail->warnings, round->source, "round %u is missing, and gives nobody points.", *next);
    }
    *next = round->number;
    return STATUS_OK;
}

status_t gyul_mail_judge(mail_t *mail, referee_t *referee, const char *seed, problem_t *problem) {
    words_t shared;
    TRY(read_symbols(mail, &mail->settings[SETTING_BOARD], &shared, problem));
    mail->first_round = referee->output->position->round;
    TRY(mail_schedule(mail, shared.count / GYUL_SYMBOLS, USUAL_MINUTES, problem));
    for (size_t i = 0; i < mail->n_rounds; i++) {
        const mail_round_t *round = mail->rounds[i];
        if (round->kind == ROUND_TEST && !round->n_messages) continue;
        gyul_board_t board;
        TRY(find_board(mail, i, shared, seed, &board, problem));
        TRY(check_number(mail, referee, round, problem));
        source_t source = round->n_messages ? AT_LINE(round->messages[0]->line) : round->source;
        if (!referee_open(referee, round->kind, &board, source)) continue;
        enter_mail(mail, referee, round);
        referee_close(referee);
    }
    unsigned played = referee->output->position->round - 1;
    unsigned rounds = played + mail->unplayed;
    TRY(mail_number(mail, &mail->settings[SETTING_ROUNDS], MAIL_ROUNDS_MAX, &rounds, problem));
    referee_finish(referee, rounds > played ? rounds - played : 0, seed);
    return STATUS_OK;
}
