// A TCP link on loopback that can be slowed, cut or partitioned.
import { once } from "node:events";
import { connect, createServer } from "node:net";

export class Link {
  /** Added to each direction. Bytes stay in order. */
  delayMs = 0;
  #isPartitioned = false;
  #pipes = new Set();
  #server;

  /** Listens on a free `port`, and passes connections on to `targetPort`. */
  static async to(targetPort) {
    const link = new Link();
    link.#server = createServer({ noDelay: true, allowHalfOpen: true }, (near) => {
      const far = connect({
        port: targetPort,
        host: "127.0.0.1",
        noDelay: true,
        allowHalfOpen: true,
      });
      link.#pipe(near, far);
      link.#pipe(far, near);
    });
    await once(link.#server.listen(0, "127.0.0.1"), "listening");
    link.port = link.#server.address().port;
    return link;
  }

  /** A `null` chunk stands for the end, which must not overtake the bytes before it. */
  #pipe(from, to) {
    const pipe = { from, to, queue: [] };
    const pass = (chunk) => {
      pipe.queue.push({ chunk, atMs: Date.now() + this.delayMs });
      this.#drain(pipe);
    };
    this.#pipes.add(pipe);
    from.on("data", pass);
    for (const event of ["end", "error"]) from.on(event, () => pass(null));
  }

  #drain(pipe) {
    clearTimeout(pipe.timer);
    while (pipe.queue.length > 0 && !this.#isPartitioned) {
      const waitMs = pipe.queue[0].atMs - Date.now();
      if (waitMs > 0) {
        pipe.timer = setTimeout(() => this.#drain(pipe), waitMs);
        return;
      }
      const { chunk } = pipe.queue.shift();
      if (chunk) {
        pipe.to.write(chunk);
      } else {
        pipe.to.end();
        this.#pipes.delete(pipe);
      }
    }
  }

  /** Drops every connection, with whatever was on its way. */
  cut() {
    for (const { from, to, timer } of this.#pipes) {
      clearTimeout(timer);
      from.destroy();
      to.destroy();
    }
    this.#pipes.clear();
  }

  /** Nothing gets through, and neither end is told. */
  partition() {
    this.#isPartitioned = true;
  }

  /** What a partition held back arrives now, long after its sender gave up on it. */
  heal() {
    this.#isPartitioned = false;
    this.delayMs = 0;
    for (const pipe of this.#pipes) this.#drain(pipe);
  }

  close() {
    this.cut();
    this.#server.close();
  }
}
