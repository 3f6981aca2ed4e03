// The `hold` option, which keeps a producer on the old partition count until a set time.

import { BadText, cut, MAX_COUNT, numberIn } from "./text";

const TIME =
  /^\d{4}-\d\d-\d\dT([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d{1,9})?)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$/;

export class Hold {
  private readonly count: number;
  private readonly endMilliseconds: number;
  private readonly releasedTopics = new Set<string>();

  constructor(text: string) {
    const [countText, timeText] = cut(text, "@");
    const count = numberIn(countText, 1, MAX_COUNT);
    if (count === undefined || timeText === undefined) {
      throw new BadText(
        `write COUNT@TIME, as in 12@2027-01-15T03:00:00Z, with a count from 1 to ${MAX_COUNT}`,
      );
    }
    this.count = count;
    this.endMilliseconds = parseTime(timeText);
  }

  /** Returns the count to use now. A hold that has ended stays so, even if the clock is set back. */
  apply(topic: string, count: number): number {
    if (this.releasedTopics.size === 0 && Date.now() < this.endMilliseconds) {
      return Math.min(count, this.count);
    }
    if (!this.releasedTopics.has(topic)) this.release(topic, count);
    return count;
  }

  private release(topic: string, count: number): void {
    this.releasedTopics.add(topic);
    if (count > this.count) return;
    process.emitWarning(
      `topic ${topic}: the hold has ended, but this producer sees no new partitions, so it keeps ` +
        "using the old partition count. If the growth was cancelled, remove the hold",
      "KeywayWarning",
    );
  }
}

function parseTime(text: string): number {
  const day = text.slice(0, 10);
  // Date takes the 30th of February for a day in March, so the day must survive a round trip.
  const isRealDay = new Date(day).getUTCDate() === Number(day.slice(-2));
  if (!TIME.test(text) || !isRealDay) {
    throw new BadText(
      "give a time with its zone, as in 2027-01-15T03:00:00Z or 2027-01-15T04:00:00+01:00",
    );
  }
  return Date.parse(text);
}
