// The settings page: what all sites share, and every choice made for any of them.

import type { GeneralChange } from "../generated/types.ts";
import { request, useLive } from "./background.ts";
import { Entry, ModeChoice, Toggle } from "./components/controls.tsx";
import { Lists } from "./components/lists.tsx";
import { Page } from "./components/page.tsx";
import { Foreign } from "./components/quoted.tsx";
import { Rules } from "./components/rules.tsx";
import { allChoices, Choices } from "./components/site-choices.tsx";
import { Transfer } from "./components/transfer.tsx";
import { mount } from "./mount.ts";
import { address, connector, t } from "./text.ts";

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
      <Rules {...state} />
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

mount(<SettingsPage />, t("nav_settings"));
