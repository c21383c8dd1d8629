// The .deb, installed by dpkg into a scratch root. Under fakeroot, so that it needs no privileges.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { Redis } from "../chaos/rig/redis.mjs";
import {
  ROOT,
  SERVICES,
  Stack,
  environment,
  freePort,
  run,
  scratch,
  servedScripts,
  until,
} from "./harness/index.mjs";

const UNITS = ["hall", ...SERVICES].map((name) => `hap-${name}.service`);
const SETTINGS = "/etc/hap-hall/settings.env";
const DATA = "/var/lib/hap-hall";
let deb;

async function succeed(command, ...args) {
  const env = { PATH: `${process.env.PATH}:/usr/sbin:/sbin` };
  const { code, stdout, stderr } = await run(command, args, { env });
  assert.equal(code, 0, stdout + stderr);
  return stdout;
}

before(async () => {
  const folder = scratch();
  await succeed("cpack", "--config", join(ROOT, "build/CPackConfig.cmake"), "-B", folder);
  deb = join(
    folder,
    readdirSync(folder).find((name) => name.endsWith(".deb")),
  );
});

/** A machine's files, with the package installed. */
class Machine {
  root = scratch();
  #owners = join(scratch(), "fakeroot");

  static async withPackage() {
    const machine = new Machine();
    for (const folder of ["/etc", "/var/lib/dpkg"])
      mkdirSync(machine.path(folder), { recursive: true });
    for (const file of ["/etc/passwd", "/etc/group", "/var/lib/dpkg/status"])
      writeFileSync(machine.path(file), "");
    writeFileSync(machine.#owners, "");
    await machine.dpkg("--install", deb);
    return machine;
  }

  path(inside) {
    return this.root + inside;
  }

  read(inside) {
    return readFileSync(this.path(inside), "utf8");
  }

  asRoot(...command) {
    return succeed("fakeroot", "-i", this.#owners, "-s", this.#owners, "--", ...command);
  }

  dpkg(...words) {
    const flags = [`--root=${this.root}`, `--log=${this.path("/dpkg.log")}`];
    return this.asRoot("dpkg", ...flags, "--force-script-chrootless,depends,unsafe-io", ...words);
  }

  /** Runs a unit's command with its environment, as systemd would, but on a free admin port. */
  async start(t, unit) {
    const text = this.read(`/usr/lib/systemd/system/${unit}`).replace(
      /(?<=[-= ])\/(?=usr|etc|var)/g,
      `${this.root}/`,
    );
    const values = (key) =>
      [...text.matchAll(new RegExp(`^${key}=-?(.*)`, "gm"))].map((found) => found[1]);
    const settings = values("EnvironmentFile")
      .filter(existsSync)
      .map((file) => readFileSync(file, "utf8"));
    const lines = [...values("Environment"), ...settings]
      .join("\n")
      .replaceAll("=/", `=${this.root}/`);
    const env = Object.fromEntries(
      [...lines.matchAll(/^(\w+)=(.*)/gm)].map((found) => found.slice(1)),
    );
    const [command, ...args] = values("ExecStart")[0].split(" ");
    const child = spawn(command, args, {
      env: environment({ ...env, HAP_ADMIN_PORT: await freePort(), HAP_LOG_LEVEL: "error" }),
      stdio: ["ignore", "ignore", "inherit"],
    });
    const closed = once(child, "close");
    const stop = async () => {
      child.kill("SIGTERM");
      assert.deepEqual(await closed, [0, null]);
    };
    t.after(stop);
    return stop;
  }

  /** Sets the gateway's port in the settings file, and gives a client for it. */
  async client(t) {
    const port = await freePort();
    appendFileSync(this.path(SETTINGS), `HAP_PORT=${port}\n`);
    const client = new Stack({ port, env: { HAP_API_KEY: this.read(`${DATA}/api-key`) } });
    t.after(() => client.close());
    return client;
  }
}

test("the package names what it needs", async () => {
  const fields = await succeed("dpkg-deb", "--field", deb, "Depends", "Recommends");
  for (const name of [
    "libzmq5",
    "libhiredis",
    "libuv1",
    "passwd",
    "redis-server",
    "librsvg2-bin",
  ]) {
    assert.ok(fields.includes(name), fields);
  }
});

test("systemd-analyze verify passes each unit, and has nothing to say", async () => {
  const machine = await Machine.withPackage();
  const folder = machine.path("/usr/lib/systemd/system");
  assert.deepEqual(readdirSync(folder).sort(), [...UNITS].sort());
  // Every service depends on this one of systemd's own units, which the scratch root lacks.
  writeFileSync(join(folder, "sysinit.target"), "[Unit]\nDefaultDependencies=no\n");
  const verify = () =>
    run("systemd-analyze", [
      "verify",
      `--root=${machine.root}`,
      "--recursive-errors=yes",
      ...UNITS.map((unit) => join(folder, unit)),
    ]);
  assert.deepEqual(await verify(), { code: 0, stdout: "", stderr: "" });

  await machine.asRoot("rm", machine.path("/usr/bin/hap-timer"));
  const broken = await verify();
  assert.notEqual(broken.code, 0);
  assert.match(broken.stderr, /hap-timer is not executable/);
});

test("each machine gets secrets of its own, which only the service's user can read", async () => {
  const [one, other] = [await Machine.withPackage(), await Machine.withPackage()];
  const [, uid, gid] = /^hap-hall:[^:]*:(\d+):(\d+):.*nologin$/m.exec(one.read("/etc/passwd"));
  assert.ok(uid > 0 && uid < 1000);
  const paths = [DATA, `${DATA}/secret`, `${DATA}/api-key`];
  assert.equal(
    await one.asRoot("stat", "--format=%a %u %g", ...paths.map((path) => one.path(path))),
    [700, 600, 600].map((mode) => `${mode} ${uid} ${gid}\n`).join(""),
  );
  const secrets = [one, other].flatMap((machine) =>
    paths.slice(1).map((path) => machine.read(path)),
  );
  assert.equal(new Set(secrets).size, 4);
  for (const secret of secrets) assert.match(secret, /^[0-9a-f]{64}$/);
  for (const unit of UNITS)
    assert.match(one.read(`/usr/lib/systemd/system/${unit}`), /^User=hap-hall$/m);
});

test("settings survive an upgrade, and matches and their links even a purge", async (t) => {
  const machine = await Machine.withPackage();
  let client = await machine.client(t);
  const stop = await machine.start(t, "hap-hall.service");
  await until("the server", () => client.isReady());
  assert.match(await servedScripts(client.url), /Hap Hunt/);
  assert.match(await (await fetch(`${client.url}/notices.txt`)).text(), /^preact \d/m);
  const match = await client.create();
  await match.skipTo("round", 1);
  await stop();

  const edited = machine.read(SETTINGS);
  await machine.dpkg("--install", deb);
  assert.equal(machine.read(SETTINGS), edited);
  await machine.dpkg("--remove", "hap-hall");
  assert.equal(machine.read(SETTINGS), edited);
  assert.match(await machine.dpkg("--purge", "hap-hall"), /matches and secret are kept.*rm -r/);
  assert.ok(!existsSync(machine.path(SETTINGS)));

  await machine.dpkg("--install", deb);
  match.client = client = await machine.client(t);
  await machine.start(t, "hap-hall.service");
  await until("the server", () => client.isReady());
  assert.equal((await match.view("ann")).round, 1);
});

test("the units of the five services play a match on a Redis of the operator's", async (t) => {
  const machine = await Machine.withPackage();
  const redis = await Redis.start();
  appendFileSync(machine.path(SETTINGS), `HAP_REDIS_URL=redis://127.0.0.1:${redis.port}\n`);
  const client = await machine.client(t);
  for (const name of SERVICES) await machine.start(t, `hap-${name}.service`);
  t.after(() => redis.stop());
  await until("the server", () => client.isReady());
  assert.equal((await (await client.create()).skipTo("finished")).standings.length, 2);
});
