// docker-compose.yml as Compose reads it when no variable is set.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { ROOT } from "../harness/index.mjs";

const text = readFileSync(join(ROOT, "docker-compose.yml"), "utf8");

export const { services } = parse(text.replace(/\$\{\w+:-([^}]*)\}/g, "$1"), { merge: true });

/** The Dockerfile's stages that the services are built from. */
export const targets = [...new Set(Object.values(services).map(({ build }) => build.target))];
