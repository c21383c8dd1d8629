// A table that also trades, pauses, extends and chats in every phase, with everybody watching.
import { HOST } from "../../system/harness/index.mjs";
import { HOST_SEAT, Table } from "./table.mjs";
import { Watcher } from "./watcher.mjs";

/**
 * Its style may also give a `pace`, and `isPatient` if phases last until everybody has acted. The
 * first seat does the trading, and acts for the host.
 */
export class BusyTable extends Table {
  #hasPaused = false;

  creation() {
    return { ...super.creation(), pace: this.style.pace };
  }

  async create() {
    await super.create();
    const others = [HOST, ...this.match.tokens.keys()].filter((who) => who !== this.watched);
    this.otherWatchers = others.map((who) => new Watcher(this.match, who));
  }

  async takeTurn(seat, random, view) {
    const send = (method, body) => this.send(seat, random, `TableService/${method}`, body);
    const { phase, round = 0 } = view;
    const isCorrespondence = this.style.pace === "correspondence";
    if (phase === "pregame") await send("SendChat", { text: "hello" });
    if (isCorrespondence && phase === "round" && round === 1)
      await send("RequestExtension", { phase, round });
    if (seat === 0 && random.chance(0.3)) await this.#useClock(random, { phase, round });

    // An export shows only the offers that were accepted, so none is made where it could lapse.
    const trades = seat === 0 && phase === "round" && this.style.isPatient;
    await super.takeTurn(seat, random, trades ? await this.#trade(random, view) : view);
    // In correspondence, an order or a pick does not make a player ready.
    const hasSubmitted = phase === "round" || (phase === "draft" && round === 1);
    if (isCorrespondence && hasSubmitted) await send("SetReady", { phase, round });
  }

  async #useClock(random, named) {
    const send = (method, body) => this.send(HOST_SEAT, random, `HostService/${method}`, body);
    // A pause makes a Gyul! Hap! round start again, so a second could keep the match from ending.
    const pauses = random.chance(0.5) && !(this.game === "gyul-hap" && this.#hasPaused);
    if (!pauses) return send("ExtendPhase", { ...named, seconds: 1 });
    this.#hasPaused = true;
    if (!(await send("PauseMatch", named))) return;
    if (!(await send("ResumeMatch", {}))) this.problems.push("a pause could not be ended");
  }

  /** Gives the second seat a move card, if it can spare one. Returns the giver's view after that. */
  async #trade(random, view) {
    const { round, you } = view;
    if (!(you.moves?.length > 1)) return view;
    const terms = { round, to: this.seats[1].name, give: { moves: [you.moves[0]] } };
    const { offer } = await this.send(0, random, "HuntService/OfferTrade", terms);
    if (offer) await this.send(1, random, "HuntService/AcceptTrade", { round, offerId: offer.id });
    return (await this.match.read(you.name, "MatchService/GetView")).view;
  }
}
