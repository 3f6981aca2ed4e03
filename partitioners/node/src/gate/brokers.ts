// The requests that a gate sends. Each goes to the broker that the gate names, and to no other.

import type { Offsets } from "./decision";

export interface Address {
  readonly host: string;
  readonly port: number;
}

export interface Leader {
  readonly address: Address;
  readonly epoch: number;
}

export interface TopicView {
  /** It is set for every error but that the topic does not exist. */
  readonly error?: string;
  /** It has an entry for each partition, which is undefined if the partition has no leader. */
  readonly leaders: ReadonlyMap<number, Leader | undefined>;
}

/** One broker's answer to one Metadata request. */
export interface View {
  readonly source: Address;
  readonly brokers: readonly Address[];
  readonly topics: ReadonlyMap<string, TopicView>;
}

export interface StateRecord {
  readonly offset: bigint;
  readonly key?: string;
  readonly value?: string;
}

export type LogSide = "start" | "end";

/** Every request is answered or rejected within a few seconds, and none creates a topic. */
export interface Brokers {
  /** Returns the brokers that the consumer knows. */
  addresses(): readonly Address[];
  describe(broker: Address, topics: readonly string[]): Promise<View>;
  topicId(broker: Address, topic: string): Promise<string>;
  /**
   * Asks one broker for the offsets of partitions that it leads, each at the given leader epoch.
   * A partition that the broker refuses has the error in the place of its offset.
   */
  listOffsets(
    broker: Address,
    topic: string,
    epochs: ReadonlyMap<number, number>,
    side: LogSide,
  ): Promise<ReadonlyMap<number, bigint | Error>>;
  /** Fetches from partition 0. The first records may be below the offset. */
  fetch(leader: Leader, topic: string, offset: bigint): Promise<StateRecord[]>;
  /** Asks the broker for the group's coordinator, and the coordinator for the group's commits. */
  commits(broker: Address, topic: string, count: number): Promise<Offsets>;
  /** Closes the connections. A later request opens another. */
  disconnect(): Promise<void>;
}

export function nameOf({ host, port }: Address): string {
  return `${host}:${port}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
