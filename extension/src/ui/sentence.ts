// Puts a rule into words.

import type { ActEffect, CallRule, PolicyProblem } from "../generated/types.ts";
import { t } from "./text.ts";

export const EFFECTS: ActEffect[] = [
  "read",
  "search",
  "run",
  "write",
  "delete",
  "send",
  "publish",
  "grant",
  "pay",
];
/** The keys that narrow a rule, in the order of the sentence. */
export const CLAUSES = ["to", "notTo", "tool", "connector", "site"] as const;

const either = new Intl.ListFormat(t("language"), { type: "disjunction" });
const both = new Intl.ListFormat(t("language"));

export const effectsOf = ({ effect }: CallRule): ActEffect[] =>
  EFFECTS.filter((it) => effect?.split(", ").includes(it));

/** Such as "Refuse any call that sends to anyone outside firm.example". */
export function sentence(rule: CallRule): string {
  const effects = effectsOf(rule).map((it) => t(`effect_${it}`));
  const call =
    effects.length > 0 ? t("sentence_effect", either.format(effects)) : t("sentence_any");
  return CLAUSES.reduce(
    (start, key) => {
      const value = rule[key];
      const list = typeof value === "string" ? value.split(", ") : value;
      return list
        ? t(`sentence_${key}`, start, (key === "notTo" ? both : either).format(list))
        : start;
    },
    t(`sentence_${rule.action}`, call),
  );
}

export function problemLine({ key, fault }: PolicyProblem): string {
  if (fault.type === "badValue")
    return t("policy_bad_value", `${key} ${fault.value}`.trim(), fault.examples);
  return fault.meant ? t("policy_misspelt", key, fault.meant) : t("policy_unknown_key", key);
}
