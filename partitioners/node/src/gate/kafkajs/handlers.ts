// Runs the program's eachMessage or eachBatch inside an eachBatch of the gate's. Only an eachBatch
// can withhold a record without kafkajs counting it as processed.

import type {
  ConsumerRunConfig,
  EachBatchHandler,
  EachBatchPayload,
  EachMessageHandler,
  Logger,
} from "kafkajs";
import type { Assignment, Place } from "./assignment";

type Delivery = (payload: EachBatchPayload, place: Place) => Promise<void>;

export interface Gate {
  readonly assignment: Assignment;
  readonly log: Logger;
  /** Resolves when the gate has looked at the latest assignment, or has taken too long. */
  firstLook(): Promise<void>;
}

export function gatedRunConfig(config: ConsumerRunConfig, gate: Gate): ConsumerRunConfig {
  const { eachMessage, eachBatch, ...rest } = config;
  let deliver: Delivery;
  if (eachMessage) deliver = messageDelivery(eachMessage, config, gate);
  else if (eachBatch) deliver = batchDelivery(eachBatch, config, gate);
  else return config;
  return {
    ...rest,
    eachBatchAutoResolve: false,
    // When kafkajs sees new partitions, it rejoins the group without ending the batches that it has
    // fetched. So a batch can outlive its partition's assignment.
    async eachBatch(payload) {
      const { topic, partition, messages } = payload.batch;
      const place = gate.assignment.placeOf(topic, partition);
      if (!place || !(await isOpenAfterLook(place, gate))) return;
      const { offset } = messages[messages.length - 1];
      place.noteGiven(offset);
      try {
        await deliver(payload, place);
      } finally {
        // A rejoin during the batch has cleared the first note.
        place.noteGiven(offset);
      }
    },
  };
}

async function isOpenAfterLook(place: Place, gate: Gate): Promise<boolean> {
  if (place.state === "shut") await gate.firstLook();
  return place.state === "open";
}

/** The steps for each record, and their order, are those that kafkajs takes for eachMessage. */
function messageDelivery(
  eachMessage: EachMessageHandler,
  { autoCommit = true, autoCommitInterval, autoCommitThreshold }: ConsumerRunConfig,
  gate: Gate,
): Delivery {
  const commitsWithinBatch = autoCommit && (autoCommitInterval ?? autoCommitThreshold) != null;
  return async (payload, place) => {
    const { topic, partition, messages } = payload.batch;
    const heartbeat = () => payload.heartbeat();
    const pause = () => gate.assignment.pauseOne(place);
    for (const message of messages) {
      if (place.state !== "open" && !(await isOpenAfterLook(place, gate))) return;
      if (place.isPausedByProgram || !payload.isRunning() || payload.isStale()) return;
      try {
        await eachMessage({ topic, partition, message, heartbeat, pause });
      } catch (error) {
        // kafkajs logs the error too, but with the offset of the batch's first record.
        if (!(error instanceof Error && error.name.startsWith("KafkaJS"))) {
          const { offset } = message;
          gate.log.error("Error when calling eachMessage", { topic, partition, offset });
        }
        throw error;
      }
      // kafkajs would commit the offset over those of the partition's new owner.
      if (place.state === "revoked") return;
      payload.resolveOffset(message.offset);
      await payload.heartbeat();
      if (commitsWithinBatch) await payload.commitOffsetsIfNecessary();
    }
  };
}

function batchDelivery(
  eachBatch: EachBatchHandler,
  { eachBatchAutoResolve = true }: ConsumerRunConfig,
  { assignment }: Gate,
): Delivery {
  let resolvesByHand = false;
  return async (payload, place) => {
    const resolver = new Resolver(payload, place);
    const handler = { wasToldToStop: false };
    const tell = (mustStop: boolean) => {
      handler.wasToldToStop ||= mustStop;
      return mustStop;
    };
    try {
      await eachBatch({
        ...payload,
        pause: () => assignment.pauseOne(place),
        isRunning: () => !tell(!payload.isRunning()),
        isStale: () =>
          tell(payload.isStale() || place.state === "revoked" || assignment.hasHeldSeek(place)),
        resolveOffset(offset) {
          resolvesByHand = true;
          resolver.resolve(offset);
        },
        commitOffsetsIfNecessary(offsets) {
          resolver.flush();
          return payload.commitOffsetsIfNecessary(offsets);
        },
        uncommittedOffsets() {
          resolver.flush();
          return payload.uncommittedOffsets();
        },
      });
      // kafkajs would resolve the whole batch, even for a handler that has left it early.
      const mayHaveLeft = handler.wasToldToStop || (resolvesByHand && place.isPausedByProgram);
      if (eachBatchAutoResolve && !mayHaveLeft) resolver.resolve(payload.batch.lastOffset());
    } finally {
      resolver.end();
    }
  };
}

/**
 * Keeps a resolved offset back until the handler ends or asks for a commit. kafkajs commits every
 * partition at the end of any batch, and a handler may resolve a record before it processes it.
 */
class Resolver {
  private offset: string | undefined;
  private hasEnded = false;

  constructor(
    private readonly payload: EachBatchPayload,
    private readonly place: Place,
  ) {}

  resolve(offset: string): void {
    this.offset = offset;
    if (this.hasEnded) this.flush();
  }

  flush(): void {
    const { offset } = this;
    this.offset = undefined;
    if (offset !== undefined && this.place.state !== "revoked") this.payload.resolveOffset(offset);
  }

  end(): void {
    this.hasEnded = true;
    this.flush();
  }
}
