// The rules as sentences, and an editor for a new one.

import { useMemo, useState } from "preact/hooks";
import type { CallRule, Preferences, RuleAction, RuleChange } from "../../generated/types.ts";
import { request } from "../background.ts";
import { CLAUSES, EFFECTS, sentence } from "../sentence.ts";
import { t } from "../text.ts";
import { Entry } from "./controls.tsx";
import { Trial } from "./rule-trial.tsx";

const ACTIONS: RuleAction[] = ["deny", "ask", "allow"];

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
  const rule = useMemo(() => ruleOf(draft), [draft]);
  const isFilledIn = CLAUSES.every((it) => draft[it]?.trim() !== "");
  const add = (event: Event) => {
    event.preventDefault();
    // The trial says what is wrong with a rule that is refused.
    change({ type: "rule", rule, listed: true }).then(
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
      <div role="status">{isFilledIn && <Trial rule={rule} />}</div>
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
