import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

/** Long enough that a click or key press meant for something else cannot land here. */
const DELAY = 1000;
const PRESSING_KEYS = [" ", "Enter"];

/**
 * False for a moment after the caller appears or its window gets the focus, and for as long as
 * somebody goes on typing what they meant for the chat.
 */
export function useAwake(): boolean {
  const [isAwake, setAwake] = useState(false);
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const doze = () => {
      setAwake(false);
      clearTimeout(timer);
      timer = setTimeout(() => {
        timer = undefined;
        setAwake(true);
      }, DELAY);
    };
    const dozeIfTyping = ({ key, ctrlKey, metaKey }: KeyboardEvent) => {
      const isText = key.length === 1 || key === "Backspace" || key === "Process";
      if (PRESSING_KEYS.includes(key) ? timer !== undefined : isText && !ctrlKey && !metaKey)
        doze();
    };
    const listening = new AbortController();
    doze();
    window.addEventListener("focus", doze, listening);
    window.addEventListener("keydown", dozeIfTyping, listening);
    return () => {
      clearTimeout(timer);
      listening.abort();
    };
  }, []);
  return isAwake;
}

interface Props {
  id?: string;
  class?: string;
  /** For the one button that takes the focus when it wakes. */
  isDefault?: boolean;
  onPress(): void;
  children: ComponentChildren;
}

/** A button that answers something. Only a person who has had time to read can press it. */
export function GuardedButton({ onPress, isDefault = false, ...rest }: Props) {
  const isAwake = useAwake();
  const button = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    // Whoever has moved the focus to a control of their own keeps it.
    if (isAwake && isDefault && !document.activeElement?.matches(":enabled, summary, main"))
      button.current?.focus();
  }, [isAwake, isDefault]);
  return (
    <button
      type="button"
      ref={button}
      disabled={!isAwake}
      onClick={(event) => event.isTrusted && onPress()}
      {...rest}
    />
  );
}
