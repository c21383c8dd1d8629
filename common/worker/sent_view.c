#include "common/worker/sent_view.h"

#include "common/base/message.h"
#include "common/base/wire.h"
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

static void share(shared_view_t *shared, const cached_t *cached, arena_t *arena) {
    int64_t now_ms =
        store_match_now_ms(cached->worker->service->store, cached->id) - cached->shift_ms;
    Hap__V1__WatchResponse clock = HAP__V1__WATCH_RESPONSE__INIT;
    clock.now = timestamp_new(arena, now_ms);
    message_pack(&clock.base, &shared->now);
    message_pack(&view_public(cached->match, arena)->base, &shared->public_half);
}

static void append_whole(const shared_view_t *shared, bytes_t own_half, buffer_t *out) {
    wire_append_length(out, RESPONSE_VIEW, shared->public_half.size + own_half.size);
    buffer_append(out, shared->public_half.data, shared->public_half.size);
    buffer_append(out, own_half.data, own_half.size);
}

static void append_patch(const sent_view_t *sent, shared_view_t *shared, bytes_t own_half,
                         const view_digest_t *own_digest, buffer_t *out) {
    if (!view_digests_are_equal(shared->patched, sent->public_half)) {
        view_patch_make(&shared->public_patch, sent->public_half, shared->digest,
                        buffer_bytes(&shared->public_half));
        view_digest_hold(&shared->patched, sent->public_half);
    }
    view_patch_make(&shared->own_patch, sent->own_half, own_digest, own_half);
    view_patch_append(out, RESPONSE_PATCH, &shared->public_patch, &shared->own_patch);
}

void sent_view_append(sent_view_t *sent, shared_view_t *shared, const cached_t *cached,
                      const viewer_t *viewer, buffer_t *out) {
    const match_t *match = cached->match;
    arena_t *arena = &cached->worker->scratch;
    arena_reset(arena);
    if (shared->now.size == 0) share(shared, cached, arena);
    if (sent->gets_patches && !shared->digest)
        shared->digest = view_digest_new(buffer_bytes(&shared->public_half));

    bool has_settings = sent->exists && sent->settings_version == view_settings_version(match);
    bool is_patch = has_settings && sent->gets_patches &&
                    view_digest_can_patch(sent->public_half, shared->digest);
    bool skips_settings = is_patch || (has_settings && sent->gets_settings_once);
    const keys_t *keys = skips_settings ? NULL : &cached->worker->keys;
    bytes_t own_half = message_encode(arena, &view_private(match, viewer, keys, arena)->base);
    view_digest_t *own_digest = sent->gets_patches ? view_digest_new(own_half) : NULL;
    if (is_patch)
        append_patch(sent, shared, own_half, own_digest, out);
    else
        append_whole(shared, own_half, out);
    buffer_append(out, shared->now.data, shared->now.size);

    sent->exists = true;
    sent->settings_version = view_settings_version(match);
    if (!sent->gets_patches) return;
    view_digest_hold(&sent->public_half, shared->digest);
    view_digest_hold(&sent->own_half, NULL);
    sent->own_half = own_digest;
}
