// Reads the state topic so that a fenced broker cannot mislead the gate. docs/gates.md has the
// four steps, under "Writing a gate".

import {
  messageOf,
  nameOf,
  type Address,
  type Brokers,
  type Leader,
  type LogSide,
  type View,
} from "./brokers";
import { History } from "./history";

const BROKERS_PER_READ = 3;
const WAITING_TURN_MILLISECONDS = 20_000;
const QUIET_TURN_MILLISECONDS = 300_000;
const MIN_BACKOFF_MILLISECONDS = 250;
const MAX_BACKOFF_MILLISECONDS = 5000;

/** Partition counts by topic. */
export type Counts = ReadonlyMap<string, number>;

export class StateTopic {
  /** This is the latest metadata, even if the state could not be read after it. */
  view: View | undefined;
  /** It says why a topic's `countOf` is too low. */
  failure = "";
  private histories = new Map<string, History>();
  private trustedView: View | undefined;
  private start = 0n;
  private end = 0n;
  /** The first is the broker to ask. One that has had its turn goes to the back. */
  private queue: Address[] = [];
  private turnStart = performance.now();
  private backoff = 0;
  private retryAt = 0;

  constructor(
    readonly name: string,
    private readonly brokers: Brokers,
  ) {}

  historyOf(topic: string): History {
    return this.histories.get(topic) ?? new History();
  }

  /** The topic's history has every growth up to this partition count. */
  countOf(topic: string): number {
    return countIn(this.trustedView, topic);
  }

  /** Lets the next read ask the brokers, even if the last one has only just failed. */
  endBackoff(): void {
    this.backoff = this.retryAt = 0;
  }

  /** Tries to make the state at least as new as the needed counts. It never rejects. */
  async read(needed: Counts, isWaiting: boolean): Promise<void> {
    if (performance.now() < this.retryAt) return;
    this.updateQueue();
    // A broker that has been fenced would never show the seal, so none is asked for long.
    const turn = isWaiting ? WAITING_TURN_MILLISECONDS : QUIET_TURN_MILLISECONDS;
    if (performance.now() - this.turnStart > turn) {
      this.endTurn();
      void this.brokers.disconnect();
    }
    if (await this.readFromAny(needed)) {
      this.endBackoff();
      return;
    }
    const doubled = Math.max(2 * this.backoff, MIN_BACKOFF_MILLISECONDS);
    this.backoff = Math.min(doubled, MAX_BACKOFF_MILLISECONDS);
    this.retryAt = performance.now() + this.backoff;
  }

  private async readFromAny(needed: Counts): Promise<boolean> {
    const leaderFailures = new Map<string, unknown>();
    this.trustedView = undefined;
    this.failure = "the consumer knows no broker";
    for (const broker of this.queue.slice(0, BROKERS_PER_READ)) {
      try {
        const view = await this.brokers.describe(broker, [...needed.keys(), this.name]);
        this.view = view;
        await this.catchUpOnce(this.leaderIn(view), leaderFailures);
        // Even a view that lacks some partitions serves the topics that it lists in full.
        if (coveredIn(view, needed) >= coveredIn(this.trustedView, needed)) this.trustedView = view;
        if (coveredIn(view, needed) === needed.size) return true;
        this.failure = "the brokers that the gate asked do not list the assigned partitions";
      } catch (error) {
        this.failure = messageOf(error);
      }
      this.endTurn();
    }
    return false;
  }

  /** Returns undefined if the state topic does not exist. */
  private leaderIn(view: View): Leader | undefined {
    const topic = view.topics.get(this.name);
    if (!topic || topic.error) throw new Error(topic?.error ?? "the broker did not describe it");
    const leader = topic.leaders.get(0);
    if (!leader && topic.leaders.size > 0) throw new Error(`${this.name} has no leader`);
    return leader;
  }

  /** Several brokers may name a leader that does not answer, and one timeout is enough. */
  private async catchUpOnce(
    leader: Leader | undefined,
    failures: Map<string, unknown>,
  ): Promise<void> {
    const key = JSON.stringify(leader ?? null);
    if (failures.has(key)) throw failures.get(key);
    try {
      await this.catchUp(leader);
    } catch (error) {
      failures.set(key, error);
      throw error;
    }
  }

  private async catchUp(leader: Leader | undefined): Promise<void> {
    const end = leader ? await this.offsetAt(leader, "end") : 0n;
    if (end === this.end) return;
    // Neither an out-of-date broker nor a deletion of records may open a gate.
    if (!leader || end < this.end) throw this.lostRecords();
    const start = await this.offsetAt(leader, "start");
    if (this.end > 0n && start > this.start) throw this.lostRecords();
    this.histories = await this.readHistories(leader, start, end);
    this.start = start;
    this.end = end;
  }

  private async readHistories(
    leader: Leader,
    start: bigint,
    end: bigint,
  ): Promise<Map<string, History>> {
    const histories = new Map<string, History>();
    for (let position = start; position < end;) {
      const fetched = await this.brokers.fetch(leader, this.name, position);
      const records = fetched.filter(({ offset }) => offset >= position);
      if (records.length === 0) {
        throw new Error(`its leader gave no record at offset ${String(position)}`);
      }
      for (const { offset, key, value } of records) {
        if (offset >= end) return histories;
        position = offset + 1n;
        if (!key || !value) continue;
        const history = histories.get(key) ?? new History();
        history.apply(offset, value);
        histories.set(key, history);
      }
    }
    return histories;
  }

  private async offsetAt({ address, epoch }: Leader, side: LogSide): Promise<bigint> {
    const answers = await this.brokers.listOffsets(address, this.name, new Map([[0, epoch]]), side);
    const answer = answers.get(0) ?? new Error("its leader gave no offset");
    if (answer instanceof Error) throw answer;
    return answer;
  }

  private lostRecords(): Error {
    return new Error(`${this.name} has lost records that were read from it earlier`);
  }

  private updateQueue(): void {
    const listed = [...this.brokers.addresses(), ...(this.view?.brokers ?? [])];
    const unqueued = new Map(listed.map((each) => [nameOf(each), each]));
    this.queue = this.queue.filter((each) => unqueued.delete(nameOf(each)));
    // A random order spreads the members of a group over the brokers.
    const first = Math.min(this.queue.length, 1);
    for (const address of unqueued.values()) {
      const at = first + Math.floor(Math.random() * (this.queue.length - first + 1));
      this.queue.splice(at, 0, address);
    }
  }

  private endTurn(): void {
    this.queue.push(...this.queue.splice(0, 1));
    this.turnStart = performance.now();
  }
}

export function countIn(view: View | undefined, topic: string): number {
  return view?.topics.get(topic)?.leaders.size ?? 0;
}

function coveredIn(view: View | undefined, needed: Counts): number {
  return [...needed].filter(([topic, count]) => countIn(view, topic) >= count).length;
}
