import type { Cause } from "../generated/types.ts";

/** The engine gives its refusals a cause, which a page can put into its user's language. */
export function describeFailure(thrown: unknown): { error: string; cause: Cause | undefined } {
  return thrown instanceof Error
    ? { error: thrown.message, cause: thrown.cause as Cause | undefined }
    : { error: String(thrown), cause: undefined };
}
