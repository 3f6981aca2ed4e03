// The consumer's partitions. It pauses each one that the gate has shut or the program has paused.

import type { Consumer, TopicPartitionOffset, TopicPartitions } from "kafkajs";
import { messageOf } from "../brokers";
import type { Member } from "../keeper";
import type { Log } from "../reporter";
import type { Counts } from "../state-topic";
import { Pauses, type Selection } from "./pauses";

const END_OFFSET = -1n;

/** One assigned partition. The object lasts for as long as rebalances leave it with this member. */
export class Place {
  state: "shut" | "open" | "revoked" = "shut";
  isPausedByProgram = false;
  /** It is true if a growth added the partition, or may have. */
  isAdded = false;
  /** kafkajs seeks to the end by erasing the commit, and then applying its reset policy. */
  hasSoughtEnd = false;
  /** This is the offset of the consumer's latest fetch. */
  position = -1n;
  /** This is the offset after the highest record that the program has been given. */
  given = -1n;
  isCommitting = false;

  constructor(
    readonly topic: string,
    readonly partition: number,
  ) {}

  /** It applies only if the group has no commit on the partition. */
  get startsAtBeginning(): boolean {
    return this.isAdded && !this.hasSoughtEnd;
  }

  noteGiven(offset: string): void {
    const next = BigInt(offset) + 1n;
    if (next > this.given) this.given = next;
  }
}

export class Assignment implements Member {
  private topics = new Map<string, Map<number, Place>>();
  private pauses = new Pauses();
  private readonly heldSeeks = new Map<string, TopicPartitionOffset>();

  constructor(
    private readonly consumer: Consumer,
    private readonly log: Log,
  ) {}

  placeOf(topic: string, partition: number): Place | undefined {
    return this.topics.get(topic)?.get(partition);
  }

  /** Shuts every partition of a new assignment. */
  replace(assigned: Readonly<Record<string, number[]>>): void {
    for (const place of this.places()) place.state = "revoked";
    const topics = new Map<string, Map<number, Place>>();
    for (const [topic, partitions] of Object.entries(assigned)) {
      const places = new Map<number, Place>();
      for (const partition of partitions.toSorted((first, second) => first - second)) {
        const place = this.placeOf(topic, partition) ?? new Place(topic, partition);
        place.state = "shut";
        place.position = place.given = -1n;
        place.hasSoughtEnd = false;
        places.set(partition, place);
      }
      if (places.size > 0) topics.set(topic, places);
    }
    this.topics = topics;
    this.applyPauses();
  }

  /** kafkajs forgets its pauses and seeks when it stops or crashes, and so does this. */
  clear(): void {
    this.pauses = new Pauses();
    this.heldSeeks.clear();
    this.replace({});
  }

  setPaused(selection: Selection, isPaused: boolean): void {
    this.pauses.set(selection, isPaused);
    this.applyPauses();
  }

  /** This is the `pause` that a handler is given. Its result does nothing after a restart. */
  pauseOne({ topic, partition }: Place): () => void {
    const { pauses } = this;
    const selection = [{ topic, partitions: [partition] }];
    this.setPaused(selection, true);
    return () => {
      if (pauses === this.pauses) this.setPaused(selection, false);
    };
  }

  pausedByProgram(): TopicPartitions[] {
    return this.select((place) => place.isPausedByProgram);
  }

  /**
   * kafkajs commits a seek, even on a paused partition. Other gates could take that commit for proof
   * that the partition has been open, so the seek waits for the opening.
   */
  seek(target: TopicPartitionOffset): void {
    // This throws kafkajs's own error if the consumer is not running.
    if (this.topics.size === 0) this.consumer.resume([]);
    const place = this.placeOf(target.topic, target.partition);
    if (place?.state === "open") this.seekNow(place, target);
    else this.heldSeeks.set(keyOf(target), { ...target });
  }

  hasHeldSeek(place: Place): boolean {
    return this.heldSeeks.size > 0 && this.heldSeeks.has(keyOf(place));
  }

  neededCounts(): Counts {
    return new Map(this.places().map(({ topic, partition }) => [topic, partition + 1]));
  }

  open(topic: string, below: number, rewindFrom: number): number[] {
    const places = [...(this.topics.get(topic)?.values() ?? [])];
    for (const place of places) place.isAdded = place.partition >= rewindFrom;
    const opening = places.filter(({ state, partition }) => state === "shut" && partition < below);
    for (const place of opening) {
      const seek = this.heldSeeks.get(keyOf(place));
      if (seek) this.seekNow(place, seek);
      this.heldSeeks.delete(keyOf(place));
      place.state = "open";
    }
    const partitions = opening
      .filter((place) => !place.isPausedByProgram)
      .map((place) => place.partition);
    if (partitions.length > 0) this.consumer.resume([{ topic, partitions }]);
    return places.filter(({ state }) => state === "shut").map(({ partition }) => partition);
  }

  commitPastSkipped(topic: string, partition: number, committed: bigint): void {
    const place = this.placeOf(topic, partition);
    if (place?.state !== "open" || place.isCommitting) return;
    if (committed < place.given || committed >= place.position) return;
    place.isCommitting = true;
    void this.consumer
      .commitOffsets([{ topic, partition, offset: String(place.position) }])
      .catch((error: unknown) => {
        this.log.warn(
          `topic ${topic}: the gate cannot commit past the offsets that partition ${partition} ` +
            `skipped, and will try again: ${messageOf(error)}`,
        );
      })
      .finally(() => (place.isCommitting = false));
  }

  private seekNow(place: Place, target: TopicPartitionOffset): void {
    this.consumer.seek(target);
    place.hasSoughtEnd = BigInt(target.offset) === END_OFFSET;
  }

  private applyPauses(): void {
    for (const place of this.places()) {
      place.isPausedByProgram = this.pauses.has(place.topic, place.partition);
    }
    const mustPause = (place: Place) => place.state === "shut" || place.isPausedByProgram;
    const wasPaused = this.pausedInKafkajs();
    // Pausing one partition ends kafkajs's pause of its whole topic, so this names them all.
    if (this.places().some((place) => mustPause(place) && !wasPaused(place))) {
      this.consumer.pause(this.select(mustPause));
    }
    const isPaused = this.pausedInKafkajs();
    const toResume = this.select((place) => isPaused(place) && !mustPause(place));
    if (toResume.length > 0) this.consumer.resume(toResume);
  }

  private pausedInKafkajs(): (place: Place) => boolean {
    const paused = new Map(
      this.consumer.paused().map(({ topic, partitions }) => [topic, new Set(partitions)]),
    );
    return ({ topic, partition }) => paused.get(topic)?.has(partition) ?? false;
  }

  private select(isWanted: (place: Place) => boolean): TopicPartitions[] {
    return [...this.topics]
      .map(([topic, places]) => ({
        topic,
        partitions: [...places.values()].filter(isWanted).map(({ partition }) => partition),
      }))
      .filter(({ partitions }) => partitions.length > 0);
  }

  private places(): Place[] {
    return [...this.topics.values()].flatMap((places) => [...places.values()]);
  }
}

function keyOf({ topic, partition }: { topic: string; partition: number }): string {
  return `${partition} ${topic}`;
}
