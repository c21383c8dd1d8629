// Which columns of a spreadsheet `hap adjudicate` reads, and when it asks the host to check.
import assert from "node:assert/strict";
import { test } from "node:test";
import { judged, report, sample } from "./adjudicate-rig.mjs";

// This seed's haps are 256, 278 and 689 in round 1, and 134 and 578 in round 2.
const SEED = ["--seed", "tulip"];
const BY_9_05 = [...SEED, "--deadline", "21:05"];

async function assertRead(rows, expected, flags = BY_9_05) {
  const { scores, stderr } = await judged(rows.join("\n"), ...flags);
  assert.deepEqual(scores, expected, `${rows[0]}\n${stderr}`);
  assert.doesNotMatch(stderr, /CHECK/, rows[0]);
}

async function assertMarked(rows, reason, flags = BY_9_05) {
  const { stdout, stderr } = await report(rows.join("\n"), ...flags);
  assert.match(stderr, new RegExp(`CHECK: .*${reason.source}`), rows[0]);
  assert.match(stdout, /Not final/);
}

test("a column whose title names a round goes to that round", async () => {
  for (const titles of [
    "Round 1 answers,Round 2 answers",
    "Round 1,Round 2",
    "R1,R2",
    "Haps (round one),Haps (round two)",
    "1st round,Second round",
    "round_1,Round2Answers",
    "Round 1 answers,R2",
    "1라운드,라운드 2",
  ]) {
    const rows = [`Name,${titles}`, "Di,256,134 578", "Ed,256 278,", "Flo,,578"];
    await assertRead(rows, { Di: 3, Ed: 2, Flo: 1 }, SEED);
  }
  const gyul = ["Name,R2 haps,R2 GYUL?,R1 haps,R1 GYUL?", "Di,134 578,yes,256,no"];
  await assertRead(gyul, { Di: 7 }, SEED);
  await assertRead(["Name,Round 2 answers,GYUL?", "Di,134 578,yes"], { Di: 6 }, SEED);
  await assertRead(["Round (or tiebreaker),Name,Answer", "2,Di,134"], { Di: 1 }, SEED);

  const whole = "Name,Test round,Round 1,Tiebreaker\nDi,123,256,\nEd,,278,125";
  const { scores, winner } = await judged(whole, ...SEED);
  assert.deepEqual([scores, winner], [{ Di: 1, Ed: 1 }, "Ed"]);
  const early = await report("Name,Round 1,Round 2\nDi,256,", ...SEED);
  assert.match(early.stdout, /with 1 round to go/);
});

test("a round's column is held to that round's times", async () => {
  const deadlines = [...SEED, "--deadline", "9:05, 9:15"];
  const rows = ["Name,R1 time,R1 haps,R2 time,R2 haps", "Di,9:01,256,9:16,134"];
  await assertRead([...rows, "Ed,9:06,256,9:11,134 578"], { Di: 1, Ed: 2 }, deadlines);
  const late = "Name,Time,Round 1,Round 2\nDi,9:01,256,\nEd,9:11,134,";
  assert.deepEqual((await judged(late, ...deadlines)).scores, { Di: 1, Ed: 0 });
});

test("a column is marked if its round has to be guessed", async () => {
  for (const [titles, column] of [
    ["Round 1 haps,Round 2 haps,More haps", 4],
    ["Round 1 haps,Haps of the final round,", 3],
    ["Answers,Tiebreaker answers,", 2],
    ["Haps of round 1 and 2,Haps of round 3,", 2],
  ]) {
    const reason = new RegExp(`column ${column}, .* names no one round`);
    await assertMarked([`Name,${titles}`, "Di,256,134,578"], reason, SEED);
  }
  await assertMarked(["Round,Name,Round 1 answers", "2,Di,134"], /a column for round 1/, SEED);
});

test("mail is timed by its submission, and not by when the form was opened", async () => {
  const day = (clock) => `2026-05-04 ${clock}:00`;
  const rows = [`Di,256,${day("21:00")},${day("21:08")}`, `Ed,256,${day("21:01")},${day("21:02")}`];
  for (const titles of [
    "Start Date (UTC),Submit Date (UTC)",
    "Start Date,End Date",
    "StartDate,EndDate",
    "Start time,Completion time",
    "Start time,Date",
    "Opened,Submitted at",
  ]) {
    await assertRead([`Name,Answer,${titles}`, ...rows], { Di: 0, Ed: 1 });
  }
  const reversed = ["Name,Answer,End time,Start time", "Di,256,21:08,21:00", "Ed,256,21:02,21:01"];
  await assertRead(reversed, { Di: 0, Ed: 1 });
  await assertRead(["Name,Answer,Time,Time zone", "Di,256,21:02,Paris"], { Di: 1 });

  for (const titles of ["Time,Date", "Time A,Time B", "Timestamp,Last modified"]) {
    await assertMarked([`Name,Answer,${titles}`, ...rows], /gives the time\. Either could be/);
  }
  await assertMarked(["Name,Answer,Start time", "Di,256,21:00"], /when the form was opened/);
});

test("the name comes from the column that holds names", async () => {
  const split = ["Time,First name,Last name,Answer", "21:01,Di,Oh,256", "21:02,Di,Wu,256 278"];
  await assertRead(split, { "Di Oh": 1, "Di Wu": 2 });
  await assertRead(["Surname,Given name,Time,Answer", "Oh,Di,21:01,256"], { "Di Oh": 1 });
  for (const [titles, cells] of [
    ["Username,Your Discord name", "di@example.com,Di"],
    ["Name,What is your name?", ",Di"],
    ["Email,Name", "anonymous,Di"],
    ["User ID,User", "256,Di"],
  ]) {
    await assertRead([`Time,${titles},Answer`, `21:01,${cells},256`], { Di: 1 });
  }
  const address = await report("Time,Email,Name,Answer\n21:01,di@example.com,,256", ...BY_9_05);
  assert.match(address.stderr, /"Email", gives the name, so the report shows its addresses/);
  await assertMarked(["Time,Team name,Player,Answer", "21:01,Reds,Di,256"], /gives the name/);
});

test("a column that is not read is marked if it looks like mail", async () => {
  for (const cell of ["278", "oh and 278!", "gyul"]) {
    const rows = ["Time,Name,Answer,Anything else?", `21:01,Di,256,${cell}`];
    await assertMarked(rows, /column 4, "Anything else\?", is not read, but seems to hold/);
  }
  await assertRead(["ID,Time,Name,Answer,Hap points,Notes", "278,21:01,Di,256,1,fun"], { Di: 1 });

  const position = [sample("position.json")];
  for (const cell of ["2", "Bob", "north", "bonus-3"]) {
    await assertMarked(["Name,Order,And?", `Ann,S 1,${cell}`], /column 3/, position);
  }
});

test("an order of Hap Hunt may be spread over columns", async () => {
  const play = async (mail) => {
    const { position, log, stderr } = await judged(mail, sample("position.json"));
    assert.doesNotMatch(stderr, /CHECK/, mail);
    return { position, log };
  };
  const typed = await play("Ann: S 1 attack=Bob\nBob: N 2");
  assert.notDeepEqual(typed, await play("Ann: S 1\nBob: N 2"));
  for (const mail of [
    "Name,Direction,Distance,Attack\nAnn,South,1,Bob\nBob,North,2,",
    "Who do you attack?,Name,Your move\nBob,Ann,S 1\nnone,Bob,N 2",
  ]) {
    assert.deepEqual(await play(mail), typed, mail);
  }
});

test("a row with no name is told to get one", async () => {
  const rows = "Name,Time,Answer\nDi,21:01,256\n,21:02,278\n,,689";
  const { stderr } = await report(rows, ...BY_9_05);
  assert.equal(stderr.match(/CHECK: .* Put the name in its row/g).length, 2);
  assert.doesNotMatch(stderr, /indent/);
  await assertMarked(["Name,Order", ",S 1", "Bob,N 2"], /line 2: /, [sample("position.json")]);
});
