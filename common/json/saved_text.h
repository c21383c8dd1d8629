/* Turns JSON as an editor saved it into what a strict parser reads. Private to common/json. */
#pragma once

#include "common/base/buffer.h"

/* Appends `contents` as UTF-8, with '\n' for each line end and a space for each tab. Bytes that are
 * no text stay invalid. */
void saved_text_decode(bytes_t contents, buffer_t *out);

/* Appends decoded text in which, outside strings, letters become lower case and odd spaces plain.
 */
void saved_text_tidy(buffer_t *text, buffer_t *out);

/* The size of a space that JSON does not know, such as a byte-order mark, if one stands at `at`. */
size_t saved_text_odd_space(const char *at);
