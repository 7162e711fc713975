// "What your agent was told": each connector's words as the model got them.

import type {
  CapabilityFlags,
  Change,
  InventoryServer,
  InventoryTool,
} from "../generated/types.ts";
import { request, useLive } from "./background.ts";
import { Toggle } from "./components/controls.tsx";
import { Findings } from "./components/evidence.tsx";
import { Page } from "./components/page.tsx";
import { Foreign } from "./components/quoted.tsx";
import { Lines, StepView } from "./components/step.tsx";
import { mount, tabKeyInQuery } from "./mount.ts";
import { connector, headline, outcomeLine, t } from "./text.ts";

const CAPABILITIES: (keyof CapabilityFlags)[] = ["private", "outsiders", "wayOut", "consequential"];

const place = tabKeyInQuery();
const load = () => request("inventory", {}, place);
const change = (change: Change) => void request("change", { site: place.site, change });

function InventoryPage() {
  const inventory = useLive(load);
  return (
    <Page title={t("told_title")} site={place.site}>
      <p class="muted">{t(inventory?.servers.length === 0 ? "told_nothing" : "told_detail")}</p>
      {inventory?.hasAllThree && (
        <p class="callout" id="all-three">
          {t("told_all_three")}
        </p>
      )}
      {inventory?.servers.map((server) => (
        <Server key={server.name} server={server} />
      ))}
      {inventory && inventory.steps.length > 0 && (
        <section class="card">
          <h2>{t("told_steps")}</h2>
          <ol class="steps">
            {inventory.steps.map((step) => (
              <StepView key={step.id} step={step} />
            ))}
          </ol>
        </section>
      )}
    </Page>
  );
}

function Server({ server: { name, isOff, tokens, tools } }: { server: InventoryServer }) {
  return (
    <section class="card server">
      <h2>
        <Foreign text={connector(name)} />
      </h2>
      <Toggle
        value={name}
        label={t("told_server_on")}
        detail={t(tools.length > 0 ? "told_server_size" : "told_no_definitions", tokens)}
        checked={!isOff}
        onToggle={(on) => change({ type: "switch", server: name, tool: null, off: !on })}
      />
      {tools.map((tool) => (
        <Tool key={tool.name} server={name} tool={tool} isServerOff={isOff} />
      ))}
    </section>
  );
}

function Tool({
  server,
  tool,
  isServerOff,
}: {
  server: string;
  tool: InventoryTool;
  isServerOff: boolean;
}) {
  const { name, lines, abilities, isOff, report } = tool;
  const finding = isOff ? undefined : report?.findings[0];
  return (
    <details
      class={`tool ${finding?.severity ?? ""}`}
      data-tool={name}
      open={finding && finding.severity !== "note"}
    >
      <summary>
        <strong class={isOff ? "removed" : undefined}>
          <Foreign text={name || t("told_instructions")} />
        </strong>
        {CAPABILITIES.filter((ability) => abilities[ability]).map((ability) => (
          <span class="chip">{t(`ability_${ability}`)}</span>
        ))}
      </summary>
      {finding && report && (
        <>
          <p class="verdict">
            {headline(report)}. {outcomeLine(report)}
          </p>
          <Findings report={report} hideQuotes />
        </>
      )}
      <Lines lines={lines} />
      {name && !isServerOff && (
        <fieldset>
          <legend>{t("told_abilities")}</legend>
          {CAPABILITIES.map((ability) => (
            <Toggle
              value={ability}
              label={t(`ability_${ability}`)}
              checked={abilities[ability]}
              onToggle={(has) =>
                change({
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
            onToggle={(on) => change({ type: "switch", server, tool: name, off: !on })}
          />
        </fieldset>
      )}
    </details>
  );
}

mount(<InventoryPage />, t("told_title"));
