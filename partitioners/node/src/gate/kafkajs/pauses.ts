// The program's own pauses. kafkajs has one flag for a partition, and the gate needs it too.

export type Selection = readonly { readonly topic: string; readonly partitions?: number[] }[];

export class Pauses {
  private readonly topics = new Map<string, { isAllPaused: boolean; exceptions: Set<number> }>();

  /** An entry with no partitions stands for the whole topic, even for those assigned later. */
  set(selection: Selection, isPaused: boolean): void {
    for (const { topic, partitions } of selection) {
      const state = this.topics.get(topic) ?? { isAllPaused: false, exceptions: new Set() };
      this.topics.set(topic, state);
      if (!partitions) {
        state.isAllPaused = isPaused;
        state.exceptions.clear();
      }
      for (const partition of partitions ?? []) {
        if (isPaused === state.isAllPaused) state.exceptions.delete(partition);
        else state.exceptions.add(partition);
      }
    }
  }

  has(topic: string, partition: number): boolean {
    const state = this.topics.get(topic);
    return state !== undefined && state.isAllPaused !== state.exceptions.has(partition);
  }
}
