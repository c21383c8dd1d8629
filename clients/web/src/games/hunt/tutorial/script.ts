/**
 * The tutorial's match. With this seed and layout the bots always play alike, and leave a player
 * who follows the coach every card named here. A change to the bots or to the draws may need
 * another seed, and tests/browser/tutorial.test.mjs then fails.
 */
import { BOT_NAMES } from "../../../ui/format";
import type { BotMatch } from "../../game";

const SEED = "learn-by-playing-734";
/** The SHA-256 of `SEED`. It is in every view, so it marks the match on any device. */
export const SEED_HASH = "fd3340dabd5b7dc2557dc9ad6dfe8501d786dacd3fc639f38e843c34c9d5c2dd";

const DAY_SECONDS = 24 * 60 * 60;
const LAYOUT = `
  B1:TRB C1:TGW E1:SGG F1:CGB
  A2:TBW B2:SBG C2:CBB D2:TRG F2:SRB
  A3:SGW B3:CGG D3:TRW E3:TGB
  B4:SBW C4:CBG E4:TBB F4:SRG
  A5:CRB C5:CGW D5:CRW E5:TGG F5:SGB
  A6:CBW B6:TBG C6:SBB D6:SRW E6:CRG`;

export const TRANSFORMER = "card-2";
export const NEST_EGG = "bonus-1";
export const START = "B3";
/** Where each round's move ends: on three cards that are a hap, on Treasure, and on a card. */
export const ROUTE = ["D3", "D6", "D5", "B5", "B4"];
/** A trade that the first bot accepts in the last round. */
export const SWAP = { give: "TGW", take: "TBG" };
/** The change that then makes a hap of the other card, the traded one and the last square's. */
export const CHANGE = { from: "CGB", to: "CBB" };

export const TUTORIAL_MATCH: BotMatch = {
  bots: BOT_NAMES.slice(0, 2),
  request: {
    seed: SEED,
    phaseSeconds: DAY_SECONDS,
    houseRules: { rounds: ROUTE.length },
    board: LAYOUT.trim()
      .split(/\s+/)
      .map((entry) => ({ at: entry.slice(0, 2), card: entry.slice(3) })),
  },
};
