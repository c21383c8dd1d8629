/** Turns a request into bytes, or names the field that cannot be sent. */
import { ScalarType, create, toBinary } from "@bufbuild/protobuf";
import type { DescField, DescMessage } from "@bufbuild/protobuf";
import { HapError } from "./error.js";
import { RefusalSchema } from "./gen/hap/v1/phrase_pb.js";
import { createRenderer } from "./render.js";

type Fields = Record<string, unknown>;

interface Fault {
  /** Such as `seats[2].name`. */
  path: string;
  field: DescField;
  value: unknown;
}

const RANGES: Partial<Record<ScalarType, { min: number; max: number }>> = {
  [ScalarType.UINT32]: { min: 0, max: 2 ** 32 - 1 },
  [ScalarType.INT32]: { min: -(2 ** 31), max: 2 ** 31 - 1 },
};

const bytesOf = (type: DescMessage, fields: Fields) => toBinary(type, create(type, fields));

function fits({ parent, oneof, localName }: DescField, value: unknown): boolean {
  try {
    bytesOf(
      parent,
      oneof ? { [oneof.localName]: { case: localName, value } } : { [localName]: value },
    );
    return true;
  } catch {
    return false;
  }
}

function valueOf({ oneof, localName }: DescField, fields: Fields): unknown {
  if (!oneof) return fields[localName];
  const chosen = fields[oneof.localName] as { case?: string; value?: unknown } | undefined;
  return chosen?.case === localName ? chosen.value : undefined;
}

/** The encoder's own error has no path, so each field is tried alone until one fails. */
function findFault(type: DescMessage, fields: Fields, prefix = ""): Fault | undefined {
  for (const field of type.fields) {
    let value = valueOf(field, fields);
    if (value === undefined || fits(field, value)) continue;
    let path = prefix + field.jsonName;
    if (field.fieldKind === "list" && Array.isArray(value)) {
      const index = value.findIndex((item) => !fits(field, [item]));
      path += `[${index}]`;
      value = value[index];
    }
    const inner = field.message && findFault(field.message, Object(value), `${path}.`);
    return inner ?? { path, field, value };
  }
}

function errorOf({ path, field, value }: Fault, cause: unknown): HapError {
  const range = typeof value === "number" && field.scalar && RANGES[field.scalar];
  const phrase = range ? { key: "number.out-of-range", params: { field: path, ...range } } : {};
  const message = range ? createRenderer()(phrase) : `${path}: the value is of the wrong type`;
  const refusal = create(RefusalSchema, { ...phrase, field: path });
  return new HapError("invalid_argument", message, { cause, refusal });
}

/** Throws `invalid_argument`, as the server would if the value could reach it. */
export function encode(type: DescMessage, request: Fields): Uint8Array {
  try {
    return bytesOf(type, request);
  } catch (cause) {
    const fault = findFault(type, request);
    if (fault) throw errorOf(fault, cause);
    throw new HapError("invalid_argument", `The request is not a ${type.name}.`, { cause });
  }
}
