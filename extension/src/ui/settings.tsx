// The settings page: what all sites share, and every choice made for any of them.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { GeneralChange, Mode, Preferences, Treatment } from "../generated/types.ts";
import { request, useLive } from "./background.ts";
import { download, Entry, MODES, ModeChoice, Toggle } from "./components/controls.tsx";
import { Page } from "./components/page.tsx";
import { Foreign } from "./components/quoted.tsx";
import { allChoices, Choices } from "./components/site-choices.tsx";
import { mount } from "./mount.ts";
import { address, connector, t } from "./text.ts";

const MAX_IMPORT = 5_000_000;
const WORKERS: chrome.permissions.Permissions = { permissions: ["webRequest"] };
const isWatchingOptional = chrome.runtime.getManifest().optional_permissions?.length;

const change = (change: GeneralChange) => request("changeGeneral", change);
const load = async () => ({
  ...(await request("preferences", {})),
  watchesWorkers: await chrome.permissions.contains(WORKERS),
});

function SettingsPage() {
  const state = useLive(load);
  if (!state) return null;
  const { own, general, watchesWorkers } = state;
  const sites = Object.entries(own.sites);
  return (
    <Page title={t("nav_settings")}>
      <section class="card">
        <h2>{t("settings_general")}</h2>
        <ModeChoice
          label={t("settings_mode")}
          mode={general.mode}
          locked={general.locked.includes("defaultMode")}
          onChoose={(mode) => change({ type: "defaultMode", mode })}
        />
        <Toggle
          id="recording"
          label={t("settings_recording")}
          detail={t("settings_recording_detail")}
          checked={general.recording}
          locked={general.locked.includes("recording")}
          onToggle={(recording) => change({ type: "recording", recording })}
        />
        {!!isWatchingOptional && (
          <Toggle
            id="workers"
            label={t("settings_workers")}
            detail={t("settings_workers_detail")}
            checked={watchesWorkers}
            onToggle={(on) =>
              chrome.permissions[on ? "request" : "remove"](WORKERS).then(() => location.reload())
            }
          />
        )}
      </section>
      <Lists {...state} />
      <section class="card" id="sites">
        <h2>{t("settings_sites")}</h2>
        {state.managed.trustedServers.map((server) => (
          <Entry text={t("choice_trusted")} detail={connector(server)} />
        ))}
        {sites.length === 0 && <p class="muted">{t("settings_no_sites")}</p>}
        {sites.map(([site, settings]) => (
          <div key={site}>
            <h3>
              <Foreign text={address(site)} />
            </h3>
            <Choices site={site} choices={allChoices(settings)} />
          </div>
        ))}
      </section>
      <Transfer own={own} />
    </Page>
  );
}

function Lists({ own, managed }: Preferences) {
  const describe = ({ mode, allowlisted }: Treatment) =>
    allowlisted ? t("choice_allowlisted") : t(`mode_${mode ?? "balanced"}`);
  const rules = (all: Record<string, Treatment>) =>
    Object.entries(all).map(([pattern, treatment]): Item => [pattern, describe(treatment)]);
  const plain = (all: string[]) => all.map((text): Item => [text]);
  const treatmentOf = (choice: unknown): Treatment =>
    choice === "allowlisted"
      ? { mode: null, allowlisted: true }
      : { mode: choice as Mode, allowlisted: false };
  return (
    <>
      <List
        name="siteRules"
        own={rules(own.siteRules)}
        given={rules(managed.siteRules)}
        locked={managed.locked}
        edit={(pattern, form) => ({
          type: "siteRule",
          pattern,
          treatment: form ? treatmentOf(form.get("treatment")) : null,
        })}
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
        edit={(term, form) => ({ type: "privateTerm", term, listed: !!form })}
      />
      <List
        name="trustedDomains"
        own={plain(own.trustedDomains)}
        given={plain(managed.trustedDomains)}
        locked={managed.locked}
        edit={(domain, form) => ({ type: "trustedDomain", domain, listed: !!form })}
      />
    </>
  );
}

type Item = [text: string, detail?: string];

interface ListProps {
  name: "siteRules" | "privateTerms" | "trustedDomains";
  own: Item[];
  /** The administrator's. */
  given: Item[];
  locked: string[];
  /** The change that adds `text` with what the form holds, or without a form removes it. */
  edit(text: string, form?: FormData): GeneralChange;
  children?: ComponentChildren;
}

function List({ name, own, given, locked, edit, children }: ListProps) {
  const [refused, setRefused] = useState<string>();
  const add = (form: HTMLFormElement) => {
    const data = new FormData(form);
    const text = String(data.get("text"));
    setRefused(undefined);
    change(edit(text, data)).then(
      () => form.reset(),
      () => setRefused(text),
    );
  };
  const isLocked = locked.includes(name);
  return (
    <section class="card" id={name}>
      <h2>{t(`settings_${name}`)}</h2>
      <p class="muted">
        {t(`settings_${name}_detail`)} {isLocked && t("settings_locked")}
      </p>
      {given.map(([text, detail]) => (
        <Entry text={text} detail={detail} />
      ))}
      {!isLocked &&
        own.map(([text, detail]) => (
          <Entry
            key={text}
            text={text}
            detail={detail}
            action={t("action_remove")}
            onRemove={() => change(edit(text))}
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
          <Foreign text={t(`settings_${name}_refused`, refused)} />
        </p>
      )}
    </section>
  );
}

function Transfer({ own }: Pick<Preferences, "own">) {
  const [outcome, setOutcome] = useState<{ role: "alert" | "status"; text: string }>();
  const read = async (input: HTMLInputElement) => {
    const file = input.files?.[0];
    if (!file) return;
    try {
      if (file.size > MAX_IMPORT) throw new Error(t("settings_too_large"));
      await change({ type: "import", bytes: [...new Uint8Array(await file.arrayBuffer())] });
      setOutcome({ role: "status", text: t("settings_imported") });
    } catch (error) {
      setOutcome({ role: "alert", text: t("settings_not_imported", (error as Error).message) });
    }
    input.value = "";
  };
  return (
    <section class="card" id="transfer">
      <h2>{t("settings_transfer")}</h2>
      <p class="muted">{t("settings_transfer_detail")}</p>
      <div class="actions">
        <button
          type="button"
          id="export"
          onClick={() => download("trifence-settings.json", JSON.stringify(own, null, 2))}
        >
          {t("action_export")}
        </button>
        <label class="button">
          {t("action_import")}
          <input
            type="file"
            id="import"
            accept=".json,application/json"
            onChange={({ currentTarget }) => read(currentTarget)}
          />
        </label>
      </div>
      {outcome && (
        <p role={outcome.role}>
          <Foreign text={outcome.text} />
        </p>
      )}
    </section>
  );
}

mount(<SettingsPage />, t("nav_settings"));
