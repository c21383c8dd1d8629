/* Prints an action's results, in columns or as JSON. */
#include <assert.h>
#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <unicode/uchar.h>

#include "clients/cli/admin/admin.h"
#include "common/base/utf8.h"

enum { COLUMNS_MAX = 8, CELL_SIZE = PROBLEM_SIZE, GAP = 2 };

/* The heading of a key such as "silentMs" is "SILENT MS". */
static void write_heading(const char *key, char cell[CELL_SIZE]) {
    for (; *key; key++) {
        if (isupper((unsigned char)*key)) *cell++ = ' ';
        *cell++ = (char)toupper((unsigned char)*key);
    }
    *cell = '\0';
}

static void write_value(const json_t *value, char cell[CELL_SIZE]) {
    if (json_is_integer(value)) {
        snprintf(cell, CELL_SIZE, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
        return;
    }
    snprintf(cell, CELL_SIZE, "%s", json_string_length(value) ? json_string_value(value) : "-");
    utf8_make_printable(cell);
}

/* Accents, and the vowel and the last consonant of a syllable of Hangul that is spelled out, share
 * the place of what comes before them. */
static int character_width(UChar32 character) {
    int jamo = u_getIntPropertyValue(character, UCHAR_HANGUL_SYLLABLE_TYPE);
    if ((U_GET_GC_MASK(character) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) ||
        jamo == U_HST_VOWEL_JAMO || jamo == U_HST_TRAILING_JAMO)
        return 0;
    int width = u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH);
    return width == U_EA_WIDE || width == U_EA_FULLWIDTH ? 2 : 1;
}

/* The places that a text takes in a terminal. wcswidth() would depend on the locale. */
static int display_width(const char *text) {
    int width = 0;
    uint32_t character;
    for (size_t step; *text && (step = utf8_decode(text, strlen(text), &character)); text += step)
        width += character_width((UChar32)character);
    return width;
}

/* Widens the columns to fit the row, and prints it if asked. */
static void lay_out(json_t *row, bool is_heading, int widths[COLUMNS_MAX], bool prints) {
    assert(json_object_size(row) <= COLUMNS_MAX);
    size_t column = 0;
    const char *key;
    json_t *value;
    json_object_foreach(row, key, value) {
        char cell[CELL_SIZE];
        if (is_heading) {
            write_heading(key, cell);
        } else {
            write_value(value, cell);
        }
        int *width = &widths[column++];
        int taken = display_width(cell);
        if (taken > *width) *width = taken;
        if (!prints) continue;
        if (column < json_object_size(row)) {
            printf("%s%*s", cell, *width + GAP - taken, "");
        } else {
            puts(cell);
        }
    }
}

void admin_print_json(json_t *value) {
    json_dumpf(value, stdout, JSON_COMPACT | JSON_ENSURE_ASCII);
    putchar('\n');
    json_decref(value);
}

void admin_print_table(json_t *rows, const char *if_empty) {
    size_t count = json_array_size(rows);
    if (count == 0) puts(if_empty);
    int widths[COLUMNS_MAX] = {0};
    /* The first pass measures the columns, and the second prints them. */
    for (int prints = 0; prints <= 1 && count; prints++) {
        lay_out(json_array_get(rows, 0), true, widths, prints);
        for (size_t i = 0; i < count; i++) lay_out(json_array_get(rows, i), false, widths, prints);
    }
}

status_t admin_print_rows(admin_t *admin, status_t status, const char *if_empty) {
    if (status != STATUS_OK) return status;
    if (admin->is_json)
        admin_print_json(json_incref(admin->rows));
    else
        admin_print_table(admin->rows, if_empty);
    return STATUS_OK;
}
