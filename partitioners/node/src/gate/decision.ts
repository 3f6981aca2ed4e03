// The decision that every gate shares, as partitioners/conformance/gates.md defines it.

import { isOfAnotherTopic, type Growth, type History } from "./history";

export type GateCause = "none" | "unsealed" | "behind" | "past-end" | "unreadable";

/** Offsets by partition. Those that are unknown are left out. */
export type Offsets = ReadonlyMap<number, bigint>;

export interface Facts {
  /** The history has every growth up to this partition count. It is 0 if the state is unreadable. */
  readonly count: number;
  readonly commits?: Offsets;
  readonly starts?: Offsets;
  readonly ends?: Offsets;
  readonly topicId?: string;
  /** This was `openBelow` when the state was last readable. */
  readonly wasOpen: number;
  /** This is `passed` from the previous decision. */
  readonly passed: bigint;
}

export interface Decision {
  /** The partitions below this number may be read. */
  readonly openBelow: number;
  /** From this partition up, one with no commit starts at its beginning. It may be Infinity. */
  readonly rewindFrom: number;
  /** This is the offset of the last sealed record whose barrier the group has passed, or -1. */
  readonly passed: bigint;
  readonly cause: GateCause;
  readonly awaited?: Growth;
  /** It has the distance to the awaited barrier, for each partition that has not reached it. */
  readonly toGo: Offsets;
}

export function decide(history: History, facts: Facts): Decision {
  const wait = waitFor(history.fault ? [] : history.growths, facts);
  const firstAdded = history.growths.at(0)?.from ?? Infinity;
  const firstShut = wait.awaited?.from ?? Infinity;
  if (!history.fault && facts.count > 0) {
    return { ...wait, openBelow: Math.min(facts.count, firstShut), rewindFrom: firstAdded };
  }
  const seenOpen = Math.max(1, facts.wasOpen);
  return {
    ...wait,
    cause: "unreadable",
    openBelow: Math.min(Math.max(seenOpen, countReadByGroup(facts)), firstShut),
    rewindFrom: Math.min(firstAdded, seenOpen),
  };
}

function waitFor(
  growths: readonly Growth[],
  facts: Facts,
): Omit<Decision, "openBelow" | "rewindFrom"> {
  let { passed } = facts;
  for (const growth of growths) {
    if (growth.phase === "released") continue;
    if (growth.phase !== "sealed") {
      return { cause: "unsealed", awaited: growth, toGo: new Map(), passed };
    }
    if (growth.offset <= facts.passed) continue;
    const distance = distanceTo(growth, facts);
    if (distance.toGo.size > 0) return { ...distance, awaited: growth, passed };
    passed = larger(passed, growth.offset);
  }
  return { cause: "none", toGo: new Map(), passed };
}

function distanceTo(sealed: Growth, facts: Facts): Pick<Decision, "cause" | "toGo"> {
  const isRecreated = isOfAnotherTopic(sealed, facts.topicId ?? "");
  const toGo = new Map<number, bigint>();
  let cause: GateCause = "behind";
  for (const [partition, recorded] of sealed.barrier.entries()) {
    const end = facts.ends?.get(partition) ?? recorded;
    const barrier = isRecreated && end < recorded ? end : recorded;
    const reached = larger(facts.commits?.get(partition) ?? 0n, facts.starts?.get(partition) ?? 0n);
    if (reached >= barrier) continue;
    toGo.set(partition, barrier - reached);
    if (end < barrier) cause = "past-end";
  }
  return { cause, toGo };
}

/** If the group has read from a partition, a gate opened it, and every lower partition too. */
function countReadByGroup({ commits, starts }: Facts): number {
  let count = 0;
  for (const [partition, start] of starts ?? []) {
    if ((commits?.get(partition) ?? -1n) > start) count = Math.max(count, partition + 1);
  }
  return count;
}

function larger(first: bigint, second: bigint): bigint {
  return first > second ? first : second;
}
