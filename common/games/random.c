#include "common/games/random.h"

#include <assert.h>
#include <sodium.h>
#include <string.h>

_Static_assert(SEED_SIZE == crypto_stream_chacha20_KEYBYTES, "a seed is a ChaCha20 key");
_Static_assert(SEED_SIZE == crypto_hash_sha256_BYTES, "a seed is a SHA-256 hash");

seed_t seed_from_text(const char *text) {
    static const char prefix[] = "hap-hall seed:";
    crypto_hash_sha256_state state;
    crypto_hash_sha256_init(&state);
    crypto_hash_sha256_update(&state, (const uint8_t *)prefix, sizeof prefix - 1);
    crypto_hash_sha256_update(&state, (const uint8_t *)text, strlen(text));
    seed_t seed;
    crypto_hash_sha256_final(&state, seed.bytes);
    return seed;
}

void random_init(random_t *random, const seed_t *seed, uint32_t round, uint32_t purpose,
                 uint32_t seat) {
    assert(purpose <= UINT16_MAX && seat <= UINT16_MAX);
    uint64_t nonce = round | (uint64_t)purpose << 32 | (uint64_t)seat << 48;
    for (int i = 0; i < 8; i++) random->nonce[i] = (uint8_t)(nonce >> 8 * i);
    random->key = *seed;
    random->blocks_made = 0;
    random->bytes_left = 0;
}

static void next_block(random_t *random) {
    static const uint8_t zeros[sizeof random->block];
    crypto_stream_chacha20_xor_ic(random->block, zeros, sizeof zeros, random->nonce,
                                  random->blocks_made++, random->key.bytes);
    random->bytes_left = sizeof random->block;
}

seed_t seed_derive(const seed_t *seed, uint32_t round, purpose_t purpose) {
    random_t random;
    random_init(&random, seed, round, purpose, RANDOM_PUBLIC);
    next_block(&random);
    seed_t derived;
    memcpy(derived.bytes, random.block, SEED_SIZE);
    return derived;
}

static uint32_t next_word(random_t *random) {
    if (random->bytes_left == 0) next_block(random);
    const uint8_t *bytes = random->block + sizeof random->block - random->bytes_left;
    random->bytes_left -= 4;
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

uint32_t random_below(random_t *random, uint32_t bound) {
    assert(bound > 0);
    if (bound == 1) return 0;
    uint32_t surplus = -bound % bound; /* 2^32 mod bound: these words would favour low results. */
    uint32_t word = next_word(random);
    while (word < surplus) word = next_word(random);
    return word % bound;
}

unsigned random_bit(random_t *random, uint64_t bits) {
    for (uint32_t skip = random_below(random, __builtin_popcountll(bits)); skip > 0; skip--) {
        bits &= bits - 1;
    }
    return __builtin_ctzll(bits);
}

void random_shuffle(random_t *random, uint8_t *items, size_t count) {
    for (; count > 1; count--) {
        uint32_t other = random_below(random, count);
        uint8_t item = items[count - 1];
        items[count - 1] = items[other];
        items[other] = item;
    }
}
