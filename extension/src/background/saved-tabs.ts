// Keeps what the engine knows of each tab, for the engine that comes after it. That is private
// data, so it goes to session storage, which never touches the disk. A tab is stored in parts, of
// which only the changed ones are written, and is read back when its site is first needed.

import type { Engine } from "../generated/engine.js";
import type { Effect, TabKey } from "../generated/types.ts";

const PREFIX = "place:";
/** It cannot be opened, which makes the next engine say so and assume the worst. */
const LOST = { version: "" };

/** The tab or the site that a call concerns. Without one it concerns all, and `{}` is none. */
export type About = Partial<TabKey>;

/** By name, the JSON of each part. */
type Parts = Record<string, string>;

const nameOf = ({ tab, site, incognito }: TabKey) => JSON.stringify({ tab, site, incognito });
const keyOf = (tab: string, part: string) => `${PREFIX}${tab}:${part}`;
const tabOf = (key: string) => key.slice(PREFIX.length, key.lastIndexOf(":"));

export class SavedTabs {
  /** The tabs that this engine has yet to be given, each with the keys of its parts. */
  #waiting = storedKeys().then((keys) => Map.groupBy(keys, tabOf));
  /** The tabs whose stored parts are just those that this engine last gave or got. */
  readonly #inStep = new Set<string>();
  #saving: Promise<unknown> = Promise.resolve();

  /** Tabs of one site share their chats, so all come back together. */
  async restore(engine: Engine, about?: About): Promise<Effect[]> {
    const waiting = await this.#waiting;
    const tabKeys = [...waiting.keys()].map((tab): TabKey => JSON.parse(tab));
    const sites = [
      about?.site,
      ...tabKeys.filter(({ tab }) => tab === about?.tab).map(({ site }) => site),
    ];
    const due = [...waiting].filter((_, at) => !about || sites.includes(tabKeys[at]?.site));
    if (due.length === 0) return [];
    const stored = await chrome.storage.session.get(due.flatMap(([, keys]) => keys));
    return due.flatMap(([tab, keys]) => {
      waiting.delete(tab);
      const members = keys.map((key) => `"${key.slice(keyOf(tab, "").length)}":${stored[key]}`);
      try {
        const effects = engine.restoreSession(JSON.parse(tab), `{${members.sort(versionFirst)}}`);
        this.#inStep.add(tab);
        return effects;
      } catch {
        return engine.reportLostSession(JSON.parse(tab));
      }
    });
  }

  /** One save at a time, since each builds on the last. */
  save(engine: Engine, tabKey: TabKey): Promise<unknown> {
    const tab = nameOf(tabKey);
    return this.#inTurn(async () => {
      let parts: Parts | undefined;
      try {
        parts = engine.saveSession(tabKey, this.#inStep.delete(tab));
      } catch {
        // The engine was lost while this waited for its turn.
        return this.#lose(tab);
      }
      if (!parts) return remove(tab);
      if (await this.#put(tab, parts)) this.#inStep.add(tab);
    });
  }

  /** For an engine that is lost, with what these tabs read last. */
  abandon(tabKeys: TabKey[]): Promise<unknown> {
    return this.#inTurn(() => Promise.all(tabKeys.map((tabKey) => this.#lose(nameOf(tabKey)))));
  }

  #inTurn(job: () => Promise<unknown>): Promise<unknown> {
    this.#saving = this.#saving.then(job).catch(console.warn);
    return this.#saving;
  }

  /**
   * Where there is no room, the largest tab gives way. A stale or a missing one would make the next
   * engine overlook what was read. Says whether that was another.
   */
  async #put(tab: string, parts: Parts): Promise<boolean> {
    try {
      await chrome.storage.session.set(entries(tab, parts));
      return true;
    } catch {
      const largest = largestTab({
        ...(await chrome.storage.session.get()),
        ...entries(tab, parts),
      });
      await this.#lose(largest);
      return largest !== tab && this.#put(tab, parts);
    }
  }

  async #lose(tab: string): Promise<void> {
    this.#inStep.delete(tab);
    // The mark comes first, so that the tab is never missing.
    await chrome.storage.session.set(entries(tab, LOST)).catch(() => {});
    await remove(tab, keyOf(tab, "version"));
    await chrome.storage.session.set(entries(tab, LOST));
  }
}

function entries(tab: string, parts: Parts): Parts {
  return Object.fromEntries(Object.entries(parts).map(([name, json]) => [keyOf(tab, name), json]));
}

/** The engine need not read a text twice that opens with its version. */
function versionFirst(a: string, b: string): number {
  return Number(b.startsWith('"version"')) - Number(a.startsWith('"version"'));
}

async function storedKeys(): Promise<string[]> {
  const { session } = chrome.storage;
  // Firefox has it from 143.
  const keys = await (session.getKeys?.() ?? session.get().then(Object.keys));
  return keys.filter((key) => key.startsWith(PREFIX));
}

async function remove(tab: string, spared?: string): Promise<void> {
  const keys = (await storedKeys()).filter((key) => tabOf(key) === tab && key !== spared);
  await chrome.storage.session.remove(keys);
}

function largestTab(stored: Record<string, unknown>): string {
  const sizes = new Map<string, number>();
  for (const [key, json] of Object.entries(stored)) {
    if (key.startsWith(PREFIX))
      sizes.set(tabOf(key), (sizes.get(tabOf(key)) ?? 0) + String(json).length);
  }
  return [...sizes].reduce((a, b) => (b[1] > a[1] ? b : a))[0];
}
