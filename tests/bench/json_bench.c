/* What JSON costs the gateway: writing a six-player view, and reading a frame with one order. */
#include <stdio.h>
#include <time.h>

#include "common/base/hash_map.h"
#include "services/gateway/frames.h"
#include "tests/support/sandbox.h"

enum { REPEATS = 20000 };

static double us_each_since(clock_t start) {
    return (double)(clock() - start) * 1e6 / CLOCKS_PER_SEC / REPEATS;
}

static void time_writing(const Hap__V1__View *view) {
    buffer_t wire = {0};
    buffer_t json = {0};
    message_pack(&view->base, &wire);
    clock_t start = clock();
    for (int i = 0; i < REPEATS; i++) {
        json.size = 0;
        assert_true(json_write_wire(view->base.descriptor, buffer_bytes(&wire), &json));
    }
    printf("%5.1f us to write a view of %zu bytes as %zu of JSON\n", us_each_since(start),
           wire.size, json.size);
    buffer_fini(&wire);
    buffer_fini(&json);
}

static void time_reading(void) {
    bytes_t text =
        text_bytes("{\"calls\":[{\"id\":17,\"method\":\"hap.v1.HuntService/SubmitOrder\",\"body\":{"
                   "\"matchId\":\"habcdefghijklmno\",\"requestId\":\"0123456789\",\"round\":10,"
                   "\"order\":{\"direction\":\"E\",\"moves\":[2]}}}]}");
    arena_t arena = {0};
    clock_t start = clock();
    for (int i = 0; i < REPEATS; i++) {
        arena_reset(&arena);
        client_frame_t frame;
        void *request = NULL;
        assert_int_equal(frame_read(&arena, text, true, &frame, NULL), STATUS_OK);
        assert_int_equal(json_read_tree(&arena, &hap__v1__submit_order_request__descriptor,
                                        json_array_get(frame.bodies, 0), &request, NULL),
                         STATUS_OK);
        frame_fini(&frame);
    }
    printf("%5.1f us to read a frame of %zu bytes\n", us_each_since(start), text.size);
    arena_fini(&arena);
}

int main(void) {
    sandbox_t *sandbox =
        sandbox_open("hap-hunt", "'seats':[{'name':'ann'},{'name':'bob'},{'name':'cy'},"
                                 "{'name':'dee'},{'name':'eve'},{'name':'fay'}]");
    while (sandbox_view(sandbox, AS_HOST)->round < 10) sandbox_close(sandbox);
    time_writing(sandbox_view(sandbox, 0));
    time_reading();
    sandbox_destroy(&sandbox);
    return 0;
}
