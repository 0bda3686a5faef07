"""Running the studio."""

import os
import socket
import sys
from pathlib import Path

from glyphvae.errors import InputError
from glyphvae.model import generators


def serve(host: str, port: int, model: str | Path | None = None) -> None:
    """Prints the page's address, and serves until interrupted."""
    import uvicorn

    file = generators.inspect(model)
    try:
        listener = socket.create_server((host, port))
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown address"
        raise InputError(f"cannot listen on {host}:{port} ({reason})") from error

    from glyphvae.studio.app import create_app

    # A draft gives up the interpreter at each array call, and would then wait 5 ms to get it back
    # from a thread that is building a whole font.
    sys.setswitchinterval(0.0005)
    config = uvicorn.Config(
        create_app(file, host),
        log_level="warning",
        server_header=False,
        timeout_graceful_shutdown=1,
    )
    print(
        f"The studio is at http://{host}:{listener.getsockname()[1]} (Ctrl+C ends it)", flush=True
    )
    uvicorn.Server(config).run([listener])
