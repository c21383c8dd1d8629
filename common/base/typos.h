/* Finding what a mistyped name was meant to be. */
#pragma once

#include <stdbool.h>

/* Whether at most `edits` insertions, deletions, changes or swaps of neighbours turn `a` into `b`,
 * ignoring letter case. The time that it takes grows fourfold with each edit. */
bool is_within_edits(const char *a, const char *b, int edits);
