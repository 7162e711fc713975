// The toolbar popup: what Trifence can do on this site, what it found, and the user's choices.

import type { Command, Overview } from "../generated/types.ts";
import { isHooked, tabKeyOf } from "../shared/tab-key.ts";
import { request, useLive } from "./background.ts";
import { Brand } from "./components/brand.tsx";
import { Action } from "./components/controls.tsx";
import { StorageProblem } from "./components/page.tsx";
import { Foreign } from "./components/quoted.tsx";
import { SiteChoices } from "./components/site-choices.tsx";
import { mount } from "./mount.ts";
import { connector, headline, outcomeLine, subjectLine, t } from "./text.ts";

/** The details page links here with its tab's id. From the toolbar, it is the tab in front. */
async function findTab(): Promise<chrome.tabs.Tab | undefined> {
  const id = new URLSearchParams(location.search).get("tab");
  if (id) return chrome.tabs.get(Number(id)).catch(() => undefined);
  return (await chrome.tabs.query({ active: true, currentWindow: true }))[0];
}

async function load() {
  const place = tabKeyOf(await findTab());
  if (!place || !/^(https?|file):/.test(place.site)) return null;
  const [overview, hooked] = await Promise.all([
    request("overview", {}, place),
    isHooked(place.tab),
  ]);
  return { overview, hooked };
}

const open = (url: string) => void chrome.tabs.create({ url });

function Popup() {
  const state = useLive(load);
  if (state === undefined) return null;
  const coverage = state === null ? "noSite" : state.hooked ? state.overview.coverage : "unhooked";
  return (
    <div class="popup">
      <Brand site={state?.overview.place.site} />
      <main>
        <section id="coverage" class={coverage}>
          <h1>{t(`coverage_${coverage}`)}</h1>
          <p>{t(`coverage_${coverage}_detail`)}</p>
          {state && <Caveats overview={state.overview} />}
        </section>
        <StorageProblem />
        {state && <TabActions overview={state.overview} hooked={state.hooked} />}
        {state && <Found overview={state.overview} />}
        {state && <SiteChoices overview={state.overview} />}
      </main>
      <footer class="actions">
        <Action onPress={() => open("activity.html")}>{t("nav_activity")}</Action>
        <Action onPress={() => open("settings.html")}>{t("nav_settings")}</Action>
      </footer>
    </div>
  );
}

function Caveats({ overview: { isUntried, hasUnseenTurns, unprotected } }: { overview: Overview }) {
  const tools = unprotected.map(([server, tool]) => `${tool} (${connector(server)})`).join(", ");
  return (
    <>
      {isUntried && <p class="caveat">{t("popup_untried")}</p>}
      {hasUnseenTurns && <p class="caveat">{t("evidence_unseen_turns")}</p>}
      {tools && (
        <p class="caveat">
          <Foreign text={t("popup_unprotected", tools)} />
        </p>
      )}
    </>
  );
}

function TabActions({ overview, hooked }: { overview: Overview; hooked: boolean }) {
  const hasConnectors = overview.servers.length > 0 || overview.coverage === "paused";
  return (
    <div class="tab-actions">
      {hasConnectors && <ConnectorActions overview={overview} />}
      {hooked && (
        <button
          type="button"
          id="self-test"
          onClick={() => request("openSelfTest", {}, overview.place)}
        >
          {t("test_title")}
        </button>
      )}
    </div>
  );
}

function ConnectorActions({ overview: { place, coverage, stance } }: { overview: Overview }) {
  const command = (command: Command) => request("command", command, place);
  const paused = coverage === "paused";
  return (
    <>
      <button
        type="button"
        id="told"
        onClick={() => open(`told.html?${new URLSearchParams({ place: JSON.stringify(place) })}`)}
      >
        {t("told_title")}
      </button>
      <button
        type="button"
        id="pause"
        disabled={stance.locked.includes("siteRules")}
        onClick={() => command({ type: "pause", paused: !paused })}
      >
        {t(paused ? "popup_resume" : "popup_pause")}
      </button>
      <button
        type="button"
        id="forget"
        title={t("popup_forget_detail")}
        onClick={() => command({ type: "forget" })}
      >
        {t("popup_forget")}
      </button>
    </>
  );
}

function Found({ overview: { reports, place } }: { overview: Overview }) {
  if (reports.length === 0) return null;
  return (
    <section>
      <h2>{t("popup_found")}</h2>
      <ul id="reports">
        {reports.map((report) => (
          <li key={report.id}>
            <button
              type="button"
              class={`entry ${report.findings[0]?.severity}`}
              onClick={() => request("openReport", { report: report.id }, place)}
            >
              <strong>{headline(report)}</strong>
              <small>
                <Foreign text={subjectLine(report)} />. {outcomeLine(report)}
              </small>
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}

mount(<Popup />);
