/** No website can frame or script these. The notice is not among them. */
export const TRUSTED_PAGES = [
  "activity",
  "decision",
  "false-alarm",
  "popup",
  "report",
  "self-test",
  "settings",
  "told",
  "welcome",
];
