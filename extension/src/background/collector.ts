// Sends the log's entries to the collector that an administrator has named. They wait on disk, apart
// from the user's own log, until the collector has taken them.

import { type DBSchema, deleteDB, type IDBPDatabase, openDB } from "idb";
import type { LogEntry } from "../generated/types.ts";
import { jsonLine } from "../shared/log.ts";

export const COLLECTOR_ALARM = "collector";
const OUTBOX = "outbox";
const BATCH_SIZE = 200;
const MAX_WAITING = 10_000;
const TIMEOUT = 20_000;
/** A burst of calls goes in one request. Each failure doubles the wait. */
const FIRST_WAIT = 3000;
const MAX_WAIT = 15 * 60_000;

interface Schema extends DBSchema {
  lines: { key: number; value: string };
}

export class Collector {
  #url: string | undefined;
  #outbox: Promise<IDBPDatabase<Schema>> | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #isSending = false;

  /** Without a collector, whatever waited for one is dropped. */
  async sendTo(url: string | undefined): Promise<void> {
    const isNew = url !== this.#url;
    this.#url = url;
    if (url) return isNew ? this.#schedule() : undefined;
    const outbox = this.#outbox;
    this.#outbox = undefined;
    (await outbox)?.close();
    await Promise.all([deleteDB(OUTBOX), chrome.alarms.clear(COLLECTOR_ALARM)]);
  }

  async add(entries: LogEntry[]): Promise<void> {
    if (!this.#url || entries.length === 0) return;
    const { store, done } = (await this.#open()).transaction("lines", "readwrite");
    const keys = await Promise.all(entries.map((entry) => store.add(jsonLine(entry))));
    const tooOld = IDBKeyRange.upperBound(Math.max(...keys) - MAX_WAITING);
    await Promise.all([store.delete(tooOld), done]);
    await this.#schedule();
  }

  async flush(): Promise<void> {
    if (this.#isSending) return;
    this.#isSending = true;
    const isDone = await this.#sendAll().catch(() => false);
    this.#isSending = false;
    // Session storage outlives a worker that the browser stops between two tries.
    const wait = isDone ? FIRST_WAIT : Math.min((await this.#wait()) * 2, MAX_WAIT);
    await chrome.storage.session.set({ collectorWait: wait });
    clearTimeout(this.#timer);
    this.#timer = undefined;
    await chrome.alarms.clear(COLLECTOR_ALARM);
    if (this.#url && (await (await this.#open()).count("lines")) > 0) await this.#schedule();
  }

  async #sendAll(): Promise<boolean> {
    while (this.#url) {
      const { store } = (await this.#open()).transaction("lines");
      const [keys, lines] = await Promise.all([
        store.getAllKeys(null, BATCH_SIZE),
        store.getAll(null, BATCH_SIZE),
      ]);
      if (lines.length === 0) break;
      const { ok } = await fetch(this.#url, {
        method: "POST",
        headers: { "content-type": "application/x-ndjson" },
        body: lines.join(""),
        credentials: "omit",
        redirect: "error",
        signal: AbortSignal.timeout(TIMEOUT),
      });
      if (!ok) return false;
      await (await this.#open()).delete("lines", IDBKeyRange.upperBound(keys.at(-1)));
    }
    return true;
  }

  /** A timer dies with its worker, and an alarm may be half a minute late. */
  async #schedule(): Promise<void> {
    const [alarm, wait] = await Promise.all([chrome.alarms.get(COLLECTOR_ALARM), this.#wait()]);
    const when = alarm?.scheduledTime ?? Date.now() + wait;
    this.#timer ??= setTimeout(() => void this.flush(), when - Date.now());
    if (!alarm) await chrome.alarms.create(COLLECTOR_ALARM, { when });
  }

  async #wait(): Promise<number> {
    const stored = await chrome.storage.session.get<{ collectorWait?: number }>("collectorWait");
    return stored.collectorWait ?? FIRST_WAIT;
  }

  #open(): Promise<IDBPDatabase<Schema>> {
    this.#outbox ??= openDB<Schema>(OUTBOX, 1, {
      upgrade: (created) => created.createObjectStore("lines", { autoIncrement: true }),
    });
    return this.#outbox;
  }
}
