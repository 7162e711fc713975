// The decision window: one question at a time, with the cautious answer under the finger.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Answer, Question } from "../generated/types.ts";
import { request, useLive } from "./background.ts";
import { Brand } from "./components/brand.tsx";
import { ReportEvidence } from "./components/evidence.tsx";
import { GuardedButton } from "./components/guarded-button.tsx";
import { mount } from "./mount.ts";
import { t } from "./text.ts";

const ORPHAN_PATIENCE = 2000;
const loadQuestions = () => request("questions", {});

function DecisionWindow() {
  const questions = useLive(loadQuestions);
  const isIdle = questions?.length === 0;
  useEffect(() => {
    // The background closes this window, unless an update made it forget that there is one.
    const timer = isIdle ? setTimeout(close, ORPHAN_PATIENCE) : undefined;
    return () => clearTimeout(timer);
  }, [isIdle]);
  const [question, ...later] = questions ?? [];
  return question && <Decision key={question.id} question={question} later={later.length} />;
}

function Decision({ question, later }: { question: Question; later: number }) {
  const { id, place, report, outbound, grants, deadline } = question;
  const answer = (answer: Answer) => void request("answer", { id, answer });
  const stopButton = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => stopButton.current?.focus(), []);
  useEffect(() => {
    const stopOnEscape = ({ key }: KeyboardEvent) =>
      key === "Escape" && stopButton.current?.click();
    window.addEventListener("keydown", stopOnEscape);
    return () => window.removeEventListener("keydown", stopOnEscape);
  }, []);

  const destinations = grants.map((grant) => grant.destination).join(", ");
  return (
    <div class="decision" role="alertdialog" aria-labelledby="headline" aria-describedby="subject">
      <Brand site={place.site} />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the keyboard must reach it */}
      <main tabIndex={0}>
        <ReportEvidence report={report} />
      </main>
      <footer>
        <p class="muted">
          <Countdown deadline={deadline} outbound={outbound} />{" "}
          {later > 0 && t("decision_more", later)}
        </p>
        <div class="actions">
          <button
            type="button"
            id="stop"
            class="primary"
            ref={stopButton}
            onClick={() => answer("stop")}
          >
            {t(outbound ? "decision_block" : "decision_remove")}
          </button>
          <GuardedButton id="allow" onPress={() => answer("allow")}>
            {t(outbound ? "decision_allow_once" : "decision_let_through")}
          </GuardedButton>
          {grants.length > 0 && (
            <GuardedButton
              id="always"
              title={t("decision_always_hint", destinations)}
              onPress={() => answer("always")}
            >
              {t("decision_always")}
            </GuardedButton>
          )}
        </div>
      </footer>
    </div>
  );
}

function Countdown({ deadline, outbound }: { deadline: number; outbound: boolean }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 500);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.max(0, Math.ceil((deadline - now) / 1000));
  return (
    <span role="timer">{t(outbound ? "decision_blocks_in" : "decision_removes_in", seconds)}</span>
  );
}

// Questions die with the background. Asking again wakes its successor, which closes this window.
chrome.runtime.connect().onDisconnect.addListener(() => location.reload());
mount(<DecisionWindow />);
