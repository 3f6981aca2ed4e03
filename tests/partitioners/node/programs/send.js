// Sends the JSON on stdin, which is the argument of kafkajs's sendBatch.
// usage: node send.js BROKER PROPERTIES

const { readFileSync } = require("node:fs");
const { Kafka, logLevel } = require("kafkajs");
const { createPartitioner } = require("keyway-kafka");

/** @type {(text: string) => Record<string, string>} */
const parseProperties = JSON.parse;
/** @type {(text: string) => import("kafkajs").ProducerBatch} */
const parseBatch = JSON.parse;

async function main() {
  const [broker, properties] = process.argv.slice(2);
  const producer = new Kafka({ brokers: [broker], logLevel: logLevel.ERROR }).producer({
    createPartitioner: createPartitioner(parseProperties(properties)),
  });
  await producer.connect();
  await producer.sendBatch(parseBatch(readFileSync(0, "utf8")));
  await producer.disconnect();
}

void main();
