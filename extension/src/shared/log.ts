// The activity log on disk. The background writes it, and the activity page reads it.

import { type DBSchema, openDB } from "idb";
import type { LogEntry } from "../generated/types.ts";

const MAX_AGE = 30 * 24 * 60 * 60 * 1000;
const MAX_ENTRIES = 5000;
const MAX_CHARACTERS = 10_000_000;

interface Schema extends DBSchema {
  /** An id starts with its time, so the keys are in order. */
  entries: { key: string; value: LogEntry };
}

let opening: ReturnType<typeof open> | undefined;

function open() {
  return openDB<Schema>("log", 1, {
    upgrade: (created) => created.createObjectStore("entries", { keyPath: "id" }),
  });
}

function database() {
  opening ??= open();
  return opening;
}

/** Also drops what is too old. */
export async function addToLog(entries: LogEntry[]): Promise<void> {
  const { store, done } = (await database()).transaction("entries", "readwrite");
  const tooOld = IDBKeyRange.upperBound(String(Date.now() - MAX_AGE));
  await Promise.all([...entries.map((entry) => store.put(entry)), store.delete(tooOld), done]);
}

/** Drops what is too old or too much, and returns the rest, the newest first. */
export async function trimLog(): Promise<LogEntry[]> {
  const { store, done } = (await database()).transaction("entries", "readwrite");
  const entries = (await store.getAll()).reverse();
  let size = 0;
  const end = entries.findIndex((entry, index) => {
    size += JSON.stringify(entry).length;
    return index >= MAX_ENTRIES || size > MAX_CHARACTERS || entry.at < Date.now() - MAX_AGE;
  });
  const [newestDropped] = end < 0 ? [] : entries.splice(end);
  await Promise.all([
    newestDropped && store.delete(IDBKeyRange.upperBound(newestDropped.id)),
    done,
  ]);
  return entries;
}

export async function clearLog(): Promise<void> {
  await (await database()).clear("entries");
}

/** As in the terminal, nothing that could drive or fool a viewer stands unescaped. */
export function jsonLine(entry: LogEntry): string {
  const spell = (text: string) =>
    text
      .split("")
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
      .join("");
  return `${JSON.stringify(entry).replace(/[\p{Cc}\p{Cf}\u2028\u2029]/gu, spell)}\n`;
}
