// Schedules and the host's say over deadlines, through the services and through `hap`.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { fails, ok, person } from "./cli-rig.mjs";
import { HOST, startStack } from "./harness/index.mjs";

const HOUR_MS = 3_600_000;
const SCHEDULE = { at: "21:00", zone: "America/New_York" };
const TABLE = { game: "hap-hunt", seed: "deadlines", seats: [{ name: "ann" }, { name: "bob" }] };

let stack;
before(async () => (stack = await startStack()));
after(() => stack.stop());

/** Such as "2027-01-04 21:00", by Node's own zone data. */
const shownIn = (timeZone, time) =>
  new Date(time).toLocaleString("sv", { timeZone, dateStyle: "short", timeStyle: "short" });
const daysAhead = (days) => shownIn("UTC", Date.now() + days * 24 * HOUR_MS).slice(0, 10);

test("every service keeps the schedule, and the export verifies without zone data", async () => {
  const match = await stack.create({ ...TABLE, schedule: SCHEDULE, houseRules: { rounds: 2 } });
  for (let view = await match.view(); view.phase !== "finished"; view = await match.view()) {
    const { events } = await match.read("ann", "MatchService/ListEvents");
    const opening = events.findLast(({ kind }) => kind === "phase");
    assert.equal(opening.deadline, view.deadline);
    assert.match(shownIn(SCHEDULE.zone, view.deadline), / 21:00$/);
    const hours = (Date.parse(view.deadline) - Date.parse(opening.at)) / HOUR_MS;
    assert.ok(hours >= 11 && hours < 36, `${view.phase} lasts ${hours} hours`);
    await match.close();
  }
  const input = JSON.stringify(await match.read(HOST, "MatchService/Export"));
  assert.match(await ok(["replay", "-"], { input, env: { TZDIR: "/nonexistent" } }), /Verified/);
});

test("a stream gets the changed rules, and a rematch has them too", async () => {
  const schedule = { ...SCHEDULE, skipDays: ["sunday"] };
  const first = { ...schedule, firstDay: daysAhead(9) };
  const match = await stack.create({ ...TABLE, schedule: first, extensions: 0 });
  const stream = match.watch("ann", { settingsOnce: true });
  await stream.until("the first view", ({ view }) => view);
  await match.send(HOST, "HostService/SetClockRules", { earlyClose: false });
  await stream.until("the new rule", ({ view }) => view.settings?.noEarlyClose);
  stream.close();

  await match.send(HOST, "HostService/AbortMatch");
  const { matchId, token } = await match.read("ann", "DirectoryService/Rematch");
  const { settings } = (await match.read(token, "MatchService/GetView", { matchId })).view;
  assert.deepEqual(
    [settings.pace, settings.schedule, settings.noEarlyClose, settings.extensions],
    ["correspondence", schedule, true, undefined],
  );
});

test("a host types and reads times in her own zone", async () => {
  const match = await stack.create({ ...TABLE, pace: "correspondence" });
  const hostIn = (TZ) => person(match.token(HOST), { TZ, HAP_URL: stack.url });
  const host = hostIn("Asia/Seoul");
  const day = daysAhead(3);
  assert.match(await host("deadline", day, "9pm"), new RegExp(`at \\w+ ${day} 21:00 KST`));
  assert.equal((await match.view()).deadline, `${day}T12:00:00Z`);
  assert.match(await hostIn("Asia/Kolkata")("view"), new RegExp(`${day} 17:30 IST`));

  await host("deadline", "friday", "08:15");
  const friday = (await match.view()).deadline;
  assert.match(friday, /T23:15:00Z/);
  assert.equal(new Date(friday).getUTCDay(), 4);
  await host.fails(2, /two days/, "deadline", "3/1", "21:00");
  await host.fails(2, /is no time/, "deadline", "soon");

  await host("schedule", "9", "pm", "skip", "Sundays", day);
  await host("schedule", "skip", "sat");
  assert.match(await host("early-close", "off"), /runs to its deadline/);
  await host("extensions", "3");
  const { settings, deadline } = await match.view();
  assert.deepEqual(
    [settings.schedule, settings.noEarlyClose, settings.extensions, deadline],
    [{ at: "21:00", zone: "Asia/Seoul", skipDays: ["sunday", day, "saturday"] }, true, 3, friday],
  );
  await host("schedule", "off");
  assert.equal((await match.view()).settings.schedule, undefined);
});

test("hap create takes the clock from flags or from the file, and says it back", async () => {
  const day = daysAhead(5);
  const check = ["create", "--check", "-"];
  const withFile = (more) => ({
    input: JSON.stringify({ game: "Hap Hunt", seats: ["Ann", "Bob"], ...more }),
    env: { TZ: "Asia/Seoul" },
  });
  const flags = ["--at", "9pm", "--first-day", day, "--no-early-close", "--extensions", "0"];
  const said = await ok([...check, ...flags], withFile());
  assert.match(said, new RegExp(`fall at 21:00, Asia/Seoul time, from ${day}`));
  assert.match(said, new RegExp(`first is at \\w+ ${day} 21:00 KST`));
  assert.match(said, /runs to its deadline[^]*gets no extension/);
  assert.doesNotMatch(said, /closes early/);
  const typed = { schedule: { at: "9 PM", firstDay: day }, earlyClose: "no", extensions: "none" };
  assert.equal(await ok(check, withFile(typed)), said);

  const gyul = await ok([...check, "--no-early-close"], withFile({ game: "Gyul! Hap!" }));
  assert.match(gyul, /a round runs its full time/);
  assert.doesNotMatch(gyul, /(closes|ends) early/);

  assert.match(await ok([...check, "--preset", "trading"], withFile()), /round lasts 5 minutes/);
  const mistyped = withFile({ schedule: { at: "21:00", zone: "Europe/Berln" } });
  await fails(2, /schedule\.zone.*did you mean Europe\/Berlin/, check, mistyped);
});
