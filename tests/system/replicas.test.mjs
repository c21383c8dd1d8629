// Many matches at once on two copies of every service.
import assert from "node:assert/strict";
import { test } from "node:test";
import { hap, startStack, until } from "./harness/index.mjs";

const bots = (count) =>
  Array.from({ length: count }, (_, i) => ({ name: `bot ${i}`, bot: i % 2 ? "random" : "greedy" }));

test("200 matches of bots finish, though the resolvers are killed halfway", async (t) => {
  const stack = await startStack({ replicas: 2 });
  t.after(() => stack.stop());
  const matches = await Promise.all(
    Array.from({ length: 200 }, () => stack.create({ seats: bots(6) })),
  );

  const underWay = await until("a match at its middle", async () => {
    for (const match of matches.slice(-5)) {
      const view = await match.view();
      if (view.phase === "round" && view.round >= 5) return { match, view };
    }
  });
  await Promise.all([1, 2].map((copy) => stack.kill("resolver", copy)));
  assert.ok((await underWay.match.view()).seq >= underWay.view.seq);

  for (const match of matches) assert.equal((await match.reach("finished")).standings.length, 6);
  for (const match of [underWay.match, ...matches.slice(0, 4)]) {
    const exported = await match.read(match.created.hostToken, "MatchService/Export");
    const { code, stderr } = await hap(["replay", "-"], { input: JSON.stringify(exported) });
    assert.equal(code, 0, stderr);
  }
});

test("matches that do not fit the cache are played and watched all the same", async (t) => {
  const stack = await startStack({ env: { HAP_CACHE_MEGABYTES: "1" } });
  t.after(() => stack.stop());
  const first = await stack.create();
  await first.skipTo("round", 1);
  const watcher = first.watch("ann");
  await watcher.until("the view", ({ view }) => view);

  // Over a megabyte of other matches pushes the first out of the resolver's cache.
  await Promise.all(Array.from({ length: 500 }, async () => (await stack.create()).view()));

  await first.orderAll();
  await watcher.until("round 2", ({ view }) => view.round === 2);
  const { events } = await first.read("ann", "MatchService/ListEvents");
  assert.deepEqual(watcher.events, events);
  watcher.close();
});
