// The rules as sentences, and an editor that tries a new one on the log before it is added.

import { useEffect, useState } from "preact/hooks";
import type {
  CallRule,
  LogEntry,
  Preferences,
  RuleAction,
  RuleChange,
} from "../../generated/types.ts";
import { trimLog } from "../../shared/log.ts";
import { request } from "../background.ts";
import { CLAUSES, EFFECTS, sentence } from "../sentence.ts";
import { learnLabels, number, t } from "../text.ts";
import { Entry, useFirst } from "./controls.tsx";
import { Foreign, Name } from "./quoted.tsx";
import { StepView } from "./step.tsx";

const ACTIONS: RuleAction[] = ["deny", "ask", "allow"];
const FIRST_MATCHES = 3;
/** In milliseconds: a pause in typing. */
const PREVIEW_DELAY = 200;

type Clause = (typeof CLAUSES)[number];
/** A rule as it stands in the form. A clause that is there must be filled in. */
type Draft = { action: RuleAction; effects: string[] } & Partial<Record<Clause, string>>;

const change = (change: RuleChange) => request("changeRules", change);

function presets(domains: string[]): [name: string, label: string, Draft][] {
  const changes = EFFECTS.filter((it) => it !== "read" && it !== "search");
  const outbound = ["send", "publish", "grant"];
  return [
    ["read-only", t("preset_read_only"), { action: "deny", effects: changes }],
    ["ask-delete", t("preset_ask_delete"), { action: "ask", effects: ["delete"] }],
    [
      "inside",
      t("preset_inside"),
      { action: "deny", effects: outbound, notTo: domains.join(", ") },
    ],
    ["custom", t("preset_custom"), { action: "ask", effects: [] }],
  ];
}

function ruleOf({ action, effects, to, notTo, ...patterns }: Draft): CallRule {
  return {
    action,
    ...(effects.length > 0 && { effect: EFFECTS.filter((it) => effects.includes(it)).join(", ") }),
    ...(to !== undefined && { to: [to] }),
    ...(notTo !== undefined && { notTo: [notTo] }),
    ...patterns,
  };
}

export function Rules({ own, managed, general }: Preferences) {
  const [draft, setDraft] = useState<Draft>();
  const isLocked = managed.locked.includes("rules");
  return (
    <section class="card" id="rules">
      <h2>{t("settings_rules")}</h2>
      <p class="muted">
        {t("settings_rules_detail")} {isLocked && t("settings_locked")}
      </p>
      {managed.rules.map((rule) => (
        <Entry text={sentence(rule)} />
      ))}
      {!isLocked &&
        own.rules?.map((rule) => (
          <Entry
            key={JSON.stringify(rule)}
            text={sentence(rule)}
            warning={rule.action === "allow" && !general.mayAllow ? t("rules_no_allow") : undefined}
            action={t("action_remove")}
            onRemove={() => change({ type: "rule", rule, listed: false })}
          />
        ))}
      {!isLocked && (
        <div class="actions presets">
          {presets(general.trustedDomains).map(([name, label, preset]) => (
            <button type="button" id={`preset-${name}`} onClick={() => setDraft(preset)}>
              {label}
            </button>
          ))}
        </div>
      )}
      {!isLocked && draft && <Editor draft={draft} mayAllow={general.mayAllow} onEdit={setDraft} />}
    </section>
  );
}

interface EditorProps {
  draft: Draft;
  mayAllow: boolean;
  /** `undefined` closes the editor. */
  onEdit(draft: Draft | undefined): void;
}

function Editor({ draft, mayAllow, onEdit }: EditorProps) {
  const trial = useTrial(draft);
  const add = (event: Event) => {
    event.preventDefault();
    // The trial says what is wrong with a rule that is refused.
    change({ type: "rule", rule: ruleOf(draft), listed: true }).then(
      () => onEdit(undefined),
      () => {},
    );
  };
  const toggle = (effect: string, isOn: boolean) =>
    onEdit({
      ...draft,
      effects: isOn ? [...draft.effects, effect] : draft.effects.filter((it) => it !== effect),
    });
  return (
    <form class="editor" onSubmit={add}>
      <div class="words">
        <select
          name="action"
          aria-label={t("rules_action")}
          value={draft.action}
          onChange={({ currentTarget }) =>
            onEdit({ ...draft, action: currentTarget.value as RuleAction })
          }
        >
          {ACTIONS.filter((it) => mayAllow || it !== "allow").map((action) => (
            <option value={action}>{t(`sentence_${action}`, "").trim()}</option>
          ))}
        </select>
        {t("sentence_effect", "")}
      </div>
      <div class="words">
        {EFFECTS.map((effect) => (
          <label class="effect">
            <input
              type="checkbox"
              value={effect}
              checked={draft.effects.includes(effect)}
              onChange={({ currentTarget }) => toggle(effect, currentTarget.checked)}
            />
            {t(`effect_${effect}`)}
          </label>
        ))}
      </div>
      <Clauses draft={draft} onEdit={onEdit} />
      <div role="status">{trial && <Trial {...trial} />}</div>
      <div class="actions">
        <button type="submit">{t("rules_add")}</button>
        <button type="button" class="link" onClick={() => onEdit(undefined)}>
          {t("rules_cancel")}
        </button>
      </div>
    </form>
  );
}

function focusIfEmpty(input: HTMLInputElement | null): void {
  if (input?.value === "") input.focus();
}

function Clauses({ draft, onEdit }: Omit<EditorProps, "mayAllow">) {
  const without = (clause: Clause): Draft => {
    const { [clause]: _, ...rest } = draft;
    return rest;
  };
  return (
    <>
      {CLAUSES.filter((it) => it in draft).map((clause) => (
        <div class="words" key={clause}>
          <label for={`clause-${clause}`}>{t(`clause_${clause}`)}</label>
          <input
            type="text"
            id={`clause-${clause}`}
            ref={focusIfEmpty}
            required
            value={draft[clause]}
            placeholder={t(`clause_${clause}_example`)}
            onInput={({ currentTarget }) => onEdit({ ...draft, [clause]: currentTarget.value })}
          />
          <button
            type="button"
            class="link"
            aria-label={`${t("action_remove")}: ${t(`clause_${clause}`)}`}
            onClick={() => onEdit(without(clause))}
          >
            {t("action_remove")}
          </button>
        </div>
      ))}
      <div class="words">
        {CLAUSES.filter((it) => !(it in draft)).map((clause) => (
          <button
            type="button"
            class="link"
            id={`add-${clause}`}
            onClick={() => onEdit({ ...draft, [clause]: "" })}
          >
            + {t(`clause_${clause}`)}…
          </button>
        ))}
      </div>
    </>
  );
}

type Outcome = { rule: CallRule; matches: LogEntry[]; calls: number } | { refusal: string };

/** What the log says of a draft, once each of its clauses is filled in. */
function useTrial(draft: Draft): Outcome | undefined {
  const [outcome, setOutcome] = useState<Outcome>();
  useEffect(() => {
    if (CLAUSES.some((it) => draft[it]?.trim() === "")) return setOutcome(undefined);
    let isCurrent = true;
    const timer = setTimeout(async () => {
      const latest = await tryOnLog(ruleOf(draft)).catch((error: Error) => ({
        refusal: error.message,
      }));
      if (isCurrent) setOutcome(latest);
    }, PREVIEW_DELAY);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [draft]);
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

function Trial(outcome: Outcome) {
  const [first, more] = useFirst("matches" in outcome ? outcome.matches : [], FIRST_MATCHES);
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
