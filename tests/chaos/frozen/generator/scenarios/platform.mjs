// Matches that a platform arranges: with labels, a start time, users whom it seats, or fixed names.
import { jwt, until } from "../../../../system/harness/index.mjs";
import { playOut } from "../play.mjs";
import { GAMES, HOUR_SECONDS, LABEL, slowMatch } from "../settings.mjs";
import { webhookFor } from "./webhooks.mjs";

const inSeconds = (seconds) => new Date(Date.now() + seconds * 1000).toISOString();

/** The API key fills every seat, and the match then waits for its time. */
async function schedule(table, i, seconds) {
  await table.create(
    slowMatch(GAMES[i % 2], [{}, {}], {
      startsAt: inSeconds(seconds),
      metadata: [LABEL, { key: "table", value: table.name }],
      webhook: { ...webhookFor(table), types: ["match.started", "match.finished"] },
      unrated: i % 2 === 0,
    }),
  );
  for (const name of ["Ann", undefined]) {
    const { userId } = table.newUser(name ?? "Unnamed");
    table.addPlayer(await table.send("platform", "LobbyService/JoinMatch", { userId, name }));
  }
}

export function playEndedSchedules(world) {
  return world.repeat("scheduled", 4, async (table, i) => {
    await schedule(table, i, i < 2 ? 10 : HOUR_SECONDS);
    // The host starts the others early.
    if (i < 2)
      await until(`${table.name} to start`, async () => (await table.view()).phase !== "open");
    await playOut(table);
  });
}

/** The first two are overdue even when a corpus is new. The others are not, for four weeks. */
export function playWaitingSchedules(world) {
  return world.repeat("scheduled-waiting", 4, (table, i) =>
    schedule(table, i, i < 2 ? 60 : 28 * 24 * HOUR_SECONDS),
  );
}

/** A user claims a link that was made out to another name, and the seat takes the user's. */
export function playFixedNames(world) {
  return world.withSettings({ HAP_FIXED_NAMES: "on" }, () =>
    world.repeat("fixed-names", 2, async (table, i) => {
      await table.create(slowMatch(GAMES[i], ["Ann", "Bob"], { links: true }));
      const { userId, name } = table.newUser("Own Name");
      await table.claim(table.created.seats[0], jwt(userId, name));
      await table.claim(table.created.seats[1]);
      await playOut(table);
    }),
  );
}
