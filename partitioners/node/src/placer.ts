// Places the keys of a selected topic under its options.

import { placeElastically } from "./elastic";
import type { Options } from "./options";
import { wordFunctions } from "./words";

export class Placer {
  private readonly wordOf;
  private readonly hold;
  private readonly range;
  private readonly delimiter;
  private readonly base;
  private readonly steps;
  private readonly hashesEmptyKeys;

  constructor(options: Options) {
    this.wordOf = wordFunctions[options.function ?? "murmur2"];
    this.hold = options.hold;
    this.range = options.range;
    this.delimiter = options.delimiter;
    this.base = options.base;
    this.steps = options.steps?.steps ?? [];
    this.hashesEmptyKeys = options["empty-keys"] !== "as-null";
  }

  usableCount(topic: string, count: number): number {
    return this.hold ? this.hold.apply(topic, count) : count;
  }

  /** Returns undefined for a record that counts as one with no key. */
  place(key: Buffer | undefined, count: number): number | undefined {
    if (!key || (key.length === 0 && !this.hashesEmptyKeys)) return undefined;
    const word = this.wordOf(this.hashedPart(key));
    if (this.base === undefined) return word % count;
    return placeElastically(word, count, this.base, this.steps);
  }

  private hashedPart(key: Buffer): Buffer {
    const part = this.range ? key.subarray(this.range.start, this.range.end) : key;
    const end = this.delimiter ? part.indexOf(this.delimiter) : -1;
    return end < 0 ? part : part.subarray(0, end);
  }
}
