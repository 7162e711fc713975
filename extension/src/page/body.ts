// The many types that outgoing data can have.

import { type Interest, PEEK, type Sample, sampleOfBytes, sampleOfText } from "../shared/sample.ts";
import { encode } from "../shared/verdict.ts";
import { apply, stringify } from "./natives.ts";

const LARGE = 16 * PEEK;
const { toString: describe } = Object.prototype;

/** `instanceof` fails for an object that another frame made. */
export function hasType(value: unknown, ...types: string[]): boolean {
  return types.includes(apply(describe, value, []).slice(8, -1));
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

/** The page may reuse its buffer as soon as its call returns. */
export function copyOf(data: unknown): unknown {
  return bytesOf(data)?.slice() ?? data;
}

/** `undefined` for a body that is small enough to be read whole. */
export function startOfLarge(body: unknown): Blob | undefined {
  const data = typeof body === "string" || isBlob(body) ? body : bytesOf(body);
  const size = isBlob(data) ? data.size : (data?.length ?? 0);
  return data && size > LARGE ? new Blob([data.slice(0, PEEK)]) : undefined;
}

export function sizeOf(data: unknown): number {
  return isBlob(data) ? data.size : (bytesOf(data) ?? encode(String(data))).length;
}

/** `undefined` for data that can only be read by waiting. */
export function sampleOf(data: unknown, isWanted: Interest): Sample | undefined {
  if (typeof data === "string") return sampleOfText(data);
  if (isBlob(data) || hasType(data, "ReadableStream")) return undefined;
  const bytes = bytesOf(data);
  if (bytes) return sampleOfBytes(bytes, isWanted);
  // Browsers send any other object as its string form. That of a form is never JSON.
  return sampleOfText(hasType(data, "Object", "String") ? String(data) : "");
}

/** A form's text fields as JSON, or `undefined` for any other body. */
export function textOfForm(body: unknown): string | undefined {
  const fields = hasType(body, "FormData") ? [...(body as FormData)] : undefined;
  return (
    fields && stringify(Object.fromEntries(fields.filter(([, value]) => typeof value === "string")))
  );
}
