"""A relay that acts as one slow line, which all of a page's connections share.

Chromium's own throttling and counting are set for a page, and the site downloads in a worker.
"""

import asyncio
import time
from contextlib import suppress

from tests.relay import Relay

PACKET = 16_384


class Line(Relay):
    def __init__(self, port, bytes_a_second=1.25e6, round_trip=0.04):
        super().__init__(port)
        self.bytes_a_second, self.delay = bytes_a_second, round_trip / 2
        self.downloaded = 0
        self._busy_until = {True: 0.0, False: 0.0}  # for requests, and for answers

    async def _carry(self, link, reader, writer, is_request):
        packets = asyncio.Queue(maxsize=4)  # or one download would book the line far ahead
        await asyncio.gather(
            self._send(reader, packets, is_request), self._deliver(packets, writer, is_request)
        )

    async def _send(self, reader, packets, is_request):
        with suppress(OSError):
            while data := await reader.read(PACKET):
                start = max(time.monotonic(), self._busy_until[is_request])
                self._busy_until[is_request] = start + len(data) / self.bytes_a_second
                await packets.put((self._busy_until[is_request] + self.delay, data))
        await packets.put(None)

    async def _deliver(self, packets, writer, is_request):
        while packet := await packets.get():
            arrival, data = packet
            await asyncio.sleep(arrival - time.monotonic())
            self.downloaded += 0 if is_request else len(data)
            writer.write(data)
            await writer.drain()
        writer.close()
