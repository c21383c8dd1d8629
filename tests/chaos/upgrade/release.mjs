// Builds the last release from git, in a folder that is kept between runs.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { ROOT, run } from "../../system/harness/index.mjs";
import { Schema } from "../frozen/schema.mjs";
import { RELEASED_COMMIT } from "../rig/formats.mjs";

const FOLDER = join(ROOT, `build-${RELEASED_COMMIT.slice(0, 7)}`);
const BUILD_LIMIT_MS = 30 * 60_000;

// The sources get their final name once they are whole, so an interrupted run does no harm.
const BUILD = `
  if [ ! -d source ]; then
    git -C .. archive --prefix=unpacking/ --output="$PWD/source.tar" ${RELEASED_COMMIT}
    tar -xf source.tar
    rm source.tar
    mv unpacking source
  fi
  cmake -S source -B build
  cmake --build build -j ${cpus().length}`;

/** Returns the release's `bin` folder and its `schema`. */
export async function buildRelease() {
  const found = await run("git", ["cat-file", "-e", `${RELEASED_COMMIT}^{commit}`], { cwd: ROOT });
  assert.ok(
    found.code === 0,
    `The release is commit ${RELEASED_COMMIT}, which this checkout does not have. ` +
      "In a shallow clone, run `git fetch --unshallow`.",
  );
  mkdirSync(FOLDER, { recursive: true });
  // Test files run side by side, and only one of them may build.
  const options = { cwd: FOLDER, limitMs: BUILD_LIMIT_MS };
  const { code, stderr } = await run("flock", ["lock", "sh", "-ec", BUILD], options);
  assert.equal(code, 0, `The release does not build in ${FOLDER}:\n${stderr.slice(-3000)}`);

  const descriptorSet = execFileSync(
    join(ROOT, "node_modules/.bin/buf"),
    ["build", "proto", "--as-file-descriptor-set", "-o", "-"],
    { cwd: join(FOLDER, "source") },
  );
  return { bin: join(FOLDER, "build/bin"), schema: new Schema(descriptorSet) };
}
