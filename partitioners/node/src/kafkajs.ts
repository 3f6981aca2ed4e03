// The adapter for kafkajs.

import { Partitioners, type ICustomPartitioner, type PartitionerArgs } from "kafkajs";
import { readProperties, type Properties } from "./properties";
import { RetryGuard } from "./retries";

export interface PartitionerOptions {
  /**
   * Places the records that have no key, and those of topics that the properties do not select.
   * It is kafkajs's `DefaultPartitioner` unless you give the one that your producer had before.
   */
  readonly fallback?: ICustomPartitioner;
}

/**
 * Returns the value for the `createPartitioner` setting of a kafkajs producer.
 *
 * @throws ConfigError if a `keyway.*` property is bad or unsupported.
 */
export function createPartitioner(
  properties: Properties,
  { fallback = Partitioners.DefaultPartitioner }: PartitionerOptions = {},
): ICustomPartitioner {
  const placerOf = readProperties(properties);
  return () => {
    const placeAsClient = fallback();
    const retries = new RetryGuard();
    return (args) => {
      const { topic, partitionMetadata, message } = args;
      const placer = placerOf(topic);
      if (!placer) return placeAsClient(args);
      // kafkajs calls the partitioner even for a record that names its partition.
      if (message.partition != null) return message.partition;
      const count = retries.countFor(args, placer.usableCount(topic, partitionMetadata.length));
      return placer.place(bytesOf(message.key), count) ?? placeAsClient(keyless(args, count));
    };
  };
}

/** kafkajs writes any key but a Buffer as its text, even a Uint8Array. */
function bytesOf(key: Buffer | string | Uint8Array | null | undefined): Buffer | undefined {
  if (key == null) return undefined;
  return Buffer.isBuffer(key) ? key : Buffer.from(String(key));
}

function keyless(args: PartitionerArgs, count: number): PartitionerArgs {
  const { topic, partitionMetadata, message } = args;
  if (message.key == null && count === partitionMetadata.length) return args;
  return {
    topic,
    // Brokers list the partitions in any order.
    partitionMetadata: partitionMetadata.filter(({ partitionId }) => partitionId < count),
    message: { ...message, key: null },
  };
}
