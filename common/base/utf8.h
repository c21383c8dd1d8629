/* UTF-8 checks. Overlong forms, surrogates and values past U+10FFFF are invalid. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Reads one character and returns its size in bytes, or 0 if it is invalid or cut short. */
size_t utf8_decode(const char *text, size_t size, uint32_t *character);

bool utf8_is_valid(const char *text, size_t size);

/* The number of characters in valid text. */
size_t utf8_length(const char *text);

/* Makes text safe on one line of a terminal, in place: control characters become spaces, invalid
 * bytes become '?', and a last character that was cut short is dropped. */
void utf8_make_printable(char *text);
