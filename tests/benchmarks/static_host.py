"""Serves the current folder with gzip on, as GitHub Pages does. The argument is `--port=N`."""

import asyncio
import sys

from tornado.web import Application, StaticFileHandler


async def main(port):
    route = ("/(.*)", StaticFileHandler, {"path": ".", "default_filename": "index.html"})
    Application([route], compress_response=True).listen(port, "127.0.0.1")
    await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1].removeprefix("--port="))))
