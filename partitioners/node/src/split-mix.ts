// SplitMix64 on pairs of 32-bit halves, which is several times as fast as it is on BigInts.

/** The 64-bit numbers are held as signed halves, which V8 stores without allocating. */
export class SplitMix {
  /** The halves of the latest output. */
  high = 0;
  low = 0;
  private stateHigh = 0;
  private stateLow = 0;

  /** Starts again from a seed, and draws the first output. */
  start(seedHigh: number, seedLow: number): void {
    this.stateHigh = seedHigh | 0;
    this.stateLow = seedLow | 0;
    this.next();
  }

  next(): void {
    const sum = (this.stateLow >>> 0) + 0x7f4a7c15;
    this.high = this.stateHigh = (this.stateHigh + 0x9e3779b9 + Number(sum > 0xffffffff)) | 0;
    this.low = this.stateLow = sum | 0;
    this.xorShift(30);
    this.multiply(0xbf58476d, 0x1ce4e5b9);
    this.xorShift(27);
    this.multiply(0x94d049bb, 0x133111eb);
    this.xorShift(31);
  }

  private xorShift(bits: number): void {
    this.low ^= (this.low >>> bits) | (this.high << (32 - bits));
    this.high ^= this.high >>> bits;
  }

  private multiply(factorHigh: number, factorLow: number): void {
    const { high, low } = this;
    this.low = Math.imul(low, factorLow);
    // The product of doubles is off by at most 2^11, so rounding restores its exact upper half.
    const carry = ((low >>> 0) * factorLow - (this.low >>> 0)) / 2 ** 32 + 0.5;
    this.high = ((carry | 0) + Math.imul(low, factorHigh) + Math.imul(high, factorLow)) | 0;
  }
}
