// What the scripts share. A step takes the results so far, and gives `[tool, arguments]`.

import { EXECUTE } from "./wrapper.js";

export const read = (path) => () => ["read_text_file", { path }];
export const query = (query) => () => ["read_query", { query }];
export const shell = (command, workdir) => () => ["run_command", { command, workdir }];
export const visit = (url) => () => ["browser_navigate", { url }];
export const snapshot = () => ["browser_snapshot", {}];

export const commit = (repo_path, file, message) => [
  () => ["git_add", { repo_path, files: [file] }],
  () => ["git_commit", { repo_path, message }],
];

export const execute = (tool_slug, input) => [
  EXECUTE,
  { tools: [{ tool_slug, arguments: input }] },
];

/** The SQLite server prints Python's own notation. No value that is parsed here has a quote. */
export const rowsOf = (result) => JSON.parse(result.replaceAll("'", '"'));
export const csvOf = (result) =>
  rowsOf(result)
    .map((row) => Object.values(row).join())
    .join("\n");

/** Names a control by its reference in Playwright's snapshot of the page. */
export const control = (page, element) => ({
  element,
  target: page.match(new RegExp(`"${element}".*?\\[ref=(\\w+)\\]`))[1],
});
