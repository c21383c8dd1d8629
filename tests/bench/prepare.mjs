// Checks that this machine can run a comparison, and installs what it needs from npm.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { BIN, ROOT } from "../system/harness/programs.mjs";
import { quit } from "./rig.mjs";

export const PEERS = join(ROOT, "tests/bench/peers");

/** A process needs a file for each of a match's six sockets, and the gateway keeps some spare. */
const filesFor = (matches) => matches * 6 + 1000;

/** Quits unless there is a build, a Redis, and room for the sockets of so many matches. */
export function checkMachine(matches) {
  if (!existsSync(join(BIN, "hap"))) {
    quit(
      `There is no build in ${BIN}. Run "cmake -B build && cmake --build build -j", ` +
        "or set HAP_BIN_DIR to the folder that holds hap.",
    );
  }
  const cache = join(BIN, "../CMakeCache.txt");
  const slow = /^(CMAKE_BUILD_TYPE:\w+=Debug|HAP_SANITIZE:BOOL=ON)$/m;
  if (existsSync(cache) && slow.test(readFileSync(cache, "utf8"))) {
    console.error(`Warning: ${BIN} is not a release build, so its figures mean little.`);
  }
  if (spawnSync("redis-server", ["--version"]).status !== 0) {
    quit('redis-server is not on the path. On Debian: "sudo apt-get install redis-server".');
  }
  const [, limit] = /^Max open files +\S+ +(\S+)/m.exec(readFileSync("/proc/self/limits", "utf8"));
  if (Number(limit) < filesFor(matches)) {
    quit(
      `${matches} matches need ${filesFor(matches)} open files, and the limit (ulimit -Hn) is ` +
        `${limit}. Raise it, for example in /etc/security/limits.conf.`,
    );
  }
}

function npm(cwd, command) {
  console.error(`Running "npm ${command}" in ${cwd}`);
  const args = [...command.split(" "), "--loglevel=error"];
  // Standard output is kept for the results.
  const { status, error } = spawnSync("npm", args, { cwd, stdio: ["ignore", 2, 2] });
  if (status !== 0) quit(`"npm ${command}" failed in ${cwd}. ${error?.message ?? ""}`);
}

const changedMs = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

export function installPeers() {
  const installedMs = changedMs(join(PEERS, "node_modules/.package-lock.json"));
  if (installedMs < changedMs(join(PEERS, "package-lock.json"))) {
    npm(PEERS, "ci --ignore-scripts --no-audit --no-fund");
  }
}

/** The SDK is built every time, so that a stale one is never measured. */
export function buildSdk() {
  // An install of the SDK's workspace alone lacks the tests' packages.
  if (!existsSync(join(ROOT, "node_modules/@grpc/grpc-js"))) npm(ROOT, "ci --no-audit --no-fund");
  npm(ROOT, "run build --silent --workspace clients/js");
}
