// Produces through node-rdkafka.
"use strict";
const { Producer } = require("node-rdkafka");
const { readKeys } = require("./keys");

const [topic, ...properties] = process.argv.slice(2);
const { partitioner, ...config } = Object.fromEntries(
  properties.map((text) => text.split(/=(.*)/s, 2)),
);

function exit(error, status) {
  console.error(error.message);
  process.exit(status);
}

let producer;
try {
  // node-rdkafka drops a topic's property that is not in the second argument.
  producer = new Producer({ ...config, dr_cb: true }, partitioner ? { partitioner } : {});
} catch (error) {
  exit(error, 2);
}

const keys = readKeys(0);
let settled = 0;

function send(key) {
  try {
    // node-rdkafka sends an empty Buffer as null, but an empty string as it is.
    producer.produce(topic, null, Buffer.alloc(100), key?.length === 0 ? "" : key);
  } catch (refusal) {
    settle(refusal);
  }
}

function settle(error) {
  if (error) {
    console.error(error.message);
    process.exitCode = 1;
  }
  // Log events arrive through the event loop, so give it a turn first.
  if (++settled === keys.length) setTimeout(() => producer.disconnect(), 10);
  else if (settled === 1) keys.slice(1).forEach(send);
}

producer.on("event.log", (log) => console.error("client log:", log.message));
producer.on("delivery-report", settle);
producer.connect({ topic }, (error) => {
  if (error) exit(error, 1);
  producer.setPollInterval(10);
  send(keys[0]);
});
