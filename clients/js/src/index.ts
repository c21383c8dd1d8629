export { create, fromJson, toJson } from "@bufbuild/protobuf";
export type { MessageInitShape } from "@bufbuild/protobuf";
export { timestampDate, timestampMs } from "@bufbuild/protobuf/wkt";
export type { Timestamp } from "@bufbuild/protobuf/wkt";

export { newRequestId } from "./calls.js";
export type { CallOptions, Calls, TokenSource } from "./calls.js";
export * from "./client.js";
export * from "./error.js";
export type { WebSocketClass } from "./streams.js";
export * from "./watch.js";

export * from "./gen/hap/v1/directory_pb.js";
export * from "./gen/hap/v1/game_pb.js";
export * from "./gen/hap/v1/gyul_pb.js";
export * from "./gen/hap/v1/host_pb.js";
export * from "./gen/hap/v1/hunt_pb.js";
export * from "./gen/hap/v1/lobby_pb.js";
export * from "./gen/hap/v1/match_pb.js";
export * from "./gen/hap/v1/options_pb.js";
export * from "./gen/hap/v1/phrase_pb.js";
export * from "./gen/hap/v1/rating_pb.js";
export * from "./gen/hap/v1/record_pb.js";
export * from "./gen/hap/v1/socket_pb.js";
export * from "./gen/hap/v1/table_pb.js";
export * from "./gen/hap/v1/user_pb.js";
export * from "./gen/hap/v1/view_pb.js";
export * from "./gen/hap/v1/webhook_pb.js";
