// One tool, or a connector's instructions: what it says, how it has changed, and its switches.

import { useState } from "preact/hooks";
import type {
  CapabilityFlags,
  Change,
  Evidence,
  InventoryTool,
  Report,
} from "../../generated/types.ts";
import { request } from "../background.ts";
import { headline, number, outcomeLine, t } from "../text.ts";
import { Toggle } from "./controls.tsx";
import { Changes, Findings } from "./evidence.tsx";
import { GuardedButton } from "./guarded-button.tsx";
import { Foreign, Name } from "./quoted.tsx";
import { Lines, textOfLines } from "./step.tsx";

const CAPABILITIES: (keyof CapabilityFlags)[] = ["private", "outsiders", "wayOut", "consequential"];

/** A change that is only a note has the mark of its own, which can be acknowledged. */
function warningOf({ report, isOff }: InventoryTool): Report | undefined {
  const isWorthy = report?.findings.some((it) => it.severity !== "note" || it.kind !== "changed");
  return report && isWorthy && !isOff ? report : undefined;
}

export function hasFinding(tool: InventoryTool): boolean {
  return tool.change !== null || warningOf(tool) !== undefined;
}

function chipsOf(tool: InventoryTool): string[] {
  return CAPABILITIES.filter((it) => tool.abilities[it]).map((it) => t(`ability_${it}`));
}

export function textOfTool(tool: InventoryTool): string {
  const { name, summary, lines, change } = tool;
  const said = [
    name || t("told_instructions"),
    summary,
    ...chipsOf(tool),
    ...(change?.removed ?? []),
  ];
  return `${said.join("\n").toLowerCase()}\n${textOfLines(lines)}`;
}

interface Props {
  server: string;
  tool: InventoryTool;
  isServerOff: boolean;
  startsOpen: boolean;
  onChange(change: Change): void;
}

export function Tool({ startsOpen, ...props }: Props) {
  const { name, tokens, isOff, isGiven, change } = props.tool;
  const [isOpen, setOpen] = useState(startsOpen);
  const report = warningOf(props.tool);
  const isChanged = change || report?.findings.some(({ kind }) => kind === "changed");
  return (
    <details
      class={`tool ${report?.findings[0]?.severity ?? ""}`}
      data-tool={name}
      open={isOpen}
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
    >
      <summary>
        <small class="tokens">{t("told_tokens", number(tokens))}</small>
        <strong class={isGiven ? undefined : "removed"}>
          <Name text={name || t("told_instructions")} />
        </strong>
        {!isGiven && <span class="chip">{t(isOff ? "told_off" : "told_removed")}</span>}
        {isChanged && <span class="chip changed">{t("told_changed")}</span>}
        {chipsOf(props.tool).map((chip) => (
          <span class="chip">{chip}</span>
        ))}
      </summary>
      {isOpen && <Definition {...props} />}
    </details>
  );
}

function Definition({ server, tool, isServerOff, onChange }: Omit<Props, "startsOpen">) {
  const { name, summary, lines, abilities, isOff, change } = tool;
  const report = warningOf(tool);
  const isShownBelow = (it: Evidence) =>
    (it.type === "text" && !it.revealed && lines.length > 0) ||
    (it.type === "change" && report?.findings[0]?.severity !== "danger");
  return (
    <>
      {report && (
        <>
          <p class="verdict">
            {headline(report)}. {outcomeLine(report)}
          </p>
          <Findings report={report} hides={isShownBelow} />
        </>
      )}
      {change && (
        <section class="diff">
          <Changes diff={change} />
          <GuardedButton
            class="acknowledge"
            onPress={() => request("acknowledge", { server, tools: [name] })}
          >
            {t("told_acknowledge")}
          </GuardedButton>
        </section>
      )}
      <Lines lines={lines} />
      {lines.length === 0 && (
        <p class="muted">
          <Foreign text={summary} /> {t("told_no_room")}
        </p>
      )}
      {name && !isServerOff && (
        <fieldset>
          <legend>{t("told_abilities")}</legend>
          {CAPABILITIES.map((ability) => (
            <Toggle
              value={ability}
              label={t(`ability_${ability}`)}
              checked={abilities[ability]}
              onToggle={(has) =>
                onChange({
                  type: "correct",
                  server,
                  tool: name,
                  abilities: { ...abilities, [ability]: has },
                })
              }
            />
          ))}
          <Toggle
            value="enabled"
            label={t("told_tool_on")}
            checked={!isOff}
            onToggle={(on) => onChange({ type: "switch", server, tool: name, off: !on })}
          />
        </fieldset>
      )}
    </>
  );
}
