/* Filing a match's end in the search index, straight from the copy that has just committed it.
 *
 * The outbox would have the lobby load and replay the whole log for that. So where nothing else
 * follows the match, this takes it out of the outbox afterwards. After any failure it stays there.
 */
#pragma once

#include "common/worker/state.h"

/* After the commit that ends the match. It does nothing if the lobby has to see the match anyway.
 */
void ending_file(const cached_t *cached);
