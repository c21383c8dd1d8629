// The examples in Python, with Debian's grpcio. The tournament is a platform's whole job: users of
// its identity provider, the one webhook, search and the list of ended matches.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { createClient } from "@connectrpc/connect";
import { createGrpcTransport } from "@connectrpc/connect-node";
import { start } from "./containers/process.mjs";
import {
  ROOT,
  followManual,
  freePort,
  hapsOf,
  run,
  scratch,
  shortGyul,
  startReceiver,
  startStack,
  until,
} from "./harness/index.mjs";
import { startProvider } from "./harness/provider.mjs";
import { registry } from "./harness/schema.mjs";

const SECRET = `whsec_${randomBytes(32).toString("base64")}`;
// The user with the higher number wins. The final is between 16 and 15.
const DRAW = [16, 1, 8, 9, 5, 12, 13, 4, 3, 14, 11, 6, 10, 7, 2, 15];
const RESULTS = [
  ...["16 15", "16 13", "15 14", "16 9", "13 12", "14 11", "15 10"],
  ...["16 1", "9 8", "12 5", "13 4", "14 3", "11 6", "10 7", "15 2"],
].map((pair, index) => `Place ${index + 1}: user-${pair.replace(" ", " beat user-")}`);

let stack, provider, receiver, transport;

before(async () => {
  receiver = await startReceiver({ after() {} });
  provider = await startProvider();
  const webhook = { HAP_WEBHOOK_URL: receiver.url, HAP_WEBHOOK_SECRET: SECRET };
  // The example signs in as a guest.
  stack = await startStack({ env: { ...webhook, ...provider.env, HAP_GUESTS: "on" } });
  transport = createGrpcTransport({ baseUrl: stack.url });
});

after(async () => {
  receiver.close();
  provider.close();
  await stack.stop();
});

const service = (name) => createClient(registry.getService(`hap.v1.${name}Service`), transport);
const bearer = (token) => ({ headers: { authorization: `Bearer ${token}` }, timeoutMs: 60_000 });
const numberIn = (name) => Number(name.match(/\d+/));

test("the page's commands fetch the schema, make the stubs and play a match", async (t) => {
  const replace = { ":8080": `:${stack.port}` };
  const { outputs } = await followManual(t, "docs/other-languages.md", { replace });
  assert.match(outputs.at(-1), /^1\. Ann, with [1-9]\d*$/m);
});

/** A user follows an invitation with their provider's token. The one who is to lose makes mistakes. */
async function play(userId, matchId) {
  const user = bearer(await provider.token(userId));
  const { seatToken } = await service("Lobby").enterMatch({ matchId }, user);
  const seat = bearer(seatToken);
  let step = 0;
  for await (const { view } of service("Match").watch({ matchId }, seat)) {
    if (!view || view.step === step) continue;
    step = view.step;
    if (view.phase === "break") await service("Table").setReady({ matchId, step }, seat);
    if (view.phase !== "round") continue;
    const haps = hapsOf(view.symbols);
    const loses = view.seats.some(({ name }) => numberIn(name) > numberIn(userId));
    const mistake = ["123", "124"].find((text) => !haps.includes(text));
    const text = [...(loses ? [mistake, mistake] : []), ...haps, "gyul"].join(" ");
    await service("Gyul").submitAnswer({ matchId, round: view.round, text }, seat);
  }
}

/** Starts tournament.py. `invitations()` gives each user and match that it has named, once. */
function startCup(t, stubs, port) {
  const players = DRAW.map((number) => `Player${number}=user-${number}`);
  const program = ["/usr/bin/python3", "-B", join(ROOT, "clients/python/tournament.py")];
  const cup = start([...program, `127.0.0.1:${stack.port}`, `${port}`, "winter", ...players], {
    env: { PYTHONPATH: stubs, HAP_API_KEY: stack.apiKey, HAP_WEBHOOK_SECRET: SECRET },
  });
  t.after(() => cup.child.kill("SIGKILL"));
  const lines = (pattern) => cup.output.stdout.join("").match(pattern) ?? [];
  return { ...cup, lines, invitations: () => new Set(lines(/^\S+ is waited for in \S+\n/gm)) };
}

test("a cup of 16 survives its program's death, and lost, repeated and forged webhooks", async (t) => {
  const [stubs, port] = [scratch(), await freePort()];
  const plugin = "--plugin=protoc-gen-grpc=/usr/bin/grpc_python_plugin";
  const make = `protoc -I proto ${plugin} --python_out=$0 --grpc_out=$0 proto/hap/v1/*.proto`;
  assert.equal((await run("sh", ["-c", make, stubs], { cwd: ROOT })).code, 0);

  // Between the server and the program, each webhook is forged once and then delivered twice.
  const statuses = new Set();
  const pass = async ({ headers }, body) => {
    const signed = Object.entries(headers).filter(([name]) => name.startsWith("webhook-"));
    return (await fetch(`http://127.0.0.1:${port}`, { method: "POST", headers: signed, body }))
      .status;
  };
  const relay = async (request, response) => {
    try {
      const { body } = request;
      const forged = await pass(request, body.replaceAll("user-", "evil-") + " ");
      statuses.add(`${forged} ${await pass(request, body)} ${await pass(request, body)}`);
    } catch {
      // The program has ended, with the final or by being killed.
    }
    response.end();
  };
  const games = new Map();
  const accept = (invitations) => {
    for (const line of invitations) {
      const [userId, matchId] = line.trim().split(" is waited for in ");
      if (!games.has(line)) games.set(line, play(userId, matchId));
    }
  };

  receiver.answer = relay;
  const first = startCup(t, stubs, port);
  const stranger = await stack.create(shortGyul(["user-1", "user-2"]));
  await until("16 invitations", () => first.invitations().size >= 16 || first.child.exitCode);
  assert.equal(first.invitations().size, 16, first.output.stderr.join(""));
  first.child.kill("SIGKILL");
  await first.closed;

  // The first round is played while the program is dead, and its webhooks are lost for good.
  receiver.answer = (_, response) => response.end();
  accept(first.invitations());
  await Promise.all(games.values());
  const isResult = ({ body }) => body.includes("match.finished") && body.includes("winter");
  await until("8 lost results", () => receiver.requests.filter(isResult).length === 8);

  receiver.answer = relay;
  const second = startCup(t, stubs, port);
  await until("the final", () => (accept(second.invitations()), second.child.exitCode !== null));
  assert.deepEqual(await second.closed, [0, null], second.output.stderr.join(""));
  await Promise.all(games.values());

  assert.deepEqual(second.lines(/^Place .*/gm).sort(), [...RESULTS].sort());
  assert.deepEqual([...statuses], ["401 204 204"]);
  assert.equal(games.size, 30);
  for (const cup of [first, second]) assert.deepEqual(cup.lines(`evil|${stranger.id}`), []);
  const search = { metadata: [{ key: "cup", value: "winter" }], pageSize: 100 };
  const { matches } = await stack.call("AdminService/SearchMatches", stack.apiKey, search);
  assert.deepEqual(
    matches.map(({ state }) => state),
    Array(15).fill("finished"),
  );
});
