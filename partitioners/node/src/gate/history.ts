// Parses a topic's records in the state topic, and applies them as docs/growth-protocol.md says.

import { BadText, cut } from "../text";

const PHASES = ["pending", "adding", "added", "sealed", "aborted", "released"] as const;

/** One partition increase, as its latest record describes it. */
export interface Growth {
  /** This is the record's offset in the state topic. */
  readonly offset: bigint;
  readonly phase: (typeof PHASES)[number];
  /** This is the old partition count, and so the number of the first new partition. */
  readonly from: number;
  readonly barrier: readonly bigint[];
  readonly topicId: string;
}

/** One topic's growths, built from its records up to the first that is not understood. */
export class History {
  /** They are in order of increasing `from`, and none is aborted. */
  growths: readonly Growth[] = [];
  /** It says which record is not understood, if there is one. */
  fault: string | undefined;
  private head: bigint | undefined;

  apply(offset: bigint, record: string): void {
    if (!record.startsWith("v=") || this.fault) return;
    try {
      const { follows, growth } = parseRecord(offset, record);
      // If two writers saw the same state, only the first writer's record counts.
      if (this.head === undefined || follows === this.head) this.accept(growth);
    } catch (error) {
      if (!(error instanceof BadText)) throw error;
      this.fault = `the record at offset ${String(offset)} ${error.message}`;
    }
  }

  private accept(growth: Growth): void {
    const { offset, phase, from } = growth;
    const earlier = this.growths.filter((each) => each.from < from);
    const growths = phase === "aborted" ? earlier : [...earlier, growth];
    this.growths = phase === "released" ? growths.map((each) => ({ ...each, phase })) : growths;
    this.head = offset;
  }
}

/** The topic was recreated if both ids are known, and they differ. */
export function isOfAnotherTopic(growth: Growth, topicId: string): boolean {
  return isKnownId(growth.topicId) && isKnownId(topicId) && growth.topicId !== topicId;
}

export function isKnownId(text: string): boolean {
  return /^[\w-]{22}$/.test(text) && /[^A]/.test(text);
}

function parseRecord(offset: bigint, record: string): { follows: bigint; growth: Growth } {
  // A Map keeps the last of two fields with one name, and the format wants the first.
  const fields = new Map(
    record
      .split(" ")
      .reverse()
      .map((field) => cut(field, "=")),
  );
  if (fields.get("v") !== "1") {
    throw new BadText("was written by a later version of keyway: upgrade keyway");
  }
  const phase = PHASES.find((each) => each === fields.get("phase"));
  const [from, to] = ["from", "to"].map((name) => Number(integerOf(fields.get(name), 32)));
  const listed = fields.get("barrier");
  const offsets = listed ? listed.replace(/,$/, "").split(",") : [];
  const barrier = offsets.map((each) => integerOf(each, 64));
  if (!phase || from < 1 || to <= from || (phase === "sealed" && barrier.length !== from)) {
    throw new BadText("is damaged");
  }
  const growth = { offset, phase, from, barrier, topicId: fields.get("id") ?? "" };
  return { follows: integerOf(fields.get("follows"), 64), growth };
}

function integerOf(text: string | undefined, bits: number): bigint {
  if (text && /^-?\d+$/.test(text)) {
    const value = BigInt(text);
    if (BigInt.asIntN(bits, value) === value) return value;
  }
  throw new BadText("is damaged");
}
