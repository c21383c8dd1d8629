"""Calls the gateway with Debian's grpcio, and prints what came of it as JSON.

Usage: grpc_client.py PORT API_KEY DESCRIPTOR_SET
"""
import json
import sys
from pathlib import Path
from typing import Any

import grpc
from google.protobuf import descriptor_pb2, message_factory


def main(port: str, key: str, descriptor_path: str) -> None:
    files = descriptor_pb2.FileDescriptorSet.FromString(
        Path(descriptor_path).read_bytes()).file
    types = message_factory.GetMessages(files)
    channel = grpc.insecure_channel(
        f"127.0.0.1:{port}",
        compression=grpc.Compression.Gzip,
        options=[("grpc.enable_http_proxy", 0)])

    def call(path: str, timeout: float = 60, **fields: Any) -> Any:
        name = path.split("/")[1]
        make = channel.unary_stream if name == "Watch" else channel.unary_unary
        request = types[f"hap.v1.{name}Request"]
        stub = make(f"/hap.v1.{path}", request.SerializeToString,
                    types[f"hap.v1.{name}Response"].FromString)
        return stub(request(**fields), timeout=timeout,
                    metadata=[("authorization", f"Bearer {key}")])

    def failure(error: Any) -> list[str]:
        return [error.code().name, error.details()]

    found: dict[str, Any] = {}
    # grpcio compresses only what shrinks, as this title does.
    match_id = call("LobbyService/CreateMatch", game="hap-hunt",
                    title="결" * 80,
                    seats=[{"name": "ann"}, {"name": "bob"}]).match_id
    try:
        call("LobbyService/CreateMatch", game="결 100%")
    except grpc.RpcError as error:
        found["refusal"] = failure(error)
    try:
        list(call("MatchService/Watch", timeout=0.1, match_id=match_id))
    except grpc.RpcError as error:
        found["deadline"] = failure(error)[0]

    phases = []
    for message in call("MatchService/Watch", match_id=match_id):
        if message.HasField("view"):
            phases.append(message.view.phase)
            found["title"] = message.view.settings.title
            if len(phases) == 1:
                call("HostService/AbortMatch", match_id=match_id)
    found["lastPhase"] = phases[-1]
    print(json.dumps(found))


if __name__ == "__main__":
    main(*sys.argv[1:])
