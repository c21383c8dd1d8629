// Gyul! Hap! by mail: `hap adjudicate` on an inbox or a spreadsheet.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { BOARD, judged, refused, report, sample, saved } from "./adjudicate-rig.mjs";
import { ok } from "./cli-rig.mjs";
import { hapsOf } from "./harness/index.mjs";

const ALL = "246 359 gyul";
const ON_BOARD = ["--board", BOARD];
const BY_9_05 = [...ON_BOARD, "--deadline", "9:05"];
const round = (heading, ...lines) => [heading, `board: ${BOARD}`, ...lines, ""].join("\n");

/** Each text must give Ava the bonus, Ben everything else, and drop the mail of Cy's that is late. */
async function assertAllRead(texts, flags = BY_9_05) {
  for (const text of texts) {
    const { scores, stderr } = await judged(text, ...flags);
    assert.deepEqual(scores, { Ava: 6, Ben: 5, Cy: 0 }, `${text}\n${stderr}`);
    assert.match(stderr, /line \d+: Cy's "(1\. )?246" does not count: .* late/, String(text));
    assert.doesNotMatch(stderr, /CHECK/, String(text));
  }
}

test("the sample inbox gives the report that the manual shows", async () => {
  const { stdout, stderr } = await report(readFileSync(sample("inbox.txt")));
  const manual = readFileSync(sample("../../adjudicate.md"), "utf8");
  assert.match(
    stdout,
    /\nTiebreak: Ava and Ben are tied, and play tiebreaker 1\.\nNot final: .* 1 line .*\n$/,
  );
  assert.ok(manual.includes(stdout.slice(stdout.indexOf("Standings"))));
  assert.ok(manual.includes(stderr.replaceAll("standard input", "inbox.txt")));
  assert.match(stdout, /Not counted: 민수's mail of 9:06 was late/);
});

test("the sample form is read, with its cell of several lines", async () => {
  const { scores, winner, stderr } = await judged(readFileSync(sample("form.csv")), ...BY_9_05);
  assert.deepEqual([scores, winner], [{ Ava: 6, Ben: 5, José: 0 }, "Ava"]);
  assert.match(stderr, /^hap adjudicate: standard input: line 8: José's "359" .* late[^\n]*\n$/);
});

test("an inbox is read as chats and people lay it out", async () => {
  const layouts = [
    (name, time, text) => `${name} ${time} ${text}`,
    (name, time, text) => `${name}: ${time}: ${text}\r`,
    (name, time, text) => `  ${name} (${time}) - ${text}\n`,
    (name, time, text) => `[${time}] ${name}: ${text}`,
    (name, time, text) => `${time} ${name} ${text}`,
    (name, time, text) => `${time} <${name}> ${text}`,
    (name, time, text) => `**${name}** ${time} ${text}`,
    (name, time, text) => `${name}: ${text} (${time})`,
    (name, time, text) => `"${name} ${time} ${text}"`,
    (name, time, text) => `${name} <${name}@example.com> ${time} ${text}`,
    (name, time, text) => `3/1/26, ${time}\u202fPM - ${name}: ${text}`,
    (name, time, text) => `[${name}] [오후 ${time}] ${text}`,
    (name, time, text) => `${name} — Today at ${time} PM\n${text.replaceAll(" ", "\n")}`,
    (name, time, text) => `${name}\n — \n3/1/2026 ${time} PM\n${text}`,
    (name, time, text) => `${name} ${time} 1. ${text.replace(" ", "\n2. ").replace(" g", "\n  g")}`,
  ];
  const mail = [
    ["Cy", "9:06", "246"],
    ["Ben", "9:03", ALL],
    ["Ava", "9:02", ALL],
  ];
  await assertAllRead(layouts.map((layout) => mail.map((one) => layout(...one)).join("\n")));
});

test("times are compared however they are written", async () => {
  const rows = [
    ["9:05", "9:02:15", "9:02:16", "9:05:00"],
    ["9:05", "9:02 PM", "9:03pm", "9:06 p.m."],
    ["9:05 PM", "21:02", "21:03", "21:06"],
    ["21:05", "9:02", "9:03", "9:06"],
    ["9:05", "9:02", "9:03", "21:02"],
    ["1:02", "12:59", "1:01", "1:03"],
    ["0:02", "23:59", "0:01", "0:03"],
    ["23:59", "23:57", "23:58", "0:01"],
    ["12:02 AM", "Yesterday at 11:59 PM", "Today at 12:01 AM", "Today at 12:03 AM"],
    ["0:02", "28/02/2026 23:59", "01/03/2026 00:01", "01/03/2026 00:03"],
    ["0:02", "3/1/2026 23:59", "4/1/2026 00:01", "4/1/2026 00:03"],
    ["Mar 1 9:05", "Mar 1, 2026, 9:02 PM", "Sun, 1 March 2026 21:03", "2.3.2026 21:01"],
    ["2026-03-01 21:05", "9:02 PM", "21:03", "21:06"],
    [
      "12:05 UTC",
      "2026/03/01 9:02:15 PM GMT+9",
      "2026-03-01T12:03:00.250Z",
      "2026-03-01T13:06:00+01:00",
    ],
    ["9:05 pm EST", "6:02 PM PST", "9:03 PM EST", "8:06 PM CST"],
    ["9.05", "2026. 3. 1 오후 9:02:15", "2026. 3. 1. 오후 9:03:00", "2026. 3. 1 오후 9:06:00"],
  ];
  for (const [deadline, ava, ben, cy] of rows) {
    const inbox = `Ben ${ben} ${ALL}\nAva ${ava} ${ALL}\nCy ${cy} 246\n`;
    await assertAllRead([inbox], [...ON_BOARD, "--deadline", deadline]);
  }
  const zones = await judged("Ava 9:02 PM EST 246\nBen 6:02 PM PST 246", ...BY_9_05);
  assert.match(zones.stderr, /CHECK: .* taken for UTC-5/);
});

test("a spreadsheet is read however it was saved", async () => {
  const plain = `Name,Time,Answer\nBen,9:03,${ALL}\nJosé,9:01,123\nAva,9:02,${ALL}\nCy,9:06,246\n`;
  const basic = plain.replace(/José.*\n/, "");
  await assertAllRead([
    basic,
    basic.replace(/.*\n/, ""),
    basic.replaceAll(",", ";").replaceAll("\n", "\r\n"),
    `sep=;\n${basic.replaceAll(",", ";")}`,
    `\ufeff${basic}`,
    Buffer.from(`\ufeff${basic.replaceAll(",", "\t")}`, "utf16le"),
    `Week 3,,\n,,\n${basic},,\n`,
    `Answers,Sent,Player\n${ALL},9:03,Ben\n${ALL},9:02,Ava\n246,9:06,Cy`,
    `9:03,Ben,246,359,gyul\n9:02,Ava,2,4,6,3,5,9,gyul\n9:06,Cy,246.0,,`,
    `Name,Time,Hap 1,Hap 2,GYUL?\nBen,9:03,246.0,'359,yes\nAva,9:02,642,953,TRUE\nCy,9:06,246,,no`,
    `Name,Time,Answer\nBen,9:03,246,359,gyul\nAva,9:02,"246,\n359",gyul\nCy,9:06,246`,
    `Time,Name,Text\n46082.377083,Ben,${ALL}\n46082.376389,Ava,${ALL}\n46082.379167,Cy,246`,
    `Timestamp,Email Address,Your name,What did you find?\n9:03,b@example.com,Ben,${ALL}\n` +
      `9:02,a@example.com,Ava,${ALL}\n9:06,c@example.com,Cy,246`,
  ]);
  await assertAllRead(
    [`Date,Time,Name,Text\n1/3/26,9:03,Ben,${ALL}\n1/3/26,9:02,Ava,${ALL}\n2/3/26,9:01,Cy,246`],
    [...ON_BOARD, "--deadline", "1/3/26 9:05"],
  );
  const wrapped = await judged(
    '"Mary\nJane",9:01,246\nMary Jane,9:02,359\nTest,9:02,246',
    ...BY_9_05,
  );
  assert.deepEqual(wrapped.scores, { "Mary Jane": 2, Test: 1 });
  const western = await judged(Buffer.from(plain, "latin1"), ...BY_9_05);
  assert.equal(western.scores.José, -1);
  assert.match(western.stderr, /not UTF-8/);
});

test("what a spreadsheet made of an answer is undone, or else explained", async () => {
  const rows = "Name,Time,Answer,Notes\nAva,9:02,2/4/2006,\nAva,9:03,2009-03-05,ok\n";
  const { scores, stderr } = await judged(`${rows}Ava,9:04,2.46359E+11,\n`, ...BY_9_05);
  assert.deepEqual(scores, { Ava: 2 });
  assert.match(stderr, /line 2: "2\/4\/2006" is read as 2-4-6/);
  assert.match(stderr, /line 1: column 4, "Notes", is not read/);
  assert.match(stderr, /line 4: a spreadsheet seems to have changed/);
  await refused(/line 2: a quote opens/, rows.replace("Ava", '"Ava'), ...BY_9_05);
});

test("settings and rounds may stand in the spreadsheet", async () => {
  const { scores, stderr } = await judged(
    `players,Ava,Ben\nboard,${BOARD.replaceAll(" ", ",")}\nboard,${BOARD}\n` +
      `deadline,9:05,9:15\nRound,Name,Time,Answer\n2,Ben,9:11,246\n1,Ava,9:11,246\n1,Ben,9:01,246`,
  );
  assert.deepEqual(scores, { Ava: 0, Ben: 2 });
  assert.match(stderr, /line 7: .* late for round 1/);
});

test("names may have spaces, digits, accents and any case", async () => {
  const lines = ["Mary Jane 9:01 246", "mary jane: 9:02 359", "Player 2 9:01 246", "May 9:01 246"];
  lines.push("9:02 Player 2 359", "José 9:01 246", "JOSE 9:02 359", "\u200e민수 9:01 합 246");
  const expected = { "Mary Jane": 2, "Player 2": 2, May: 1, José: 2, 민수: 1 };
  const { scores, stderr } = await judged(lines.join("\n"), ...BY_9_05);
  assert.deepEqual(scores, expected);
  assert.match(stderr, /^[^\n]*line 7: "JOSE" is taken for José[^\n]*\n$/);

  const players = `${Object.keys(expected)}, Idle`;
  const listed = await judged(
    `${lines.join("\n")}\nMya 9:03 359`,
    ...BY_9_05,
    "--players",
    players,
  );
  assert.deepEqual(listed.scores, { ...expected, Idle: 0 });
  assert.match(listed.stderr, /CHECK: .*line 9: "359" does not count: nobody here is called "Mya"/);
  await refused(/line 1: .* look alike/, "players: Alex, AIex\nAlex 9:01 246", ...BY_9_05);
});

test("P2: chatter is named with its line, and puts the standings in doubt", async () => {
  const inbox = `Week 3\nAva 9:02 ${ALL} thanks!\nBen 9:03 246\n359\nHost 9:04 one minute\nBen 359`;
  const { scores, stderr, warnings } = await judged(inbox, ...BY_9_05);
  assert.deepEqual(scores, { Ava: 0, Ben: 1 });
  assert.match(stderr, /CHECK: .*line 2: Ava's .* refused whole.*"thanks" is not an answer/);
  assert.match(stderr, /standings may be wrong until you mend the 4 lines/);
  assert.deepEqual(warnings.map((text) => text.match(/\d+/)[0]).sort(), ["1", "2", "4", "5", "6"]);
});

test("no odd line is lost, or taken for a header", async () => {
  const chat = await judged("Ava — 9:02\nname, time\n246\nBen — 9:03\n246\n\n???", ...BY_9_05);
  assert.deepEqual(chat.scores, { Ava: 0, Ben: 1 });
  assert.match(chat.stderr, /line 7: "\?\?\?"[^]*line 1: Ava's .* refused whole/);

  const gaps = await judged("Ava,9:02,246\nBen,9:03\nAva,,359\nPlayer,,hap 246", ...BY_9_05);
  assert.deepEqual(gaps.scores, { Ava: 1, Player: 0 });
  assert.deepEqual(
    gaps.warnings.map((text) => text.slice(0, 6)),
    ["line 2", "line 3", "line 4"],
  );
  const untimed = await judged('Player 1,hap 246\nBen,"3,5,9"', ...ON_BOARD);
  assert.deepEqual(untimed.scores, { Ben: 1 });
  assert.match(untimed.stderr, /CHECK: .*line 1: "Player 1,hap 246" does not count/);
  const totals = await judged("Ava,9:02,2.46E+02,359\nTotal,,1107,1089", ...BY_9_05);
  assert.deepEqual(totals.scores, { Ava: 2 });
  assert.match(totals.stderr, /line 2: .* from "Total" does not count/);
});

test("mail before the start, at the deadline or after a closed sheet is listed", async () => {
  const inbox = `Ava 8:59 123\nAva 9:00 ${ALL}\nAva 9:01 123\nBen 9:04:59 246\nBen 9:05 359`;
  const { scores, stderr } = await judged(inbox, ...ON_BOARD, "--start", "9:00");
  assert.deepEqual(scores, { Ava: 6, Ben: 1 });
  assert.match(stderr, /line 1: .* before the start/);
  assert.match(stderr, /line 3: .* closed the sheet/);
  assert.match(stderr, /line 5: .* must come before the deadline/);
  assert.match((await judged(inbox, ...ON_BOARD)).stderr, /has no deadline/);
  assert.match(
    (await judged(inbox, ...ON_BOARD, "--start", "5:00")).stderr,
    /no mail came in time/,
  );
});

test("equal times go by the order of the inbox, which is said if it decides the bonus", async () => {
  const lines = ["Cy 9:01 246", "Ben 9:02 246 359", "Ben 9:02 gyul", `Ava 9:02 ${ALL}`];
  for (const inbox of [lines, lines.toReversed()]) {
    const { stdout, stderr } = await report(inbox.join("\n"), ...BY_9_05);
    assert.match(stdout, /order of the mail gives Ben the bonus[^]*1\. Ben: 6/);
    assert.match(stderr, /do not show whether Ben or Ava \(line [14]\) called GYUL first/);
  }
  const untimed = await judged(`Ben: ${ALL}\nAva ${ALL}`, ...ON_BOARD);
  assert.deepEqual(untimed.scores, { Ava: 5, Ben: 6 });
});

test("one inbox is sorted into its rounds by time", async () => {
  const inbox = `Ava 9:21 246\nBen 9:16 246\nBen 9:11 ${ALL}\nAva 9:01 ${ALL}\n`;
  const boards = ["--board", `${BOARD} ${BOARD} ${BOARD}`];
  const headed = round("Test round 9:00") + round("Round 1 9:10") + round("Round 2: 9:20-9:25");
  for (const { scores, stderr } of [
    await judged(inbox, ...boards, "--test", "--start", "9:00, 9:10, 9:20"),
    await judged(inbox, ...boards, "--test", "--deadline", "9:05 9:15 9:25"),
    await judged(headed + inbox),
  ]) {
    assert.deepEqual(scores, { Ava: 1, Ben: 6 });
    assert.match(stderr, /^[^\n]*Ben's "246" .* late for round 1\.\n$/);
  }
  await refused(/line 1: this mail could be for any round/, inbox, ...boards);
});

// Rules: Y10.
test("only the tied play a tiebreaker, and after three the seed decides", async () => {
  const first = round("Round 1", "Ava 246", "Ben 246", "Cy 246", "Dee 123");
  assert.deepEqual((await judged(first)).tiebreak, ["Ava", "Ben", "Cy"]);
  assert.match((await report(`rounds: 3\n${first}`)).stdout, /Ben and Cy, with 2 rounds to go/);

  const level = round("Tiebreaker", "Ava 246", "Ben 359", `Dee ${ALL}`);
  const second = await judged(first + level);
  assert.deepEqual(second.tiebreak, ["Ava", "Ben"]);
  assert.match(second.stderr, /line 11: Dee's .* only the tied play/);
  const won = await judged(first + level + round("Tiebreaker 2", "Ben 246", `Cy ${ALL}`));
  assert.deepEqual([won.winner, won.scores], ["Ben", { Ava: 1, Ben: 1, Cy: 1, Dee: -1 }]);

  const three = first + level + level + level;
  assert.match((await judged(three)).stderr, /the winner must be drawn/);
  const winners = new Set();
  for (const seed of "abcdefgh") winners.add((await judged(three, "--seed", seed)).winner);
  assert.deepEqual([...winners].sort(), ["Ava", "Ben"]);
  const needless = await judged(round("Round 1", "Ava 246", "Ben 123") + level);
  assert.equal(needless.winner, "Ava");
  assert.match(needless.stderr, /nobody is tied/);
});

// Rules: Y2.
test("boards that were dealt are judged from their seed, or from the printed page", async () => {
  const page = await ok(["adjudicate", "--deal"]);
  const seed = /^seed: (.*)/m.exec(page)[1];
  assert.notEqual(await ok(["adjudicate", "--deal"]), page);
  assert.equal(await ok(["adjudicate", "--deal", "--seed", seed]), page);

  const { rounds } = JSON.parse(await ok(["adjudicate", "--deal", "--seed", "tulip", "--json"]));
  const solve = (index) => `${hapsOf(rounds[index].symbols).join(" ")} gyul`;
  const mail = `Round 1\nAva: ${solve(1)}\nRound 2\nBen: ${solve(2)}\n`;
  const full = (index) => hapsOf(rounds[index].symbols).length + 4;
  const expected = { Ava: full(1), Ben: full(2) };
  assert.deepEqual((await judged(mail, "--seed", "tulip")).scores, expected);

  const printed = (await ok(["adjudicate", "--deal", "--seed", "tulip"])).replace(/^seed.*/m, "");
  const filled = printed
    .replace("Gyul! Hap!, round 2", `Ava: ${solve(1)}\n$&`)
    .replace("Gyul! Hap!, round 3", `Ben: ${solve(2)}\n$&`);
  const { scores, stderr } = await judged(filled);
  assert.deepEqual([scores, stderr], [expected, ""]);
  const { stdout } = await report(filled);
  assert.match(stdout, /with 1 round to go/);
  assert.doesNotMatch(stdout, /round 3|tiebreaker/);
});

test("a board may be typed in words, over several lines", async () => {
  const words = BOARD.split(" ").map((symbol) => symbol.replace(/(\w+)-(\w+)-/, "$2 $1 on "));
  const rows = [0, 3, 6].map((first) => words.slice(first, first + 3).join(", "));
  assert.equal((await judged(`Board:\n${rows.join("\n")}\nAva ${ALL}`)).scores.Ava, 6);
});

test("P9: the mail of the next round goes on from a printed position", async () => {
  const position = saved(
    "one.json",
    JSON.stringify((await judged(`Ava ${ALL}`, ...ON_BOARD)).printed),
  );
  const next = await judged("ava 246", position, ...ON_BOARD);
  assert.deepEqual([next.scores, next.position.round], [{ Ava: 7 }, 3]);
  await refused(/past round 1/, round("Round 1", "Ava 246"), position);
});

test("names stay text in the report", async () => {
  const { stdout } = await report("x```@everyone* 9:01 246", ...BY_9_05);
  assert.equal(stdout.match(/```/g).length, 2);
  assert.doesNotMatch(stdout, /@everyone/);
});

test("a host's slip is refused with its line or flag", async () => {
  const mail = "Ava 9:02 246\n";
  await refused(/round 1 has no board/, mail);
  await refused(/line 2: "soon" is not a time/, `${mail}deadline: soon`, ...ON_BOARD);
  await refused(/--deadline: .* not after the start/, mail, ...BY_9_05, "--start", "9:10");
  await refused(/line 1: a board has 9 symbols, and here are 1/, `board: sun-red-grey\n${mail}`);
  await refused(/--board: no symbol begins at "sun-pink-grey/, mail, "--board", "sun-pink-grey");
  await refused(/line 2: line 1 has given the seed/, `seed: a\nseed: b\n${mail}`);
  await refused(/Give --board once/, mail, ...ON_BOARD, ...ON_BOARD);
  await refused(/no line has a player's name and answers/, "hello\n", ...ON_BOARD);
  await refused(/need their position/, "Ann: N 2\n");
  await refused(/save a spreadsheet as CSV/, Buffer.from("PK\x03\x04\x14\0\0\0"));
  await refused(/line 1: a line may have 8000 bytes/, "x".repeat(8001));
  await refused(/at most 2 MiB/, "\n".repeat(2 ** 21 + 1));
  await refused(/line 10001: a file may have 10000 messages/, mail.repeat(10001));
  const crowd = Array.from({ length: 51 }, (_, i) => `P${i} 9:01 246`).join("\n");
  await refused(/line 51: a match has at most 50 players/, crowd, ...ON_BOARD);
});
