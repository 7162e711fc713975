import type { Diff, Evidence, Finding, QuestionDetails, Report } from "../../generated/types.ts";
import { flowsOf, rulingLine } from "../story.ts";
import { connector, explanation, flowOf, headline, replyPart, subjectLine, t } from "../text.ts";
import { Arguments, Origins, Story } from "./call.tsx";
import { Action, download } from "./controls.tsx";
import { Foreign, Name, Quoted } from "./quoted.tsx";
import { Lines } from "./step.tsx";

/** All that is known about one report. `whole` is what only a waiting question still has. */
export function ReportEvidence({ report, whole }: { report: Report; whole?: QuestionDetails }) {
  const flows = flowsOf(report);
  const all = whole?.arguments ?? flows[0]?.arguments ?? [];
  const title = t(replyPart(report) ? "evidence_address" : "evidence_arguments");
  return (
    <>
      <h1 id="headline" class={report.findings[0]?.severity}>
        {headline(report)}
      </h1>
      <p class="muted" id="subject">
        <Name text={`${subjectLine(report)} · ${connector(report.server)}`} />
      </p>
      <Story report={report} />
      <Origins report={report} />
      {flows.length === 0 && <Findings report={report} />}
      {all.length > 0 && <Arguments title={title} all={all} flows={flows} />}
      {!whole?.arguments && flows[0]?.isAbridged && <p class="caveat">{t("evidence_abridged")}</p>}
      {flows.length > 0 && <Findings report={report} />}
      {whole && whole.lines.length > 0 && (
        <details id="whole">
          <summary>{t("evidence_whole")}</summary>
          <Lines lines={whole.lines} />
        </details>
      )}
    </>
  );
}

/** `hides` picks the evidence that a page shows anyway. */
export function Findings({ report, hides }: { report: Report; hides?(it: Evidence): boolean }) {
  return distinct(report.findings).map((finding) => (
    <section class="finding">
      <p class={flowOf(finding) && "muted"}>{explanation(finding.rule)}</p>
      {finding !== report.findings[0] && <RulingOf finding={finding} />}
      {finding.evidence && !hides?.(finding.evidence) && <Detail evidence={finding.evidence} />}
    </section>
  ));
}

/** The gravest finding's rule is told as the report's story. */
function RulingOf({ finding }: { finding: Finding }) {
  const ruling = flowOf(finding)?.ruling;
  return ruling ? (
    <p>
      <Name text={rulingLine(ruling)} />
    </p>
  ) : null;
}

export function Changes({ diff: { added, removed } }: { diff: Diff }) {
  return (
    <>
      <List title={t("evidence_added")} lines={added} class="added" />
      <List title={t("evidence_removed")} lines={removed} class="removed" />
    </>
  );
}

function Detail({ evidence }: { evidence: Evidence }) {
  switch (evidence.type) {
    case "text":
      return <TextEvidence evidence={evidence} />;
    case "gatedTools":
      return (
        <>
          <List title={t("evidence_gated")} lines={evidence.tools} />
          <Hosts hosts={evidence.hosts} />
        </>
      );
    case "change":
      return <Changes diff={evidence} />;
    case "copy":
      return (
        <h2>
          <Foreign text={t("evidence_copy", connector(evidence.original))} />
        </h2>
      );
    case "emptyWrite":
      return (
        <>
          {evidence.meant && (
            <h2>
              <Foreign text={t("evidence_meant", ...evidence.meant)} />
            </h2>
          )}
          <List title={t("evidence_settable")} lines={evidence.settable} />
        </>
      );
    case "cache":
      return <List title={t(`provenance_${evidence.provenance}`)} lines={[evidence.resource]} />;
    case "shape":
      return (
        <p class="actions">
          <Action id="shape" onPress={() => download("trifence-shape.json", evidence.json)}>
            {t("evidence_shape")}
          </Action>
        </p>
      );
    case "flow":
      return null;
  }
}

function List({ title, lines, ...rest }: { title: string; lines: string[]; class?: string }) {
  if (lines.length === 0) return null;
  return (
    <>
      <h2>{title}</h2>
      <blockquote {...rest}>
        {lines.map((line) => (
          <p>
            <Foreign text={line} />
          </p>
        ))}
      </blockquote>
    </>
  );
}

function Hosts({ hosts }: { hosts: string[] }) {
  return (
    hosts.length > 0 && (
      <h2>
        <Foreign text={t("evidence_hosts", hosts.join(", "))} />
      </h2>
    )
  );
}

function TextEvidence({
  evidence: { quote, revealed, hosts },
}: {
  evidence: Evidence & { type: "text" };
}) {
  return (
    <>
      <h2>{t("evidence_text")}</h2>
      <Quoted quote={quote} />
      {revealed && <h2>{t(`disguise_${revealed.disguise}`)}</h2>}
      {revealed && <Quoted quote={{ before: "", passage: revealed.text, after: "" }} />}
      <Hosts hosts={hosts} />
    </>
  );
}

/** A result often holds the same text twice, once as prose and once as data. */
function distinct(findings: Finding[]): Finding[] {
  const key = (finding: Finding) => `${finding.rule} ${flowOf(finding) ? "" : finding.excerpt}`;
  return [...new Map(findings.map((finding) => [key(finding), finding])).values()];
}
