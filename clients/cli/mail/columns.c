#include "clients/cli/mail/columns.h"

#include "clients/cli/mail/host_lines.h"
#include "clients/cli/mail/scan.h"

bool cell_is_stamp(const char *cell) {
    stamp_t stamp;
    return strchr(cell, ':') && stamp_from_cell(cell, &stamp);
}

bool cell_has_letter(const char *cell) {
    return cell[strspn(cell, "0123456789 ,.-")] != '\0';
}

/* An address or an id is the name where there is nothing better. */
static bool could_be_name(const column_t *column) {
    if (column->kind == COLUMN_RECORD)
        return title_has(column->title, "id") && title_has(column->title, NAME_WORDS);
    return column->kind == COLUMN_OTHER && strcasestr(column->title, "mail");
}

column_t *columns_of_header(arena_t *arena, words_t cells) {
    column_t *columns = ARENA_ARRAY(arena, column_t, cells.count);
    bool has[COLUMN_KINDS] = {0};
    bool has_answers = false;
    for (size_t i = 0; i < cells.count; i++) {
        const char *title = cells.at[i];
        if (is_digit(*title) && cell_is_stamp(title)) return NULL;
        column_kind_t kind = title_kind(arena, title);
        if (kind == COLUMN_NAME && strpbrk(title, "0123456789")) return NULL;
        /* "Round 2" stands over that round's mail, and "Round" over the numbers of rounds. */
        if (kind == COLUMN_OTHER || (kind == COLUMN_ROUND && !title_has(title, "or"))) {
            bool is_for_round =
                title_round(title, &(round_kind_t){0}, &(int){0}) == TITLE_ONE_ROUND;
            if (is_for_round) kind = COLUMN_OTHER;
            has[COLUMN_TEXT] |= is_for_round;
        }
        columns[i] = (column_t){kind, title};
        has[kind] = true;
        has_answers |= kind == COLUMN_TEXT && !title_asks_only_for_gyul(title);
    }
    for (size_t i = 0; i < cells.count && !has[COLUMN_NAME]; i++)
        if (could_be_name(&columns[i])) has[columns[i].kind = COLUMN_NAME] = true;
    if (!has[COLUMN_NAME] || !(has[COLUMN_TEXT] || has[COLUMN_TIME] || has[COLUMN_DATE]))
        return NULL;
    /* A form's question can be anything, and cells of text can run on under no title. */
    for (size_t i = 1; i < cells.count; i++) {
        if (columns[i].kind || strcasestr(cells.at[i], "mail")) continue;
        if (*cells.at[i] ? !has_answers : columns[i - 1].kind == COLUMN_TEXT)
            columns[i].kind = COLUMN_TEXT;
    }
    return columns;
}

column_t *columns_of_row(arena_t *arena, words_t cells) {
    column_t *columns = ARENA_ARRAY(arena, column_t, cells.count);
    bool has[COLUMN_KINDS] = {0};
    for (size_t i = 0; i < cells.count; i++) {
        const char *cell = cells.at[i];
        const char *end = cell;
        column_kind_t kind = COLUMN_TEXT;
        if (!*cell) {
            kind = COLUMN_OTHER;
        } else if (!has[COLUMN_TIME] && cell_is_stamp(cell)) {
            kind = COLUMN_TIME;
        } else if (i + 1 < cells.count && !has[COLUMN_TIME] && cell_is_stamp(cells.at[i + 1]) &&
                   date_scan(&end, &(date_t){0}) && !*end) {
            kind = COLUMN_DATE;
        } else if (!has[COLUMN_ROUND] && round_name_scan(&cell, &(round_kind_t){0}, &(int){0})) {
            kind = COLUMN_ROUND;
        } else if (!has[COLUMN_NAME] && cell_has_letter(cell)) {
            kind = COLUMN_NAME;
        }
        columns[i] = (column_t){kind, ""};
        has[kind] = true;
    }
    return columns;
}
