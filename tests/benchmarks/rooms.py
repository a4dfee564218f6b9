"""A lecture hall on SQLite, beside a bare relay: python -m tests.benchmarks.rooms

Each phone fetches the page, signs in and joins, as a real one does. In each round all throw at
random moments of the same two seconds. A delay counts from when the last throw was due.
"""

import asyncio
import gc
import json
import multiprocessing
import random
import resource
import statistics
import tempfile
import time
from pathlib import Path

import psutil
from tornado.httpclient import AsyncHTTPClient
from tornado.web import Application
from tornado.websocket import WebSocketHandler, websocket_connect

from rps_widgets.hands import THREE
from rps_widgets.online import Client
from rps_widgets.server.client.client_socket import socket_address
from rps_widgets.server.protocol import PATH
from tests.hand_sets import FIFTEEN
from tests.server.processes import ServerProcess
from tests.server.wire import rows_of
from tests.support import free_port, wait_until

HALL, THROWS_IN_ALL, THROWING_SECONDS, JOINING_AT_ONCE = 1000, 8000, 2, 100
TURNS = 5
RESULT = json.dumps({"type": "room", "place": "x" * 450})


class Relay(WebSocketHandler):
    """Acknowledges each throw, and tells everybody after the last: no rules, no database."""

    phones, throws = [], []

    def open(self):
        self.set_nodelay(True)
        self.phones.append(self)

    def on_message(self, message):
        self.throws.append(json.loads(message))
        if len(self.throws) % len(self.phones) == 0:
            for phone in self.phones:
                phone.write_message(RESULT)
        self.write_message('{"type":"reply"}')


def run_relay(port):
    async def serve():
        Application([(PATH, Relay)]).listen(port, "127.0.0.1", backlog=1024)
        await asyncio.Future()

    asyncio.run(serve())


async def hear(socket, kind):
    while (heard := json.loads(await socket.read_message()))["type"] != kind:
        assert heard["type"] != "error", heard


async def join(url, code, number, turns):
    async with turns:
        await AsyncHTTPClient().fetch(f"{url}/join/{code}", request_timeout=120)
        socket = await websocket_connect(socket_address(url))
        for request in (
            {"type": "guest", "name": f"student {number}"},
            {"type": "join_room", "code": code},
        ):
            socket.write_message(json.dumps(request))
            await hear(socket, "reply")
    return socket


async def play_round(sockets, room, number, hands):
    async def throw(socket, due):
        await asyncio.sleep(due - time.perf_counter())
        hand = random.choice(hands.names)
        socket.write_message(
            json.dumps({"type": "throw", "room": room, "round": number, "hand": hand})
        )
        await hear(socket, "room")
        return time.perf_counter()

    # A smaller room throws at the same rate, so that its cost for a throw can be compared.
    start, seconds = time.perf_counter() + 0.1, THROWING_SECONDS * len(sockets) / HALL
    dues = [start + random.random() * seconds for _ in sockets]
    return [heard - max(dues) for heard in await asyncio.gather(*map(throw, sockets, dues))]


async def measure(name, sockets, room, server, hands=THREE):
    before, delays = sum(server.cpu_times()[:2]), []
    gc.disable()  # a pause of the clients' is no delay of the server's
    for number in range(THROWS_IN_ALL // len(sockets)):
        delays += await play_round(sockets, room, number + 1, hands)
    gc.enable()
    cpu = (sum(server.cpu_times()[:2]) - before) / len(delays)
    cuts = statistics.quantiles(delays, n=100)
    print(f"{name}: p50 {cuts[49]:.3f} s, p95 {cuts[94]:.3f} s, CPU {cpu * 1000:.2f} ms a throw")
    for socket in sockets:
        socket.close()
    return cuts[94]


async def measure_relay(port, pid):
    address = socket_address(f"http://127.0.0.1:{port}")
    sockets = [await websocket_connect(address) for _ in range(HALL)]
    await measure(f"Bare relay, {HALL}", sockets, "room", psutil.Process(pid))


async def measure_room(url, pid, players, name, options):
    server, turns = psutil.Process(pid), asyncio.Semaphore(JOINING_AT_ONCE)
    async with Client(url) as host:
        await host.guest("host")
        rounds = THROWS_IN_ALL // players
        room = await host.open_room("rounds", rounds=rounds, clock=60, **options)
        memory, start = server.memory_info().rss, time.perf_counter()
        sockets = await asyncio.gather(*(join(url, room.code, n, turns) for n in range(players)))
        joining = time.perf_counter() - start
        await room.start()
        await asyncio.gather(*(hear(socket, "room") for socket in sockets))
        game = room.view.options.game
        p95 = await measure(f"Ours, {players} {name}", sockets, room.id, server, game)
        each = (server.memory_info().rss - memory) / players / 1000
        print(f"  joined in {joining:.1f} s, {each:.0f} kB a player")
        assert [row["missed"] for row in await rows_of(room)] == ["0"] * THROWS_IN_ALL
    return p95


def room_p95(players, name, **options):
    with (
        tempfile.TemporaryDirectory() as folder,
        ServerProcess(f"sqlite:///{folder}/tables.sqlite", Path(folder)) as server,
    ):
        return asyncio.run(measure_room(server.url, server.process.pid, players, name, options))


def main():
    max_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (max_files, max_files))
    port = free_port()
    relay = multiprocessing.Process(target=run_relay, args=[port], daemon=True)
    relay.start()
    wait_until(psutil.Process(relay.pid).net_connections)
    asyncio.run(measure_relay(port, relay.pid))
    relay.kill()
    room_p95(100, "against classmates")
    room_p95(HALL, "against the champion", against="champion")
    # One slow round decides a p95, so these two rooms take several turns.
    turns = [
        (
            room_p95(HALL, "against classmates"),
            room_p95(HALL, "with own hands and groups", hands=FIFTEEN, group_size=6),
        )
        for _ in range(TURNS)
    ]
    plain, own = map(statistics.median, zip(*turns, strict=True))
    print(f"Median p95: plain {plain:.3f} s, own hands and groups {own:.3f} s ({own / plain:.2f})")


if __name__ == "__main__":
    main()
