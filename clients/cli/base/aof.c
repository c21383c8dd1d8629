#include "clients/cli/base/aof.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LINE_BYTES = 512, LENGTH_DIGITS_MAX = 12, NAME_BYTES = 8 };

typedef enum { READ_WHOLE, READ_CUT_SHORT, READ_DAMAGED } reading_t;

/* The manifest lists the files in order, and Redis appends to the last one of type `i`. */
static bool find_last_file(const char *dir, char path[PATH_MAX]) {
    snprintf(path, PATH_MAX, "%s/appendonlydir/appendonly.aof.manifest", dir);
    FILE *manifest = fopen(path, "re");
    if (!manifest) return false;
    bool is_found = false;
    char name[NAME_MAX + 1], type = 0;
    for (char line[LINE_BYTES]; fgets(line, sizeof line, manifest);) {
        if (sscanf(line, "file %255s seq %*s type %c", name, &type) != 2 || type != 'i') continue;
        snprintf(path, PATH_MAX, "%s/appendonlydir/%s", dir, name);
        is_found = true;
    }
    fclose(manifest);
    return is_found;
}

static reading_t unexpected(int byte) {
    return byte == EOF ? READ_CUT_SHORT : READ_DAMAGED;
}

/* `first` is the byte that has just been read. */
static reading_t read_line_end(FILE *file, int first) {
    if (first != '\r') return unexpected(first);
    int second = getc_unlocked(file);
    return second == '\n' ? READ_WHOLE : unexpected(second);
}

/* Reads a line such as `*3` or `$5`. */
static reading_t read_length(FILE *file, int marker, int64_t *length) {
    int byte = getc_unlocked(file);
    if (byte != marker) return unexpected(byte);
    *length = 0;
    for (int digits = 0; isdigit(byte = getc_unlocked(file)); digits++) {
        if (digits == LENGTH_DIGITS_MAX) return READ_DAMAGED;
        *length = *length * 10 + (byte - '0');
    }
    return read_line_end(file, byte);
}

/* Keeps the word's first bytes in `start`. */
static reading_t read_word(FILE *file, char start[NAME_BYTES]) {
    int64_t length = 0;
    reading_t reading = read_length(file, '$', &length);
    if (reading != READ_WHOLE) return reading;
    for (int64_t i = 0; i < length; i++) {
        int byte = getc_unlocked(file);
        if (byte == EOF) return READ_CUT_SHORT;
        if (i < NAME_BYTES - 1) start[i] = (char)byte;
    }
    return read_line_end(file, getc_unlocked(file));
}

/* Under `aof-timestamp-enabled`, lines that start with `#` stand between the commands. */
static void skip_annotations(FILE *file) {
    int byte;
    while ((byte = getc_unlocked(file)) == '#') {
        while (byte != '\n' && byte != EOF) byte = getc_unlocked(file);
    }
    if (byte != EOF) ungetc(byte, file);
}

static reading_t read_command(FILE *file, char name[NAME_BYTES]) {
    skip_annotations(file);
    int64_t words = 0;
    reading_t reading = read_length(file, '*', &words);
    char other[NAME_BYTES];
    for (int64_t i = 0; i < words && reading == READ_WHOLE; i++) {
        reading = read_word(file, i == 0 ? name : other);
    }
    return reading;
}

/* Where the transaction starts that the file ends in, or -1 if there is none. */
static off_t find_unfinished_transaction(FILE *file) {
    off_t opened_at = -1;
    for (;;) {
        off_t command_at = ftello(file);
        char name[NAME_BYTES] = "";
        reading_t reading = read_command(file, name);
        if (reading == READ_DAMAGED || ferror(file)) return -1;
        if (reading == READ_CUT_SHORT) return opened_at;
        if (strcasecmp(name, "MULTI") == 0 && opened_at < 0) opened_at = command_at;
        if (strcasecmp(name, "EXEC") == 0) opened_at = -1;
    }
}

status_t aof_trim(const char *dir, off_t *dropped, problem_t *problem) {
    *dropped = 0;
    char path[PATH_MAX];
    if (!find_last_file(dir, path)) return STATUS_OK;
    FILE *file = fopen(path, "r+e");
    bool is_done = file != NULL;
    off_t keep = file ? find_unfinished_transaction(file) : -1;
    if (keep >= 0) {
        *dropped = ftello(file) - keep;
        is_done = ftruncate(fileno(file), keep) == 0 && fsync(fileno(file)) == 0;
    }
    int error = errno;
    if (file) fclose(file);
    if (is_done) return STATUS_OK;
    return problem_set(problem, STATUS_FAILED_PRECONDITION, "cannot change %s: %s", path,
                       strerror(error));
}
