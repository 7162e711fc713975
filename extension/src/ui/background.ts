// The pages' way to the background.

import { useEffect, useState } from "preact/hooks";
import type { TabKey } from "../generated/types.ts";
import type { Announcement, Reply, Request, Requests } from "../shared/ui-messages.ts";
import { causeLine, learnLabels } from "./text.ts";

export async function request<Name extends keyof Requests>(
  name: Name,
  takes: Requests[Name]["takes"],
  place?: TabKey,
): Promise<Requests[Name]["gives"]> {
  const message: Request<Name> = { name, takes, place };
  const reply: Reply<Requests[Name]["gives"]> = await chrome.runtime.sendMessage(message);
  if ("error" in reply) throw new Error(reply.cause ? causeLine(reply.cause) : reply.error);
  learnLabels(reply.labels);
  return reply.value;
}

/** What `load` gives, loaded again whenever the background announces a change. */
export function useLive<Value>(load: () => Promise<Value>): Value | undefined {
  const [value, setValue] = useState<Value>();
  useEffect(() => {
    const refresh = () => void load().then(setValue);
    const listener = ({ type }: Announcement) => {
      if (type === "changed" || type === "notice") refresh();
    };
    chrome.runtime.onMessage.addListener(listener);
    refresh();
    return () => chrome.runtime.onMessage.removeListener(listener);
  }, [load]);
  return value;
}
