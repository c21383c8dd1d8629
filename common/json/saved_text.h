/* Turns JSON as an editor saved it into what a strict parser reads. Private to common/json. */
#pragma once

#include "common/base/buffer.h"

/* Appends `contents` as UTF-8 with no byte-order mark and '\n' for each line end. Outside strings,
 * letters become lower case and no-break spaces plain. Bytes that are no text stay invalid. */
void saved_text_decode(bytes_t contents, buffer_t *out);
