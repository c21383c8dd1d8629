#include "common/match/view_patch.h"

#include <assert.h>
#include <sodium.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/base/wire.h"
#include "common/json/json.h"
#include "common/match/match.h"

/* Field numbers in view.proto and match.proto. */
enum { VIEW_SEQ = 7, VIEW_SETTINGS = 9, VIEW_SEATS = 10, VIEW_YOU = 20 };
enum { PATCH_CHANGED = 1, PATCH_SEAT_INDEXES = 2, PATCH_CLEARED = 3 };

/* A part is known by its group, and within that by its field's number or its seat's index. */
typedef enum { GROUP_VIEW, GROUP_YOU, GROUP_SEATS, GROUP_COUNT } group_t;
enum { GROUP_SIZE = 64 };
static_assert((int)MATCH_SEATS_MAX <= (int)GROUP_SIZE, "Every seat must have a bit.");

/* A bit for each part. */
typedef struct {
    uint64_t in[GROUP_COUNT];
} parts_t;

struct view_digest {
    size_t holder_count;
    parts_t parts;     /* Those that are not empty. */
    uint64_t hashes[]; /* One for each of them, in order. */
};

static bool has_part(const parts_t *parts, group_t group, unsigned index) {
    return parts->in[group] >> index & 1;
}

static size_t count_parts(const parts_t *parts) {
    size_t count = 0;
    for (group_t group = 0; group < GROUP_COUNT; group++)
        count += (size_t)__builtin_popcountll(parts->in[group]);
    return count;
}

/* Takes a field off `rest`, with the items that follow it if it is a list, and gives all their
 * bytes. Seats come one at a time. */
static bool next_run(bytes_t *rest, bool is_view, wire_field_t *field, bytes_t *run) {
    const uint8_t *start = rest->data;
    if (!wire_next(rest, field)) return false;
    assert(field->number < GROUP_SIZE);
    bytes_t ahead = *rest;
    if (!is_view || field->number != VIEW_SEATS)
        for (wire_field_t next; wire_next(&ahead, &next) && next.number == field->number;)
            *rest = ahead;
    *run = (bytes_t){start, (size_t)(rest->data - start)};
    return true;
}

/* --- Digests -------------------------------------------------------------------------------- */

typedef struct {
    parts_t parts;
    uint64_t hashes[GROUP_COUNT][GROUP_SIZE];
} hasher_t;

/* The key is random, so that players cannot choose names or orders whose hashes collide. */
static uint64_t hash_of(bytes_t bytes) {
    static uint8_t key[crypto_shorthash_KEYBYTES];
    static bool has_key;
    if (!has_key) crypto_shorthash_keygen(key);
    has_key = true;
    uint64_t hash;
    crypto_shorthash((uint8_t *)&hash, bytes.data, bytes.size, key);
    return hash;
}

/* The wire form lets a list come in several runs, and their order matters. */
static void hash_run(hasher_t *hasher, group_t group, unsigned index, bytes_t run) {
    uint64_t *hash = &hasher->hashes[group][index];
    *hash = (has_part(&hasher->parts, group, index) ? *hash * 3 : 0) + hash_of(run);
    hasher->parts.in[group] |= UINT64_C(1) << index;
}

static void hash_half(hasher_t *hasher, bytes_t half) {
    unsigned seat = 0;
    wire_field_t field;
    for (bytes_t run; next_run(&half, true, &field, &run);) {
        if (field.number == VIEW_SEATS) {
            hash_run(hasher, GROUP_SEATS, seat++, run);
        } else if (field.number == VIEW_YOU) {
            /* As a part, `you` itself only comes and goes. */
            hash_run(hasher, GROUP_VIEW, VIEW_YOU, (bytes_t){run.data, 0});
            for (bytes_t you = field.bytes; next_run(&you, false, &field, &run);)
                hash_run(hasher, GROUP_YOU, field.number, run);
        } else if (field.number != VIEW_SETTINGS) {
            hash_run(hasher, GROUP_VIEW, field.number, run);
        }
    }
}

view_digest_t *view_digest_new(bytes_t half) {
    hasher_t hasher;
    hasher.parts = (parts_t){0};
    hash_half(&hasher, half);
    view_digest_t *digest =
        memory_new(sizeof *digest + count_parts(&hasher.parts) * sizeof *digest->hashes);
    *digest = (view_digest_t){.holder_count = 1, .parts = hasher.parts};
    uint64_t *hash = digest->hashes;
    for (group_t group = 0; group < GROUP_COUNT; group++)
        for (uint64_t left = hasher.parts.in[group]; left; left &= left - 1)
            *hash++ = hasher.hashes[group][__builtin_ctzll(left)];
    return digest;
}

void view_digest_hold(view_digest_t **holder, view_digest_t *digest) {
    if (digest) digest->holder_count++;
    if (*holder && --(*holder)->holder_count == 0) free(*holder);
    *holder = digest;
}

bool view_digests_are_equal(const view_digest_t *a, const view_digest_t *b) {
    if (a == b || !a || !b) return a == b;
    return memcmp(&a->parts, &b->parts, sizeof a->parts) == 0 &&
           memcmp(a->hashes, b->hashes, count_parts(&a->parts) * sizeof *a->hashes) == 0;
}

bool view_digest_can_patch(const view_digest_t *before, const view_digest_t *after) {
    return before->parts.in[GROUP_SEATS] == after->parts.in[GROUP_SEATS];
}

/* --- Patches -------------------------------------------------------------------------------- */

/* The parts of `after` that are new, or differ from those of `before`. */
static parts_t changed_parts(const view_digest_t *before, const view_digest_t *after) {
    parts_t changed = after->parts;
    const uint64_t *old_hash = before->hashes;
    const uint64_t *new_hash = after->hashes;
    for (group_t group = 0; group < GROUP_COUNT; group++) {
        uint64_t had = before->parts.in[group];
        uint64_t has = after->parts.in[group];
        for (uint64_t left = had | has; left; left &= left - 1) {
            uint64_t bit = left & -left;
            if ((had & has & bit) && *old_hash == *new_hash) changed.in[group] &= ~bit;
            old_hash += (had & bit) != 0;
            new_hash += (has & bit) != 0;
        }
    }
    return changed;
}

static void add_cleared(buffer_t *out, const char *prefix, const ProtobufCMessageDescriptor *type,
                        uint64_t numbers) {
    for (; numbers; numbers &= numbers - 1) {
        const char *name = json_field_name(type, (uint32_t)__builtin_ctzll(numbers));
        wire_append_length(out, PATCH_CLEARED, strlen(prefix) + strlen(name));
        buffer_append_text(out, prefix);
        buffer_append_text(out, name);
    }
}

static void add_changed_of_you(view_patch_t *patch, bytes_t you, const parts_t *changed) {
    patch->you.size = 0;
    wire_field_t field;
    for (bytes_t run; next_run(&you, false, &field, &run);)
        if (has_part(changed, GROUP_YOU, field.number))
            buffer_append(&patch->you, run.data, run.size);
    wire_append_bytes(&patch->changed, VIEW_YOU, buffer_bytes(&patch->you));
}

static void add_changed(view_patch_t *patch, bytes_t half, const parts_t *changed) {
    unsigned seat = 0;
    wire_field_t field;
    for (bytes_t run; next_run(&half, true, &field, &run);) {
        if (field.number == VIEW_SEATS) {
            if (!has_part(changed, GROUP_SEATS, seat++)) continue;
            buffer_append(&patch->changed, run.data, run.size);
            wire_append_number(&patch->others, PATCH_SEAT_INDEXES, seat - 1);
        } else if (field.number == VIEW_YOU && changed->in[GROUP_YOU]) {
            add_changed_of_you(patch, field.bytes, changed);
        } else if (has_part(changed, GROUP_VIEW, field.number)) {
            buffer_append(&patch->changed, run.data, run.size);
        }
    }
}

void view_patch_make(view_patch_t *patch, const view_digest_t *before, const view_digest_t *after,
                     bytes_t half) {
    patch->changed.size = patch->others.size = 0;
    parts_t changed = changed_parts(before, after);
    uint64_t cleared = before->parts.in[GROUP_VIEW] & ~after->parts.in[GROUP_VIEW];
    patch->is_major = ((changed.in[GROUP_VIEW] | cleared) & ~(UINT64_C(1) << VIEW_SEQ)) != 0;
    add_changed(patch, half, &changed);
    add_cleared(&patch->others, "", &hap__v1__view__descriptor, cleared);
    if (has_part(&after->parts, GROUP_VIEW, VIEW_YOU))
        add_cleared(&patch->others, "you.", &hap__v1__player__descriptor,
                    before->parts.in[GROUP_YOU] & ~after->parts.in[GROUP_YOU]);
}

void view_patch_of_seq(view_patch_t *patch, uint32_t seq) {
    patch->changed.size = patch->others.size = 0;
    patch->is_major = false;
    wire_append_number(&patch->changed, VIEW_SEQ, seq);
}

void view_patch_fini(view_patch_t *patch) {
    buffer_fini(&patch->changed);
    buffer_fini(&patch->others);
    buffer_fini(&patch->you);
}

void view_patch_append(buffer_t *out, uint32_t number, const view_patch_t *public_half,
                       const view_patch_t *own_half) {
    size_t changed_size = public_half->changed.size + own_half->changed.size;
    uint8_t head[WIRE_HEAD_SIZE_MAX];
    size_t head_size = wire_put_length(head, PATCH_CHANGED, changed_size);
    wire_append_length(out, number,
                       head_size + changed_size + public_half->others.size + own_half->others.size);
    buffer_append(out, head, head_size);
    buffer_append(out, public_half->changed.data, public_half->changed.size);
    buffer_append(out, own_half->changed.data, own_half->changed.size);
    buffer_append(out, public_half->others.data, public_half->others.size);
    buffer_append(out, own_half->others.data, own_half->others.size);
}
