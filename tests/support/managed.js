// A browser under the policy files of docs/policies, which install the extension by force.
//
// Browsers read policies from the system's folders alone. The test's browser therefore runs in a
// mount namespace of its own, in which one such folder is the test's.

import { execFileSync, spawnSync } from "node:child_process";
import { createHash, createPublicKey } from "node:crypto";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { builtFolder, findProgram, launch } from "./browser.js";
import { serve } from "./http.js";
import { ROOT } from "./programs.js";

const sample = (name) => readFileSync(join(ROOT, "docs/policies", name), "utf8");

/** The system's folder, and where the policy goes in it. */
function policyPlace(name) {
  if (name === "chromium") return ["/etc/chromium", "policies/managed/trifence.json"];
  return [join(dirname(realpathSync(findProgram(name))), "distribution"), "policies.json"];
}

/** Why a browser cannot be given a policy on this machine, if it cannot. */
export function whyNotManaged(name) {
  const [folder] = policyPlace(name);
  if (!existsSync(folder)) return `there is no ${folder}`;
  const { status } = spawnSync("unshare", ["-rm", "mount", "--bind", tmpdir(), folder]);
  return status !== 0 && "this machine allows no mount namespace";
}

/** Packs the extension as docs/deployment.md says, and works out its id from the new key. */
function pack(folder) {
  const copy = join(folder, "chrome");
  cpSync(builtFolder("chromium"), copy, { recursive: true });
  const flags = ["--no-sandbox", "--headless", `--user-data-dir=${join(folder, "packer")}`];
  execFileSync(findProgram("chromium"), [...flags, `--pack-extension=${copy}`], {
    stdio: "ignore",
  });
  const key = createPublicKey(readFileSync(`${copy}.pem`)).export({ type: "spki", format: "der" });
  const digest = createHash("sha256").update(key).digest("hex").slice(0, 32);
  const id = digest.replace(/./g, (digit) => (Number.parseInt(digit, 16) + 10).toString(36));
  return { id, bytes: readFileSync(`${copy}.crx`) };
}

/** `edit` is given the extension's part of the sample, to change it. */
export async function launchManaged(name, edit) {
  const folder = mkdtempSync(join(tmpdir(), "trifence-policy-"));
  const { id, bytes } =
    name === "chromium"
      ? pack(folder)
      : { bytes: readFileSync(join(ROOT, "dist/trifence-firefox.zip")) };
  const filled = (text) =>
    text
      .replaceAll("EXTENSION_ID", id)
      .replaceAll("https://software.firm.example", software.origin);
  const software = await serve(({ url, response }) =>
    response.end(url.pathname.endsWith(".xml") ? filled(sample("update.xml")) : bytes),
  );

  const file = JSON.parse(filled(sample(name === "chromium" ? "chrome.json" : "firefox.json")));
  edit(Object.values(file["3rdparty"]?.extensions ?? file.policies["3rdparty"].Extensions)[0]);
  // Chromium otherwise hides a forced extension from the tools that drive it.
  if (name === "chromium") file.DeveloperToolsAvailability = 1;
  const [system, path] = policyPlace(name);
  const [own, program] = [join(folder, "system"), join(folder, "browser")];
  mkdirSync(dirname(join(own, path)), { recursive: true });
  writeFileSync(join(own, path), JSON.stringify(file));
  const start = `mount --bind "${own}" "${system}" && exec "${findProgram(name)}" --no-sandbox "$@"`;
  writeFileSync(program, `#!/bin/sh\nexec unshare -rm sh -c '${start}' sh "$@"\n`, { mode: 0o755 });

  const session = await launch(name, { install: "byPolicy", program });
  const { close } = session;
  session.close = async () => {
    await close();
    software.close();
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  };
  return session;
}
