/* Cutting an unfinished transaction off Redis's append-only file. */
#include "clients/cli/base/aof.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

#define MULTI "*1\r\n$5\r\nMULTI\r\n"
#define EXEC "*1\r\n$4\r\nEXEC\r\n"
#define SET "*3\r\n$3\r\nSET\r\n$1\r\nk\r\n$1\r\nv\r\n"
/* Its value looks like the end of a transaction. */
#define SET_EXEC "*3\r\n$3\r\nSET\r\n$1\r\nk\r\n$14\r\n" EXEC "\r\n"
#define COMMITTED "#TS:1\r\n" SET MULTI SET EXEC

static void write_file(const char *path, const char *text, size_t size) {
    FILE *file = fopen(path, "we");
    assert_int_equal(fwrite(text, 1, size, file), size);
    fclose(file);
}

/* Returns how many of the bytes are left. */
static size_t trim(const char *text, size_t size) {
    char dir[] = "/tmp/hap-aof-XXXXXX", folder[64], manifest[PATH_MAX], last[PATH_MAX];
    assert_non_null(mkdtemp(dir));
    snprintf(folder, sizeof folder, "%s/appendonlydir", dir);
    snprintf(manifest, sizeof manifest, "%s/appendonly.aof.manifest", folder);
    snprintf(last, sizeof last, "%s/last", folder);
    mkdir(folder, 0700);
    const char *files = "file base seq 1 type b\nfile old seq 1 type i\nfile last seq 2 type i\n";
    write_file(manifest, files, strlen(files));
    write_file(last, text, size);

    off_t dropped = 0;
    problem_t problem;
    assert_int_equal(aof_trim(dir, &dropped, &problem), STATUS_OK);
    struct stat left;
    assert_int_equal(stat(last, &left), 0);
    assert_int_equal(left.st_size + dropped, size);
    assert_false(unlink(last) || unlink(manifest) || rmdir(folder) || rmdir(dir));
    return (size_t)left.st_size;
}

static void a_transaction_goes_wherever_it_was_cut(void **state) {
    (void)state;
    const char *whole = COMMITTED MULTI SET_EXEC SET EXEC;
    for (size_t size = strlen(COMMITTED MULTI); size < strlen(whole); size++) {
        assert_int_equal(trim(whole, size), strlen(COMMITTED));
    }
}

static void anything_else_is_left_to_redis(void **state) {
    (void)state;
    const char *const texts[] = {
        "",
        COMMITTED,
        COMMITTED "*3\r\n$3\r\nSE",
        MULTI "*3\r\n$3\r\nSET\r\n?1\r\nk\r\n$1\r\nv\r\n" EXEC COMMITTED,
        MULTI "*3\r\n$3\r\nSET\r\n$2\r\nk\r\n$1\r\nv\r\n" EXEC COMMITTED,
        MULTI "*99999999999999999999\r\n" EXEC,
    };
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        assert_int_equal(trim(texts[i], strlen(texts[i])), strlen(texts[i]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_transaction_goes_wherever_it_was_cut),
        cmocka_unit_test(anything_else_is_left_to_redis),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
