// Gathers the facts that one topic's decision needs, and remembers what the next one needs.

import { messageOf, nameOf, type Address, type Brokers, type LogSide, type View } from "./brokers";
import { decide, type Decision, type Facts, type Offsets } from "./decision";
import { isKnownId, isOfAnotherTopic, type Growth } from "./history";
import { countIn, type StateTopic } from "./state-topic";

const ENDS_LIFETIME_MILLISECONDS = 20_000;

export interface Verdict extends Decision {
  /** These are the commits that the decision rests on. */
  readonly commits?: Offsets;
  /** It says why the group's commits are unknown, although the decision needed them. */
  readonly failure?: string;
}

interface Ends {
  readonly record: bigint;
  readonly expiry: number;
  readonly ends: Offsets;
  readonly topicId: string;
}

export class Judge {
  private wasOpen = 0;
  private passed = -1n;
  private knownEnds: Ends | undefined;

  constructor(
    private readonly topic: string,
    private readonly state: StateTopic,
    private readonly brokers: Brokers,
  ) {}

  /** `needed` is one more than the member's highest partition. It never rejects. */
  async judge(needed: number): Promise<Verdict> {
    const count = this.state.countOf(this.topic);
    const facts = { count: count < needed ? 0 : count, wasOpen: this.wasOpen, passed: this.passed };
    // Most decisions need no offsets. Asking for them can only open more partitions.
    let verdict: Verdict = decide(this.state.historyOf(this.topic), facts);
    const { view } = this.state;
    const countToAsk = this.countToAsk(verdict, needed);
    if (view && countToAsk > 0) {
      try {
        verdict = await this.judgeByOffsets(view, facts, countToAsk);
      } catch (error) {
        verdict = { ...verdict, failure: messageOf(error) };
      }
    }
    this.passed = verdict.passed;
    if (verdict.cause !== "unreadable") this.wasOpen = verdict.openBelow;
    return verdict;
  }

  private countToAsk({ cause, openBelow, toGo }: Decision, needed: number): number {
    const lastGrowth = this.state.historyOf(this.topic).growths.at(-1);
    const oldCount = lastGrowth && toGo.size > 0 ? lastGrowth.from : 0;
    if (cause !== "unreadable" || openBelow >= needed) return oldCount;
    // A commit on another member's partition can open this member's partitions.
    return Math.max(oldCount, needed, countIn(this.state.view, this.topic));
  }

  private async judgeByOffsets(view: View, known: Facts, count: number): Promise<Verdict> {
    const history = this.state.historyOf(this.topic);
    const [commits, starts] = await Promise.all([
      this.brokers.commits(view.source, this.topic, count),
      this.logOffsets(view, count, "start"),
    ]);
    const facts = { ...known, commits, starts };
    const decision = decide(history, facts);
    if (decision.cause !== "behind" || !decision.awaited) return { ...decision, commits };
    const { ends, topicId } = await this.endsFor(view, decision.awaited);
    return { ...decide(history, { ...facts, ends, topicId }), commits };
  }

  private async endsFor(view: View, sealed: Growth): Promise<Ends> {
    const known = this.knownEnds;
    if (known?.record === sealed.offset && performance.now() < known.expiry) return known;
    const ends = await this.logOffsets(view, sealed.from, "end");
    const isShort = sealed.barrier.some((barrier, at) => (ends.get(at) ?? -1n) < barrier);
    const topicId =
      isShort && isKnownId(sealed.topicId)
        ? await this.brokers.topicId(view.source, this.topic).catch(() => "")
        : "";
    // End offsets that lower a barrier are never refreshed, or the group might never catch up.
    const areFinal = isOfAnotherTopic(sealed, topicId) && ends.size === sealed.from;
    const expiry = areFinal ? Infinity : performance.now() + ENDS_LIFETIME_MILLISECONDS;
    return (this.knownEnds = { record: sealed.offset, expiry, ends, topicId });
  }

  /** Returns the offsets of the first `count` partitions, without those that do not answer. */
  private async logOffsets(view: View, count: number, side: LogSide): Promise<Offsets> {
    const requests = new Map<string, { address: Address; epochs: Map<number, number> }>();
    for (const [partition, leader] of view.topics.get(this.topic)?.leaders ?? []) {
      if (!leader || partition >= count) continue;
      const { address, epoch } = leader;
      const request = requests.get(nameOf(address)) ?? { address, epochs: new Map() };
      request.epochs.set(partition, epoch);
      requests.set(nameOf(address), request);
    }
    const offsets = new Map<number, bigint>();
    await Promise.allSettled(
      [...requests.values()].map(async ({ address, epochs }) => {
        const answers = await this.brokers.listOffsets(address, this.topic, epochs, side);
        for (const [partition, answer] of answers) {
          if (typeof answer === "bigint") offsets.set(partition, answer);
        }
      }),
    );
    return offsets;
  }
}
