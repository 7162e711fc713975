import type { ComponentChildren } from "preact";
import { request, useLive } from "../background.ts";
import { t } from "../text.ts";
import { Brand } from "./brand.tsx";
import { Foreign } from "./quoted.tsx";

const LINKS = ["activity", "settings", "welcome"] as const;

const loadProblem = () => request("storageProblem", {});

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
        {children}
      </main>
    </div>
  );
}

export function StorageProblem() {
  const problem = useLive(loadProblem);
  return (
    problem && (
      <p role="alert">
        <Foreign text={t(`problem_${problem.what}`, problem.cause)} />
      </p>
    )
  );
}
