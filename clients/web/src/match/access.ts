/** Finds out which of the tokens that the user holds for a match still work. */
import { HapError, type View } from "@hap-hall/client";
import { mayPass, server } from "../app/api";
import { banEndMs, isBan } from "../app/ban";
import { forgetSecret, secretOf } from "../app/secrets";
import { validHostToken } from "./host-token";

/** A way into a match that the server has just accepted. */
export interface Access {
  kind: "play" | "host" | "watch";
  token: string;
  view: View;
}

/** Tries tokens on one match. It throws while the server is away, as that settles nothing. */
export class AccessCheck {
  /** Why the first token that failed was refused. */
  refusal?: unknown;

  constructor(readonly matchId: string) {}

  /**
   * A token that is revoked, or whose match is gone, is forgotten. One that a ban revoked is kept
   * until the ban's end, since it may be all that can tell this browser of the ban.
   */
  async token(kind: Access["kind"], token = ""): Promise<Access | undefined> {
    if (!token) return undefined;
    try {
      const { view } = await server.withToken(token).match.getView({ matchId: this.matchId });
      return view && { kind, token, view };
    } catch (error) {
      if (mayPass(error)) throw error;
      this.refusal ??= error;
      if (isBan(error) && banEndMs(error) > Date.now()) return undefined;
      // A host's old token may still be exchanged for the one that replaced it.
      const renewed = kind === "host" ? await validHostToken(this.matchId, token) : "";
      if (renewed && renewed !== token) return this.token(kind, renewed);
      if (error instanceof HapError && /unauthenticated|not_found/.test(error.code))
        forgetSecret(kind, this.matchId, token);
      return undefined;
    }
  }

  /** The seats that these tokens open, each once. */
  async seats(tokens: readonly string[]): Promise<Access[]> {
    const checked = await Promise.all([...new Set(tokens)].map((one) => this.token("play", one)));
    const seats = checked.filter((seat) => seat !== undefined);
    return [...new Map(seats.map((seat) => [seat.view.you?.name, seat])).values()];
  }

  host(): Promise<Access | undefined> {
    return this.token("host", secretOf("host", this.matchId));
  }
}
