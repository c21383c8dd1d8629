#include "common/worker/sent_view.h"

#include "common/base/message.h"
#include "common/base/wire.h"
#include "common/match/access.h"
#include "common/match/events.h"
#include "common/match/view.h"

/* Field numbers in match.proto. */
enum { RESPONSE_VIEW = 2, RESPONSE_PATCH = 6 };

void sent_view_forget(sent_view_t *sent) {
    sent->exists = false;
    view_digest_hold(&sent->public_half, NULL);
    view_digest_hold(&sent->own_half, NULL);
}

void sent_view_copy(sent_view_t *to, const sent_view_t *from) {
    view_digest_hold(&to->public_half, from->public_half);
    view_digest_hold(&to->own_half, from->own_half);
    *to = *from;
}

bool sent_views_are_alike(const sent_view_t *a, const sent_view_t *b) {
    return a->gets_settings_once == b->gets_settings_once && a->gets_patches == b->gets_patches &&
           a->exists == b->exists && a->settings_version == b->settings_version &&
           view_digests_are_equal(a->public_half, b->public_half) &&
           view_digests_are_equal(a->own_half, b->own_half);
}

void shared_view_reset(shared_view_t *shared) {
    shared->now.size = shared->public_half.size = 0;
    view_digest_hold(&shared->digest, NULL);
    view_digest_hold(&shared->patched, NULL);
}

void shared_view_fini(shared_view_t *shared) {
    shared_view_reset(shared);
    buffer_fini(&shared->now);
    buffer_fini(&shared->public_half);
    view_patch_fini(&shared->public_patch);
    view_patch_fini(&shared->own_patch);
}

void sent_view_note_changes(sent_view_t *sent, const cached_t *cached, const viewer_t *viewer) {
    if (!sent->gets_patches) return;
    sent->is_public_half_stale |= cached->has_new_public_half;
    sent->is_own_half_stale |=
        (cached->new_own_halves & access_audience_of(cached->match, viewer)) != 0;
}

static bytes_t now_of(shared_view_t *shared, const cached_t *cached, arena_t *arena) {
    if (shared->now.size == 0) {
        int64_t now_ms =
            store_match_now_ms(cached->worker->service->store, cached->id) - cached->shift_ms;
        Hap__V1__WatchResponse clock = HAP__V1__WATCH_RESPONSE__INIT;
        clock.now = timestamp_new(arena, now_ms);
        message_pack(&clock.base, &shared->now);
    }
    return buffer_bytes(&shared->now);
}

static bytes_t public_half_of(shared_view_t *shared, const match_t *match, arena_t *arena) {
    if (shared->public_half.size == 0)
        message_pack(&view_public(match, arena)->base, &shared->public_half);
    return buffer_bytes(&shared->public_half);
}

static view_digest_t *public_digest_of(shared_view_t *shared, const match_t *match,
                                       arena_t *arena) {
    if (!shared->digest) shared->digest = view_digest_new(public_half_of(shared, match, arena));
    return shared->digest;
}

static void append_whole(sent_view_t *sent, shared_view_t *shared, const match_t *match,
                         const viewer_t *viewer, const keys_t *keys, arena_t *arena,
                         buffer_t *out) {
    bytes_t public_half = public_half_of(shared, match, arena);
    bytes_t own_half = message_encode(arena, &view_private(match, viewer, keys, arena)->base);
    wire_append_length(out, RESPONSE_VIEW, public_half.size + own_half.size);
    buffer_append(out, public_half.data, public_half.size);
    buffer_append(out, own_half.data, own_half.size);
    if (!sent->gets_patches) return;
    view_digest_hold(&sent->public_half, public_digest_of(shared, match, arena));
    view_digest_hold(&sent->own_half, NULL);
    sent->own_half = view_digest_new(own_half);
}

/* NULL if no patch will do. */
static const view_patch_t *patch_public_half(sent_view_t *sent, shared_view_t *shared,
                                             const match_t *match, arena_t *arena) {
    static const view_patch_t unchanged;
    if (!sent->is_public_half_stale) return &unchanged;
    view_digest_t *digest = public_digest_of(shared, match, arena);
    if (!view_digest_can_patch(sent->public_half, digest)) return NULL;
    if (!view_digests_are_equal(shared->patched, sent->public_half)) {
        view_patch_make(&shared->public_patch, sent->public_half, digest,
                        buffer_bytes(&shared->public_half));
        view_digest_hold(&shared->patched, sent->public_half);
    }
    view_digest_hold(&sent->public_half, digest);
    return &shared->public_patch;
}

static void patch_own_half(sent_view_t *sent, view_patch_t *patch, const match_t *match,
                           const viewer_t *viewer, arena_t *arena) {
    if (!sent->is_own_half_stale) {
        view_patch_of_seq(patch, event_last_seq(match, viewer));
        return;
    }
    bytes_t half = message_encode(arena, &view_private(match, viewer, NULL, arena)->base);
    view_digest_t *digest = view_digest_new(half);
    view_patch_make(patch, sent->own_half, digest, half);
    view_digest_hold(&sent->own_half, NULL);
    sent->own_half = digest;
}

void sent_view_append(sent_view_t *sent, shared_view_t *shared, const cached_t *cached,
                      const viewer_t *viewer, buffer_t *out) {
    const match_t *match = cached->match;
    arena_t *arena = &cached->worker->scratch;
    arena_reset(arena);
    sent_view_note_changes(sent, cached, viewer);
    bool has_settings = sent->exists && sent->settings_version == view_settings_version(match);
    const view_patch_t *public_patch =
        has_settings && sent->gets_patches ? patch_public_half(sent, shared, match, arena) : NULL;
    if (public_patch) {
        patch_own_half(sent, &shared->own_patch, match, viewer, arena);
        view_patch_append(out, RESPONSE_PATCH, public_patch, &shared->own_patch);
    } else {
        const keys_t *keys =
            has_settings && sent->gets_settings_once ? NULL : &cached->worker->keys;
        append_whole(sent, shared, match, viewer, keys, arena, out);
    }
    /* A client needs the server's clock only to count down to a time, which no seat holds. */
    if (!public_patch || public_patch->is_major || shared->own_patch.is_major) {
        bytes_t now = now_of(shared, cached, arena);
        buffer_append(out, now.data, now.size);
    }
    sent->exists = true;
    sent->is_public_half_stale = sent->is_own_half_stale = false;
    sent->settings_version = view_settings_version(match);
}
