/** Gathers a burst of things, so that they are written once and after the verdicts have gone out. */
export class Batch<Item> {
  readonly #items = new Map<string, Item>();
  readonly #delay: number;
  readonly #flush: (items: Item[]) => Promise<unknown>;

  constructor(delay: number, flush: (items: Item[]) => Promise<unknown>) {
    this.#delay = delay;
    this.#flush = flush;
  }

  /** Replaces any item that waits under the same key. */
  add(key: string, item: Item): void {
    if (this.#items.size === 0) setTimeout(() => void this.flush(), this.#delay);
    this.#items.set(key, item);
  }

  async flush(): Promise<void> {
    if (this.#items.size > 0) await this.#flush(this.take());
  }

  take(): Item[] {
    const items = [...this.#items.values()];
    this.#items.clear();
    return items;
  }
}
