// Matches with webhooks: all delivered, some still owed when the dump is made, or given up on.
import { playInto, playOut } from "../play.mjs";
import { GAMES, HOUR_SECONDS, shortMatch } from "../settings.mjs";

export function webhookFor({ world, name }, format) {
  return { url: `http://127.0.0.1:${world.webhookPort}/${name}`, format };
}

/** The receiver takes the match's first `count` webhooks, and answers `status` to the rest. */
function refuseAfter({ world: { receiver }, name }, count, status) {
  receiver.statuses.set(name, () => (receiver.requestsOf(name).length < count ? 200 : status));
}

/** The matches are rated, so that a result also passes through the outbox more than once. */
async function play(table, i, isLeftRunning) {
  const { random, world } = table;
  const format =
    i % 4 < 2 ? random.pick([undefined, " Standard"]) : random.pick(["discord", "DISCORD "]);
  await table.create(
    shortMatch(GAMES[i % 2], random.shuffled(world.users).slice(0, 3), {
      seed: "",
      webhook: webhookFor(table, format),
      phaseSeconds: HOUR_SECONDS,
      phaseLengths: i % 2 === 0 ? undefined : { countdown: HOUR_SECONDS },
    }),
  );
  await (isLeftRunning ? playInto(table, "round", 2) : playOut(table));
}

export async function playWebhooks(world) {
  await world.repeat("webhook-delivered", 8, (table, i) => play(table, i, i >= 4));
  await world.repeat("webhook-owed", 8, (table, i) => {
    refuseAfter(table, i % 4 < 2 ? 3 : 1 - (i >> 2), 503);
    return play(table, i, i >= 4);
  });
  await world.repeat("webhook-gone", 1, (table, i) => {
    refuseAfter(table, 2, 410);
    return play(table, i, true);
  });
  await world.repeat("webhook-aborted", 2, async (table, i) => {
    await play(table, 2 * i, true);
    await table.send("platform", "HostService/ExtendPhase", { seconds: 60 });
    await table.send("platform", "HostService/PauseMatch");
    await table.send("platform", "HostService/ResumeMatch");
    await table.send(table.players[0], "TableService/Resign");
    await table.send("host", "HostService/AbortMatch");
  });
}

/** With the timer stopped, none of these matches' webhooks has been tried. */
export function playUntriedWebhooks(world) {
  return world.repeat("webhook-untried", 4, (table, i) => play(table, i, i % 3 === 0));
}
