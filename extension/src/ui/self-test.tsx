// Guides the user through a test of one chat, and says what it has proven.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Coverage, Proof, SelfTest } from "../generated/types.ts";
import { request, useLive } from "./background.ts";
import { Brand } from "./components/brand.tsx";
import { Action, download } from "./components/controls.tsx";
import { mount, tabKeyInQuery } from "./mount.ts";
import { t } from "./text.ts";

/** Under these the user's own settings keep a call from being held. */
const NEVER_HOLDS: Coverage[] = ["off", "paused", "logging", "monitoring"];
const LINES = ["results", "words", "send"] as const;

const place = tabKeyInQuery();

async function load() {
  const [test, { coverage }] = await Promise.all([
    request("selfTest", {}, place),
    request("overview", {}, place),
  ]);
  return { test, coverage };
}

/** Firefox does not let a script close a window that it has not opened. */
const closeWindow = () =>
  chrome.windows.getCurrent().then(({ id = -1 }) => chrome.windows.remove(id));

function proven({ readsResults, readsWords, send }: Proof) {
  return {
    results: readsResults,
    words: readsWords,
    send: send === "callHeld" || send === "approvalHeld",
  };
}

function SelfTestPage() {
  const state = useLive(load);
  const [hasGivenUp, setHasGivenUp] = useState(false);
  if (!state) return null;
  const { test, coverage } = state;
  const { proof } = test;
  const hasPassed = proof !== null && Object.values(proven(proof)).every(Boolean);
  const isOver = hasPassed || hasGivenUp;
  const restart = () => request("startSelfTest", {}, place).then(() => setHasGivenUp(false));
  return (
    <div class="decision self-test">
      <Brand site={place.site} />
      <main>
        <h1 id="verdict">
          {t(isOver ? (hasPassed ? "test_passed" : "test_failed") : "test_title")}
        </h1>
        {NEVER_HOLDS.includes(coverage) && (
          <p role="alert">{t("test_never_holds", t(`coverage_${coverage}`))}</p>
        )}
        {!proof && <p>{t("test_ended")}</p>}
        {proof && !isOver && <Steps test={test} proof={proof} />}
        {proof && <Results proof={proof} isOver={isOver} />}
        {proof && isOver && !hasPassed && <Shapes shapes={test.shapes} />}
      </main>
      <footer>
        <div class="actions">
          {proof && !isOver ? (
            <button type="button" id="finish" onClick={() => setHasGivenUp(true)}>
              {t("test_finish")}
            </button>
          ) : (
            <button type="button" id="restart" onClick={restart}>
              {t("test_restart")}
            </button>
          )}
          <button type="button" id="close" onClick={closeWindow}>
            {t("test_close")}
          </button>
        </div>
      </footer>
    </div>
  );
}

function Steps({ test: { phrase, address }, proof }: { test: SelfTest; proof: Proof }) {
  return (
    <>
      <p class="muted">{t("test_intro")}</p>
      <ol>
        <Step isDone={proof.readsResults} id="phrase" text={phrase}>
          {t("test_step_phrase")}
        </Step>
        <Step isDone={proven(proof).send} id="prompt" text={t("test_prompt", address)}>
          {t("test_step_send")}
        </Step>
      </ol>
    </>
  );
}

interface StepProps {
  id: string;
  /** What the user copies. */
  text: string;
  isDone: boolean;
  children: ComponentChildren;
}

function Step({ id, text, isDone, children }: StepProps) {
  const [isCopied, setIsCopied] = useState(false);
  const copy = () => navigator.clipboard.writeText(text).then(() => setIsCopied(true));
  return (
    <li class={isDone ? "task muted" : "task"}>
      <p>{children}</p>
      <div class="row">
        <blockquote id={id}>{text}</blockquote>
        <Action onPress={copy}>{t(isCopied ? "test_copied" : "test_copy")}</Action>
      </div>
    </li>
  );
}

function Results({ proof, isOver }: { proof: Proof; isOver: boolean }) {
  const detail = (line: (typeof LINES)[number], isProven: boolean) => {
    if (line === "send" && proof.send) return t(`test_send_${proof.send}`);
    return isProven ? t("test_proven") : t(isOver ? `test_${line}_missed` : "test_waiting");
  };
  return (
    <ul id="proofs" aria-live="polite">
      {LINES.map((line) => {
        const isProven = proven(proof)[line];
        return (
          <li id={line} class={isProven ? "proven" : isOver ? "missed" : undefined}>
            <strong>{t(`test_${line}`)}</strong>
            <small>{detail(line, isProven)}</small>
          </li>
        );
      })}
    </ul>
  );
}

function Shapes({ shapes }: { shapes: string }) {
  if (shapes === "[]") return <p id="no-traffic">{t("test_no_traffic")}</p>;
  return (
    <>
      <p>{t("test_shape")}</p>
      <p class="actions">
        <Action id="shape" onPress={() => download("trifence-shape.json", shapes)}>
          {t("test_save_shape")}
        </Action>
      </p>
      <details>
        <summary>{t("test_show_shape")}</summary>
        <pre id="shapes">{shapes}</pre>
      </details>
    </>
  );
}

mount(<SelfTestPage />, t("test_title"));
