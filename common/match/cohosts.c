#include "common/match/cohosts.h"

#include <stdio.h>

#include "common/base/memory.h"

static size_t size_of(uint32_t count) {
    return sizeof(cohosts_t) + count * sizeof(cohost_t);
}

size_t cohosts_size(const match_t *match) {
    return match->cohosts ? size_of(match->cohosts->count) : 0;
}

const cohost_t *cohosts_find(const match_t *match, uint32_t number) {
    if (number == 0 || number > cohosts_count(match)) return NULL;
    const cohost_t *cohost = &match->cohosts->items[number - 1];
    return cohost->is_removed ? NULL : cohost;
}

void cohosts_add(match_t *match, const char *name) {
    uint32_t count = cohosts_count(match) + 1;
    match->cohosts = memory_resize(match->cohosts, size_of(count));
    match->cohosts->count = count;
    cohost_t *added = &match->cohosts->items[count - 1];
    *added = (cohost_t){.added_ms = match->now_ms};
    snprintf(added->name, sizeof added->name, "%s", name);
}

/* It follows the host's generation, because whoever held the host's token could read this one or
 * add a co-host. The time keeps out a co-host whom a restore has lost, once the number goes to
 * somebody else. The mask keeps it from being API_KEY_GENERATION. */
uint32_t cohosts_generation(const match_t *match, const cohost_t *cohost) {
    return (uint32_t)((cohost->added_ms + match->links.host_generation) & INT32_MAX);
}

status_t cohosts_refuse(const entry_t *entry, problem_t *problem) {
    if (!entry->cohost) return STATUS_OK;
    return REFUSE(problem, STATUS_PERMISSION_DENIED, KEY_COHOST_HOST_ONLY);
}
