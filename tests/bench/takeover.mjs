// How long play stalls when a worker with a spare copy dies or freezes: node tests/bench/takeover.mjs
import { deploy } from "../chaos/rig/deployment.mjs";
import { HOST, sleep } from "../system/harness/index.mjs";
import { printTable, verdict } from "./rig.mjs";

const KILL_TARGET_MS = 2000;
const FREEZE_TARGET_MS = 5000;

/** The longest that any of many matches waited for an answer, or for its deadline to be acted on. */
async function longestStall(deployment, disturb) {
  const create = (phaseSeconds) => deployment.create({ phaseSeconds, seats: ["ann", "bob"] });
  const ticking = await Promise.all(Array.from({ length: 12 }, () => create(1)));
  const matches = await Promise.all(Array.from({ length: 12 }, () => create(600)));
  await Promise.all([...ticking, ...matches].map((match) => match.skipTo("round")));
  let longestMs = 0;
  const endMs = Date.now() + 7000;
  const play = async (match) => {
    const calls = [
      () => match.send("ann", "TableService/SendChat", { text: "hello" }),
      () => match.send(HOST, "HostService/ExtendPhase", { seconds: 1 }),
      () => match.view(),
    ];
    for (let i = 0; Date.now() < endMs; await sleep(100)) {
      const startMs = Date.now();
      await calls[i++ % calls.length]();
      longestMs = Math.max(longestMs, Date.now() - startMs);
    }
  };
  await Promise.all([...matches.map(play), sleep(500).then(disturb)]);
  for (const match of ticking) {
    await match.send(HOST, "HostService/AbortMatch");
    const { events } = await match.read(HOST, "MatchService/ListEvents");
    const opened = events
      .filter(({ kind, phase }) => kind === "phase" && phase === "round")
      .map(({ at }) => Date.parse(at));
    for (let i = 1; i < opened.length; i++)
      longestMs = Math.max(longestMs, opened[i] - opened[i - 1] - 1000);
  }
  return longestMs;
}

const cleanUps = [];
const rows = [["Copy", "Killed (ms)", "Frozen (ms)", "Target"]];
try {
  const deployment = await deploy({ after: (cleanUp) => cleanUps.push(cleanUp) });
  for (const service of ["lobby", "timer", "resolver", "scoring"]) {
    const [copy] = deployment.of(service);
    const killMs = await longestStall(deployment, () => copy.kill());
    await copy.start().ready();
    await sleep(1500);
    const freezeMs = await longestStall(deployment, () => copy.freeze());
    copy.thaw();
    const isMet = killMs < KILL_TARGET_MS && freezeMs < FREEZE_TARGET_MS;
    rows.push([service, killMs, freezeMs, verdict(isMet)]);
  }
} finally {
  for (const cleanUp of cleanUps) await cleanUp();
}
printTable(rows);
