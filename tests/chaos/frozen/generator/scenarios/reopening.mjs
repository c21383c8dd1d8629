// Hap Hunt matches in which the host reopens phases.
import { playInto, playOut, playPhase, playTo } from "../play.mjs";
import { slowMatch } from "../settings.mjs";

const reopen = (table, { phase, round }) =>
  table.send("host", "HostService/ReopenPhase", { phase, round, reason: "Closed too soon." });

/** Goes back by two phases, the later of them half played. The first match is played out. */
async function goBack(table, i) {
  await table.create(slowMatch("hap-hunt", ["Ann", "Bob"], { houseRules: { rounds: 4 } }));
  const placement = await playTo(table, "placement");
  await table.close(placement);
  const first = await table.view();
  await playPhase(table, first, { wait: true });
  await table.close(first);
  await playInto(table, "round", 2);
  await reopen(table, first);
  await reopen(table, placement);
  if (i === 0) await playOut(table);
}

export const playReopened = (world) => world.repeat("reopened", 2, goBack);
