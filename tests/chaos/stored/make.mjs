// Stores a match in each phase with the present build, for every later release to load.
// Usage: node tests/chaos/stored/make.mjs
import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { HOST, JWT_SECRET, ROOT, hapsOf, jwt } from "../../system/harness/index.mjs";
import { Deployment } from "../rig/deployment.mjs";
import { FORMAT, RELEASED_FORMAT } from "../rig/formats.mjs";
import { essentials } from "./essentials.mjs";

assert.ok(FORMAT > RELEASED_FORMAT, "a format that has been released is never made again");
const folder = join(ROOT, "tests/chaos/stored", `format-${FORMAT}`);
mkdirSync(folder, { recursive: true });

const PEOPLE = ["ann", "bob"].map((name) => ({ name, userId: name }));
const HUNT = { seats: [...PEOPLE, { bot: "greedy" }], houseRules: { rounds: 6 }, listed: true };
const GYUL = { game: "gyul-hap", seats: PEOPLE, phaseLengths: { countdown: 600 } };

async function playRounds(match, count) {
  await match.skipTo("round", 1);
  for (let round = 1; round <= count; round++) {
    await match.send("ann", "TableService/SendChat", { text: `결! round ${round}` });
    await match.orderAll();
    await (round < HUNT.houseRules.rounds
      ? match.reach("round", round + 1)
      : match.reach("finished"));
  }
}

async function answer(match) {
  const { round, symbols } = await match.skipTo("round", 1);
  await match.send("ann", "GyulService/SubmitAnswer", {
    round,
    text: [...hapsOf(symbols), "gyul"].join(" "),
  });
}

async function moderate(match) {
  await playRounds(match, 1);
  const { events } = await match.read("bob", "MatchService/ListEvents");
  const { messageId } = events.find(({ kind }) => kind === "chat");
  await match.send("bob", "TableService/ReportMessage", { messageId, reason: "loud" });
  const key = match.client.apiKey;
  await match.send(key, "AdminService/CloseReport", { reportId: 1 });
  await match.send(key, "AdminService/DeleteMessage", { messageId });
  await match.send(key, "AdminService/SilenceSeat", { player: "ann" });
}

async function blockAndBan(match) {
  await match.read(jwt("ann"), "UserService/BlockUser", { player: "cy" });
  const { client } = match;
  await client.retry("AdminService/BanUser", client.apiKey, { userId: "cy", seconds: 1 });
}

/** Under HAP_FIXED_NAMES the claim renames the seat. */
async function claimUnderOwnName(match) {
  const { seat } = await match.send(HOST, "HostService/ReplacePlayer", { player: "link" });
  await match.send(seat.claimCode, "LobbyService/ClaimSeat", { userToken: jwt("dee") });
}

const STAGES = {
  open: [{ ...HUNT, seats: [...PEOPLE, {}] }, () => {}],
  scheduled: [
    {
      ...HUNT,
      seats: [...PEOPLE, { name: "link" }, {}],
      fillWith: "nobody",
      startsAt: new Date(Date.now() + 3_600_000).toISOString(),
    },
    claimUnderOwnName,
  ],
  pregame: [HUNT, () => {}],
  draft: [
    HUNT,
    async (match) => {
      await match.skipTo("draft", 1);
      await match.send("ann", "LobbyService/PickPowers", {
        round: 1,
        picks: ["card-1", "bonus-1"],
      });
    },
  ],
  placement: [HUNT, (match) => match.skipTo("placement")],
  round: [
    HUNT,
    async (match) => {
      await playRounds(match, 3);
      await match.send("ann", "HuntService/SubmitOrder", { round: 4, order: { stay: true } });
    },
  ],
  paused: [
    HUNT,
    async (match) => {
      await playRounds(match, 1);
      await match.send(HOST, "HostService/PauseMatch");
    },
  ],
  moderated: [{ ...HUNT, chat: "table" }, moderate],
  banned: [{ ...HUNT, seats: [...PEOPLE, { name: "cy", userId: "cy" }] }, blockAndBan],
  finished: [HUNT, (match) => playRounds(match, HUNT.houseRules.rounds)],
  aborted: [HUNT, (match) => match.send(HOST, "HostService/AbortMatch")],
  "gyul-break": [GYUL, () => {}],
  "gyul-round": [GYUL, answer],
  "gyul-finished": [GYUL, (match) => answer(match).then(() => match.skipTo("finished"))],
};

const save = (name, value) => writeFileSync(join(folder, name), `${JSON.stringify(value)}\n`);
const env = { HAP_JWT_SECRET: JWT_SECRET, HAP_FIXED_NAMES: "on" };
const deployment = await Deployment.start({ copies: 1, env });
await deployment.pulsed();
const matches = [];
for (const [name, [settings, stage]] of Object.entries(STAGES)) {
  const match = await deployment.create({ seed: name, ...settings });
  await stage(match);
  const seen = essentials(await match.view("ann"));
  matches.push({ name, matchId: match.id, seen });
  if (seen.phase !== "finished") continue;
  const exported = await match.read(HOST, "MatchService/Export");
  assert.equal(exported.record.format, FORMAT, "the build is not of this checkout");
  save(`export-${name}.json`, exported);
}
save("matches.json", matches);
await Promise.all(deployment.copies.map((copy) => copy.kill("SIGTERM")));
await deployment.redis.ask("FUNCTION", "FLUSH");
await deployment.redis.ask("SAVE");
copyFileSync(join(deployment.redis.dir, "dump.rdb"), join(folder, "dump.rdb"));
await deployment.stop();
