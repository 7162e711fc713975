// The activity log: every call and finding, with search, filters and export.

import { useState } from "preact/hooks";
import type { LogEntry } from "../generated/types.ts";
import { clearLog, trimLog } from "../shared/log.ts";
import { useLive } from "./background.ts";
import { download } from "./components/controls.tsx";
import { Page } from "./components/page.tsx";
import { StepView } from "./components/step.tsx";
import { mount } from "./mount.ts";
import { explanation, outcomeLine, t } from "./text.ts";

const PAGE_SIZE = 100;
const STOPPED = ["stopped", "stoppedAgain", "unanswered", "abandoned", "refused", "declined"];

const FILTERS = {
  all: () => true,
  findings: ({ rules }: LogEntry) => rules.some(({ severity }) => severity !== "note"),
  stopped: ({ outcome }: LogEntry) => STOPPED.includes(outcome),
  writes: ({ changes, rules }: LogEntry) =>
    changes.length > 0 || rules.some(({ kind }) => kind === "write"),
  reads: ({ provenance }: LogEntry) => provenance !== null,
};

function searchable(entry: LogEntry): string {
  const { site, server, subject, hosts, changes, lines, rules } = entry;
  const said = rules.flatMap(({ rule }) => [rule, explanation(rule)]);
  return JSON.stringify([
    site,
    server,
    subject,
    hosts,
    changes,
    lines,
    said,
    outcomeLine(entry),
  ]).toLowerCase();
}

/** As in the terminal, nothing that could drive or fool a viewer stands unescaped. */
function jsonLine(entry: LogEntry): string {
  const spell = (text: string) =>
    text
      .split("")
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
      .join("");
  return `${JSON.stringify(entry).replace(/[\p{Cc}\p{Cf}\u2028\u2029]/gu, spell)}\n`;
}

function ActivityPage() {
  const entries = useLive(trimLog);
  const [search, setSearch] = useState("");
  const [filter, setFilter] = useState<keyof typeof FILTERS>("all");
  const [limit, setLimit] = useState(PAGE_SIZE);
  const [isClearing, setClearing] = useState(false);
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const shown = (entries ?? []).filter(
    (entry) => FILTERS[filter](entry) && words.every((word) => searchable(entry).includes(word)),
  );
  return (
    <Page title={t("nav_activity")}>
      <p class="muted">{t("activity_detail")}</p>
      <div class="actions">
        <input
          type="search"
          id="search"
          aria-label={t("activity_search")}
          placeholder={t("activity_search")}
          onInput={({ currentTarget }) => setSearch(currentTarget.value)}
        />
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
        <button
          type="button"
          id="clear"
          disabled={!entries?.length}
          onBlur={() => setClearing(false)}
          onClick={() =>
            isClearing ? clearLog().then(() => location.reload()) : setClearing(true)
          }
        >
          {t(isClearing ? "activity_clear_sure" : "activity_clear")}
        </button>
      </div>
      <p role="status" class="muted" id="count">
        {entries &&
          t(
            entries.length === 0 ? "activity_empty" : "activity_count",
            shown.length,
            entries.length,
          )}
      </p>
      <ol class="steps">
        {shown.slice(0, limit).map((entry) => (
          <StepView key={entry.id} step={entry} site={entry.site} />
        ))}
      </ol>
      {shown.length > limit && (
        <button type="button" onClick={() => setLimit(limit + PAGE_SIZE)}>
          {t("activity_more")}
        </button>
      )}
    </Page>
  );
}

mount(<ActivityPage />, t("nav_activity"));
