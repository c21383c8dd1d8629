/* Gyul! Hap!'s part of show_view(). */
#pragma once

#include "common/base/arena.h"
#include "hap/v1/view.pb-c.h"

/* The board and the sheet. */
void show_gyul(arena_t *arena, const Hap__V1__View *view);

/* The round that has just ended. */
void show_gyul_outcome(arena_t *arena, const Hap__V1__View *view);
