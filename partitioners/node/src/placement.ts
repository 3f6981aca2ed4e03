// Placement for a program that names each record's partition itself. It does not need kafkajs.

import { readProperties, type Properties } from "./properties";

export { ConfigError, type Properties } from "./properties";

/** A key as it is sent. Text stands for its UTF-8 bytes. */
export type Key = Uint8Array | string | null | undefined;

export class Placement {
  private readonly placerOf;

  /** @throws ConfigError if a `keyway.*` property is bad or unsupported. */
  constructor(properties: Properties) {
    this.placerOf = readProperties(properties);
  }

  /**
   * Returns the key's partition, or undefined if the client must place the record. That is so if
   * the record has no key, or if the properties do not select the topic.
   *
   * @param count The topic's partition count, including partitions that have no leader.
   */
  partition(topic: string, key: Key, count: number): number | undefined {
    const usableCount = this.usableCount(topic, count);
    return this.placerOf(topic)?.place(bytesOf(key), usableCount);
  }

  /** Returns how many partitions may get records now. It is below `count` only during a hold. */
  usableCount(topic: string, count: number): number {
    if (!Number.isInteger(count) || count < 1 || count >= 2 ** 31) {
      throw new RangeError(
        `topic ${topic}: ${String(count)} is not a partition count: ` +
          "give the number of partitions in the topic's metadata",
      );
    }
    return this.placerOf(topic)?.usableCount(topic, count) ?? count;
  }
}

function bytesOf(key: Key): Buffer | undefined {
  if (key == null) return undefined;
  if (Buffer.isBuffer(key)) return key;
  if (typeof key === "string") return Buffer.from(key);
  if (ArrayBuffer.isView(key)) return Buffer.from(key.buffer, key.byteOffset, key.byteLength);
  throw new TypeError(`the key is of the type ${typeof key}: give the bytes or text that you send`);
}
