import type { Line, Step } from "../../generated/types.ts";
import {
  clock,
  connector,
  explanation,
  fieldName,
  outcomeLine,
  siteName,
  stepTitle,
  t,
} from "../text.ts";
import { useFirst } from "./controls.tsx";
import { FieldChanges, textOfChanges } from "./field-changes.tsx";
import { Folded, Name } from "./quoted.tsx";

const FIRST_LINES = 200;
/** In characters, of a stretch without a finding. */
const STRETCH = 2000;

/** A step of a tab, or an entry of the log, which also has a site. */
type Entry = Step & { site?: string };

/** The words of a step. Search reads these too, so that it finds what is shown and nothing else. */
function describe(step: Entry) {
  const { at, site, server, rules, hosts, domains = [], provenance } = step;
  const outcome =
    provenance && rules.length === 0 ? t(`provenance_${provenance}`) : outcomeLine(step);
  const aims = hosts.length > 0 ? hosts : domains.filter((it) => it !== "…");
  const aim = aims.length > 0 ? t("step_hosts", [...new Set(aims)].join(", ")) : "";
  return {
    when: clock.format(at),
    title: stepTitle(step),
    place: [...new Set([siteName(site ?? ""), connector(server)])].filter(Boolean).join(" · "),
    outcome: `${outcome} ${aim}`,
    rules: [...new Set(rules.map(({ rule }) => rule))],
  };
}

export function textOfStep(step: Entry): string {
  const { rules, ...words } = describe(step);
  return [
    ...Object.values(words),
    ...rules,
    ...rules.map(explanation),
    textOfChanges(step),
    textOfLines(step.lines),
  ]
    .join("\n")
    .toLowerCase();
}

export function textOfLines(lines: Line[]): string {
  const text = ({ label, pieces }: Line) =>
    `${fieldName(label)}\n${pieces.map(([it]) => it).join("")}`;
  return lines.map(text).join("\n").toLowerCase();
}

/** One line of a timeline. It opens at a finding, or at `words` that were searched for. */
export function StepView({ step, words }: { step: Entry; words: string[] }) {
  const { at, subject, changes, lines } = step;
  const { when, title, place, outcome, rules } = describe(step);
  const isOpen =
    lines.some(({ pieces }) => pieces.some(([, severity]) => severity)) ||
    words.some((word) => textOfLines(lines).includes(word));
  return (
    <li class={`step ${step.rules[0]?.severity ?? ""}`}>
      <time dateTime={new Date(at).toISOString()}>{when}</time>
      <strong>
        <Name text={title} />
      </strong>
      <small>
        <Name text={place} />
      </small>
      <p>
        <Name text={outcome} />
      </p>
      {rules.map((rule) => (
        <p class="muted">
          {explanation(rule)} <code>{rule}</code>
        </p>
      ))}
      <FieldChanges step={step} changes={changes} />
      {step.unlisted && <p class="muted">{t("changes_unlisted", step.unlisted)}</p>}
      {lines.length > 0 && (
        <details open={isOpen}>
          <summary>{t(subject.type === "call" ? "evidence_arguments" : "step_text")}</summary>
          <Lines lines={lines} />
        </details>
      )}
    </li>
  );
}

export function Lines({ lines }: { lines: Line[] }) {
  const [shown, more] = useFirst(lines, FIRST_LINES);
  return (
    <>
      <dl class="arguments">
        {shown.map(({ label, pieces }) => (
          <>
            <dt>
              <Name text={fieldName(label)} />
            </dt>
            <dd>
              <blockquote>
                {pieces.map(([text, severity]) => (
                  <Folded text={text} keep={STRETCH} isMarked={severity !== null} />
                ))}
              </blockquote>
            </dd>
          </>
        ))}
      </dl>
      {more}
    </>
  );
}
