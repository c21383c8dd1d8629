#include "clients/cli/mail/header.h"

#include "clients/cli/mail/scan.h"

/* How well a column serves for its kind, where there are several. */
typedef enum {
    FIT_EMPTY,
    FIT_POOR,    /* It holds addresses in place of names, or words in place of times. */
    FIT_PARTIAL, /* It holds the last name, or the time at which a form was opened. */
    FIT_GOOD,
    FIT_CERTAIN, /* Its title says that it is the time of submission. */
} fit_t;

static bool is_address(const char *cell) {
    const char *sign = strchr(cell, '@');
    return sign && sign > cell && strchr(sign, '.') && !strchr(cell, ' ');
}

void header_note_row(header_t *header, const mail_t *mail, words_t cells) {
    for (size_t i = 0; i < cells.count && i < header->count; i++) {
        column_t *column = &header->columns[i];
        const char *cell = cells.at[i];
        if (!*cell) continue;
        column->filled++;
        column->names += cell_has_letter(cell) && !is_address(cell);
        /* A spreadsheet gives a bare date the time of midnight. */
        column->times += column->kind == COLUMN_TIME
                             ? stamp_from_cell(cell, &(stamp_t){0})
                             : cell_is_stamp(cell) && !strstr(cell, " 00:00");
        column->hints_at_mail = column->hints_at_mail || mail_is_hinted_at(mail, cell);
    }
}

static const char *column_name(const header_t *header, arena_t *arena, const column_t *column) {
    return arena_printf(arena, "column %td, %s,", column - header->columns + 1,
                        quoted(arena, column->title));
}

/* Corrects what the title alone suggested. */
static void revise_kind(const mail_t *mail, column_t *column) {
    arena_t *arena = mail_arena(mail);
    column_kind_t kind = column->kind;
    if (mail->field_titled) column->field = mail->field_titled(arena, column->title);
    bool is_open = kind == COLUMN_OTHER || kind == COLUMN_TEXT;
    bool is_round_mail =
        kind == COLUMN_OTHER && column->hints_at_mail && !column->times &&
        title_round(column->title, &(round_kind_t){0}, &(int){0}) == TITLE_ONE_ROUND;
    if (column->field || is_round_mail) {
        column->kind = COLUMN_TEXT;
    } else if (column->times && (is_open ? column->times == column->filled : kind == COLUMN_DATE)) {
        column->kind = COLUMN_TIME;
    } else if (kind == COLUMN_OTHER && title_is_email(column->title)) {
        column->kind = COLUMN_NAME;
    }
}

/* Gives a column the round that its title names. `*unclear` counts those that name one unclearly.
 */
static status_t find_round(header_t *header, mail_t *mail, column_t *column, size_t *unclear,
                           problem_t *problem) {
    if (column->kind != COLUMN_TEXT && column->kind != COLUMN_TIME && column->kind != COLUMN_DATE)
        return STATUS_OK;
    round_kind_t kind;
    int number;
    title_round_t found =
        title_round(title_spaced(mail_arena(mail), column->title), &kind, &number);
    *unclear += found == TITLE_UNCLEAR_ROUND && column->kind == COLUMN_TEXT;
    if (found != TITLE_ONE_ROUND) return STATUS_OK;
    mail_round_t *round;
    TRY(mail_add_named_round(mail, kind, (unsigned)number, header->line, &round, problem));
    column->round = 1;
    while (column->round <= header->round_count && header->rounds[column->round] != round)
        column->round++;
    if (column->round > header->round_count) header->rounds[++header->round_count] = round;
    return STATUS_OK;
}

/* Text whose title names no round goes with the column before it. That is a guess unless the sheet
 * is about one scored round, as with "Round 2 answers" and "GYUL?". */
static void spread_rounds(header_t *header, mail_t *mail, size_t unclear) {
    size_t round = header->round_count ? 1 : 0;
    bool has_several = header->round_count + unclear > 1;
    for (column_t *column = header->columns; column < header->columns + header->count; column++) {
        if (column->round) round = column->round;
        if (column->round || column->kind != COLUMN_TEXT) continue;
        column->round = round;
        bool is_unscored = round && header->rounds[round]->kind != ROUND_SCORED &&
                           !title_asks_only_for_gyul(column->title);
        if (!column->filled || !*column->title || !(has_several || is_unscored)) continue;
        WARN_TO_MEND(
            mail->warnings, AT_LINE(header->line),
            "%s names no one round, and is read with %s. Put the round in its title, as in "
            "`Round 2 answers`.",
            column_name(header, mail_arena(mail), column),
            round ? mail_round_name(mail, header->rounds[round]) : "the rest of its row");
    }
}

static fit_t fit_of(arena_t *arena, const column_t *column) {
    const char *title = title_spaced(arena, column->title);
    if (!column->filled) return FIT_EMPTY;
    if (column->kind == COLUMN_ROUND) return FIT_GOOD;
    if (column->kind == COLUMN_NAME) {
        if (title_is_email(column->title) || 2 * column->names <= column->filled) return FIT_POOR;
        bool is_last =
            title_has(title, "last|family|surname") && !title_has(title, "first|full|who");
        return is_last ? FIT_PARTIAL : FIT_GOOD;
    }
    if (column->kind == COLUMN_TIME && !column->times) return FIT_POOR;
    if (title_has(title, "start|started|open|opened|begin|began|stage")) return FIT_PARTIAL;
    return title_has(title, "submit|submitted|submission|end|ended|completion|completed|finish|"
                            "finished|sent|received|timestamp|타임스탬프")
               ? FIT_CERTAIN
               : FIT_GOOD;
}

/* Leaves out a column in favour of `best`, which is of the same kind. */
static void set_aside(const header_t *header, mail_t *mail, column_t *column, fit_t fit,
                      column_t *best, fit_t best_fit) {
    static const char *const nouns[COLUMN_KINDS] = {
        [COLUMN_NAME] = "name",
        [COLUMN_TIME] = "time",
        [COLUMN_DATE] = "date",
        [COLUMN_ROUND] = "round",
    };
    arena_t *arena = mail_arena(mail);
    if (column->kind == COLUMN_NAME && fit == FIT_PARTIAL && best_fit == FIT_GOOD) {
        column->kind = COLUMN_SURNAME;
        return;
    }
    bool is_guess =
        fit >= FIT_GOOD || fit == best_fit || (fit == FIT_POOR && column->hints_at_mail);
    if (column->filled) {
        warnings_add(mail->warnings, is_guess, AT_LINE(header->line),
                     "%s is not read, and %s gives the %s.%s", column_name(header, arena, column),
                     column_name(header, arena, best), nouns[column->kind],
                     is_guess ? " Either could be meant, so delete or retitle the wrong one." : "");
    }
    column->kind = COLUMN_OTHER;
}

static bool is_single(column_kind_t kind) {
    return kind >= COLUMN_NAME && kind <= COLUMN_ROUND;
}

/* Of equally good columns, the last gives the time, and the first gives anything else. */
static void choose_columns(header_t *header, mail_t *mail) {
    arena_t *arena = mail_arena(mail);
    column_t *columns = header->columns;
    column_t *best[MAIL_ROUNDS_MAX + 1][COLUMN_KINDS] = {0};
    fit_t *fits = ARENA_ARRAY(arena, fit_t, header->count);
    for (size_t i = 0; i < header->count; i++) {
        if (!is_single(columns[i].kind)) continue;
        fits[i] = fit_of(arena, &columns[i]);
        column_t **kept = &best[columns[i].round][columns[i].kind];
        if (!*kept || fits[i] + (columns[i].kind == COLUMN_TIME) > fits[*kept - columns])
            *kept = &columns[i];
    }
    for (size_t i = 0; i < header->count; i++) {
        if (!is_single(columns[i].kind)) continue;
        column_t *kept = best[columns[i].round][columns[i].kind];
        if (kept != &columns[i]) {
            set_aside(header, mail, &columns[i], fits[i], kept, fits[kept - columns]);
        } else if (kept->kind == COLUMN_TIME && fits[i] == FIT_PARTIAL) {
            WARN_TO_MEND(mail->warnings, AT_LINE(header->line),
                         "%s gives the time, but seems to be when the form was opened. Add the "
                         "time of submission, or title it `Time`.",
                         column_name(header, arena, kept));
        } else if (kept->kind == COLUMN_NAME && fits[i] == FIT_POOR) {
            WARN(mail->warnings, AT_LINE(header->line),
                 "%s gives the name, so the report shows its addresses or ids.",
                 column_name(header, arena, kept));
        }
    }
}

static void warn_of_unread(const header_t *header, mail_t *mail, const column_t *column) {
    if (!column->filled || (column->kind != COLUMN_OTHER && column->kind != COLUMN_RECORD)) return;
    bool matters = column->kind == COLUMN_OTHER && (column->hints_at_mail || column->times);
    warnings_add(mail->warnings, matters, AT_LINE(header->line), "%s is not read%s",
                 column_name(header, mail_arena(mail), column),
                 matters
                     ? ", but seems to hold answers, orders or times. Title it so, or delete it."
                     : ". If it holds answers or orders, title it so.");
}

status_t header_settle(header_t *header, mail_t *mail, problem_t *problem) {
    size_t unclear = 0;
    for (column_t *column = header->columns; column < header->columns + header->count; column++) {
        revise_kind(mail, column);
        warn_of_unread(header, mail, column);
        TRY(find_round(header, mail, column, &unclear, problem));
    }
    spread_rounds(header, mail, unclear);
    choose_columns(header, mail);
    return STATUS_OK;
}
