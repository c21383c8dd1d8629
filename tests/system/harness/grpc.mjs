// Calls through @grpc/grpc-js, with bodies in the same JSON form as the Connect client's.
import { fromBinary, fromJson, toBinary, toJson } from "@bufbuild/protobuf";
import { AnySchema } from "@bufbuild/protobuf/wkt";
import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import grpc from "@grpc/grpc-js";
import { CallError } from "./client.mjs";
import { phraseChecks } from "./phrases.mjs";
import { methods } from "./schema.mjs";
import { until } from "./wait.mjs";

/** The values of one field of a packed message, for the messages that proto/ does not declare. */
export function fieldsOf(message, number) {
  const values = [];
  for (const reader = new BinaryReader(message); reader.pos < reader.len;) {
    const [field, type] = reader.tag();
    const value = type === WireType.Varint ? reader.uint32() : Buffer.from(reader.bytes());
    if (field === number) values.push(value);
  }
  return values;
}

/** A grpc-js status in the form of a Connect error. */
function errorOf({ code, details: message, metadata }) {
  const [status] = metadata.get("grpc-status-details-bin");
  const details = (status ? fieldsOf(status, 3) : []).map((packed) => {
    const { typeUrl, value } = fromBinary(AnySchema, packed);
    return { type: typeUrl.split("/")[1], value: Buffer.from(value).toString("base64") };
  });
  const name = code === grpc.status.CANCELLED ? "canceled" : grpc.status[code].toLowerCase();
  return { code: name, message, details };
}

/** The path and the two codecs. A name that begins with a slash is a path, and takes bytes. */
function describe(name) {
  if (name.startsWith("/")) return [name, (bytes) => Buffer.from(bytes), (bytes) => bytes];
  const { input, output } = methods.get(name);
  return [
    `/hap.v1.${name}`,
    (body) => Buffer.from(toBinary(input, fromJson(input, body))),
    (bytes) => toJson(output, fromBinary(output, bytes)),
  ];
}

function metadataOf(token, headers) {
  const metadata = new grpc.Metadata();
  if (token) metadata.set("authorization", `Bearer ${token}`);
  for (const [name, value] of Object.entries(headers)) metadata.set(name, value);
  return metadata;
}

export class GrpcClient {
  #client;
  #phrases;

  /** `ca` turns TLS on. The other options are the channel's. */
  constructor(port, { ca, ...options } = {}) {
    const credentials = ca ? grpc.credentials.createSsl(ca) : grpc.credentials.createInsecure();
    const own = { "grpc.use_local_subchannel_pool": 1, "grpc.enable_http_proxy": 0, ...options };
    this.#client = new grpc.Client(`127.0.0.1:${port}`, credentials, own);
    this.#phrases = phraseChecks.get(`http://127.0.0.1:${port}`);
  }

  #failure(status) {
    const error = errorOf(status);
    if (error.details.length) this.#phrases?.error(error);
    return error;
  }

  /** Options: `headers`, and those of a grpc-js call. */
  call(name, token, body = {}, { headers = {}, ...options } = {}) {
    return new Promise((resolve, reject) => {
      const metadata = metadataOf(token, headers);
      this.#client.makeUnaryRequest(...describe(name), body, metadata, options, (error, reply) =>
        error ? reject(new CallError(name, this.#failure(error))) : resolve(reply),
      );
    });
  }

  /** Opens a stream, and sends `bodies` on it. It stays open for `write` until `end`. */
  open(name, token, bodies = [], { headers = {}, ...options } = {}) {
    const metadata = metadataOf(token, headers);
    const call = this.#client.makeBidiStreamRequest(...describe(name), metadata, options);
    const stream = {
      messages: [],
      write: (body) => call.write(body),
      end: () => (call.end(), stream),
      close: () => call.cancel(),
      until: (what, probe) => until(what, () => probe(stream), { everyMs: 5 }),
    };
    call.on("data", (message) => {
      stream.messages.push(message);
      stream.view = message.view ?? stream.view;
    });
    stream.done = new Promise((resolve) => {
      call.on("error", () => {});
      call.on("status", (status) => resolve(status.code ? { error: this.#failure(status) } : {}));
    }).then((end) => (stream.ended = end));
    bodies.forEach(stream.write);
    return stream;
  }

  /** Like the Connect client's. */
  watch(token, body, options) {
    return this.open("MatchService/Watch", token, [body], options).end();
  }

  close() {
    this.#client.close();
  }
}
