"""The real application under uvicorn, on a free loopback port."""

import socket
import threading
from contextlib import contextmanager

import httpx2
import uvicorn

from numhg.web.app import create_app


@contextmanager
def running(names=(), token="", port=0):
    """Gives a client of it."""
    server = uvicorn.Server(
        uvicorn.Config(create_app(names, token), log_config=None, access_log=False, ws="none")
    )
    with socket.create_server(("127.0.0.1", port)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        try:
            with httpx2.Client(base_url=address, timeout=180, trust_env=False) as client:
                client.get("/health")
                yield client
        finally:
            server.should_exit = True
            thread.join()
