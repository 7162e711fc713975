import type { ComponentChildren } from "preact";
import { request, useLive } from "../background.ts";
import { causeLine, t } from "../text.ts";
import { Administration } from "./administration.tsx";
import { Brand } from "./brand.tsx";
import { ReloadOffer } from "./prompts.tsx";
import { Foreign } from "./quoted.tsx";

const LINKS = ["activity", "settings", "welcome"] as const;

const loadProblem = () => request("storageProblem", {});
const loadStale = () => request("staleTabs", {});

/** The frame of the pages that fill a tab. */
export function Page({
  title,
  site,
  children,
}: {
  title: string;
  site?: string;
  children: ComponentChildren;
}) {
  return (
    <div class="page">
      <Brand site={site}>
        <nav>
          {LINKS.map((name) => (
            <a
              href={`${name}.html`}
              aria-current={location.pathname === `/${name}.html` ? "page" : undefined}
            >
              {t(`nav_${name}`)}
            </a>
          ))}
        </nav>
      </Brand>
      <main>
        <h1>{title}</h1>
        <StorageProblem />
        <Administration />
        <StaleTabs />
        {children}
      </main>
    </div>
  );
}

export function StaleTabs() {
  return useLive(loadStale)?.map((tab) => <ReloadOffer key={tab.place.tab} {...tab} />);
}

export function StorageProblem() {
  const problem = useLive(loadProblem);
  return (
    problem && (
      <p role="alert">
        <Foreign
          text={t(
            `problem_${problem.what}`,
            typeof problem.cause === "string" ? problem.cause : causeLine(problem.cause),
          )}
        />
      </p>
    )
  );
}
