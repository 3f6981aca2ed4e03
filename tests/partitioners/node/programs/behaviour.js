// Tests what the conformance data leaves open, with Node's own test runner.

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { Partitioners } = require("kafkajs");
const { createPartitioner, Placement } = require("keyway-kafka");

const KEYS = Array.from({ length: 200 }, (_, number) => `clé-${number}`);
const END = Date.UTC(2027, 0, 15, 3);
const HOLD = { "keyway.hold": "3@2027-01-15T03:00Z" };

/**
 * Lists the partitions in reverse, because brokers keep no order.
 *
 * @param {number} count
 * @param {number[]} leaderless
 */
function metadataOf(count, leaderless = []) {
  return Array.from({ length: count }, (_, partitionId) => ({
    partitionId,
    partitionErrorCode: 0,
    leader: leaderless.includes(partitionId) ? -1 : 1,
    replicas: [1],
    isr: [1],
  })).reverse();
}

/**
 * @param {import("kafkajs").ICustomPartitioner} factory
 * @param {number} count
 * @param {number[]} leaderless
 * @returns {(message: object) => number}
 */
function placing(factory, count, leaderless = []) {
  const partitioner = factory();
  const partitionMetadata = metadataOf(count, leaderless);
  return (message) =>
    partitioner({ topic: "orders", partitionMetadata, message: { value: null, ...message } });
}

/** @type {(place: (message: object) => number, keys?: unknown[]) => number[]} */
const partitionsOf = (place, keys = KEYS) => keys.map((key) => place({ key }));

/** @type {(place: (message: object) => number, key: unknown) => Set<number>} */
const reachedBy = (place, key) => new Set(KEYS.map(() => place({ key })));

void test("keys of every type go where kafkajs puts them, leaderless partitions included", () => {
  const keys = [...KEYS, "", "\ud800", 42, 0, Buffer.from([255, 0]), new Uint8Array([1, 2])];
  assert.deepEqual(
    partitionsOf(placing(createPartitioner({}), 97, [0, 5]), keys),
    partitionsOf(placing(Partitioners.DefaultPartitioner, 97, [0, 5]), keys),
  );
});

void test("an unselected topic stays with the fallback", () => {
  const properties = { "keyway.topics": "other", "keyway.function": "crc32", ...HOLD };
  const { DefaultPartitioner, LegacyPartitioner } = Partitioners;
  assert.deepEqual(
    partitionsOf(placing(createPartitioner(properties), 7)),
    partitionsOf(placing(DefaultPartitioner, 7)),
  );
  assert.deepEqual(
    partitionsOf(placing(createPartitioner(properties, { fallback: LegacyPartitioner }), 7)),
    partitionsOf(placing(LegacyPartitioner, 7)),
  );
});

void test("a record that names its partition keeps it, even during a hold", (context) => {
  context.mock.method(Date, "now", () => END - 1);
  const place = placing(createPartitioner(HOLD), 7);
  assert.deepEqual(
    [0, 1, 6].map((partition) => place({ key: "a", partition })),
    [0, 1, 6],
  );
});

void test("keyless records go to the held partitions that have a leader, and then to all", (context) => {
  let now = END - 1;
  context.mock.method(Date, "now", () => now);
  const place = placing(createPartitioner({ ...HOLD, "keyway.empty-keys": "as-null" }), 5, [1]);
  const noKeys = [null, undefined, "", Buffer.alloc(0)];
  for (const key of noKeys) assert.deepEqual(reachedBy(place, key), new Set([0, 2]));
  now = END;
  for (const key of noKeys) assert.deepEqual(reachedBy(place, key), new Set([0, 2, 3, 4]));
});

void test("only a retried record keeps its held partition, and for five minutes", (context) => {
  let now = END - 1;
  context.mock.method(Date, "now", () => now);
  const partitioner = createPartitioner(HOLD)();
  const partitionMetadata = metadataOf(5);
  /** @type {(messages: import("kafkajs").Message[], topic?: string) => number[]} */
  const send = (messages, topic = "orders") =>
    messages.map((message) => partitioner({ topic, partitionMetadata, message }));
  const messagesOf = () => KEYS.map((key) => ({ key, value: "first" }));
  const [held, grown] = [3, 5].map((count) =>
    partitionsOf(placing(Partitioners.DefaultPartitioner, count)),
  );
  const [retried, reused] = [messagesOf(), messagesOf()];
  assert.deepEqual([send(retried), send(reused)], [held, held]);

  now = END;
  for (const message of reused) message.value = "second";
  assert.deepEqual(send(retried), held);
  assert.deepEqual([send(reused), send(messagesOf()), send(retried, "b")], [grown, grown, grown]);
  now = END + 5 * 60_000;
  assert.deepEqual(send(retried), grown);
});

void test("a hold ends at its millisecond, and stays over when the clock is set back", (context) => {
  let now = 0;
  context.mock.method(Date, "now", () => now);
  const placement = new Placement({ "keyway.hold": "3@2027-01-15T04:30:00.0129+01:30" });
  const counts = [11, 12, 11].map((milliseconds) => {
    now = END + milliseconds;
    return placement.usableCount("orders", 5);
  });
  assert.deepEqual(counts, [3, 5, 5]);
});

void test("a hold that ends without new partitions warns once for each such topic", (context) => {
  context.mock.method(Date, "now", () => END);
  const warn = context.mock.method(process, "emitWarning", () => undefined);
  const placement = new Placement(HOLD);
  placement.partition("grown", "a", 4);
  for (const topic of ["first", "second", "first"]) placement.partition(topic, "a", 3);
  assert.deepEqual(
    warn.mock.calls.map((call) => String(call.arguments[0]).split(":")[0]),
    ["topic first", "topic second"],
  );
});

void test("Placement takes a key as text, as a Buffer or as a view of bytes", () => {
  const placement = new Placement({ "keyway.delimiter": "/" });
  const expected = placing(Partitioners.DefaultPartitioner, 997)({ key: "café" });
  const view = new TextEncoder().encode("xxcafé/1").subarray(2);
  for (const key of ["café/1", Buffer.from("café/1"), view]) {
    assert.equal(placement.partition("orders", key, 997), expected);
  }
  assert.equal(placement.partition("orders", null, 997), undefined);
});

void test("Placement refuses a bad count and a key that is not serialised", () => {
  const placement = new Placement({});
  for (const count of [0, -1, 1.5, NaN, 2 ** 31]) {
    assert.throws(() => placement.partition("orders", "a", count), /orders.*partition count/);
  }
  // @ts-expect-error A JavaScript caller can pass a number.
  assert.throws(() => placement.partition("orders", 42, 3), /type number/);
});

void test("properties in the wrong shape are refused, and not taken for none", () => {
  const map = new Map([["keyway.topics", "a"]]);
  for (const properties of [undefined, null, "keyway.topics=a", [], map, { keyway: {} }]) {
    // @ts-expect-error A JavaScript caller can pass anything.
    assert.throws(() => createPartitioner(properties), /ConfigError.*flat object/);
  }
  assert.throws(() => new Placement({ "keyway.delimiter": undefined }), /keyway.delimiter.*text/);
  assert.throws(() => new Placement({ "keyway.constructor": "a" }), /no option called/);
});

void test("a number will do as a value, and other properties are ignored", () => {
  const properties = { "keyway.function": "murmur2", "keyway.topic.orders.base": 7, ssl: {} };
  assert.deepEqual(
    partitionsOf(placing(createPartitioner(properties), 7)),
    partitionsOf(placing(Partitioners.DefaultPartitioner, 7)),
  );
});
