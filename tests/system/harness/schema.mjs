// The public API as buf reads it from proto/, apart from anything that the server generates.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { createFileRegistry, fromBinary } from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import { ROOT } from "./programs.mjs";

export const BUF = join(ROOT, "node_modules/.bin/buf");

const built = execFileSync(BUF, ["build", "proto", "--as-file-descriptor-set", "-o", "-"], {
  cwd: ROOT,
});

export const registry = createFileRegistry(fromBinary(FileDescriptorSetSchema, built));

/** Every public method's descriptor, by a name such as "MatchService/Watch". */
export const methods = new Map(
  [...registry]
    .filter(({ kind, typeName }) => kind === "service" && typeName.startsWith("hap.v1."))
    .flatMap(({ name, methods }) => methods.map((method) => [`${name}/${method.name}`, method])),
);
