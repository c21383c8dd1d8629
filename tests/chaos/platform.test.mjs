// Everything that is derived from matches, on Redis Cluster, where a call may touch only one slot.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  JWT_SECRET,
  deploymentWebhook,
  heardUpTo,
  jwt,
  playGyul,
  shortGyul,
  startReceiver,
  startStack,
  until,
} from "../system/harness/index.mjs";
import { Cluster } from "./rig/redis.mjs";

test("listings, searches, the queue, ratings, webhooks, erasure and retention work on a cluster", async (t) => {
  const cluster = await Cluster.start();
  const receiver = await startReceiver(t);
  const env = {
    HAP_REDIS_URL: `redis://127.0.0.1:${cluster.port}`,
    HAP_WAIT_REPLICAS: "1",
    HAP_JWT_SECRET: JWT_SECRET,
    HAP_WEBHOOK_HOSTS: receiver.host,
    ...deploymentWebhook(receiver),
  };
  const stack = await startStack({ replicas: 2, env });
  t.after(() => stack.stop().finally(() => cluster.stop()));
  const count = async (method, token, body, field) =>
    (await stack.retry(method, token, body))[field]?.length;
  const game = "gyul-hap";

  const guest = await stack.retry("UserService/SignInGuest", undefined, { name: "guest" });
  const settings = { game, listed: true, seats: [{ me: true }, {}] };
  const open = await stack.command("LobbyService/CreateMatch", guest.token, settings);
  await until(
    "the listing",
    async () => (await count("DirectoryService/ListMatches", guest.token, {}, "matches")) === 1,
  );

  const queue = (user) => stack.command("DirectoryService/QuickMatch", jwt(user), { game });
  const seats = [await queue("ann"), await queue("bob")];
  assert.equal(seats[0].matchId, seats[1].matchId);
  receiver.answer = ({ path }, response) => response.writeHead(path === "/" ? 410 : 200).end();
  const hooked = await stack.create(shortGyul(["ann", "bob"], { webhook: { url: receiver.url } }));
  await playGyul(hooked);
  const rematch = await hooked.read("bob", "DirectoryService/Rematch");
  const leaders = () => count("RatingService/GetLeaderboard", guest.token, { game }, "ratings");
  await until("the ratings", async () => (await leaders()) === 2);
  await heardUpTo("match.finished", receiver, hooked.id);
  const failures = () => count("AdminService/ListFailedDeliveries", stack.apiKey, {}, "deliveries");
  await until("the webhooks to be given up", async () => (await failures()) === 4);
  receiver.answer = (_, response) => response.end();
  await stack.retry("AdminService/Redeliver", stack.apiKey, {});
  await heardUpTo("match.finished", receiver, hooked.id, "/");
  // The matches that are aborted below expire with a failure.
  receiver.answer = (_, response) => response.writeHead(410).end();
  await until(
    "bob's list",
    async () => (await count("DirectoryService/ListMyMatches", jwt("bob"), {}, "matches")) === 3,
  );

  const search = { userId: "bob", game };
  assert.equal(await count("AdminService/SearchMatches", stack.apiKey, search, "matches"), 3);
  assert.equal(await count("AdminService/ListEndedMatches", stack.apiKey, {}, "matches"), 1);

  assert.deepEqual(await stack.retry("UserService/EraseUser", jwt("bob")), { matches: 3 });
  assert.equal(await leaders(), 1);
  const deserted = { matchId: rematch.matchId };
  const { view } = await stack.retry("MatchService/GetView", stack.apiKey, deserted);
  assert.equal(view.phase, "aborted");

  for (const { matchId } of [open, seats[0]]) {
    await stack.command("HostService/AbortMatch", stack.apiKey, { matchId });
  }
  await stack.stop();
  stack.env.HAP_RETENTION_SECONDS = "1";
  await stack.start();
  await until("retention", async () => {
    const keys = await Promise.all(
      (await cluster.primaries()).map((node) => node.ask("KEYS", "*")),
    );
    assert.deepEqual(
      keys
        .flat()
        .filter((key) =>
          /:(log:|progress:|failing|items|order|terms|ended|counted|census)/.test(key),
        ),
      [],
    );
    return true;
  });
});
