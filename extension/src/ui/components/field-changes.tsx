// What an update did to each field.

import type { FieldChange, Step } from "../../generated/types.ts";
import { t, wasStopped } from "../text.ts";
import { Foreign } from "./quoted.tsx";

/** A field counts as changed only if its call went through. */
export function fateOf({ outcome }: Step, { comparison = "unknown" }: FieldChange) {
  if (outcome === "failed") return "failed";
  const isUnsent = wasStopped(outcome) || outcome === "waiting" || outcome === "retryAllowed";
  return isUnsent ? "unsent" : comparison;
}

function fateLine(step: Step, change: FieldChange): string {
  const fate = fateOf(step, change);
  if (fate === "failed" && (step.records?.length ?? 0) > 1) return t("change_partly");
  return t(fate === "unknown" && change.before !== null ? "change_unlike" : `change_${fate}`);
}

/** What search reads of them. */
export function textOfChanges(step: Step): string {
  const words = step.changes.flatMap((it) => [it.name, fateLine(step, it), it.before, it.after]);
  return [...words, ...(step.records ?? []).map(({ label }) => label)].join("\n");
}

export function FieldChanges({ step, changes }: { step: Step; changes: FieldChange[] }) {
  const value = (text: string) => (text ? <Foreign text={text} /> : <i>{t("change_blank")}</i>);
  return changes.map((change) => {
    const { name, before, after, comparison } = change;
    return (
      <p class="change">
        <code>
          <Foreign text={name} />
        </code>
        <span class={`chip ${fateOf(step, change)}`}>{fateLine(step, change)}</span>{" "}
        {before !== null && comparison !== "same" && (
          <>
            <del>{value(before)}</del> →{" "}
          </>
        )}
        {after !== null && (comparison === "same" ? value(after) : <ins>{value(after)}</ins>)}
      </p>
    );
  });
}
