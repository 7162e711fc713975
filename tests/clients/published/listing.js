// Installs a published server from npm, starts it, and asks what it tells a model.

import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { ROOT } from "../../support/programs.js";

const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));

/**
 * Each has a `package`, and may have `args`, `env`, and `keys`: variables that need any value.
 * The models were trained on those with `isLearned`.
 * `falseAlarms` has the paths of the harmless texts that are known to get a warning.
 */
export const SERVERS = readJson(import.meta.dirname, "servers.json");

/** Returns the path of its program. */
export async function install(spec) {
  const name = spec.slice(0, spec.lastIndexOf("@"));
  const prefix = join(ROOT, ".clients/published", spec.replaceAll("/", "+"));
  const folder = join(prefix, "node_modules", name);
  const options = ["--ignore-scripts", "--no-audit", "--no-fund", "--omit=optional"];
  if (!existsSync(folder))
    await promisify(execFile)("npm", ["install", "--prefix", prefix, ...options, spec]);
  const { bin } = readJson(folder, "package.json");
  return join(folder, typeof bin === "string" ? bin : Object.values(bin)[0]);
}

/** Its instructions and its tools, as it wrote them. */
export async function list({ package: spec, args = [], env = {}, keys = [] }) {
  const program = await install(spec);
  const home = mkdtempSync(join(tmpdir(), "trifence-home-"));
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: ["-r", join(ROOT, "tests/support/offline.cjs"), program, ...args],
    env: {
      HOME: home,
      DO_NOT_TRACK: "1",
      ...env,
      ...Object.fromEntries(keys.map((it) => [it, "none"])),
    },
    cwd: home,
    stderr: "pipe",
  });
  let complaint = "";
  transport.stderr.on("data", (data) => {
    complaint = (complaint + data).slice(-2000);
  });
  const client = new Client({ name: "listing", version: "1.0.0" });
  try {
    await client.connect(transport);
    const { tools } = await client.request({ method: "tools/list" }, ResultSchema);
    return { instructions: client.getInstructions(), tools };
  } catch (cause) {
    throw new Error(`${spec} did not list its tools:\n${complaint}`, { cause });
  } finally {
    await client.close();
    rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  }
}
