// What a call would do, whose idea that was, and all that it contains.

import type { Argument, Flow, Report } from "../../generated/types.ts";
import { flowsOf, origin, story } from "../story.ts";
import { connector, fieldName, t } from "../text.ts";
import { useFirst } from "./controls.tsx";
import { Name, Quoted } from "./quoted.tsx";

const FIRST_ARGUMENTS = 12;

export function Story({ report }: { report: Report }) {
  const text = story(report);
  return (
    text && (
      <p class="story">
        <Name text={text} />
      </p>
    )
  );
}

/** Where the data was read, and each passage that named a destination. */
export function Origins({ report }: { report: Report }) {
  const flows = flowsOf(report);
  const source = flows[0]?.dataFrom;
  const mentions = flows.flatMap(({ firstSeen }) => firstSeen ?? []);
  // A passage that names several destinations is quoted once.
  const distinct = Map.groupBy(mentions, origin);
  return (
    <>
      {source && (
        <p class="muted">
          <Name text={t("story_read_with", source.name, connector(source.server))} />
        </p>
      )}
      {flows[0]?.attachment && (
        <p>
          <Name text={t("story_attachment", flows[0].attachment)} />
        </p>
      )}
      {flows[0]?.unseenTurns && <p class="caveat">{t("evidence_unseen_turns")}</p>}
      {[...distinct].map(([line, [mention]]) => (
        <section class="origin">
          <h2>
            <Name text={line} />
          </h2>
          {mention?.quote.passage && <Quoted quote={mention.quote} />}
        </section>
      ))}
    </>
  );
}

export function Arguments({
  title,
  all,
  flows,
}: {
  title: string;
  all: Argument[];
  flows: Flow[];
}) {
  // What gave the call away comes first and then where it goes, to be seen without scrolling.
  const rank = ({ name, value }: Argument) =>
    value.passage ? 2 : Number(flows.some(({ destinationField }) => destinationField === name));
  const [shown, more] = useFirst(
    all.toSorted((a, b) => rank(b) - rank(a)),
    FIRST_ARGUMENTS,
  );
  return (
    <section id="arguments">
      <h2>{title}</h2>
      <dl class="arguments">
        {shown.map(({ name, value, decoded }) => (
          <>
            <dt>
              <Name text={fieldName(name)} />
            </dt>
            <dd>
              <Quoted quote={value} />
              {decoded && <small>{t("disguise_encoding")}</small>}
              {decoded && <Quoted quote={{ before: decoded, passage: "", after: "" }} />}
            </dd>
          </>
        ))}
      </dl>
      {more}
    </section>
  );
}
