// Binary requests that a newer or an unusual client may send. tests/unit/canonical_test.c compares
// the reading itself with a stock parser's.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import { HOST, redis, startStack } from "./harness/index.mjs";
import { methods, registry } from "./harness/schema.mjs";
import { Socket } from "./harness/socket.mjs";

const CREATE = "LobbyService/CreateMatch";
const CHAT = "TableService/SendChat";
const LATER = "a field of a later release";
let stack;

before(async () => (stack = await startStack()));
after(() => stack.stop());

const join = (...parts) => Buffer.concat(parts);
const encode = (type, fields) => toBinary(type, create(type, fields));
const request = (method, fields) => encode(methods.get(method).input, fields);
const field = (number, bytes) =>
  new BinaryWriter().tag(number, WireType.LengthDelimited).bytes(bytes).finish();

/** An unknown field, an unknown group, and field 1 with a wire type that it has nowhere. */
const UNKNOWN = new BinaryWriter()
  .tag(900, WireType.LengthDelimited)
  .string(LATER)
  .tag(901, WireType.StartGroup)
  .tag(1, WireType.LengthDelimited)
  .string(LATER)
  .tag(901, WireType.EndGroup)
  .tag(1, WireType.Bit32)
  .fixed32(7)
  .finish();

async function call(method, token, body) {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/proto" };
  const answer = await fetch(`${stack.url}/hap.v1.${method}`, { method: "POST", headers, body });
  if (!answer.ok) return answer.json();
  return fromBinary(methods.get(method).output, new Uint8Array(await answer.arrayBuffer()));
}

async function chatIn(match) {
  const { events } = await match.read(HOST, "MatchService/ListEvents");
  return events.filter(({ kind }) => kind === "chat").map(({ params }) => params.text);
}

test("unknown fields are not stored, parts merge, and the plain request is a resend", async () => {
  const { seats: seatsField } = methods.get(CREATE).input.field;
  const seats = [{ name: "ann" }, { name: "bob" }];
  const common = { requestId: "merged", game: "gyul-hap" };
  const created = await call(
    CREATE,
    stack.apiKey,
    join(
      request(CREATE, { ...common, title: "first", gyulRules: { rounds: 2 } }),
      UNKNOWN,
      ...seats.map((seat) =>
        field(seatsField.number, join(encode(seatsField.message, seat), UNKNOWN)),
      ),
      request(CREATE, { title: "the last title", gyulRules: { skipTest: true } }),
    ),
  );
  const { matchId } = created;
  const gyulRules = { rounds: 2, skipTest: true };
  const { view } = await stack.call("MatchService/GetView", stack.apiKey, { matchId });
  assert.deepEqual([view.settings.title, view.settings.gyulRules], ["the last title", gyulRules]);

  const plain = request(CREATE, { ...common, title: "the last title", gyulRules, seats });
  assert.deepEqual(await call(CREATE, stack.apiKey, plain), created);

  const [log] = await redis(stack, "keys", `*:log:${matchId}`);
  const stored = (await redis(stack, "lrange", log, 0, -1)).join();
  assert.ok(stored.includes("the last title") && !stored.includes(LATER));
});

test("the last match id and the last request id count, for the gateway and the service", async () => {
  const [own, other] = [await stack.create(), await stack.create()];
  const say = (first, last) =>
    call(CHAT, own.token("ann"), join(request(CHAT, first), request(CHAT, last)));
  const refusal = await say({ matchId: own.id, text: "out" }, { matchId: other.id });
  assert.equal(refusal.code, "permission_denied");
  for (const requestId of ["one", "two"])
    await say({ matchId: other.id, requestId, text: "in" }, { matchId: own.id, requestId: "last" });
  assert.deepEqual([await chatIn(own), await chatIn(other)], [["in"], []]);
});

test("a WebSocket's frames and calls may hold unknown fields too", async (t) => {
  const match = await stack.create();
  const [frameType, callType, answerType] = ["ClientFrame", "SocketCall", "ServerFrame"].map(
    (name) => registry.getMessage(`hap.v1.${name}`),
  );
  const socket = await Socket.open(stack.url, { decode: (data) => fromBinary(answerType, data) });
  t.after(() => socket.close());
  const body = join(UNKNOWN, request(CHAT, { matchId: match.id, text: "hello" }));
  const chat = join(encode(callType, { id: 1, method: `hap.v1.${CHAT}`, body }), UNKNOWN);
  socket.ws.send(
    join(
      encode(frameType, { token: "replaced" }),
      field(frameType.field.calls.number, chat),
      encode(frameType, { token: match.token("ann") }),
      UNKNOWN,
    ),
  );
  assert.equal((await socket.reply(1)).error, undefined);
  assert.deepEqual(await chatIn(match), ["hello"]);
});
