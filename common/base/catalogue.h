/* The English catalogue as the build compiles it from catalogue/en. Only phrase.c reads it. */
#pragma once

#include <stdint.h>

#include "catalogue_keys.h"

/* How a parameter is written: {cards:or} has the style OR. docs/translating.md describes each. */
typedef enum {
    PHRASE_STYLE_PLAIN,
    PHRASE_STYLE_OR,
    PHRASE_STYLE_COMMA,
    PHRASE_STYLE_SPACE,
    PHRASE_STYLE_CAPITAL,
    PHRASE_STYLE_BRIEF,
    PHRASE_STYLE_DURATION,
} phrase_style_t;

enum { CATALOGUE_END = 0xff };

/* Some fixed text, and the parameter that follows it. */
typedef struct {
    const char *text;
    uint16_t size;
    uint8_t param; /* Its place among the fields of Params, or CATALOGUE_END. */
    uint8_t style;
} catalogue_piece_t;

typedef struct {
    const char *key;
    const catalogue_piece_t *pieces;
    const catalogue_piece_t *singular; /* In place of `pieces` when `count` is 1; may be NULL. */
} catalogue_row_t;

/* Sorted by key. */
extern const catalogue_row_t catalogue[KEY_COUNT];
