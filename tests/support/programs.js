import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { freeOrigin, until } from "./http.js";

export const ROOT = join(import.meta.dirname, "../..");

/** A folder with these files in it, for the length of a test. */
export function folderOf(t, files) {
  const folder = mkdtempSync(join(tmpdir(), "trifence-"));
  for (const [path, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), contents);
  }
  t.after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

/** Runs the built command. `onPrompt` gets its input once it has written to standard error. */
export async function trifence(args, { input = "", env = {}, onPrompt } = {}) {
  const child = spawn(join(ROOT, "dist/trifence"), args, { env });
  let [output, stdout] = ["", ""];
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding("utf8").on("data", (data) => {
      output += data;
      if (stream === child.stdout) stdout += data;
    });
  if (onPrompt) child.stderr.once("data", () => onPrompt(child.stdin));
  else child.stdin.on("error", () => {}).end(input);
  const [status] = await once(child, "close");
  return { status, output, stdout };
}

/** Starts a third-party server on loopback, with none of this user's environment. */
export async function startProgram(path, configure) {
  const origin = await freeOrigin();
  const home = mkdtempSync(join(tmpdir(), "trifence-home-"));
  const { args, env, isNative } = await configure(new URL(origin).port, home);
  const program = resolve(ROOT, "node_modules", path);
  const preload = join(import.meta.dirname, "loopback.cjs");
  const [command, ...rest] = isNative
    ? [program, ...args]
    : [process.execPath, "-r", preload, program, ...args];
  const quiet = { PATH: process.env.PATH, HOME: home, DO_NOT_TRACK: "1", NO_UPDATE_NOTIFIER: "1" };
  // In a group of its own, so that whatever it starts stops with it.
  const child = spawn(command, rest, {
    cwd: home,
    env: { ...quiet, ...env },
    stdio: ["ignore", "ignore", "pipe"],
    detached: true,
  });
  let complaint = "";
  child.stderr.on("data", (data) => {
    complaint = (complaint + data).slice(-2000);
  });
  const stop = () => {
    process.off("exit", stop);
    if (child.exitCode === null) process.kill(-child.pid, "SIGKILL");
    rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  };
  process.once("exit", stop);
  const isUp = () => child.exitCode !== null || fetch(origin, { method: "HEAD" });
  await until(`${path} to listen`, isUp, 180_000);
  if (child.exitCode !== null) throw new Error(`${path} stopped:\n${complaint}`);
  return { origin, close: stop };
}
