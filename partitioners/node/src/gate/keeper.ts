// Decides when the gate looks at the state, and acts on what it finds. It knows no client.

import { messageOf, type Brokers } from "./brokers";
import { Judge, type Verdict } from "./judge";
import { Reporter, type Log, type StatusListener } from "./reporter";
import { StateTopic, type Counts } from "./state-topic";

const WAITING_INTERVAL_MILLISECONDS = 500;
const QUIET_INTERVAL_MILLISECONDS = 10_000;

/** The consumer, as the keeper sees it. Each partition is shut when it is assigned. */
export interface Member {
  /** Returns one more than the highest assigned partition, for each topic. */
  neededCounts(): Counts;
  /** Returns the partitions that are still shut, in increasing order. */
  open(topic: string, below: number, rewindFrom: number): number[];
  /** Commits past offsets that hold nothing for the program, if it has committed all the rest. */
  commitPastSkipped(topic: string, partition: number, committed: bigint): void;
}

export class Keeper {
  private readonly state;
  private readonly reporter;
  private readonly judges = new Map<string, Judge>();
  private lastLook = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;
  /** A look is void once the assignment for which it began has been replaced. */
  private generation = 0;
  private isWaiting = false;

  constructor(
    private readonly member: Member,
    private readonly brokers: Brokers,
    private readonly log: Log,
    stateTopic: string,
    listener?: StatusListener,
  ) {
    this.state = new StateTopic(stateTopic, brokers);
    this.reporter = new Reporter(this.state, log, listener);
  }

  /** Resolves after the first look at the new assignment. An empty one ends the looks. */
  onAssignment(): Promise<void> {
    const generation = ++this.generation;
    clearTimeout(this.timer);
    this.reporter.keepOnly(new Set(this.member.neededCounts().keys()));
    this.lastLook = this.lastLook.then(() => {
      this.state.endBackoff();
      return this.lookAndSchedule(generation);
    });
    return this.lastLook;
  }

  private async lookAndSchedule(generation: number): Promise<void> {
    const needed = this.member.neededCounts();
    if (generation !== this.generation || needed.size === 0) return;
    try {
      await this.look(needed, generation);
    } catch (error) {
      this.isWaiting = true;
      this.log.warn(`the gate cannot act on its decision: ${messageOf(error)}`);
    }
    if (generation !== this.generation) return;
    const interval = this.isWaiting ? WAITING_INTERVAL_MILLISECONDS : QUIET_INTERVAL_MILLISECONDS;
    this.timer = setTimeout(() => {
      this.lastLook = this.lookAndSchedule(generation);
    }, interval);
    this.timer.unref();
  }

  private async look(needed: Counts, generation: number): Promise<void> {
    await this.state.read(needed, this.isWaiting);
    this.isWaiting = false;
    await Promise.all(
      [...needed].map(async ([topic, count]) => {
        const verdict = await this.judgeOf(topic).judge(count);
        if (generation === this.generation) this.act(topic, verdict);
      }),
    );
  }

  private act(topic: string, verdict: Verdict): void {
    const { openBelow, rewindFrom, awaited, toGo, commits } = verdict;
    const waiting = this.member.open(topic, openBelow, rewindFrom);
    for (const partition of toGo.keys()) {
      if (commits) this.member.commitPastSkipped(topic, partition, commits.get(partition) ?? -1n);
    }
    this.reporter.report(topic, waiting, verdict);
    // Another member may be waiting for this one to commit past a transaction marker.
    const isGrowing = awaited !== undefined && awaited.from <= this.state.countOf(topic);
    this.isWaiting ||= waiting.length > 0 || isGrowing;
  }

  private judgeOf(topic: string): Judge {
    const judge = this.judges.get(topic) ?? new Judge(topic, this.state, this.brokers);
    this.judges.set(topic, judge);
    return judge;
  }
}
