// The formats in which the last release and this checkout store logs.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../system/harness/index.mjs";

export const RELEASED_COMMIT = "6c2ec46b3430b8b48a0617476fa16f44d32ddb54";
export const RELEASED_FORMAT = 1;

const header = readFileSync(join(ROOT, "common/base/format.h"), "utf8");
export const FORMAT = Number(header.match(/\bRECORD_FORMAT = (\d+)/)[1]);
