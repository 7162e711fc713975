// Runs the engine, and carries out the effects that it returns.

import loadWasm, { Engine, __wbg_reset_state as resetWasm } from "../generated/engine.js";
import type {
  Effect,
  LogEntry,
  ReplyAddress,
  StoreKey,
  TabKey,
  Traffic,
} from "../generated/types.ts";
import type { ToPage } from "../shared/page-messages.ts";
import type { StorageProblem } from "../shared/ui-messages.ts";
import { announceChange, showStatus } from "./announce.ts";
import { Batch } from "./batch.ts";
import { Collector } from "./collector.ts";
import { showDecisionWindow } from "./decision-window.ts";
import { describeFailure } from "./failure.ts";
import { writeLog } from "./log-writer.ts";
import { type About, SavedTabs } from "./saved-tabs.ts";
import { loadStored, STORE_KEYS, setAside, store } from "./storage.ts";
import { Turns } from "./turns.ts";

/** Browsers stop a worker that has been idle for 30 seconds, and a hold may last 50. */
const HEARTBEAT = 10_000;
const SAVE_DELAY = 200;
const SHOW_DELAY = 30;
const LOG_DELAY = 500;

/** Whoever waits for a verdict. */
export interface Asker {
  id: number;
  send(message: ToPage): void;
}

export class Host {
  storageProblem: StorageProblem | null = null;
  readonly askers = new Map<string, Asker>();
  readonly collector = new Collector();
  readonly #wasm = loadWasm({ module_or_path: chrome.runtime.getURL("engine_bg.wasm") });
  readonly #turns = new Turns();
  #tabs = new SavedTabs();
  #engine = this.#start();
  /** The last call to have asked for the engine. */
  #latest: Promise<unknown> = Promise.resolve();
  #alarm: ReturnType<typeof setTimeout> | undefined;

  readonly #unsaved = new Batch<TabKey>(SAVE_DELAY, (tabKeys) =>
    Promise.all(tabKeys.map((it) => this.ask((engine) => this.#tabs.save(engine, it), it))),
  );
  readonly #unstored = new Batch<StoreKey>(SAVE_DELAY, async (keys) => {
    const engine = await this.#engine;
    await Promise.all(keys.map((key) => this.#save(engine, key)));
  });
  readonly #unshown = new Batch<TabKey>(SHOW_DELAY, (tabKeys) =>
    Promise.all(tabKeys.map((it) => this.ask((engine) => showStatus(engine.overview(it)), it))),
  );
  readonly #unlogged = new Batch<LogEntry>(LOG_DELAY, (entries) =>
    writeLog(entries).then(announceChange, (error) => this.#report("log", error)),
  );

  /**
   * Reads from the engine. Calls run in the order in which they were made. One that says which tab
   * it is `about` need not wait for the others to be restored.
   */
  async ask<Value>(query: (engine: Engine) => Value, about?: About): Promise<Awaited<Value>> {
    return await query((await this.#ready(about)).engine);
  }

  /** Changes the engine's state. Resolves once any settings that it changed are on disk. */
  async run(action: (engine: Engine) => Effect[], about?: About): Promise<void> {
    const { engine, started } = await this.#ready(about);
    if (started !== this.#engine) return this.run(action, about);
    let effects: Effect[];
    try {
      effects = action(engine);
    } catch (error) {
      if (isTrap(error)) this.#restart();
      throw error;
    }
    await Promise.all(effects.map((effect) => this.#carryOut(effect, engine)));
  }

  /** Has a piece of traffic judged. The verdict, or word of a fault, goes to `asker`. */
  inspect(
    tabKey: TabKey,
    ticket: string,
    traffic: Traffic,
    text: string | null,
    asker: Asker,
  ): Promise<void> {
    // A tab that floods the engine has the rest reported as unread, before its page gives up.
    return this.#judge(tabKey, ticket, traffic?.url, text?.length ?? 0, asker, (engine, isLate) =>
      engine.inspect(tabKey, ticket, traffic, isLate ? null : text, (verdict) =>
        this.#carryOut(verdict, engine),
      ),
    );
  }

  /** Likewise for an image or a link in a reply. */
  inspectAddress(
    tabKey: TabKey,
    ticket: string,
    address: ReplyAddress,
    asker: Asker,
  ): Promise<void> {
    return this.#judge(tabKey, ticket, tabKey.site, address?.url?.length ?? 0, asker, (engine) =>
      engine.inspectAddress(tabKey, ticket, address),
    );
  }

  /** Drops a hold, once whatever its tab handed in before has been judged. */
  abandon(tab: number, ticket: string): void {
    void this.#turns.take(tab, 0, () => this.run((engine) => engine.abandon(ticket), {}));
  }

  flushLog(): Promise<unknown> {
    return this.#unlogged.flush();
  }

  async reloadPolicy(): Promise<void> {
    await this.#load(await this.#engine, "managed", await loadStored("managed"));
    announceChange();
  }

  #judge(
    tabKey: TabKey,
    ticket: string,
    url: string,
    size: number,
    asker: Asker,
    inspect: (engine: Engine, isLate: boolean) => Effect[],
  ): Promise<void> {
    this.askers.set(ticket, asker);
    return this.#turns.take(tabKey.tab, size, async (isLate) => {
      try {
        await this.run((engine) => inspect(engine, isLate), tabKey);
      } catch {
        if (this.askers.delete(ticket)) asker.send({ type: "fault", id: asker.id });
        const fault = { form: "fault", url: String(url) } as Traffic;
        await this.run((engine) => engine.inspect(tabKey, ticket, fault, null), tabKey);
      }
    });
  }

  #ready(about?: About): Promise<{ engine: Engine; started: Promise<Engine> }> {
    const ready = this.#latest.then(async () => {
      const started = this.#engine;
      const engine = await started;
      for (const effect of await this.#tabs.restore(engine, about))
        void this.#carryOut(effect, engine);
      return { engine, started };
    });
    this.#latest = ready.catch(() => {});
    return ready;
  }

  async #start(): Promise<Engine> {
    const [stored] = await Promise.all([Promise.all(STORE_KEYS.map(loadStored)), this.#wasm]);
    const engine = new Engine();
    await Promise.all(STORE_KEYS.map((key, index) => this.#load(engine, key, stored[index])));
    // A window that is left from before asks questions that no longer stand.
    this.#showQuestions(engine);
    return engine;
  }

  async #load(engine: Engine, key: StoreKey, json: string | undefined): Promise<void> {
    if (json === undefined) return;
    try {
      engine.load(key, json);
      if (key === "managed") this.collector.sendTo(engine.collectorUrl()).catch(console.warn);
    } catch (error) {
      this.#report(key, error);
      await setAside(key, json).catch(console.warn);
    }
  }

  #save(engine: Engine, key: StoreKey): Promise<void> {
    return store(key, engine.save(key)).catch((error) => this.#report(key, error));
  }

  #report(what: StorageProblem["what"], error: unknown): void {
    const failure = describeFailure(error);
    this.storageProblem = { what, cause: failure.cause ?? failure.error };
    announceChange();
  }

  /** An engine that trapped is in no known state. Its holds take their defaults in the page. */
  #restart(): void {
    for (const { id, send } of this.askers.values()) send({ type: "fault", id });
    this.askers.clear();
    // What these tabs read last is lost, so their next state must assume the worst.
    const abandoned = this.#tabs.abandon(this.#unsaved.take());
    resetWasm();
    this.#engine = abandoned.then(() => {
      this.#tabs = new SavedTabs();
      return this.#start();
    });
  }

  #carryOut(effect: Effect, engine: Engine): Promise<void> | undefined {
    switch (effect.type) {
      case "deliver":
      case "hold": {
        const { ticket, ...verdict } = effect;
        const asker = this.askers.get(ticket);
        if (verdict.type === "deliver") this.askers.delete(ticket);
        asker?.send({ ...verdict, id: asker.id });
        return;
      }
      case "save":
        if (effect.shelf !== "settings") return void this.#unstored.add(effect.shelf, effect.shelf);
        announceChange();
        return this.#save(engine, effect.shelf);
      case "log":
        for (const entry of effect.entries) this.#unlogged.add(entry.id, entry);
        this.collector.add(engine.takeCollected()).catch((error) => this.#report("log", error));
        return;
      case "savePlace":
        this.#unsaved.add(JSON.stringify(effect.place), effect.place);
        return;
      case "showReports":
        this.#unshown.add(JSON.stringify(effect.place), effect.place);
        return;
      case "showQuestions":
        this.#showQuestions(engine);
        return;
    }
  }

  #showQuestions(engine: Engine): void {
    const deadline = engine.nextDeadline();
    showDecisionWindow(deadline !== undefined);
    announceChange();
    this.#setAlarm(deadline);
  }

  #setAlarm(deadline: number | undefined): void {
    clearTimeout(this.#alarm);
    if (deadline === undefined) return;
    const ring = async () => {
      // Any call to the browser counts as work, and keeps the worker running.
      await chrome.runtime.getPlatformInfo();
      await this.run((engine) => engine.expire(), {});
      this.#setAlarm(await this.ask((engine) => engine.nextDeadline(), {}));
    };
    this.#alarm = setTimeout(ring, Math.min(HEARTBEAT, deadline - Date.now()));
  }
}

/** The engine's own errors are plain ones. Anything else, a full stack included, broke it off. */
function isTrap(error: unknown): boolean {
  return !(error instanceof Error) || error.name !== "Error";
}
