// An HTTP/2 client that sends just the frames that it is told to, so that it can misbehave.
import { once } from "node:events";
import { connect } from "node:net";
import { until } from "./wait.mjs";

export const [DATA, HEADERS, RESET, SETTINGS] = [0, 1, 3, 4];
export const [PING, GOAWAY, WINDOW_UPDATE, CONTINUATION] = [6, 7, 8, 9];
export const [END_STREAM, ACK, END_HEADERS] = [1, 1, 4];
export const [NO_ERROR, REFUSED_STREAM, CANCEL, ENHANCE_YOUR_CALM] = [0, 7, 8, 11];
export const PREFACE = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n";

const AMPLE_WINDOW = 2 ** 29;
const FRAME_SIZE_MAX = 16384;

export function uint32(value) {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

export function frame(type, flags, id, payload = "") {
  const bytes = Buffer.from(payload);
  return Buffer.concat([uint32(bytes.length * 256 + type), Buffer.of(flags), uint32(id), bytes]);
}

/** A message behind its five bytes of framing, as gRPC and Connect's streams have it. */
export function envelope(message, flags = 0) {
  const bytes = Buffer.from(message);
  return Buffer.concat([Buffer.of(flags), uint32(bytes.length), bytes]);
}

/** HPACK's plain form of a text. */
function literal(text) {
  const head = [Math.min(text.length, 127)];
  for (let rest = text.length - 127; rest >= 0; rest = rest < 128 ? -1 : rest >> 7) {
    head.push(rest < 128 ? rest : (rest & 127) | 128);
  }
  return Buffer.concat([Buffer.from(head), Buffer.from(text)]);
}

export function headerBlock(headers) {
  const all = { ":method": "POST", ":scheme": "http", ":authority": "test", ":path": "/" };
  const fields = Object.entries({ ...all, ...headers });
  return Buffer.concat(
    fields.flatMap(([name, text]) => [Buffer.of(0), literal(name), literal(text)]),
  );
}

/** The headers of a call in JSON. `type` is what follows "application/". */
export function callHeaders(method, token, type = "json") {
  const headers = { ":path": `/hap.v1.${method}`, "content-type": `application/${type}` };
  return { ...headers, authorization: `Bearer ${token}` };
}

export class Http2 {
  /** The frames received that belong to no stream. */
  frames = [];
  /** The error code of the server's GOAWAY, once there is one. */
  goAwayCode;
  ended = false;
  #streams = new Map();
  #nextId = 1;
  #rest = Buffer.alloc(0);

  /** Each stream may be sent `window` bytes, until its `widen` is called. */
  static async open(port, { window = AMPLE_WINDOW } = {}) {
    const client = new Http2();
    client.tcp = connect({ port, host: "127.0.0.1", noDelay: true });
    await once(client.tcp, "connect");
    client.tcp.on("data", (bytes) => client.#read(bytes));
    client.tcp.on("error", () => {}).on("close", () => (client.ended = true));
    client.send(
      Buffer.from(PREFACE),
      frame(SETTINGS, 0, 0, Buffer.concat([Buffer.of(0, 4), uint32(window)])),
      frame(WINDOW_UPDATE, 0, 0, uint32(AMPLE_WINDOW)),
    );
    return client;
  }

  #read(bytes) {
    let rest = Buffer.concat([this.#rest, bytes]);
    for (let end; rest.length >= 9 && (end = 9 + rest.readUIntBE(0, 3)) <= rest.length;) {
      this.#take(rest[3], rest[4], rest.readUInt32BE(5), rest.subarray(9, end));
      rest = rest.subarray(end);
    }
    this.#rest = rest;
  }

  #take(type, flags, id, payload) {
    const stream = this.#streams.get(id);
    if (id === 0) this.frames.push({ type, flags, payload });
    if (type === GOAWAY) this.goAwayCode = payload.readUInt32BE(4);
    if (!stream) return;
    if (type === HEADERS) stream.hasHead = true;
    if (type === DATA) stream.text += payload.toString("latin1");
    if (type === RESET) stream.resetCode = payload.readUInt32BE();
    if (type <= HEADERS && flags & END_STREAM) stream.ended = true;
  }

  send(...frames) {
    this.tcp.write(Buffer.concat(frames));
  }

  /** A new stream, on which nothing is sent yet. `text` is the data that it has received. */
  stream() {
    const id = this.#nextId;
    this.#nextId += 2;
    const stream = {
      id,
      text: "",
      widen: (size = AMPLE_WINDOW) => this.send(frame(WINDOW_UPDATE, 0, id, uint32(size))),
      until: (what, probe) => until(what, () => probe(stream), { everyMs: 2 }),
      answer: async () => (await stream.until("an answer", ({ ended }) => ended), stream.text),
    };
    this.#streams.set(id, stream);
    return stream;
  }

  request(headers, body = "", { end = true } = {}) {
    const stream = this.stream();
    const frames = [frame(HEADERS, END_HEADERS, stream.id, headerBlock(headers))];
    for (let at = 0; at < body.length; at += FRAME_SIZE_MAX) {
      frames.push(frame(DATA, 0, stream.id, body.slice(at, at + FRAME_SIZE_MAX)));
    }
    this.send(...frames, ...(end ? [frame(DATA, END_STREAM, stream.id)] : []));
    return stream;
  }

  /** A gRPC call in JSON. */
  grpc(method, token, body = {}) {
    return this.request(callHeaders(method, token, "grpc+json"), envelope(JSON.stringify(body)));
  }

  /** Waits until the server has dealt with all that was sent before. */
  pong() {
    const count = this.frames.length;
    this.send(frame(PING, 0, 0, "pingpong"));
    return until("a pong", () => this.frames.slice(count).some(({ type }) => type === PING));
  }

  untilEnded() {
    return until("the connection to end", () => this.ended, { everyMs: 5 });
  }

  close() {
    this.tcp.destroy();
  }
}
