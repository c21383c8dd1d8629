// Matches with reports, deleted messages, silences, less chat, bans and blocks.
import { PLATFORM } from "../../callers.mjs";
import { playInto, playOut } from "../play.mjs";
import { GAMES, HOUR_SECONDS, slowMatch } from "../settings.mjs";

/** The first two matches of a kind are played out, and the others are left running. */
const playOn = (table, i) => (i < GAMES.length ? playOut(table) : playInto(table, "round", 2));

/** `from` writes to `to` or to the table, and `reporter` reports it. Returns the message's id. */
async function offend(table, { from, to, reporter, reason }) {
  const text = `Rude words from ${from} to ${to ?? "all"}.`;
  await table.send(from, "TableService/SendChat", { text, to });
  const { events } = await table.read(reporter, "MatchService/ListEvents");
  const { messageId } = events.findLast(({ kind }) => kind === "chat");
  await table.send(reporter, "TableService/ReportMessage", { messageId, reason });
  return messageId;
}

const moderate = (table, method, body) => table.send("platform", `AdminService/${method}`, body);

/** Of four reports, two end in a deletion, one is closed and one stays open. */
async function report(table, i) {
  await table.create(slowMatch(GAMES[i % 2], ["Ann", "Bob", "Cat"]));
  const [ann, bob, cat] = table.players;
  for (const to of [undefined, "Ann"]) {
    const messageId = await offend(table, {
      from: bob,
      to,
      reporter: ann,
      reason: "무례 & <rude>",
    });
    await moderate(table, "DeleteMessage", { messageId });
  }
  await offend(table, { from: "host", reporter: cat });
  await moderate(table, "CloseReport", { reportId: 3 });
  await offend(table, { from: cat, to: "Ann", reporter: ann });
  await moderate(table, "SilenceSeat", { player: " BOB" });
  await moderate(table, "SilenceSeat", { player: "Cat" });
  await moderate(table, "SilenceSeat", { player: "Cat", undo: true });
  await playOn(table, i);
}

/** Ann and the host write to each other, and she reports a message among three. */
async function talkInPrivate(table, i) {
  await table.create(slowMatch(GAMES[i % 2], ["Ann", "Bob", "Cat"]));
  const [ann, bob] = table.players;
  const tell = (who, body) => table.send(who, "TableService/SendPrivateChat", body);
  await tell(ann, { host: true, text: "A question." });
  await tell("host", { players: [" ANN"], text: "An answer." });
  await tell(bob, { players: ["Cat", "Ann"], text: "Rude words among three." });
  const { events } = await table.read(ann, "MatchService/ListEvents");
  const { messageId } = events.findLast(({ kind }) => kind === "private-chat");
  await table.send(ann, "TableService/ReportMessage", { messageId });
  await playOn(table, i);
}

/** The host is silenced, and so is a user who has left, and who then comes back. */
async function silenceAbsent(table, i) {
  const user = table.newUser("Loud");
  await table.create(slowMatch(GAMES[i % 2], ["Ann", {}, {}]));
  await table.send(await table.join(user), "LobbyService/LeaveMatch");
  await moderate(table, "SilenceSeat", { userId: user.userId });
  await moderate(table, "SilenceSeat", { host: true });
  await table.join(user, "Quiet");
  await table.join(table.newUser("Other"));
  await playOn(table, i);
}

/** The ban is lifted again, as the answers must not depend on whether it has run out. */
async function ban(table, i) {
  const user = table.newUser("Banned");
  const { userId } = user;
  await table.create(slowMatch(GAMES[i % 2], [{ me: true }, {}]), user);
  await table.join(table.newUser("Other"));
  await playInto(table, "round", 1);
  await table.world.asker.reply(PLATFORM, "AdminService/BanUser", {
    userId,
    seconds: HOUR_SECONDS,
  });
  await table.world.asker.reply(PLATFORM, "AdminService/UnbanUser", { userId });
  const { seatToken, hostToken } = await table.read(table.addUser(user), "LobbyService/EnterMatch");
  table.addPlayer({ name: user.name, token: seatToken });
  table.replaceToken("host", hostToken);
  await playOn(table, i);
}

/** Ann blocks both others and unmutes one. They then meet again, so the blocks are there at once. */
async function block(table, i) {
  const users = ["Ann", "Bob", "Cat"].map((name) => table.newUser(name));
  await table.create(slowMatch(GAMES[i % 2], users));
  for (const player of ["Bob", "Cat"])
    await table.read(table.addUser(users[0]), "UserService/BlockUser", { player });
  await table.send(table.players[0], "TableService/Mute", { player: "Cat", unmute: true });
  const next = await table.world.table(`${table.name}-again`).create(table.settings);
  for (const each of [table, next]) {
    for (const who of each.players) await each.send(who, "TableService/SendChat", { text: "Hi." });
    await playOn(each, i);
  }
}

async function limitChat(table, i) {
  await table.create(slowMatch(GAMES[i % 2], ["Ann", "Bob"], { chat: i % 3 ? " OFF" : "table" }));
  await table.send("platform", "TableService/SendChat", { text: "The key may always write." });
  await playOn(table, i);
}

export async function playModeration(world) {
  await world.repeat("reported", 4, report);
  await world.repeat("in-private", 4, talkInPrivate);
  await world.repeat("silenced-absent", 4, silenceAbsent);
  await world.repeat("banned", 4, ban);
  await world.repeat("blocked", 4, block);
  await world.repeat("less-chat", 4, limitChat);
}
