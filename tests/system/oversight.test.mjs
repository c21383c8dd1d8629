// A host who sees all, and co-hosts, through the gateway and the `hap` command.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { ok, person } from "./cli-rig.mjs";
import { HOST, hap, refused, scratch, startStack } from "./harness/index.mjs";

const SEES_ALL = { hostSees: "all", pace: "correspondence", seed: "oversight" };
const LINKS = "HostService/GetLinks";
const REISSUE = "HostService/ReissueLinks";
const REVOKED = /co-host's link was revoked/;

let stack;
before(async () => (stack = await startStack({ env: { HAP_TOKEN_CALLS_PER_SECOND: "10000" } })));
after(() => stack.stop());

async function watching(match, who, patches = false) {
  const stream = match.watch(who, { stayOpen: true, patches });
  await stream.until("a view", ({ view }) => view);
  return stream;
}

async function addCohost(match, name) {
  await match.send(HOST, "HostService/AddCohost", { name });
  return (await match.read(HOST, LINKS)).cohosts.find((each) => each.name === name).token;
}

const guest = async (name) =>
  (await stack.retry("UserService/SignInGuest", undefined, { name })).token;

test("streams that are served together each get their own events, without a gap", async () => {
  const match = await stack.create(SEES_ALL);
  await match.skipTo("round", 1);
  const hosts = [HOST, await addCohost(match, "Sam"), await addCohost(match, "Tia")];
  const others = [match.created.spectatorToken, stack.apiKey, stack.moderatorKey];
  const watchAll = (patches) =>
    Promise.all([...hosts, ...others].map((who) => watching(match, who, patches)));
  const [streams, patched] = [await watchAll(false), await watchAll(true)];
  await match.send("ann", "HuntService/SubmitOrder", { round: 1, order: { stay: true } });
  await match.send("ann", "TableService/SendChat", { to: "bob", text: "Between us." });
  await match.send("ann", "TableService/SendChat", { text: "Done." });

  for (const [i, stream] of streams.entries()) {
    await stream.until("the message", ({ events }) => events.at(-1).text === "Done.");
    stream.close();
    const { events, view } = stream;
    const isHost = i < hosts.length;
    assert.deepEqual(
      events.map(({ seq }) => seq),
      events.map((_, index) => index + 1),
    );
    assert.deepEqual(
      events
        .slice(events.findLastIndex(({ kind }) => kind === "cohost-added") + 1)
        .map(({ kind }) => kind),
      isHost ? ["order", "submitted", "chat"] : ["submitted", "chat"],
    );
    assert.deepEqual(view.players?.[0].order, isHost ? { stay: true } : undefined);
    assert.deepEqual(view.cohosts, ["Sam", "Tia"]);
    assert.equal(view.cohost, [undefined, "Sam", "Tia"][i]);

    await patched[i].until("the message", ({ events }) => events.at(-1).text === "Done.");
    patched[i].close();
    assert.deepEqual([patched[i].events, patched[i].view], [events, view]);
    const patches = JSON.stringify(patched[i].messages.map(({ patch }) => patch));
    assert.match(patches, /"submitted":true/);
    assert.equal(/"stay"/.test(patches), isHost);
    assert.doesNotMatch(JSON.stringify(patched[i].messages), /Between us/);
  }
});

test("players are told before they sit down, and no match that the server makes has it", async () => {
  const match = await stack.create({ hostSees: "all", listed: true, seats: [{}, {}] });
  const [uma, vic] = await Promise.all(["Uma", "Vic"].map(guest));
  const { matches } = await stack.retry("DirectoryService/ListMatches", uma, {});
  assert.equal(matches.find(({ matchId }) => matchId === match.id).hostSees, "all");
  assert.equal((await match.read(uma, "LobbyService/PreviewLink")).match.hostSees, "all");

  const settingsOf = async ({ matchId, token }) =>
    (await stack.retry("MatchService/GetView", token, { matchId })).view.settings;
  const quick = await stack.command("DirectoryService/QuickMatch", vic, { game: "hap-hunt" });
  assert.equal((await settingsOf(quick)).hostSees, undefined);

  const { token } = await match.send(uma, "LobbyService/JoinMatch");
  await match.send(vic, "LobbyService/JoinMatch");
  await match.send(HOST, "HostService/AbortMatch");
  const rematch = await match.read(token, "DirectoryService/Rematch");
  assert.equal((await settingsOf(rematch)).hostSees, undefined);
});

test("a co-host uses the controls by name, but cannot take the match over", async () => {
  const match = await stack.create(SEES_ALL);
  const [sam, tia] = [await addCohost(match, "Sam"), await addCohost(match, "Tia")];
  const links = await match.read(sam, LINKS);
  assert.equal(links.hostToken, undefined);
  assert.deepEqual(links.cohosts, [{ name: "Sam", token: sam }]);
  for (const [method, body] of [
    [REISSUE, { host: true, secret: randomUUID() }],
    ["HostService/AddCohost", { name: "Zed" }],
    ["HostService/RemoveCohost", { name: "Tia" }],
  ]) {
    await refused(match.send(sam, method, body), "permission_denied", /a co-host may not/);
  }

  // The same request id is another request when another co-host sends it.
  const extension = { requestId: "1", seconds: 60 };
  for (const who of [sam, sam, tia, HOST])
    await match.send(who, "HostService/ExtendPhase", extension);
  const { events } = await match.read("ann", "MatchService/ListEvents");
  assert.deepEqual(
    events.filter(({ kind }) => kind === "extended").map(({ cohost }) => cohost),
    ["Sam", "Tia", undefined],
  );

  await match.send(HOST, "HostService/RemoveCohost", { name: "sam" });
  await match.send(tia, "HostService/AbortMatch");
  const file = join(scratch(), "export.json");
  writeFileSync(file, JSON.stringify(await match.read("ann", "MatchService/Export")));
  assert.match(await ok(["replay", file]), /host saw every[^]*\(co-host Sam\)[^]*Sam is no longer/);
});

test("without hostSees a co-host gets at a hand only by taking the seat in public", async () => {
  const match = await stack.create({ pace: "correspondence", seed: "oversight" });
  await match.skipTo("round", 1);
  const sam = await addCohost(match, "Sam");
  assert.equal((await match.view(sam)).players, undefined);
  assert.doesNotMatch(JSON.stringify(await match.read(sam, LINKS)), /seat_|claim_/);

  await match.send(sam, "HostService/ReplacePlayer", { player: "ann" });
  await refused(match.view("ann"), "unauthenticated", /replaced/);
  const { events } = await match.read("bob", "MatchService/ListEvents");
  const { kind, player, cohost } = events.at(-1);
  assert.deepEqual({ kind, player, cohost }, { kind: "replaced", player: "ann", cohost: "Sam" });
});

test("a co-host is cut off when removed, and when the host's link is reissued", async () => {
  const match = await stack.create(SEES_ALL);
  const [sam, tia] = [await addCohost(match, "Sam"), await addCohost(match, "Tia")];
  const [sams, tias] = await Promise.all([sam, tia].map((who) => watching(match, who)));
  await match.send(HOST, "HostService/RemoveCohost", { name: "Sam" });
  assert.match((await sams.done).error.message, REVOKED);
  await tias.until("the removal", ({ view }) => view.cohosts.length === 1);
  assert.notEqual(await addCohost(match, "Sam"), sam);
  await refused(match.view(sam), "unauthenticated", REVOKED);

  const secret = randomUUID();
  await match.send(HOST, REISSUE, { host: true, secret });
  assert.match((await tias.done).error.message, REVOKED);
  await refused(match.read(tia, LINKS, { secret }), "unauthenticated", REVOKED);
  const { cohosts } = await match.read(HOST, LINKS, { secret });
  assert.equal((await match.view(cohosts[0].token)).cohost, "Tia");
});

test("hap makes such a match, warns its players, and shows a co-host every hand", async () => {
  const file = join(scratch(), "match.json");
  const settings = { game: "Hap Hunt", pace: "correspondence", seed: "desk", seats: ["Ann", {}] };
  writeFileSync(file, JSON.stringify(settings));
  const made = await ok(["create", file, "--host-sees", "all", "--url", stack.url]);
  assert.match(made, /- The host sees every hand/);
  const linkIn = (text, kind) => new RegExp(`http\\S+/#/${kind}/[^\\s']+`).exec(text)[0];
  const players = [];
  for (const kind of ["claim", "join"]) {
    const { stdout, stderr } = await hap(["claim", linkIn(made, kind), "--name", "Bob"]);
    assert.match(stderr, /Mind: The host sees every hand/);
    players.push(person(linkIn(stdout, "play")));
  }
  const [ann] = players;
  const host = person(linkIn(made, "host"));
  const sam = person(linkIn(await host("add-cohost", "Sam"), "host"));
  await sam("close");
  await ann("pick", "card-2", "bonus-1");
  assert.match(await sam("hands"), /Picks +Player\n.*card-2.* Ann\n.*not yet +Bob\n/);
  while ((await sam.view()).phase !== "round") await sam("close");
  await ann("order", "stay");
  await ann("offer", "Bob", "bonus-1");
  assert.match(await sam("view"), /stay +Ann\n[^]*Powers: .*card-2[^]*Ann offers Bob bonus-1/);
  await ann.fails(1, /no hands to see/, "hands");
  await sam("close");
  const { stdout, stderr } = await hap(["report"], sam.options);
  assert.match(stderr, /Ann chose to stay/);
  assert.doesNotMatch(stdout, /Secret|chose to stay/);
  await sam("freeze", "Bob", "gone");
  assert.match(await sam("hands"), /frozen +Bob\n/);

  await sam("say", "Hello.");
  assert.match(await ann("events"), /\* .* \(co-host Sam\)\n[^]*<\(co-host Sam\)> Hello/);
  await sam("reissue", "spectators");
  await host("remove-cohost", "Sam");
  await sam.fails(1, REVOKED, "view");
});
