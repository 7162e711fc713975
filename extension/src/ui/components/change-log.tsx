// The log's updates, by chat and by record.

import type { FieldChange, LogEntry } from "../../generated/types.ts";
import {
  clock,
  connector,
  number,
  outcomeLine,
  siteName,
  stepTitle,
  t,
  wasStopped,
} from "../text.ts";
import { useFirst } from "./controls.tsx";
import { FieldChanges, fateOf } from "./field-changes.tsx";
import { Name } from "./quoted.tsx";

const FIRST_CHATS = 20;
const FIRST_RECORDS = 50;

/** The part of an entry that is about one record. */
interface Edit {
  entry: LogEntry;
  /** Missing in the entries of release 0.1.0. */
  record: string | undefined;
  label: string | null;
  changes: FieldChange[];
}

function editsOf(entry: LogEntry): Edit[] {
  const { records, changes } = entry;
  if (!records) return [{ entry, record: undefined, label: null, changes }];
  return records.map(({ id, label }, at) => {
    return { entry, record: id, label, changes: changes.filter((it) => it.record === at) };
  });
}

/** `entries` come the newest first, and so do the chats. Within one, the story runs forwards. */
export function ChangeLog({ entries }: { entries: LogEntry[] }) {
  const chats = Map.groupBy(entries, ({ site, chat }) => `${site} ${chat}`);
  const [shown, more] = useFirst([...chats], FIRST_CHATS);
  const lacksValues = entries.some(({ changes }) => changes.some(({ after }) => after === null));
  return (
    <>
      {lacksValues && <p class="muted">{t("changes_without_values")}</p>}
      {shown.map(([key, chat]) => (
        <Chat key={key} entries={chat.toReversed()} />
      ))}
      {more}
    </>
  );
}

function Chat({ entries }: { entries: LogEntry[] }) {
  const records = Map.groupBy(entries.flatMap(editsOf), (it) => it.record ?? it.entry.id);
  const [shown, more] = useFirst([...records.values()], FIRST_RECORDS);
  const fates = entries.flatMap((entry) => entry.changes.map((it) => fateOf(entry, it)));
  const count = (fate: string) => number(fates.filter((it) => it === fate).length);
  const lost = entries.filter(({ outcome }) => outcome === "failed" || wasStopped(outcome)).length;
  const { site = "", at = 0, chat } = entries[0] ?? {};
  return (
    <section class="chat">
      <h2>
        <Name text={t(chat ? "changes_chat" : "changes_site", siteName(site), clock.format(at))} />
      </h2>
      <p class="muted">
        {t("changes_count", count("changed"), count("same"), count("unknown"), number(lost))}
      </p>
      {shown.map((edits, index) => (
        <ChangedRecord edits={edits} ordinal={index + 1} />
      ))}
      {more}
    </section>
  );
}

function ChangedRecord({ edits, ordinal }: { edits: Edit[]; ordinal: number }) {
  const label = edits.find((it) => it.label)?.label ?? t("changes_record", ordinal);
  return (
    <article class="record">
      <h3>
        <Name text={label} />
      </h3>
      <small>
        <Name text={connector(edits[0]?.entry.server ?? "")} />
      </small>
      <ol class="steps">
        {edits.map(({ entry, changes }) => (
          <li class={`step ${entry.rules[0]?.severity ?? ""}`}>
            <time dateTime={new Date(entry.at).toISOString()}>{clock.format(entry.at)}</time>
            <p>
              <Name text={`${stepTitle(entry)} · ${outcomeLine(entry)}`} />
            </p>
            {changes.length === 0 && <p class="muted">{t("changes_none")}</p>}
            <FieldChanges step={entry} changes={changes} />
            {entry.unlisted && <p class="muted">{t("changes_unlisted", entry.unlisted)}</p>}
          </li>
        ))}
      </ol>
    </article>
  );
}
