/* Applies a ViewPatch as match.proto tells a client to. It shares no code with the server's side.
 */
#pragma once

#include "common/base/message.h"
#include "hap/v1/match.pb-c.h"

/* The result shares its parts with both arguments, and changes neither. */
Hap__V1__View *patch_apply(const Hap__V1__View *view, const Hap__V1__ViewPatch *patch,
                           arena_t *arena);

bool views_are_equal(const Hap__V1__View *a, const Hap__V1__View *b, arena_t *arena);
