#include "clients/cli/mail/table.h"

#include "clients/cli/mail/host_lines.h"
#include "clients/cli/mail/inbox.h"
#include "clients/cli/mail/namesakes.h"
#include "clients/cli/mail/row.h"
#include "clients/cli/mail/scan.h"

typedef struct {
    inbox_t inbox; /* It reads the rows that hold no message, such as a title or a setting. */
    const csv_row_t *end; /* Of the rows. */
    header_t header;      /* The last one read. Its `columns` are NULL if there is none. */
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

/* A later header must begin as the one before it did. Returns NULL if the row is no header. */
static column_t *columns_if_header(const table_t *table, const csv_row_t *row) {
    const column_t *before = table->header.columns;
    bool may_be_header =
        before ? strcasecmp(row->cells.at[0], before->title) == 0 : !table->has_messages;
    return may_be_header ? columns_of_header(mail_arena(table->inbox.mail), row->cells) : NULL;
}

/* A row that reads like a setting may be the mail of a player called Seed or Start. */
static bool holds_mail(const mail_t *mail, words_t filled) {
    if (!is_plain_line(filled)) return true;
    return filled.count > 1 &&
           namesake_sent(mail, filled.at[0], words_joined(mail_arena(mail), filled, 1));
}

static status_t read_header(table_t *table, const csv_row_t *row, column_t *columns,
                            problem_t *problem) {
    mail_t *mail = table->inbox.mail;
    table->header = (header_t){row->line, row->cells.count, columns};
    for (row++; row < table->end && !columns_if_header(table, row); row++) {
        if (holds_mail(mail, filled_cells(mail_arena(mail), row->cells)))
            header_note_row(&table->header, mail, row->cells);
    }
    return header_settle(&table->header, mail, problem);
}

static status_t read_row(table_t *table, const csv_row_t *row, problem_t *problem) {
    mail_t *mail = table->inbox.mail;
    arena_t *arena = mail_arena(mail);
    words_t filled = filled_cells(arena, row->cells);
    if (filled.count == 0 || strncmp(filled.at[0], "sep=", 4) == 0) return STATUS_OK;
    column_t *columns = columns_if_header(table, row);
    if (columns) return read_header(table, row, columns, problem);
    const header_t *header = table->header.columns ? &table->header : NULL;
    bool may_be_mail =
        header || table->has_messages || (filled.count > 2 && has_stamp_cell(filled));
    if (may_be_mail && holds_mail(mail, filled)) {
        table->has_messages = true;
        if (header) return row_read(mail, header, row, table->inbox.heading, problem);
        header_t own = {row->line, row->cells.count, columns_of_row(arena, row->cells)};
        return row_read(mail, &own, row, table->inbox.heading, problem);
    }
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
    table_t table = {{mail}, csv.rows + csv.n_rows};
    mail->is_table = true;
    for (size_t i = 0; i < csv.n_rows; i++) TRY(read_row(&table, &csv.rows[i], problem));
    return STATUS_OK;
}
