// What passes between the background, the extension's own pages and the notice's host.

import type {
  Answer,
  Change,
  Command,
  GeneralChange,
  Inventory,
  Overview,
  Preferences,
  Question,
  SelfTest,
  StoreKey,
  TabKey,
} from "../generated/types.ts";

/** Why something could not be opened or saved. */
export interface StorageProblem {
  what: StoreKey | "log";
  cause: string;
}

/** Requests about one tab, which even the notice in that tab may make. */
export interface TabRequests {
  overview: { takes: object; gives: Overview };
  openReport: { takes: { report: string }; gives: unknown };
  dismissNotices: { takes: object; gives: unknown };
  drawNotice: { takes: { height: number; reports: string[] }; gives: unknown };
}

/** Requests that only a page outside any website's reach may make. */
export interface TrustedRequests {
  questions: { takes: object; gives: Question[] };
  answer: { takes: { id: string; answer: Answer }; gives: unknown };
  change: { takes: { site: string; change: Change }; gives: unknown };
  changeGeneral: { takes: GeneralChange; gives: unknown };
  command: { takes: Command; gives: unknown };
  inventory: { takes: object; gives: Inventory };
  preferences: { takes: object; gives: Preferences };
  sample: { takes: object; gives: Question | null };
  selfTest: { takes: object; gives: SelfTest };
  startSelfTest: { takes: object; gives: unknown };
  openSelfTest: { takes: object; gives: unknown };
  storageProblem: { takes: object; gives: StorageProblem | null };
}

export type Requests = TabRequests & TrustedRequests;

export interface Request<Name extends keyof Requests = keyof Requests> {
  name: Name;
  /** The tab in question. A notice gets its own, whatever it says. */
  place?: TabKey | undefined;
  takes: Requests[Name]["takes"];
}

/** `labels` says how to show each server that the value may name. */
export type Reply<Value> = { value: Value; labels: Record<string, string> } | { error: string };

/** What the background announces to the extension's pages and to a tab's relay. */
export type Announcement =
  | { type: "changed" }
  | { type: "notice"; shown: boolean }
  | { type: "noticeHeight"; height: number }
  | { type: "retry" }
  | { type: "probe" };
