// The server on loopback that a corpus's webhooks go to.
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { until } from "../../system/harness/index.mjs";

const PORT_WAIT_MS = 300_000;

/** A post's JSON. One with a picture is a form, of which the JSON is a part. */
async function jsonOf(request) {
  const type = request.headers["content-type"];
  const body = new Response(await buffer(request), { headers: { "content-type": type } });
  return type.startsWith("multipart/") ? (await body.formData()).get("payload_json") : body.text();
}

export class Receiver {
  /** Every request so far, as `{ name, headers, body, status }`. The path is the match's name. */
  requests = [];
  /** By name, a function that gives the status of the answer. Any other match gets 200. */
  statuses = new Map();

  #server = createServer(async (request, response) => {
    const name = request.url.slice(1).replace("?wait=true", "");
    const body = await jsonOf(request);
    const status = this.statuses.get(name)?.() ?? 200;
    this.requests.push({ name, headers: request.headers, body, status });
    response.writeHead(status).end();
  });

  /** The port is in the stored matches, so if another run of the test has it, this one waits. */
  static async start(port) {
    const receiver = new Receiver();
    const listen = () => once(receiver.#server.listen(port, "127.0.0.1"), "listening");
    await until(`port ${port} to be free`, listen, { limitMs: PORT_WAIT_MS, everyMs: 250 });
    return receiver;
  }

  /** The requests for the match with this name. */
  requestsOf(name) {
    return this.requests.filter((request) => request.name === name);
  }

  close() {
    this.#server.close();
    this.#server.closeAllConnections();
  }
}
