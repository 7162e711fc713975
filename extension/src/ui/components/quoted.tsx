import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Quote } from "../../generated/types.ts";
import { number, t } from "../text.ts";

/** Characters that draw nothing, and stretches of blank space long enough to hide behind. */
const UNSEEN = /((?:(?![\n\t])[\p{Cc}\p{Default_Ignorable_Code_Point}])+|\s{12,})/u;
const MAX_SPELLED = 3;
/** Where a long address or identifier may wrap. */
const JOINTS = /(?<=\S[/_@-])(?=\S)|(?<=\S)(?=\.\w)/;
/** How many characters of a passage, and of each side of it, are shown at first. */
const PASSAGE = 600;
const CONTEXT = 180;

/** Somebody else's text, as text, with whatever the eye would miss spelled out. */
export function Foreign({ text }: { text: string }) {
  return spelledOut(text, (part) => part);
}

/** Likewise for a short text with names in it. One wraps only if it is longer than a line. */
export function Name({ text }: { text: string }) {
  const whole = (word: string) => {
    const parts = word.split(JOINTS);
    return parts.length > 1 ? (
      <span class="whole">{parts.flatMap((it, at) => [at > 0 && <wbr />, it])}</span>
    ) : (
      word
    );
  };
  return spelledOut(text, (part) => part.split(/(\s+)/).map(whole));
}

function spelledOut(text: string, show: (part: string) => ComponentChildren) {
  const parts = text.replaceAll("\r\n", "\n").split(UNSEEN);
  return (
    <bdi>
      {parts.map((part, at) => (at % 2 ? <span class="unseen">{spell(part)}</span> : show(part)))}
    </bdi>
  );
}

/** It opens at its passage. All the rest is one click away. */
export function Quoted({ quote: { before, passage, after } }: { quote: Quote }) {
  return (
    <blockquote>
      {passage ? (
        <>
          <Folded text={before} keep={-CONTEXT} />
          <Folded text={passage} keep={PASSAGE} isMarked />
          <Folded text={after} keep={CONTEXT} />
        </>
      ) : (
        <Folded text={before + after} keep={PASSAGE} />
      )}
    </blockquote>
  );
}

/** Shows the first `keep` characters, or if that is negative the last. */
export function Folded({
  text,
  keep,
  isMarked = false,
}: {
  text: string;
  keep: number;
  isMarked?: boolean;
}) {
  const [isOpen, setOpen] = useState(false);
  const shown = isOpen || text.length < Math.abs(keep) + CONTEXT ? text : wholeWords(text, keep);
  const opener = shown !== text && (
    <button type="button" class="unfold" onClick={() => setOpen(true)}>
      {t("quote_more", number(text.length - shown.length))}
    </button>
  );
  const words = <Foreign text={shown} />;
  return (
    <>
      {keep < 0 && opener}
      {isMarked ? <mark>{words}</mark> : words}
      {keep > 0 && opener}
    </>
  );
}

function wholeWords(text: string, keep: number): string {
  return keep < 0
    ? text.slice(keep).replace(/^\S{0,30}(?=\s)|^\p{Cs}/u, "")
    : text.slice(0, keep).replace(/(?<=\s)\S{0,30}$|\p{Cs}$/u, "");
}

function spell(unseen: string): string {
  const codes = [...unseen].map((letter) => letter.codePointAt(0) ?? 0);
  if (codes.length > MAX_SPELLED)
    return t(unseen.trim() ? "unseen_characters" : "unseen_blanks", codes.length);
  return codes.map((code) => `U+${code.toString(16).toUpperCase().padStart(4, "0")}`).join(" ");
}
