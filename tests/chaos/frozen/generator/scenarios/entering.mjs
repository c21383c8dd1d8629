// Matches in which the host enters submissions for a player.
import { playInto, playOut, skipTo } from "../play.mjs";
import { GAMES, slowMatch } from "../settings.mjs";

const SUBMISSIONS = {
  "hap-hunt": [
    ["draft", 1, { picks: ["card-2", "bonus-1"] }],
    ["placement", 0, { start: "B2" }],
    ["round", 1, { order: { stay: true } }],
  ],
  "gyul-hap": [["round", 1, { answer: "3 2 1 gyul" }]],
};

/** The first match of each game is played out, and the second is left running. */
async function enter(table, i) {
  const game = GAMES[i % 2];
  await table.create(slowMatch(game, ["Ann", "Bob"]));
  if (game === "hap-hunt") {
    await skipTo(table, "draft", 1);
    const picks = ["card-5", "bonus-2"];
    await table.send(table.players[1], "LobbyService/PickPowers", { round: 1, picks });
  }
  for (const [phase, round, submission] of SUBMISSIONS[game]) {
    await skipTo(table, phase, round);
    await table.send("host", "HostService/EnterSubmission", {
      player: "Ann",
      round,
      ...submission,
    });
  }
  if (game === "hap-hunt") {
    // Nobody holds this move card, so only the attempt is stored.
    const order = { direction: "N", moves: [4] };
    await table.send("host", "HostService/EnterSubmission", { player: "Ann", round: 1, order });
  }
  await (i < GAMES.length ? playOut(table) : playInto(table, "round", 2));
}

export const playEntered = (world) => world.repeat("entered", 4, enter);
