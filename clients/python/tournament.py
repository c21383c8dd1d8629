"""Runs a knock-out cup of Gyul! Hap! for a platform's users. See docs/other-languages.md.

Usage: tournament.py HOST:PORT WEBHOOK_PORT CUP NAME=USER_ID...

It needs HAP_API_KEY and HAP_WEBHOOK_SECRET, and 2, 4, 8, 16... players. It stores nothing, since
each match carries its place in the cup as metadata. So it can be stopped and started again.

The places are numbered as in a heap: 1 is the final, and the winners of 2n and 2n + 1 meet in n.
"""

import os
import sys
import time
from collections.abc import Iterator, Sequence
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, HTTPServer

import grpc
from google.protobuf import json_format
from hap.v1 import admin_pb2, admin_pb2_grpc, lobby_pb2_grpc
from hap.v1.lobby_pb2 import CreateMatchRequest, Label, SeatSpec
from hap.v1.view_pb2 import GyulRules
from hap.v1.webhook_pb2 import WebhookData, WebhookPayload
from standard_webhooks import is_authentic

FINAL = 1
CATCH_UP_SECONDS = 30
BODY_BYTES_MAX = 1 << 20


def invite(user_id: str, match_id: str) -> None:
    """Your platform would notify the user, who then calls EnterMatch with their own token."""
    print(f"{user_id} is waited for in {match_id}", flush=True)


def winner_of(match: WebhookData) -> SeatSpec:
    """Gyul! Hap! breaks every tie, so the first in the standings has won."""
    return SeatSpec(name=match.standings[0].name, user_id=match.standings[0].user_id)


class Cup:
    """Webhooks, searches and lists all describe a match alike, so one method acts on any."""

    def __init__(self, channel: grpc.Channel, api_key: str, name: str) -> None:
        self.lobby = lobby_pb2_grpc.LobbyServiceStub(channel)
        self.admin = admin_pb2_grpc.AdminServiceStub(channel)
        self.options = {"metadata": [("authorization", f"Bearer {api_key}")], "timeout": 10}
        self.name = name
        self.is_decided = False

    def labels(self, place: int) -> list[Label]:
        return [Label(key="cup", value=self.name), Label(key="place", value=str(place))]

    def place_of(self, match: WebhookData) -> int | None:
        """The one webhook tells of every match, and not only of this cup's."""
        labels = {label.key: label.value for label in match.metadata}
        is_ours = match.origin == "key" and labels.get("cup") == self.name
        return int(labels["place"]) if is_ours else None

    def create(self, place: int, seats: Sequence[SeatSpec]) -> None:
        """The request's id names the place, so a repeat gives the same match, and not a second."""
        request = CreateMatchRequest(
            request_id=f"{self.name}/{place}",
            game="gyul-hap",
            gyul_rules=GyulRules(rounds=1, skip_test=True),
            seats=seats,
            metadata=self.labels(place),
        )
        self.lobby.CreateMatch(request, **self.options)

    def find(self, place: int) -> WebhookData | None:
        request = admin_pb2.SearchMatchesRequest(metadata=self.labels(place))
        while True:
            page: admin_pb2.SearchMatchesResponse
            page = self.admin.SearchMatches(request, **self.options)
            match: WebhookData
            for match in page.matches:
                if self.place_of(match):
                    return match
            if not page.next_page_token:
                return None
            request.page_token = page.next_page_token

    def ended(self, request: admin_pb2.ListEndedMatchesRequest) -> Iterator[WebhookData]:
        """The cup's matches that have ended since the request's cursor, which is moved on."""
        more = True
        while more:
            page: admin_pb2.ListEndedMatchesResponse
            page = self.admin.ListEndedMatches(request, **self.options)
            yield from filter(self.place_of, page.matches)
            request.cursor, more = page.cursor, page.more

    def act_on(self, match: WebhookData) -> None:
        """Takes the next step after a match's news. Hearing the news twice does no harm."""
        place = self.place_of(match)
        if not place:
            return
        for person in match.waiting_for:
            invite(person.user_id, match.match_id)
        if match.state == "aborted":
            sys.exit(f"{match.match_id} was aborted, so nobody goes on from place {place}.")
        if match.state == "finished" and place == FINAL:
            self.is_decided = True
        elif match.state == "finished":
            other = self.find(place ^ 1)
            if other and other.state == "finished":
                # In one order, whichever ended last, so that a repeat is the same request.
                pair = (other, match) if place % 2 else (match, other)
                self.create(place // 2, [winner_of(each) for each in pair])


def webhook_server(port: int, secret: str, cup: Cup) -> HTTPServer:
    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def do_POST(self) -> None:
            size = int(self.headers.get("content-length", 0))
            body = self.rfile.read(size) if 0 < size <= BODY_BYTES_MAX else b""
            if not is_authentic(secret, self.headers, body):
                self.send_error(HTTPStatus.UNAUTHORIZED)
                return
            # If this raises, no success is sent, and the webhook comes again.
            cup.act_on(json_format.Parse(body, WebhookPayload(), ignore_unknown_fields=True).data)
            self.send_response(HTTPStatus.NO_CONTENT)
            self.end_headers()

    class Server(HTTPServer):
        # Many matches may have news at once, and by default only five connections may wait.
        request_queue_size = 128

    return Server(("127.0.0.1", port), Handler)


def run(cup: Cup, server: HTTPServer, players: Sequence[SeatSpec]) -> None:
    for first in range(0, len(players), 2):
        cup.create((len(players) + first) // 2, players[first:first + 2])

    # The list of ended matches makes up for webhooks that were missed.
    cursor = admin_pb2.ListEndedMatchesRequest(page_size=100)
    catch_up_at = 0.0
    server.timeout = CATCH_UP_SECONDS
    while not cup.is_decided:
        if time.monotonic() < catch_up_at:
            server.handle_request()
            continue
        for match in cup.ended(cursor):
            cup.act_on(match)
        catch_up_at = time.monotonic() + CATCH_UP_SECONDS

    # It also gives every result, to be archived before the matches expire.
    for match in cup.ended(admin_pb2.ListEndedMatchesRequest(page_size=100)):
        winner, loser = match.standings
        print(f"Place {cup.place_of(match)}: {winner.user_id} beat {loser.user_id}")


def main(arguments: Sequence[str]) -> None:
    api_key, secret = os.environ.get("HAP_API_KEY"), os.environ.get("HAP_WEBHOOK_SECRET")
    entries = [argument.partition("=") for argument in arguments[3:]]
    if not api_key or not secret or len(entries) < 2 or len(entries).bit_count() != 1:
        sys.exit(__doc__)
    address, port, name = arguments[:3]
    players = [SeatSpec(name=player, user_id=user_id) for player, _, user_id in entries]
    with grpc.insecure_channel(address) as channel:
        cup = Cup(channel, api_key, name)
        with webhook_server(int(port), secret, cup) as server:
            run(cup, server, players)


if __name__ == "__main__":
    main(sys.argv[1:])
