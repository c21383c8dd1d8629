/* What has changed in a view, as a ViewPatch. A stream does not keep the view that it last sent,
 * only a digest: a hash of each part, where a part is a field of the view, a field of `you`, or one
 * seat. All of this works on the wire form of one half of a view (see view.h). */
#pragma once

#include <stdbool.h>

#include "common/base/buffer.h"

/* It never changes, and is counted, so the viewers of a match share that of the public half. */
typedef struct view_digest view_digest_t;

/* It leaves out the settings, which no patch carries. */
view_digest_t *view_digest_new(bytes_t half);

/* Makes `*holder` refer to `digest`, which may be NULL, and releases what it held. */
void view_digest_hold(view_digest_t **holder, view_digest_t *digest);

bool view_digests_are_equal(const view_digest_t *a, const view_digest_t *b);

/* False if the number of seats has changed, which takes a whole view. */
bool view_digest_can_patch(const view_digest_t *before, const view_digest_t *after);

/* The patch to one half. A zeroed one is ready. */
typedef struct {
    buffer_t changed; /* The fields of ViewPatch.changed. */
    buffer_t others;  /* ViewPatch's other fields. */
    buffer_t you;     /* Scratch space. */
    bool is_major;    /* It changes more of the view than `seq`, `seats` and `you`. */
} view_patch_t;

void view_patch_fini(view_patch_t *patch);

/* `after` is the digest of `half`. */
void view_patch_make(view_patch_t *patch, const view_digest_t *before, const view_digest_t *after,
                     bytes_t half);

/* For a viewer's own half in which nothing else has changed. */
void view_patch_of_seq(view_patch_t *patch, uint32_t seq);

/* Appends the patches to both halves as one ViewPatch, in the field with that number. */
void view_patch_append(buffer_t *out, uint32_t number, const view_patch_t *public_half,
                       const view_patch_t *own_half);
