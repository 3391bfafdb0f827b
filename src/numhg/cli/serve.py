"""numhg serve"""

import os
from contextlib import suppress
from typing import Annotated

from typer import Option

from numhg.cli import options
from numhg.errors import needs_extra


def serve(
    port: Annotated[int, Option(min=0, max=65535, help="The port. With 0, any that is free.")] = 8765,
    host: Annotated[
        str, Option(help="The address to listen on. Any but loopback needs a token in NUMHG_TOKEN.")
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A host name by which people reach the server. It may be repeated."),
    ] = None,
    device: options.Device = None,
) -> None:
    """Serve the editors' page and the HTTP API."""
    with needs_extra("serve"):
        from numhg.web import app, guard
    with suppress(KeyboardInterrupt):
        app.serve(host, port, allow_host or [], os.environ.get(guard.TOKEN_VARIABLE, ""))
