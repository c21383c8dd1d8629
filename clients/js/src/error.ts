import { Code, ConnectError } from "@connectrpc/connect";

/** A failed call. `message` is the server's sentence, fit to show to a player. */
export class HapError extends Error {
  override name = "HapError";

  /** @param code Connect's name for the status, such as `failed_precondition`. */
  constructor(
    readonly code: string,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }

  /** Whether the same call may succeed if it is sent again. */
  get transient(): boolean {
    return ["unavailable", "deadline_exceeded", "aborted"].includes(this.code);
  }

  /** Whatever is not the server's own refusal is a link that failed, and so `unavailable`. */
  static from(cause: unknown): HapError {
    if (cause instanceof HapError) return cause;
    // Connect gives a message that was cut short a code, as if the server had sent it.
    if (
      cause instanceof ConnectError &&
      !cause.cause &&
      !/^protocol error/.test(cause.rawMessage)
    ) {
      const code = Code[cause.code].replace(/\B[A-Z]/g, "_$&").toLowerCase();
      return new HapError(code, cause.rawMessage, { cause });
    }
    return new HapError("unavailable", "The server cannot be reached.", { cause });
  }
}
