/* One program for all targets: HAP_FUZZ_TARGET names the one to run. If HAP_FUZZ_SEEDS names a
 * folder, the target's seeds are first written there. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct {
    const char *name;
    void (*run)(arena_t *arena, bytes_t input);
    void (*seed)(arena_t *arena);
} target_t;

static const target_t targets[] = {
    {"calls", fuzz_calls},
    {"export", fuzz_export, seed_export},
    {"file", fuzz_file},
    {"http", fuzz_http, seed_http},
    {"http2", fuzz_http2, seed_http2},
    {"json", fuzz_json},
    {"mail", fuzz_mail},
    {"notation", fuzz_notation},
    {"record", fuzz_record, seed_record},
    {"rpc", fuzz_rpc, seed_rpc},
    {"scenario", fuzz_scenario},
    {"socket", fuzz_socket, seed_socket},
    {"token", fuzz_token, seed_token},
    {"wire", fuzz_wire, seed_export},
};

static const target_t *target;

keys_t fuzz_keys;

void fuzz_add_seed(bytes_t seed) {
    static unsigned count;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/seed-%u", getenv("HAP_FUZZ_SEEDS"), count++);
    FILE *file = fopen(path, "wb");
    assert(file);
    size_t written = fwrite(seed.data, 1, seed.size, file);
    fclose(file);
    assert(written == seed.size);
}

char *fuzz_text(arena_t *arena, bytes_t input) {
    return memcpy(arena_alloc(arena, input.size + 1), input.data, input.size);
}

void fuzz_assert_printable(const char *text) {
    assert(text[0] && utf8_is_valid(text, strlen(text)));
    assert(!strpbrk(text, "\r\n\x1b"));
}

bool fuzz_passed(status_t status, const problem_t *problem) {
    if (status == STATUS_OK) return true;
    fuzz_assert_printable(problem->text);
    return false;
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc;
    (void)argv;
    const char *name = getenv("HAP_FUZZ_TARGET");
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        if (!name) puts(targets[i].name);
        if (name && strcmp(name, targets[i].name) == 0) target = &targets[i];
    }
    if (name && !target) fprintf(stderr, "There is no fuzz target \"%s\".\n", name);
    if (!target) exit(name ? EXIT_FAILURE : EXIT_SUCCESS);
    keys_derive(&fuzz_keys, "a secret for fuzzing");
    arena_t arena = {0};
    if (target->seed && getenv("HAP_FUZZ_SEEDS")) target->seed(&arena);
    arena_fini(&arena);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    arena_t arena = {0};
    target->run(&arena, (bytes_t){data, size});
    arena_fini(&arena);
    return 0;
}
