// Reads a JSON list of requests on stdin, and prints what each of the two interfaces answers.

const { readFileSync } = require("node:fs");
const { ConfigError, createPartitioner, Placement } = require("keyway-kafka");

/**
 * @typedef {object} Request
 * @property {Record<string, string>} properties
 * @property {string[]} keys They are in hexadecimal.
 * @property {number[]} counts
 * @typedef {(key: Buffer, count: number) => number | undefined} Place
 */

const topic = "orders";
const LEFT_TO_CLIENT = -1;

/** @type {import("kafkajs").PartitionMetadata[]} */
const partitionMetadata = [];

/** @type {Record<string, (properties: Request["properties"]) => Place>} */
const interfaces = {
  Placement(properties) {
    const placement = new Placement(properties);
    return (key, count) => placement.partition(topic, key, count);
  },
  createPartitioner(properties) {
    const partitioner = createPartitioner(properties, { fallback: () => () => LEFT_TO_CLIENT })();
    return (key, count) => {
      // A sparse list keeps the cases with millions of partitions quick.
      partitionMetadata.length = count;
      const partition = partitioner({ topic, partitionMetadata, message: { key, value: null } });
      return partition === LEFT_TO_CLIENT ? undefined : partition;
    };
  },
};

/**
 * @param {(typeof interfaces)[string]} setUp
 * @param {Request} request
 */
function answer(setUp, { properties, keys, counts }) {
  /** @type {Place} */
  let place;
  try {
    place = setUp(properties);
  } catch (error) {
    if (error instanceof ConfigError) return { refusal: error.message };
    throw error;
  }
  const bytes = keys.map((key) => Buffer.from(key, "hex"));
  return { partitions: counts.map((count) => bytes.map((key) => place(key, count) ?? null)) };
}

/** @type {(text: string) => Request[]} */
const parseRequests = JSON.parse;
const setUp = interfaces[process.argv[2]];
const requests = parseRequests(readFileSync(0, "utf8"));
console.log(JSON.stringify(requests.map((request) => answer(setUp, request))));
