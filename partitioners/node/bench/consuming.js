// Reads a topic from its beginning with eachMessage, and prints as JSON the records a second and
// the microseconds of CPU per record. It reads the topic again until it has run for SECONDS.
// usage: node consuming.js plain|gated BROKERS TOPIC RECORDS SECONDS

const { randomUUID } = require("node:crypto");
const { Kafka, logLevel } = require("kafkajs");
const { gatedConsumer } = require("keyway-kafka");

const RECORDS_PER_CLOCK_READ = 1000;

const [kind, brokers, topic, ...numbers] = process.argv.slice(2);
const [records, seconds] = numbers.map(Number);

async function main() {
  const kafka = new Kafka({ brokers: brokers.split(","), logLevel: logLevel.WARN });
  const config = { groupId: `bench-${randomUUID()}` };
  const consumer = kind === "gated" ? gatedConsumer(kafka, config) : kafka.consumer(config);
  /** @type {number[]} */
  let partitions = [];
  consumer.on(consumer.events.GROUP_JOIN, ({ payload }) => {
    partitions = payload.memberAssignment[topic];
  });
  consumer.on(consumer.events.CRASH, ({ payload }) => {
    if (!payload.restart) process.exit(1);
  });
  await consumer.connect();
  await consumer.subscribe({ topics: [topic], fromBeginning: true });
  let count = 0;
  let start = 0;
  let startCpu = process.cpuUsage();
  await consumer.run({
    eachMessage() {
      if (count === 0) [start, startCpu] = [performance.now(), process.cpuUsage()];
      if (++count % records === 0) {
        for (const partition of partitions) consumer.seek({ topic, partition, offset: "0" });
      }
      if (count % RECORDS_PER_CLOCK_READ === 0 && performance.now() - start > 1000 * seconds) {
        const rate = (1000 * (count - 1)) / (performance.now() - start);
        const { user, system } = process.cpuUsage(startCpu);
        console.log(JSON.stringify({ rate, cpu: (user + system) / (count - 1) }));
        process.exit(0);
      }
      return Promise.resolve();
    },
  });
}

void main();
