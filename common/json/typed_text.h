/* Turns JSON as a person types it into what a strict parser reads. Private to common/json. */
#pragma once

#include "common/base/buffer.h"

/* Appends `text`, which saved_text_decode() gave, without its comments, ``` lines and trailing
 * commas. Every string, bare field name, `yes`, `no` and value such as `24h` gets straight double
 * quotes. Each line keeps its number, and what cannot be mended is left for the parser to refuse.
 */
void typed_text_mend(buffer_t *text, buffer_t *out);
