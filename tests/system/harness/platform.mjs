// What a platform brings: its users' JWTs, and a server that receives webhooks.
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { hapsOf } from "./match.mjs";
import { run } from "./programs.mjs";
import { until } from "./wait.mjs";

export const JWT_SECRET = "a secret that only the tests use, ever";

/** A user's token. Give the stack `HAP_JWT_SECRET: JWT_SECRET`. */
export function jwt(sub, name = sub, claims = {}, secret = JWT_SECRET) {
  const exp = Math.floor(Date.now() / 1000) + 3600;
  const signed = [
    { alg: "HS256", typ: "JWT" },
    { sub, name, exp, ...claims },
  ]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  return `${signed}.${createHmac("sha256", secret).update(signed).digest("base64url")}`;
}

/** Settings for a Gyul! Hap! of one scored round, in which each name is also a user's id. */
export function shortGyul(names, settings = {}) {
  const seats = names.map((name) => (typeof name === "string" ? { name, userId: name } : name));
  return { game: "gyul-hap", seats, gyulRules: { rounds: 1, skipTest: true }, ...settings };
}

/** Plays it out. The first player wins; `mistakes` has each other player's wrong answers, by name. */
export async function playGyul(match, mistakes = {}) {
  const { round, symbols } = await match.skipTo("round", 1);
  const answer = (name, text) => match.send(name, "GyulService/SubmitAnswer", { round, text });
  const haps = hapsOf(symbols);
  const wrong = ["123", "124", "125", "126", "127", "128", "129"].filter((t) => !haps.includes(t));
  for (const [name, count] of Object.entries(mistakes)) {
    for (const text of wrong.slice(0, count)) await answer(name, text);
  }
  const [winner] = match.tokens.keys();
  for (const text of [...haps, "gyul"]) await answer(winner, text);
  return match.skipTo("finished");
}

/**
 * A server on loopback, which speaks TLS if given a `cert` and its `key`.
 * `answer(request, response)` may be replaced at any time.
 */
export async function startReceiver(t, tls) {
  const receiver = { requests: [], answer: (_, response) => response.end() };
  const listener = async (incoming, response) => {
    const { url: path, headers } = incoming;
    const request = { path, headers, body: await text(incoming), atMs: Date.now() };
    receiver.requests.push(request);
    receiver.answer(request, response);
  };
  const server = tls ? createTlsServer(tls, listener) : createServer(listener);
  server.listen(0, "127.0.0.1");
  await once(server, "listening");
  receiver.close = () => {
    server.close();
    server.closeAllConnections();
  };
  t.after(receiver.close);
  receiver.host = `127.0.0.1:${server.address().port}`;
  receiver.url = `${tls ? "https" : "http"}://${receiver.host}`;
  return receiver;
}

export const WEBHOOK_SECRET = `whsec_${Buffer.from("a webhook secret for tests, only").toString("base64")}`;

/** The settings that make a receiver the deployment's webhook, at the path `/all`. */
export const deploymentWebhook = (receiver) => ({
  HAP_WEBHOOK_URL: `${receiver.url}/all`,
  HAP_WEBHOOK_SECRET: WEBHOOK_SECRET,
});

/** The payloads that a receiver got about one match at one path, each with its `id`. */
export function heardBy(receiver, matchId, path = "/all") {
  return receiver.requests
    .filter((request) => request.path === path && request.body.includes(matchId))
    .map(({ body, headers }) => ({ id: headers["webhook-id"], ...JSON.parse(body) }))
    .filter(({ data }) => data.matchId === matchId);
}

/** Waits until one of them has this type, and returns them all. */
export function heardUpTo(type, ...where) {
  return until(type, () => {
    const payloads = heardBy(...where);
    return payloads.some((payload) => payload.type === type) && payloads;
  });
}

/** One command to a stack's private Redis; the lines of its reply. */
export async function redis(stack, ...command) {
  const url = readFileSync(join(stack.dir, "redis-url"), "utf8").trim();
  const target = url.startsWith("unix://") ? ["-s", url.slice("unix://".length)] : ["-u", url];
  const { code, stdout, stderr } = await run("redis-cli", [...target, ...command.map(String)]);
  if (code !== 0) throw new Error(`redis-cli: ${stderr}`);
  return stdout.split("\n").filter(Boolean);
}
