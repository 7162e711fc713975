// The buttons of a question. Whatever outlasts this one call says, in view, what it covers.

import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Question, QuestionDetails, Response } from "../../generated/types.ts";
import { request } from "../background.ts";
import { destinations, flowsOf } from "../story.ts";
import { connector, deedOf, siteName, t } from "../text.ts";
import { FalseAlarmLink } from "./false-alarm-link.tsx";
import { GuardedButton, useAwake } from "./guarded-button.tsx";
import { Name } from "./quoted.tsx";

export function Answers({ question, details }: { question: Question; details: QuestionDetails }) {
  const { id, place, report, outbound, grants } = question;
  const answer = (answer: Response) => () => void request("answer", { ids: [id], answer });
  const [isAwake, stop] = [useAwake(), answer("stop")];
  useEffect(() => {
    const stopOnEscape = ({ key, repeat }: KeyboardEvent) =>
      key === "Escape" && !repeat && isAwake && stop();
    window.addEventListener("keydown", stopOnEscape);
    return () => window.removeEventListener("keydown", stopOnEscape);
  });

  const [grant] = details.chatGrants;
  const [server, site] = [connector(report.server), siteName(place.site)];
  const isOnlyConnector = grant?.destination === report.server && !flowsOf(report)[0]?.outlet;
  const reach = isOnlyConnector ? "connector" : deedOf(report) ? "target" : "recipient";
  return (
    <footer>
      <Countdown question={question} />
      <div class="actions">
        <GuardedButton id="stop" class="primary" isDefault onPress={stop}>
          {t(outbound ? "decision_block" : "decision_remove")}
        </GuardedButton>
        <GuardedButton id="allow" onPress={answer("allow")}>
          {t(outbound ? "decision_allow_once" : "decision_let_through")}
        </GuardedButton>
      </div>
      {grant && (
        <Lasting
          id="scope"
          scope={t(`decision_scope_${reach}`, grant.tool, server, destinations(report))}
        >
          <GuardedButton id="chat" onPress={answer("inChat")}>
            {t("decision_in_chat")}
          </GuardedButton>
          {grants.length > 0 && (
            <GuardedButton id="always" onPress={answer("always")}>
              {t("decision_always", site)}
            </GuardedButton>
          )}
        </Lasting>
      )}
      {details.mayTrust && (
        <Lasting id="trust-scope" scope={t("decision_scope_trust", server, site)}>
          <GuardedButton id="trust" onPress={answer("trust")}>
            {t("decision_trust")}
          </GuardedButton>
        </Lasting>
      )}
      <FalseAlarmLink place={place} report={report} />
    </footer>
  );
}

function Lasting({
  id,
  scope,
  children,
}: {
  id: string;
  scope: string;
  children: ComponentChildren;
}) {
  return (
    <fieldset class="lasting">
      <legend id={id}>
        <Name text={scope} />
      </legend>
      {children}
    </fieldset>
  );
}

function Countdown({ question: { deadline, outbound, report } }: { question: Question }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 500);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.max(0, Math.ceil((deadline - now) / 1000));
  return (
    <p class="muted" role="timer">
      {t(`decision_wait_${deedOf(report) ?? (outbound ? "call" : "text")}`)}{" "}
      {t(outbound ? "decision_blocks_in" : "decision_removes_in", seconds)}
    </p>
  );
}
