// Tells a held call in the user's own terms: what would go where, and whose idea that was.

import type { Caption, Flow, Mention, Report } from "../generated/types.ts";
import { connector, deedOf, flowOf, replyPart, t } from "./text.ts";

const BY_RULE: Record<string, "story_secret" | "story_retold" | "story_strict"> = {
  "leak.secret": "story_secret",
  "leak.free-text": "story_retold",
  "leak.strict": "story_strict",
};

/** One for each destination that is objected to. */
export function flowsOf({ findings }: Report): Flow[] {
  const gravest = findings.filter(({ severity }) => severity === findings[0]?.severity);
  return gravest.flatMap((finding) => flowOf(finding) ?? []);
}

/** The call in one sentence. */
export function story(report: Report): string | undefined {
  const [finding] = report.findings;
  const flow = finding && flowOf(finding);
  if (!flow) return undefined;
  if (replyPart(report)) {
    const isTraced = flow.dataFrom || flow.unseenTurns || flow.arguments[0]?.value.passage;
    return isTraced
      ? t("story_reply", data(flow), flow.destination)
      : t("story_reply_again", flow.destination);
  }
  const [deed, to] = [deedOf(report), destinations(report)];
  const where = flow.destination === report.server ? "_in" : "";
  const tool = report.subject.type === "call" ? report.subject.of.name : "";
  if (deed) return t(`story_${deed}${where}`, to);
  if (finding.kind === "steered") return t(`story_action${where}`, to, tool);
  return t(BY_RULE[finding.rule] ?? "story", data(flow), to);
}

export function destinations(report: Report): string {
  return flowsOf(report)
    .map((flow) => (flow.destination === report.server ? connector(report.server) : target(flow)))
    .join(", ");
}

/** Such as "A mail from kim@far.test asked for this". */
export function origin({ record, source, bearing }: Mention): string {
  return t(`origin_${bearing}`, recordName(record, source.name));
}

/** Whoever wrote a record chose its title, so the id that the call has stands beside that. */
function target({ destination, destinationName, destinationField }: Flow): string {
  const letters = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const name = destinationName ?? destination;
  if (letters(name) !== letters(destination)) return t("target_titled", name, destination);
  const [, folder, file] = name.match(/^([/~].*)\/([^/]+)$/) ?? [];
  if (folder && file) return t("target_file", file, folder);
  const copy = destinationField?.match(/(?:^|\/)(b?)cc/i);
  return copy ? t(copy[1] ? "target_bcc" : "target_cc", name) : name;
}

function data({ data, dataFrom }: Flow): string {
  return data.title || dataFrom ? recordName(data, dataFrom?.name ?? "") : t("story_own_data");
}

function recordName({ medium, title, author }: Caption, tool: string): string {
  if (medium === "record" && !title && !author) return t("record_result", tool);
  const record = title ? t(`record_${medium}_titled`, title) : t(`record_${medium}`);
  return author ? t("record_from", record, author) : record;
}
