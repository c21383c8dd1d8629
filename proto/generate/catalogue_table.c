/* Writes the English catalogue as C: an enum of its keys, and each sentence cut into the pieces
 * that common/base/phrase.c puts together. A parameter that does not exist fails the build.
 *
 * Usage: catalogue_table KEYS_HEADER TABLE_SOURCE CATALOGUE_FILE... */
#include <ctype.h>
#include <err.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hap/v1/phrase.pb-c.h"

enum { KEYS_MAX = 4096, NAME_SIZE = 64 };

static json_t *catalogue;

/* "hunt.move-card" becomes HUNT_MOVE_CARD. */
static void put_upper(FILE *out, const char *text, size_t size) {
    for (size_t i = 0; i < size; i++) fputc(isalnum(text[i]) ? toupper(text[i]) : '_', out);
}

/* The place among the fields of Params of the one that has this JSON name. */
static long param_index(const char *key, const char *name, size_t size) {
    char snake[2 * NAME_SIZE] = {0};
    for (size_t i = 0, end = 0; i < size && i < NAME_SIZE - 1; i++) {
        if (isupper(name[i])) snake[end++] = '_';
        snake[end++] = (char)tolower(name[i]);
    }
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field_by_name(&hap__v1__params__descriptor, snake);
    if (!field) errx(1, "%s: Params in phrase.proto has no \"%.*s\"", key, (int)size, name);
    return field - hap__v1__params__descriptor.fields;
}

/* A piece is the text up to the next {name} or {name:style}, and that parameter. A brace that no
 * letter follows is text. */
static void put_pieces(FILE *out, const char *key, const char *text) {
    if (!text) errx(1, "%s: write a sentence, or {\"one\": ..., \"other\": ...}", key);
    fputs("(const catalogue_piece_t[]){", out);
    for (;;) {
        size_t size = 0;
        while (text[size] && !(text[size] == '{' && isalpha((unsigned char)text[size + 1]))) size++;
        fputs("{\"", out);
        for (size_t i = 0; i < size; i++) fprintf(out, "\\%03o", (unsigned char)text[i]);
        fprintf(out, "\", %zu, ", size);
        if (!text[size]) break;

        const char *name = text + size + 1;
        const char *end = strchr(name, '}');
        if (!end) errx(1, "%s: a { is not closed", key);
        const char *style = name + strcspn(name, ":}");
        fprintf(out, "%ld, PHRASE_STYLE_", param_index(key, name, style - name));
        if (style == end) fputs("PLAIN", out);
        if (style != end) put_upper(out, style + 1, end - style - 1);
        fputs("}, ", out);
        text = end + 1;
    }
    fputs("CATALOGUE_END}}", out);
}

static void put_row(FILE *out, const char *key) {
    const json_t *value = json_object_get(catalogue, key);
    fprintf(out, "    {\"%s\", ", key);
    if (json_is_object(value)) {
        put_pieces(out, key, json_string_value(json_object_get(value, "other")));
        fputs(", ", out);
        value = json_object_get(value, "one");
    }
    put_pieces(out, key, json_string_value(value));
    fputs("},\n", out);
}

static void read_file(const char *path) {
    json_error_t error;
    json_t *file = json_load_file(path, JSON_REJECT_DUPLICATES, &error);
    if (!file) errx(1, "%s:%d: %s", path, error.line, error.text);
    size_t expected = json_object_size(catalogue) + json_object_size(file);
    json_object_update_new(catalogue, file);
    if (json_object_size(catalogue) != expected) errx(1, "%s repeats another file's key", path);
}

static int compare_keys(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

int main(int argc, char **argv) {
    FILE *header = argc > 3 ? fopen(argv[1], "w") : NULL;
    FILE *table = header ? fopen(argv[2], "w") : NULL;
    if (!table) errx(2, "usage: catalogue_table KEYS_HEADER TABLE_SOURCE CATALOGUE_FILE...");
    catalogue = json_object();
    for (int i = 3; i < argc; i++) read_file(argv[i]);

    static const char *keys[KEYS_MAX];
    size_t count = 0;
    for (void *at = json_object_iter(catalogue); at; at = json_object_iter_next(catalogue, at)) {
        if (count == KEYS_MAX) errx(1, "the catalogue has more than %d keys", KEYS_MAX);
        keys[count++] = json_object_iter_key(at);
    }
    qsort(keys, count, sizeof *keys, compare_keys);

    fputs("/* Generated from catalogue/en. */\n#pragma once\ntypedef enum {\n    KEY_NONE,\n",
          header);
    fputs("/* Generated from catalogue/en. */\n#include \"common/base/catalogue.h\"\n"
          "const catalogue_row_t catalogue[KEY_COUNT] = {\n    {\"\"},\n",
          table);
    for (size_t i = 0; i < count; i++) {
        fputs("    KEY_", header);
        put_upper(header, keys[i], strlen(keys[i]));
        fputs(",\n", header);
        put_row(table, keys[i]);
    }
    fputs("    KEY_COUNT\n} phrase_key_t;\n", header);
    fputs("};\n", table);
    return fclose(header) != 0 || fclose(table) != 0;
}
