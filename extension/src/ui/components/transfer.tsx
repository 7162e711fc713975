// Export and import. An import shows what it would change first, and can be undone.

import { useState } from "preact/hooks";
import type { ImportPreview, Preferences, Settings } from "../../generated/types.ts";
import { request, useLive } from "../background.ts";
import { sentence } from "../sentence.ts";
import { address, connector, t } from "../text.ts";
import { download } from "./controls.tsx";
import { GuardedButton } from "./guarded-button.tsx";
import { treatmentName } from "./lists.tsx";
import { Foreign, Name } from "./quoted.tsx";
import { allChoices } from "./site-choices.tsx";

const MAX_IMPORT = 5_000_000;
/** In session storage, so that an import can be undone until the browser closes. */
const EARLIER = "settingsBeforeImport";

const exported = (settings: Settings) => JSON.stringify(settings, null, 2);
const loadEarlier = async () =>
  (await chrome.storage.session.get<{ [EARLIER]?: string }>(EARLIER))[EARLIER];

interface Proposal extends ImportPreview {
  bytes: number[];
  isUndo: boolean;
}

export function Transfer({ own }: Pick<Preferences, "own">) {
  const earlier = useLive(loadEarlier);
  const [proposal, setProposal] = useState<Proposal>();
  const [outcome, setOutcome] = useState<{ role: "alert" | "status"; text: string }>();
  const refuse = (cause: string) =>
    setOutcome({ role: "alert", text: `${t("settings_not_imported")} ${cause}` });

  const propose = async (file: Blob, isUndo: boolean) => {
    setProposal(undefined);
    setOutcome(undefined);
    if (file.size > MAX_IMPORT) return refuse(t("settings_too_large"));
    const bytes = [...new Uint8Array(await file.arrayBuffer())];
    await request("previewImport", { bytes }).then(
      (preview) => setProposal({ ...preview, bytes, isUndo }),
      (error: Error) => refuse(error.message),
    );
  };
  const apply = async ({ bytes, isUndo }: Proposal) => {
    const { session } = chrome.storage;
    await (isUndo ? session.remove(EARLIER) : session.set({ [EARLIER]: exported(own) }));
    await request("changeGeneral", { type: "import", bytes });
    setProposal(undefined);
    setOutcome({ role: "status", text: t(isUndo ? "settings_restored" : "settings_imported") });
  };
  const pick = async (input: HTMLInputElement) => {
    const [file] = input.files ?? [];
    if (file) await propose(file, false);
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
          onClick={() => download("trifence-settings.json", exported(own))}
        >
          {t("action_export")}
        </button>
        <label class="button">
          {t("action_import")}
          <input
            type="file"
            id="import"
            accept=".json,application/json"
            onChange={({ currentTarget }) => pick(currentTarget)}
          />
        </label>
        {earlier && (
          <button type="button" id="undo" onClick={() => propose(new Blob([earlier]), true)}>
            {t("settings_undo")}
          </button>
        )}
      </div>
      {proposal && (
        <Preview
          from={own}
          proposal={proposal}
          onApply={() => apply(proposal).catch((error: Error) => refuse(error.message))}
          onCancel={() => setProposal(undefined)}
        />
      )}
      {outcome && (
        <p role={outcome.role}>
          <Foreign text={outcome.text} />
        </p>
      )}
    </section>
  );
}

interface PreviewProps {
  from: Settings;
  proposal: Proposal;
  onApply(): void;
  onCancel(): void;
}

function Preview({
  from,
  proposal: { settings, riskyDomains, isUndo },
  onApply,
  onCancel,
}: PreviewProps) {
  const [before, after] = [entriesOf(from), entriesOf(settings)];
  const onlyIn = (these: Entries, those: Entries) =>
    [...these].filter(([key]) => !those.has(key)).map(([, text]) => text);
  const [lost, gained] = [onlyIn(before, after), onlyIn(after, before)];
  if (lost.length + gained.length === 0) return <p role="status">{t("settings_same")}</p>;
  return (
    <div id="preview" role="status">
      <Group id="lost" title={t("settings_lost", lost.length)} entries={lost} />
      <Group id="gained" title={t("settings_gained", gained.length)} entries={gained} />
      {Object.entries(riskyDomains)
        .filter(([domain]) => settings.trustedDomains.includes(domain))
        .map(([domain, risk]) => (
          <p class="caveat">{t(`risk_${risk}`, domain)}</p>
        ))}
      <div class="actions">
        <GuardedButton id="apply" class="primary" onPress={onApply}>
          {t(isUndo ? "settings_apply_undo" : "settings_apply")}
        </GuardedButton>
        <button type="button" id="cancel" onClick={onCancel}>
          {t("action_keep")}
        </button>
      </div>
    </div>
  );
}

function Group({ id, title, entries }: { id: string; title: string; entries: string[] }) {
  return (
    entries.length > 0 && (
      <>
        <h3>{title}</h3>
        <ul id={id}>
          {entries.map((entry) => (
            <li>
              <Name text={entry} />
            </li>
          ))}
        </ul>
      </>
    )
  );
}

/** Each setting in words, by a key that differs wherever its meaning does. */
type Entries = Map<string, string>;

function entriesOf(settings: Settings): Entries {
  const { defaultMode, recording, siteRules, privateTerms, trustedDomains, sites } = settings;
  const lists = [
    defaultMode ? `${t("settings_mode")}: ${t(`mode_${defaultMode}`)}` : [],
    recording ? t("settings_recording") : [],
    (settings.rules ?? []).map((rule) => `${t("settings_rules")}: ${sentence(rule)}`),
    (settings.approvedConnectors ?? []).map((it) => `${t("settings_approvedConnectors")}: ${it}`),
    privateTerms.map((term) => `${t("settings_privateTerms")}: ${term}`),
    trustedDomains.map((domain) => `${t("settings_trustedDomains")}: ${domain}`),
  ];
  const entries: Entries = new Map(lists.flat().map((text) => [text, text]));
  for (const [pattern, rule] of Object.entries(siteRules))
    entries.set(
      JSON.stringify([pattern, rule]),
      `${t("settings_siteRules")}: ${pattern} · ${treatmentName(rule)}`,
    );
  for (const [site, choices] of Object.entries(sites)) {
    for (const [text, server, undo] of allChoices(choices)) {
      const words = [text, ...(server ? [connector(server)] : [])].join(" · ");
      const corrected =
        undo.type === "correct" && choices.corrections.find((it) => it.tool === undo.tool);
      entries.set(JSON.stringify([site, text, undo, corrected]), `${address(site)}: ${words}`);
    }
  }
  return entries;
}
