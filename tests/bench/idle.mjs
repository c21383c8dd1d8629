// What an idle connection of each kind costs the gateway: node tests/bench/idle.mjs [KIND...]
// To compare two builds, run it with the HAP_BIN_DIR of each.
import { Http2 } from "../system/harness/http2.mjs";
import { sleep, startStack } from "../system/harness/index.mjs";
import { Socket, openTcp } from "../system/harness/socket.mjs";
import { printTable, repeat, residentMiB } from "./rig.mjs";

const COUNT = 5000;
/** Long enough for the gateway to give its freed memory back. */
const CALM_MS = 3000;

/** Each opens a connection, uses it once, and gives a function that closes it. */
const KINDS = {
  async http1({ port }) {
    const tcp = await openTcp(port, "GET /healthz HTTP/1.1\r\nHost: hap\r\n\r\n");
    await tcp.untilText(/ok\n$/);
    return () => tcp.destroy();
  },
  async websocket({ url, apiKey }) {
    const socket = await Socket.open(url);
    await socket.call("UserService/WhoAmI", apiKey);
    return () => socket.close();
  },
  async http2({ port }) {
    const client = await Http2.open(port);
    await client.request({ ":method": "GET", ":path": "/healthz" }).answer();
    return () => client.close();
  },
};

const rows = [["Idle connection", "Bytes of the gateway's memory"]];
for (const kind of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(KINDS)) {
  const stack = await startStack({ env: { HAP_IDLE_SECONDS: "3600", HAP_LOG_LEVEL: "warn" } });
  const closers = [];
  const grow = async (count) => {
    await repeat(count, 50, async () => closers.push(await KINDS[kind](stack)));
    await sleep(CALM_MS);
    return residentMiB(stack.pid("gateway"));
  };
  // The first few pay for what is set up only once.
  const before = await grow(500);
  rows.push([kind, Math.round((((await grow(COUNT)) - before) * 2 ** 20) / COUNT)]);
  for (const close of closers) close();
  await stack.stop();
}
printTable(rows);
