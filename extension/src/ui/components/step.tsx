import type { Line, Step } from "../../generated/types.ts";
import { address, explanation, outcomeLine, stepTitle, t } from "../text.ts";
import { Foreign } from "./quoted.tsx";

/** One line of a timeline. */
export function StepView({ step, site }: { step: Step; site?: string }) {
  const { at, server, subject, rules, hosts, changes, provenance, lines } = step;
  const when = new Date(at);
  return (
    <li class={`step ${rules[0]?.severity ?? ""}`}>
      <time dateTime={when.toISOString()}>
        {when.toLocaleString(t("language"), { dateStyle: "short", timeStyle: "medium" })}
      </time>
      <strong>
        <Foreign text={stepTitle(step)} />
      </strong>
      <small>
        <Foreign
          text={[site, server]
            .filter((it) => it !== undefined)
            .map(address)
            .join(" · ")}
        />
      </small>
      <p>
        {provenance && rules.length === 0 ? t(`provenance_${provenance}`) : outcomeLine(step)}{" "}
        {hosts.length > 0 && <Foreign text={t("step_hosts", [...new Set(hosts)].join(", "))} />}
      </p>
      {[...new Set(rules.map(({ rule }) => rule))].map((rule) => (
        <p class="muted">
          {explanation(rule)} <code>{rule}</code>
        </p>
      ))}
      {changes.map(({ name, before, after }) => (
        <p class="change">
          <Foreign text={t("step_sets", name)} />{" "}
          {before !== null && (
            <>
              <del>
                <Foreign text={before} />
              </del>{" "}
              →{" "}
            </>
          )}
          {after !== null && (
            <ins>
              <Foreign text={after} />
            </ins>
          )}
        </p>
      ))}
      {lines.length > 0 && (
        <details open={lines.some(({ pieces }) => pieces.some(([, severity]) => severity))}>
          <summary>{t(subject.type === "call" ? "evidence_arguments" : "step_text")}</summary>
          <Lines lines={lines} />
        </details>
      )}
    </li>
  );
}

export function Lines({ lines }: { lines: Line[] }) {
  return (
    <dl class="arguments">
      {lines.map(({ label, pieces }) => (
        <>
          <dt>
            <Foreign text={label} />
          </dt>
          <dd>
            <blockquote>
              {pieces.map(([text, severity]) =>
                severity ? (
                  <mark>
                    <Foreign text={text} />
                  </mark>
                ) : (
                  <Foreign text={text} />
                ),
              )}
            </blockquote>
          </dd>
        </>
      ))}
    </dl>
  );
}
