// The decision window: one question at a time, with the cautious answer under the finger.

import { useEffect, useState } from "preact/hooks";
import type { Question, QuestionDetails } from "../generated/types.ts";
import { request, useLive } from "./background.ts";
import { Answers } from "./components/answers.tsx";
import { Brand } from "./components/brand.tsx";
import { ReportEvidence } from "./components/evidence.tsx";
import { GuardedButton } from "./components/guarded-button.tsx";
import { Name } from "./components/quoted.tsx";
import { mount } from "./mount.ts";
import { destinations } from "./story.ts";
import { connector, subjectLine, t } from "./text.ts";

const ORPHAN_PATIENCE = 2000;
const loadQuestions = () => request("questions", {});

function DecisionWindow() {
  const questions = useLive(loadQuestions);
  const [picked, setPicked] = useState<string>();
  const isIdle = questions?.length === 0;
  useEffect(() => {
    // The background closes this window, unless an update made it forget that there is one.
    const timer = isIdle ? setTimeout(close, ORPHAN_PATIENCE) : undefined;
    return () => clearTimeout(timer);
  }, [isIdle]);
  const question = questions?.find(({ id }) => id === picked) ?? questions?.[0];
  if (!questions || !question) return null;
  return (
    <div class="decision" role="alertdialog" aria-labelledby="headline" aria-describedby="subject">
      <Brand site={question.place.site} />
      {questions.length > 1 && <Queue questions={questions} shown={question} onPick={setPicked} />}
      <Decision key={question.id} question={question} />
    </div>
  );
}

interface QueueProps {
  questions: Question[];
  shown: Question;
  onPick(id: string): void;
}

function Queue({ questions, shown, onPick }: QueueProps) {
  const ids = questions.map(({ id }) => id);
  const calls = questions.filter(({ outbound }) => outbound).length;
  const stopAll = calls === 0 ? "remove" : calls === questions.length ? "block" : "stop";
  return (
    <nav id="queue" aria-labelledby="queue-title">
      <div class="row">
        <strong id="queue-title">{t("decision_queue", questions.length)}</strong>
        {/* It answers what is listed, so it wakes anew whenever the list changes. */}
        <GuardedButton
          key={ids.join()}
          id="stop-all"
          onPress={() => request("answer", { ids, answer: "stop" })}
        >
          {t(`decision_${stopAll}_all`)}
        </GuardedButton>
      </div>
      <ol>
        {questions.map(({ id, report }) => (
          <li key={id}>
            <button
              type="button"
              class="entry"
              aria-current={id === shown.id}
              onClick={() => onPick(id)}
            >
              <Name
                text={`${subjectLine(report)} · ${destinations(report, 1) || connector(report.server)}`}
              />
            </button>
          </li>
        ))}
      </ol>
    </nav>
  );
}

function Decision({ question }: { question: Question }) {
  const [details, setDetails] = useState<QuestionDetails | null>(null);
  useEffect(
    () => void request("questionDetails", { id: question.id }).then(setDetails),
    [question.id],
  );
  return (
    details && (
      <>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the keyboard must reach it */}
        <main tabIndex={0}>
          <ReportEvidence report={question.report} whole={details} />
        </main>
        <Answers question={question} details={details} />
      </>
    )
  );
}

// Questions die with the background. Asking again wakes its successor, which closes this window.
chrome.runtime.connect().onDisconnect.addListener(() => location.reload());
mount(<DecisionWindow />);
