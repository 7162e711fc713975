// Tells a held call in the user's own terms: what would go where, and whose idea that was.

import type { Caption, Finding, Flow, Mention, Report, Ruling } from "../generated/types.ts";
import { sentence } from "./sentence.ts";
import { connector, deedOf, flowOf, replyPart, t } from "./text.ts";

/** The scope of a lasting answer lists them all. */
const MAX_TOLD = 3;

const BY_RULE: Record<string, "story_secret" | "story_retold" | "story_strict"> = {
  "leak.secret": "story_secret",
  "leak.free-text": "story_retold",
  "leak.strict": "story_strict",
};

/** One for each destination that is objected to. */
export function flowsOf({ findings }: Report): Flow[] {
  const [worst] = findings;
  const isAlike = ({ severity, kind }: Finding) =>
    severity === worst?.severity && (kind === "choice") === (worst.kind === "choice");
  return findings.filter(isAlike).flatMap((finding) => flowOf(finding) ?? []);
}

/** The rule behind a finding, and whose it is. */
export function rulingLine({ rule, isManaged }: Ruling): string {
  const whose = isManaged ? "managed" : "own";
  return rule ? t(`ruling_${whose}`, sentence(rule)) : t(`ruling_${whose}_list`);
}

/** The call in one sentence. */
export function story(report: Report): string | undefined {
  const [finding] = report.findings;
  const flow = finding && flowOf(finding);
  if (!flow) return undefined;
  if (flow.ruling) return rulingLine(flow.ruling);
  if (replyPart(report)) {
    const isTraced = flow.dataFrom || flow.unseenTurns || flow.arguments[0]?.value.passage;
    return isTraced
      ? t("story_reply", data(flow), flow.destination)
      : t("story_reply_again", flow.destination);
  }
  const [deed, to] = [deedOf(report), destinations(report, MAX_TOLD)];
  const where = flow.destination === report.server && !flow.outlet ? "_in" : "";
  const tool = report.subject.type === "call" ? report.subject.of.name : "";
  if (deed === "grant" && flow.outlet === "public") return t("story_open", place(flow, report));
  if (deed) return t(`story_${deed}${where}`, to);
  if (finding.kind === "steered") return t(`story_action${where}`, to, tool);
  return t(BY_RULE[finding.rule] ?? "story", data(flow), to);
}

export function destinations(report: Report, limit = Infinity): string {
  const all = flowsOf(report).map((flow) =>
    flow.outlet ? t(`target_${flow.outlet}`, place(flow, report)) : place(flow, report),
  );
  const listed = all.slice(0, limit).join(", ");
  return all.length > limit ? t("target_more", listed) : listed;
}

/** Such as "A mail from kim@far.test asked for this". */
export function origin({ record, source, bearing }: Mention): string {
  return t(`origin_${bearing}`, recordName(record, source.name));
}

/** Whoever wrote a record chose its title, so the id that the call has stands beside that. */
function place(flow: Flow, { server }: Report): string {
  const { destination, destinationName, destinationTitle, destinationField } = flow;
  if (destination === server) return connector(server);
  const name = destinationName ?? destination;
  if (destinationTitle && destinationTitle !== name)
    return t("target_titled", destinationTitle, name);
  const [, folder, file] = name.match(/^([/~].*)\/([^/]+)$/) ?? [];
  if (folder && file) return t("target_file", file, folder);
  const copy = destinationField?.match(/(?:^|\/)(b?)cc/i);
  return copy ? t(copy[1] ? "target_bcc" : "target_cc", name) : name;
}

function data({ data, dataFrom, term }: Flow): string {
  if (term) return t("story_term", term);
  return data.title || dataFrom ? recordName(data, dataFrom?.name ?? "") : t("story_own_data");
}

function recordName({ medium, title, author }: Caption, tool: string): string {
  if (medium === "record" && !title && !author) return t("record_result", tool);
  const record = title ? t(`record_${medium}_titled`, title) : t(`record_${medium}`);
  return author ? t("record_from", record, author) : record;
}
