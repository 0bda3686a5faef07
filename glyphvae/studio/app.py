"""The HTTP routes, and the guards around them."""

import asyncio
import mimetypes
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from urllib.parse import quote

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware

from glyphvae.errors import InputError, Mismatch
from glyphvae.model import generators
from glyphvae.modelfile import ModelFile
from glyphvae.studio import answers
from glyphvae.studio.schema import Download, Project

MAX_MEGABYTES, MOST_QUEUED = 32, 24
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
# Python takes these from Windows' registry, where .js is often text/plain, which browsers refuse.
_PAGE_TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html"}


def create_app(file: ModelFile, host: str) -> FastAPI:
    # FastAPI's own documentation pages load their scripts from the internet.
    app = FastAPI(title="glyphvae studio", docs_url=None, redoc_url=None)
    # One thread makes every font, so memory does not grow with the number of clients.
    worker = ThreadPoolExecutor(1)
    worker.submit(generators.load, file)
    places = asyncio.Semaphore(MOST_QUEUED)
    about = answers.about(file) | {"megabytes": MAX_MEGABYTES}

    @app.get("/api/about")
    async def describe() -> dict[str, Any]:
        return about

    @app.post("/api/complete")
    async def complete(project: Project) -> dict[str, Any]:
        return await asyncio.wrap_future(worker.submit(answers.complete, file, project))

    @app.post("/api/download")
    async def download(project: Download) -> Response:
        data, name = await asyncio.wrap_future(worker.submit(answers.download, file, project))
        headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
        return Response(data, headers=headers, media_type="application/octet-stream")

    @app.exception_handler(InputError)
    async def refuse_input(_: Request, error: InputError) -> Response:
        proof = answers.encoded_picture(error.proof) if isinstance(error, Mismatch) else None
        return _refusal(400, str(error), proof=proof)

    @app.exception_handler(RequestValidationError)
    async def refuse_request(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return _refusal(422, f"{'.'.join(map(str, first['loc']))[:200]}: {first['msg']}")

    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_MEGABYTES * 2**20)

    @app.middleware("http")
    async def guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        own_origin = f"http://{request.headers['host']}"
        if request.headers.get("origin", own_origin) != own_origin:
            return _refusal(403, "only the studio's own page may use it")
        if request.method != "POST":
            response = await answer(request)
        elif places.locked():
            return _refusal(503, "the studio is busy; try again in a moment")
        else:
            async with places:
                response = await answer(request)
        response.headers.update(_HEADERS)
        return response

    app.add_middleware(TrustedHostMiddleware, allowed_hosts=[host, "127.0.0.1", "localhost"])
    for suffix, kind in _PAGE_TYPES.items():
        mimetypes.add_type(kind, suffix)
    app.mount("/", StaticFiles(directory=Path(__file__).parent / "page", html=True))
    return app


def _refusal(status: int, message: str, **more: str | None) -> Response:
    line = " ".join(message.encode(errors="replace").decode().splitlines())
    return JSONResponse({"error": line} | more, status)
