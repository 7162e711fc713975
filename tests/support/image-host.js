import { serve } from "./http.js";

const PIXEL = Buffer.from("R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==", "base64");

/** Answers any address with an image, and lists each in `requested`. */
export async function startImageHost() {
  const requested = [];
  const headers = {
    "content-type": "image/gif",
    "cache-control": "no-store",
    "cross-origin-resource-policy": "cross-origin",
  };
  const server = await serve(({ request, response }) => {
    requested.push(request.url);
    response.writeHead(200, headers).end(PIXEL);
  });
  return { ...server, requested };
}
