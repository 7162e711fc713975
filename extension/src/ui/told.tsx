// "What your agent was told": each connector's words as the model got them.

import { useState } from "preact/hooks";
import type { Change, InventoryServer, InventoryTool, Step } from "../generated/types.ts";
import { request, useLive } from "./background.ts";
import { Search, Toggle, useFirst } from "./components/controls.tsx";
import { GuardedButton } from "./components/guarded-button.tsx";
import { Page } from "./components/page.tsx";
import { Name } from "./components/quoted.tsx";
import { StepView, textOfStep } from "./components/step.tsx";
import { hasFinding, Tool, textOfTool } from "./components/tool.tsx";
import { mount, tabKeyInQuery } from "./mount.ts";
import { connector, number, t } from "./text.ts";

/** Up to this many tools in all are listed at once. Of more, only those with findings are. */
const FEW_TOOLS = 15;
/** Likewise for the tools of one connector that open by themselves. */
const FEW_OPEN = 3;
const FIRST_STEPS = 5;

interface Query {
  words: string[];
  findingsOnly: boolean;
}

const place = tabKeyInQuery();
const load = () => request("inventory", {}, place);
const change = (change: Change) => void request("change", { site: place.site, change });
const isAsking = ({ words, findingsOnly }: Query) => words.length > 0 || findingsOnly;
const hasAll = (text: string, words: string[]) => words.every((word) => text.includes(word));

function matching({ name, tools }: InventoryServer, { words, findingsOnly }: Query) {
  const fits = (tool: InventoryTool) =>
    words.length === 0 || hasAll(`${connector(name).toLowerCase()}\n${textOfTool(tool)}`, words);
  return tools.filter((tool) => (!findingsOnly || hasFinding(tool)) && fits(tool));
}

function InventoryPage() {
  const inventory = useLive(load);
  const [query, setQuery] = useState<Query>({ words: [], findingsOnly: false });
  if (!inventory) return null;
  const servers = inventory.servers.toSorted((a, b) =>
    connector(a.name).localeCompare(connector(b.name)),
  );
  const count = servers.flatMap(({ tools }) => tools).length;
  const tokens = servers.reduce((sum, it) => sum + it.tokens, 0);
  const found = servers.map((server) => ({ server, matches: matching(server, query) }));
  const shown = found.filter(({ matches }) => matches.length > 0 || !isAsking(query));
  return (
    <Page title={t("told_title")} site={place.site}>
      <p class="muted">{t(servers.length === 0 ? "told_nothing" : "told_detail")}</p>
      {inventory.hasAllThree && (
        <p class="callout" id="all-three">
          {t("told_all_three")}
        </p>
      )}
      {servers.length > 0 && (
        <>
          <div class="actions">
            <Search onSearch={(words) => setQuery({ ...query, words })} />
            <Toggle
              id="findings-only"
              label={t("told_findings_only")}
              checked={query.findingsOnly}
              onToggle={(findingsOnly) => setQuery({ ...query, findingsOnly })}
            />
          </div>
          <p role="status" class="muted" id="count">
            {isAsking(query)
              ? t("told_matches", shown.flatMap(({ matches }) => matches).length, count)
              : t("told_total", servers.length, number(tokens))}
          </p>
        </>
      )}
      {shown.map(({ server, matches }) => (
        <Server
          key={server.name}
          server={server}
          listed={isAsking(query) || count <= FEW_TOOLS ? matches : matches.filter(hasFinding)}
          showsRest={!isAsking(query)}
        />
      ))}
      <Steps steps={inventory.steps} query={query} />
    </Page>
  );
}

interface ServerProps {
  server: InventoryServer;
  /** The tools that are in view from the start. */
  listed: InventoryTool[];
  showsRest: boolean;
}

function Server({ server: { name, isOff, tokens, tools }, listed, showsRest }: ServerProps) {
  const flagged = tools.filter(hasFinding);
  const changed = listed.filter((tool) => tool.change).map((tool) => tool.name);
  const rest = showsRest ? tools.filter((tool) => !listed.includes(tool)) : [];
  const [first, more] = useFirst(listed, FEW_TOOLS);
  const show = (tool: InventoryTool) => (
    <Tool
      key={tool.name}
      server={name}
      tool={tool}
      isServerOff={isOff}
      startsOpen={flagged.length <= FEW_OPEN && flagged.includes(tool)}
      onChange={change}
    />
  );
  const size = t("told_server_size", tools.filter((tool) => tool.name).length, number(tokens));
  return (
    <section class="card server">
      <h2>
        <Name text={connector(name)} />
      </h2>
      <Toggle
        value={name}
        label={t("told_server_on")}
        detail={tools.length > 0 ? size : t("told_no_definitions")}
        checked={!isOff}
        onToggle={(on) => change({ type: "switch", server: name, tool: null, off: !on })}
      />
      {first.map(show)}
      {more}
      {changed.length > 1 && (
        <GuardedButton
          class="acknowledge-all"
          onPress={() => request("acknowledge", { server: name, tools: changed })}
        >
          {t("told_acknowledge_all", changed.length)}
        </GuardedButton>
      )}
      {rest.length > 0 && (
        <details class="rest">
          <summary>{t(listed.length > 0 ? "told_rest" : "told_all", rest.length)}</summary>
          {rest.map(show)}
        </details>
      )}
    </section>
  );
}

function Steps({ steps, query: { words, findingsOnly } }: { steps: Step[]; query: Query }) {
  const fits = (step: Step) =>
    (!findingsOnly || step.rules.length > 0) &&
    (words.length === 0 || hasAll(textOfStep(step), words));
  const [shown, more] = useFirst(steps.filter(fits), FIRST_STEPS);
  return (
    shown.length > 0 && (
      <section class="card">
        <h2>{t("told_steps")}</h2>
        <ol class="steps">
          {shown.map((step) => (
            <StepView key={step.id} step={step} words={words} />
          ))}
        </ol>
        {more}
      </section>
    )
  );
}

mount(<InventoryPage />, t("told_title"));
