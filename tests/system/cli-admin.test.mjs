// The actions of `hap admin` that go through the gateway, and the commands that lead to them.
import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fails, ok, person } from "./cli-rig.mjs";
import { BIN, HOST, JWT_SECRET, ROOT, jwt, many, refused, run, scratch } from "./harness/index.mjs";
import { startReceiver, startStack, until } from "./harness/index.mjs";
import { methods } from "./harness/schema.mjs";

let stack, options;
before(async () => {
  stack = await startStack({ env: { HAP_JWT_SECRET: JWT_SECRET, HAP_WEBHOOK_HOSTS: "127.0.0.1" } });
  // Nothing here leads to Redis, and HAP_MATCH must narrow no list.
  const env = { HAP_URL: stack.url, HAP_API_KEY: stack.apiKey, HAP_MATCH: "haaaaaaaaaaaaaaa" };
  options = { env, cwd: scratch() };
});
after(() => stack.stop());

const admin = (...words) => ok(["admin", ...words], options);
const adminFails = (code, reason, ...words) => fails(code, reason, ["admin", ...words], options);
const linesOf = (text) => text.split("\n").filter(Boolean);
const listed = async (...words) => linesOf(await admin(...words, "--json")).map(JSON.parse);
const idsListed = async (...words) => (await listed(...words)).map(({ matchId }) => matchId);
const abort = (match) => match.send(HOST, "HostService/AbortMatch");

/** Waits until the log's lines about moderation in a match, or in none, are these. */
const assertLogged = (matchId, acts) =>
  until("the log of moderation", () => {
    const logged = linesOf(stack.output)
      .filter((line) => line.includes('"moderation: '))
      .map((line) => JSON.parse(line))
      .filter((line) => line.matchId === matchId && line.level === "info")
      .map(({ message }) => message.replace("moderation: an API key ", ""));
    // Each service writes its own lines, so their order is not certain.
    assert.deepEqual(logged.sort(), acts.toSorted());
    return true;
  });

test("a settings file carries labels and chat, and search finds its match", async () => {
  const file = join(ROOT, "docs/examples/hunt-platform.json");
  const said = await ok(["create", file], options);
  assert.match(said, /no private messages[^]*label cup=winter[^]*label table=3/);
  assert.equal(said.match(/players do not see/g).length, 2);
  const [, id] = /Match (\w+) is made/.exec(said);
  await stack.create({ game: "gyul-hap", metadata: [{ key: "cup", value: "a=b" }] });

  assert.match(
    await admin("search", "cup=winter", "table=3"),
    new RegExp(`^MATCH .*\n${id} +hap-hunt .*Z +cup=winter table=3 +Ann, Bob\n$`),
  );
  const narrow = ["--game", "Hap Hunt", "--user", "17", "--from", "1h", "--before", "2999-01-01"];
  assert.deepEqual(await idsListed("search", ...narrow), [id]);
  assert.equal((await listed("search", "cup=a=b")).length, 1);
  for (const none of [["--before", "1h"], ["--state", "finished"], ["--reported"], ["cup="]]) {
    assert.equal(await admin("search", ...none), "No stored match fits.\n");
  }
  const byFolder = await ok(["admin", "--data", stack.dir, "search", "--token", stack.apiKey]);
  assert.match(byFolder, new RegExp(id));
});

test("labels and chat are read as people write them", async () => {
  const args = ["create", "--check", "--json", "-"];
  const input = (rest) => ({ input: `{"game": "hunt", "seats": ["Ann", "Bob"], ${rest}}` });
  const read = async (rest) => JSON.parse(await ok(args, input(rest)));
  const one = [{ key: "cup", value: "7" }];
  for (const form of ['{"cup": 7}', '{"Key": "cup", "Value": "7"}', JSON.stringify(one)]) {
    assert.deepEqual((await read(`"metadata": ${form}`)).metadata, one);
  }
  assert.deepEqual((await read('"metadata": {"key": "k"}')).metadata, [{ key: "key", value: "k" }]);
  assert.equal((await read('"chat": no')).chat, "off");
  assert.equal((await read('"chat": true')).chat, "on");
  await fails(2, /metadata\[0\].value: .* in quotes/, args, input('"metadata": {"v": 1.10}'));
});

test("search goes through pages, and says when it stops early", async () => {
  const metadata = [{ key: "size", value: "large" }];
  await Promise.all(many(105, () => stack.create({ metadata })));
  assert.equal(new Set(await idsListed("search", "size=large", "--limit", "0")).size, 105);
  const { stdout, stderr } = await run(join(BIN, "hap"), ["admin", "search", "--json"], options);
  assert.deepEqual([linesOf(stdout).length, /--limit 0/.test(stderr)], [50, true]);
});

test("the manual's script archives each ended match once", async () => {
  const [, script] = /```sh\n(#!\/bin\/sh\n[^]*?)```/.exec(
    readFileSync(join(ROOT, "docs/search.md"), "utf8"),
  );
  const cwd = scratch();
  const env = { ...options.env, PATH: `${BIN}:${process.env.PATH}` };
  const archive = async () => {
    const { code, stderr } = await run("sh", ["-c", script], { cwd, env });
    assert.equal(code, 0, stderr);
    return readdirSync(join(cwd, "archive")).sort();
  };
  assert.deepEqual(await archive(), []);
  const ids = [];
  for (const round of [1, 2]) {
    const match = await stack.create();
    await abort(match);
    ids.push(match.id);
    await until("the ending", async () => (await listed("ended")).length === round);
    assert.deepEqual(await archive(), ids.map((id) => `${id}.json`).sort());
  }
  const results = linesOf(readFileSync(join(cwd, "results.jsonl"), "utf8")).map(JSON.parse);
  assert.deepEqual(
    results.map(({ matchId }) => matchId),
    ids,
  );
  await ok(["replay", join(cwd, "archive", `${ids[0]}.json`)]);
  assert.match(await admin("ended"), new RegExp(`ENDED.*\n${ids[0]} +hap-hunt +aborted`));
});

test("a cursor file moves only past what has been written out", async () => {
  const file = join(scratch(), "cursor");
  const full = `"$0" admin ended --json --cursor-file "$1" > /dev/full`;
  const { code, stderr } = await run("sh", ["-c", full, join(BIN, "hap"), file], options);
  assert.deepEqual([code, existsSync(file)], [1, false], stderr);
  await adminFails(1, /could not be saved in .*No such/, "ended", "--cursor-file", `${file}/x`);
  writeFileSync(file, "nonsense\n");
  await adminFails(2, /cursor: cursor must be/, "ended", "--cursor-file", file);
});

test("a player reports a message, and a moderator deals with it", async () => {
  const match = await stack.create({ seats: ["ann", { name: "Bob B", userId: "23" }] });
  const ann = person(match.token("ann"), { HAP_URL: stack.url });
  const say = (text) => match.send("Bob B", "TableService/SendChat", { text });
  await say("first\nReason:  none");
  await say("second");
  const numbers = linesOf(await ann("messages")).map((line) => line.trim().split(" ")[0]);
  assert.equal(numbers.length, 2);
  await ann.fails(2, /"99" is not the number of a message/, "report-message", "99");
  assert.match(await ann("report-message", numbers[0], "rude,", "twice"), /^Reported/);
  await ann("report-message", numbers[1]);

  await until("the index", async () => (await listed("reports")).length === 2);
  const [first] = await listed("reports");
  assert.deepEqual([first.matchId, first.reportId, first.reason], [match.id, 1, "rude, twice"]);
  assert.match(await admin("reports"), /1 +open .* ann +Bob B \(user 23\) +rude, twice\n/);
  const read = await admin("report", match.id, "1");
  assert.match(
    read,
    new RegExp(`\n> .* message ${first.messageId} .*\n +\\| first Reason:  none\n`),
  );
  assert.match(read, /\| second\n\nWhat you can do next:/);
  assert.match(read, new RegExp(`\nMessage: ${first.messageId}\n`));

  await admin("delete-message", match.id, first.messageId);
  assert.doesNotMatch(await admin("report", match.id, "1"), /first/);
  assert.match(await ann("messages"), /<Bob B> \(deleted\)\n *\d+ +<Bob B> second\n$/);
  await admin("close-report", match.id, "2");
  assert.equal(await admin("reports"), "No report is open.\n");
  assert.deepEqual(
    (await listed("reports", match.id)).map(({ closed }) => closed),
    [true, true],
  );

  await admin("silence", match.id, "Bob", "B");
  await refused(say("third"), "permission_denied");
  await admin("unsilence", match.id, "Bob B");
  await say("third");
  await admin("silence", match.id, "--host");
  await refused(match.send(HOST, "TableService/SendChat", { text: "Hi." }), "permission_denied");

  await adminFails(1, /report/, "close-report", match.id, "9");
  await assertLogged(match.id, [
    ...Array(2).fill("read the messages around report 1"),
    `deleted message ${first.messageId}`,
    "closed report 2",
    "silenced a player",
    "lifted the silence of a player",
    "silenced the host",
  ]);
});

test("a user and a guest are banned for a time, listed and let back", async () => {
  const queue = (token) =>
    stack.command("DirectoryService/QuickMatch", token, { game: "hap-hunt" });
  const guest = await stack.retry("UserService/SignInGuest", undefined, { name: "Gus" });
  assert.match(await admin("ban", "mallory", "7d"), /^mallory is banned for 7 days, until 2.*Z/);
  await admin("ban", "--player-id", guest.playerId, "2", "hours");
  const bans = await listed("bans");
  const hoursLeft = ({ until: end }) => Math.round((Date.parse(end) - Date.now()) / 3600_000);
  assert.deepEqual(bans.map(hoursLeft), [2, 7 * 24]);
  assert.match(await admin("bans"), new RegExp(`Z +${guest.playerId} +-\n.*Z +\\w+ +mallory\n$`));
  const tokens = [guest.token, jwt("mallory")];
  for (const token of tokens) await refused(queue(token), "permission_denied");
  assert.equal(await admin("unban", "mallory"), "mallory is no longer banned.\n");
  assert.match(await admin("unban", "mallory"), /^mallory was not banned/);
  await admin("unban", "--player-id", guest.playerId);
  assert.equal(await admin("bans"), "Nobody is banned.\n");
  for (const token of tokens) assert.ok((await queue(token)).token);
  const mallory = bans[1].playerId;
  await assertLogged(undefined, [
    `banned player ${mallory} for 604800 seconds`,
    `banned player ${guest.playerId} for 7200 seconds`,
    `unbanned player ${mallory}`,
    `unbanned player ${mallory}, who was not banned`,
    `unbanned player ${guest.playerId}`,
  ]);
});

test("a report's commands can be pasted, whatever the names, after the author has left", async () => {
  const userId = "--it's $(echo x) `y`";
  const seats = [{ name: "김민준" }, { name: "o'neil" }, {}, {}];
  const match = await stack.create({ seats, listed: true });
  const sit = async () => (await match.send(jwt(userId, "Bob"), "LobbyService/JoinMatch")).token;
  const say = (who) => match.send(who, "TableService/SendChat", { text: "Rude." });
  const bob = await sit();
  for (const [author, reporter] of [
    [bob, "김민준"],
    ["김민준", "o'neil"],
    ["o'neil", "김민준"],
  ]) {
    await say(author);
    const { events } = await match.read(reporter, "MatchService/ListEvents");
    await match.send(reporter, "TableService/ReportMessage", {
      messageId: events.at(-1).messageId,
    });
  }
  await match.send(bob, "LobbyService/LeaveMatch");

  const table = linesOf(await admin("reports", match.id));
  const wide = table.map((line) => line.replace(/[가-힣]/g, "xx"));
  assert.equal(new Set(wide.map((line) => line.search(/(REASON|-)$/))).size, 1, table.join("\n"));

  assert.match(await admin("unsilence", match.id, "Bob"), /was not silenced.*nothing has changed/);
  assert.match(await admin("silence", match.id, "Bob"), /^Bob is silenced/);
  await refused(say(await sit()), "permission_denied");

  // From this shell, only the flags lead to the server.
  const shell = { env: { HAP_API_KEY: stack.apiKey }, cwd: scratch() };
  async function paste(number, ...flags) {
    const report = await ok(["admin", "report", match.id, number, ...flags], shell);
    const [, commands] = report.split("do next:\n");
    const script = `hap() { "$0" "$@"; }\n${commands}`;
    const { code, stdout, stderr } = await run("sh", ["-ec", script, join(BIN, "hap")], shell);
    assert.equal(code, 0, stderr);
    return stdout;
  }
  assert.match(
    await paste("1", "--url", stack.url),
    /deleted.*\n.*already silenced.*\n.*banned.*\nReport 1 is closed/,
  );
  assert.match(await admin("unban", "--", userId), /no longer banned/);
  assert.match(
    await paste("3", "--data", stack.dir),
    /deleted.*\no'neil is silenced.*\nReport 3 is closed/,
  );
  await admin("close-report", match.id, "2");
});

test("a ban counts the user's matches, and warns of an id that has none", async () => {
  await stack.create({ seats: ["ann", { name: "Rob", userId: "u-Rob" }] });
  const ban = (...words) => run(join(BIN, "hap"), ["admin", "ban", ...words, "1d"], options);
  const { playerId } = JSON.parse((await ban("--json", "u-Rob")).stdout);
  for (const right of [["u-Rob"], ["--player-id", playerId]]) {
    const { stdout, stderr } = await ban(...right);
    assert.match(stdout, /and has 1 stored match\.\n$/);
    assert.equal(stderr, "");
  }
  for (const wrong of ["Rob", playerId]) {
    const { code, stdout, stderr } = await ban(wrong);
    assert.equal(code, 0);
    assert.match(stdout, /and has 0 stored matches/);
    assert.match(stderr, /^Warning: no stored match.*not their name.*--player-id/);
  }
});

test("failed deliveries are listed, and sent again", async (t) => {
  const receiver = await startReceiver(t);
  receiver.answer = (_, response) => response.writeHead(410).end();
  const match = await stack.create({ webhook: { url: receiver.url } });
  await until("a failure", async () => (await listed("deliveries", match.id)).length > 0);
  assert.match(await admin("deliveries"), new RegExp(`\n${match.id} +match +match.started .*410`));
  const doctor = () => ok(["admin", "doctor", "--data", stack.dir]);
  assert.match(
    await doctor(),
    new RegExp(`Warning: Webhooks.*${match.id}.*\n.*hap admin deliveries`),
  );
  receiver.answer = (_, response) => response.end();
  const triesBefore = receiver.requests.length;
  assert.match(await admin("redeliver", match.id), /^\d failed webhooks? will be sent again/);
  await until("the delivery", async () => (await listed("deliveries")).length === 0);
  await until("the receiver", () => receiver.requests.length > triesBefore);
  assert.doesNotMatch(await doctor(), /Webhooks/);
  const logLine = new RegExp(`${match.id}.*an API key had failed webhooks sent again`);
  await until("the log's line", () => logLine.test(stack.output));
});

test("a moderator's key is found, and does all but send webhooks again", async () => {
  const file = join(scratch(), "key");
  writeFileSync(file, `${stack.moderatorKey}\n`);
  const as = (env) => ({ env: { HAP_URL: stack.url, ...env }, cwd: options.cwd });
  for (const env of [{ HAP_MODERATOR_KEY: stack.moderatorKey }, { HAP_MODERATOR_KEY_FILE: file }]) {
    for (const action of ["search", "ended", "reports", "deliveries"]) {
      await ok(["admin", action], as(env));
    }
    await fails(1, /API key/, ["admin", "redeliver"], as(env));
  }
  await ok(["admin", "redeliver"], as({ ...options.env, HAP_MODERATOR_KEY: stack.moderatorKey }));

  const match = await stack.create();
  await abort(match);
  const moderator = as({ HAP_MODERATOR_KEY_FILE: file });
  const saved = join(scratch(), "match.json");
  for (const words of [["export", saved], ["view"], ["watch"], ["call", "MatchService/GetView"]]) {
    await ok([...words, "--match", match.id], moderator);
  }
  await ok(["replay", saved]);
  // A command that it may not give still finds the API key of `hap up`.
  const data = scratch();
  writeFileSync(join(data, "api-key"), stack.apiKey);
  await ok(["say", "--match", match.id, "--data", data, "Bye."], moderator);
});

test("hap call knows every service in proto/", async () => {
  const { stderr } = await run(join(BIN, "hap"), ["call", "None/None"], options);
  const services = new Set([...methods.keys()].map((name) => name.split("/")[0]));
  assert.deepEqual(new Set(stderr.match(/\w+Service/g)), services);
});

test("the help tells the two kinds of action apart, and mistakes are named", async () => {
  assert.match(await admin("--help"), /no access to\nRedis[^]* ban USER[^]*need access[^]* backup/);
  assert.match(await admin("search", "--help"), /--state STATE/);
  await fails(2, /takes an API key or a moderator's key/, ["admin", "bans"], { cwd: scratch() });
  await adminFails(2, /takes an API key/, "bans", "--token", jwt("ann"));
  await adminFails(1, /key|token/, "bans", "--token", "not-the-key");
  await adminFails(2, /There is no flag --state/, "bans", "--state", "open");
  await adminFails(2, /There is no flag --url/, "copies", "--url", stack.url);
  await adminFails(2, /"cup" is no label/, "search", "cup");
  await adminFails(2, /state must be open, running/, "search", "--state", "over");
  await adminFails(2, /--from takes a day/, "search", "--from", "2026");
  await adminFails(2, /a unit, as in 7d/, "ban", "ann", "7");
  for (const length of ["forever", "3651d"]) {
    await adminFails(2, /ten years.*3650d/, "ban", "ann", length);
  }
  await adminFails(2, /An argument is empty/, "redeliver", "");
  await adminFails(2, /one of a player's name, --user and --host/, "silence", "haaaaaaaaaaaaaaa");
  await adminFails(1, /no match|no such match/i, "reports", "haaaaaaaaaaaaaaa");
});
