import { Code, ConnectError } from "@connectrpc/connect";
import { RefusalSchema } from "./gen/hap/v1/phrase_pb.js";
import type { Params, Refusal } from "./gen/hap/v1/phrase_pb.js";

/** A failed call. `message` is the server's sentence, fit to show to a player. */
export class HapError extends Error {
  override name = "HapError";
  /** The sentence's key in the catalogue. Empty if the failure is not the server's refusal. */
  readonly key: string;
  /** The values that fill that sentence in. */
  readonly params?: Params;
  /** The path of the request's field that is at fault, such as `seats[2].name`, or else empty. */
  readonly field: string;
  /** What `message` has before the sentence, such as `seats[2]: `. */
  readonly prefix: string;

  /** @param code Connect's name for the status, such as `failed_precondition`. */
  constructor(
    readonly code: string,
    message: string,
    options?: ErrorOptions & { refusal?: Refusal },
  ) {
    super(message, options);
    this.key = options?.refusal?.key ?? "";
    this.params = options?.refusal?.params;
    this.field = options?.refusal?.field ?? "";
    this.prefix = options?.refusal?.prefix ?? "";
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
      const [refusal] = cause.findDetails(RefusalSchema);
      return new HapError(code, cause.rawMessage, { cause, refusal });
    }
    return new HapError("unavailable", "The server cannot be reached.", { cause });
  }
}
