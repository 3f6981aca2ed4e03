// Asks kafkajs's partitioners.
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const { Partitioners } = require("kafkajs");
const { readLines, readKeys } = require("./keys");

// kafkajs filters the whole list for each record, which at two million would take hours. It reads
// nothing else of the list but its length.
function metadata(count) {
  const available = Array.from({ length: Math.min(count, 8) }, (_, id) => ({ partitionId: id }));
  return { length: count, filter: () => available };
}

const files = new Map();
const cases = readLines(0).map((line) => {
  const [, count, file] = line.match(/^(\d+) (.*)$/);
  if (!files.has(file)) files.set(file, readKeys(file));
  return { partitionMetadata: metadata(Number(count)), keys: files.get(file) };
});

for (const name of ["DefaultPartitioner", "LegacyPartitioner"]) {
  const place = Partitioners[name]();
  const answers = cases.flatMap(({ partitionMetadata, keys }) =>
    keys.map((key) => place({ topic: "topic", partitionMetadata, message: { key } })),
  );
  fs.writeFileSync(path.join(process.argv[2], name), Int32Array.from(answers));
}
