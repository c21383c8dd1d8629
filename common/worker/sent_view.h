/* The view that ends a stream's message: whole, or as a patch to the last one that was sent. */
#pragma once

#include "common/match/view_patch.h"
#include "common/worker/state.h"

/* What a stream knows of its last view. A zeroed one has had none, and gets whole views. */
typedef struct {
    bool gets_settings_once;
    bool gets_patches;
    bool exists;
    bool is_public_half_stale;
    bool is_own_half_stale;
    uint32_t settings_version;  /* See view_settings_version(). */
    view_digest_t *public_half; /* These two are kept only for patches. */
    view_digest_t *own_half;
} sent_view_t;

/* The next view will be whole, with the settings. This also releases the memory. */
void sent_view_forget(sent_view_t *sent);

void sent_view_copy(sent_view_t *to, const sent_view_t *from);

/* Takes note of the halves that the match's news may have changed. */
void sent_view_note_changes(sent_view_t *sent, const cached_t *cached, const viewer_t *viewer);

/* Whether the same viewer would be sent the same bytes after either. */
bool sent_views_are_alike(const sent_view_t *a, const sent_view_t *b);

/* What the viewers of one match share at one moment. A zeroed one is ready. */
typedef struct {
    buffer_t now; /* These two are empty until they are needed. */
    buffer_t public_half;
    view_digest_t *digest;  /* Of the public half; NULL until a patch needs it. */
    view_digest_t *patched; /* The earlier digest that `public_patch` is for, if any. */
    view_patch_t public_patch;
    view_patch_t own_patch;
} shared_view_t;

/* For another match, or another moment. */
void shared_view_reset(shared_view_t *shared);
void shared_view_fini(shared_view_t *shared);

/* Appends the WatchResponse's `view` or `patch`, and its `now`. */
void sent_view_append(sent_view_t *sent, shared_view_t *shared, const cached_t *cached,
                      const viewer_t *viewer, buffer_t *out);
