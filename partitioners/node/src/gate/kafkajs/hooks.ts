// Three things that kafkajs's Consumer has no call for. Each is a hook on the Cluster object that
// belongs to the gated consumer alone.

import type { Broker, Cluster } from "kafkajs";
import type { Assignment } from "./assignment";

/**
 * Gives a shut partition no reset position, and a partition that a growth added its beginning.
 *
 * kafkajs otherwise takes the reset position as soon as a partition is assigned, even a paused one.
 * A seek cannot safely correct that: kafkajs drops a seek whose commit fails, and a reset that is
 * in flight for another broker's fetcher can overwrite it.
 */
export function steerResets(cluster: Cluster, assignment: Assignment): void {
  const fetchOffsets = cluster.fetchTopicsOffset.bind(cluster);
  cluster.fetchTopicsOffset = async (topics) => {
    const openOnes = (startsAtBeginning: boolean) =>
      topics.map(({ topic, partitions, fromBeginning = false }) => ({
        topic,
        fromBeginning: fromBeginning || startsAtBeginning,
        partitions: partitions.filter(({ partition }) => {
          const place = assignment.placeOf(topic, partition);
          return place?.state === "open" && place.startsAtBeginning === startsAtBeginning;
        }),
      }));
    const answers = (await Promise.all([true, false].map(openOnes).map(fetchOffsets))).flat();
    // kafkajs does not fetch a partition that is left out, and asks again before its next fetch.
    return topics.map(({ topic }) => ({
      topic,
      partitions: answers.filter((each) => each.topic === topic).flatMap((each) => each.partitions),
    }));
  };
}

/** Notes each fetch's offset, which is past markers and whatever else the program never gets. */
export function watchPositions(cluster: Cluster, assignment: Assignment): void {
  const findBroker = cluster.findBroker.bind(cluster);
  const watched = new WeakSet<Broker>();
  cluster.findBroker = async (request) => {
    const broker = await findBroker(request);
    if (!watched.has(broker)) watchFetches(broker, assignment);
    watched.add(broker);
    return broker;
  };
}

function watchFetches(broker: Broker, assignment: Assignment): void {
  const fetch = broker.fetch.bind(broker);
  broker.fetch = (request) => {
    for (const { topic, partitions } of request.topics) {
      for (const { partition, fetchOffset } of partitions) {
        const place = assignment.placeOf(topic, partition);
        if (place?.state === "open") place.position = BigInt(fetchOffset);
      }
    }
    return fetch(request);
  };
}

/**
 * Lets a fetch wait for the gate's first look at a new assignment. kafkajs would otherwise find
 * every partition paused and sleep for `maxWaitTimeInMs`, which `resume` does not cut short.
 */
export function delayFetches(cluster: Cluster, firstLook: () => Promise<void>): void {
  const refresh = cluster.refreshMetadataIfNecessary.bind(cluster);
  cluster.refreshMetadataIfNecessary = async () => {
    await firstLook();
    await refresh();
  };
}
