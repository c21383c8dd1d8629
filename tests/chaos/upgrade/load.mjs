// The matches that are played during an upgrade, and what must hold of each.
import { HOST, until } from "../../system/harness/index.mjs";
import { BusyTable } from "../rig/busy-table.mjs";
import { checkReplay, checkTable, checkWatcher, gather } from "../rig/checker.mjs";
import { RELEASED_FORMAT } from "../rig/formats.mjs";
import { randomFor } from "../rig/random.mjs";

const HUNT = { rounds: 3, extras: 3, absence: 0, isPatient: true };
const KINDS = [
  ["gyul-hap", { phaseSeconds: 2, extras: 4, absence: 0.02 }],
  ["hap-hunt", { ...HUNT, phaseSeconds: 1, absence: 0.1, isPatient: false }],
  // No noise on the machine uses up these phases, but a service that stops taking orders does.
  ["hap-hunt", { ...HUNT, phaseSeconds: 30 }],
  ["hap-hunt", { ...HUNT, phaseSeconds: 30, pace: "correspondence" }],
];
const COMMANDS = [
  ...["pickPowers", "setReady", "submitOrder", "offerTrade", "acceptTrade", "submitAnswer"],
  ...["sendChat", "pauseMatch", "resumeMatch", "extendPhase", "requestExtension"],
];
/** So many matches last through the whole upgrade, with one round in each of its stages. */
const LASTING = 4;

class UpgradeTable extends BusyTable {
  async create() {
    this.askedMs = performance.now();
    await super.create();
    this.madeMs = performance.now();
  }

  async takeTurn(seat, random, view) {
    if (view.phase === "round") await this.style.gates?.[view.round - 1].opened;
    return super.takeTurn(seat, random, view);
  }
}

function newGate() {
  const gate = {};
  gate.opened = new Promise((resolve) => (gate.open = resolve));
  return gate;
}

/** The release reads no field that it does not know, so those are taken out for it. */
async function checkReplayByRelease({ release }, exported) {
  if (exported.record.format !== RELEASED_FORMAT) return [];
  const known = { ...release.schema.project("ExportResponse", exported), record: exported.record };
  return (await checkReplay(known, release.bin)).map((problem) => `for the release, ${problem}`);
}

async function checkMore(table, { exported }) {
  table.format = exported.record.format;
  const problems = await checkReplayByRelease(table.client, exported);
  for (const watcher of table.otherWatchers) {
    problems.push(...checkWatcher(await gather({ ...table, watcher })));
  }
  const isLate = ({ kind, state }) => kind === "submitOrder" && state !== "acknowledged";
  const late = table.style.isPatient ? table.ledger.filter(isLate) : [];
  return [...problems, ...late.map(({ key }) => `an order became late: ${key}`)];
}

/** Options for `underLoad`, and `playStage(started)`, which must be called `stageCount` times. */
export function upgradeLoad(deployment, stageCount) {
  const gates = Array.from({ length: stageCount }, newGate);
  const lasting = { ...HUNT, rounds: stageCount, phaseSeconds: 3600, gates };
  let stage = 0;

  /** Bots trade and score far more than the tables' players do. */
  async function playBots() {
    const seats = ["greedy", "greedy", "greedy", "random"].map((bot) => ({ bot }));
    const match = await deployment.create({ seats, seed: `stage ${stage}` });
    await match.reach("finished");
    const exported = await match.read(HOST, "MatchService/Export");
    return [
      ...(await checkReplay(exported)),
      ...(await checkReplayByRelease(deployment, exported)),
    ];
  }

  /**
   * Waits until the copies that now run have answered every command that was waiting, and have
   * acknowledged a new one of every kind. Returns the problems of a match of bots.
   */
  async function playStage(started) {
    const lines = () => started().flatMap(({ ledger }) => ledger);
    const earlier = new Set(lines());
    gates[stage++].open();
    await until("every waiting command to be answered", () =>
      [...earlier].every(({ waitedMs }) => waitedMs !== undefined),
    );
    await until(
      "every kind of command",
      () => {
        const fresh = lines().filter((line) => !earlier.has(line) && line.state === "acknowledged");
        const missing = COMMANDS.filter((kind) => !fresh.some((line) => line.kind === kind));
        if (missing.length > 0) throw new Error(`none of ${missing} was acknowledged`);
        return true;
      },
      { everyMs: 100 },
    );
    for (const { match } of started().slice(0, LASTING)) {
      await (stage < stageCount ? match.reach("round", stage + 1) : match.reach("finished"));
    }
    return playBots();
  }

  const options = {
    width: 20,
    newTable(client, number) {
      if (number < LASTING) return new UpgradeTable(client, number, "hap-hunt", lasting);
      return new UpgradeTable(client, number, ...randomFor(`game ${number}`).pick(KINDS));
    },
    async onPlayed(table) {
      await checkTable(table, (evidence) => checkMore(table, evidence));
      for (const watcher of table.otherWatchers.splice(0)) watcher.close();
    },
  };
  return { options, playStage };
}
