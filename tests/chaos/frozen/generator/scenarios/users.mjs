// Matches among users and guests: rated ones, quick matches and rematches.
import { playInto, playOut } from "../play.mjs";
import { GAMES, shortMatch } from "../settings.mjs";

/** A match counts only if its seed is drawn, so these differ from one run to the next. */
async function createRated(table, i) {
  const { random, world } = table;
  const [host, ...others] = random
    .shuffled([...world.users, ...world.guests])
    .slice(0, random.between(2, 4));
  const settings = shortMatch(GAMES[i % 2], [{ me: true }, ...others.map(() => ({}))], {
    seed: "",
  });
  if (settings.houseRules) settings.houseRules.rounds = 7;
  await table.create(settings, host);
  for (const user of others) await table.join(user);
  return table;
}

/** The first `count` players of a match that is over ask for the next one. */
async function rematch(old, count) {
  const table = old.world.table(`${old.name}-rematch`);
  for (const who of old.players.slice(0, count)) {
    const seat = await old.read(who, "DirectoryService/Rematch");
    table.addPlayer(seat);
    await table.adopt(seat.matchId);
  }
  return table;
}

/** There is one queue for each game and pace, so only one of these may fill at a time. */
async function queue(table, game, pace, count) {
  const { random, world } = table;
  for (const user of random.shuffled([...world.users, ...world.guests]).slice(0, count)) {
    const body = { requestId: table.name, game, pace };
    const seat = await world.asker.reply(
      table.callers[table.addUser(user)],
      "DirectoryService/QuickMatch",
      body,
    );
    table.addPlayer(seat);
    await table.adopt(seat.matchId);
  }
  return table;
}

export async function playEndedUsers(world) {
  await world.repeat("rated", 12, async (table, i) => {
    await playOut(await createRated(table, i));
    await table.send(table.players[0], "TableService/SendChat", { text: "Good game." });
    if (i < 2) await playOut(await rematch(table, table.players.length));
    if (i === 2) {
      const deserted = await rematch(table, 1);
      await deserted.send(deserted.players[0], "LobbyService/LeaveMatch");
    }
  });
  await playOut(await queue(world.table("quick-full"), "gyul-hap", "live", 2));
  await playOut(await queue(world.table("quick-with-bots"), "hap-hunt", "live", 2));
}

/** The timer has stopped, so the results of those that end here are still to be counted. */
export async function playRunningUsers(world) {
  await world.repeat("rated-running", 4, async (table, i) =>
    playInto(await createRated(table, i), "round", 2),
  );
  await world.repeat("rated-uncounted", 4, async (table, i) => {
    await playOut(await createRated(table, i));
    if (i < 2) await rematch(table, 1);
  });
  for (const game of GAMES) {
    for (const pace of ["live", "correspondence"])
      await queue(world.table(`quick-${game}-${pace}`), game, pace, 1);
  }
}
