// The SDK's generated decoders against the library's, on random messages. patches.test.mjs compares
// them on real ones.
import { ServerFrameSchema, WatchResponseSchema } from "@hap-hall/client";
import { ScalarType, fromBinary } from "@bufbuild/protobuf";
import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import assert from "node:assert/strict";
import { test } from "node:test";
import { decodeServerFrame, decodeWatchResponse } from "../../clients/js/dist/gen/decoders.js";
import { SEED, randomFor } from "../chaos/rig/random.mjs";

const MESSAGES = 300;
const DEPTH_MAX = 6;
const UNKNOWN_NUMBER = 1000;
const { Varint, Bit64, LengthDelimited } = WireType;

/** For each type: how it is written, and the values to draw from. */
const SCALARS = {
  bool: [Varint, [false, true]],
  uint32: [Varint, [0, 1, 127, 128, 2 ** 32 - 1]],
  int32: [Varint, [0, 1, -1, 2 ** 31 - 1, -(2 ** 31)]],
  sint32: [Varint, [0, 1, -1, 2 ** 31 - 1, -(2 ** 31)]],
  int64: [Varint, [0n, 1n, -1n, 2n ** 63n - 1n]],
  double: [Bit64, [0, -0, 0.5, -1e300, NaN]],
  string: [LengthDelimited, ["", "ann", "결! 합!", "🎲", "long ".repeat(40)]],
  bytes: [LengthDelimited, [new Uint8Array(0), Uint8Array.of(0, 255)]],
};

/** Fields come in any order and any number of times, lists packed or not, among unknown fields. */
function writeMessage(writer, type, random, unseen, depth = 0) {
  const count = depth < DEPTH_MAX ? random.between(0, Math.min(type.fields.length, 5) + 1) : 0;
  for (let i = 0; i < count; i++) {
    // Fields that no message has had yet come first, so that every one is reached.
    const field = type.fields.find((one) => unseen.has(one)) ?? random.pick(type.fields);
    unseen.delete(field);
    if (field.message) {
      writer.tag(field.number, LengthDelimited).fork();
      writeMessage(writer, field.message, random, unseen, depth + 1);
      writer.join();
      continue;
    }
    const name = ScalarType[field.scalar].toLowerCase();
    const [wireType, values] = SCALARS[name];
    const write = () => writer[name](random.pick(values));
    if (field.packed && random.chance(0.5)) {
      writer.tag(field.number, LengthDelimited).fork();
      for (let left = random.between(0, 3); left > 0; left--) write();
      writer.join();
      continue;
    }
    for (const number of [field.number, ...(random.chance(0.1) ? [UNKNOWN_NUMBER] : [])]) {
      writer.tag(number, wireType);
      write();
    }
  }
  return writer;
}

function fieldsUnder(root) {
  const fields = new Set(root.fields);
  for (const { message } of fields) for (const field of message?.fields ?? []) fields.add(field);
  return fields;
}

function outcomeOf(decode) {
  try {
    return decode();
  } catch (error) {
    return error.message;
  }
}

for (const [type, decode] of [
  [ServerFrameSchema, decodeServerFrame],
  [WatchResponseSchema, decodeWatchResponse],
]) {
  test(`a random ${type.name} is decoded as the library does it (seed ${SEED})`, () => {
    const random = randomFor(type.name);
    const unseen = fieldsUnder(type);
    for (let i = 0; i < MESSAGES || unseen.size > 0; i++) {
      const bytes = writeMessage(new BinaryWriter(), type, random, unseen).finish();
      assert.deepEqual(decode(bytes), fromBinary(type, bytes));
      const cut = bytes.slice(0, random.between(0, bytes.length));
      assert.deepEqual(
        outcomeOf(() => decode(cut)),
        outcomeOf(() => fromBinary(type, cut)),
      );
    }
  });
}
