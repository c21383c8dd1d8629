/** The matches whose links were opened in this browser, and that the server does not list. */
import { isOver } from "@hap-hall/client";
import { mayPass } from "../app/api";
import { openedMatches, seatTokens, unlistMatch } from "../app/secrets";
import { asUser } from "../app/user";
import { AccessCheck } from "../match/access";
import { say } from "../words/server";
import { summaryOf, type Summary } from "./summary";

/** A row of My matches. */
export interface MyRow {
  match: Summary;
  /** What the user should do before the deadline. */
  owed: string[];
  /** 0 until the match has finished. */
  rank: number;
  notice?: string;
}

/** The last row of each match, so that the server is not asked again what cannot change. */
const known = new Map<string, MyRow>();

/** The server lists a match for the user exactly if it gives them a seat's or the host's token. */
async function isListedByServer(matchId: string): Promise<boolean> {
  try {
    const { seatToken, hostToken } = await asUser(({ lobby }) => lobby.enterMatch({ matchId }));
    return Boolean(seatToken || hostToken);
  } catch (error) {
    if (mayPass(error)) throw error;
    return false;
  }
}

async function rowOf(matchId: string): Promise<MyRow | undefined> {
  const last = known.get(matchId);
  if (last && isOver(last.match)) return last;
  if (!last && (await isListedByServer(matchId))) return undefined;
  const check = new AccessCheck(matchId);
  const seats = await check.seats(seatTokens(matchId));
  const view = (seats[0] ?? (await check.host()))?.view;
  if (!view) return undefined;
  const standing = view.standings.find(({ name }) => name === view.you?.name);
  const row = {
    match: summaryOf(view),
    owed: seats.flatMap((seat) => seat.view.owed.map(say)),
    rank: seats.length === 1 ? (standing?.rank ?? 0) : 0,
  };
  known.set(matchId, row);
  return row;
}

/** It also forgets each match that is gone, is closed to the user, or is on the server's list. */
export async function loadOpenedMatches(): Promise<MyRow[]> {
  const rows = await Promise.all(
    openedMatches().map(async (matchId) => {
      const row = await rowOf(matchId);
      if (!row) unlistMatch(matchId);
      return row ?? [];
    }),
  );
  return rows.flat();
}
