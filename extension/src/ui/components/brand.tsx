import type { ComponentChildren } from "preact";
import { address, t } from "../text.ts";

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
      {site && <span class="address">{address(site)}</span>}
      {children}
    </header>
  );
}
