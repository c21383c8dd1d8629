// BLAKE2b as RFC 7693 gives it. Node's own takes no key and has one length, and tokens need both.

const BLOCK_BYTES = 128;
const IV = [
  0x6a09e667f3bcc908n,
  0xbb67ae8584caa73bn,
  0x3c6ef372fe94f82bn,
  0xa54ff53a5f1d36f1n,
  0x510e527fade682d1n,
  0x9b05688c2b3e6c1fn,
  0x1f83d9abfb41bd6bn,
  0x5be0cd19137e2179n,
];
/** For each round, the order in which it takes the 16 words of a block, in hex digits. */
const SCHEDULE = [
  "0123456789abcdef",
  "ea489fd61c02b753",
  "b8c052fdae367194",
  "7931dcbe265a40f8",
  "905724afe1bc683d",
  "2c6a0b834d75fe19",
  "c51fed4a0763928b",
  "db7ec13950f4862a",
  "6fe9b308c2d714a5",
  "a2847615fb9e3cd0",
  "0123456789abcdef",
  "ea489fd61c02b753",
].map((digits) => [...digits].map((digit) => parseInt(digit, 16)));
/** The four columns and then the four diagonals of the working state. */
const LANES = [
  [0, 4, 8, 12],
  [1, 5, 9, 13],
  [2, 6, 10, 14],
  [3, 7, 11, 15],
  [0, 5, 10, 15],
  [1, 6, 11, 12],
  [2, 7, 8, 13],
  [3, 4, 9, 14],
];

const rotateRight = (word, bits) => (word >> bits) | (word << (64n - bits));

/** `work` is a typed array, so each assignment cuts its value to 64 bits. */
function mix(work, [a, b, c, d], word, firstBits, secondBits) {
  work[a] += work[b] + word;
  work[d] = rotateRight(work[d] ^ work[a], firstBits);
  work[c] += work[d];
  work[b] = rotateRight(work[b] ^ work[c], secondBits);
}

function compress(state, block, bytesSoFar, isLast) {
  const work = BigUint64Array.of(...state, ...IV);
  work[12] ^= BigInt(bytesSoFar);
  if (isLast) work[14] = ~work[14];
  for (const order of SCHEDULE) {
    LANES.forEach((lane, i) => {
      mix(work, lane, block.readBigUInt64LE(8 * order[2 * i]), 32n, 24n);
      mix(work, lane, block.readBigUInt64LE(8 * order[2 * i + 1]), 16n, 63n);
    });
  }
  for (let i = 0; i < state.length; i++) state[i] ^= work[i] ^ work[i + 8];
}

const padded = (bytes) => Buffer.concat([bytes], BLOCK_BYTES);

/** The hash of a message that is not empty, `size` bytes long. */
export function blake2b(message, size, key = Buffer.alloc(0)) {
  const input = key.length > 0 ? Buffer.concat([padded(key), message]) : message;
  const state = BigUint64Array.from(IV);
  state[0] ^= BigInt(0x01010000 | (key.length << 8) | size);
  for (let start = 0; start < input.length; start += BLOCK_BYTES) {
    const end = Math.min(start + BLOCK_BYTES, input.length);
    compress(state, padded(input.subarray(start, end)), end, end === input.length);
  }
  const hash = Buffer.alloc(8 * state.length);
  state.forEach((word, i) => hash.writeBigUInt64LE(word, 8 * i));
  return hash.subarray(0, size);
}
