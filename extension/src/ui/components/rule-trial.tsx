// A rule that is being written, as a sentence and with the logged calls that it would have matched.

import { useEffect, useState } from "preact/hooks";
import type { CallRule, LogEntry } from "../../generated/types.ts";
import { trimLog } from "../../shared/log.ts";
import { request } from "../background.ts";
import { sentence } from "../sentence.ts";
import { learnLabels, number, t } from "../text.ts";
import { useFirst } from "./controls.tsx";
import { Foreign, Name } from "./quoted.tsx";
import { StepView } from "./step.tsx";

const FIRST_MATCHES = 3;
/** In milliseconds: a pause in typing. */
const PREVIEW_DELAY = 200;

type Outcome = { rule: CallRule; matches: LogEntry[]; calls: number } | { refusal: string };

function useTrial(rule: CallRule): Outcome | undefined {
  const [outcome, setOutcome] = useState<Outcome>();
  useEffect(() => {
    let isCurrent = true;
    const timer = setTimeout(async () => {
      const latest = await tryOnLog(rule).catch((error: Error) => ({
        refusal: error.message,
      }));
      if (isCurrent) setOutcome(latest);
    }, PREVIEW_DELAY);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [rule]);
  return outcome;
}

async function tryOnLog(written: CallRule): Promise<Outcome> {
  await request("waitingEntries", {});
  const calls = (await trimLog()).filter(({ subject }) => subject.type === "call");
  const log = calls.map((entry) => ({ ...entry, lines: [], changes: [] }));
  const { rule, matches: ids } = await request("previewRule", { rule: written, log });
  const matched = new Set(ids);
  const matches = calls.filter(({ id }) => matched.has(id));
  learnLabels(await request("labels", { servers: [...new Set(matches.map((it) => it.server))] }));
  return { rule, matches, calls: calls.length };
}

export function Trial({ rule: written }: { rule: CallRule }) {
  const outcome = useTrial(written);
  const [first, more] = useFirst(
    outcome && "matches" in outcome ? outcome.matches : [],
    FIRST_MATCHES,
  );
  if (!outcome) return null;
  if ("refusal" in outcome)
    return (
      <p class="caveat" id="refusal">
        <Foreign text={outcome.refusal} />
      </p>
    );
  const { rule, matches, calls } = outcome;
  return (
    <>
      <p class="story" id="sentence">
        <Name text={sentence(rule)} />
      </p>
      {rule.action === "allow" && <p class="caveat">{t("rules_allow_detail")}</p>}
      <p class="muted" id="matches">
        {calls === 0
          ? t("rules_no_calls")
          : t("rules_matches", number(matches.length), number(calls))}{" "}
        {calls > 0 && (rule.to || rule.notTo) && t("rules_matches_domains")}
      </p>
      <ol class="steps">
        {first.map((entry) => (
          <StepView key={entry.id} step={entry} words={[]} />
        ))}
      </ol>
      {more}
    </>
  );
}
