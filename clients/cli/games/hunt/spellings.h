/* Hap Hunt's cards and powers as people write them, in files and in commands. */
#pragma once

#include "clients/cli/files/spelling.h"

/* Reads a Hap Card's words in any order: "red square black". */
spell_fn spell_card;

/* Reads "Bonus Power 3", "bonus 3" or a power's title. */
spell_fn spell_power;

extern const spelling_t hunt_spellings[];
