// Prints the gate's decision for each conformance case on stdin, as JSON by the case's name.

const { readFileSync } = require("node:fs");
const path = require("node:path");

// The package does not export these files, so only their paths reach them.
const dist = path.dirname(require.resolve("keyway-kafka"));
/** @type {(file: string) => typeof import("../src/gate/decision") & typeof import("../src/gate/history")} */
const load = require;
const { decide } = load(path.join(dist, "gate", "decision"));
const { History } = load(path.join(dist, "gate", "history"));

/** @param {string | undefined} list */
function offsetsIn(list = "-") {
  const known = [...list.split(",").entries()].filter(([, offset]) => offset !== "-");
  return new Map(known.map(([partition, offset]) => [partition, BigInt(offset)]));
}

/** @param {string} line */
function cutAtSpace(line) {
  const [first, ...rest] = line.split(" ");
  return /** @type {const} */ ([first, rest.join(" ")]);
}

/** @param {string[]} lines */
function decisionOn(lines) {
  const inputs = lines.map(cutAtSpace);
  const history = new History();
  for (const [, value] of inputs.filter(([name]) => name === "record")) {
    const [offset, record] = cutAtSpace(value);
    history.apply(BigInt(offset), record);
  }
  const values = new Map(inputs);
  const { openBelow, cause, rewindFrom, toGo, passed } = decide(history, {
    count: Number(values.get("count")),
    commits: offsetsIn(values.get("commits")),
    starts: offsetsIn(values.get("starts")),
    ends: offsetsIn(values.get("ends")),
    topicId: values.get("id"),
    wasOpen: Number(values.get("was_open") ?? 0),
    passed: BigInt(values.get("passed") ?? -1),
  });
  const fields = [`open_below=${openBelow}`, `cause=${cause}`];
  if (rewindFrom < Infinity) fields.push(`rewind_from=${rewindFrom}`);
  if (toGo.size > 0) fields.push(`to_go=${[...toGo].map((each) => each.join(":")).join(",")}`);
  if (passed >= 0n) fields.push(`passed=${String(passed)}`);
  return fields.join(" ");
}

const cases = readFileSync(0, "utf8").split("\ncase ").slice(1);
const decisions = cases
  .map((text) => text.split("\n"))
  .map(([name, ...lines]) => [name, decisionOn(lines)]);
console.log(JSON.stringify(Object.fromEntries(decisions)));
