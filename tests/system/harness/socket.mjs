// Connections to the gateway below the level of calls: its WebSocket in JSON, and bare TCP.
import { once } from "node:events";
import { connect } from "node:net";
import WebSocket from "ws";
import { CallError } from "./client.mjs";
import { phraseChecks } from "./phrases.mjs";
import { until } from "./wait.mjs";

export class Socket {
  /** Every ServerFrame so far, and every reply in them. */
  frames = [];
  replies = [];
  /** The close code, once it has closed. */
  closeCode;
  #lastId = 0;

  /** `options` go to `ws`, but for `decode`, which reads a frame. */
  static async open(url, { decode = (data) => JSON.parse(data), ...options } = {}) {
    const socket = new Socket();
    socket.ws = new WebSocket(`${url.replace("http", "ws")}/ws`, options);
    socket.ws.on("message", (data) => {
      const frame = decode(data);
      socket.frames.push(frame);
      for (const reply of frame.replies ?? []) {
        socket.replies.push(reply);
        if (reply.error) phraseChecks.get(url)?.error(reply.error);
        else phraseChecks.get(url)?.body(reply.body);
      }
    });
    socket.ws.on("close", (code) => (socket.closeCode = code));
    await once(socket.ws, "open");
    socket.ws.on("error", () => {});
    return socket;
  }

  send(frame) {
    this.ws.send(JSON.stringify(frame));
  }

  /** A call with a new id, for a frame's `calls`. */
  make(method, body, more) {
    return { id: ++this.#lastId, method: `hap.v1.${method}`, body, ...more };
  }

  repliesTo(id) {
    return this.replies.filter((reply) => reply.id === id);
  }

  /** Waits for the first reply to a call. */
  reply(id) {
    return until(`a reply to call ${id}`, () => this.repliesTo(id)[0], { everyMs: 2 });
  }

  /** The body of a call's first reply. `token` is for this call alone. */
  async call(method, token, body) {
    const call = this.make(method, body, { token });
    this.send({ calls: [call] });
    const reply = await this.reply(call.id);
    if (reply.error) throw new CallError(method, reply.error);
    return reply.body;
  }

  closed() {
    return until("the socket to close", () => this.closeCode);
  }

  close() {
    this.ws.terminate();
  }
}

/** A TCP connection: `text` is all that it has received, and `ended` whether it is closed. */
export async function openTcp(port, request) {
  const tcp = Object.assign(connect(port, "127.0.0.1"), { text: "", ended: false });
  await once(tcp, "connect");
  tcp.setEncoding("latin1").on("data", (text) => (tcp.text += text));
  tcp.on("error", () => {}).on("close", () => (tcp.ended = true));
  tcp.on("close", () => phraseChecks.get(`http://127.0.0.1:${port}`)?.transcript(tcp.text));
  tcp.untilText = (pattern) => until(`${pattern}`, () => pattern.test(tcp.text));
  tcp.untilEnded = () => until("the connection to end", () => tcp.ended);
  if (request) tcp.write(request);
  return tcp;
}

/** The head of a call in JSON, with further header lines. */
export function requestHead(method, token, ...lines) {
  const usual = ["Host: test", "Content-Type: application/json", `Authorization: Bearer ${token}`];
  return [`POST /hap.v1.${method} HTTP/1.1`, ...usual, ...lines, "", ""].join("\r\n");
}
