"""Plays a round of Gyul! Hap! as a guest, over gRPC. See docs/other-languages.md.

Usage: play.py HOST:PORT
"""

import itertools
import sys
import uuid
from collections.abc import Sequence

import grpc
from hap.v1 import gyul_pb2, gyul_pb2_grpc, lobby_pb2, lobby_pb2_grpc
from hap.v1 import match_pb2, match_pb2_grpc, table_pb2, table_pb2_grpc
from hap.v1 import user_pb2, user_pb2_grpc, view_pb2


def bearer(token: str) -> list[tuple[str, str]]:
    return [("authorization", f"Bearer {token}")]


def find_haps(symbols: Sequence[str]) -> list[str]:
    """Three symbols are a hap if each of their three features is all alike or all different."""
    numbered = enumerate((symbol.split("-") for symbol in symbols), start=1)
    return [
        f"{a}{b}{c}"
        for (a, x), (b, y), (c, z) in itertools.combinations(numbered, 3)
        if all(len(set(feature)) != 2 for feature in zip(x, y, z))
    ]


def play(channel: grpc.Channel, match_id: str, seat_token: str) -> view_pb2.View:
    """Watches the match and answers each round. Returns the last view."""
    matches = match_pb2_grpc.MatchServiceStub(channel)
    table = table_pb2_grpc.TableServiceStub(channel)
    gyul = gyul_pb2_grpc.GyulServiceStub(channel)
    token = bearer(seat_token)
    view = view_pb2.View()
    update: match_pb2.WatchResponse
    for update in matches.Watch(match_pb2.WatchRequest(match_id=match_id), metadata=token):
        for event in update.events:
            print(event.text)
        # A view's step rises with each phase, and we act once in each.
        if update.view.step <= view.step:
            continue
        view = update.view
        if view.phase == "break":
            ready = table_pb2.SetReadyRequest(match_id=match_id, step=view.step)
            table.SetReady(ready, metadata=token, timeout=10)
        elif view.phase == "round":
            answer = gyul_pb2.SubmitAnswerRequest(
                match_id=match_id,
                round=view.round,
                text=" ".join([*find_haps(view.symbols), "gyul"]),
            )
            gyul.SubmitAnswer(answer, metadata=token, timeout=10)
    return view


def main(address: str) -> None:
    with grpc.insecure_channel(address) as channel:
        guest: user_pb2.SignInGuestResponse = user_pb2_grpc.UserServiceStub(channel).SignInGuest(
            user_pb2.SignInGuestRequest(name="Ann"), timeout=10
        )
        request = lobby_pb2.CreateMatchRequest(
            request_id=str(uuid.uuid4()),
            game="gyul-hap",
            seats=[lobby_pb2.SeatSpec(me=True)],
            gyul_rules=view_pb2.GyulRules(rounds=1, skip_test=True),
        )
        match: lobby_pb2.CreateMatchResponse = lobby_pb2_grpc.LobbyServiceStub(channel).CreateMatch(
            request, metadata=bearer(guest.token), timeout=10
        )
        for standing in play(channel, match.match_id, match.seats[0].token).standings:
            print(f"{standing.rank}. {standing.name}, with {standing.score:g}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        main(sys.argv[1])
    except grpc.RpcError as error:
        sys.exit(f"{error.code().name}: {error.details()}")
