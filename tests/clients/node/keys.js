"use strict";
const fs = require("node:fs");

// `file` is a path or a descriptor.
const readLines = (file) => fs.readFileSync(file, "utf8").split("\n").slice(0, -1);
const readKeys = (file) =>
  readLines(file).map((line) => (line === "-" ? null : Buffer.from(line, "hex")));

module.exports = { readLines, readKeys };
