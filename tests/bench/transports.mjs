// What an order costs the server over each transport, at the pace that people play.
// Each measurement's own figures go to standard error.
import { buildSdk, checkMachine } from "./prepare.mjs";
import { paced } from "./peers/paced.mjs";
import { MACHINE, median, printTable, quit, readFlags } from "./rig.mjs";

const USAGE = "Usage: node tests/bench/transports.mjs [--runs 3] [--matches 300] [--rate 200]";
/** All gRPC streams share one connection, which may hold 4,000. */
const MATCHES_MAX = 600;

const { runs, matches, rate } = readFlags(USAGE, { runs: 3, matches: 300, rate: 200 });
if (matches > MATCHES_MAX) quit(`--matches takes at most ${MATCHES_MAX}.`);
checkMachine(matches);
buildSdk();

// These import the SDK, so they can be loaded only now.
const { sdkLink, start } = await import("./peers/hap-hall.mjs");
const { grpcLink } = await import("./grpc-link.mjs");

const VARIANTS = [
  { orders: "WebSocket", watches: "WebSocket", linkTo: sdkLink },
  // Given a `fetch`, the SDK sends every call through it.
  {
    orders: "Connect on HTTP/1.1",
    watches: "WebSocket",
    linkTo: (stack) => sdkLink(stack, { fetch }),
  },
  { orders: "gRPC", watches: "WebSocket", linkTo: (stack) => grpcLink(stack, sdkLink(stack)) },
  { orders: "gRPC", watches: "gRPC", linkTo: (stack) => grpcLink(stack) },
].map((variant) => ({ ...variant, results: [] }));

for (let run = 1; run <= runs; run++) {
  for (const { orders, watches, linkTo, results } of VARIANTS) {
    const server = await start({ linkTo });
    results.push(await paced(server, { matches, rate, rounds: 3 }));
    await server.stop();
    console.error(`Run ${run}: ${orders}, ${watches}: ${JSON.stringify(results.at(-1))}`);
  }
}

console.log(`Medians of ${runs} on ${MACHINE}: ${rate} orders a second over ${matches} matches\n`);
const [{ results: base }] = VARIANTS;
printTable([
  [
    "Orders",
    "Watches",
    "Server CPU an order (µs)",
    "Ratio",
    "The gateway's (µs)",
    "Bytes an order",
    "Driver's cores",
  ],
  ...VARIANTS.map(({ orders, watches, results }) => {
    const middle = (pick) => median(results.map(pick));
    return [
      orders,
      watches,
      middle((figures) => figures.cpuUsPerOrder),
      middle((figures, run) => figures.cpuUsPerOrder / base[run].cpuUsPerOrder).toFixed(2),
      middle((figures) => figures.cpuUsPerOrderByProcess.gateway),
      middle((figures) => figures.bytesPerOrder),
      middle((figures) => figures.driverCores),
    ];
  }),
]);
