// Puts the engine's ids into words.

import type messages from "../../static/_locales/en/messages.json";
import type { Cause, ConnectorLabel, Finding, Flow, Report, Step } from "../generated/types.ts";

const SCHEMA_WORDS = ["inputSchema", "properties", "structuredContent"];

export function t(key: keyof typeof messages, ...values: (string | number)[]): string {
  // Firefox reads a `$` in a value as another placeholder, so the values go in afterwards.
  const template = chrome.i18n.getMessage(
    key,
    values.map((_, index) => `{${index}}`),
  );
  return template.replace(/\{(\d)\}/g, (_, index) => String(values[Number(index)]));
}

export function explanation(rule: string): string {
  return chrome.i18n.getMessage(`rule_${rule.replace(/\W/g, "_")}`);
}

const labels = new Map<string, string>();

export function learnLabels(latest: Record<string, ConnectorLabel>): void {
  for (const [server, { text, job }] of Object.entries(latest))
    labels.set(server, job ? `${t(`job_${job}`)} (${text})` : text);
}

/** A server by the name that a person would use for it, with its host. */
export function connector(server: string): string {
  return labels.get(server) ?? address(server);
}

/** An address without the part that every secure one shares. */
export function address(url: string): string {
  return url.replace(/^https:\/\//, "");
}

/** A site as the address bar shows it. */
export function siteName(origin: string): string {
  return origin.replace(/^https?:\/\//, "");
}

/** Where a value stands, from its path: `message › to › 1` for `message/to/0`. */
export function fieldName(path: string): string {
  if (/^(content\/\d+\/text)?$/.test(path)) return t("field_text");
  const steps = path.split("/").filter((step) => !SCHEMA_WORDS.includes(step));
  const name = (step: string) =>
    /^\d+$/.test(step) ? Number(step) + 1 : step.replaceAll("~1", "/").replaceAll("~0", "~");
  return steps.map(name).join(" › ") || path;
}

export const number = new Intl.NumberFormat(t("language")).format;

export const clock = new Intl.DateTimeFormat(t("language"), {
  dateStyle: "short",
  timeStyle: "medium",
});

const STOPPED = ["stopped", "stoppedAgain", "unanswered", "abandoned", "refused", "declined"];

export const wasStopped = (outcome: Step["outcome"]): boolean => STOPPED.includes(outcome);

export function causeLine(cause: Cause): string {
  if (cause.type === "badRule") {
    const { key, fault } = cause.of;
    const value = fault.type === "badValue" ? fault.value : "";
    if (/^(to|notTo)/.test(key)) return t("cause_badDomain", value);
    return t(
      key === "site" ? "cause_badSite" : key === "tool" ? "cause_badTool" : "cause_badConnector",
    );
  }
  return t(`cause_${cause.type}`, "of" in cause ? cause.of : "");
}

export function flowOf({ evidence }: Finding): Flow | undefined {
  return evidence?.type === "flow" ? evidence : undefined;
}

/** What a call does that is hard to undo, where that and no leak is the point. */
export function deedOf({ findings: [worst] }: Pick<Report, "findings">): Flow["deed"] {
  const { deed = null, outlet } = (worst && flowOf(worst)) ?? {};
  const opensToAll = deed === "grant" && outlet === "public";
  return deed === "delete" || opensToAll || worst?.kind === "steered" ? deed : null;
}

/** A report, or a step of the log. */
type Cited = Report | Step;

const IN_REPLY: Record<string, "image" | "link"> = {
  "leak.reply-image": "image",
  "leak.reply-link": "link",
};

/** What in a reply it is about, if it is about a reply. */
export function replyPart(cited: Cited): "image" | "link" | undefined {
  const [worst] = "findings" in cited ? cited.findings : cited.rules;
  return IN_REPLY[worst?.rule ?? ""];
}

const SELF_TEST: Record<string, "testPhrase" | "testAddress"> = {
  "choice.test-phrase": "testPhrase",
  "choice.test-address": "testAddress",
};

/** Which mark of the self-test it is about, if nothing worse was found. */
export function testMark(cited: Cited): "testPhrase" | "testAddress" | undefined {
  const [worst] = "findings" in cited ? cited.findings : cited.rules;
  return SELF_TEST[worst?.rule ?? ""];
}

const RULINGS: Record<string, "deny" | "ask" | "unapproved"> = {
  "choice.rule-deny": "deny",
  "choice.rule-uncheckable": "deny",
  "choice.rule-ask": "ask",
  "choice.unapproved-connector": "unapproved",
};

/** What a rule of the user's or the administrator's says to it, if nothing worse was found. */
function rulingOf(cited: Cited): "deny" | "ask" | "unapproved" | undefined {
  const [worst] = "findings" in cited ? cited.findings : cited.rules;
  return RULINGS[worst?.rule ?? ""];
}

export function headline(report: Report): string {
  const ruling = rulingOf(report);
  if (ruling) return t(`headline_${report.outcome === "alreadyRan" ? "broken" : ruling}`);
  if (report.findings[0]?.rule === "choice.switched-off") return t("headline_switchedOff");
  return t(
    `headline_${replyPart(report) ?? testMark(report) ?? deedOf(report) ?? report.findings[0]?.kind ?? "uninspected"}`,
  );
}

export function subjectLine(cited: Cited): string {
  const { subject } = cited;
  if (replyPart(cited)) return t("subject_reply");
  if (rulingOf(cited) && !["call", "message"].includes(subject.type)) return t("subject_banned");
  switch (subject.type) {
    case "call":
    case "result":
      return t(`subject_${subject.type}`, subject.of.name);
    case "tool":
    case "lookup":
      return t(`subject_${subject.type}`, subject.of);
    default:
      return t(`subject_${subject.type}`);
  }
}

export function stepTitle(step: Cited): string {
  const { subject } = step;
  return subject.type === "result" ? t("step_result", subject.of.name) : subjectLine(step);
}

export function outcomeLine(cited: Cited): string {
  const { outcome, subject } = cited;
  const part = replyPart(cited);
  if (part === "link") return t("outcome_link");
  if (part) return t(outcome === "refused" ? "outcome_image_withheld" : "outcome_image_loaded");
  if (rulingOf(cited) && outcome === "refused" && subject.type !== "call")
    return t("outcome_banned");
  if (rulingOf(cited) && rulingOf(cited) !== "ask" && outcome === "proposed")
    return t("outcome_denied_proposed");
  if (testMark(cited) === "testPhrase") return t("outcome_test_phrase");
  if (testMark(cited) && outcome === "proposed") return t("outcome_test_proposed");
  if ("findings" in cited && deedOf(cited) === "delete" && outcome === "stopped")
    return t("outcome_delete_stopped");
  switch (outcome) {
    case "noted":
    case "warned":
    case "allowed":
    case "stopped":
    case "stoppedAgain":
    case "unanswered":
    case "abandoned":
      return t(`outcome_${subject.type === "call" ? "call" : "text"}_${outcome}`);
    default:
      return t(`outcome_${outcome}`);
  }
}
