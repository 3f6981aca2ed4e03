// The options of the core profile, and how the text of each is read.

import { Hold } from "./hold";
import { parseSteps } from "./steps";
import { BadText, cut, MAX_COUNT, numberIn, quoted } from "./text";

const MAX_OFFSET = 2 ** 30;

const parsers = {
  function: oneOf("murmur2", "crc32", "fnv1a"),
  base: parseBase,
  steps: parseSteps,
  hold: (text: string) => new Hold(text),
  range: parseRange,
  delimiter: parseDelimiter,
  "empty-keys": oneOf("hashed", "as-null"),
};

type OptionName = keyof typeof parsers;

export type Options = { readonly [Name in OptionName]?: ReturnType<(typeof parsers)[Name]> };

/** Returns options that hold only this one. */
export function parseOption(name: string, text: string): Options {
  if (!Object.hasOwn(parsers, name)) {
    const names = Object.keys(parsers).join(", ");
    throw new BadText(`the Node package has no option called ${quoted(name)}: use one of ${names}`);
  }
  return { [name]: parsers[name as OptionName](text) };
}

function oneOf<Choice extends string>(...choices: Choice[]): (text: string) => Choice {
  return (text) => {
    const choice = choices.find((each) => each === text);
    if (choice) return choice;
    throw new BadText(`the Node package lacks that value: use ${choices.join(" or ")}`);
  };
}

function parseBase(text: string): number {
  const base = numberIn(text, 1, MAX_COUNT);
  if (base !== undefined) return base;
  throw new BadText(`give the partition count before the first growth, from 1 to ${MAX_COUNT}`);
}

function parseRange(text: string): { start: number; end: number } {
  const [startText, endText] = cut(text, "..");
  const start = numberIn(startText, 0, MAX_OFFSET);
  const dropped = endText?.startsWith("-") ? numberIn(endText.slice(1), 1, MAX_OFFSET) : undefined;
  if (start !== undefined && dropped !== undefined) return { start, end: -dropped };
  const end = endText === "" ? Infinity : numberIn(endText, 0, MAX_OFFSET);
  if (start === undefined || end === undefined) {
    throw new BadText(
      `write START..END or START.., as in 0..8 or 0..-8, with offsets up to ${MAX_OFFSET}`,
    );
  }
  if (end <= start) {
    throw new BadText("the range is empty: END is exclusive, so make it greater than START");
  }
  return { start, end };
}

function parseDelimiter(text: string): Buffer {
  if (text === "") throw new BadText("the delimiter is empty: give one, or remove the property");
  if (/%(?![\da-f]{2})/i.test(text)) {
    throw new BadText("'%' starts an escape of two hex digits: write %25 for a '%'");
  }
  // The split leaves each escape's digits at an odd index.
  const pieces = text.split(/%(..)/);
  return Buffer.concat(pieces.map((piece, at) => Buffer.from(piece, at % 2 ? "hex" : "utf8")));
}
