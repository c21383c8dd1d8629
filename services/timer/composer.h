/* What the parts of compose.c share. */
#pragma once

#include "services/timer/compose.h"

typedef struct {
    const replay_t *replay;
    const match_changes_t *changes;
    unsigned seat;
    arena_t *arena;
    Hap__V1__View *view; /* NULL until composer_view() has made it. */
    bool has_traded;     /* compose_events() has written of a trade. */
    post_writer_t writer;
} composer_t;

/* The reader's view. Most entries call for no post, and so for no view. */
const Hap__V1__View *composer_view(composer_t *composer);

#define COMPOSE(composer, style, key, ...)                                                         \
    writer_line(&(composer)->writer, style,                                                        \
                phrase_text((composer)->arena, key, PARAMS(__VA_ARGS__)))

void compose_outline(composer_t *composer, const outline_t *outline);

/* Writes those of the entry's events that the channel gets, but for the opening of a phase. */
void compose_events(composer_t *composer);

/* Whether the entry gave the reader an event about their own seat, or one of their own. */
bool entry_concerns_reader(const composer_t *composer);

/* The sentence with which the entry ended the match, or NULL if it did not. */
const char *entry_ending(const composer_t *composer);

/* The title, who plays, and the match's own rules. */
void compose_introduction(composer_t *composer);

/* Whose channel it is, and who else knows what it is told. */
void compose_greeting(composer_t *composer);
