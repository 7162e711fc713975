// Writes the log. Measuring it means reading all of it, so that is done seldom, and not at each start.

import type { LogEntry } from "../generated/types.ts";
import { addToLog, trimLog } from "../shared/log.ts";

const ENTRIES_BETWEEN_TRIMS = 500;

export async function writeLog(entries: LogEntry[]): Promise<void> {
  await addToLog(entries);
  const { session } = chrome.storage;
  const stored = await session.get<{ entriesUntilTrim?: number }>("entriesUntilTrim");
  const left = Number(stored.entriesUntilTrim) - entries.length;
  const isDue = !(left >= 0);
  if (isDue) await trimLog();
  // Without room for the count, the next write trims too.
  await session
    .set({ entriesUntilTrim: isDue ? ENTRIES_BETWEEN_TRIMS : left })
    .catch(() => session.remove("entriesUntilTrim"));
}
