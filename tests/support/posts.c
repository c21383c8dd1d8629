#include "tests/support/posts.h"

static void append_post(const post_t *post, buffer_t *out) {
    assert_in_range(strlen(post->content), 1, DISCORD_CONTENT_MAX);
    buffer_printf(out, "%s\n", post->content);
    for (size_t i = 0; i < post->n_mentions; i++)
        buffer_printf(out, "[mentions %s]\n", post->mentions[i]);
    buffer_printf(out, "%s====\n", post->svg ? post->svg : "");
}

channel_texts_t sandbox_posts(sandbox_t *sandbox, size_t first_entry, bool are_new) {
    buffer_t texts[SANDBOX_VIEWERS] = {0};
    match_changes_t changes = {0};
    replay_t replay;
    replay_open(&replay, sandbox->match->id, sandbox_log(sandbox));
    replay.wants_events = true;
    while (replay_next(&replay)) {
        match_changes_note(&changes, &replay);
        unsigned seats = replay.match->seat_count;
        for (unsigned i = 0; replay.taken > first_entry && i <= seats; i++) {
            if (i >= SANDBOX_SEATS_MAX && i < seats) continue;
            compose_for_t channel = {i == seats ? NOBODY : i,
                                     are_new && replay.taken == first_entry + 1, POSTS_URL};
            posts_t posts = compose_posts(&replay, &changes, &channel, &replay.scratch);
            for (size_t n = 0; n < posts.n_items; n++)
                append_post(&posts.items[n], &texts[i == seats ? AS_SPECTATOR : i]);
        }
    }
    assert_int_equal(replay_close(&replay, &sandbox->problem), STATUS_OK);
    channel_texts_t channels;
    for (int who = 0; who < SANDBOX_VIEWERS; who++) {
        channels.of[who] = arena_string(&sandbox->arena, buffer_text(&texts[who]));
        buffer_fini(&texts[who]);
    }
    return channels;
}
