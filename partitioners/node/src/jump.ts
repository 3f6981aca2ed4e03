// Otmar Ertl's JumpBackHash, as hash4j computes it with splitMix64_V1.

import { SplitMix } from "./split-mix";

const random = new SplitMix();

export function jumpBackHash(word: number, count: number): number {
  if (count === 1) return 0;
  random.start(0, word);
  const { low, high } = random;
  let intervals = (low ^ high) & (-1 >>> Math.clz32(count - 1));
  while (intervals !== 0) {
    const start = 1 << (31 - Math.clz32(intervals));
    let bucket = start + ((hasOddParity(intervals) ? high : low) & (start - 1));
    while (bucket >= count) {
      random.next();
      bucket = random.low & (2 * start - 1);
      if (bucket >= count) bucket = random.high & (2 * start - 1);
    }
    if (bucket >= start) return bucket;
    intervals -= start;
  }
  return 0;
}

function hasOddParity(bits: number): boolean {
  bits ^= bits >>> 16;
  bits ^= bits >>> 8;
  bits ^= bits >>> 4;
  bits ^= bits >>> 2;
  return ((bits ^ (bits >>> 1)) & 1) === 1;
}
