#include "clients/cli/mail/csv.h"

#include <assert.h>
#include <csv.h>

#include "clients/cli/mail/scan.h"

typedef struct {
    arena_t *arena;
    csv_t csv;
    csv_row_t row; /* The one being read. Its line is 0 until it has begun. */
} splitter_t;

static void on_cell(void *text, size_t size, void *context) {
    splitter_t *splitter = context;
    words_push(splitter->arena, &splitter->row.cells,
               size ? trimmed(splitter->arena, text, size, " \t\n") : "");
}

static void on_row(int ending, void *context) {
    (void)ending;
    splitter_t *splitter = context;
    if (splitter->row.cells.count) ARENA_PUSH(splitter->arena, &splitter->csv, rows, splitter->row);
    splitter->row = (csv_row_t){0};
}

csv_t csv_split(arena_t *arena, const char *text, char delimiter) {
    splitter_t splitter = {arena};
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)delimiter);
    /* The parser counts no lines, so it is given one at a time. */
    for (unsigned line = 1; *text; line++) {
        size_t size = strcspn(text, "\n");
        size += text[size] == '\n';
        if (!splitter.row.line) splitter.row.line = line;
        size_t parsed = csv_parse(&parser, text, size, on_cell, on_row, &splitter);
        assert(parsed == size); /* Unless it is strict, it stops only for want of memory. */
        text += size;
    }
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI); /* To refuse a quote that is open. */
    if (csv_fini(&parser, on_cell, on_row, &splitter) != 0)
        splitter.csv.unclosed_line = splitter.row.line;
    csv_free(&parser);
    return splitter.csv;
}
