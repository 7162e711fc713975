// Reads the text of outgoing data, and as little as possible of data that cannot be JSON.

import { startsLikeJson } from "../shared/recognise.ts";
import { decode, stringify } from "./natives.ts";

/** Enough bytes to see past a byte order mark and indentation. */
const PEEK = 64;

/** `instanceof` fails for an object that another frame made. */
export function hasType(value: unknown, ...types: string[]): boolean {
  return types.includes(Object.prototype.toString.call(value).slice(8, -1));
}

export function isBlob(value: unknown): value is Blob {
  return hasType(value, "Blob", "File");
}

/** A view of binary data, or `undefined` for anything else. */
export function bytesOf(data: unknown): Uint8Array | undefined {
  if (ArrayBuffer.isView(data))
    return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  return hasType(data, "ArrayBuffer") ? new Uint8Array(data as ArrayBuffer) : undefined;
}

/** The text of a body that is at hand, or "" if it is no JSON. */
export function textOf(body: unknown): string {
  if (typeof body === "string") return body;
  const bytes = bytesOf(body);
  // Browsers send any other object as its string form. That of a form is never JSON.
  if (!bytes) return hasType(body, "Object", "String") ? String(body) : "";
  return startsLikeJson(decode(bytes.slice(0, PEEK))) ? decode(bytes.slice()) : "";
}

/** A form's text fields as JSON, or "" for any other body. */
export function textOfForm(body: unknown): string {
  const fields = hasType(body, "FormData") ? [...(body as FormData)] : undefined;
  return fields
    ? stringify(Object.fromEntries(fields.filter(([, value]) => typeof value === "string")))
    : "";
}

export async function textOfBlob(blob: Blob): Promise<string> {
  return startsLikeJson(await blob.slice(0, PEEK).text()) ? blob.text() : "";
}

/** Whether a body of this type is worth the wait for its text. */
export function mayBeJson(contentType: string | null): boolean {
  return !contentType || /^(application\/json|text\/plain)\s*(;|$)/i.test(contentType);
}
