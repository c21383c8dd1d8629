// Ports for the programs that tests start. A port may be free only because its program is not up
// yet, or is down for a while, so each test process takes its ports from blocks of its own.
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";

/** The range lies below the kernel's ephemeral ports, so no outgoing connection takes one. */
const [FIRST_PORT, BLOCK_SIZE, BLOCKS] = [12_000, 50, 400];

const unused = [];

/** A server on the port, or nothing if the port is taken. */
async function listenOn(port) {
  const server = createServer().listen(port, "127.0.0.1");
  return once(server, "listening").then(
    () => server,
    () => undefined,
  );
}

/** A block belongs to the process that listens on its first port, until that process ends. */
async function tryToTakeBlock() {
  const first = FIRST_PORT + randomInt(BLOCKS) * BLOCK_SIZE;
  const lock = await listenOn(first);
  if (!lock) return;
  lock.unref();
  for (let port = first + 1; port < first + BLOCK_SIZE; port++) unused.push(port);
}

/** A free port that no test process has been given. */
export async function freePort() {
  for (;;) {
    while (unused.length === 0) await tryToTakeBlock();
    const port = unused.shift();
    const server = await listenOn(port);
    if (!server) continue;
    await new Promise((done) => server.close(done));
    return port;
  }
}
