// What passes between the background, the extension's own pages and the notice's host.

import type {
  Administration,
  CallRule,
  Case,
  Cause,
  Change,
  Command,
  ConnectorLabel,
  DomainRisk,
  GeneralChange,
  ImportPreview,
  Inventory,
  LogEntry,
  Preferences,
  Question,
  QuestionDetails,
  Response,
  RuleChange,
  RulePreview,
  SelfTest,
  StoreKey,
  TabKey,
  TabStatus,
} from "../generated/types.ts";
import type { Bulletin } from "./page-messages.ts";

/** Why something could not be opened or saved. */
export interface StorageProblem {
  what: StoreKey | "log";
  /** The browser's own words, where the fault is its own. */
  cause: Cause | string;
}

/** A tab that connected under settings that have since changed. */
export interface StaleTab {
  place: TabKey;
  title: string;
}

/** Requests about one tab, which even the notice in that tab may make. */
export interface TabRequests {
  overview: { takes: object; gives: TabStatus };
  openReport: { takes: { report: string }; gives: unknown };
  showQuestions: { takes: object; gives: unknown };
  dismissNotices: { takes: object; gives: unknown };
  drawNotice: { takes: { height: number; reports: string[] }; gives: unknown };
}

/** Requests that only a page outside any website's reach may make. */
export interface TrustedRequests {
  questions: { takes: object; gives: Question[] };
  questionDetails: { takes: { id: string }; gives: QuestionDetails | null };
  answer: { takes: { ids: string[]; answer: Response }; gives: unknown };
  openFalseAlarm: { takes: { report: string }; gives: unknown };
  falseAlarm: { takes: { report: string }; gives: Case | null };
  acknowledge: { takes: { server: string; tools: string[] }; gives: unknown };
  staleTabs: { takes: object; gives: StaleTab[] };
  reload: { takes: object; gives: unknown };
  /** Resolves once the log on disk is up to date. */
  waitingEntries: { takes: object; gives: string[] };
  labels: { takes: { servers: string[] }; gives: Record<string, ConnectorLabel> };
  previewImport: { takes: { bytes: number[] }; gives: ImportPreview };
  riskyDomains: { takes: object; gives: Record<string, DomainRisk> };
  change: { takes: { site: string; change: Change }; gives: unknown };
  changeGeneral: { takes: GeneralChange; gives: unknown };
  changeRules: { takes: RuleChange; gives: unknown };
  previewRule: { takes: { rule: CallRule; log: LogEntry[] }; gives: RulePreview };
  administration: { takes: object; gives: Administration };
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
export type Reply<Value> =
  | { value: Value; labels: Record<string, ConnectorLabel> }
  | { error: string; cause?: Cause | undefined };

/** What the background announces to the extension's pages and to a tab's relay. */
export type Announcement =
  | { type: "changed" }
  | { type: "notice"; shown: boolean }
  | { type: "noticeHeight"; height: number }
  | Bulletin
  | { type: "probe" };
