// The page that a notice or a line of the popup clicks through to.

import type { Change, Mute } from "../generated/types.ts";
import { request, useLive } from "./background.ts";
import { Brand } from "./components/brand.tsx";
import { ReportEvidence } from "./components/evidence.tsx";
import { FalseAlarmLink } from "./components/false-alarm-link.tsx";
import { GuardedButton } from "./components/guarded-button.tsx";
import { ReloadOffer, Waiting } from "./components/prompts.tsx";
import { mount, tabKeyInQuery } from "./mount.ts";
import { outcomeLine, replyPart, t } from "./text.ts";

const query = new URLSearchParams(location.search);
const place = tabKeyInQuery();
const loadOverview = () => request("overview", {}, place);

function ReportPage() {
  const overview = useLive(loadOverview);
  const report = overview?.reports.find(({ id }) => id === query.get("report"));
  return (
    <div class="report">
      <Brand site={place.site} />
      <main>
        <Waiting count={report?.outcome === "waiting" ? 1 : 0} place={place} />
        {report && <ReportEvidence report={report} />}
        {overview && !report && <p>{t("report_gone")}</p>}
      </main>
      {report && (
        <footer>
          <p id="outcome">
            {outcomeLine(report)} {report.count > 1 && t("report_count", report.count)}
          </p>
          {overview?.needsReload && <ReloadOffer place={place} />}
          <div class="actions">
            {report.canRetry && (
              <GuardedButton
                id="retry"
                onPress={() => request("command", { type: "allowRetry", report: report.id }, place)}
              >
                {t(replyPart(report) ? "report_load" : "report_retry")}
              </GuardedButton>
            )}
            {report.mutableRule && overview && !overview.stance.locked.includes("mutes") && (
              <MuteButton
                mute={{ server: report.server, rule: report.mutableRule }}
                mutes={overview.stance.site.mutes}
              />
            )}
            <FalseAlarmLink place={place} report={report} />
            <a href={`popup.html?tab=${place.tab}`}>{t("report_settings")}</a>
          </div>
        </footer>
      )}
    </div>
  );
}

function MuteButton({ mute, mutes }: { mute: Mute; mutes: Mute[] }) {
  const what = mute.rule.endsWith("*") ? "pitches" : "rule";
  if (mutes.some(({ server, rule }) => server === mute.server && rule === mute.rule))
    return <span id="muted">{t(`report_muted_${what}`)}</span>;
  const change: Change = { type: "mute", ...mute, muted: true };
  return (
    <GuardedButton id="mute" onPress={() => request("change", { site: place.site, change })}>
      {t(`report_mute_${what}`)}
    </GuardedButton>
  );
}

mount(<ReportPage />);
