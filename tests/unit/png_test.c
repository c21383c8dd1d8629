/* The queue of PNGs, with the real rsvg-convert. tests/system/pictures.test.mjs checks pixels. */
#include "common/runtime/png.h"

#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/wait.h>

#include <cmocka.h>

#include "common/base/memory.h"

#define SVG_OF_WIDTH(width)                                                                        \
    "<svg xmlns='http://www.w3.org/2000/svg' width='" #width "' height='1'/>"

typedef struct {
    int calls;
    status_t status;
    int width;
} result_t;

static loop_t loop;

static void note(status_t status, bytes_t png, void *context) {
    enum { WIDTH_LOW_BYTE = 19 };
    result_t *result = context;
    result->calls++;
    result->status = status;
    result->width = png.size > WIDTH_LOW_BYTE ? png.data[WIDTH_LOW_BYTE] : 0;
}

static png_job_t *render(const char *svg, result_t *result) {
    return png_render(&loop, text_bytes(svg), note, result);
}

static int open_loop(void **state) {
    (void)state;
    loop_init(&loop);
    return 0;
}

/* Fails if a child process is left, running or not. */
static int close_loop(void **state) {
    (void)state;
    loop_fini(&loop);
    return waitpid(-1, NULL, WNOHANG) == -1 && errno == ECHILD ? 0 : -1;
}

static void run_until_a_child_starts(void) {
    siginfo_t info;
    while (waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) != 0) uv_run(&loop.uv, UV_RUN_ONCE);
}

static void each_job_gets_its_own_picture_though_one_fails(void **state) {
    (void)state;
    result_t first = {0}, bad = {0}, last = {0};
    assert_non_null(render(SVG_OF_WIDTH(7), &first));
    assert_non_null(render("<svg", &bad));
    assert_non_null(render(SVG_OF_WIDTH(9), &last));
    assert_int_equal(first.calls, 0);
    uv_run(&loop.uv, UV_RUN_DEFAULT);
    assert_int_equal(first.width, 7);
    assert_int_equal(bad.status, STATUS_INTERNAL);
    assert_int_equal(last.width, 9);
    assert_int_equal(first.calls + bad.calls + last.calls, 3);
}

static void a_full_queue_refuses_and_cancelled_jobs_make_room(void **state) {
    (void)state;
    result_t cancelled = {0}, kept = {0};
    png_job_t *jobs[PNG_JOBS_MAX];
    for (size_t i = 0; i < COUNT_OF(jobs); i++) jobs[i] = render(SVG_OF_WIDTH(1), &cancelled);
    assert_non_null(jobs[PNG_JOBS_MAX - 1]);
    assert_null(render(SVG_OF_WIDTH(1), &cancelled));
    run_until_a_child_starts();
    for (size_t i = 0; i < COUNT_OF(jobs); i++) png_cancel(&jobs[i]);
    assert_non_null(render(SVG_OF_WIDTH(5), &kept));
    uv_run(&loop.uv, UV_RUN_DEFAULT);
    assert_int_equal(cancelled.calls, 0);
    assert_int_equal(kept.width, 5);
}

static void a_stop_ends_the_child_and_calls_nothing(void **state) {
    (void)state;
    result_t result = {0};
    assert_non_null(render(SVG_OF_WIDTH(1), &result));
    assert_non_null(render(SVG_OF_WIDTH(2), &result));
    run_until_a_child_starts();
    png_stop();
    uv_run(&loop.uv, UV_RUN_DEFAULT);
    assert_int_equal(result.calls, 0);
}

static void a_missing_program_is_unimplemented(void **state) {
    (void)state;
    const char *set = getenv("PATH");
    char *path = string_dup(set ? set : "/usr/bin");
    setenv("PATH", "/nonexistent", 1);
    result_t result = {0};
    assert_non_null(render(SVG_OF_WIDTH(1), &result));
    uv_run(&loop.uv, UV_RUN_DEFAULT);
    setenv("PATH", path, 1);
    free(path);
    assert_int_equal(result.status, STATUS_UNIMPLEMENTED);
}

#define ON_A_LOOP(test) cmocka_unit_test_setup_teardown(test, open_loop, close_loop)

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_A_LOOP(each_job_gets_its_own_picture_though_one_fails),
        ON_A_LOOP(a_full_queue_refuses_and_cancelled_jobs_make_room),
        ON_A_LOOP(a_stop_ends_the_child_and_calls_nothing),
        ON_A_LOOP(a_missing_program_is_unimplemented),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
