// Shares the engine's one thread between tabs. Each tab's jobs keep their order, and no tab's quick
// job waits for more than one slow job of all the others.

/** In characters. */
const LARGE = 256 * 1024;
/** A tab whose last job took longer than this many milliseconds is taken to have another. */
const SLOW = 20;
/** What is left of the page's patience must do for one more slow job. */
const PATIENCE = 15_000;
/** Messages come in one at a time, between tasks. A pause in which none comes ends a burst. */
const PAUSE = 5;
const MAX_PAUSES = 50;

type Job = (isLate: boolean) => Promise<void>;

const pause = () => new Promise((resolve) => setTimeout(resolve, PAUSE));

export class Turns {
  /** By tab, whether the last job in its line was slow. */
  readonly #lines = new Map<number, Promise<boolean>>();
  #slowLane: Promise<unknown> = Promise.resolve();
  #taken = 0;

  async take(tab: number, size: number, job: Job): Promise<void> {
    this.#taken++;
    const queuedAt = Date.now();
    const run = async () => {
      const startedAt = Date.now();
      await job(startedAt - queuedAt > PATIENCE).catch(console.warn);
      return Date.now() - startedAt > SLOW;
    };
    const before = this.#lines.get(tab) ?? Promise.resolve(false);
    const turn = before.then((wasSlow) => (wasSlow || size > LARGE ? this.#slowly(run) : run()));
    this.#lines.set(tab, turn);
    // A flood comes message by message, so its line must outlast the pause between two.
    if (await turn) await pause();
    if (this.#lines.get(tab) === turn) this.#lines.delete(tab);
  }

  /** Before each job in this lane, the messages that have come meanwhile are taken in. */
  #slowly(run: () => Promise<boolean>): Promise<boolean> {
    const turn = this.#slowLane.then(async () => {
      for (let pauses = 0, taken = -1; taken !== this.#taken && pauses < MAX_PAUSES; pauses++) {
        taken = this.#taken;
        await pause();
      }
      return run();
    });
    this.#slowLane = turn;
    return turn;
  }
}
