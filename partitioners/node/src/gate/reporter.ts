// Tells the log and the program's callback which partitions wait, and why.

import { messageOf } from "./brokers";
import type { GateCause } from "./decision";
import type { Verdict } from "./judge";
import type { StateTopic } from "./state-topic";

const REPEAT_MILLISECONDS = 30_000;

export interface GateStatus {
  readonly topic: string;
  /** These are this member's partitions that the gate keeps paused, in increasing order. */
  readonly waiting: readonly number[];
  /** It is `none` if no partition waits, unless the state is unreadable. */
  readonly cause: GateCause;
  /** This is the cause in words. It is empty if the cause is `none`. */
  readonly reason: string;
}

export type StatusListener = (status: GateStatus) => unknown;

export interface Log {
  info(message: string): void;
  warn(message: string): void;
}

export class Reporter {
  private readonly statuses = new Map<string, string>();
  private readonly warnings = new Map<string, { kind: string; time: number }>();

  constructor(
    private readonly state: StateTopic,
    private readonly log: Log,
    private readonly listener?: StatusListener,
  ) {}

  report(topic: string, waiting: readonly number[], verdict: Verdict): void {
    if (waiting.length === 0 && verdict.cause !== "unreadable") {
      if (this.warnings.delete(topic)) this.log.info(`topic ${topic}: the gate is open`);
      this.publish({ topic, waiting, cause: "none", reason: "" });
      return;
    }
    const status = { topic, waiting, cause: verdict.cause, reason: this.reasonFor(topic, verdict) };
    this.warn(status);
    this.publish(status);
  }

  /** Reports that nothing waits in the topics that the member no longer has. */
  keepOnly(topics: ReadonlySet<string>): void {
    for (const topic of [...this.statuses.keys()].filter((each) => !topics.has(each))) {
      this.publish({ topic, waiting: [], cause: "none", reason: "" });
      this.statuses.delete(topic);
      this.warnings.delete(topic);
    }
  }

  private reasonFor(topic: string, { cause, awaited, toGo, failure }: Verdict): string {
    if (cause === "unreadable" || !awaited) {
      const fault = this.state.historyOf(topic).fault ?? this.state.failure;
      return `the gate cannot read the state topic ${this.state.name}: ${fault}`;
    }
    if (failure) return `the gate cannot check the group's progress: ${failure}`;
    const growth = `the growth from ${awaited.from} partitions`;
    if (cause === "unsealed") return `${growth} is not sealed yet`;
    if (cause === "past-end") {
      return (
        `the barrier of ${growth} is past a partition's log end offset. If the topic was ` +
        "deleted and recreated, run `keyway grow --release`"
      );
    }
    const total = [...toGo.values()].reduce((sum, each) => sum + each);
    const [furthest] = [...toGo].reduce((most, each) => (each[1] > most[1] ? each : most));
    return (
      `the group has yet to commit ${String(total)} offsets to reach the barrier of ${growth}. ` +
      `It is furthest behind on partition ${furthest}`
    );
  }

  private warn({ topic, waiting, reason }: GateStatus): void {
    const effect =
      waiting.length > 0
        ? `partitions from ${waiting[0]} up stay paused`
        : "a new partition would stay paused";
    // A reason is not new if only its numbers have changed.
    const kind = effect + reason.replace(/\d+/g, "");
    const last = this.warnings.get(topic);
    if (last?.kind === kind && performance.now() - last.time < REPEAT_MILLISECONDS) return;
    this.warnings.set(topic, { kind, time: performance.now() });
    this.log.warn(`topic ${topic}: ${effect}, because ${reason}`);
  }

  private publish(status: GateStatus): void {
    const text = JSON.stringify(status);
    if (this.statuses.get(status.topic) === text) return;
    this.statuses.set(status.topic, text);
    Promise.resolve(status)
      .then(this.listener)
      .catch((error: unknown) => {
        this.log.warn(`the gate's onStatus callback failed: ${messageOf(error)}`);
      });
  }
}
