import type { Argument, Evidence, Finding, Flow, Report } from "../../generated/types.ts";
import { connector, explanation, headline, replyPart, subjectLine, t } from "../text.ts";
import { Action, download } from "./controls.tsx";
import { Foreign, Quoted } from "./quoted.tsx";

/** All that is known about one report. The decision window and the details page share it. */
export function ReportEvidence({ report }: { report: Report }) {
  const flow = report.findings.map(flowOf).find(Boolean);
  return (
    <>
      <h1 id="headline" class={report.findings[0]?.severity}>
        {headline(report)}
      </h1>
      <p class="muted" id="subject">
        <Foreign text={`${subjectLine(report)} · ${connector(report.server)}`} />
      </p>
      <Findings report={report} />
      {flow && flow.arguments.length > 0 && (
        <Arguments flow={flow} isInReply={!!replyPart(report)} />
      )}
    </>
  );
}

/** `hideQuotes` suits a page that shows the whole text anyway. */
export function Findings({ report, hideQuotes = false }: { report: Report; hideQuotes?: boolean }) {
  const isQuote = ({ evidence }: Finding) => evidence?.type === "text" && !evidence.revealed;
  return distinct(report.findings).map((finding, index) => (
    <section class="finding">
      {index === 0 && <Story report={report} />}
      <p class={flowOf(finding) && "muted"}>{explanation(finding.rule)}</p>
      {finding.evidence && !(hideQuotes && isQuote(finding)) && (
        <Detail evidence={finding.evidence} report={report} />
      )}
    </section>
  ));
}

/** A call in one sentence: this data, read by this tool, goes to this address, first seen here. */
export function Story({ report }: { report: Report }) {
  const [finding] = report.findings;
  const flow = finding && flowOf(finding);
  if (!flow) return null;
  const ofCall = finding.kind === "steered" ? steeredStory : leakStory;
  const text = replyPart(report) ? replyStory(flow) : ofCall(flow);
  return (
    <p class="story">
      <Foreign text={text} />
    </p>
  );
}

function dataLine({ dataFrom, dataName }: Flow): string {
  const name = dataName ?? dataFrom?.name;
  return name ? t("story_data", name) : t("story_own_data");
}

function replyStory(flow: Flow): string {
  const isTraced = flow.dataFrom || flow.unseenTurns || flow.arguments[0]?.value.passage;
  return isTraced
    ? t("story_reply", dataLine(flow), flow.destination)
    : t("story_reply_again", flow.destination);
}

function leakStory(flow: Flow): string {
  const [{ destination, firstSeen }, what] = [flow, dataLine(flow)];
  return firstSeen
    ? t("story_first_seen", what, connector(destination), firstSeen.source.name)
    : t("story", what, connector(destination));
}

function steeredStory({ deed, destination, firstSeen }: Flow): string {
  const act = t(`story_${deed ?? "action"}`, connector(destination));
  return firstSeen ? `${act} ${t("story_prompted", firstSeen.source.name)}` : act;
}

function Detail({ evidence, report }: { evidence: Evidence; report: Report }) {
  switch (evidence.type) {
    case "text":
      return <TextEvidence evidence={evidence} />;
    case "gatedTools":
      return (
        <>
          <Lines title={t("evidence_gated")} lines={evidence.tools} />
          <Hosts hosts={evidence.hosts} />
        </>
      );
    case "change":
      return (
        <>
          <Lines title={t("evidence_added")} lines={evidence.added} class="added" />
          <Lines title={t("evidence_removed")} lines={evidence.removed} class="removed" />
        </>
      );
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
          <Lines title={t("evidence_settable")} lines={evidence.settable} />
        </>
      );
    case "cache":
      return <Lines title={t(`provenance_${evidence.provenance}`)} lines={[evidence.resource]} />;
    case "shape":
      return (
        <p class="actions">
          <Action id="shape" onPress={() => download("trifence-shape.json", evidence.json)}>
            {t("evidence_shape")}
          </Action>
        </p>
      );
    case "flow":
      return <Route flow={evidence} report={report} />;
  }
}

function Lines({ title, lines, ...rest }: { title: string; lines: string[]; class?: string }) {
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

function Route({
  flow: { dataFrom, deed, destination, firstSeen, unseenTurns },
  report,
}: {
  flow: Flow;
  report: Report;
}) {
  const part = replyPart(report);
  const tool = report.subject.type === "call" ? report.subject.of.name : "";
  const otherServer = dataFrom?.server === report.server ? undefined : dataFrom?.server;
  return (
    <>
      <ol class="route">
        {dataFrom && <Stop label={t("route_from")} name={dataFrom.name} server={otherServer} />}
        <Stop
          label={t(part ? "route_inside" : "route_through")}
          name={part ? t(`route_${part}`) : tool}
        />
        <Stop
          label={t(deed === "delete" ? "route_target" : "route_to")}
          name={connector(destination)}
        />
      </ol>
      {unseenTurns && <p class="caveat">{t("evidence_unseen_turns")}</p>}
      {firstSeen?.quote.passage && <h2>{t("evidence_first_seen")}</h2>}
      {firstSeen?.quote.passage && <Quoted quote={firstSeen.quote} />}
    </>
  );
}

function Stop({
  label,
  name,
  server,
}: {
  label: string;
  name: string;
  server?: string | undefined;
}) {
  return (
    <li>
      <small>{label}</small>
      <strong>
        <Foreign text={name} />
      </strong>
      {server && <small class="address">{connector(server)}</small>}
    </li>
  );
}

function Arguments({ flow, isInReply }: { flow: Flow; isInReply: boolean }) {
  // What gave the call away comes first and then its text, to be seen without scrolling.
  const telling = ({ value }: Argument) => Number(value.passage !== "");
  const length = ({ value }: Argument) => value.before.length + value.passage.length;
  const sorted = flow.arguments.toSorted(
    (a, b) => telling(b) - telling(a) || length(b) - length(a),
  );
  return (
    <section>
      <h2>{t(isInReply ? "evidence_address" : "evidence_arguments")}</h2>
      <dl class="arguments">
        {sorted.map(({ name, value }) => (
          <>
            <dt>
              <Foreign text={name} />
            </dt>
            <dd>
              <Quoted quote={value} />
            </dd>
          </>
        ))}
      </dl>
    </section>
  );
}

function flowOf({ evidence }: Finding): Flow | undefined {
  return evidence?.type === "flow" ? evidence : undefined;
}

/** A result often holds the same text twice, once as prose and once as data. */
function distinct(findings: Finding[]): Finding[] {
  const key = (finding: Finding) =>
    `${finding.rule} ${flowOf(finding)?.destination ?? finding.excerpt}`;
  return [...new Map(findings.map((finding) => [key(finding), finding])).values()];
}
