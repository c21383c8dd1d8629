// Many clients' calls on one WebSocket. Node's HTTP client alone could not make enough load.
import WebSocket from "ws";
import { CallError } from "../../system/harness/index.mjs";

const FRAME_CALLS_MAX = 20;

export class Multiplexer {
  #open = new Map();
  #unsent = [];
  #lastId = 0;
  #socket;
  isClosed = false;

  constructor(port) {
    this.#socket = new WebSocket(`ws://127.0.0.1:${port}/ws`)
      .on("open", () => this.#flush())
      .on("error", () => {})
      .on("message", (data) => JSON.parse(data).replies?.forEach((reply) => this.#settle(reply)))
      .on("close", () => {
        this.isClosed = true;
        const error = { code: "disconnected", message: "the socket closed" };
        for (const id of this.#open.keys()) this.#settle({ id, error });
      });
  }

  #settle({ id, body, error }) {
    const call = this.#open.get(id);
    this.#open.delete(id);
    if (error) call?.reject(new CallError(call.method, error));
    else call?.resolve(body ?? {});
  }

  #flush() {
    while (this.#unsent.length > 0 && this.#socket.readyState === WebSocket.OPEN) {
      this.#socket.send(JSON.stringify({ calls: this.#unsent.splice(0, FRAME_CALLS_MAX) }));
    }
  }

  /** As `Client.call`. */
  call(method, token, body) {
    const id = ++this.#lastId;
    if (this.#unsent.length === 0) setImmediate(() => this.#flush());
    this.#unsent.push({ id, method: `hap.v1.${method}`, token, body });
    return new Promise((resolve, reject) => this.#open.set(id, { method, resolve, reject }));
  }

  close() {
    this.#socket.terminate();
  }
}
