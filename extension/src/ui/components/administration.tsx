// What an administrator's policy means for the user, wherever they are.

import { request, useLive } from "../background.ts";
import { problemLine } from "../sentence.ts";
import { t } from "../text.ts";
import { useFirst } from "./controls.tsx";
import { Foreign, Name } from "./quoted.tsx";

const FIRST_PROBLEMS = 3;

const load = () => request("administration", {});

export function Administration() {
  const { collector, problems = [] } = useLive(load) ?? {};
  const [first, more] = useFirst(problems, FIRST_PROBLEMS);
  return (
    <>
      {collector && (
        <p class="callout" id="collector">
          <Name text={t("policy_collector", collector)} />
        </p>
      )}
      {problems.length > 0 && (
        <div class="callout" id="policy-problems">
          <p>{t("policy_problems")}</p>
          <ul>
            {first.map((problem) => (
              <li>
                <Foreign text={problemLine(problem)} />
              </li>
            ))}
          </ul>
          {more}
        </div>
      )}
    </>
  );
}
