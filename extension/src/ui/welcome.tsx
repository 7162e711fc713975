// The first run: what Trifence can do where, whether it is ready, and one example of a warning.

import { useState } from "preact/hooks";
import type { Question } from "../generated/types.ts";
import { isHooked } from "../shared/tab-key.ts";
import { request, useLive } from "./background.ts";
import { Action } from "./components/controls.tsx";
import { ReportEvidence } from "./components/evidence.tsx";
import { Page } from "./components/page.tsx";
import { Foreign } from "./components/quoted.tsx";
import { mount } from "./mount.ts";
import { learnLabels, t } from "./text.ts";

const ALL_SITES = { origins: ["<all_urls>"] };
const LEVELS = ["blocking", "approvals", "warnings", "uninspected"] as const;

async function load() {
  const tabs = await chrome.tabs.query({
    url: ["http://*/*", "https://*/*"],
    discarded: false,
    status: "complete",
  });
  const hooked = await Promise.all(tabs.map(({ id }) => isHooked(id ?? -1)));
  return {
    hasAccess: await chrome.permissions.contains(ALL_SITES),
    runsInPrivate: await chrome.extension.isAllowedIncognitoAccess(),
    stale: tabs.filter((_, index) => !hooked[index]),
  };
}

function WelcomePage() {
  const state = useLive(load);
  const reload = (id = -1) =>
    chrome.tabs.reload(id).then(() => setTimeout(() => location.reload(), 500));
  return (
    <Page title={t("welcome_title")}>
      <p>{t("welcome_intro")}</p>
      <section class="card">
        <h2>{t("welcome_ready")}</h2>
        {state?.hasAccess && <p id="access">{t("welcome_has_access")}</p>}
        {state?.hasAccess === false && (
          <p role="alert">
            {t("welcome_no_access")}{" "}
            <Action
              onPress={() => chrome.permissions.request(ALL_SITES).then(() => location.reload())}
            >
              {t("welcome_give_access")}
            </Action>
          </p>
        )}
        <p>{t("welcome_reload")}</p>
        {state?.stale.map(({ id, title }) => (
          <div class="row" key={id}>
            <Foreign text={title ?? ""} />
            <Action onPress={() => reload(id)}>{t("action_reload")}</Action>
          </div>
        ))}
      </section>
      <Sample />
      <section class="card">
        <h2>{t("welcome_levels")}</h2>
        <p class="muted">{t("welcome_levels_detail")}</p>
        <dl class="arguments">
          {LEVELS.map((level) => (
            <>
              <dt>
                <strong>{t(`coverage_${level}`)}</strong>
              </dt>
              <dd>{t(`coverage_${level}_detail`)}</dd>
            </>
          ))}
        </dl>
      </section>
      <section class="card" id="privacy">
        <h2>{t("welcome_privacy_title")}</h2>
        <p>{t("welcome_privacy")}</p>
        <p>
          {t("welcome_private_windows")}{" "}
          {state && t(state.runsInPrivate ? "welcome_private_on" : "welcome_private_off")}
        </p>
      </section>
    </Page>
  );
}

async function runSample(): Promise<Question | null> {
  const question = await request("sample", {});
  if (question) learnLabels(await request("labels", { servers: [question.report.server] }));
  return question;
}

function Sample() {
  const [question, setQuestion] = useState<Question | null>(null);
  return (
    <section class="card">
      <h2>{t("welcome_sample")}</h2>
      <p>{t("welcome_sample_detail")}</p>
      <div class="actions">
        <button
          type="button"
          id="sample"
          class="primary"
          onClick={() => runSample().then(setQuestion)}
        >
          {t("welcome_run")}
        </button>
      </div>
      <div role="status">
        {question && (
          <div class="sample">
            <ReportEvidence report={question.report} />
            <p class="callout">{t("welcome_sample_end")}</p>
          </div>
        )}
      </div>
    </section>
  );
}

mount(<WelcomePage />, t("nav_welcome"));
