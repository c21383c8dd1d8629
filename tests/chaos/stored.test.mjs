// What earlier releases stored still loads, finishes and replays.
import assert from "node:assert/strict";
import { copyFileSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  HOST,
  JWT_SECRET,
  Match,
  ROOT,
  hap,
  jwt,
  refused,
  scratch,
} from "../system/harness/index.mjs";
import { allEvents, checkReplay } from "./rig/checker.mjs";
import { deploy } from "./rig/deployment.mjs";
import { FORMAT } from "./rig/formats.mjs";
import { Redis } from "./rig/redis.mjs";
import { essentials } from "./stored/essentials.mjs";

const STORED = join(ROOT, "tests/chaos/stored");
const CENTURY_SECONDS = 100 * 365 * 24 * 3600;
const formats = readdirSync(STORED).filter((name) => name.startsWith("format-"));

test("the present format has its dump", () => {
  assert.ok(formats.includes(`format-${FORMAT}`), "run tests/chaos/stored/make.mjs");
});

/** Tokens that were stored with the dump would expire. */
async function enter(deployment, matchId, user = "ann") {
  const { seatToken } = await deployment.retry("LobbyService/EnterMatch", jwt(user), { matchId });
  const seats = [{ name: user, token: seatToken }];
  return new Match(deployment, { matchId, hostToken: deployment.apiKey, seats });
}

/** The host's first token works until it is revoked. Returns the one that replaces it. */
async function reissue(match) {
  const { hostToken: first } = await match.read(HOST, "HostService/GetLinks");
  const secret = "a secret for this test";
  await match.send(first, "HostService/ReissueLinks", { host: true, secret });
  await refused(match.view(first), "unauthenticated");
  return (await match.read(first, "HostService/GetLinks", { secret })).hostToken;
}

async function deleteFirstMessage(match) {
  const firstMessage = async () => (await allEvents(match, "ann")).find((e) => e.kind === "chat");
  const { seq, messageId } = await firstMessage();
  await match.send(HOST, "AdminService/DeleteMessage", { messageId });
  const now = await firstMessage();
  assert.deepEqual([now.seq, now.messageId, now.text], [seq, messageId, "(deleted)"]);
}

/** Blocks and bans bob, through the lists of matches that were stored with the dump. */
async function shutOutBob(deployment, matchIds) {
  const bobs = await Promise.all(matchIds.map((id) => enter(deployment, id, "bob")));
  await bobs[0].read(jwt("ann"), "UserService/BlockUser", { player: "bob" });
  await deployment.retry("AdminService/BanUser", deployment.apiKey, { userId: "bob", seconds: 60 });
  for (const match of bobs) {
    await refused(match.view("bob"), "unauthenticated", /banned/);
    assert.ok((await (await enter(deployment, match.id)).view("ann")).muted.includes("bob"));
  }
}

async function finish(match, seen) {
  const now = essentials(await match.view("ann"));
  // The years since the dump are an outage: they come back, and a Gyul! Hap! round starts again.
  const isVoid = (await allEvents(match, HOST)).some(({ kind }) => kind === "void");
  if (isVoid) assert.equal(now.round, seen.round);
  else assert.deepEqual(now, seen);
  if (seen.phase === "aborted") return;
  if (seen.paused) await deleteFirstMessage(match);
  if (seen.paused) await match.send(await reissue(match), "HostService/ResumeMatch");
  await match.skipTo("finished");
  assert.deepEqual(await checkReplay(await match.read(HOST, "MatchService/Export")), []);
}

for (const format of formats) {
  const folder = join(STORED, format);

  test(`${format}: a match in each phase loads and finishes`, async (t) => {
    const dir = scratch();
    copyFileSync(join(folder, "dump.rdb"), join(dir, "dump.rdb"));
    const redis = await Redis.start({ dir, appendonly: "no" });
    const deployment = await deploy(t, {
      copies: 1,
      redis,
      env: { HAP_RETENTION_SECONDS: CENTURY_SECONDS, HAP_JWT_SECRET: JWT_SECRET },
    });
    const matches = JSON.parse(readFileSync(join(folder, "matches.json")));
    for (const { name, matchId, seen } of matches) {
      await t.test(name, async () => finish(await enter(deployment, matchId), seen));
    }
    await shutOutBob(
      deployment,
      matches.map(({ matchId }) => matchId),
    );
  });

  test(`${format}: its exports replay`, async () => {
    const files = readdirSync(folder).filter((name) => name.startsWith("export-"));
    assert.equal(files.length, 2);
    for (const file of files) {
      const { code, stderr } = await hap(["replay", join(folder, file)]);
      assert.equal(code, 0, stderr);
    }
  });
}
