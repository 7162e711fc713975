// Gathers the licences of the libraries and the data that the extension ships.

import { execFileSync } from "node:child_process";
import { globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import project from "../package.json" with { type: "json" };

interface Library {
  name: string;
  version: string;
  license: string;
  folder: string;
}

const cargo = (...args: string[]) =>
  execFileSync("cargo", [...args, "--locked"], { encoding: "utf8", maxBuffer: 1 << 26 });

function crates(): Library[] {
  const target = "wasm32-unknown-unknown";
  const linked = cargo(
    "tree",
    "--package=trifence-wasm",
    `--target=${target}`,
    "--edges=normal,no-proc-macro",
    "--prefix=none",
  );
  const all: (Library & { source: string | null; manifest_path: string })[] = JSON.parse(
    cargo("metadata", "--format-version=1", `--filter-platform=${target}`),
  ).packages;
  const names = new Set(linked.split("\n").map((line) => line.split(" ", 2).join(" ")));
  return all
    .filter(({ name, version, source }) => source && names.has(`${name} v${version}`))
    .map((it) => ({ ...it, folder: dirname(it.manifest_path) }));
}

function packages(): Library[] {
  const folders = Object.keys(project.dependencies).map((name) => join("node_modules", name));
  return folders.map((folder) => ({
    ...JSON.parse(readFileSync(join(folder, "package.json"), "utf8")),
    folder,
  }));
}

export function thirdPartyNotices(): string {
  const users = new Map<string, string[]>();
  for (const { name, version, license, folder } of [...crates(), ...packages()]) {
    const files = globSync("{LICEN,licen,COPYING,NOTICE}*", { cwd: folder }).sort();
    const texts = files.map((file) => readFileSync(join(folder, file), "utf8").trim());
    for (const text of texts.length > 0 ? texts : ["It ships no licence file of its own."]) {
      users.set(text, [...(users.get(text) ?? []), `${name} ${version} (${license})`]);
    }
  }
  const sections = [...users].map(([text, names]) => `${names.join("\n")}\n\n${text}`);
  const data = readFileSync("docs/credits.md", "utf8").trim();
  return `${[data, ...sections].join(`\n\n${"=".repeat(80)}\n\n`)}\n`;
}
