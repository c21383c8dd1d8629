/* What a game tells a channel of a chat program, as lines of plain text without any markup. */
#pragma once

#include "common/match/match.h"

typedef enum {
    LINE_HEADING,
    LINE_TEXT,
    LINE_ITEM,  /* Of a list. */
    LINE_BOARD, /* It has no text, and stands for the public board and its picture. */
} line_style_t;

typedef struct {
    line_style_t style;
    const char *text;
} outline_line_t;

/* Start with `outline_t outline = {.arena = arena}`. */
typedef struct {
    arena_t *arena;
    outline_line_t *lines;
    size_t n_lines;
} outline_t;

/* `text` must last as long as the arena. */
static inline void outline_add(outline_t *outline, line_style_t style, const char *text) {
    ARENA_PUSH(outline->arena, outline, lines, ((outline_line_t){style, text}));
}

#define OUTLINE_ADD(outline, style, key, ...)                                                      \
    outline_add(outline, style, phrase_text((outline)->arena, key, PARAMS(__VA_ARGS__)))

/* These hooks get the view of the channel's reader and not the match, so they cannot tell a secret.
 * The view is a seat's if it has `you`, and otherwise a spectator's. */
typedef void outline_fn(const Hap__V1__View *view, outline_t *out);

struct game_posts {
    phrase_key_t title;    /* The game's name. */
    outline_fn *introduce; /* This match's own rules, after the list of players. */
    outline_fn *reference; /* What players have to look up. It is posted once, and may be NULL. */
    outline_fn *result;    /* Of the phase that has just closed with a report. */
    outline_fn *position;  /* Where things stand: the board, or what the seat holds. */
    outline_fn *options;   /* What may be submitted in the open phase, and what has been. */
    /* What the sentence of one of the reader's events leaves out. It may be NULL. */
    void (*event)(const Hap__V1__Event *event, outline_t *out);
    /* Appends what everybody sees of the board, for a font of fixed width. */
    void (*board_text)(const match_t *match, buffer_t *out);
};
