// Consumes numbered records through kafkajs, and logs them as tests/support/traffic.py describes.
// usage: node consume.js consume TOPIC[,TOPIC...] LOGFILE name=value...

const { openSync, readSync, writeSync } = require("node:fs");
const { setTimeout: sleep } = require("node:timers/promises");
const { Kafka, logLevel } = require("kafkajs");
const { gatedConsumer } = require("keyway-kafka");

const [action, topics, path, ...pairs] = process.argv.slice(2);
if (action !== "consume") throw new Error(`there is no action ${action}: use consume`);
const settings = new Map(
  pairs.map((each) => [each.split("=")[0], each.slice(each.indexOf("=") + 1)]),
);
const file = openSync(path, "r+");
let count = 0;

/** @param {string} name */
function numberOf(name) {
  return settings.has(name) ? Number(settings.get(name)) : undefined;
}

function isSlow() {
  const flag = new BigInt64Array(1);
  readSync(file, flag, 0, 8, 8);
  return flag[0] !== 0n;
}

/** @param {bigint} number */
function log(number) {
  writeSync(file, BigInt64Array.of(process.hrtime.bigint(), number), 0, 16, 16 * ++count);
  writeSync(file, BigInt64Array.of(BigInt(count)), 0, 8, 0);
}

function createConsumer() {
  const username = settings.get("sasl.username");
  const password = settings.get("sasl.password") ?? "";
  const kafka = new Kafka({
    brokers: settings.get("bootstrap.servers")?.split(",") ?? [],
    sasl: username ? { mechanism: "plain", username, password } : undefined,
    connectionTimeout: 5000,
    retry: { maxRetryTime: numberOf("reconnect.backoff.max.ms") ?? 30_000 },
    logLevel: logLevel.WARN,
  });
  const config = {
    groupId: settings.get("group.id") ?? "",
    heartbeatInterval: numberOf("heartbeat.interval.ms"),
    sessionTimeout: numberOf("session.timeout.ms"),
    metadataMaxAge: numberOf("topic.metadata.refresh.interval.ms"),
    readUncommitted: settings.get("isolation.level") === "read_uncommitted",
    allowAutoTopicCreation: false,
    // kafkajs sends heartbeats only between fetches, and the tests' sessions are short.
    maxWaitTimeInMs: 200,
  };
  if (settings.get("keyway.gate") !== "true") return kafka.consumer(config);
  return gatedConsumer(kafka, config, { stateTopic: settings.get("keyway.gate.topic") });
}

/** @param {import("kafkajs").Consumer} consumer */
async function consumeUntilCrash(consumer) {
  const autoCommit = settings.get("enable.auto.commit") !== "false";
  const crash = new Promise((resolve) => {
    consumer.on(consumer.events.CRASH, ({ payload }) => {
      if (!payload.restart) resolve(undefined);
    });
  });
  await consumer.connect();
  const fromBeginning = settings.get("auto.offset.reset") === "earliest";
  await consumer.subscribe({ topics: topics.split(","), fromBeginning });
  await consumer.run({
    autoCommit,
    autoCommitInterval: numberOf("auto.commit.interval.ms"),
    async eachMessage({ topic, partition, message }) {
      if (isSlow()) await sleep(1);
      log(BigInt(String(message.value)));
      if (autoCommit) return;
      const offset = String(BigInt(message.offset) + 1n);
      await consumer.commitOffsets([{ topic, partition, offset }]);
    },
  });
  await crash;
}

async function main() {
  for (;;) {
    const consumer = createConsumer();
    await consumeUntilCrash(consumer).catch(console.error);
    await consumer.disconnect().catch(console.error);
    await sleep(200);
  }
}

void main();
