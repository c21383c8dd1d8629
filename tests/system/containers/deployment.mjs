// The life of a compose deployment, by the manual's commands. Its argument is `docker`, or `buildah`
// when it has a network namespace to itself and the images are built.
import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:tls";
import { WebSocket } from "ws";
import { Client, Match, firstOrder, many, refused, until } from "../harness/index.mjs";
import { BuildahCompose } from "./buildah.mjs";
import { makeCertificate } from "./certificate.mjs";
import { DockerCompose } from "./docker.mjs";

const compose = process.argv[2] === "docker" ? await DockerCompose.open() : new BuildahCompose();
const text = async (line) => `${await compose.command(line)}`.trim();
const client = new Client();
const PATIENCE = { limitMs: 120_000, everyMs: 1000 };

async function up(line) {
  await compose.command(line);
  client.url = `http://${compose.door(8080)}`;
  await until("the front door", async () => (await fetch(`${client.url}/readyz`)).ok);
}

async function create(key) {
  const seats = [{ name: "ann" }, { name: "bob" }];
  const request = { game: "hap-hunt", phaseSeconds: 3600, seats };
  return new Match(client, await client.command("LobbyService/CreateMatch", key, request));
}

/** The proxy's certificate, as PEM. */
async function certificate() {
  const [host, port] = compose.door(8443).split(":");
  const socket = connect({ host, port: Number(port), rejectUnauthorized: false });
  await once(socket, "secureConnect");
  const pem = socket.getPeerX509Certificate().toString();
  socket.destroy();
  return pem;
}

/** Watches over a WebSocket with TLS, as a page from the same site would. */
async function watchOverTls(match) {
  const door = compose.door(8443);
  const trust = { ca: await certificate(), servername: "localhost" };
  const socket = new WebSocket(`wss://${door}/ws`, { ...trust, origin: `https://${door}` });
  await once(socket, "open");
  const watcher = { socket };
  socket.on("message", (frame) => {
    for (const { body } of JSON.parse(frame).replies ?? [])
      watcher.view = body?.view ?? watcher.view;
  });
  const call = { id: 1, method: "hap.v1.MatchService/Watch", body: { matchId: match.id } };
  socket.send(JSON.stringify({ token: match.token("ann"), calls: [call] }));
  return watcher;
}

async function playUntil(match, round) {
  for (let view; (view = await match.view()).phase === "round" && view.round < round;) {
    await match.orderAll();
    await (view.round < 20 ? match.reach("round", view.round + 1) : match.reach("finished"));
  }
}

/** The image has the program that draws, and a confined gateway can run it. */
async function checkPicture(match) {
  const { png } = await match.read("ann", "MatchService/GetPicture", { format: "png" });
  assert.equal(Buffer.from(png, "base64").toString("latin1", 1, 4), "PNG");
}

async function checkScaledOut(match) {
  const copies = JSON.parse(await text("exec -T lobby hap admin copies --json"));
  const workers = copies.filter(({ service }) => service !== "gateway");
  assert.equal(new Set(workers.map(({ rpc }) => rpc)).size, 8);
  for (const { rpc } of workers) assert.match(rpc, /^curve:\/\/(?!127\.)/);

  const query = (expression) =>
    text(`exec -T prometheus promtool query instant http://127.0.0.1:9090 ${expression}`);
  const reaches = async (expression, value) => (await query(expression)).includes(`=> ${value} `);
  await until("Prometheus to see every copy", () => reaches("sum(hap_ready)", 10), PATIENCE);
  const busyGateways = "count(sum(hap_gateway_calls_total)by(instance)>0)";
  // The proxy takes some seconds to find the new gateway, so the calls go on meanwhile.
  const areBothUsed = async () => {
    await Promise.all(many(4, () => match.view("ann")));
    return reaches(busyGateways, 2);
  };
  await until("both gateways to have had calls", areBothUsed, PATIENCE);
}

/** Makes one order, lets `fault` strike, and demands that play goes on with that order in place. */
async function survive(match, fault) {
  const { round } = await match.view();
  const order = firstOrder(await match.view("ann"));
  await match.send("ann", "HuntService/SubmitOrder", { round, order });
  const stored = (await match.view("ann")).you.order;
  assert.ok(stored);
  await fault();
  const view = await until("the match to be back", () => match.view("ann"), PATIENCE);
  assert.deepEqual([view.round, view.you.order], [round, stored]);
  const last = firstOrder(await match.view("bob"));
  await match.send("bob", "HuntService/SubmitOrder", { round, order: last });
  await match.reach("round", round + 1);
}

/** Needs an engine, as it is the engine that starts things again. */
async function checkFaults(match) {
  for (const name of ["resolver", "redis", "gateway", "proxy"]) {
    await survive(match, () => compose.kill(name));
    console.log(`survived a killed ${name}`);
  }
  if (!compose.canRestartEngine) return console.log("the engine was not restarted");
  await survive(match, () => compose.restartEngine());
  console.log("survived a restart of the engine");
}

async function checkStrayVariables(match, key) {
  for (const name of ["HAP_SECRET", "HAP_API_KEY", "HAP_REDIS_URL"]) {
    const variables = { [name]: "redis://set-by-mistake.invalid" };
    await assert.rejects(compose.command("up -d", undefined, variables), /secrets/);
  }
  // Compose 2.26 stops whatever depends on a container that it makes anew, as the manual warns.
  const isCompose2 =
    compose instanceof DockerCompose && /^v?2\./.test(await text("version --short"));
  if (isCompose2) await up("up -d");
  assert.equal(await text("run --rm -T secrets api-key"), key);
  await create(key);
  await match.view("ann");
}

async function live() {
  await up("up -d");
  const key = await text("run --rm -T secrets api-key");
  assert.match(key, /^[0-9a-f]{64}$/);
  assert.match(await (await fetch(`${client.url}/`)).text(), /app\.js/);
  await refused(client.retry("UserService/SignInGuest", "", { name: "x" }), "permission_denied");
  const match = await create(key);
  const watcher = await watchOverTls(match);
  await match.skipTo("round", 1);
  await playUntil(match, 4);

  const twice = ["gateway", "lobby", "timer", "resolver", "scoring"].map((s) => `--scale ${s}=2`);
  await up(`--profile metrics up -d ${twice.join(" ")}`);
  await playUntil(match, 8);
  await until("the watcher to follow", () => watcher.view?.round === 8);
  watcher.socket.terminate();
  await checkScaledOut(match);
  await checkPicture(match);
  await up("--profile metrics up -d --scale gateway=1");
  await playUntil(match, 10);

  await checkStrayVariables(match, key);
  const ownKeys = { HAP_API_KEY: `the-operator's-own-key,${key}` };
  await compose.command("run --rm -T secrets change HAP_API_KEY", undefined, ownKeys);
  assert.equal(await text("run --rm -T secrets api-key"), "the-operator's-own-key");
  const newKey = await text("run --rm -T secrets add-key");
  await compose.command("run --rm -T secrets drop-old-keys");
  await assert.rejects(compose.command("run --rm -T secrets certificate", await certificate()));
  const site = await makeCertificate();
  const asSaved = `\uFEFF${site.certificate.trim()}${site.key}`.replaceAll("\n", "\r\n");
  await compose.command("run --rm -T secrets certificate", asSaved);
  const secrets = await compose.command("run --rm -T secrets backup");
  const snapshot = await compose.command("exec -T redis hap-redis backup");
  const restore = (bytes) =>
    compose.command("run --rm -T --no-deps redis hap-redis restore", bytes);
  await assert.rejects(restore(snapshot), /Redis is running/);
  await playUntil(match, 12);

  await compose.command("--profile metrics down -v");
  await compose.command("run --rm -T secrets restore", secrets);
  await assert.rejects(restore(snapshot.subarray(0, -100)), /not a whole backup/);
  await restore(snapshot);
  await up("up -d");
  assert.equal((await match.view("ann")).round, 10);
  assert.equal(await certificate(), site.certificate);
  await refused(create(key), "unauthenticated");
  await create(newKey);
  if (compose instanceof DockerCompose) await checkFaults(match);
  await playUntil(match, Infinity);
  assert.equal((await match.view()).phase, "finished");
}

try {
  await live();
} catch (failure) {
  console.error(failure);
  process.exitCode = 1;
} finally {
  client.close();
  await compose.command("--profile metrics down -v");
}
