// Times kafkajs's partitioners and keyway's in turns, and prints nanoseconds of CPU per key as JSON.
// usage: node placing.js buffer|string COUNT ROUNDS SUBJECTS
// SUBJECTS is a JSON list. Each item is a name in kafkajs's Partitioners, or keyway's properties.

const { randomUUID } = require("node:crypto");
const { Partitioners } = require("kafkajs");
const { createPartitioner } = require("keyway-kafka");

/** @typedef {keyof typeof Partitioners | Record<string, string>} Subject */

const ROUND_MICROSECONDS = 50_000;

const [keyType, count, rounds, subjectsText] = process.argv.slice(2);
const partitionMetadata = Array.from({ length: Number(count) }, (_, partitionId) => ({
  partitionId,
  partitionErrorCode: 0,
  leader: 1,
  replicas: [1],
  isr: [1],
}));
// There are too many keys for the processor to learn their branches.
const messages = Array.from({ length: 16_384 }, () => {
  const key = Buffer.from(randomUUID());
  return { key: keyType === "buffer" ? key : key.toString(), value: null };
});

/** @param {ReturnType<import("kafkajs").ICustomPartitioner>} partitioner */
function nanosecondsPerKey(partitioner) {
  const loads = new Uint32Array(partitionMetadata.length);
  const start = process.cpuUsage();
  let microseconds = 0;
  while (microseconds < ROUND_MICROSECONDS) {
    for (const message of messages) {
      loads[partitioner({ topic: "orders", partitionMetadata, message })]++;
    }
    const { user, system } = process.cpuUsage(start);
    microseconds = user + system;
  }
  return (1000 * microseconds) / loads.reduce((sum, load) => sum + load);
}

/** @type {(text: string) => Subject[]} */
const parseSubjects = JSON.parse;
const partitioners = parseSubjects(subjectsText).map((subject) =>
  typeof subject === "string" ? Partitioners[subject]() : createPartitioner(subject)(),
);
// These rounds let V8 compile the code.
[...partitioners, ...partitioners].forEach(nanosecondsPerKey);

/** @type {number[][]} */
const costs = partitioners.map(() => []);
for (let round = 0; round < Number(rounds); round++) {
  for (let turn = round; turn < round + partitioners.length; turn++) {
    const at = turn % partitioners.length;
    costs[at].push(nanosecondsPerKey(partitioners[at]));
  }
}
console.log(JSON.stringify(costs));
