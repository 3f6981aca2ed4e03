// Keeps a record on its partition if kafkajs retries it after the end of a hold.
//
// When one broker fails a send, kafkajs places all of the send's records again, but skips the
// brokers that have already answered. It silently loses a record that now belongs to one of those.

import type { Message, PartitionerArgs } from "kafkajs";

/** This is the default of `keyway grow --delivery-timeout`. */
const MEMORY_MILLISECONDS = 5 * 60_000;

interface HeldTopic {
  readonly count: number;
  /** A program may reuse a message object, so the key and the value must match too. */
  readonly records: WeakMap<Message, Pick<Message, "key" | "value">>;
  expiry: number;
}

export class RetryGuard {
  private readonly topics = new Map<string, HeldTopic>();

  /** Returns the count under which the record was first placed, if a hold lowered it. */
  countFor({ topic, partitionMetadata, message }: PartitionerArgs, usableCount: number): number {
    if (usableCount < partitionMetadata.length) {
      this.remember(topic, message, usableCount);
      return usableCount;
    }
    const held = this.topics.get(topic);
    if (!held) return usableCount;
    if (Date.now() >= held.expiry) {
      this.topics.delete(topic);
      return usableCount;
    }
    const record = held.records.get(message);
    const isRetry = record && record.key === message.key && record.value === message.value;
    return isRetry ? Math.min(held.count, usableCount) : usableCount;
  }

  private remember(topic: string, message: Message, count: number): void {
    const held = this.topics.get(topic) ?? { count, records: new WeakMap(), expiry: 0 };
    held.records.set(message, { key: message.key, value: message.value });
    held.expiry = Date.now() + MEMORY_MILLISECONDS;
    this.topics.set(topic, held);
  }
}
