// gRPC's standard services, reflection and health, and how a gateway that stops lets go of a channel.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { createFileRegistry, fromBinary } from "@bufbuild/protobuf";
import { FileDescriptorProtoSchema } from "@bufbuild/protobuf/wkt";
import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import { GrpcClient, fieldsOf } from "./harness/grpc.mjs";
import { Http2, NO_ERROR } from "./harness/http2.mjs";
import { HOST, many, refused, run, startStack, until } from "./harness/index.mjs";
import { BUF, methods } from "./harness/schema.mjs";

const CHECK = "/grpc.health.v1.Health/Check";
const WATCH = "/grpc.health.v1.Health/Watch";
const [SERVING, NOT_SERVING, SERVICE_UNKNOWN] = [1, 2, 3];
const [BY_FILE, BY_SYMBOL, BY_EXTENSION, EXTENSIONS_OF_TYPE, LIST_SERVICES] = [3, 4, 5, 6, 7];
const [FILES, NUMBERS, SERVICES, ERROR] = [4, 5, 6, 7];
const ALL_SERVICES = [...new Set([...methods.values()].map(({ parent }) => parent.typeName))]
  .concat("grpc.health.v1.Health")
  .sort();

const reflectionPath = (version) =>
  `/grpc.reflection.${version}.ServerReflection/ServerReflectionInfo`;
const writer = (field, value) =>
  new BinaryWriter().tag(field, WireType.LengthDelimited).bytes(Buffer.from(value));
const message = (field, value) => writer(field, value).finish();
const statusOf = (reply) => fieldsOf(reply, 1)[0];
const fileOf = (packed) => fromBinary(FileDescriptorProtoSchema, packed);
const from = (address) => ({ headers: { "x-forwarded-for": address } });

let stack, grpc;

before(async () => {
  // However slowly the tests run, no keepalive repeats a health status or ends a reflection stream.
  stack = await startStack({ env: { HAP_TRUSTED_PROXIES: "1", HAP_KEEPALIVE_SECONDS: "3600" } });
  grpc = new GrpcClient(stack.port);
});

after(async () => {
  grpc.close();
  await stack.stop();
});

/** A reflection stream, whose `ask` gives the field `wanted` of the answer to one request. */
function reflect(version = "v1") {
  const stream = grpc.open(reflectionPath(version));
  stream.ask = async (field, value, wanted) => {
    const count = stream.messages.length;
    stream.write(message(field, value));
    const reply = await stream.until("an answer", ({ messages }) => messages[count]);
    assert.deepEqual(fieldsOf(reply, 2), [Buffer.from(message(field, value))]);
    return fieldsOf(reply, wanted)[0];
  };
  return stream;
}

for (const version of ["v1", "v1alpha"]) {
  test(`reflection ${version} describes every method, and sends each import once`, async () => {
    const stream = reflect(version);
    const listed = fieldsOf(await stream.ask(LIST_SERVICES, "", SERVICES), 1);
    const names = listed.map((service) => String(fieldsOf(service, 1)[0]));
    assert.deepEqual(names.sort(), ALL_SERVICES);
    const files = new Map();
    for (const name of names) {
      const [own, ...imports] = fieldsOf(await stream.ask(BY_SYMBOL, name, FILES), 1).map(fileOf);
      assert.ok(imports.every((file) => !files.has(file.name)));
      for (const file of [own, ...imports]) files.set(file.name, file);
    }
    const withImports = (file) => [
      ...file.dependency.flatMap((name) => withImports(files.get(name))),
      file,
    ];
    const file = [...new Set([...files.values()].flatMap(withImports))];
    const known = createFileRegistry({ $typeName: "google.protobuf.FileDescriptorSet", file });
    for (const { parent, localName, input } of methods.values()) {
      const described = known.getService(parent.typeName).method[localName].input;
      assert.deepEqual(Object.keys(described.field), Object.keys(input.field));
    }
    assert.deepEqual(await stream.end().done, {});
  });
}

test("reflection finds files, inner names and extensions, and nothing internal", async () => {
  const stream = reflect();
  const nameOf = async (field, value) => {
    const files = await stream.ask(field, value, FILES);
    return files && fileOf(fieldsOf(files, 1)[0]).name;
  };
  assert.equal(await nameOf(BY_FILE, "hap/v1/user.proto"), "hap/v1/user.proto");
  assert.equal(await nameOf(BY_SYMBOL, "hap.v1.MatchService.Watch"), "hap/v1/match.proto");
  assert.equal(await nameOf(BY_SYMBOL, "hap.v1.Refusal.key"), "hap/v1/phrase.proto");
  assert.match(await nameOf(BY_SYMBOL, "grpc.health.v1.HealthCheckResponse.SERVING"), /health/);
  const options = "google.protobuf.MethodOptions";
  const [number] = fieldsOf(await stream.ask(EXTENSIONS_OF_TYPE, options, NUMBERS), 2);
  const extension = (n) => writer(1, options).tag(2, WireType.Varint).uint32(n).finish();
  assert.equal(await nameOf(BY_EXTENSION, extension(number)), "hap/v1/options.proto");
  for (const missing of [
    [BY_EXTENSION, extension(1)],
    [BY_SYMBOL, "hap.internal.v1.Caller"],
    [BY_SYMBOL, "hap.v1.MatchService.Wat"],
    [BY_FILE, ""],
  ]) {
    assert.deepEqual(fieldsOf(await stream.ask(...missing, ERROR), 1), [5]);
  }
  stream.write(message(1, "only a host"));
  assert.equal((await stream.done).error.code, "invalid_argument");
});

test("buf curl calls by reflection", async () => {
  const curl = async (path) => {
    const flags = ["--protocol", "grpc", "--http2-prior-knowledge", "-d", "{}"];
    const header = ["-H", `Authorization: Bearer ${stack.apiKey}`];
    const { stdout, stderr } = await run(BUF, ["curl", ...flags, ...header, stack.url + path]);
    return stdout + stderr;
  };
  assert.match(await curl("/hap.v1.UserService/WhoAmI"), /"role": "ROLE_PLATFORM"/);
  assert.match(await curl(CHECK), /"status": "SERVING"/);
});

const GRPCURL = process.env.GRPCURL ?? "grpcurl";
const lacksGrpcurl = async () => (await run("sh", ["-c", 'command -v "$0"', GRPCURL])).code !== 0;
const skip =
  (process.env.HAP_LONG !== "1" || (await lacksGrpcurl())) && "needs HAP_LONG=1 and grpcurl";

test("grpcurl lists, describes, calls and streams by reflection", { skip }, async () => {
  const grpcurl = async (flags, ...words) => {
    const all = ["-plaintext", ...flags, `127.0.0.1:${stack.port}`, ...words];
    const { stdout, stderr } = await run(GRPCURL, all);
    return stdout + stderr;
  };
  const match = await stack.create();
  await match.send(HOST, "HostService/AbortMatch");
  const body = ["-d", JSON.stringify({ matchId: match.id })];
  const asAnn = ["-H", `authorization: Bearer ${match.token("ann")}`, ...body];
  assert.deepEqual((await grpcurl([], "list")).trim().split("\n"), ALL_SERVICES);
  assert.match(
    await grpcurl([], "describe"),
    /rpc Watch \( .hap.v1.WatchRequest \) returns \( stream/,
  );
  assert.match(await grpcurl(asAnn, "hap.v1.MatchService/GetView"), /"name": "ann"/);
  assert.match(await grpcurl(asAnn, "hap.v1.MatchService/Watch"), /"phase": "aborted"/);
  assert.match(
    await grpcurl(body, "hap.v1.MatchService/GetView"),
    /Unauthenticated[^]*token.missing/,
  );
  assert.match(await grpcurl([], CHECK.slice(1)), /"SERVING"/);
});

test("reflection and health are limited for each address", async () => {
  const large = grpc.open(reflectionPath("v1"), undefined, [message(BY_SYMBOL, "x".repeat(1024))]);
  assert.match((await large.done).error.message, /1024 bytes/);

  // In one stream, 2,000 answers would pass the limit on waiting output first.
  const asked = many(100, () => message(BY_FILE, "hap/v1/view.proto"));
  let error;
  for (let streams = 0; streams < 20 && !error; streams++) {
    const flood = grpc.open(reflectionPath("v1"), undefined, asked, from("192.0.2.1")).end();
    ({ error } = await flood.done);
  }
  assert.match(error.message, /one address may make 1000 a second/);
  assert.equal(statusOf(await grpc.call(CHECK, undefined, [], from("192.0.2.1"))), SERVING);

  const watch = (address) => grpc.open(WATCH, undefined, [[]], from(address)).end();
  const watches = [...many(256, () => watch("192.0.2.2")), watch("192.0.2.3")];
  await until("every status", () => watches.every(({ messages }) => messages.length));
  assert.match((await watch("192.0.2.2").done).error.message, /256 streams/);
  for (const open of watches) open.close();
  await until("room", () =>
    grpc
      .call(WATCH, undefined, [], { ...from("192.0.2.2"), deadline: Date.now() + 50 })
      .catch(({ code }) => code === "deadline_exceeded"),
  );
});

test("health follows /readyz, for the server and for each service", async () => {
  const check = async (name) => statusOf(await grpc.call(CHECK, undefined, message(1, name)));
  const watch = (name) => grpc.open(WATCH, undefined, [message(1, name)]).end();
  const [whole, unknown] = [watch(""), watch("hap.v1.None")];
  assert.deepEqual([await check(""), await check("hap.v1.MatchService")], [SERVING, SERVING]);
  await refused(check("hap.v1.None"), "not_found", /hap.v1.None/);
  // While `hap up` is frozen, it cannot start another timer.
  stack.signal("SIGSTOP");
  process.kill(stack.pid("timer"), "SIGTERM");
  await whole.until("a change", ({ messages }) => messages.length === 2);
  assert.deepEqual([await check(""), await stack.isReady()], [NOT_SERVING, false]);
  stack.signal("SIGCONT");
  await whole.until("another", ({ messages }) => messages.length === 3);
  assert.deepEqual(whole.messages.map(statusOf), [SERVING, NOT_SERVING, SERVING]);
  assert.deepEqual([unknown.messages.map(statusOf), unknown.ended], [[SERVICE_UNKNOWN], undefined]);
  for (const open of [whole, unknown]) open.close();
});

test("a gateway that stops sends GOAWAY, ends its streams and answers the calls under way", async () => {
  const match = await stack.create();
  const idle = await Http2.open(stack.port);
  const health = grpc.open(WATCH, undefined, [[]]).end();
  const streams = [health, reflect(), grpc.watch(match.token("ann"), { matchId: match.id })];
  await streams[2].until("a view", ({ view }) => view);
  const [gateway, lobby] = [stack.pid("gateway"), stack.pid("lobby")];
  process.kill(lobby, "SIGSTOP");
  const underWay = grpc.call("HostService/AbortMatch", stack.apiKey, { matchId: match.id });
  // Requests on one channel are taken in order, so the gateway has the command once this is answered.
  await grpc.call(CHECK, undefined, []);
  process.kill(gateway, "SIGTERM");
  for (const { done } of streams) assert.match((await done).error.message, /gateway is stopping/);
  await idle.untilEnded();
  assert.equal(idle.goAwayCode, NO_ERROR);
  assert.equal(statusOf(health.messages.at(-1)), NOT_SERVING);
  process.kill(lobby, "SIGCONT");
  assert.ok((await underWay).seq);
  await until("the next gateway", () => grpc.call("UserService/WhoAmI", stack.apiKey));
  assert.doesNotMatch(stack.output, /work unfinished/);
});
