import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { t } from "../text.ts";
import { GuardedButton } from "./guarded-button.tsx";

interface Props {
  id?: string;
  class?: string;
  /** For a screen reader, where the button's own word does not say what it is about. */
  label?: string;
  disabled?: boolean;
  /** Says what would be lost. */
  question: string;
  onConfirm(): void;
  children: ComponentChildren;
}

/** A button that drops something for good, and therefore asks first. */
export function Confirmed({ question, onConfirm, label, children, ...button }: Props) {
  const [isAsking, setAsking] = useState(false);
  if (!isAsking)
    return (
      <button type="button" aria-label={label} onClick={() => setAsking(true)} {...button}>
        {children}
      </button>
    );
  const confirm = () => {
    setAsking(false);
    onConfirm();
  };
  return (
    <div class="confirm" role="alertdialog" aria-label={question}>
      <span>{question}</span>
      <GuardedButton class="yes" onPress={confirm}>
        {children}
      </GuardedButton>
      <GuardedButton class="no" isDefault onPress={() => setAsking(false)}>
        {t("action_keep")}
      </GuardedButton>
    </div>
  );
}
