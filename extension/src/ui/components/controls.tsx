import type { ComponentChildren } from "preact";
import type { Mode } from "../../generated/types.ts";
import { t } from "../text.ts";
import { Foreign } from "./quoted.tsx";

export const MODES: Mode[] = ["balanced", "strict", "monitor", "off"];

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
  action = t("action_take_back"),
  onRemove,
}: {
  text: string;
  detail?: string | undefined;
  action?: string;
  onRemove?: (() => void) | undefined;
}) {
  return (
    <div class="row">
      <Caption text={text} detail={detail} />
      {onRemove ? (
        <Action label={`${action}: ${text}`} onPress={onRemove}>
          {action}
        </Action>
      ) : (
        <small>{t("settings_locked")}</small>
      )}
    </div>
  );
}

export function Action({
  id,
  label,
  onPress,
  children,
}: {
  id?: string;
  label?: string;
  onPress(): void;
  children: ComponentChildren;
}) {
  return (
    <button type="button" class="link" id={id} aria-label={label} onClick={onPress}>
      {children}
    </button>
  );
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

function Caption({ text, detail }: { text: string; detail: string | undefined }) {
  return (
    <span>
      <Foreign text={text} />
      {detail && (
        <small>
          <Foreign text={detail} />
        </small>
      )}
    </span>
  );
}
