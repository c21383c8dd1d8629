// Matches from which a user is erased afterwards, which rewrites their logs.
import { PLATFORM } from "../../callers.mjs";
import { draft, playInto, playOut, skipTo } from "../play.mjs";
import { GAMES, shortMatch, slowMatch } from "../settings.mjs";

function newLeaver(table, name) {
  const user = { userId: `${table.name} ${name}`, name };
  table.world.leavers.push(user);
  table.isErased = true;
  return user;
}

/** The user talks, is talked to and plays a rated match, which may be left running. */
async function asPlayer(table, i) {
  const leaver = newLeaver(table, "Léa");
  table.addUser(leaver);
  const seats = [leaver, ...table.random.shuffled(table.world.users).slice(0, 2)];
  await table.create(slowMatch(GAMES[i % 2], seats, { seed: "" }));
  await table.send(table.players[0], "TableService/SendChat", { text: "I am Léa." });
  await table.send(table.players[1], "TableService/SendChat", { text: "Hello, Léa.", to: " léa" });
  await table.send(table.players[2], "TableService/Mute", { player: "Léa" });
  await (i < 2 ? playOut(table) : playInto(table, "round", 2));
  return table;
}

/** A guest hosts, gives a title, talks and aborts with a reason. */
async function asHost(table) {
  const guest = await table.world.signInGuest("Passing Guest");
  table.world.leavers.push(guest);
  table.isErased = true;
  await table.create(
    shortMatch("hap-hunt", [{ me: true }, "Bob"], { title: "My own match" }),
    guest,
  );
  // A resend would put the match back on the erased guest's list.
  table.resends.length = 0;
  await table.claim(table.created.seats[1]);
  await table.send("host", "TableService/SendChat", { text: "Welcome." });
  await playInto(table, "round", 2);
  await table.send("host", "HostService/AbortMatch", { reason: "I have to go." });
}

/** A seat changes its player and its name. The one erased is the former, the new one, or both. */
async function inRenamedSeat(table, i) {
  const former = i === 1 ? { name: "Former" } : newLeaver(table, "Former");
  const substitute = i === 0 ? { name: "Substitute" } : newLeaver(table, "Substitute");
  await table.create(shortMatch("hap-hunt", ["Ann", former, "Cat"]));
  await playInto(table, "round", 2);
  const { seat } = await table.send("platform", "HostService/ReplacePlayer", {
    player: "former",
    ...substitute,
  });
  table.addPlayer(seat);
  await playOut(table);
}

/** Ann starts where one move takes her to space 6, and then attacks the user. */
async function asTarget(table) {
  await table.create(shortMatch("hap-hunt", ["Ann", newLeaver(table, "Target")]));
  const [ann] = table.players;
  await draft(table, [
    ["card-5", "bonus-1"],
    ["card-4", "bonus-2"],
  ]);
  // Space 6 is on F3. Every cardinal card shows one of these three directions.
  const starts = { N: "F4", S: "F2", E: "E3" };
  const direction = [...(await table.view(ann)).you.cardinals[0]].find((letter) => starts[letter]);
  await table.send(ann, "HuntService/ChooseStart", { at: starts[direction] });
  await skipTo(table, "round");
  await table.send(ann, "HuntService/SubmitOrder", { round: 1, order: { direction, moves: [1] } });
  const view = await skipTo(table, "round", 2);
  await table.send(ann, "HuntService/SubmitOrder", {
    round: 2,
    order: { stay: true, attack: "TARGET " },
  });
  await table.close(view);
  await playOut(table);
}

export async function playErasures(world) {
  const ofPlayers = await world.repeat("erased-player", 6, asPlayer);
  await world.repeat("erased-host", 1, asHost);
  await world.repeat("erased-renamed", 3, inRenamedSeat);
  await world.repeat("erased-target", 1, asTarget);
  await world.settled();
  for (const leaver of world.leavers) {
    const { userId } = leaver;
    await world.asker.reply(userId ? PLATFORM : leaver, "UserService/EraseUser", { userId });
  }
  // Two of the running matches end, so that an export shows the erased player's forfeit.
  for (const table of ofPlayers.slice(-2)) await playOut(table);
}
