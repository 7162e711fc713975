// Bundles the extension, and writes an unpacked folder and a store package for each browser.

import { globSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { zipSync } from "fflate";
import { TRUSTED_PAGES } from "../extension/src/shared/trusted-pages.ts";
import manifest from "../manifest.json" with { type: "json" };
import { withCapturedGlobals } from "./capture.ts";
import { thirdPartyNotices } from "./notices.ts";

const SOURCE = "extension/src";
const STATIC = "extension/static";
const MESSAGES = "_locales/en/messages.json";
const PAGES = [...TRUSTED_PAGES, "notice"];
/** A fixed time makes a package depend on its contents alone. */
const PACKED_AT = new Date(2000, 0, 1);

type Files = Record<string, Uint8Array>;

const SOURCE_FILES = [
  "{core,docs,extension,scripts,tests}/**",
  ".ci/*",
  "*.{json,md,sh,toml,lock}",
  "LICENSE-*",
  ".npmrc",
  ".gitignore",
];

/** Each browser gets the shared manifest without the keys and permissions that are the other's. */
const FOREIGN = {
  chrome: { keys: ["browser_specific_settings", "scripts"], permissions: /^webRequest/ },
  firefox: {
    keys: [
      "minimum_chrome_version",
      "service_worker",
      "use_dynamic_url",
      "optional_permissions",
      "storage",
    ],
    permissions: /^$/,
  },
};

async function compile(
  entryPoints: Record<string, string>,
  options?: BuildOptions,
): Promise<Files> {
  const { outputFiles } = await build({
    ...options,
    entryPoints,
    bundle: true,
    format: "iife",
    target: ["chrome130", "firefox140"],
    outdir: ".",
    write: false,
  });
  return Object.fromEntries(outputFiles.map((file) => [basename(file.path), file.contents]));
}

/** Pages parse these, so only they trade readability for size. */
async function compileForPage(name: string): Promise<Files> {
  const files = await compile({ [name]: `${SOURCE}/${name}/index.ts` }, { minify: true });
  const script = Buffer.from(files[`${name}.js`] ?? "").toString();
  return { [`${name}.js`]: Buffer.from(withCapturedGlobals(script)) };
}

function html(page: string): Uint8Array {
  return Buffer.from(`<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<link rel="icon" href="icons/icon.svg">
<link rel="stylesheet" href="style.css">
<script defer src="${page}.js"></script>
`);
}

/** The written messages, and the explanation that each of the engine's rules carries. */
function englishMessages(): Uint8Array {
  const messages = JSON.parse(readFileSync(join(STATIC, MESSAGES), "utf8"));
  const rules = JSON.parse(readFileSync(`${SOURCE}/generated/rules.json`, "utf8"));
  for (const [id, message] of Object.entries(rules)) {
    messages[`rule_${id.replace(/\W/g, "_")}`] = { message };
  }
  return Buffer.from(JSON.stringify(messages, null, 2));
}

function read(paths: string[], name: (path: string) => string): Files {
  return Object.fromEntries(paths.sort().map((path) => [name(path), readFileSync(path)]));
}

const common: Files = {
  ...read(globSync(`${STATIC}/**/*.*`), (path) => relative(STATIC, path)),
  ...read(["build/engine_bg.wasm", "LICENSE-APACHE", "LICENSE-MIT", "PRIVACY.md"], basename),
  "THIRD-PARTY-NOTICES.txt": Buffer.from(thirdPartyNotices()),
  [MESSAGES]: englishMessages(),
  ...Object.fromEntries(PAGES.map((page) => [`${page}.html`, html(page)])),
  ...(await compileForPage("page")),
  ...(await compileForPage("replies")),
  ...(await compile({
    relay: `${SOURCE}/relay/index.ts`,
    background: `${SOURCE}/background/index.ts`,
    style: `${SOURCE}/ui/style.css`,
    ...Object.fromEntries(PAGES.map((page) => [page, `${SOURCE}/ui/${page}.tsx`])),
  })),
};

for (const [browser, foreign] of Object.entries(FOREIGN)) {
  const permissions = manifest.permissions.filter((name) => !foreign.permissions.test(name));
  const own = JSON.stringify(
    { ...manifest, permissions },
    (key, value) => (foreign.keys.includes(key) ? undefined : value),
    2,
  );
  const files = { ...common, "manifest.json": Buffer.from(own) };
  rmSync(`dist/${browser}`, { recursive: true, force: true });
  for (const [name, contents] of Object.entries(files)) {
    const path = join("dist", browser, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, contents);
  }
  writeFileSync(`dist/trifence-${browser}.zip`, zipSync(files, { level: 9, mtime: PACKED_AT }));
}

const isSource = (path: string) =>
  statSync(path).isFile() && !/\/(generated|node_modules|target)\//.test(path);
const sources = read(globSync(SOURCE_FILES).filter(isSource), (path) => path);
const withMode = Object.entries(sources).map(([path, contents]) => {
  const mode = Buffer.from(contents.subarray(0, 2)).toString() === "#!" ? 0o100755 : 0o100644;
  return [path, [contents, { os: 3, attrs: mode << 16 }]];
});
writeFileSync(
  "dist/trifence-source.zip",
  zipSync(Object.fromEntries(withMode), { mtime: PACKED_AT }),
);
