// Sends numbered records through kafkajs at an even pace.
// usage: node traffic.js produce TOPIC FIRST END KEYS MILLISECONDS name=value...

const { setTimeout: sleep } = require("node:timers/promises");
const { Kafka, logLevel } = require("kafkajs");
const { createPartitioner } = require("keyway-kafka");

// The time that kafkajs takes to group a send's records grows with the square of their number.
const MAX_RECORDS_PER_SEND = 500;

async function main() {
  const [action, topic, ...rest] = process.argv.slice(2);
  if (action !== "produce") throw new Error(`there is no action ${action}: use produce`);
  const [first, end, keys, milliseconds] = rest.slice(0, 4).map(Number);
  const settings = new Map(
    rest.slice(4).map((each) => [each.split("=")[0], each.slice(each.indexOf("=") + 1)]),
  );
  const stride = Number(settings.get("stride") ?? 1);
  const brokers = settings.get("bootstrap.servers")?.split(",") ?? [];
  const producer = new Kafka({ brokers, logLevel: logLevel.ERROR }).producer({
    createPartitioner: createPartitioner(Object.fromEntries(settings)),
    metadataMaxAge: Number(settings.get("metadata.max.age.ms") ?? 300_000),
    allowAutoTopicCreation: false,
    idempotent: true,
    maxInFlightRequests: 1,
    retry: { retries: 30, initialRetryTime: 50, maxRetryTime: 2000 },
  });
  await producer.connect();
  const start = performance.now();
  for (let number = first; number < end;) {
    const share = milliseconds > 0 ? (performance.now() - start) / milliseconds : 1;
    const due = Math.min(end, first + share * (end - first));
    const messages = [];
    for (; number < due && messages.length < MAX_RECORDS_PER_SEND; number += stride) {
      messages.push({ key: `key-${number % keys}`, value: String(number) });
    }
    await (messages.length > 0 ? producer.send({ topic, messages, acks: -1 }) : sleep(5));
  }
  await producer.disconnect();
}

void main();
