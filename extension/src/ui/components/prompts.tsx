// What a tab needs of its user: an answer, or a reload.

import type { TabKey } from "../../generated/types.ts";
import { request } from "../background.ts";
import { t } from "../text.ts";
import { Name } from "./quoted.tsx";

export function Waiting({ count, place }: { count: number; place?: TabKey }) {
  return (
    count > 0 && (
      <section class="callout danger" id="waiting">
        <strong>{t("waiting_title")}</strong>
        <p>{count > 1 ? t("waiting_several", count) : t("waiting_one")}</p>
        <button
          type="button"
          class="primary"
          id="show"
          onClick={() => request("showQuestions", {}, place)}
        >
          {t("waiting_show")}
        </button>
      </section>
    )
  );
}

interface ReloadProps {
  place: TabKey;
  /** Names the tab, on a page that is not about one. */
  title?: string;
  onReload?(): void;
}

export function ReloadOffer({ place, title, onReload }: ReloadProps) {
  return (
    <div class="callout row" role="status">
      <span>
        {title && (
          <strong>
            <Name text={title} />:{" "}
          </strong>
        )}
        {t("reload_needed")}
      </span>
      <button
        type="button"
        class="reload"
        onClick={() => request("reload", {}, place).then(onReload)}
      >
        {t("reload_chat")}
      </button>
    </div>
  );
}
