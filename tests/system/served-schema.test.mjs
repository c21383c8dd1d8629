// What the gateway and the SDK's package say of the API, as stock tools read it.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { createFileRegistry, fromBinary, getOption } from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import { Validator } from "@seriousme/openapi-schema-validator";
import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import {
  HOST,
  ROOT,
  playGyul,
  run,
  scratch,
  shortGyul,
  startReceiver,
  startStack,
  until,
} from "./harness/index.mjs";
import { BUF, methods, registry } from "./harness/schema.mjs";

const PUBLIC = readdirSync(join(ROOT, "proto/hap/v1")).map((name) => `hap/v1/${name}`);
let stack, api, ajv;

before(async () => {
  // With no web client, as in a build that lacks it.
  stack = await startStack({ env: { HAP_WEB_DIR: scratch(), HAP_WEBHOOK_HOSTS: "127.0.0.1" } });
  api = await (await fetch(`${stack.url}/openapi.json`)).json();
  // The document leaves room for later fields. Today's answers must do without it.
  const components = structuredClone(api.components);
  for (const schema of Object.values(components.schemas))
    if (schema.properties) schema.additionalProperties = false;
  ajv = addFormats(new Ajv({ keywords: ["components"], inlineRefs: false }));
  ajv.addSchema({ components }, "api");
});
after(() => stack.stop());

const operation = (method) => api.paths[`/hap.v1.${method}`].post;

function faultsIn(value, { content }, type = "application/json") {
  const validate = ajv.getSchema(`api${content[type].schema.$ref}`);
  return validate(value) ? "" : ajv.errorsText(validate.errors);
}

async function succeed(command, args, options) {
  const { code, stdout, stderr } = await run(command, args, options);
  assert.equal(code, 0, stdout + stderr);
  return stdout;
}

test("the OpenAPI document is valid, and says who may call each method", async () => {
  const validator = new Validator();
  assert.deepEqual(await validator.validate(structuredClone(api)), { valid: true });
  assert.equal(validator.version, "3.1");
  validator.resolveRefs();

  assert.equal(Object.keys(api.paths).length, methods.size);
  const sender = registry.getEnum("hap.v1.Sender");
  for (const [name, method] of methods) {
    const { roles } = getOption(method, registry.getExtension("hap.v1.call"));
    const senders = new Set(roles.map((role) => sender.value[role].name));
    if (senders.has("SENDER_HOST")) senders.add("SENDER_API_KEY");
    const { "x-senders": listed, security = api.security, description } = operation(name);
    assert.deepEqual(new Set(listed), senders, name);
    assert.equal(security.length === 0, senders.has("SENDER_ANYBODY"), name);
    assert.match(description, /^[A-Z`].+\n\nSent by: [a-z]/, name);
  }
  assert.equal(api.components.schemas.Standing.properties.score.description, "Points.");
});

test("real requests, answers, errors and webhooks fit its schemas", async (t) => {
  const receiver = await startReceiver(t);
  const call = stack.call.bind(stack);
  const checked = new Set();
  t.mock.method(stack, "call", async (method, token, body = {}) => {
    const answer = await call(method, token, body);
    assert.equal(faultsIn(body, operation(method).requestBody), "", method);
    assert.equal(faultsIn(answer, operation(method).responses[200]), "", method);
    checked.add(method);
    return answer;
  });
  const gyul = await stack.create(shortGyul(["ann", "bob"], { webhook: { url: receiver.url } }));
  const stream = gyul.watch("ann");
  await playGyul(gyul, { bob: 2 });
  const hunt = await stack.create();
  await hunt.skipTo("round", 1);
  await hunt.orderAll();
  await hunt.reach("round", 2);
  await hunt.view("ann");
  await hunt.send(HOST, "HostService/AbortMatch");
  for (const match of [gyul, hunt])
    for (const read of ["Export", "ListEvents", "ListRounds"])
      await match.read(HOST, `MatchService/${read}`);
  await stack.call("AdminService/SearchMatches", stack.apiKey);
  assert.ok(checked.has("MatchService/Export"));

  await stream.done;
  const streamed = operation("MatchService/Watch").responses[200];
  assert.ok(stream.messages.length > 0);
  for (const message of stream.messages)
    assert.equal(faultsIn(message, streamed, "application/connect+json"), "");
  assert.match(faultsIn({ view: { seq: "1" } }, streamed, "application/connect+json"), /integer/);

  const refusal = await fetch(`${stack.url}/hap.v1.LobbyService/CreateMatch`, {
    method: "POST",
    headers: { authorization: `Bearer ${stack.apiKey}`, "content-type": "application/json" },
    body: '{"seats": [{"name": 7}]}',
  });
  assert.equal(faultsIn(await refusal.json(), api.components.responses.Error), "");

  await until("the last webhook", () => receiver.requests.at(-1).body.includes("match.finished"));
  const { requestBody, parameters } = api.webhooks.event.post;
  for (const { body, headers } of receiver.requests) {
    assert.equal(faultsIn(JSON.parse(body), requestBody), "");
    for (const { name, schema } of parameters) assert.ok(ajv.validate(schema, headers[name]), name);
  }
});

test("the descriptor set has the public files and their comments, and serves buf curl", async () => {
  const url = `${stack.url}/schema.binpb`;
  const answer = await fetch(url, { headers: { origin: "https://viewer.example" } });
  assert.equal(answer.headers.get("access-control-allow-origin"), "*");
  const set = fromBinary(FileDescriptorSetSchema, new Uint8Array(await answer.arrayBuffer()));
  const ours = set.file.map(({ name }) => name).filter((name) => !name.startsWith("google/"));
  assert.deepEqual(ours.sort(), PUBLIC);
  const { location } = createFileRegistry(set).getFile("hap/v1/view.proto").proto.sourceCodeInfo;
  assert.ok(location.some(({ leadingComments }) => leadingComments === " Points.\n"));

  const method = `${stack.url}/hap.v1.UserService/SignInGuest`;
  const printed = await succeed(BUF, ["curl", "--schema", url, "-d", '{"name":"Gus"}', method]);
  assert.equal(JSON.parse(printed).name, "Gus");
});

test("the SDK's package holds the .proto files, and protoc makes Java and C# of them", async () => {
  const cwd = scratch();
  const pack = ["pack", "--workspace", "clients/js", "--ignore-scripts", "--pack-destination", cwd];
  await succeed("npm", pack, { cwd: ROOT });
  await succeed("tar", ["xf", readdirSync(cwd)[0]], { cwd });
  for (const name of PUBLIC) {
    const text = readFileSync(join(cwd, "package/proto", name), "utf8");
    assert.equal(text, readFileSync(join(ROOT, "proto", name), "utf8"), name);
    assert.match(text, /^option go_package = "hap\/v1;hapv1";$/m, name);
    assert.match(text, /^option java_multiple_files = true;$/m, name);
  }
  await succeed("protoc", ["-Ipackage/proto", "--java_out=.", "--csharp_out=.", ...PUBLIC], {
    cwd,
  });
});
