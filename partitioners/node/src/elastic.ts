// The mapping of `elastic`, which moves keys only to new partitions when a topic grows.

import { jumpBackHash } from "./jump";
import { targetOf, type Step } from "./steps";

export function placeElastically(
  word: number,
  count: number,
  base: number,
  steps: readonly Step[],
): number {
  if (count <= base) return word % count;
  const step = steps.findLast(({ from }) => from < count);
  const end = step?.to ?? base;
  if (!step || count > end) {
    const jumped = jumpBackHash(word, count);
    return jumped >= end ? jumped : placeElastically(word, end, base, steps);
  }
  const home = placeElastically(word, step.from, base, steps);
  const target = targetOf(step, word, home);
  return target < count ? target : home;
}
