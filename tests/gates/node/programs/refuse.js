// Prints, as JSON, the error that each set-up that cannot be gated gets. It connects to nothing.

const { Kafka } = require("kafkajs");
const { gatedConsumer } = require("keyway-kafka");

const groupId = "billing";

function client() {
  return new Kafka({
    brokers: ["unused:0"],
    socketFactory() {
      throw new Error("the gate has tried to connect");
    },
  });
}

/**
 * Stands for another version of kafkajs, whose Cluster differs.
 *
 * @param {(cluster: object) => void} change
 */
function clientWith(change) {
  const kafka = client();
  const createConsumer = kafka.consumer.bind(kafka);
  kafka.consumer = (config) =>
    createConsumer({
      ...config,
      partitionAssigners: config.partitionAssigners?.map((createAssigner) => (context) => {
        change(context.cluster);
        return createAssigner(context);
      }),
    });
  return kafka;
}

const oddPool = { connectionPoolBuilder: { build: () => ({ connectionTimeout: 1 }) } };
/** @type {Record<string, [Kafka, object, object?]>} */
const setups = {
  "no group": [client(), {}],
  "no assigner": [client(), { groupId, partitionAssigners: [] }],
  "misnamed option": [client(), { groupId }, { topic: "state" }],
  "misplaced option": [client(), { groupId, "keyway.gate.topic": "state" }],
  "bad state topic": [client(), { groupId }, { stateTopic: "" }],
  "bad callback": [client(), { groupId }, { onStatus: "log" }],
  "other cluster": [clientWith((it) => Object.assign(it, { brokerPool: {} })), { groupId }],
  "other connections": [clientWith((it) => Object.assign(it, oddPool)), { groupId }],
};

async function main() {
  /** @type {Record<string, string>} */
  const errors = {};
  for (const [name, [kafka, config, options]] of Object.entries(setups)) {
    try {
      await gatedConsumer(kafka, /** @type {{ groupId: string }} */ (config), options).connect();
    } catch (error) {
      errors[name] = String(error);
    }
  }
  console.log(JSON.stringify(errors));
}

void main();
