// Revoking and reissuing the host's and the spectators' links.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { after, before, test } from "node:test";
import { converse, ok, person } from "./cli-rig.mjs";
import { HOST, many, refused, startStack } from "./harness/index.mjs";

const REISSUE = "HostService/ReissueLinks";
const LINKS = "HostService/GetLinks";
const HOST_REVOKED = ["unauthenticated", /host's link was revoked/];
const SPECTATOR_REVOKED = ["unauthenticated", /spectators' link was revoked; ask the host/];

let stack;
before(async () => (stack = await startStack({ env: { HAP_TOKEN_CALLS_PER_SECOND: "10000" } })));
after(() => stack.stop());

async function watching(match, who) {
  const stream = match.watch(who, { stayOpen: true });
  await stream.until("a view", ({ view }) => view);
  return stream;
}

const reissuesIn = ({ events }) => events.filter(({ kind }) => kind === "reissued");

test("reissuing the spectators' link cuts off its holders and nobody else", async () => {
  const match = await stack.create();
  const old = match.created.spectatorToken;
  const [spectator, ...others] = await Promise.all(
    [old, HOST, "ann", stack.apiKey].map((who) => watching(match, who)),
  );
  await match.send(HOST, REISSUE, { spectators: true });
  await match.send("ann", "TableService/SendChat", { text: "Now we can talk." });

  assert.match((await spectator.done).error.message, SPECTATOR_REVOKED[1]);
  assert.deepEqual(
    spectator.events.map(({ kind }) => kind),
    ["phase"],
  );
  await refused(match.view(old), ...SPECTATOR_REVOKED);
  for (const stream of others) {
    await stream.until("the message", ({ events }) => events.at(-1).kind === "chat");
    assert.match(reissuesIn(stream)[0].text, /^The spectators' link was replaced/);
    stream.close();
  }
  const links = await match.read(HOST, LINKS);
  assert.equal(links.hostToken, match.token(HOST));
  assert.equal((await match.view(links.spectatorToken)).role, "spectator");
});

test("only the host who revoked their token gets the new one, however often they ask", async () => {
  const creation = { requestId: randomUUID() };
  const match = await stack.create(creation);
  const [host, key] = await Promise.all([HOST, stack.apiKey].map((who) => watching(match, who)));
  const secret = randomUUID();
  const request = { requestId: "1", host: true, spectators: true, secret };
  assert.deepEqual(await match.send(HOST, REISSUE, request), { seq: 2 });
  assert.match((await host.done).error.message, HOST_REVOKED[1]);
  await key.until("the event", (stream) => reissuesIn(stream).length);
  key.close();

  // All that the old token can try without the secret, and the resends that it can still make.
  assert.deepEqual(await match.send(HOST, REISSUE, request), { seq: 2 });
  assert.deepEqual((await stack.create(creation)).created, match.created);
  await refused(match.read(HOST, LINKS), ...HOST_REVOKED);
  await refused(match.read(HOST, LINKS, { secret: randomUUID() }), ...HOST_REVOKED);
  await refused(match.send(HOST, REISSUE, { host: true, secret: randomUUID() }), ...HOST_REVOKED);
  await refused(match.send(HOST, "HostService/PauseMatch"), ...HOST_REVOKED);

  const links = await match.read(HOST, LINKS, { secret });
  await stack.kill("lobby");
  await stack.kill("resolver");
  assert.deepEqual(await match.read(HOST, LINKS, { secret }), links);
  assert.deepEqual(await match.read(links.hostToken, LINKS), links);
  await match.send(links.hostToken, "HostService/PauseMatch");

  // The secret serves for one exchange, even if it is chosen again.
  await match.send(links.hostToken, REISSUE, { host: true, secret });
  await refused(match.read(HOST, LINKS, { secret }), ...HOST_REVOKED);
});

test("an API key takes a finished match back from whoever stole its host's link", async () => {
  const match = await stack.create();
  await match.send(HOST, "HostService/AbortMatch");
  const exported = await match.read("ann", "MatchService/Export");
  const secret = randomUUID();
  await Promise.all(many(99, () => match.send(HOST, REISSUE, { spectators: true })));
  await match.send(HOST, REISSUE, { host: true, secret });
  const { hostToken: stolen } = await match.read(HOST, LINKS, { secret });
  const again = match.send(stolen, REISSUE, { spectators: true });
  await refused(again, "resource_exhausted", /reissued 100 times/);

  await match.send(stack.apiKey, REISSUE, { host: true, secret });
  for (const token of [HOST, stolen]) {
    for (const body of [{}, { secret }])
      await refused(match.read(token, LINKS, body), ...HOST_REVOKED);
  }
  const { hostToken } = await match.read(stack.apiKey, LINKS);
  assert.deepEqual(await match.read(hostToken, "MatchService/Export"), exported);
});

test("the user who made a match gets its present tokens by entering it", async () => {
  const { token } = await stack.retry("UserService/SignInGuest", undefined, { name: "Gus" });
  const seats = [{ me: true }, {}];
  const made = await stack.command("LobbyService/CreateMatch", token, { game: "hap-hunt", seats });
  const { matchId } = made;
  const request = { matchId, host: true, spectators: true, secret: randomUUID() };
  await stack.command(REISSUE, made.hostToken, request);

  const entered = await stack.retry("LobbyService/EnterMatch", token, { matchId });
  assert.notEqual(entered.hostToken, made.hostToken);
  assert.notEqual(entered.spectatorToken, made.spectatorToken);
  const links = await stack.retry(LINKS, entered.hostToken, { matchId });
  assert.equal(links.spectatorToken, entered.spectatorToken);
});

test("a request that could lock the host out is refused, and revokes nothing", async () => {
  const match = await stack.create();
  await refused(match.send(HOST, REISSUE), "invalid_argument", /host, spectators or both/);
  for (const secret of ["", "x".repeat(15), "x".repeat(129)]) {
    const request = { host: true, spectators: true, secret };
    await refused(match.send(HOST, REISSUE, request), "invalid_argument", /^secret: give 16 to/);
  }
  await match.view(HOST);
  await match.view(match.created.spectatorToken);
});

test("a reissue is in the export and the audit, and its secret is not", async () => {
  const match = await stack.create();
  const secret = randomUUID();
  await match.send(HOST, REISSUE, { host: true, secret });
  await match.send(stack.apiKey, REISSUE, { spectators: true });
  await match.send(stack.apiKey, "HostService/AbortMatch");
  const exported = await match.read("ann", "MatchService/Export");
  const entries = exported.record.entries.filter(({ reissueLinks }) => reissueLinks);
  assert.deepEqual(
    entries.map(({ role, reissueLinks }) => [role, reissueLinks]),
    [
      ["ROLE_HOST", { host: true }],
      ["ROLE_PLATFORM", { spectators: true }],
    ],
  );
  const audit = await ok(["replay", "-"], { input: JSON.stringify(exported) });
  assert.match(audit, /\* The host's link was replaced[^]*\* The spectators' link was replaced/);
  const shown = await ok(["admin", "match", match.id, "--data", stack.dir, "--json"]);
  assert.equal(JSON.parse(shown).view.role, "spectator");
});

const linkIn = (text, page) => text.match(new RegExp(`http://\\S+/#/${page}/\\S+`))?.[0];
const hostLink = (match) => `${stack.url}/#/host/${match.id}/${match.token(HOST)}`;

test("hap reissue prints the new links, and says how to get them if it is cut short", async () => {
  const match = await stack.create();
  const old = person(hostLink(match));
  await old.fails(2, /Write host, spectators or both/, "reissue", "ann");
  const printed = await old("reissue", "spectators");
  assert.equal(linkIn(printed, "host"), undefined);
  assert.equal((await person(linkIn(printed, "watch")).view()).role, "spectator");

  const session = converse(["reissue", "both"], old.options.env);
  assert.equal(await session.ended, 0);
  const [, secret] = session.output.match(/run `hap links (\w+)`/);
  await old.fails(1, HOST_REVOKED[1], "links");
  await person(linkIn(printed, "watch")).fails(1, SPECTATOR_REVOKED[1], "view");
  const recovered = linkIn(await old("links", secret), "host");
  assert.equal(recovered, linkIn(session.output, "host"));
  await person(recovered)("pause");

  const platform = person(stack.apiKey, { HAP_URL: stack.url, HAP_MATCH: match.id });
  await person(linkIn(await platform("reissue", "host"), "host"))("resume");
  await person(recovered).fails(1, HOST_REVOKED[1], "pause");
});

test("a host who reissues their link in hap play stays at the table", async (t) => {
  const match = await stack.create();
  const session = converse(["play", hostLink(match)]);
  t.after(session.end);
  session.type("reissue host");
  await session.sees(/The host's link was replaced/);
  session.type("say Still here.");
  await session.sees(/<\(the host\)> Still here\./);
  session.end();
  assert.equal(await session.ended, 0);
});
