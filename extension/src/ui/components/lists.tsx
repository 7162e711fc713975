// The lists that all sites share: approved connectors, sites' modes, private terms and trusted domains.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { GeneralChange, Mode, Preferences, Treatment } from "../../generated/types.ts";
import { request, useLive } from "../background.ts";
import { t } from "../text.ts";
import { Entry, MODES } from "./controls.tsx";
import { Foreign } from "./quoted.tsx";

const change = (change: GeneralChange) => request("changeGeneral", change);
const loadRisks = () => request("riskyDomains", {});

export function treatmentName({ mode, allowlisted }: Treatment): string {
  return allowlisted ? t("choice_allowlisted") : t(`mode_${mode ?? "balanced"}`);
}

export function Lists({ own, managed }: Preferences) {
  const risks = new Map(Object.entries(useLive(loadRisks) ?? {}));
  const rules = (all: Record<string, Treatment>) =>
    Object.entries(all).map(
      ([pattern, treatment]): Item => ({ text: pattern, detail: treatmentName(treatment) }),
    );
  const plain = (all: string[]) => all.map((text): Item => ({ text }));
  const domains = (all: string[]) =>
    all.map((text): Item => {
      const risk = risks.get(text);
      return { text, warning: risk && t(`risk_${risk}`, text) };
    });
  const treatmentOf = (choice: unknown): Treatment =>
    choice === "allowlisted"
      ? { mode: null, allowlisted: true }
      : { mode: choice as Mode, allowlisted: false };
  return (
    <>
      <List
        name="approvedConnectors"
        own={plain(own.approvedConnectors ?? [])}
        given={plain(managed.approvedConnectors ?? [])}
        locked={managed.locked}
        edit={(pattern, form) =>
          request("changeRules", { type: "approvedConnector", pattern, listed: !!form })
        }
      />
      <List
        name="siteRules"
        own={rules(own.siteRules)}
        given={rules(managed.siteRules)}
        locked={managed.locked}
        edit={(pattern, form) =>
          change({
            type: "siteRule",
            pattern,
            treatment: form ? treatmentOf(form.get("treatment")) : null,
          })
        }
      >
        <select name="treatment" aria-label={t("popup_mode")}>
          {MODES.map((mode) => (
            <option value={mode}>{t(`mode_${mode}`)}</option>
          ))}
          <option value="allowlisted">{t("choice_allowlisted")}</option>
        </select>
      </List>
      <List
        name="privateTerms"
        own={plain(own.privateTerms)}
        given={plain(managed.privateTerms)}
        locked={managed.locked}
        edit={(term, form) => change({ type: "privateTerm", term, listed: !!form })}
      />
      <List
        name="trustedDomains"
        own={domains(own.trustedDomains)}
        given={domains(managed.trustedDomains)}
        locked={managed.locked}
        edit={(domain, form) => change({ type: "trustedDomain", domain, listed: !!form })}
      />
    </>
  );
}

interface Item {
  text: string;
  detail?: string;
  warning?: string | undefined;
}

interface ListProps {
  name: "approvedConnectors" | "siteRules" | "privateTerms" | "trustedDomains";
  own: Item[];
  /** The administrator's. */
  given: Item[];
  locked: string[];
  /** Adds `text` with what the form holds, or without a form removes it. */
  edit(text: string, form?: FormData): Promise<unknown>;
  children?: ComponentChildren;
}

function List({ name, own, given, locked, edit, children }: ListProps) {
  const [refused, setRefused] = useState<string>();
  const add = (form: HTMLFormElement) => {
    const data = new FormData(form);
    const text = String(data.get("text"));
    setRefused(undefined);
    edit(text, data).then(
      () => form.reset(),
      (error: Error) => setRefused(error.message),
    );
  };
  const isLocked = locked.includes(name);
  return (
    <section class="card" id={name}>
      <h2>{t(`settings_${name}`)}</h2>
      <p class="muted">
        {t(`settings_${name}_detail`)} {isLocked && t("settings_locked")}
      </p>
      {given.map((item) => (
        <Entry {...item} />
      ))}
      {!isLocked &&
        own.map((item) => (
          <Entry
            key={item.text}
            {...item}
            action={t("action_remove")}
            onRemove={() => edit(item.text)}
          />
        ))}
      {!isLocked && (
        <form
          class="actions"
          onSubmit={(event) => {
            event.preventDefault();
            add(event.currentTarget);
          }}
        >
          <input
            type="text"
            name="text"
            required
            aria-label={t(`settings_${name}`)}
            placeholder={t(`settings_${name}_example`)}
          />
          {children}
          <button type="submit">{t("action_add")}</button>
        </form>
      )}
      {refused !== undefined && (
        <p role="alert">
          <Foreign text={refused} />
        </p>
      )}
    </section>
  );
}
