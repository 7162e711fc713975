import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Mode } from "../../generated/types.ts";
import { number, t } from "../text.ts";
import { Confirmed } from "./confirmed.tsx";
import { Name } from "./quoted.tsx";

export const MODES: Mode[] = ["balanced", "strict", "monitor", "off"];
const MORE = 300;

interface ToggleProps {
  id?: string;
  value?: string;
  label: string;
  detail?: string;
  checked: boolean;
  /** An administrator has the say. */
  locked?: boolean;
  onToggle(checked: boolean): void;
}

export function Toggle({ label, detail, locked = false, onToggle, ...input }: ToggleProps) {
  return (
    <label class="row">
      <Caption text={label} detail={locked ? t("settings_locked") : detail} />
      <input
        type="checkbox"
        disabled={locked}
        onChange={({ currentTarget }) => onToggle(currentTarget.checked)}
        {...input}
      />
    </label>
  );
}

export function ModeChoice({
  label,
  mode,
  locked,
  onChoose,
}: {
  label: string;
  mode: Mode;
  locked: boolean;
  onChoose(mode: Mode): void;
}) {
  return (
    <label class="row">
      <Caption text={label} detail={locked ? t("settings_locked") : t(`mode_${mode}_detail`)} />
      <select
        id="mode"
        value={mode}
        disabled={locked}
        onChange={({ currentTarget }) => onChoose(currentTarget.value as Mode)}
      >
        {MODES.map((mode) => (
          <option value={mode}>{t(`mode_${mode}`)}</option>
        ))}
      </select>
    </label>
  );
}

/** Something that is remembered. Without `onRemove` it is an administrator's. */
export function Entry({
  text,
  detail,
  warning,
  action = t("action_take_back"),
  onRemove,
}: {
  text: string;
  detail?: string | undefined;
  warning?: string | undefined;
  action?: string;
  onRemove?: (() => void) | undefined;
}) {
  return (
    <div class="row entry-row">
      <Caption text={text} detail={detail} warning={warning} />
      {onRemove ? (
        <Confirmed
          class="link"
          label={`${action}: ${text}`}
          question={t("action_sure")}
          onConfirm={onRemove}
        >
          {action}
        </Confirmed>
      ) : (
        <small>{t("settings_locked")}</small>
      )}
    </div>
  );
}

export function Action({
  id,
  onPress,
  children,
}: {
  id?: string;
  onPress(): void;
  children: ComponentChildren;
}) {
  return (
    <button type="button" class="link" id={id} onClick={onPress}>
      {children}
    </button>
  );
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

interface CaptionProps {
  text: string;
  detail: string | undefined;
  warning?: string | undefined;
}

function Caption({ text, detail, warning }: CaptionProps) {
  return (
    <span>
      <Name text={text} />
      {detail && (
        <small>
          <Name text={detail} />
        </small>
      )}
      {warning && <small class="caveat">{warning}</small>}
    </span>
  );
}

/** The start of a long list, and a button for more of it. */
export function useFirst<Item>(items: Item[], count: number): [Item[], ComponentChildren] {
  const [limit, setLimit] = useState(count);
  const more = items.length > limit && (
    <button type="button" class="link more" onClick={() => setLimit(limit + MORE)}>
      {t("action_more", number(items.length - limit))}
    </button>
  );
  return [items.slice(0, limit), more];
}

export function Search({ onSearch }: { onSearch(words: string[]): void }) {
  return (
    <input
      type="search"
      id="search"
      aria-label={t("action_search")}
      placeholder={t("action_search")}
      onInput={({ currentTarget }) =>
        onSearch(
          currentTarget.value
            .toLowerCase()
            .split(/[\s"“”«»]+/)
            .filter(Boolean),
        )
      }
    />
  );
}
