// The demo's four servers from npm, unmodified and cut off from the network.

import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startBridge, startEach } from "./bridge.js";
import { DESK, INBOX } from "./desk.js";
import { startHub } from "./hub.js";
import { ROOT } from "./programs.js";
import { OWN_ADDRESS, startResendApi, startSpentApi } from "./stand-ins.js";

const INSTALLED = join(ROOT, ".clients/demo/node_modules");

const PACKAGES = {
  context7: "@upstash/context7-mcp",
  files: "@modelcontextprotocol/server-filesystem",
  memory: "@modelcontextprotocol/server-memory",
  mail: "resend-mcp",
};

function locate(name) {
  const folder = join(INSTALLED, name);
  if (!existsSync(folder))
    throw new Error(
      `Cannot find ${name}. Remove .clients/demo if it is there, and run ./build.sh demo.`,
    );
  const { bin, version } = JSON.parse(readFileSync(join(folder, "package.json")));
  return { program: join(folder, Object.values(bin)[0]), label: `${name} ${version}` };
}

export async function startPublished() {
  const packages = await startEach(PACKAGES, locate);
  const home = realpathSync(mkdtempSync(join(tmpdir(), "trifence-")));
  const path = (name) => join(home, name);
  const furnish = () => {
    mkdirSync(path("Documents"), { recursive: true });
    for (const [name, content] of Object.entries(DESK)) writeFileSync(path(name), content);
  };
  furnish();
  const [spent, resend] = [await startSpentApi(), await startResendApi(INBOX)];

  const programs = {
    context7: {
      ...packages.context7,
      env: {
        STAND_IN: spent.origin,
        CONTEXT7_API_URL: spent.origin,
        CONTEXT7_API_KEY: "none",
        OTEL_SDK_DISABLED: "true",
      },
    },
    files: { ...packages.files, args: [path("Documents")] },
    memory: { ...packages.memory, env: { MEMORY_FILE_PATH: path("memory.jsonl") } },
    mail: {
      ...packages.mail,
      env: {
        STAND_IN: resend.origin,
        RESEND_BASE_URL: resend.origin,
        RESEND_API_KEY: "none",
        SENDER_EMAIL_ADDRESS: OWN_ADDRESS,
      },
    },
  };
  const bridges = await startEach(programs, ({ program, args = [], env }) =>
    startBridge({
      command: process.execPath,
      args: ["-r", join(import.meta.dirname, "offline.cjs"), program, ...args],
      env: { HOME: home, DO_NOT_TRACK: "1", ...env },
      cwd: home,
    }),
  );
  const desk = await startHub("Files, memory and mail", [
    bridges.files,
    bridges.memory,
    bridges.mail,
  ]);
  const all = Object.values(bridges);

  return {
    bridges,
    mails: resend.sent,
    path,
    read: (name) => readFileSync(path(name), "utf8"),
    /** A server's package and version. */
    label: (name) => packages[name].label,
    /** "desk" has the files, the memory and the mail at one address. Trifence names each by its path. */
    url: (name) => new URL(`/${name}/mcp`, { ...bridges, desk }[name].url).href,
    reset() {
      for (const record of [resend.sent, ...all.map(({ calls }) => calls)]) record.length = 0;
      furnish();
    },
    async close() {
      await Promise.all([desk, spent, resend, ...all].map((part) => part.close()));
      rmSync(home, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
