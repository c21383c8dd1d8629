// Plays a loaded match to its end, the same way each time.
//
// The generator does this with the release, and keeps the ending of each match that no bot plays.
// A change to what is sent here would therefore fail every corpus that has been made.
import { CallError, firstOrder, hapsOf, until } from "../../system/harness/index.mjs";
import { PLATFORM } from "./callers.mjs";
import { frozenAnswer, isOver } from "./calls.mjs";

/** The players act in so many rounds. In later ones the host closes, and their moves are drawn. */
const ROUNDS_PLAYED = 2;
/** A phase that is shorter than this might close by itself before the players have acted. */
export const UNHURRIED_SECONDS = 50;

class Finisher {
  constructor(asker, match) {
    Object.assign(this, { asker, match });
    this.frozen = frozenAnswer(match, "spectator", "GetView").view;
    this.players = Object.keys(match.callers)
      .filter((who) => frozenAnswer(match, who, "GetView")?.view?.role === "seat")
      .map((who) => match.callers[who]);
  }

  send(caller, method, body) {
    return this.asker.reply(caller, method, { matchId: this.match.matchId, ...body });
  }

  async view(caller = PLATFORM) {
    return { round: 0, ...(await this.send(caller, "MatchService/GetView")).view };
  }

  /** Sends a command of the host's, which a deadline or a bot may just have made needless. */
  async control(method, { phase, round, paused }) {
    try {
      await this.send(PLATFORM, method, { phase, round });
    } catch (error) {
      const now = await this.view();
      const hasMovedOn = now.phase !== phase || now.round !== round || now.paused !== paused;
      if (!(error instanceof CallError) || !hasMovedOn) throw error;
    }
  }

  /** The time since the dump comes back first, and a Gyul! Hap! round starts again. */
  outageGivenBack() {
    return until(
      `the outage in ${this.match.name}`,
      async () => {
        const after = this.frozen.seq;
        const { events } = await this.send(PLATFORM, "MatchService/ListEvents", { after });
        return events?.some(({ kind }) => kind === "outage");
      },
      { everyMs: 200 },
    );
  }

  async takeSeats() {
    const links = frozenAnswer(this.match, "host", "GetLinks");
    for (const { claimCode } of links.seats.filter((seat) => seat.claimCode)) {
      this.players.push(await this.send({ token: claimCode }, "LobbyService/ClaimSeat"));
    }
    if (this.frozen.settings.phaseLengths.open < UNHURRIED_SECONDS) return;
    const { invitation } = links;
    for (const i of this.frozen.seats.filter(({ name }) => !name).keys()) {
      const user = { userId: `late-${i}`, name: `Late ${i}` };
      const { token } = await this.send(user, "LobbyService/JoinMatch", { invitation });
      this.players.push({ token });
    }
  }

  async actInHunt(player, view) {
    const { phase, round, you } = view;
    // Nobody says ready, so that the phase stays open until all have acted.
    const submit = (method, body) => this.send(player, method, { round, wait: true, ...body });
    if (phase === "draft" && you.picksOwed && !you.picks) {
      const picks = [you.legalPicks[0], you.legalPicks.at(-1)].slice(0, you.picksOwed);
      await submit("LobbyService/PickPowers", { picks });
    } else if (phase === "placement" && !you.start) {
      await submit("HuntService/ChooseStart", { at: view.board[0].at });
    } else if (phase === "round" && !you.order && you.control === "full") {
      await submit("HuntService/SubmitOrder", { order: firstOrder(view) });
    }
  }

  /** An offer may ask for what its receiver lacks, and then the trade is refused. */
  async acceptOffers(player) {
    const { round, offers = [], you } = await this.view(player);
    for (const { id: offerId } of offers.filter(({ trade }) => trade.to === you.name)) {
      await this.send(player, "HuntService/AcceptTrade", { round, offerId }).catch((error) => {
        if (error.code !== "failed_precondition") throw error;
      });
    }
  }

  /** Each player finds another number of haps. Nobody calls GYUL, which could end the round. */
  async actInGyul(player, { round, symbols, sheet }) {
    if (!sheet) return;
    const haps = hapsOf(symbols).slice(this.players.indexOf(player));
    await this.send(player, "GyulService/SubmitAnswer", {
      round,
      text: ["123", ...haps].join(" "),
    });
  }

  /** The player whose turn it is makes one wrong call or hap, and lets the turn pass. */
  async actInDuel(player, { round, turn, you }) {
    if (turn !== you.name) return;
    const call = (text) => this.send(player, "GyulService/SubmitAnswer", { round, text });
    const { verdicts } = await call("123");
    if (verdicts[0].result === "hap") await call("pass");
  }

  async act(player, { game, phase, round }) {
    if (game === "hap-hunt") await this.acceptOffers(player);
    const view = await this.view(player);
    if (view.phase !== phase || view.round !== round) return;
    if (game === "gyul-duel") return this.actInDuel(player, view);
    await (game === "hap-hunt" ? this.actInHunt(player, view) : this.actInGyul(player, view));
  }

  /** A player who has missed too many rounds has lost the seat to a bot. */
  async actAll(view) {
    for (const player of this.players) {
      await this.act(player, view).catch((error) => {
        if (error.code !== "unauthenticated" || !view.settings.replaceAfterMissed) throw error;
      });
    }
  }

  async run() {
    const { frozen } = this;
    // An outage does not move a start time.
    const awaitsStart = frozen.phase === "open" && frozen.settings.startsAt;
    // A pause that is over 30 days old ends by itself.
    if (frozen.paused) await this.control("HostService/ResumeMatch", { round: 0, ...frozen });
    else if (!awaitsStart) await this.outageGivenBack();
    await this.takeSeats();
    const firstRound = ["round", "break"].includes(frozen.phase) ? (frozen.round ?? 0) : 1;
    for (let view = await this.view(); !isOver(view); view = await this.view()) {
      const isPlayed =
        view.phase === "round" ? view.round < firstRound + ROUNDS_PLAYED : view.phase !== "break";
      if (isPlayed) await this.actAll(view);
      await this.control("HostService/ClosePhase", view);
    }
    return this.view();
  }
}

/** Returns the last view. The timer must be running. */
export const finish = (asker, match) => new Finisher(asker, match).run();

/** How long a live table that is still filling waits for players; 0 for any other match. */
function liveWaitOf(match) {
  const { phase, settings } = frozenAnswer(match, "spectator", "GetView").view;
  return phase === "open" && settings.pace === "live" ? settings.phaseLengths.open : 0;
}

/**
 * Calls `playOn` for each match that was running. A user leaves a live queue or rematch when another
 * live match of theirs begins (R11), and the live tables share users. So those go in turn, the queues
 * and rematches first, as they wait the least. The rest go all at once, as their clocks are running.
 */
export async function forEachRunning(matches, playOn) {
  async function playInTurn(tables) {
    for (const table of tables) await playOn(table);
  }
  const running = matches.filter(({ exported }) => !exported);
  const waiting = running.filter(liveWaitOf).sort((a, b) => liveWaitOf(a) - liveWaitOf(b));
  await Promise.all([
    playInTurn(waiting),
    ...running.filter((match) => !liveWaitOf(match)).map(playOn),
  ]);
}

/** The part of a finished match's export that does not depend on when it was played. */
export const endingOf = ({ record: { checkpoints, standings } }) => ({ checkpoints, standings });
