/* What the fuzz targets share. A target takes any bytes, and asserts what must hold of the result.
 * Its seeds are the files in corpus/NAME, and those that its `seed` function makes, which are the
 * ones that would go stale as files. */
#pragma once

#include <assert.h>
#include <string.h>

#include "common/auth/keys.h"
#include "common/base/hash_map.h"
#include "common/base/message.h"
#include "common/base/utf8.h"

#define FUZZ_NOW_MS INT64_C(1800000000000)
#define FUZZ_MATCH_ID(is_gyul) ((is_gyul) ? "gabcdefghijklmno" : "habcdefghijklmno")

extern keys_t fuzz_keys;

void fuzz_add_seed(bytes_t seed);

/* The input up to its first NUL. */
char *fuzz_text(arena_t *arena, bytes_t input);

/* The text must be one line that is fit to print. */
void fuzz_assert_printable(const char *text);

/* Whether the call succeeded. A failure must come with a sentence that is fit to print. */
bool fuzz_passed(status_t status, const problem_t *problem);

/* codec_fuzz.c */
void fuzz_json(arena_t *arena, bytes_t input);
void fuzz_wire(arena_t *arena, bytes_t input);
void fuzz_file(arena_t *arena, bytes_t input);
void fuzz_token(arena_t *arena, bytes_t input);
void seed_token(arena_t *arena);

/* framing_fuzz.c and rpc_fuzz.c */
void fuzz_http(arena_t *arena, bytes_t input);
void seed_http(arena_t *arena);
void fuzz_socket(arena_t *arena, bytes_t input);
void seed_socket(arena_t *arena);
void fuzz_rpc(arena_t *arena, bytes_t input);
void seed_rpc(arena_t *arena);

/* http2_fuzz.c */
void fuzz_http2(arena_t *arena, bytes_t input);
void seed_http2(arena_t *arena);

/* rules_fuzz.c */
void fuzz_notation(arena_t *arena, bytes_t input);
void fuzz_scenario(arena_t *arena, bytes_t input);

/* mail_fuzz.c */
void fuzz_mail(arena_t *arena, bytes_t input);

/* match_fuzz.c */
void fuzz_calls(arena_t *arena, bytes_t input);
void fuzz_record(arena_t *arena, bytes_t input);
void seed_record(arena_t *arena);
void fuzz_export(arena_t *arena, bytes_t input);
void seed_export(arena_t *arena);
