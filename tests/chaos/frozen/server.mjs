// The deployment in which a corpus is made or loaded.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { JWT_SECRET, scratch, until } from "../../system/harness/index.mjs";
import { Deployment, SERVICES } from "../rig/deployment.mjs";
import { Redis } from "../rig/redis.mjs";
import { SECRET } from "./callers.mjs";

const CENTURY_SECONDS = 100 * 365 * 24 * 3600;
const NO_RATE_LIMIT = 1_000_000;

/**
 * Starts Redis, from `dump` if there is one, and every service but the timer. Without a timer no
 * deadline fires and no outage is reported, so every match reads just as it was stored, however
 * long ago that was. With `clock`, a WallClock, Redis goes by that.
 */
export async function startWithoutTimer({ dump, webhookPort, clock }) {
  const dir = scratch();
  if (dump) writeFileSync(join(dir, "dump.rdb"), dump);
  // Redis's own compression would leave Brotli less to find.
  const redis = await Redis.start({ dir, appendonly: "no", rdbcompression: "no" }, clock?.env);
  const env = {
    HAP_SECRET: SECRET,
    HAP_JWT_SECRET: JWT_SECRET,
    HAP_GUESTS: "on",
    HAP_WEBHOOK_HOSTS: `127.0.0.1:${webhookPort}`,
    HAP_DISCORD_HOSTS: `127.0.0.1:${webhookPort}`,
    HAP_RETENTION_SECONDS: CENTURY_SECONDS,
    HAP_TOKEN_CALLS_PER_SECOND: NO_RATE_LIMIT,
    HAP_KEY_CALLS_PER_SECOND: NO_RATE_LIMIT,
  };
  const server = await Deployment.start({ copies: 0, redis, env });
  for (const service of SERVICES) if (service !== "timer") await server.add(service);
  for (const copy of server.copies) if (copy.service !== "gateway") await copy.ready();
  return server;
}

/** Starts the clocks. The time since the last timer stopped is an outage. */
export async function startTimer(server) {
  const [timer] = server.of("timer");
  await (timer ? timer.start() : server.add("timer"));
  await server.ready();
}

export function stopTimer(server) {
  return server.of("timer")[0].kill("SIGTERM");
}

/** Stops the services and returns Redis's snapshot. */
export async function takeDump(server) {
  await Promise.all(server.copies.map((copy) => copy.kill("SIGTERM")));
  await server.redis.ask("FUNCTION", "FLUSH");
  await server.redis.ask("SAVE");
  return readFileSync(join(server.redis.dir, "dump.rdb"));
}

const COLLECT = `
  local all = {}
  for _, key in ipairs(redis.call('KEYS', ARGV[1])) do
    for _, item in ipairs(redis.call(ARGV[2], key, unpack(ARGV, 3))) do all[#all + 1] = item end
  end
  return all`;

/** The ids of the matches whose lists, rating or webhooks are yet to be brought up to date. */
export const inOutbox = (server) =>
  server.redis.ask("EVAL", COLLECT, 0, "*:outbox", "ZRANGE", 0, -1);

/** The id of each match that was set aside as damaged, each followed by the reason. */
export const setAside = (server) => server.redis.ask("EVAL", COLLECT, 0, "*:aside", "HGETALL");

/** In a dump that has just been made, a refused webhook may still be waiting for its next try. */
export const outboxEmptied = (server) =>
  until("the outbox to empty", async () => (await inOutbox(server)).length === 0, {
    limitMs: 180_000,
    everyMs: 200,
  });
