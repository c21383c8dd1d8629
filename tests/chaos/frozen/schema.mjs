// A release's own schema, by which the fields that later releases add are left out of a comparison.
import { createFileRegistry, fromBinary } from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";

function project(value, message) {
  if (Array.isArray(value)) return value.map((item) => project(item, message));
  // Numbers, text and timestamps have no fields to leave out.
  if (!message || typeof value !== "object" || value === null) return value;
  const known = {};
  for (const { jsonName, message: inner } of message.fields) {
    if (jsonName in value) known[jsonName] = project(value[jsonName], inner);
  }
  return known;
}

export class Schema {
  #registry;

  constructor(descriptorSet) {
    this.#registry = createFileRegistry(fromBinary(FileDescriptorSetSchema, descriptorSet));
  }

  /** The descriptor of a public message, such as "Entry". */
  message(name) {
    return this.#registry.getMessage(`hap.v1.${name}`);
  }

  /** A message in JSON, with only the fields that this schema has, at every depth. */
  project(name, value) {
    return project(value, this.message(name));
  }

  /** The same for the reply of a method, such as "MatchService/GetView". */
  projectReply(method, reply) {
    const [service, name] = method.split("/");
    const { methods } = this.#registry.getService(`hap.v1.${service}`);
    return project(reply, methods.find((candidate) => candidate.name === name).output);
  }
}
