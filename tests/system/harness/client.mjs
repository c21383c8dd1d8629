// A plain Connect client with JSON bodies, independent of the SDK.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { Agent, request } from "node:http";
import { phraseChecks } from "./phrases.mjs";
import { sleep, until } from "./wait.mjs";

const END_OF_STREAM = 2;
const RETRIED = new Set(["unavailable", "deadline_exceeded", "aborted", "disconnected"]);

export class CallError extends Error {
  constructor(method, { code, message, details }, httpStatus) {
    super(`${method}: ${code}: ${message}`);
    Object.assign(this, { code, reason: message, details, httpStatus });
  }
}

/** Asserts that a call fails with `code` and a reason that matches; returns the error. */
export async function refused(call, code, reason = /./) {
  const error = await call.then(
    (reply) => assert.fail(`expected ${code}, got ${JSON.stringify(reply)}`),
    (thrown) => thrown,
  );
  assert.equal(error.code, code, error.message);
  assert.match(error.reason, reason);
  return error;
}

function envelope(body) {
  const payload = Buffer.from(JSON.stringify(body));
  const head = Buffer.alloc(5);
  head.writeUInt32BE(payload.length, 1);
  return Buffer.concat([head, payload]);
}

async function* envelopes(response) {
  let rest = Buffer.alloc(0);
  for await (const chunk of response) {
    rest = Buffer.concat([rest, chunk]);
    while (rest.length >= 5 && rest.length >= 5 + rest.readUInt32BE(1)) {
      const end = 5 + rest.readUInt32BE(1);
      yield { flags: rest[0], body: JSON.parse(rest.subarray(5, end).toString()) };
      rest = rest.subarray(end);
    }
  }
}

/** Applies a patch to a view in JSON, as docs/protocol.md tells a client to. */
function patched(view, { changed: { seats = [], you, ...others }, seatIndexes, cleared = [] }) {
  const next = structuredClone(view);
  for (const path of cleared) {
    const [name, inner] = path.split(".");
    Reflect.deleteProperty(inner ? next[name] : next, inner ?? name);
  }
  seats.forEach((seat, i) => (next.seats[seatIndexes[i]] = seat));
  if (you) next.you = { ...next.you, ...you };
  return { ...next, ...others };
}

export class Client {
  // Idle connections are dropped here before the gateway would, so that no call meets a closing one.
  #agent = new Agent({ keepAlive: true, maxSockets: 256, timeout: 4000 });

  constructor(url) {
    this.url = url;
  }

  /** What checks the texts that this server sends, if anything does. */
  get phrases() {
    return phraseChecks.get(this.url);
  }

  #post(method, token, type, payload, agent) {
    const headers = { "content-type": type, ...(token && { authorization: `Bearer ${token}` }) };
    return request(`${this.url}/hap.v1.${method}`, { method: "POST", headers, agent }).end(payload);
  }

  /** One try of a unary call, such as `call("MatchService/GetView", token, { matchId })`. */
  async call(method, token, body = {}) {
    const chunks = [];
    let response;
    try {
      const sent = this.#post(method, token, "application/json", JSON.stringify(body), this.#agent);
      [response] = await once(sent, "response");
      sent.on("error", () => {});
      for await (const chunk of response) chunks.push(chunk);
    } catch (error) {
      throw new CallError(method, { code: "disconnected", message: error.message });
    }
    const reply = JSON.parse(Buffer.concat(chunks).toString());
    if (response.statusCode !== 200) {
      this.phrases?.error(reply);
      throw new CallError(method, reply, response.statusCode);
    }
    this.phrases?.body(reply);
    return reply;
  }

  /** A call that is sent again while the service is away, as a good client does. */
  async retry(method, token, body = {}, limitMs = 60_000) {
    for (const end = Date.now() + limitMs; ; await sleep(50)) {
      try {
        return await this.call(method, token, body);
      } catch (error) {
        if (!RETRIED.has(error.code) || Date.now() > end) throw error;
      }
    }
  }

  /** A command, retried under one request id. */
  command(method, token, body) {
    return this.retry(method, token, { requestId: randomUUID(), ...body });
  }

  /** Opens `Watch`. `messages`, `events` and `view` fill as it runs; `ended` holds its last frame. */
  watch(token, body) {
    const type = "application/connect+json";
    const sent = this.#post("MatchService/Watch", token, type, envelope(body), false);
    const stream = {
      messages: [],
      events: [],
      view: undefined,
      ended: undefined,
      until: (what, probe) => until(what, () => probe(stream)),
      close: () => sent.destroy(),
    };
    const read = async () => {
      const [response] = await once(sent, "response");
      sent.on("error", () => {});
      for await (const { flags, body: message } of envelopes(response)) {
        if (message.error) this.phrases?.error(message.error);
        if (flags & END_OF_STREAM) return message;
        this.phrases?.body(message);
        stream.messages.push(message);
        stream.events.push(...(message.events ?? []));
        stream.view = message.view ?? stream.view;
        if (message.patch) stream.view = patched(stream.view, message.patch);
      }
      throw new Error(`the stream was cut (HTTP ${response.statusCode})`);
    };
    stream.done = read()
      .catch((error) => ({ error: { code: "disconnected", message: error.message } }))
      .then((end) => (stream.ended = end));
    return stream;
  }

  close() {
    this.#agent.destroy();
  }
}
