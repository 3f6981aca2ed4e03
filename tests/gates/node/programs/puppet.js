// A consumer that a test steers. Each line of stdin is a JSON list of an action and its argument.
// Each line of stdout is a JSON list of a kind of event and its value.
// usage: node puppet.js SETUP

const { createInterface } = require("node:readline");
const { setTimeout: sleep } = require("node:timers/promises");
const { AssignerProtocol, Kafka, PartitionAssigners, logLevel } = require("kafkajs");
const { gatedConsumer } = require("keyway-kafka");

/**
 * @typedef {object} Setup
 * @property {string} broker
 * @property {string} stateTopic
 * @property {string} pattern The consumer subscribes to the topics that match it.
 * @property {boolean} isGated
 * @property {boolean} fromBeginning
 * @property {boolean} [takesOnlyLast]
 * @property {"message" | "batch" | "resolvesFirst"} handler
 * @property {import("kafkajs").ConsumerConfig} config
 * @property {import("kafkajs").ConsumerRunConfig} run
 * @property {Command[]} first These come straight after the call of `run`, before it has resolved.
 */
/** @typedef {[string, never]} Command */

/** @type {(text: string) => Setup & Command} */
const parse = JSON.parse;
const setup = parse(process.argv[2]);

/** @type {(kind: string, value: unknown) => void} */
const emit = (kind, value) => {
  console.log(JSON.stringify([kind, value]));
};

/** @type {import("kafkajs").PartitionAssigner} */
const lastPartitionAssigner = (context) => ({
  ...PartitionAssigners.roundRobin(context),
  assign({ members: [{ memberId }], topics: [topic] }) {
    const assignment = { [topic]: [context.cluster.findTopicPartitionMetadata(topic).length - 1] };
    const memberAssignment = AssignerProtocol.MemberAssignment.encode({
      version: 0,
      assignment,
      userData: Buffer.alloc(0),
    });
    return Promise.resolve([{ memberId, memberAssignment }]);
  },
});
if (setup.takesOnlyLast) setup.config.partitionAssigners = [lastPartitionAssigner];

const kafka = new Kafka({ brokers: [setup.broker], logLevel: logLevel.WARN });
const consumer = setup.isGated
  ? gatedConsumer(kafka, setup.config, {
      stateTopic: setup.stateTopic,
      onStatus(status) {
        emit("status", status);
        throw new Error("the callback's own error");
      },
    })
  : kafka.consumer(setup.config);

const script = { mayGoOn: false, resume: () => {} };

/**
 * A record's value can tell the handler to pause, to wait or to throw, until the test says go on.
 * Returns false if the handler has paused.
 *
 * @param {import("kafkajs").KafkaMessage} message
 * @param {Pick<import("kafkajs").EachMessagePayload, "pause">} payload
 */
async function handle(message, payload) {
  const value = String(message.value);
  const isHeld = () => !script.mayGoOn;
  if (value === "throw" && isHeld()) throw new Error("the handler's own error");
  if (value === "wait") emit("waiting", true);
  while (value === "wait" && isHeld()) await sleep(20);
  emit("record", value);
  if (value === "pause" && isHeld()) script.resume = payload.pause();
  return value !== "pause" || !isHeld();
}

/** @satisfies {Record<string, import("kafkajs").ConsumerRunConfig>} */
const handlers = {
  message: {
    async eachMessage(payload) {
      await handle(payload.message, payload);
    },
  },
  batch: {
    async eachBatch(payload) {
      for (const message of payload.batch.messages) {
        if (!payload.isRunning() || payload.isStale()) return;
        const mayGoOn = await handle(message, payload);
        payload.resolveOffset(message.offset);
        if (!mayGoOn) return;
      }
    },
  },
  resolvesFirst: {
    async eachBatch(payload) {
      for (const message of payload.batch.messages) {
        payload.resolveOffset(message.offset);
        await handle(message, payload);
      }
    },
  },
};

/** @type {Record<string, (argument: never) => unknown>} */
const actions = {
  pause: consumer.pause.bind(consumer),
  resume: consumer.resume.bind(consumer),
  paused: consumer.paused.bind(consumer),
  seek: consumer.seek.bind(consumer),
  commit: consumer.commitOffsets.bind(consumer),
  disconnect: consumer.disconnect.bind(consumer),
  goOn() {
    script.mayGoOn = true;
    script.resume();
  },
  stopAndGoOn() {
    const stopping = consumer.stop();
    script.mayGoOn = true;
    return stopping;
  },
};

async function main() {
  consumer.on(consumer.events.GROUP_JOIN, ({ payload }) => {
    emit("join", payload.memberAssignment);
  });
  await consumer.connect();
  const { pattern, fromBeginning } = setup;
  await consumer.subscribe({ topics: [new RegExp(pattern)], fromBeginning });
  const running = consumer.run({ ...setup.run, ...handlers[setup.handler] });
  for (const [name, argument] of setup.first) void actions[name](argument);
  await running;
  for await (const line of createInterface(process.stdin)) {
    const [name, argument] = parse(line);
    try {
      emit("answer", await actions[name](argument));
    } catch (error) {
      emit("answer", String(error));
    }
  }
}

void main();
