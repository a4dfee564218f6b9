from tests.server.conftest import anyio_backend, enter, guest, url  # noqa: F401
