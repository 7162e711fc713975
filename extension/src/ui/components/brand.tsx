import type { ComponentChildren } from "preact";
import { siteName, t } from "../text.ts";
import { Name } from "./quoted.tsx";

export function Brand({
  site,
  children,
}: {
  site?: string | undefined;
  children?: ComponentChildren;
}) {
  return (
    <header class="brand">
      <img src="icons/icon.svg" alt="" />
      <strong>{t("name")}</strong>
      {site && (
        <span class="address">
          <Name text={siteName(site)} />
        </span>
      )}
      {children}
    </header>
  );
}
