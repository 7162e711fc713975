// The toolbar popup: what Trifence can do on this site, what it found, and the user's choices.

import { useState } from "preact/hooks";
import type { Command, TabStatus } from "../generated/types.ts";
import { isHooked, tabKeyOf } from "../shared/tab-key.ts";
import { request, useLive } from "./background.ts";
import { Administration } from "./components/administration.tsx";
import { Brand } from "./components/brand.tsx";
import { Confirmed } from "./components/confirmed.tsx";
import { Action } from "./components/controls.tsx";
import { StorageProblem } from "./components/page.tsx";
import { ReloadOffer, Waiting } from "./components/prompts.tsx";
import { Name } from "./components/quoted.tsx";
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
        {state && <Needs status={state.overview} />}
        <section id="coverage" class={coverage}>
          <h1>{t(`coverage_${coverage}`)}</h1>
          {!(coverage === "off" && state?.overview.stance.isEnforced) && (
            <p>{t(`coverage_${coverage}_detail`)}</p>
          )}
          {state && <Caveats overview={state.overview} />}
        </section>
        <StorageProblem />
        <Administration />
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

function Needs({ status: { place, waiting, needsReload, stance } }: { status: TabStatus }) {
  // While it is off the engine sees nothing, and so cannot know that it has missed a connection.
  const [wasOff, setWasOff] = useState(false);
  if (stance.mode === "off" && !wasOff) setWasOff(true);
  return (
    <>
      <Waiting count={waiting} place={place} />
      {(needsReload || (wasOff && stance.mode !== "off")) && (
        <ReloadOffer place={place} onReload={() => setWasOff(false)} />
      )}
    </>
  );
}

function Caveats({
  overview: { isUntried, hasUnseenTurns, unprotected, stance, coverage },
}: {
  overview: TabStatus;
}) {
  const tools = unprotected.map(([server, tool]) => `${tool} (${connector(server)})`).join(", ");
  return (
    <>
      {stance.isEnforced && (
        <p class="caveat" id="enforced">
          {t(coverage === "warnings" ? "popup_enforced_unasked" : "popup_enforced")}
        </p>
      )}
      {isUntried && <p class="caveat">{t("popup_untried")}</p>}
      {hasUnseenTurns && <p class="caveat">{t("evidence_unseen_turns")}</p>}
      {tools && (
        <p class="caveat">
          <Name text={t("popup_unprotected", tools)} />
        </p>
      )}
    </>
  );
}

function TabActions({ overview, hooked }: { overview: TabStatus; hooked: boolean }) {
  const { place, servers, stance, changedTools } = overview;
  const command = (command: Command) => request("command", command, place);
  const told = `told.html?${new URLSearchParams({ place: JSON.stringify(place) })}`;
  return (
    <div class="tab-actions">
      {servers.length > 0 && (
        <button type="button" id="told" onClick={() => open(told)}>
          {t("told_title")}
          {changedTools > 0 && (
            <span class="chip changed">{t("told_count_changed", changedTools)}</span>
          )}
        </button>
      )}
      {hooked && stance.mode !== "off" && (
        <button
          type="button"
          id="pause"
          disabled={stance.locked.includes("siteRules")}
          onClick={() => command({ type: "pause", paused: !stance.paused })}
        >
          {t(stance.paused ? "popup_resume" : "popup_pause")}
        </button>
      )}
      {hooked && (
        <button type="button" id="self-test" onClick={() => request("openSelfTest", {}, place)}>
          {t("test_title")}
        </button>
      )}
      {servers.length > 0 && (
        <Confirmed
          id="forget"
          disabled={stance.locked.includes("forget")}
          question={t("popup_forget_detail")}
          onConfirm={() => command({ type: "forget" })}
        >
          {t("popup_forget")}
        </Confirmed>
      )}
    </div>
  );
}

function Found({ overview: { reports, place } }: { overview: TabStatus }) {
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
                <Name text={subjectLine(report)} />. {outcomeLine(report)}
              </small>
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}

mount(<Popup />);
