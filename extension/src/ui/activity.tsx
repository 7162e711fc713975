// The activity log: every call and finding, with search, filters and export.

import { useMemo, useState } from "preact/hooks";
import type { LogEntry } from "../generated/types.ts";
import { clearLog, jsonLine, trimLog } from "../shared/log.ts";
import { request, useLive } from "./background.ts";
import { ChangeLog } from "./components/change-log.tsx";
import { Confirmed } from "./components/confirmed.tsx";
import { download, Search, useFirst } from "./components/controls.tsx";
import { Page } from "./components/page.tsx";
import { StepView, textOfStep } from "./components/step.tsx";
import { mount } from "./mount.ts";
import { learnLabels, t, wasStopped } from "./text.ts";

const PAGE_SIZE = 100;

const FILTERS = {
  all: () => true,
  findings: ({ rules }: LogEntry) => rules.some(({ severity }) => severity !== "note"),
  stopped: ({ outcome }: LogEntry) => wasStopped(outcome),
  changes: ({ records, changes, rules }: LogEntry) =>
    records !== undefined || changes.length > 0 || rules.some(({ kind }) => kind === "write"),
  reads: ({ provenance }: LogEntry) => provenance !== null,
};

async function load(): Promise<LogEntry[]> {
  const waiting = await request("waitingEntries", {});
  const entries = await trimLog();
  learnLabels(await request("labels", { servers: [...new Set(entries.map((it) => it.server))] }));
  // The browser was closed over such a hold, and its page applied the default.
  const wasCutOff = ({ id, outcome }: LogEntry) => outcome === "waiting" && !waiting.includes(id);
  return entries.map((entry) => (wasCutOff(entry) ? { ...entry, outcome: "unanswered" } : entry));
}

const loadPreferences = () => request("preferences", {});

function ActivityPage() {
  const entries = useLive(load);
  const isLocked = useLive(loadPreferences)?.general.locked.includes("clearLog") ?? true;
  const [words, setWords] = useState<string[]>([]);
  const [filter, setFilter] = useState<keyof typeof FILTERS>("all");
  const isSearching = words.length > 0;
  const texts = useMemo(
    () => (isSearching ? entries?.map(textOfStep) : []),
    [entries, isSearching],
  );
  const shown = (entries ?? []).filter(
    (entry, at) => FILTERS[filter](entry) && words.every((word) => texts?.[at]?.includes(word)),
  );
  const [first, more] = useFirst(shown, PAGE_SIZE);
  return (
    <Page title={t("nav_activity")}>
      <p class="muted">{t("activity_detail")}</p>
      <div class="actions">
        <Search onSearch={setWords} />
        <select
          id="filter"
          aria-label={t("activity_filter")}
          onChange={({ currentTarget }) => setFilter(currentTarget.value as typeof filter)}
        >
          {(Object.keys(FILTERS) as (typeof filter)[]).map((name) => (
            <option value={name}>{t(`filter_${name}`)}</option>
          ))}
        </select>
        <button
          type="button"
          id="export"
          disabled={shown.length === 0}
          onClick={() => download("trifence-log.jsonl", shown.toReversed().map(jsonLine).join(""))}
        >
          {t("action_export")}
        </button>
        <Confirmed
          id="clear"
          disabled={isLocked || !entries?.length}
          question={t("activity_clear_sure", entries?.length ?? 0)}
          onConfirm={() => clearLog().then(() => location.reload())}
        >
          {t("activity_clear")}
        </Confirmed>
      </div>
      <p role="status" class="muted" id="count">
        {entries &&
          t(
            entries.length === 0 ? "activity_empty" : "activity_count",
            shown.length,
            entries.length,
          )}
      </p>
      {filter === "changes" ? (
        <ChangeLog entries={shown} />
      ) : (
        <>
          <ol class="steps">
            {first.map((entry) => (
              <StepView key={entry.id} step={entry} words={words} />
            ))}
          </ol>
          {more}
        </>
      )}
    </Page>
  );
}

mount(<ActivityPage />, t("nav_activity"));
