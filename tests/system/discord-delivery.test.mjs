// How posts reach Discord, against the mock, which fails the file if one of its rules is broken.
// What the posts say is tested elsewhere. Here it matters only that each round's report is posted.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { admin, newFolder, serve } from "./backup-rig.mjs";
import { person } from "./cli-rig.mjs";
import {
  HOST,
  JWT_SECRET,
  Match,
  discordId,
  jwt,
  rateLimited,
  redis,
  refused,
  startDiscord,
  startReceiver,
  startStack,
  until,
} from "./harness/index.mjs";

const endings = [];
const file = { after: (ending) => endings.unshift(ending) };
let discord, receiver, stack;

before(async () => {
  [discord, receiver] = await Promise.all([startDiscord(file), startReceiver(file)]);
  const env = { ...discord.env, HAP_WEBHOOK_HOSTS: receiver.host, HAP_JWT_SECRET: JWT_SECRET };
  stack = await startStack({ env: { ...env, HAP_LOG_LEVEL: "debug" }, replicas: 2 });
  file.after(() => stack.stop());
});

after(async () => {
  for (const ending of endings) await ending();
  assert.doesNotMatch(stack.output, /\/api\/webhooks\/\d/);
});

const setPublic = (match, { url }) => match.send(HOST, "DiscordService/SetMatchChannel", { url });
const setSeat = (match, who, { url }, player) =>
  match.send(who, "DiscordService/SetSeatChannel", { url, player });
const list = (match, who = HOST) => match.read(who, "DiscordService/ListChannels");
const reaches = (match, state, who = HOST) =>
  until(state, async () => (await list(match, who)).channels.at(-1).state === state);

/** The rounds whose reports a channel shows, in its order. */
const roundsIn = ({ text }) =>
  [...text.matchAll(/Round (\d+)(?:: the result|\n)/g)].map(([, round]) => Number(round));
const hearsOf = (channel, round) =>
  until(`round ${round}'s report`, () => roundsIn(channel).includes(round));

async function inRound1(settings = {}, on = stack) {
  const match = await on.create({ seed: "discord", ...settings });
  await match.skipTo("round", 1);
  return match;
}

/** Holds a channel's answers back, until the function that this returns is called. */
function hold(channel) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  channel.intercept = () => released;
  return () => release();
}

describe("a Discord channel", { concurrency: true }, () => {
  test("starts when it is set, beside a platform's webhook, and ends when replaced", async () => {
    const match = await inRound1({ webhook: { url: `${receiver.url}/own` } });
    const [first, second] = [discord.channel(), discord.channel().thread()];
    await match.skipTo("round", 3);
    await setPublic(match, first);
    await match.close();
    await hearsOf(first, 3);
    await setPublic(match, second);
    await match.close();
    await hearsOf(second, 4);
    assert.deepEqual([roundsIn(first), roundsIn(second)], [[3], [4]]);
    await until("round 5", () => receiver.requests.some(({ body }) => body.includes('"round":5')));
    assert.deepEqual(await list(match, "ann"), { allowed: true, channels: [{ state: "working" }] });
    await setPublic(match, { url: "" });
    assert.deepEqual(await list(match), { allowed: true });
  });

  test("can be given to CreateMatch by a user, who has no other kind of webhook", async () => {
    const table = discord.channel();
    const create = (webhook) =>
      stack.command("LobbyService/CreateMatch", jwt("maker"), {
        game: "hap-hunt",
        seed: "discord",
        seats: [{ name: "ann" }, { bot: "random" }],
        webhook,
      });
    await refused(create({ url: table.url }), "permission_denied", /API key/);
    const url = table.url.replace(discord.host, receiver.host);
    await refused(create({ url, format: "discord" }), "permission_denied", /HAP_DISCORD_HOSTS/);
    const match = new Match(stack, await create({ url: table.url, format: "discord" }));
    await match.skipTo("round", 2);
    await hearsOf(table, 1);
    const next = discord.channel();
    await setPublic(match, next);
    await match.close();
    await hearsOf(next, 2);
    assert.deepEqual(roundsIn(table), [1]);
  });

  test("is refused where it would show a hand, or is not Discord's", async () => {
    const match = await inRound1();
    const [table, own] = [discord.channel(), discord.channel()];
    await setPublic(match, table);
    await setSeat(match, "ann", own);
    const respelt = { url: table.url.replace("/api/", "/api/v10/") };
    const elsewhere = { url: own.url.replace(discord.host, receiver.host) };
    const errors = await Promise.all([
      refused(setSeat(match, "bob", respelt), "invalid_argument", /public channel/),
      refused(setSeat(match, "bob", own), "invalid_argument", /private channel/),
      refused(setPublic(match, own), "invalid_argument", /private channel/),
      refused(setSeat(match, "bob", { url: "" }, "ann"), "permission_denied", /own seat/),
      refused(setSeat(match, HOST, { url: "" }, "ann"), "permission_denied", /hostSees/),
      refused(setSeat(match, "bob", { url: `${own.url}/slack` }), "invalid_argument", /Copy/),
      refused(setSeat(match, "bob", elsewhere), "permission_denied", /HAP_DISCORD_HOSTS/),
    ]);
    const mention = match.send("bob", "DiscordService/SetMention", { discordId: "@bob" });
    await refused(mention, "invalid_argument", /Copy User ID/);
    await setSeat(match, "bob", table.thread());

    const id = discordId();
    await match.send(HOST, "DiscordService/SetMention", { player: "ann", discordId: id });
    const players = async (who) => (await list(match, who)).channels.map(({ player }) => player);
    assert.deepEqual(await players(HOST), [undefined]);
    assert.deepEqual(await players("bob"), [undefined, "bob"]);
    await match.send(HOST, "HostService/AbortMatch");
    const shown = [errors.map(({ reason, details }) => [reason, details])];
    for (const method of ["GetView", "ListEvents", "Export"])
      for (const who of ["ann", HOST]) shown.push(await match.read(who, `MatchService/${method}`));
    shown.push(Buffer.from(shown.at(-1).signedRecord, "base64").toString());
    for (const secret of [table.webhook.token, own.webhook.token, id])
      assert.ok(!JSON.stringify(shown).includes(secret));
  });

  test("is set for a player by a host who sees all, and the player is told", async () => {
    const match = await inRound1({ hostSees: "all" });
    const own = discord.channel();
    await setSeat(match, HOST, own, "ann");
    const told = async (who) => JSON.stringify(await match.read(who, "MatchService/ListEvents"));
    assert.match(await told("ann"), /The host has set a private Discord channel for ann/);
    assert.doesNotMatch(await told("bob"), /private Discord channel/);
    await match.close();
    await own.waitFor(/./);
    assert.equal((await list(match)).channels[0].player, "ann");
  });

  for (const status of [404, 401]) {
    test(`stops at ${status}, until it is set again`, async () => {
      const match = await inRound1();
      const [table, own] = [discord.channel(), discord.channel()];
      table.delete(status);
      await setPublic(match, table);
      await setSeat(match, "ann", own);
      await match.close();
      await reaches(match, "stopped");
      const heard = own.posts.length;
      await match.close();
      await own.waitFor(/./, heard);
      assert.equal(table.tries, 1);
      table.restore();
      await setPublic(match, table);
      await match.close();
      await hearsOf(table, 3);
      assert.deepEqual(roundsIn(table), [3]);
      await reaches(match, "working");
    });
  }

  test("skips a post that is refused twice, and keeps its order through a failure", async () => {
    const match = await inRound1();
    const table = discord.channel();
    let failures = 1;
    table.intercept = ({ content }) => {
      const [round] = roundsIn({ text: content });
      if (round === 1) return { status: 400 };
      if (round === 2 && failures) return { status: 502 };
    };
    await setPublic(match, table);
    await match.skipTo("round", 4);
    await reaches(match, "retrying");
    failures = 0;
    await hearsOf(table, 3);
    assert.deepEqual(roundsIn(table), [2, 3]);
  });

  test("says so if Discord refuses all its posts", async () => {
    const match = await inRound1();
    const forum = discord.channel();
    forum.intercept = () => ({ status: 400 });
    await setPublic(match, forum);
    await match.close();
    await reaches(match, "skipping");
  });

  test("keeps to one webhook's rate across matches and timers, and obeys 429", async () => {
    const table = discord.channel({ limit: 2, windowMs: 200 });
    const threads = [table, table.thread(), table.thread()];
    threads[1].intercept = () => (threads[1].tries === 1 ? rateLimited(0.3) : undefined);
    await Promise.all(
      threads.map(async (thread) => {
        const match = await inRound1();
        await setPublic(match, thread);
        await match.skipTo("round", 3);
        await hearsOf(thread, 2);
        assert.deepEqual(roundsIn(thread), [1, 2]);
      }),
    );
  });

  const ENDINGS = {
    resignation: (match) => match.send("ann", "TableService/Resign"),
    replacement: (match) => match.send(HOST, "HostService/ReplacePlayer", { player: "ann" }),
    ban: (_, userId) => stack.retry("AdminService/BanUser", stack.apiKey, { userId, seconds: 60 }),
    erasure: (_, userId) => stack.retry("UserService/EraseUser", stack.apiKey, { userId }),
  };
  for (const [ending, end] of Object.entries(ENDINGS)) {
    test(`of a seat ends on ${ending}, with the posts that wait`, async () => {
      const match = await inRound1({ seats: [{ name: "ann", userId: ending }, "bob", "cat"] });
      // Threads take turns at their webhook, so Bob's posts can come only once Ann's have ended.
      const shared = discord.channel();
      const [own, other] = [shared.thread(), shared.thread()];
      const release = hold(own);
      const id = discordId();
      await setSeat(match, "ann", own);
      await match.send("ann", "DiscordService/SetMention", { discordId: id });
      await match.skipTo("round", 3);
      await until("the first post", () => own.tries === 1);
      await end(match, ending);
      release();
      await setSeat(match, "bob", other);
      await match.close();
      await until("Bob's posts", async () => other.posts.length > 0);
      assert.equal(own.tries, 1);
      assert.equal((await list(match)).mentioned, undefined);
      if (ending !== "erasure") return;
      const [key] = await redis(stack, "KEYS", `*:log:${match.id}`);
      const log = (await redis(stack, "LRANGE", key, 0, -1)).join();
      assert.ok(log.includes(other.url) && !log.includes(own.url) && !log.includes(id));
    });
  }

  test("of a seat comes back when a reopening returns the seat from a bot", async () => {
    const match = await inRound1({ replaceAfterMissed: 1 });
    const own = discord.channel();
    await setSeat(match, "bob", own);
    await match.send("bob", "DiscordService/SetMention", { discordId: discordId() });
    await own.waitFor("Now: round 1");
    await match.send("ann", "TableService/SetReady");
    await match.close();
    assert.deepEqual(await list(match), { allowed: true });

    const reopening = { phase: "round", round: 1, reason: "a slip" };
    await match.send(HOST, "HostService/ReopenPhase", reopening);
    const { content } = await own.waitFor("Reopened: round 1");
    assert.match(content, /^The host reopened round 1: a slip\nbob no longer counts as absent/);
    assert.deepEqual(await list(match, "bob"), {
      allowed: true,
      channels: [{ player: "bob", state: "working" }],
      mentioned: ["bob"],
    });
    await match.orderAll();
    await own.waitFor("Round 1: the corrected result");
    assert.deepEqual(roundsIn(own), [], "the close that took the seat was not posted");
  });

  test("gets each round's picture as the PNG that GetPicture gives", async () => {
    const match = await inRound1();
    const table = discord.channel();
    await setPublic(match, table);
    await match.close();
    const { files } = await table.waitFor("Round 1: the result");
    const picture = await match.read(HOST, "MatchService/GetPicture", { round: 1, format: "png" });
    assert.equal(files[0].type, "image/png");
    assert.ok(files[0].data.equals(Buffer.from(picture.png, "base64")));
  });

  test("goes on after a restore, from where it had got to", async (t) => {
    const source = await serve(t, discord.env);
    const match = await inRound1({}, source);
    const [own, gone] = [discord.channel(), discord.channel()];
    gone.delete();
    await setSeat(match, "ann", own);
    await setSeat(match, "bob", gone);
    await match.close();
    await hearsOf(own, 1);
    await until("the outbox", async () => (await redis(source, "KEYS", "*:outbox")).length === 0);
    const dir = newFolder();
    await admin({}, "backup", dir, "--data", source.dir);
    await source.stop();

    const restored = new Match(await serve(t, discord.env, dir), match.created);
    await restored.close();
    await hearsOf(own, 2);
    assert.deepEqual(roundsIn(own), [1, 2]);
    assert.equal((await list(restored, "bob")).channels[0].state, "stopped");
  });

  test("is set, listed and removed with hap", async () => {
    const match = await inRound1();
    const as = (who) => person(match.token(who), { HAP_URL: stack.url });
    const [host, ann] = [as(HOST), as("ann")];
    assert.match(await host("channel", discord.channel().url), /public channel is set/);
    assert.match(await ann("channel", discord.channel().url), /private channel is set/);
    await host("mention", "ann", discordId());
    assert.equal(
      await ann("channels"),
      "The public channel is working.\nann's private channel is working.\nReminders mention ann.\n",
    );
    await ann("channel", "off");
    await ann("mention", "off");
    assert.equal(await ann("channels"), "The public channel is working.\n");
  });
});

test("a global rate limit holds back every webhook", async () => {
  const [first, second] = [discord.channel(), discord.channel()];
  const matches = [await inRound1(), await inRound1()];
  await until("a quiet mock", async () => (await redis(stack, "KEYS", "*{pace}*")).length === 0);
  first.intercept = () => (first.tries === 1 ? rateLimited(1, { global: true }) : undefined);
  await setPublic(matches[0], first);
  await matches[0].close();
  await until("the limit", () => first.tries > 0);
  await setPublic(matches[1], second);
  await matches[1].close();
  await Promise.all([hearsOf(first, 1), hearsOf(second, 1)]);
});

test("a host that the operator has taken off the list gets nothing", async (t) => {
  const own = await startStack({ env: discord.env });
  t.after(() => own.stop());
  const match = await inRound1({}, own);
  const table = discord.channel();
  await setPublic(match, table);
  await own.stop();
  const { tries } = table;
  own.env.HAP_DISCORD_HOSTS = "";
  await own.start();
  await match.close();
  await until("the refusal", () => own.output.includes("a post to Discord failed"));
  assert.equal(table.tries, tries);
  assert.deepEqual(await list(match), { channels: [{ state: "blocked" }] });
  await refused(setPublic(match, table), "permission_denied", /HAP_DISCORD_HOSTS=discord.com/);
  assert.ok(!own.output.includes(table.webhook.token));
});

// It waits for a dead timer's lease to end.
const skip = !process.env.HAP_LONG;
test("posts go on in order after a crash, with one repeat", { skip }, async () => {
  const match = await inRound1();
  const table = discord.channel();
  await setPublic(match, table);
  await match.close();
  await hearsOf(table, 1);
  let isHeld = false;
  table.intercept = ({ content }) => {
    if (isHeld || roundsIn({ text: content })[0] !== 3) return undefined;
    isHeld = true;
    return Promise.all([stack.kill("timer", 1), stack.kill("timer", 2)]).then(() => undefined);
  };
  await match.skipTo("round", 5);
  await hearsOf(table, 4);
  assert.deepEqual(roundsIn(table), [1, 2, 3, 3, 4]);
});
