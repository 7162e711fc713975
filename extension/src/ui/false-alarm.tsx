// Shows a false alarm as a case with its values replaced, for the user to read and then save.

import type { Case } from "../generated/types.ts";
import { request } from "./background.ts";
import { download } from "./components/controls.tsx";
import { Page } from "./components/page.tsx";
import { Foreign } from "./components/quoted.tsx";
import { mount, tabKeyInQuery } from "./mount.ts";
import { t } from "./text.ts";

const FILE = "trifence-false-alarm.jsonl";

function Recording({ recording, mode, reproduces, keptWords }: Case) {
  return (
    <>
      <p>{t("false_alarm_intro")}</p>
      <p id="kept">
        <Foreign
          text={
            keptWords.length > 0
              ? t("false_alarm_kept", keptWords.join(", "))
              : t("false_alarm_none_kept")
          }
        />
      </p>
      <p id="reproduces" class={reproduces ? undefined : "caveat"}>
        {t(reproduces ? "false_alarm_reproduces" : "false_alarm_differs")}{" "}
        <code>{`trifence replay ${mode === "strict" ? "--mode strict " : ""}${FILE}`}</code>
      </p>
      <div class="actions">
        <button type="button" id="save" class="primary" onClick={() => download(FILE, recording)}>
          {t("false_alarm_save")}
        </button>
      </div>
      <blockquote id="recording">
        {recording.split("\n").map((line) => (
          <p>
            <Foreign text={line} />
          </p>
        ))}
      </blockquote>
    </>
  );
}

const [place, title] = [tabKeyInQuery(), t("false_alarm_title")];
const report = new URLSearchParams(location.search).get("report") ?? "";

// It is made once, so that what is saved is what was read.
void request("falseAlarm", { report }, place).then((found) =>
  mount(
    <Page title={title} site={place.site}>
      {found ? <Recording {...found} /> : <p>{t("false_alarm_gone")}</p>}
    </Page>,
    title,
  ),
);
