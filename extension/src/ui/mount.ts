import { type ComponentChild, render } from "preact";
import type { TabKey } from "../generated/types.ts";
import { t } from "./text.ts";

export function mount(page: ComponentChild, title?: string): void {
  document.title = title ? `${title} · ${t("name")}` : t("name");
  document.documentElement.lang = t("language");
  render(page, document.body);
}

/** The tab that a page was opened about. */
export function tabKeyInQuery(): TabKey {
  return JSON.parse(new URLSearchParams(location.search).get("place") ?? "{}");
}
