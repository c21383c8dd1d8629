// Stands in for `docker compose` where there is no engine: runs the compose file's own commands,
// users, environments, volumes and health checks in the real images, with buildah. Needs root.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ROOT, scratch, until } from "../harness/index.mjs";
import { services, targets } from "./compose_file.mjs";
import { NAME_SERVER, Network } from "./network.mjs";
import { finish, start } from "./process.mjs";

const BASE = "localhost/hap-test-base";
const AUTHORITIES = "/usr/local/share/ca-certificates";
const imageOf = (target) => `localhost/hap-test-${target}`;
const buildah = (...args) => execFileSync("buildah", args, { encoding: "utf8" }).trim();

/** Builds a base with mmdebstrap unless buildah still has it, and every image on that. */
export async function buildImages() {
  if (!buildah("images", "--format", "{{.Name}}").split("\n").includes(BASE)) {
    const archive = join(scratch(), "base.tar");
    await finish(start(["mmdebstrap", "--variant=minbase", "bookworm", archive]));
    const container = buildah("from", "scratch");
    buildah("add", "--quiet", container, archive, "/");
    // A package mirror may have a certificate that only this machine's own authorities vouch for.
    if (existsSync(AUTHORITIES)) buildah("copy", "--quiet", container, AUTHORITIES, AUTHORITIES);
    buildah("commit", "--quiet", "--rm", container, BASE);
  }
  for (const target of targets) {
    const flags = "--isolation chroot --pull-never --layers --format docker".split(" ");
    const what = ["--build-arg", `BASE=${BASE}`, "--target", target, "--tag", imageOf(target)];
    await finish(start(["buildah", "bud", ...flags, ...what, "-f", "deploy/Dockerfile", ROOT]));
  }
}

/** The first descendant that is not one of buildah's own processes. */
function mainProcess(pid) {
  if (!readFileSync(`/proc/${pid}/cmdline`, "utf8").startsWith("buildah")) return pid;
  const children = readdirSync(`/proc/${pid}/task`).flatMap(
    (task) => readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").match(/\d+/g) ?? [],
  );
  return children.map(Number).map(mainProcess).find(Boolean);
}

export class BuildahCompose {
  #folder = scratch();
  #network = new Network();
  #containers = [];
  #variables = {};

  /** Where the proxy's port is reached. */
  door(port) {
    return `${this.#find("proxy").host.address}:${port}`;
  }

  /** Takes the words after `docker compose`, for the few forms that the manual uses. */
  async command(line, input, variables = {}) {
    this.#variables = variables;
    const words = line.split(" ").filter((word) => !["-d", "--rm", "-T"].includes(word));
    const profile = words[0] === "--profile" ? words.splice(0, 2)[1] : undefined;
    const [verb, ...rest] = words;
    if (verb === "up") return this.#up(profile, line);
    if (verb === "down") return this.#down(rest.includes("-v"));
    if (verb === "exec") return finish(this.#start(this.#find(rest[0]), rest.slice(1), input));
    assert.equal(verb, "run");
    const [name, ...args] = rest.filter((word) => word !== "--no-deps");
    return this.#runOnce(name, args, input);
  }

  #find(name) {
    return this.#containers.find((container) => container.name === name);
  }

  async #create(name) {
    const service = services[name];
    const id = buildah("from", "--pull-never", "--dns", NAME_SERVER, imageOf(service.build.target));
    const root = buildah("mount", id);
    const mounts = [];
    for (const volume of service.volumes) {
      const [source, target] = volume.split(":");
      // As an engine does, a new volume starts as a copy of the image's folder.
      const path = join(this.#folder, source);
      if (!existsSync(path)) execFileSync("cp", ["-a", join(root, target), path]);
      mounts.push(join(this.#folder, volume));
    }
    const { config } = JSON.parse(buildah("inspect", id)).Docker;
    const host = await this.#network.join(name);
    const container = { name, service, id, root, mounts, config, host };
    this.#containers.push(container);
    return container;
  }

  #start({ service, id, mounts, host }, command, input) {
    const settings = Object.entries(service.environment ?? {})
      .map(([name, value]) => [name, value ?? this.#variables[name]])
      .filter(([, value]) => value);
    const flags = [
      ...["--isolation", "chroot", "--user", service.user, "--cap-drop", service.cap_drop.join()],
      ...mounts.flatMap((mount) => ["--volume", mount]),
      ...settings.flatMap((setting) => ["--env", setting.join("=")]),
    ];
    return start([...host.enter, "buildah", "run", ...flags, id, "--", ...command], { input });
  }

  async #runOnce(name, args, input) {
    const container = await this.#create(name);
    try {
      const command = [...(services[name].entrypoint ?? []), ...args];
      return await finish(this.#start(container, command, input));
    } finally {
      await this.#remove(container);
    }
  }

  async #remove(container) {
    const { name, main, config, root, id, host, service } = container;
    this.#containers = this.#containers.filter((other) => other !== container);
    try {
      if (main?.child.exitCode === null) {
        process.kill(mainProcess(main.child.pid), config.StopSignal || "SIGTERM");
      }
      if (main) await finish(main);
      // buildah cannot make the root read-only, so look for what the container's user wrote there.
      const written = execFileSync("find", [
        root,
        "-type",
        "f",
        "-uid",
        service.user.split(":")[0],
      ]);
      assert.equal(`${written}`, "", `${name} wrote outside its volumes`);
    } finally {
      host.leave();
      buildah("rm", id);
    }
  }

  async #startCopy(name) {
    const container = await this.#create(name);
    container.main = this.#start(container, services[name].command ?? container.config.Cmd);
  }

  async #waitUntilHealthy(container) {
    const [, ...check] = container.service.healthcheck.test;
    const isOver = () => container.main.child.exitCode !== null;
    const isHealthy = () => finish(this.#start(container, check));
    await until(`${container.name} to be healthy`, () => isOver() || isHealthy(), { everyMs: 250 });
    if (isOver()) assert.fail(`${container.name} ended: ${await finish(container.main)}`);
  }

  /** The file lists each service after those that it depends on. */
  async #up(profile, line) {
    for (const [name, service] of Object.entries(services)) {
      if (service.profiles && !service.profiles.includes(profile)) continue;
      for (const [other, { condition }] of Object.entries(service.depends_on ?? {})) {
        if (condition === "service_healthy") await this.#waitUntilHealthy(this.#find(other));
      }
      if (service.restart === "no") {
        await this.#runOnce(name, service.command);
        continue;
      }
      const wanted = Number(line.match(`--scale ${name}=(\\d+)`)?.[1] ?? 1);
      const running = this.#containers.filter((container) => container.name === name);
      for (const surplus of running.slice(wanted)) await this.#remove(surplus);
      for (let count = running.length; count < wanted; count++) await this.#startCopy(name);
    }
    for (const container of this.#containers) await this.#waitUntilHealthy(container);
  }

  async #down(withVolumes) {
    const failures = [];
    for (const container of [...this.#containers].reverse()) {
      await this.#remove(container).catch((failure) => failures.push(failure));
    }
    for (const name of withVolumes ? readdirSync(this.#folder) : []) {
      rmSync(join(this.#folder, name), { recursive: true });
    }
    if (failures.length) throw failures[0];
  }
}
