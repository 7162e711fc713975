import type { Quote } from "../../generated/types.ts";
import { t } from "../text.ts";

/** Characters that draw nothing, and stretches of blank space long enough to hide behind. */
const UNSEEN = /((?:(?![\n\t])[\p{Cc}\p{Default_Ignorable_Code_Point}])+|\s{12,})/u;
const MAX_SPELLED = 3;

/** Somebody else's text, as text, with whatever the eye would miss spelled out. */
export function Foreign({ text }: { text: string }) {
  const parts = text.replaceAll("\r\n", "\n").split(UNSEEN);
  return (
    <bdi>
      {parts.map((part, index) => (index % 2 ? <span class="unseen">{spell(part)}</span> : part))}
    </bdi>
  );
}

export function Quoted({ quote }: { quote: Quote }) {
  return (
    <blockquote>
      <Foreign text={quote.before} />
      {quote.passage && (
        <mark>
          <Foreign text={quote.passage} />
        </mark>
      )}
      <Foreign text={quote.after} />
    </blockquote>
  );
}

function spell(unseen: string): string {
  const codes = [...unseen].map((letter) => letter.codePointAt(0) ?? 0);
  if (codes.length > MAX_SPELLED)
    return t(unseen.trim() ? "unseen_characters" : "unseen_blanks", codes.length);
  return codes.map((code) => `U+${code.toString(16).toUpperCase().padStart(4, "0")}`).join(" ");
}
