"""The HTTP routes, and the guards around them."""

import asyncio
import json
import mimetypes
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Annotated, TypeVar
from urllib.parse import quote

from fastapi import FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware

from glyphvae.errors import InputError
from glyphvae.modelfile import ModelFile
from glyphvae.studio import answers, downloads, refusals
from glyphvae.studio.answers import Answer
from glyphvae.studio.lanes import Lane, Lanes
from glyphvae.studio.refusals import Refusal
from glyphvae.studio.schema import Designs, Download, Files, PhotoReading, Project, Template
from glyphvae.studio.shelf import Shelf

_Result = TypeVar("_Result")

MAX_MEGABYTES, MOST_QUEUED = 128, 24
_MOST_NOTES = 20  # Clients limit the size of headers.
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
# Python takes these from Windows' registry, where .js is often text/plain, which browsers refuse.
_PAGE_TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html"}


def create_app(file: ModelFile, host: str) -> FastAPI:
    shelf, lanes = Shelf(file.sight), Lanes()
    about = answers.about(file) | {"megabytes": MAX_MEGABYTES}
    warming: list[asyncio.Future[None]] = []

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        warming.append(asyncio.ensure_future(asyncio.to_thread(answers.warm_up, file, shelf)))
        yield
        shelf.close()

    # FastAPI's own documentation pages load their scripts from the internet.
    app = FastAPI(title="glyphvae studio", docs_url=None, redoc_url=None, lifespan=lifespan)

    async def run(
        lane: Lane, work: Callable[[], _Result], request: Request, job: str | None
    ) -> _Result:
        # Or each lane would load a model of its own.
        if warming:
            await asyncio.wait(warming)
        result = await lanes.run(lane, work, _disconnection(request), job)
        if result is None:
            raise Refusal("the request was withdrawn")
        return result

    @app.get("/api/about")
    async def describe() -> Answer:
        return about

    @app.get("/api/progress/{job}")
    async def progress(job: str) -> Answer:
        stage, done = lanes.progress_of(job)
        return {"stage": stage, "done": done}

    @app.post("/api/uploads")
    async def upload(files: Files, request: Request) -> Answer:
        return await run(Lane.FILES, partial(answers.upload, shelf, files), request, None)

    @app.post("/api/photo")
    async def photo(photo: PhotoReading, request: Request) -> Answer:
        return await run(Lane.FILES, partial(answers.photo, shelf, photo), request, photo.job)

    @app.post("/api/complete")
    async def complete(project: Project, request: Request) -> Answer:
        lane = Lane.DRAFTS if project.draft else Lane.FONTS
        return await run(
            lane, partial(answers.complete, file, shelf, project), request, project.job
        )

    @app.post("/api/designs")
    async def designs(project: Designs, request: Request) -> Answer:
        work = partial(answers.designs_of, file, shelf, project)
        return await run(Lane.DESIGNS, work, request, project.job)

    @app.post("/api/download")
    async def download(project: Download, request: Request) -> Response:
        work = partial(downloads.download, file, shelf, project)
        return _attachment(await run(Lane.FONTS, work, request, project.job))

    @app.get("/api/template")
    async def template(order: Annotated[Template, Query()], request: Request) -> Response:
        return _attachment(await run(Lane.FONTS, partial(downloads.template, order), request, None))

    @app.exception_handler(InputError)
    async def refuse_input(_: Request, error: InputError) -> Response:
        return _refused(error if isinstance(error, Refusal) else Refusal(shelf.worded(str(error))))

    @app.exception_handler(RequestValidationError)
    async def refuse_request(_: Request, error: RequestValidationError) -> Response:
        return _refused(refusals.malformed(error.errors()[0]))

    _guard(app, host)
    for suffix, kind in _PAGE_TYPES.items():
        mimetypes.add_type(kind, suffix)
    app.mount("/", StaticFiles(directory=Path(__file__).parent / "page", html=True))
    return app


def _guard(app: FastAPI, host: str) -> None:
    places = asyncio.Semaphore(MOST_QUEUED)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_MEGABYTES * 2**20)

    @app.middleware("http")
    async def guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        own_origin = f"http://{request.headers['host']}"
        if request.headers.get("origin", own_origin) != own_origin:
            return _refused(Refusal("only the studio's own page may use it", 403))
        if request.method != "POST":
            response = await answer(request)
        elif places.locked():
            return _refused(Refusal("the studio is busy; try again in a moment", 503))
        else:
            async with places:
                response = await answer(request)
        response.headers.update(_HEADERS)
        return response

    app.add_middleware(TrustedHostMiddleware, allowed_hosts=[host, "127.0.0.1", "localhost"])


async def _disconnection(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


def _attachment(saved: downloads.Saved) -> Response:
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(saved.name)}",
        "X-Notes": quote(json.dumps([note[:300] for note in saved.notes[:_MOST_NOTES]])),
    }
    return Response(saved.data, headers=headers, media_type="application/octet-stream")


def _refused(refusal: Refusal) -> Response:
    body = {"error": refusals.plain(str(refusal)), "field": None} | refusal.details
    # Unlike JSONResponse, this can write any string that a request held.
    return Response(json.dumps(body), refusal.status, media_type=JSONResponse.media_type)
