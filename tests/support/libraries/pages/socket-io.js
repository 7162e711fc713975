import { io } from "socket.io-client";
import { jsonBlob, offer } from "../probes.js";

async function talk(transport) {
  const socket = io({ transports: [transport], forceNew: true });
  const echo = (payload) => socket.emitWithAck("echo", payload);
  const text = await echo({ say: "é😀" });
  const { bytes } = await echo({ bytes: new Uint8Array([0, 123, 255]) });
  const blob = await echo(jsonBlob());
  socket.close();
  return [text.say, [...new Uint8Array(bytes)], new TextDecoder().decode(blob)];
}

offer({ websocket: () => talk("websocket"), polling: () => talk("polling") });
