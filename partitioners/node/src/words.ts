// The hash functions, each of which turns a key's bytes into an unsigned word.

const MURMUR2_SEED = 0x9747b28c;
const MURMUR2_FACTOR = 0x5bd1e995;

function murmur2(bytes: Uint8Array): number {
  let hash = MURMUR2_SEED ^ bytes.length;
  let at = 0;
  for (; at + 4 <= bytes.length; at += 4) {
    const block = bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);
    const mixed = Math.imul(block, MURMUR2_FACTOR);
    hash = Math.imul(hash, MURMUR2_FACTOR) ^ Math.imul(mixed ^ (mixed >>> 24), MURMUR2_FACTOR);
  }
  if (at < bytes.length) {
    for (let shift = 0; at < bytes.length; at++, shift += 8) hash ^= bytes[at] << shift;
    hash = Math.imul(hash, MURMUR2_FACTOR);
  }
  hash = Math.imul(hash ^ (hash >>> 13), MURMUR2_FACTOR);
  return (hash ^ (hash >>> 15)) & 0x7fffffff;
}

const CRC32_TABLE = Int32Array.from({ length: 256 }, (_, remainder) => {
  for (let bit = 0; bit < 8; bit++) remainder = (remainder >>> 1) ^ (0xedb88320 & -(remainder & 1));
  return remainder;
});

/** Node's own zlib.crc32 is missing before 20.15. */
export function crc32(bytes: Uint8Array): number {
  let remainder = -1;
  for (let at = 0; at < bytes.length; at++) {
    remainder = CRC32_TABLE[(remainder ^ bytes[at]) & 0xff] ^ (remainder >>> 8);
  }
  return ~remainder >>> 0;
}

function fnv1a(bytes: Uint8Array): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = 0; at < bytes.length; at++) hash = Math.imul(hash ^ bytes[at], 0x01000193);
  return Math.abs(hash);
}

export const wordFunctions = { murmur2, crc32, fnv1a };
