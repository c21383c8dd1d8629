// A stand-in for Discord's webhooks, on loopback. It answers as Discord's documentation says, and
// fails the test that started it if the server has broken one of Discord's rules.
//
//     const discord = await startDiscord(t);
//     const stack = await startStack({ env: discord.env });
//     const match = await stack.create();
//     const table = discord.channel();
//     await match.send(HOST, "DiscordService/SetMatchChannel", { url: table.url });
//     const post = await table.waitFor(/Round 1/);
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { payloadFaults, readPost } from "./discord-rules.mjs";
import { until } from "./wait.mjs";

const ROUTE = /^\/api(?:\/v\d+)?\/webhooks\/(\d+)\/([\w-]+)$/;
const USER_AGENT = /^DiscordBot \(https?:\/\/[^\s,]+, [^\s)]+\)/;

let lastId = 1_200_000_000_000_000_000n;

/** A new id in Discord's form, as for a user. */
export const discordId = () => String(++lastId);

/** A channel or a thread, with the address of a webhook that posts to it. */
class Channel {
  /** What it shows, in order: `{ content, pinged, files, payload }`. A file is `{ name, data }`. */
  posts = [];
  /** How many requests have come for it, whatever their answer was. */
  tries = 0;
  /**
   * May be replaced at any time, to play a fault. It is given the post, and may return an answer in
   * place of Discord's own, `{ status, body, headers }`, or a promise that holds the answer back.
   */
  intercept = () => undefined;

  constructor(webhook, url) {
    Object.assign(this, { webhook, url });
  }

  /** All that it shows, as one text. */
  get text() {
    return this.posts.map(({ content }) => content).join("\n");
  }

  get files() {
    return this.posts.flatMap(({ files }) => files);
  }

  /** Waits for a post, from index `from` on, that has a text, fits a pattern or passes a test. */
  async waitFor(wanted, from = 0) {
    const fits = (post) => {
      if (typeof wanted === "function") return wanted(post);
      return typeof wanted === "string" ? post.content.includes(wanted) : wanted.test(post.content);
    };
    try {
      return await until(`a post with ${wanted}`, () => this.posts.slice(from).find(fits));
    } catch (cause) {
      throw new Error(`${cause.message}; the channel shows:\n${this.text}`, { cause });
    }
  }

  /** A thread in this channel. It shares the webhook, and so its rate limit. */
  thread() {
    const id = discordId();
    const thread = new Channel(this.webhook, `${this.url}?thread_id=${id}`);
    this.webhook.places.set(id, thread);
    return thread;
  }

  /** Deletes the webhook, which then answers 404. With 401, its token has become invalid. */
  delete(status = 404) {
    this.webhook.goneStatus = status;
  }

  /** Makes it work again, and allows the server to try it again. */
  restore() {
    this.webhook.goneStatus = undefined;
    this.isKnownGone = false;
  }
}

class Discord {
  /** The rules that have been broken. A test that expects one must take it out. */
  violations = [];
  #webhooks = new Map();
  #blockedUntilMs = 0;

  constructor(host) {
    this.host = host;
    /** The setting that lets a stack post here. */
    this.env = { HAP_DISCORD_HOSTS: host };
  }

  /** A new channel, whose webhook takes `limit` requests in `windowMs`. The default is quick. */
  channel({ limit = 5, windowMs = 100 } = {}) {
    const id = discordId();
    const token = randomBytes(51).toString("base64url");
    const webhook = { token, limit, windowMs, used: 0, resetMs: 0, blockedUntilMs: 0 };
    const channel = new Channel(webhook, `http://${this.host}/api/webhooks/${id}/${token}`);
    webhook.places = new Map([[null, channel]]);
    this.#webhooks.set(id, webhook);
    return channel;
  }

  #violate(status, rule) {
    this.violations.push(rule);
    return { status, body: { message: rule } };
  }

  /** Counts a request against its webhook's limit. Returns the refusal if it is one too many. */
  #spend(webhook) {
    const now = performance.now();
    if (now >= webhook.resetMs)
      Object.assign(webhook, { used: 0, resetMs: now + webhook.windowMs });
    const fullUntilMs = ++webhook.used > webhook.limit ? webhook.resetMs : 0;
    const waitMs = Math.max(fullUntilMs, webhook.blockedUntilMs, this.#blockedUntilMs) - now;
    if (waitMs <= 0) return undefined;
    this.violations.push(`a request came ${Math.ceil(waitMs)} ms before a rate limit was over`);
    return rateLimited(waitMs / 1000);
  }

  /** Holds the server to what an answer has told it. */
  #remember(webhook, channel, { status, body }) {
    if (status === 404 || status === 401) channel.isKnownGone = true;
    if (status !== 429 || !body?.retry_after) return;
    const untilMs = performance.now() + body.retry_after * 1000;
    if (body.global) this.#blockedUntilMs = untilMs;
    else webhook.blockedUntilMs = untilMs;
  }

  async #execute(webhook, channel, request, bytes) {
    if (channel.isKnownGone) return this.#violate(404, "a webhook was used again after 404 or 401");
    if (webhook.goneStatus) return { status: webhook.goneStatus, body: { message: "Gone" } };
    const refusal = this.#spend(webhook);
    if (refusal) return refusal;
    const post = await readPost(request.headers["content-type"], bytes).catch(String);
    const [fault] = typeof post === "string" ? [post] : payloadFaults(post);
    if (fault) return this.#violate(400, fault);
    const answer = await channel.intercept(post);
    if (answer) return answer;
    channel.posts.push(post);
    return { status: 200, body: { id: discordId(), content: post.content } };
  }

  async answer(request, bytes) {
    const { pathname, searchParams } = new URL(request.url, "http://discord.test");
    const [, id, token] = pathname.match(ROUTE) ?? [];
    const webhook = this.#webhooks.get(id);
    const channel = webhook?.token === token && webhook?.places.get(searchParams.get("thread_id"));
    if (request.method !== "POST" || !channel)
      return this.#violate(404, "no such webhook or thread");
    channel.tries++;
    if (!USER_AGENT.test(request.headers["user-agent"]))
      return this.#violate(403, `the user agent is ${request.headers["user-agent"]}`);
    if (String(searchParams.getAll("wait")) !== "true")
      return this.#violate(204, "without wait=true, a post can be lost without an error");

    const answer = await this.#execute(webhook, channel, request, bytes);
    this.#remember(webhook, channel, answer);
    const resetAfterMs = Math.max(0, Math.ceil(webhook.resetMs - performance.now()));
    const limits = {
      "x-ratelimit-limit": webhook.limit,
      "x-ratelimit-remaining": Math.max(0, webhook.limit - webhook.used),
      "x-ratelimit-reset-after": (resetAfterMs / 1000).toFixed(3),
    };
    return { ...answer, headers: { ...limits, ...answer.headers } };
  }
}

/** An answer for `intercept`. A global limit holds for every webhook. */
export function rateLimited(seconds, { global = false } = {}) {
  const body = { message: "You are being rate limited.", retry_after: seconds, global };
  return { status: 429, body, headers: { "retry-after": Math.ceil(seconds) } };
}

/** `t` is a test, or anything else with an `after`. */
export async function startDiscord(t) {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const discord = new Discord(`127.0.0.1:${server.address().port}`);
  server.on("request", async (request, response) => {
    const bytes = await buffer(request).catch(() => undefined);
    if (!bytes) return; // The sender has died.
    const { status, body = {}, headers } = await discord.answer(request, bytes);
    response.writeHead(status, { "content-type": "application/json", ...headers });
    response.end(JSON.stringify(body));
  });
  t.after(() => {
    server.close();
    server.closeAllConnections();
    assert.deepEqual(discord.violations, [], "Discord's rules were broken");
  });
  return discord;
}
