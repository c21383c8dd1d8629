#include "clients/cli/mail/columns.h"

#include "clients/cli/mail/host_lines.h"
#include "clients/cli/mail/scan.h"

#define ANSWER_WORDS "answer|answers|hap|haps|guess|guesses|response|message|text|답|답변|정답|합"

static const char *const titles[COLUMN_KINDS] = {
    [COLUMN_NAME] = "name|player|houseguest|sender|from|who|user|username|author|nickname|이름",
    [COLUMN_TIME] = "time|timestamp|datetime|sent|received|when|타임스탬프|시간",
    [COLUMN_DATE] = "date|day|날짜",
    [COLUMN_ROUND] = "round|라운드",
    [COLUMN_TEXT] =
        (ANSWER_WORDS "|" GYUL_WORDS
                      "|mail|body|content|order|orders|move|moves|direction|card|extras"),
};

static bool has_word(const char *title, const char *words) {
    for (const char *at = title; *at; at++)
        if ((at == title || !is_letter(at[-1])) && scan_word(&at, words)) return true;
    return false;
}

bool title_asks_for_gyul(const char *title) {
    return has_word(title, GYUL_WORDS) && !has_word(title, "gyul! hap|gyul hap");
}

bool title_asks_only_for_gyul(const char *title) {
    return title_asks_for_gyul(title) && !has_word(title, ANSWER_WORDS);
}

/* The first word that names a kind decides, as in "Your answers for this round". But in two words
 * such as "Player answer" or "Message time", the second does. */
static column_t column_titled(const char *title) {
    if (strcasestr(title, "email") || strcasestr(title, "e-mail")) return COLUMN_OTHER;
    column_t first = COLUMN_OTHER;
    column_t last = COLUMN_OTHER;
    size_t words = 0;
    while (*title) {
        if (!is_letter(*title)) {
            title++;
            continue;
        }
        words++;
        last = COLUMN_KINDS - 1;
        while (last && !scan_word(&title, titles[last])) last--;
        if (!first || first == COLUMN_ROUND) first = last ? last : first;
        while (is_letter(*title)) title++;
    }
    return words == 2 && last ? last : first;
}

bool cell_is_stamp(const char *cell) {
    stamp_t stamp;
    return strchr(cell, ':') && stamp_from_cell(cell, &stamp);
}

/* Of several columns for the time, as a form's start and completion, the last counts. Of several
 * for anything else but text, the first does. */
static void drop_doubles(column_t *columns, size_t count) {
    column_t *kept[COLUMN_KINDS] = {0};
    for (column_t *column = columns; column < columns + count; column++) {
        column_t kind = *column;
        if (kind == COLUMN_TEXT || kind == COLUMN_OTHER) continue;
        if (kept[kind]) *(kind == COLUMN_TIME ? kept[kind] : column) = COLUMN_OTHER;
        if (*column) kept[kind] = column;
    }
}

column_t *columns_of_header(arena_t *arena, words_t cells) {
    column_t *columns = ARENA_ARRAY(arena, column_t, cells.count);
    bool has[COLUMN_KINDS] = {0};
    bool has_answers = false;
    for (size_t i = 0; i < cells.count; i++) {
        if (is_digit(cells.at[i][0]) && cell_is_stamp(cells.at[i])) return NULL;
        has[columns[i] = column_titled(cells.at[i])] = true;
        has_answers |= columns[i] == COLUMN_TEXT && !title_asks_only_for_gyul(cells.at[i]);
        if (columns[i] == COLUMN_NAME && strpbrk(cells.at[i], "0123456789")) return NULL;
    }
    for (size_t i = 0; i < cells.count && !has[COLUMN_NAME]; i++) {
        if (strcasestr(cells.at[i], "mail") && !columns[i]) has[columns[i] = COLUMN_NAME] = true;
    }
    if (!has[COLUMN_NAME] || !(has[COLUMN_TEXT] || has[COLUMN_TIME] || has[COLUMN_DATE]))
        return NULL;
    /* A form's question can be anything, and cells of text can run on under no title. */
    for (size_t i = 1; i < cells.count; i++) {
        if (columns[i] || strcasestr(cells.at[i], "mail")) continue;
        if (*cells.at[i] ? !has_answers : columns[i - 1] == COLUMN_TEXT) columns[i] = COLUMN_TEXT;
    }
    drop_doubles(columns, cells.count);
    return columns;
}

column_t *columns_of_row(arena_t *arena, words_t cells) {
    column_t *columns = ARENA_ARRAY(arena, column_t, cells.count);
    bool has[COLUMN_KINDS] = {0};
    for (size_t i = 0; i < cells.count; i++) {
        const char *cell = cells.at[i];
        const char *end = cell;
        if (!*cell) continue;
        if (!has[COLUMN_TIME] && cell_is_stamp(cell)) {
            columns[i] = COLUMN_TIME;
        } else if (i + 1 < cells.count && !has[COLUMN_TIME] && cell_is_stamp(cells.at[i + 1]) &&
                   date_scan(&end, &(date_t){0}) && !*end) {
            columns[i] = COLUMN_DATE;
        } else if (!has[COLUMN_ROUND] && round_name_scan(&cell, &(round_kind_t){0}, &(int){0})) {
            columns[i] = COLUMN_ROUND;
        } else {
            bool has_letter = cell[strspn(cell, "0123456789 ,.-")] != '\0';
            columns[i] = has_letter && !has[COLUMN_NAME] ? COLUMN_NAME : COLUMN_TEXT;
        }
        has[columns[i]] = true;
    }
    return columns;
}
