// Puts the public .proto files into the package, for those who generate a client of their own.
import { cpSync, rmSync } from "node:fs";

const copy = new URL("proto/hap/v1", import.meta.url);
rmSync(copy, { recursive: true, force: true });
cpSync(new URL("../../proto/hap/v1", import.meta.url), copy, { recursive: true });
