// Mail that could be read in more than one way: `hap adjudicate` reads it rightly, or says so.
import assert from "node:assert/strict";
import { test } from "node:test";
import { BOARD, judged, refused, report } from "./adjudicate-rig.mjs";

// This seed's haps are 256, 278 and 689 in round 1, and 134 and 578 in round 2.
const SEED = ["--seed", "tulip"];
const HAPS = "256 278 689";
const FIVE_MINUTES = [...SEED, "--start", "9:00", "--deadline", "9:05"];

test("a column for GYUL counts after the row's answers, whatever its place and title", async () => {
  for (const [title, yes, no, answers = "Answers"] of [
    ["GYUL?", "yes", "no"],
    ["Do you call GYUL?", "Yes!", "No"],
    ["Call GYUL?", "GYUL", ""],
    ["Found all the haps? Then call GYUL", "TRUE", "FALSE"],
    ["결", "예", "아니요"],
    ["GYUL?", "1", "0", "What did you find?"],
  ]) {
    const { scores, stderr } = await judged(
      `Timestamp,Name,${title},${answers}\n` +
        `3/1/2026 21:01:00,Ava,${yes},${HAPS}\n3/1/2026 21:02:00,Ben,${no},${HAPS}`,
      ...[...SEED, "--deadline", "21:05"],
    );
    assert.deepEqual([scores, stderr], [{ Ava: 7, Ben: 3 }, ""], title);
  }
  const typed = "Name,Time,Hap or GYUL,Hap or GYUL\nAva,9:01,gyul,256";
  const { log } = await judged(typed, ...FIVE_MINUTES);
  assert.match(log[0].text, /GYUL/);
  assert.match(log[1].text, /256/);
});

test("mail above the first heading is for the round before it", async () => {
  const above = `Ava: ${HAPS}\nBen: 256\n`;
  for (const heading of ["Round 2", "Round two"]) {
    const { scores, stderr } = await judged(`${above}${heading}\nAva: 134 578\nBen: 134`, ...SEED);
    assert.deepEqual(scores, { Ava: 5, Ben: 2 });
    assert.match(stderr, /^hap adjudicate: standard input: line 1: .* taken for round 1[^\n]*\n$/);
  }
  const timed = "deadline: 9:05\nAva 9:01 256\nAva 9:06 278\nRound 2\ndeadline: 9:15\nAva 9:11 134";
  assert.deepEqual((await judged(timed, ...SEED)).scores, { Ava: 2 });
  const tied = await judged("Ava: 256\nBen: 256\nTiebreaker 1\nBen: 125", ...SEED);
  assert.deepEqual([tied.scores, tied.winner], [{ Ava: 1, Ben: 1 }, "Ben"]);

  for (const rest of ["Round 2", "Round 1\nBen: 278"]) {
    assert.match((await judged(above + rest, ...SEED)).stderr, /CHECK: .*line 1: .* round 1/);
  }
  await refused(/line 1: .* any round before round 3/, `${above}Round 3\nAva: 189`, ...SEED);
});

test("a deadline without a date is marked if the mail is of several days", async () => {
  const mail = "Ava 9:01 256\nCy — Yesterday at 9:02 PM\n256\nDi — Today at 9:02 PM\n256";
  const guessed = await judged(mail, ...FIVE_MINUTES);
  assert.deepEqual(guessed.scores, { Ava: 1, Cy: 0, Di: 1 });
  assert.match(guessed.stderr, /CHECK: --deadline: .* several days.* line 4's "Today at 9:02 PM"/);
  const dated = await judged(mail, ...SEED, "--start", "Today at 9:00 PM");
  assert.deepEqual(dated.scores, guessed.scores);
  assert.doesNotMatch(dated.stderr, /CHECK/);

  const most = "Ava Mar 1 21:01 256\nBen Mar 1 21:02 256\nCy Mar 2 21:01 256";
  const { scores, stderr } = await judged(most, ...SEED, "--deadline", "9:05");
  assert.deepEqual(scores, { Ava: 1, Ben: 1, Cy: 0 });
  assert.match(stderr, /CHECK: .* several days/);
  const bare = await judged("Cy Yesterday at 9:02 PM 256\nDi 9:02 PM 256", ...FIVE_MINUTES);
  assert.match(bare.stderr, /CHECK: .* several days/);
});

test("without a list, the players are named, and a name within another is marked", async () => {
  const mail = "From Cy, 9:03pm: 256\nDee said 9:04 256\nCy 🌸 9:04 278\nCyd 9:04 256";
  const { stdout, stderr, players } = await report(mail, ...FIVE_MINUTES);
  assert.equal(players, "Cy, Cy 🌸, Cyd, Dee");
  assert.match(stderr, /CHECK: .*line 3: "Cy 🌸" and "Cy" are taken for two players/);
  assert.match(stdout, /\nNot final: the host has 1 line to check\.\n$/);

  const listed = await report(mail, ...FIVE_MINUTES, "--players", players);
  assert.deepEqual([listed.players, listed.stderr], [undefined, ""]);
  assert.doesNotMatch(listed.stdout, /Not final/);
});

test("a chat's marks are not the player's words, and an edit is marked", async () => {
  for (const text of ["**256** **278**", "||256 278||", "`256`, 278"]) {
    for (const mail of [`Ava 9:01 ${text}`, `Name,Time,Answer\nAva,9:01,"${text}"`]) {
      const { scores, stderr } = await judged(mail, ...FIVE_MINUTES);
      assert.deepEqual([scores, stderr], [{ Ava: 2 }, ""], mail);
    }
  }
  for (const text of [" 256 278 (edited)", "\n256 (edited)\n278", "\n256 278\n(edited)"]) {
    const { scores, stderr } = await judged(`Ava — 9:01${text}`, ...FIVE_MINUTES);
    assert.deepEqual(scores, { Ava: 2 });
    assert.match(stderr, /CHECK: .*line 1: Ava's "256 278" was edited/);
  }
  const struck = await judged("Ava 9:01 ~~256~~ 278", ...FIVE_MINUTES);
  assert.deepEqual(struck.scores, { Ava: 0 });
  assert.match(struck.stderr, /CHECK: .* refused whole/);
});

test("a listed player may have the name of any setting", async () => {
  const names = "Board Start Deadline Due End Minutes Players Seed Title Rounds Test Dates".split(
    " ",
  );
  const expected = Object.fromEntries(names.map((name) => [name, 1]));
  const host = `seed: tulip\ntitle: Week 3\ndeadline: 9:05\n`;
  const list = `\nplayers: ${names.join(", ")}`;
  for (const [top, layout] of [
    [host, (name) => `${name}: 256 (9:03)`],
    [host, (name) => `${name.toLowerCase()} 9:03 256`],
    [`${host}Name,Time,Answer\n`, (name) => `${name},9:03,256`],
    ["seed: tulip\n", (name) => `${name}: 256`],
    ["seed: tulip\nName,Answer\n", (name) => `${name},256`],
  ]) {
    const mail = top + names.map(layout).join("\n") + list;
    const { scores, stderr } = await judged(mail);
    assert.deepEqual([scores, stderr], [expected, ""], mail);
  }
});

test("a line that could be a setting or mail is marked", async () => {
  for (const [mail, reason] of [
    ["Seed: 256 (9:03)", /CHECK: .*line 2: .* a player called Seed/],
    ["Title: 256", /CHECK: .*line 2: .* a player called Title/],
    ["Title: no idea\nplayers: Ava, Title", /CHECK: .*line 2: .* not for Title's mail/],
    ["seed: 246\nplayers: Ava, Seed", /CHECK: .*line 2: "246" is taken for Seed's mail/],
  ]) {
    assert.match((await judged(`Ava: 246\n${mail}`, "--board", BOARD)).stderr, reason);
  }
  for (const host of ["seed: 123", "Seed: 123\nplayers: Ava", "Title: Gyul! Hap! 3"]) {
    assert.equal((await judged(`${host}\nAva: 246`, "--board", BOARD)).stderr, "", host);
  }
});
