// `hap up`, and the shell that the five services share.
import assert from "node:assert/strict";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { Redis } from "../chaos/rig/redis.mjs";
import {
  BIN,
  HOST,
  SERVICES,
  Stack,
  hap,
  run,
  scratch,
  startStack,
  until,
} from "./harness/index.mjs";

const SECRET = "a secret that is long enough";
const kept = (stack, name) => readFileSync(join(stack.dir, name), "utf8").trim();
const pidFiles = (stack) => readdirSync(join(stack.dir, "pids")).sort();
const pids = (stack) => pidFiles(stack).map((name) => kept(stack, `pids/${name}`));

/** A process that has died but that nobody has reaped counts as gone. */
function isRunning(pid) {
  try {
    return !/^State:\s+Z/m.test(readFileSync(`/proc/${pid}/status`, "utf8"));
  } catch {
    return false;
  }
}

test("a first start makes private secrets, and the next resumes the match", async (t) => {
  const dir = join(scratch(), "new", "data");
  const stack = await startStack({ dir, env: { HAP_API_KEY: "", HAP_LOG_LEVEL: "debug" } });
  t.after(() => stack.stop());
  await until("the link", () => stack.output.includes(`ready at ${stack.url}\n`));
  for (const name of ["secret", "api-key"]) {
    assert.equal(statSync(join(dir, name)).mode & 0o777, 0o600);
  }
  assert.equal(kept(stack, "url"), stack.url);
  const key = kept(stack, "api-key");
  Object.defineProperty(stack, "apiKey", { value: key });
  const match = await stack.create();
  const before = await match.skipTo("placement");

  const started = pids(stack);
  await stack.stop();
  assert.deepEqual(started.filter(isRunning), []);
  assert.deepEqual(pidFiles(stack), []);
  assert.doesNotMatch(stack.output, /"level":"error"|ended with code|ended: |still open/);

  await stack.start();
  assert.equal(kept(stack, "api-key"), key);
  assert.deepEqual((await match.view()).board, before.board);
  assert.equal((await match.view("ann")).you.name, "ann");

  const lines = stack.output
    .split("\n")
    .filter((line) => line.startsWith("{") && line.endsWith("}"));
  const about = lines.map((line) => JSON.parse(line)).filter((line) => line.matchId === match.id);
  assert.ok(about.some(({ service, requestId }) => service === "lobby" && requestId));
  for (const secret of [key, kept(stack, "secret"), match.created.hostToken, match.token("ann")]) {
    assert.ok(!stack.output.includes(secret));
  }
});

test("whatever dies is started again, and everything dies with hap up", async (t) => {
  // A path with a space, too long for a Unix socket: Redis goes on loopback instead.
  const dir = join(scratch(), `my 결 ${"x".repeat(110)}`);
  const stack = await startStack({ dir, replicas: 2 });
  t.after(() => stack.stop());
  assert.match(kept(stack, "redis-url"), /^redis:\/\/:\w+@127\.0\.0\.1:\d+$/);
  const expected = SERVICES.flatMap((name) => [`${name}-1.pid`, `${name}-2.pid`]);
  assert.deepEqual(pidFiles(stack), [...expected, "redis-1.pid"].sort());

  const match = await stack.create();
  for (const name of ["redis", ...SERVICES]) await stack.kill(name);
  for (const name of SERVICES) await stack.kill(name, 2);
  await match.skipTo("placement");

  const second = await hap(["up", "--data", dir, "--port", "0"]);
  assert.equal(second.code, 1);
  assert.match(second.stderr, /another `hap up` is using/);
  const samePort = await hap(["up", "--data", scratch(), "--port", `${stack.port}`]);
  assert.equal(samePort.code, 1);
  assert.match(samePort.stderr, /port \d+ is already in use/);

  const children = pids(stack);
  await stack.stop("SIGKILL");
  await until("the children to die", () => !children.some(isRunning));
  await stack.start();
  assert.equal((await match.view()).phase, "placement");
});

test("--port 0 takes a free port, and HAP_REDIS_URL stands in for the private Redis", async (t) => {
  const owner = await startStack();
  const env = { HAP_REDIS_URL: kept(owner, "redis-url"), HAP_SECRET: kept(owner, "secret") };
  const guest = new Stack({ port: 0, env: { ...env, HAP_RPC_ENCRYPTION: "on" } });
  t.after(() => guest.stop().finally(() => owner.stop()));
  Object.defineProperty(guest, "url", { get: () => guest.output.match(/ready at (\S+)\n/)[1] });
  await guest.start();
  assert.ok(!existsSync(join(guest.dir, "pids/redis-1.pid")));
  const { created } = await owner.create();
  const { matchId, hostToken } = created;
  assert.ok((await guest.retry("MatchService/GetView", hostToken, { matchId })).view.phase);
});

test("several of them on one Redis take each other's tokens, with no secret given", async (t) => {
  const redis = await Redis.start();
  const env = { HAP_REDIS_URL: `redis://127.0.0.1:${redis.port}` };
  const stacks = await Promise.all([startStack({ env }), startStack({ env })]);
  t.after(() => Promise.all(stacks.map((stack) => stack.stop())).finally(() => redis.kill()));
  const { matchId, hostToken } = (await stacks[0].create()).created;
  const { view } = await stacks[1].retry("MatchService/GetView", hostToken, { matchId });
  assert.equal(view.phase, "pregame");

  const dir = scratch();
  writeFileSync(join(dir, "secret"), SECRET);
  const other = await hap(["up", "--data", dir, "--port", "0"], { env });
  assert.equal(other.code, 1);
  assert.match(other.stderr, /has used this Redis with another secret[^]*another HAP_SECRET/);
  assert.equal(kept({ dir }, "secret"), SECRET);
});

test("a start that cannot work ends, and says why", async (t) => {
  const file = join(scratch(), "file");
  writeFileSync(file, "");
  const damaged = scratch();
  mkdirSync(join(damaged, "redis"));
  writeFileSync(join(damaged, "redis/appendonly.aof"), "this is no log\n");
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  t.after(() => listener.close());

  for (const [flags, env, code, reason] of [
    [["--port", "http"], {}, 2, /--port/],
    [["--replicas", "0"], {}, 2, /--replicas/],
    [["--prot", "1"], {}, 2, /--prot/],
    [[], { HAP_GUESTS: "maybe" }, 2, /HAP_GUESTS.*on or off/],
    [[], { HAP_PROT: "1" }, 2, /did you mean HAP_PORT/],
    [[], { HAP_REDIS_URL: "http://:hunter2@127.0.0.1" }, 2, /HAP_REDIS_URL/],
    [["--port", `${listener.address().port}`], {}, 1, /already in use/],
    [["--data", file], {}, 1, /cannot keep data in .*Not a directory/],
    [["--data", damaged], {}, 1, /Bad file format[^]*Redis could not start/],
    [[], { PATH: scratch() }, 1, /cannot run redis-server/],
  ]) {
    const usual = { "--data": scratch(), "--port": "0" };
    const others = Object.entries(usual).filter(([name]) => name !== flags[0]);
    const result = await hap(["up", ...others.flat(), ...flags], { env });
    assert.equal(result.code, code, result.stderr);
    assert.match(result.stderr, reason);
    assert.doesNotMatch(result.stderr, /hunter2|Sanitizer/);
  }
});

test("each service explains its settings, and names a bad one in a JSON line", async () => {
  for (const name of SERVICES) {
    const program = join(BIN, `hap-${name}`);
    assert.match((await run(program, ["--version"])).stdout, /^hap-\w+ \d+\.\d+\.\d+\n$/);
    const { stdout } = await run(program, ["--help"]);
    assert.match(stdout, /HAP_SECRET or HAP_SECRET_FILE/);
    assert.equal(/^ {2}HAP_PORT/m.test(stdout), name === "gateway");
    for (const [env, reason] of [
      [{}, /HAP_SECRET: not set/],
      [{ HAP_SECRET: SECRET, HAP_REDIS_URL: "nowhere" }, /HAP_REDIS_URL/],
    ]) {
      const { code, stderr } = await run(program, [], { env });
      assert.equal(code, 2);
      const { level, service, message } = JSON.parse(stderr);
      assert.deepEqual([level, service], ["error", name]);
      assert.match(message, reason);
    }
  }
});

test("a commit that a crash cut short never comes back, however often Redis starts", async (t) => {
  const stack = await startStack();
  t.after(() => stack.stop());
  const match = await stack.create({ seed: "torn", pace: "correspondence" });
  await match.send(HOST, "HostService/AbortMatch", { reason: "cut short" });
  await stack.stop();
  const folder = join(stack.dir, "redis/appendonlydir");
  const file = join(
    folder,
    readdirSync(folder).find((name) => name.endsWith("incr.aof")),
  );
  const bytes = readFileSync(file);
  truncateSync(file, bytes.indexOf("EXEC\r\n", bytes.indexOf("cut short")) + 2);

  await stack.start();
  assert.match(stack.output, /stopped in the middle of a write/);
  await match.send("ann", "TableService/SendChat", { text: "whole" });
  await stack.stop();
  await stack.start();
  const { events } = await match.read("bob", "MatchService/ListEvents", {});
  assert.equal(events.at(-1).text, "whole");
  assert.equal((await match.view()).phase, "pregame");
});
