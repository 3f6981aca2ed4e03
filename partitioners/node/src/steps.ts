// The `steps` option, which records the slots that each balanced growth moved.

import { SplitMix } from "./split-mix";
import { BadText, cut, MAX_COUNT, numberIn } from "./text";
import { crc32 } from "./words";

const SLOTS = 65_536;
const MAX_STEPS = 64;
const MAX_LENGTH = 65_536;

/** `first` and `last` are positions. A position is a source partition times SLOTS, plus a slot. */
interface Move {
  readonly first: number;
  readonly last: number;
  readonly target: number;
}

export interface Step {
  readonly from: number;
  readonly to: number;
  /** They are sorted by position, and do not overlap. */
  readonly moves: readonly Move[];
}

export interface Steps {
  readonly function: string;
  readonly base: number;
  readonly steps: readonly Step[];
}

const random = new SplitMix();

/** Returns where the step sends a key of the partition `source`, which is `source` if it stays. */
export function targetOf({ from, moves }: Step, word: number, source: number): number {
  random.start(from, word);
  const position = source * SLOTS + (random.high >>> 16);
  let low = 0;
  let high = moves.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    const move = moves[middle];
    if (position < move.first) high = middle;
    else if (position > move.last) low = middle + 1;
    else return move.target;
  }
  return source;
}

export function parseSteps(text: string): Steps {
  if (text.length > MAX_LENGTH) refuse(`it has over ${MAX_LENGTH} characters`);
  if (!text.startsWith("v1.")) {
    refuse("it does not start with v1, so it is damaged or needs a later keyway");
  }
  const parts = text.split("_");
  const checksum = parts.pop();
  if (checksum !== checksumOf(parts.join("_"))) {
    refuse("its checksum does not match, so it is damaged or was cut short");
  }
  if (parts.length < 2 || parts.length > MAX_STEPS + 1) {
    refuse(`it must have from 1 to ${MAX_STEPS} steps`);
  }
  const [heading, ...stepTexts] = parts;
  const [functionName, baseText] = cut(heading.slice("v1.".length), ".");
  const base = parseNumber(baseText);
  const steps: Step[] = [];
  for (const stepText of stepTexts) steps.push(parseStep(stepText, steps.at(-1)?.to ?? base));
  return { function: functionName, base, steps };
}

function checksumOf(text: string): string {
  return crc32(Buffer.from(text)).toString(16).padStart(8, "0");
}

function parseStep(text: string, countBefore: number): Step {
  const [counts, ...moveTexts] = text.split(".");
  const [from, to] = cut(counts, "-").map(parseNumber);
  if (from < countBefore || to <= from) refuse("its steps do not rise from its base");
  const moves = moveTexts.map((moveText) => parseMove(moveText, from, to));
  if (moves.some((move, at) => at > 0 && move.first <= moves[at - 1].last)) {
    refuse("its slots overlap or are out of order");
  }
  return { from, to, moves };
}

function parseMove(text: string, from: number, to: number): Move {
  const match = /^(\d+)s(\d+)(?:-(\d+))?p(\d+)$/.exec(text) ?? refuse("a step in it is damaged");
  const texts = [match[1], match[2], match.at(3) ?? match[2], match[4]];
  const [source, firstSlot, lastSlot, target] = texts.map(parseNumber);
  if (target < from) refuse("it would move keys between old partitions");
  if (source >= from || target >= to) refuse("a step in it names a partition outside that step");
  if (lastSlot < firstSlot || lastSlot >= SLOTS) refuse("its slots are out of range");
  return { first: source * SLOTS + firstSlot, last: source * SLOTS + lastSlot, target };
}

function parseNumber(text: string | undefined): number {
  return numberIn(text, 0, MAX_COUNT) ?? refuse("a number in it is damaged");
}

function refuse(cause: string): never {
  throw new BadText(`${cause}: copy the whole value again from keyway plan or grow`);
}
