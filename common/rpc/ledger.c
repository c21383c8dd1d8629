#include "common/rpc/ledger.h"

#include <assert.h>
#include <stdlib.h>

#include "common/base/memory.h"

enum { PLACES_MAX = 1 << 22, FIRST_SIZE = 64 };

struct rpc_ledger_line {
    void *value; /* NULL if the line is free. */
    uint64_t id; /* Of a free line: the place of the next free one. */
};

void rpc_ledger_fini(rpc_ledger_t *ledger) {
    free(ledger->lines);
    *ledger = (rpc_ledger_t){0};
}

static void grow(rpc_ledger_t *ledger) {
    size_t size = ledger->size + ledger->size / 2 + FIRST_SIZE;
    assert(size <= PLACES_MAX); /* The client's limits on calls and streams are well below. */
    ledger->lines = memory_resize(ledger->lines, size * sizeof *ledger->lines);
    for (; ledger->size < size; ledger->size++) {
        ledger->lines[ledger->size] = (struct rpc_ledger_line){NULL, ledger->size + 1};
    }
}

uint64_t rpc_ledger_add(rpc_ledger_t *ledger, void *value) {
    if (ledger->first_free == ledger->size) grow(ledger);
    size_t place = ledger->first_free;
    struct rpc_ledger_line *line = &ledger->lines[place];
    ledger->first_free = line->id;
    ledger->count++;
    *line = (struct rpc_ledger_line){value, ++ledger->serial * PLACES_MAX + place};
    return line->id;
}

void *rpc_ledger_get(const rpc_ledger_t *ledger, uint64_t id) {
    size_t place = id % PLACES_MAX;
    return place < ledger->size && ledger->lines[place].id == id ? ledger->lines[place].value
                                                                 : NULL;
}

void rpc_ledger_remove(rpc_ledger_t *ledger, uint64_t id) {
    assert(rpc_ledger_get(ledger, id));
    ledger->lines[id % PLACES_MAX] = (struct rpc_ledger_line){NULL, ledger->first_free};
    ledger->first_free = id % PLACES_MAX;
    ledger->count--;
}

void rpc_ledger_each(rpc_ledger_t *ledger, void (*visit)(void *value, void *context),
                     void *context) {
    for (size_t place = 0; place < ledger->size; place++) {
        if (ledger->lines[place].value) visit(ledger->lines[place].value, context);
    }
}
