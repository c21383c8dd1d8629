// Writes docs/api.md from the comments in hap/v1. With --check it only fails if that is out of date.
// Either way it fails on a service, method, field or value that has no comment.
import { createFileRegistry, fromBinary, getOption, ScalarType } from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

const PROTO = fileURLToPath(new URL(".", import.meta.url));
const PAGE = new URL("../docs/api.md", import.meta.url);
const BUF = createRequire(import.meta.url).resolve("@bufbuild/buf/bin/buf");

// The field numbers in descriptor.proto by which a comment's place is given.
const IN_FILE = { message: 4, enum: 5, service: 6 };
const MEMBERS = 2;
const ONEOFS = 8;

const INTRODUCTION = `# API reference

<!-- Generated from proto/hap/v1 by \`npm run proto:docs\`. Edit the comments there. -->

Every call is \`POST /hap.v1.SERVICE/METHOD\` in the [Connect protocol](https://connectrpc.com/docs/protocol),
as JSON or binary protobuf, with \`Authorization: Bearer TOKEN\`. Fields have their JSON names here. JSON leaves
out zeros, empty text and empty lists, and gives a time as \`2026-01-31T12:00:00Z\` and bytes as base64. A
failure is \`{"code", "message", "details"}\`, with a [Refusal](#refusal) in the details, and changes nothing.`;

function commentAt(file, path) {
  const location = file.proto.sourceCodeInfo.location.find((at) => `${at.path}` === `${path}`);
  return location.leadingComments.trim().replace(/\s*\n\s*/g, " ");
}

function pathOf(declaration) {
  const { file, kind } = declaration;
  return [IN_FILE[kind], file[`${kind}s`].indexOf(declaration)];
}

function describe(declaration) {
  return commentAt(declaration.file, pathOf(declaration));
}

/** A member of a oneof may rest on the oneof's comment. */
function describeMember(parent, member, index) {
  const at = (...rest) => commentAt(parent.file, [...pathOf(parent), ...rest]);
  const shared =
    member.oneof && `One \`${member.oneof.name}\`. ${at(ONEOFS, member.proto.oneofIndex)}`;
  const text = at(MEMBERS, index) || shared;
  if (!text) throw new Error(`${parent.typeName}.${member.name} has no comment`);
  return text;
}

const link = (name, anchor = name) => `[${name}](#${anchor.toLowerCase()})`;

function typeOf(field, anchors) {
  const named = field.message ?? field.enum;
  const scalar = named ? named.name.toLowerCase() : ScalarType[field.scalar].toLowerCase();
  const single = anchors.has(named) ? link(named.name, anchors.get(named)) : scalar;
  return field.fieldKind === "list" ? `list of ${single}` : single;
}

function table(head, rows) {
  const line = (cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(head), `|${"---|".repeat(head.length)}`, ...rows.map(line)].join("\n");
}

function fieldTable(title, message, anchors) {
  if (message.fields.length === 0) return `${title}: none.`;
  const rows = message.fields.map((field, index) => [
    `\`${field.jsonName}\``,
    typeOf(field, anchors),
    describeMember(message, field, index),
  ]);
  return table([title, "Type", "Meaning"], rows);
}

/** What the method's options say, with a link to the meaning of each value. */
function describeCall(method, registry) {
  const option = registry.getExtension("hap.v1.call");
  const call = getOption(method, option);
  const said = (label, name, numbers) => {
    const type = option.message.field[name].enum;
    const words = numbers.filter(Boolean).map((number) => type.value[number].localName);
    const list = words.join(", ").toLowerCase().replaceAll("_", " ");
    return list && `${link(label, type.name)}: ${list}.`;
  };
  return [
    said("Sent by", "roles", call.roles),
    said("Cost", "cost", [call.cost]),
    said("In exports", "visibility", [call.visibility]),
  ]
    .filter(Boolean)
    .join(" ");
}

function serviceSection(service, anchors, registry) {
  if (!describe(service)) throw new Error(`${service.typeName} has no comment`);
  return [
    `## ${service.name}`,
    describe(service),
    ...service.methods.flatMap((method, index) => [
      `### ${method.name}`,
      describeMember(service, method, index),
      describeCall(method, registry),
      fieldTable("Request", method.input, anchors),
      fieldTable(
        method.methodKind === "unary" ? "Response" : "Each message",
        method.output,
        anchors,
      ),
    ]),
  ];
}

function typeSection(type, anchors) {
  const valueRow = (value, index) => [`\`${value.name}\``, describeMember(type, value, index)];
  const members =
    type.kind === "enum"
      ? table(["Value", "Meaning"], type.values.map(valueRow))
      : fieldTable("Fields", type, anchors);
  return [`### ${type.name}`, describe(type), members].filter(Boolean);
}

function render() {
  const image = execFileSync(BUF, ["build", PROTO, "--as-file-descriptor-set", "-o", "-"]);
  const registry = createFileRegistry(fromBinary(FileDescriptorSetSchema, image));
  const files = [...registry.files].filter((file) => file.proto.package === "hap.v1");
  const byName = (a, b) => a.name.localeCompare(b.name, "en");
  const services = files.flatMap((file) => file.services).sort(byName);

  const anchors = new Map();
  for (const method of services.flatMap((service) => service.methods)) {
    anchors.set(method.input, method.name).set(method.output, method.name);
  }
  const declared = files.flatMap((file) => [...file.messages, ...file.enums]);
  const types = declared.filter((type) => !anchors.has(type)).sort(byName);
  for (const type of types) anchors.set(type, type.name);

  const contents = services.map(({ name, methods }) => [
    link(name),
    methods.map((method) => link(method.name)).join(", "),
  ]);
  const blocks = [
    INTRODUCTION,
    table(["Service", "Methods"], contents),
    ...services.flatMap((service) => serviceSection(service, anchors, registry)),
    "## Types",
    ...types.flatMap((type) => typeSection(type, anchors)),
  ];
  return `${blocks.join("\n\n")}\n`;
}

if (!process.argv.includes("--check")) {
  writeFileSync(PAGE, render());
} else if (readFileSync(PAGE, "utf8") !== render()) {
  console.error("docs/api.md is out of date: run `npm run proto:docs`");
  process.exitCode = 1;
}
