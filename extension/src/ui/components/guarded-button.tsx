import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";

/** Long enough that a click or key press meant for something else cannot land here. */
const DELAY = 1000;

interface Props {
  id: string;
  title?: string;
  onPress(): void;
  children: ComponentChildren;
}

/** A button that lets something through. It wakes a moment after it appears or regains focus. */
export function GuardedButton({ onPress, ...rest }: Props) {
  const [awake, setAwake] = useState(false);
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout>;
    const restart = () => {
      setAwake(false);
      clearTimeout(timer);
      timer = setTimeout(() => setAwake(true), DELAY);
    };
    restart();
    window.addEventListener("focus", restart);
    return () => {
      clearTimeout(timer);
      window.removeEventListener("focus", restart);
    };
  }, []);
  return (
    <button
      type="button"
      disabled={!awake}
      onClick={(event) => event.isTrusted && onPress()}
      {...rest}
    />
  );
}
