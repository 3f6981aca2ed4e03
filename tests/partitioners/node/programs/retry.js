// Has kafkajs's real producer retry a send across the end of a hold. The two brokers are mocks,
// because the second must fail after the first has answered, and exactly as the hold ends.

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { setImmediate: nextTurn } = require("node:timers/promises");
const { Kafka, logLevel } = require("kafkajs");
const { createPartitioner } = require("keyway-kafka");

/**
 * @typedef {import("kafkajs").Message} Message
 * @typedef {{ topicData: { partitions: { messages: Message[] }[] }[] }} ProduceRequest
 */

/** @type {(id: string) => (settings: object) => import("kafkajs").Producer} */
const requireFactory = require;
const createProducer = requireFactory("kafkajs/src/producer");

const END = Date.UTC(2027, 0, 15, 3);
const PARTITIONS = [0, 1, 2, 3, 4, 5];

void test("a send that is retried after a hold writes each record once", async (context) => {
  let now = END - 1;
  context.mock.method(Date, "now", () => now);
  /** @type {Message[]} */
  const written = [];
  const brokers = [0, 1].map((nodeId) => ({
    nodeId,
    async produce(/** @type {ProduceRequest} */ { topicData }) {
      if (nodeId === 1 && now < END) {
        await nextTurn();
        now = END;
        throw Object.assign(new Error("the broker is gone"), { retriable: true });
      }
      written.push(...topicData[0].partitions.flatMap(({ messages }) => messages));
      return { topics: [] };
    },
  }));
  const nothing = () => undefined;
  const cluster = {
    connect: nothing,
    addMultipleTargetTopics: nothing,
    refreshMetadataIfNecessary: nothing,
    isConnected: () => true,
    findBroker: (/** @type {{ nodeId: number }} */ { nodeId }) => brokers[nodeId],
    findTopicPartitionMetadata: () => PARTITIONS.map((partitionId) => ({ partitionId })),
    /** @type {(topic: string, ids: string[]) => number[][]} */
    findLeaderForPartitions: (_, ids) =>
      brokers.map(({ nodeId }) => ids.map(Number).filter((id) => id % 2 === nodeId)),
  };
  const producer = createProducer({
    cluster,
    logger: new Kafka({ brokers: [], logLevel: logLevel.NOTHING }).logger(),
    retry: { initialRetryTime: 1 },
    createPartitioner: createPartitioner({
      "keyway.topic.orders.base": "4",
      "keyway.topic.orders.function": "murmur2",
      "keyway.topic.orders.hold": "4@2027-01-15T03:00Z",
    }),
  });
  const keys = Array.from({ length: 200 }, (_, number) => `key-${number}`).sort();
  await producer.connect();
  await producer.send({ topic: "orders", messages: keys.map((key) => ({ key, value: "" })) });
  assert.equal(now, END);
  assert.deepEqual(written.map(({ key }) => key).sort(), keys);
});
