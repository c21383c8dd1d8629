// Matches in which seats are opened, taken, left and handed over.
import { jwt } from "../../../../system/harness/index.mjs";
import { playInto, playOut, playTo } from "../play.mjs";
import { GAMES, shortMatch, slowMatch } from "../settings.mjs";

/** A user or a guest hosts, and others come and go. One seat is still free afterwards. */
async function openTable(table, i, more) {
  const { random, world } = table;
  const [host, first, second] = random.shuffled([...world.users, ...world.guests]);
  const settings = shortMatch(GAMES[i % 2], [{ me: true }, {}, {}], {
    listed: i % 3 === 0,
    ...more,
  });
  await table.create(settings, host);
  const leaver = await table.join(first);
  await table.send(leaver, "TableService/SendChat", { text: "Back soon." });
  await table.send(leaver, "LobbyService/LeaveMatch");
  await table.join(second, i % 2 === 0 ? " Another Name " : undefined);
  return first;
}

/** Named seats get links. All but the last `unclaimed` are claimed, the first by a user. */
async function claimLinks(table, i, unclaimed, more) {
  await table.create(shortMatch(GAMES[i % 2], ["Ann", "Bob", "Cat"], { links: true, ...more }));
  const { userId, name } = table.random.pick(table.world.users);
  for (const [index, seat] of table.created.seats.slice(0, 3 - unclaimed).entries()) {
    await table.claim(seat, index === 0 ? jwt(userId, name) : undefined);
  }
}

const HANDOVERS = [
  (table) => table.send(table.players[1], "TableService/Resign"),
  (table) => table.send("host", "HostService/ReplacePlayer", { player: "BOB", bot: "random" }),
  (table) =>
    table.send("host", "HostService/ReplacePlayer", {
      player: "Bob",
      bot: " Greedy",
      name: "Robot",
    }),
  async (table) => {
    const { seat } = await table.send("host", "HostService/ReplacePlayer", {
      player: " bob ",
      name: "Sué",
    });
    await table.claim(seat);
  },
  async (table) => {
    const { userId, name } = table.random.pick(table.world.users);
    table.addUser({ userId, name });
    const { seat } = await table.send("platform", "HostService/ReplacePlayer", {
      player: "Bob",
      name,
      userId,
    });
    table.addPlayer(seat);
  },
];

/** Bob has a private life before his seat is handed over, which a substitute must not read. */
async function handOver(table, i) {
  await table.create(slowMatch(GAMES[i % 2], ["Ann", "Bob", "Cat"]));
  await playInto(table, "round", 1);
  await table.send(table.players[0], "TableService/SendChat", { text: "Between us.", to: "Bob" });
  await table.send(table.players[1], "TableService/Mute", { player: "Cat" });
  await HANDOVERS[i % HANDOVERS.length](table);
}

/** The host removes a player, and then revokes their own token and the spectators'. */
async function removeAndReissue(table, i) {
  await table.create(slowMatch(GAMES[i], ["Ann", "Bob", "Cat", {}]));
  await table.send("host", "HostService/RemovePlayer", { player: " cat" });
  const secret = `the secret of ${table.name}`;
  await table.send("host", "HostService/ReissueLinks", { host: true, spectators: true, secret });
  const { hostToken, spectatorToken } = await table.read("host", "HostService/GetLinks", {
    secret,
  });
  table.replaceToken("host", hostToken);
  table.replaceToken("spectator", spectatorToken);
  await table.send("host", "LobbyService/StartMatch");
  await (i === 0 ? playOut(table) : playInto(table, "round", 1));
}

/** The host sees all, and has two co-hosts, one of whom is removed. */
async function oversee(table, i) {
  await table.create({ ...slowMatch("hap-hunt", ["Ann", "Bob"]), hostSees: "all" });
  for (const name of ["Sam", "Tia"]) await table.send("host", "HostService/AddCohost", { name });
  await playInto(table, "round", 2);
  await table.send("host", "HostService/RemoveCohost", { name: "sam" });
  if (i === 0) await playOut(table);
}

export async function playEndedSeats(world) {
  await world.repeat("overseen", 2, oversee);
  await world.repeat("reissued", 2, removeAndReissue);
  await world.repeat("joined", 8, async (table, i) => {
    const leaver = await openTable(table, i);
    if (i < 2) await table.join(leaver);
    else
      await table.send("host", "LobbyService/StartMatch", {
        fillWith: ["", "greedy", " RANDOM"][i % 3],
      });
    await playOut(table);
  });
  await world.repeat("claimed", 4, async (table, i) => {
    await claimLinks(table, i, i < 2 ? 0 : 1);
    await playOut(table);
  });
  await world.repeat("handed-over", 10, async (table, i) => {
    await handOver(table, i);
    await playOut(table);
  });
  await world.repeat("missed", 4, async (table, i) => {
    await table.create(
      shortMatch(GAMES[i % 2], ["Ann", "Bob", "Cat"], {
        replaceAfterMissed: i < 2 ? 1 : 2,
        ...(i === 3 && { gyulRules: { rounds: 3 } }),
      }),
    );
    table.players.pop();
    await playOut(table);
  });
  await world.repeat("aborted-open", 1, async (table, i) => {
    await openTable(table, i);
    await table.send("host", "HostService/AbortMatch");
  });
}

export async function playRunningSeats(world) {
  const paceOf = (i) => (i % 4 < 2 ? "live" : "correspondence");
  await world.repeat("open", 6, (table, i) =>
    openTable(table, i, { pace: paceOf(i), fillWith: i < 4 ? undefined : "greedy" }),
  );
  await world.repeat("links", 8, (table, i) =>
    claimLinks(table, i, i < 4 ? 1 : 0, { pace: paceOf(i) }),
  );
  await world.repeat("handed-over-running", 5, handOver);
  await world.repeat("missed-running", 2, async (table, i) => {
    await table.create(
      shortMatch(GAMES[i], ["Ann", "Bob"], {
        replaceAfterMissed: 2,
        ...(i === 1 && { gyulRules: { rounds: 4 } }),
      }),
    );
    table.players.pop();
    await playTo(table, "round", 2);
  });
}
