"""`rps-widgets server` as a real process."""

import asyncio
import subprocess

from tests.support import Server, command, free_port, stop, wait_until


class ServerProcess:
    def __init__(self, database, folder):
        self.port, self._database = free_port(), database
        self.url, self.log = f"http://127.0.0.1:{self.port}", folder / f"{self.port}.log"

    def __enter__(self):
        arguments = ["server", f"--port={self.port}", f"--database={self._database}"]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [command("rps-widgets"), *arguments], stdout=log, stderr=log
            )
        wait_until(Server(self.process, self.port, self.log).is_listening)
        return self

    def __exit__(self, *_exception):
        stop(self.process, kill=True)

    async def crash_and_restart(self):
        self.__exit__()
        await asyncio.to_thread(self.__enter__)
