import type { Kind, Report, TabKey } from "../../generated/types.ts";
import { request } from "../background.ts";
import { replyPart, t } from "../text.ts";
import { GuardedButton } from "./guarded-button.tsx";

/** The findings that a recording of MCP messages can show. */
const RECORDABLE: Kind[] = ["directive", "upsell", "changed", "leak", "steered"];

export function FalseAlarmLink({ place, report }: { place: TabKey; report: Report }) {
  const [worst] = report.findings;
  if (!worst || !RECORDABLE.includes(worst.kind) || replyPart(report)) return null;
  const open = () => request("openFalseAlarm", { report: report.id }, place);
  return (
    <GuardedButton id="false-alarm" class="link" onPress={open}>
      {t("false_alarm_link")}
    </GuardedButton>
  );
}
