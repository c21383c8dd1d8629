// Players whose calls a platform's backend makes for them, over one channel of stock @grpc/grpc-js.
import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import grpc from "@grpc/grpc-js";
import { HuntService, MatchService, newRequestId } from "@hap-hall/client";

/** The SDK gives each try of a call as long. */
const TIMEOUT_MS = 10_000;

/** The path and the two codecs that grpc-js takes. */
const describe = ({ parent, name, input, output }) => [
  `/${parent.typeName}/${name}`,
  (request) => Buffer.from(toBinary(input, create(input, request))),
  (bytes) => fromBinary(output, bytes),
];
const SUBMIT_ORDER = describe(HuntService.method.submitOrder);
const WATCH = describe(MatchService.method.watch);

/** Applies a patch to the two fields of a view that the benchmark's players read. */
function patched({ round, you }, { changed, cleared }) {
  const sent = changed?.you?.legalMoves ?? [];
  const isReplaced = sent.length > 0 || cleared.includes("you.legalMoves");
  return { round: changed?.round || round, you: isReplaced ? { legalMoves: sent } : you };
}

/** A link as in peers/hap-hall.mjs. If `watchLink` is given, the watches take that one. */
export function grpcLink({ port }, watchLink) {
  const client = new grpc.Client(`127.0.0.1:${port}`, grpc.credentials.createInsecure(), {
    "grpc.enable_http_proxy": 0,
  });

  function watch(metadata, matchId, onView) {
    const request = { matchId, settingsOnce: true, patches: true };
    const stream = client.makeServerStreamRequest(...WATCH, request, metadata);
    let view;
    stream.on("data", (response) => {
      view = response.patch ? patched(view, response.patch) : (response.view ?? view);
      if (view) onView(view);
    });
    stream.on("error", (error) => {
      if (error.code !== grpc.status.CANCELLED) throw error;
    });
    return { close: () => stream.cancel() };
  }

  function seat(token, matchId, onView) {
    const metadata = new grpc.Metadata();
    metadata.set("authorization", `Bearer ${token}`);
    const submit = (order) =>
      new Promise((resolve, reject) => {
        const request = { ...order, requestId: newRequestId() };
        const options = { deadline: Date.now() + TIMEOUT_MS };
        client.makeUnaryRequest(...SUBMIT_ORDER, request, metadata, options, (error) =>
          error ? reject(error) : resolve(),
        );
      });
    const { close } = watchLink?.seat(token, matchId, onView) ?? watch(metadata, matchId, onView);
    return { submit, close };
  }

  return { seat, close: () => client.close() };
}
