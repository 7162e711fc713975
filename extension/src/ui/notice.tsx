// The notice in the chat page. A page can cover or move it, so nothing is allowed from here.

import { useLayoutEffect } from "preact/hooks";
import type { Report } from "../generated/types.ts";
import { request, useLive } from "./background.ts";
import { Brand } from "./components/brand.tsx";
import { Story } from "./components/call.tsx";
import { Waiting } from "./components/prompts.tsx";
import { Foreign, Name } from "./components/quoted.tsx";
import { mount } from "./mount.ts";
import { connector, headline, outcomeLine, replyPart, t, testMark } from "./text.ts";

const MAX_SHOWN = 2;

const loadOverview = () => request("overview", {});
const dismiss = () => void request("dismissNotices", {});

function Notice() {
  const { reports: all = [], waiting = 0 } = useLive(loadOverview) ?? {};
  const reports = all.filter((report) => report.onNotice);
  useLayoutEffect(() => {
    const draw = () => {
      const height = Math.ceil(document.body.getBoundingClientRect().height);
      const seen = document.hidden || height === 0 ? [] : reports.slice(0, MAX_SHOWN);
      void request("drawNotice", { height, reports: seen.map(({ id }) => id) });
    };
    // A new frame has no height until the browser lays it out, which may be after this render.
    const sizes = new ResizeObserver(draw);
    sizes.observe(document.body);
    document.addEventListener("visibilitychange", draw);
    return () => {
      sizes.disconnect();
      document.removeEventListener("visibilitychange", draw);
    };
  });
  if (reports.length === 0 && waiting === 0) return null;
  return (
    <main class="notice" aria-live="polite">
      <Brand />
      {reports.length > 0 && (
        <button type="button" id="dismiss" aria-label={t("notice_dismiss")} onClick={dismiss}>
          ×
        </button>
      )}
      <Waiting count={waiting} />
      {reports.slice(0, MAX_SHOWN).map((report) => (
        <Entry key={report.id} report={report} />
      ))}
      {reports.length > MAX_SHOWN && (
        <p class="muted">{t("notice_more", reports.length - MAX_SHOWN)}</p>
      )}
    </main>
  );
}

function Entry({ report }: { report: Report }) {
  const part = replyPart(report);
  const excerpt = part || testMark(report) ? undefined : report.findings[0]?.excerpt;
  const retry = part ? "notice_review_image" : "notice_review";
  return (
    <section>
      <strong>{headline(report)}</strong>
      <p class="muted">
        <Name text={part ? t("subject_reply") : connector(report.server)} />
      </p>
      <Story report={report} />
      {report.outcome === "warned" && excerpt ? (
        <blockquote>
          <Foreign text={excerpt} />
        </blockquote>
      ) : (
        <p>{outcomeLine(report)}</p>
      )}
      <button
        type="button"
        class="link open"
        onClick={() => request("openReport", { report: report.id })}
      >
        {t(report.canRetry ? retry : "notice_show")}
      </button>
    </section>
  );
}

addEventListener("keydown", ({ key }) => key === "Escape" && dismiss());
addEventListener("message", ({ data }) => data === "Escape" && dismiss());
mount(<Notice />);
