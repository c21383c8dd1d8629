/* The frames between services. */
#include "common/rpc/frame.h"
#include "tests/fuzz/fuzz.h"

void fuzz_rpc(arena_t *arena, bytes_t input) {
    bytes_t rest = input;
    envelope_t *envelope = NULL;
    bytes_t body;
    for (size_t left = rest.size; frame_next(&rest, arena, &envelope, &body); left = rest.size) {
        assert(envelope && rest.size < left);
        assert(body.data >= input.data && body.data + body.size <= input.data + input.size);
        if (!frame_restore(input, arena, envelope, &body)) return;
    }
}

void seed_rpc(arena_t *arena) {
    (void)arena;
    buffer_t frame = {0};
    for (unsigned i = 0; i < hap__internal__v1__envelope_kind__descriptor.n_values; i++) {
        envelope_t envelope =
            frame_envelope(hap__internal__v1__envelope_kind__descriptor.values[i].value, i);
        memset(frame_begin(&frame, &envelope, (bytes_t){0}, i), 'b', i);
        fuzz_add_seed(buffer_bytes(&frame));
    }
    buffer_fini(&frame);
}
