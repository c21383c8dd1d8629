#include "clients/cli/mail/row.h"

#include "clients/cli/mail/decoration.h"
#include "clients/cli/mail/host_lines.h"
#include "clients/cli/mail/scan.h"

/* A message, while its cells are gathered. */
typedef struct {
    mail_message_t message;
    size_t room;               /* Of its text, for text_extended(). */
    bool calls_gyul;           /* It does so in a column for that. */
    char *cells[COLUMN_KINDS]; /* NULL for a kind that it lacks. */
} draft_t;

/* The digits of a number such as 2.46E+02, or NULL if it is none or does not show them all. */
static char *digits_of_exponent_form(arena_t *arena, const char *cell) {
    if (!is_digit(cell[0]) || !strspn(cell + 1, ".,")) return NULL;
    size_t decimals = strspn(cell + 2, "0123456789");
    const char *end = cell + 2 + decimals;
    int exponent;
    if (!scan_text(&end, "e+") || !scan_number(&end, 1, 2, &exponent) || *end) return NULL;
    while (decimals && cell[1 + decimals] == '0') decimals--;
    return decimals == (size_t)exponent ? arena_printf(arena, "%c%.*s", *cell, exponent, cell + 2)
                                        : NULL;
}

/* Undoes what a spreadsheet makes of typed text: 246.0 of 246, and a date in 2002 of 3-5-2. Neither
 * form could be an answer as it stands, and the order of an answer's digits does not matter. */
static const char *as_typed(mail_t *mail, const char *cell, unsigned line) {
    arena_t *arena = mail_arena(mail);
    if (*cell == '\'' || strncmp(cell, "=\"", 2) == 0)
        return trimmed(arena, cell, strlen(cell), "'=\"");
    size_t digits = strspn(cell, "0123456789");
    const char *end = cell + digits;
    if (digits && (scan_text(&end, ".0") || scan_text(&end, ",0")) && !end[strspn(end, "0")])
        return arena_text(arena, cell, digits);

    const char *whole = digits_of_exponent_form(arena, cell);
    if (whole) return whole;

    date_t date = {0};
    end = cell;
    bool is_date = date_scan(&end, &date) && (!*end || strspn(end, " T0:") == strlen(end));
    if (is_date && date.year > 2000 && date.year < 2010 && date.month < 10 && date.day < 10) {
        const char *typed = arena_printf(arena, "%d-%d-%d", date.month, date.day, date.year % 10);
        WARN(mail->warnings, AT_LINE(line), "%s is read as %s, which a spreadsheet made a date of.",
             quoted(arena, cell), typed);
        return typed;
    }
    if ((is_date && strchr(cell, '0')) || (digits && strcasestr(cell, "e+"))) {
        WARN(mail->warnings, AT_LINE(line),
             "a spreadsheet seems to have changed what was typed into %s. Format the column as "
             "plain text, and type the cell again.",
             quoted(arena, cell));
    }
    return cell;
}

static bool is_one_of(const char *cell, const char *words) {
    return scan_word(&cell, words) && !cell[strspn(cell, " .!")];
}

/* Cells of one digit each make up one answer, and so stay on one line. A ticked box stands for its
 * title, as under "keepMoves?", or else for the GYUL that its title asks about. */
static void add_text(mail_t *mail, draft_t *draft, const column_t *column, const char *cell) {
    arena_t *arena = mail_arena(mail);
    mail_message_t *message = &draft->message;
    const char *title = column->title;
    cell = without_decoration(arena, cell, &message->is_edited);
    bool is_for_gyul = title_asks_only_for_gyul(title);
    if (*title && is_one_of(cell, "no|false|n/a|none")) return;
    if (is_for_gyul && is_one_of(cell, "n|0|아니요|아니오")) return;
    bool is_ticked = *title && is_one_of(cell, "yes|true|x");
    if ((is_ticked && title_asks_for_gyul(title)) ||
        (is_for_gyul && is_one_of(cell, GYUL_WORDS "|y|1|예|네|✓|✔|✅"))) {
        draft->calls_gyul = true;
        return;
    }
    if (is_ticked)
        cell = column->field ? column->field : trimmed(arena, title, strlen(title), " ?");
    cell = as_typed(mail, cell, message->line);
    if (column->field && !is_ticked && !strchr(cell, '='))
        cell = arena_printf(arena, "%s=\"%s\"", column->field, cell);
    const char *joint = strlen(cell) > 2 ? "\n" : " ";
    message->text = text_extended(arena, message->text, &draft->room, joint, cell);
}

static status_t read_round(mail_t *mail, const char *cell, mail_message_t *message,
                           problem_t *problem) {
    const char *at = cell;
    round_kind_t kind = ROUND_SCORED;
    int number = 0;
    if (!round_name_scan(&at, &kind, &number) && !scan_word(&at, "test|practice")) {
        if (scan_word(&at, "tb|tie")) kind = ROUND_TIEBREAKER;
        scan_any(&at, "Rr #");
        if (!scan_number(&at, 1, 3, &number) && kind == ROUND_SCORED) at = cell;
        if (at[0] && strchr(".,", at[0])) at += 1 + strspn(at + 1, "0");
    }
    if (*at) {
        return mail_refuse(mail, AT_LINE(message->line), problem,
                           "%s is no round; write a number, test or tiebreaker 1",
                           quoted(mail_arena(mail), cell));
    }
    return mail_add_named_round(mail, kind, (unsigned)number, message->line, &message->round,
                                problem);
}

/* Gathers the cells that are for one of the header's rounds, and those that are for all. Cells
 * beyond the header are text that runs on. */
static draft_t gather(mail_t *mail, const header_t *header, const csv_row_t *row, size_t round) {
    arena_t *arena = mail_arena(mail);
    draft_t draft = {{row->line, "", ""}};
    column_t beyond = {COLUMN_TEXT, "", .round = header->round_count};
    for (size_t i = 0; i < row->cells.count; i++) {
        const column_t *column = i < header->count ? &header->columns[i] : &beyond;
        char *cell = row->cells.at[i];
        char **kept = &draft.cells[column->kind];
        if (column->round) beyond.round = column->round;
        if (!*cell || (column->round && column->round != round)) continue;
        if (column->kind == COLUMN_TEXT) add_text(mail, &draft, column, cell);
        if (column->round || !*kept) *kept = cell;
    }
    /* The order of a form's columns is not the player's choice, so the GYUL comes last. */
    if (draft.calls_gyul)
        draft.message.text = text_extended(arena, draft.message.text, &draft.room, "\n", "gyul");
    return draft;
}

static void read_time(mail_t *mail, char *const *cells, mail_message_t *message) {
    arena_t *arena = mail_arena(mail);
    const char *date = cells[COLUMN_DATE];
    const char *time = cells[COLUMN_TIME] ? cells[COLUMN_TIME] : date;
    const char *midnight = date ? strstr(date, " 00:00") : NULL;
    if (midnight && time != date) date = arena_text(arena, date, (size_t)(midnight - date));
    const char *both = date && time != date ? arena_printf(arena, "%s %s", date, time) : time;
    if (time && !stamp_from_cell(both, &message->stamp)) {
        WARN_TO_MEND(mail->warnings, AT_LINE(message->line),
                     "%s is not a time; write it as 9:02, 9:02:15 PM or 2026-03-01 21:02.",
                     quoted(arena, both));
    }
}

status_t row_read(mail_t *mail, const header_t *header, const csv_row_t *row, mail_round_t *heading,
                  problem_t *problem) {
    size_t count_before = mail->n_messages;
    for (size_t round = header->round_count ? 1 : 0; round <= header->round_count; round++) {
        draft_t draft = gather(mail, header, row, round);
        mail_message_t *message = &draft.message;
        char **cells = draft.cells;
        /* A row with no text at all still makes one message, so that it gets a warning. */
        bool is_last_chance = round == header->round_count && mail->n_messages == count_before;
        if (!*message->text && !is_last_chance) continue;
        if (cells[COLUMN_NAME]) message->sender = cells[COLUMN_NAME];
        if (cells[COLUMN_SURNAME]) {
            message->sender = text_extended(mail_arena(mail), message->sender, &(size_t){0}, " ",
                                            cells[COLUMN_SURNAME]);
        }
        message->round = round ? header->rounds[round] : heading;
        message->names_round = round || cells[COLUMN_ROUND];
        if (cells[COLUMN_ROUND]) TRY(read_round(mail, cells[COLUMN_ROUND], message, problem));
        if (round && message->round != header->rounds[round]) {
            WARN_TO_MEND(mail->warnings, AT_LINE(row->line),
                         "this is counted for %s, as its row says, but stands in a column for %s.",
                         mail_round_name(mail, message->round),
                         mail_round_name(mail, header->rounds[round]));
        }
        read_time(mail, cells, message);
        TRY(mail_add_message(mail, *message, problem));
    }
    return STATUS_OK;
}
