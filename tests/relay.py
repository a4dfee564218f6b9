"""A TCP relay between a browser and a server on loopback, which can delay, drop and cut."""

import asyncio
import threading
from contextlib import suppress


class Link:
    """One connection through the relay."""

    def __init__(self, *writers):
        self.writers, self.is_deaf, self.is_websocket = writers, False, False

    def close(self):
        for writer in self.writers:
            writer.transport.abort()


class Relay:
    def __init__(self, port):
        self.delay = 0  # seconds, each way
        self.bytes_a_second = float("inf")  # on each connection
        self.answers_are_held = False  # the server's bytes wait in the relay
        self._port, self._links, self._is_cut, self._spoilers = port, set(), False, []
        self._loop = asyncio.new_event_loop()

    def __enter__(self):
        self._thread = threading.Thread(target=self._loop.run_forever)
        self._thread.start()
        listening = asyncio.start_server(self._serve, "127.0.0.1", 0)
        self._server = asyncio.run_coroutine_threadsafe(listening, self._loop).result()
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}/"
        return self

    def __exit__(self, *_exception):
        async def stop():
            self._server.close()
            tasks = asyncio.all_tasks() - {asyncio.current_task()}
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

        asyncio.run_coroutine_threadsafe(stop(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def cut(self):
        """Reset every connection, and each new one until `mend`."""
        self._is_cut = True
        self._for_each_link(Link.close)

    def mend(self):
        self._is_cut = False

    def deafen_websockets(self):
        """Swallow all that the open websockets carry, as a phone's change of network does."""
        self._for_each_link(lambda link: setattr(link, "is_deaf", link.is_websocket))

    def spoil_next(self, marker, how):
        """Once a request has `marker` in it, "reset" its connection or let it "hang"."""
        self._spoilers.append((marker, how))

    @property
    def has_spoilt_all(self):
        return not self._spoilers

    def _for_each_link(self, change):
        async def change_all():
            for link in list(self._links):
                change(link)

        asyncio.run_coroutine_threadsafe(change_all(), self._loop).result()

    async def _serve(self, from_client, to_client):
        link = Link(to_client)
        try:
            if not self._is_cut:
                from_server, to_server = await asyncio.open_connection("127.0.0.1", self._port)
                link.writers += (to_server,)
                self._links.add(link)
                await asyncio.gather(
                    self._carry(link, from_client, to_server, is_request=True),
                    self._carry(link, from_server, to_client, is_request=False),
                )
        except (OSError, asyncio.CancelledError):
            pass
        finally:
            self._links.discard(link)
            link.close()

    async def _carry(self, link, reader, writer, is_request):
        with suppress(OSError):
            while data := await reader.read(1 << 20):
                if is_request:
                    self._inspect(link, data)
                await asyncio.sleep(self.delay + len(data) / self.bytes_a_second)
                while self.answers_are_held and not is_request:
                    await asyncio.sleep(0.01)
                if not link.is_deaf:
                    writer.write(data)
                    await writer.drain()
        if not link.is_deaf:
            writer.close()

    def _inspect(self, link, data):
        link.is_websocket |= b"upgrade: websocket" in data.lower()
        for marker, how in self._spoilers:
            if marker in data:
                self._spoilers.remove((marker, how))
                link.is_deaf = True
                if how == "reset":
                    link.close()
                return
