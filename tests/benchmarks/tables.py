"""From an action to the opponent's update, beside a bare relay: python -m tests.benchmarks.tables

A thousand clients in five hundred duels each throw every two seconds, whether or not the last
answer has come. A delay counts from when the throw was due, so a stalled sender hides nothing.
"""

import asyncio
import contextlib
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
from tornado.web import Application
from tornado.websocket import WebSocketHandler, websocket_connect

from rps_widgets.online import protocol
from rps_widgets.online.server import presence, seating
from rps_widgets.server import accounts
from rps_widgets.server.client.client_socket import socket_address
from rps_widgets.server.database import open_database
from rps_widgets.server.limits import Limits
from rps_widgets.server.protocol import PATH
from rps_widgets.server.store import JobContext
from tests.server.processes import ServerProcess
from tests.support import free_port

DUELS, ACTIONS_A_SECOND, SECONDS, FINISHED = 500, 500, 20, 300


def seat_a_duel(context, first_to):
    users = [accounts.add_user(context, name, None) for name in ("ada", "bob")]
    seating.create(context, users[0], protocol.Create("duel", {"first_to": first_to}))
    table, _ = context.changes["table"].popitem()
    seating.join(context, users[1], protocol.Join(table))
    context.changes["table"].clear()
    return table, users


def fill(database, scale):
    """Store running and finished duels, and return the id and the tokens of those to play."""
    with open_database(database).begin() as connection:
        context = JobContext(connection, Limits())
        for _ in range(FINISHED * scale):
            table, users = seat_a_duel(context, first_to=2)
            for turn in range(2):
                for user, hand in zip(users, ("paper", "rock"), strict=True):
                    seating.act(context, user, protocol.Act(table, turn, hand, "receipt"))
            for user in users:
                seating.leave(context, user, protocol.Leave(table))
        running = [seat_a_duel(context, first_to=1000) for _ in range(DUELS * scale)]
        context.now -= (
            2 * context.limits.absent
        )  # the players of the extra tables have wandered off
        for user in (user for _, users in running[DUELS:] for user in users):
            for present in (True, False):
                accounts.set_present(context, user.id, present, context.now)
            presence.mark_at_table(context, user.id, context.now)
        return [(t, [accounts.log_in(context, u) for u in users]) for t, users in running[:DUELS]]


class Relay(WebSocketHandler):
    """Passes an action to the other socket of its pair: no rules, no database."""

    pairs = {}  # noqa: RUF012

    def open(self):
        self.set_nodelay(True)

    def on_message(self, message):
        request = json.loads(message)
        if request["type"] == "return":
            self.pair = self.pairs.setdefault(request["token"], [])
            self.pair.append(self)
        else:
            self.pair[self.pair[0] is self].write_message('{"type":"table"}')
        self.write_message('{"type":"reply"}')


async def relay(port):
    Application([(PATH, Relay)]).listen(port, "127.0.0.1")
    await asyncio.Future()


def run_relay(port):
    asyncio.run(relay(port))


async def connect(url, token):
    socket = await websocket_connect(socket_address(url))
    socket.write_message(json.dumps({"type": "return", "token": token}))
    await hear(socket, "reply")
    return socket


async def hear(socket, kind):
    while (heard := json.loads(await socket.read_message())["type"]) != kind:
        assert heard != "error"


async def sit_down(url, tokens):
    first, second = [await connect(url, token) for token in tokens]
    first.write_message(json.dumps({"type": "return", "token": tokens[0]}))
    await hear(first, "reply")  # so that no earlier update is left unread
    return first, second


async def play(table, sockets, start, delays):
    gap = DUELS / ACTIONS_A_SECOND
    for number in range(round(SECONDS / gap)):
        due = start + number * gap
        await asyncio.sleep(due - time.perf_counter())
        own, other = sockets[number % 2], sockets[1 - number % 2]
        act = {"table": table, "turn": number // 2, "receipt": f"r{number}"}
        hand = random.choice(("rock", "paper", "scissors"))
        own.write_message(json.dumps({"type": "act", "action": hand, **act}))
        await hear(other, "table")
        delays.append(time.perf_counter() - due)
        await hear(own, "reply")


async def measure(name, url, duels, pid):
    seated = [(table, await sit_down(url, tokens)) for table, tokens in duels]
    server, delays, start = psutil.Process(pid), [], time.perf_counter() + 1
    before = sum(server.cpu_times()[:2])
    gap = DUELS / ACTIONS_A_SECOND
    gc.disable()  # a pause of the clients' is no delay of the server's
    await asyncio.gather(*(play(*duel, start + random.random() * gap, delays) for duel in seated))
    gc.enable()
    cpu = (sum(server.cpu_times()[:2]) - before) / len(delays)
    rate = len(delays) / (time.perf_counter() - start)
    cuts = statistics.quantiles(delays, n=100)
    figures = " ".join(f"p{n} {cuts[n - 1] * 1000:6.1f} ms" for n in (50, 95, 99))
    print(f"{name:44} {figures}  {rate:.0f} actions/s  CPU {cpu * 1000:.2f} ms an action")
    for _, sockets in seated:
        for socket in sockets:
            socket.close()


@contextlib.contextmanager
def relay_process():
    port = free_port()
    process = multiprocessing.Process(target=run_relay, args=[port], daemon=True)
    process.start()
    while not psutil.Process(process.pid).net_connections():
        time.sleep(0.05)
    yield f"http://127.0.0.1:{port}", process.pid
    process.kill()


def main():
    max_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (max_files, max_files))
    with relay_process() as (url, pid):
        pairs = [(str(n), [str(n)] * 2) for n in range(DUELS)]
        asyncio.run(measure("Bare relay", url, pairs, pid))
    for scale in (1, 10):
        with tempfile.TemporaryDirectory() as folder:
            database = f"sqlite:///{folder}/tables.sqlite"
            duels = fill(database, scale)
            name = f"{DUELS * scale:,} running tables, {FINISHED * scale:,} finished"
            with ServerProcess(database, Path(folder)) as server:
                asyncio.run(measure(name, server.url, duels, server.process.pid))


if __name__ == "__main__":
    main()
