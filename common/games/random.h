/* Random draws. Each comes from a ChaCha20 stream of its own key, round, purpose and seat, so that
 * one player's secret draw never shifts another's, or what everybody sees. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { SEED_SIZE = 32 };

typedef struct {
    uint8_t bytes[SEED_SIZE];
} seed_t;

/* The numbers are part of every stored match: add to the end, and never renumber. */
typedef enum {
    PURPOSE_BOARD = 1,
    PURPOSE_DEAL,
    PURPOSE_DRAFT,
    PURPOSE_DRAFT_FILL,
    PURPOSE_START,
    PURPOSE_CHOSEN_CARD,
    PURPOSE_MOVE,
    PURPOSE_SCORING,
    PURPOSE_HAPS,
    PURPOSE_KEPT_CARDS,
    PURPOSE_SPACE,
    PURPOSE_GYUL_BOARD,
    PURPOSE_GYUL_WINNER,
    PURPOSE_BOT,
    PURPOSE_GYUL_SHUFFLE,
    PURPOSE_DUEL_START,
    PURPOSE_POWER = 64, /* Plus the power's number. */
} purpose_t;

/* The seat of a draw that belongs to nobody. */
enum { RANDOM_PUBLIC = 0xffff };

typedef struct {
    seed_t key;
    uint8_t nonce[8];
    uint8_t block[64];
    uint32_t blocks_made;
    uint32_t bytes_left;
} random_t;

/* The SHA-256 of "hap-hall seed:" and the text. Publish neither before the match ends. */
seed_t seed_from_text(const char *text);

/* A key for one round and purpose, from which the seed cannot be found. */
seed_t seed_derive(const seed_t *seed, uint32_t round, purpose_t purpose);

/* Opens a stream, at no cost until the first draw. `purpose` and `seat` must fit 16 bits. */
void random_init(random_t *random, const seed_t *seed, uint32_t round, uint32_t purpose,
                 uint32_t seat);

/* Uniform over 0 to `bound` - 1. */
uint32_t random_below(random_t *random, uint32_t bound);

/* The number of one of the set bits, uniformly. `bits` must not be 0. */
unsigned random_bit(random_t *random, uint64_t bits);

void random_shuffle(random_t *random, uint8_t *items, size_t count);
