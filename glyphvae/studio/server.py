"""Running the studio."""

import os
import socket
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

    config = uvicorn.Config(create_app(file, host), log_level="warning", server_header=False)
    print(
        f"The studio is at http://{host}:{listener.getsockname()[1]} (Ctrl+C ends it)", flush=True
    )
    uvicorn.Server(config).run([listener])
