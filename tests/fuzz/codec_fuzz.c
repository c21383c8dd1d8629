/* The JSON mapping, protobuf from outside, files and tokens. */
#include "clients/cli/files/typed_file.h"
#include "common/auth/credentials.h"
#include "common/json/canonical.h"
#include "common/json/json.h"
#include "common/json/json_file.h"
#include "common/json/validate.h"
#include "hap/v1/match.pb-c.h"
#include "tests/fuzz/fuzz.h"

/* Whatever was accepted is valid protobuf, and is the same after a trip through JSON. */
static void check_round_trip(arena_t *arena, const ProtobufCMessage *message, bytes_t wire) {
    assert(wire_validate(message->descriptor, wire, NULL) == STATUS_OK);
    buffer_t texts[3] = {0};
    bool written = json_write_wire(message->descriptor, wire, &texts[0]);
    ProtobufCMessage *again = NULL;
    status_t status = json_read(arena, message->descriptor, buffer_bytes(&texts[0]), &again, NULL);
    assert(written && status == STATUS_OK);
    json_write(message, JSON_INDENTED | JSON_DEFAULTS, &texts[1]);
    json_write(again, JSON_INDENTED | JSON_DEFAULTS, &texts[2]);
    assert(strcmp(buffer_text(&texts[1]), buffer_text(&texts[2])) == 0);
    for (size_t i = 0; i < 3; i++) buffer_fini(&texts[i]);
}

/* Between them, these two hold nearly every public message. */
static const ProtobufCMessageDescriptor *const types[] = {
    &hap__v1__export_response__descriptor, &hap__v1__watch_response__descriptor, NULL};

void fuzz_json(arena_t *arena, bytes_t input) {
    for (size_t i = 0; types[i]; i++) {
        ProtobufCMessage *message = NULL;
        problem_t problem;
        if (!fuzz_passed(json_read(arena, types[i], input, &message, &problem), &problem)) continue;
        check_round_trip(arena, message, message_encode(arena, message));
    }
}

void fuzz_wire(arena_t *arena, bytes_t input) {
    for (size_t i = 0; types[i]; i++) {
        buffer_t text = {0};
        if (!json_write_wire(types[i], input, &text)) assert(text.size == 0);
        buffer_fini(&text);
        problem_t problem;
        bytes_t wire = input;
        if (!fuzz_passed(wire_canonicalize(arena, types[i], &wire, &problem), &problem)) continue;
        ProtobufCMessage *message = message_unpack(arena, types[i], wire);
        assert(message && wire.size <= input.size);
        check_round_trip(arena, message, wire);
    }
}

void fuzz_file(arena_t *arena, bytes_t input) {
    ProtobufCMessage *message = NULL;
    problem_t problem;
    status_t status = typed_file_parse(arena, &hap__v1__create_match_request__descriptor, input,
                                       NULL, &message, &problem);
    if (fuzz_passed(status, &problem)) {
        check_round_trip(arena, message, message_encode(arena, message));
    } else {
        assert(strncmp(problem.text, "line ", strlen("line ")) == 0);
    }
    assert(json_file_line(input, "seats[1].name") <= input.size + 1);
}

void fuzz_token(arena_t *arena, bytes_t input) {
    static const char *api_keys[] = {"key"};
    static const char *secrets[] = {"a secret of thirty-two characters"};
    credentials_t credentials = {.keys = &fuzz_keys,
                                 .jwt = {.secrets = {secrets, 1}, .issuer = "issuer"}};
    problem_t problem;
    if (jwks_parse(input, &credentials.jwt.provider_keys, &problem) == STATUS_OK) {
        assert(jwks_count(credentials.jwt.provider_keys) > 0);
        jwks_destroy(&credentials.jwt.provider_keys);
    }
    status_t status = credentials_add_keys(&credentials, HAP__V1__ROLE__ROLE_PLATFORM,
                                           (text_list_t){api_keys, 1}, &problem);
    assert(status == STATUS_OK);
    const char *text = fuzz_text(arena, input);
    claims_t claims;
    status = credentials_check(&credentials, text, FUZZ_NOW_MS, &claims, &problem);
    if (fuzz_passed(status, &problem) && strcmp(text, "key") != 0) {
        assert(strcmp(token_mint(arena, &fuzz_keys, &claims), text) == 0);
    }
    if (token_peek(text, &claims)) assert(strlen(claims.name) < USER_NAME_SIZE);
}

void seed_token(arena_t *arena) {
    claims_t guest = {HAP__V1__ROLE__ROLE_USER, .user_id = "g:1", .name = "결",
                      .expires_ms = 2 * FUZZ_NOW_MS};
    fuzz_add_seed(text_bytes(token_mint(arena, &fuzz_keys, &guest)));
    fuzz_add_seed(text_bytes(token_for_match(arena, &fuzz_keys, HAP__V1__ROLE__ROLE_SEAT,
                                             FUZZ_MATCH_ID(false), 1, 2, FUZZ_NOW_MS)));
    fuzz_add_seed(text_bytes("eyJhbGciOiJub25lIn0.eyJzdWIiOiIxIn0."));
}
