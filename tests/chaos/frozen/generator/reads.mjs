// Chooses what to ask about each stored match and about the platform, and notes the answers.
import assert from "node:assert/strict";
import { PLATFORM } from "../callers.mjs";
import { isOver } from "../calls.mjs";
import { GAMES, LABEL } from "./settings.mjs";

const PREVIEWS_MAX = 3;
/** Any other refusal would come from the moment, such as a busy server, and not from the match. */
const LASTING_REFUSALS = [
  "invalid_argument",
  "failed_precondition",
  "unauthenticated",
  "permission_denied",
];

/** Returns a function that asks, adds the read to those of `owner`, and gives its answer. */
function reader(asker, owner) {
  owner.reads = [];
  return async (who, method, body) => {
    const read = { who, method, body };
    read.answer = await asker.answer(owner, read);
    const { refused, message } = read.answer;
    assert.ok(!refused || LASTING_REFUSALS.includes(refused), `${method}: ${refused}: ${message}`);
    owner.reads.push(read);
    return read.answer;
  };
}

/** Asks about one round after another, up to and including the first that is refused. */
async function readRounds(read, who, method, first) {
  for (let round = first; ; round++) {
    const { refused } = await read(who, method, { round });
    // A match may have skipped its round 0.
    if (refused && round > 0) return;
  }
}

async function readPreviews(read, who, { round, you }) {
  const extras = {};
  for (const { field, options } of you.choices ?? []) {
    if (["square", "disable", "attack", "takePower", "bonusCard"].includes(field))
      extras[field] = options[0];
  }
  const moves = (you.legalMoves ?? []).slice(0, PREVIEWS_MAX);
  for (const order of [you.order, { stay: true, ...extras }, ...moves]) {
    await read(who, "HuntService/PreviewOrder", { round, order });
  }
}

async function readAsViewer(read, who) {
  const { view } = await read(who, "MatchService/GetView");
  if (!view) return;
  const { events = [] } = await read(who, "MatchService/ListEvents");
  if (who === "host") return;
  const isHunt = view.game === "hap-hunt";
  await read(who, "MatchService/GetReport");
  // Only in Hap Hunt does a seat's report have lines of its own.
  if (isHunt || who === "spectator") await readRounds(read, who, "MatchService/GetReport", 1);
  const shown = events.findLast(({ kind }) => kind === "shown");
  if (shown) await read(who, "MatchService/GetPicture", { shownSeq: shown.seq });
  if (isHunt && view.you && view.phase === "round") await readPreviews(read, who, view);
}

/** Sets `match.reads`, and returns whether the match is over. */
export async function readMatch(asker, match) {
  const read = reader(asker, match);
  for (const who of Object.keys(match.callers)) {
    if (/^(host|spectator|player)/.test(who)) await readAsViewer(read, who);
    if (who.startsWith("user")) await read(who, "LobbyService/EnterMatch");
  }
  await read("host", "HostService/GetLinks");
  const { reports = [] } = await read("platform", "AdminService/ListReports");
  for (const { reportId } of reports)
    await read("platform", "AdminService/ReadReport", { reportId });
  await read("spectator", "MatchService/GetPicture");
  await readRounds(read, "spectator", "MatchService/GetHistory", 0);
  return isOver((await read("platform", "MatchService/GetView")).view);
}

/** The listings, the leaderboards, a search, and each user's blocks, matches and ratings. */
export async function readPlatform(asker, { users, guests, leavers, visitors }) {
  const people = [...users, ...guests, ...leavers, ...visitors].map((user) => [
    `user ${user.userId ?? user.name}`,
    user,
  ]);
  const platform = { callers: { platform: PLATFORM, ...Object.fromEntries(people) } };
  const read = reader(asker, platform);
  for (const state of ["open", "running"])
    await read("platform", "DirectoryService/ListMatches", { state });
  for (const game of GAMES) await read("platform", "RatingService/GetLeaderboard", { game });
  await read("platform", "AdminService/SearchMatches", { metadata: [LABEL] });
  for (const [who] of people) {
    await read(who, "UserService/ListBlocks");
    await read(who, "DirectoryService/ListMyMatches");
    for (const game of GAMES) await read(who, "RatingService/GetPlayer", { game });
  }
  return platform;
}
