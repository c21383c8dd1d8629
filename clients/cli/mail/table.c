#include "clients/cli/mail/table.h"

#include "clients/cli/mail/columns.h"
#include "clients/cli/mail/csv.h"
#include "clients/cli/mail/decoration.h"
#include "clients/cli/mail/host_lines.h"
#include "clients/cli/mail/inbox.h"
#include "clients/cli/mail/scan.h"

typedef struct {
    inbox_t inbox; /* It reads the rows that hold no message, such as a title or a setting. */
    const csv_row_t *header;
    column_t *columns;
    bool *is_told;   /* For each column that is not read, whether a warning has said so. */
    size_t room;     /* Of the text of the row that is being read, for text_extended(). */
    bool calls_gyul; /* That row does, in a column for it. */
    bool has_messages;
} table_t;

static words_t filled_cells(arena_t *arena, words_t cells) {
    words_t filled = {0};
    for (size_t i = 0; i < cells.count; i++)
        if (!has_no_words(cells.at[i])) words_push(arena, &filled, cells.at[i]);
    return filled;
}

static bool has_stamp_cell(words_t cells) {
    for (size_t i = 0; i < cells.count; i++)
        if (cell_is_stamp(cells.at[i])) return true;
    return false;
}

/* Whether the row is a comment, a heading, a setting or just one cell, and so could be a line of an
 * inbox. `cells` are the filled ones. */
static bool is_plain_line(words_t cells) {
    if (cells.count < 2) return true;
    const char *first = cells.at[0];
    if (scan_text(&first, "# ") || scan_text(&first, "//")) return true;
    if (round_name_scan(&first, &(round_kind_t){0}, &(int){0})) {
        return cells.count <= 3 && cell_is_stamp(cells.at[1]) &&
               cell_is_stamp(cells.at[cells.count - 1]);
    }
    setting_key_t key = setting_scan(&first);
    if (key == SETTING_COUNT || (*first && !strspn(first + strspn(first, " "), ":="))) return false;
    /* With a time, it is the mail of a player called Test or Seed. */
    return *first || key == SETTING_START || key == SETTING_DEADLINE || !has_stamp_cell(cells);
}

/* A header speaks for a table, and so does a row with a time in a cell of its own. A time among
 * other words speaks for an inbox. Below a header, a row without a time goes by its cells. */
static long likeness_to_table(arena_t *arena, const char *text, char delimiter) {
    csv_t csv = csv_split(arena, text, delimiter);
    long likeness = 0;
    bool has_header = false;
    for (size_t i = 0; i < csv.n_rows; i++) {
        words_t cells = filled_cells(arena, csv.rows[i].cells);
        if (cells.count == 0 || (cells.count > 1 && is_plain_line(cells))) continue;
        const char *line = words_joined(arena, cells, 0);
        if (scan_word(&line, "start|deadline|round|test|tiebreaker") && cells.count == 1) continue;
        if (stamp_find(line, &(stamp_t){0}, &(const char *){0})) {
            likeness += cells.count > (has_header ? 1 : 2) && has_stamp_cell(cells) ? 1 : -1;
        } else if (has_header) {
            likeness += csv.rows[i].cells.count > 1;
        } else {
            has_header = columns_of_header(arena, cells) != NULL;
            likeness += has_header;
        }
    }
    return likeness;
}

char table_delimiter(const char *text) {
    char best = 0;
    long best_likeness = 0;
    for (const char *delimiter = "\t;,|"; *delimiter; delimiter++) {
        arena_t arena = {0};
        long likeness = strchr(text, *delimiter) ? likeness_to_table(&arena, text, *delimiter) : 0;
        arena_fini(&arena);
        if (likeness <= best_likeness) continue;
        best = *delimiter;
        best_likeness = likeness;
    }
    return best;
}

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
static void add_text(table_t *table, mail_message_t *message, const char *cell, size_t column) {
    arena_t *arena = mail_arena(table->inbox.mail);
    const char *title =
        table->header && column < table->header->cells.count ? table->header->cells.at[column] : "";
    cell = without_decoration(arena, cell, &message->is_edited);
    bool is_for_gyul = title_asks_only_for_gyul(title);
    if (*title && is_one_of(cell, "no|false|n/a|none")) return;
    if (is_for_gyul && is_one_of(cell, "n|0|아니요|아니오")) return;
    bool is_ticked = *title && is_one_of(cell, "yes|true|x");
    if ((is_ticked && title_asks_for_gyul(title)) ||
        (is_for_gyul && is_one_of(cell, GYUL_WORDS "|y|1|예|네|✓|✔|✅"))) {
        table->calls_gyul = true;
        return;
    }
    if (is_ticked) cell = trimmed(arena, title, strlen(title), " ?");
    cell = as_typed(table->inbox.mail, cell, message->line);
    const char *joint = strlen(cell) > 2 ? "\n" : " ";
    message->text = text_extended(arena, message->text, &table->room, joint, cell);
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
    if (number == 0 && kind == ROUND_SCORED) kind = ROUND_TEST;
    if (number == 0 && kind == ROUND_TIEBREAKER) number = 1;
    return mail_add_round(mail, kind, (unsigned)number, AT_LINE(message->line), &message->round,
                          problem);
}

static void tell_of_unread_column(table_t *table, size_t column) {
    mail_t *mail = table->inbox.mail;
    if (table->is_told[column]) return;
    table->is_told[column] = true;
    WARN(mail->warnings, AT_LINE(table->header->line),
         "column %zu, %s, is not read. If it holds answers or orders, title it so.", column + 1,
         quoted(mail_arena(mail), table->header->cells.at[column]));
}

static status_t read_message(table_t *table, const csv_row_t *row, problem_t *problem) {
    mail_t *mail = table->inbox.mail;
    arena_t *arena = mail_arena(mail);
    const column_t *columns = table->header ? table->columns : columns_of_row(arena, row->cells);
    size_t width = (table->header ? table->header : row)->cells.count;
    mail_message_t message = {row->line, "", "", .round = table->inbox.heading};
    char *cells[COLUMN_KINDS] = {0};
    table->room = 0;
    table->calls_gyul = false;
    table->has_messages = true;
    for (size_t i = 0; i < row->cells.count; i++) {
        column_t column = i < width ? columns[i] : COLUMN_TEXT;
        if (!*row->cells.at[i]) continue;
        cells[column] = row->cells.at[i];
        if (column == COLUMN_TEXT) add_text(table, &message, cells[column], i);
        if (column == COLUMN_OTHER) tell_of_unread_column(table, i);
    }
    /* The order of a form's columns is not the player's choice, so the GYUL comes last. */
    if (table->calls_gyul)
        message.text = text_extended(arena, message.text, &table->room, "\n", "gyul");
    if (cells[COLUMN_NAME]) message.sender = cells[COLUMN_NAME];
    if (cells[COLUMN_ROUND]) TRY(read_round(mail, cells[COLUMN_ROUND], &message, problem));

    const char *date = cells[COLUMN_DATE];
    const char *time = cells[COLUMN_TIME] ? cells[COLUMN_TIME] : date;
    const char *midnight = date ? strstr(date, " 00:00") : NULL;
    if (midnight && time != date) date = arena_text(arena, date, (size_t)(midnight - date));
    const char *both = date && time != date ? arena_printf(arena, "%s %s", date, time) : time;
    if (time && !stamp_from_cell(both, &message.stamp)) {
        WARN_TO_MEND(mail->warnings, AT_LINE(row->line),
                     "%s is not a time; write it as 9:02, 9:02:15 PM or 2026-03-01 21:02.",
                     quoted(arena, both));
    }
    return mail_add_message(mail, message, problem);
}

static status_t read_row(table_t *table, const csv_row_t *row, problem_t *problem) {
    arena_t *arena = mail_arena(table->inbox.mail);
    words_t filled = filled_cells(arena, row->cells);
    if (filled.count == 0 || strncmp(filled.at[0], "sep=", 4) == 0) return STATUS_OK;
    bool may_be_header = table->header
                             ? strcasecmp(row->cells.at[0], table->header->cells.at[0]) == 0
                             : !table->has_messages;
    column_t *columns = may_be_header ? columns_of_header(arena, row->cells) : NULL;
    if (columns) {
        *table = (table_t){table->inbox, row, columns, ARENA_ARRAY(arena, bool, row->cells.count)};
        return STATUS_OK;
    }
    bool is_message =
        table->header || table->has_messages || (filled.count > 2 && has_stamp_cell(filled));
    if (is_message && !is_plain_line(filled)) return read_message(table, row, problem);
    table->inbox.last = NULL;
    char *line = list_text(arena, filled.at, filled.count, ", ");
    for (char *at = line; (at = strchr(at, '\n'));) *at = ' ';
    return inbox_read_line(&table->inbox, line, row->line, problem);
}

status_t table_read(mail_t *mail, char delimiter, problem_t *problem) {
    csv_t csv = csv_split(mail_arena(mail), mail->text, delimiter);
    if (csv.unclosed_line) {
        return mail_refuse(mail, AT_LINE(csv.unclosed_line), problem,
                           "a quote opens in this row and never closes; add or remove one");
    }
    table_t table = {{mail}};
    for (size_t i = 0; i < csv.n_rows; i++) TRY(read_row(&table, &csv.rows[i], problem));
    return STATUS_OK;
}
