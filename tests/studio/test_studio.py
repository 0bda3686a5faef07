"""The guards around the API, on a server of its own."""

import asyncio
import runpy
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest
from fastapi.testclient import TestClient
from studio_samples import SMALL

from glyphvae import modelfile, progress
from glyphvae.cli.main import main
from glyphvae.studio import answers, app

LOAD = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "studio_load.py"))


@pytest.fixture(scope="module")
def server():
    with LOAD["studio"]() as running:
        yield running


@pytest.fixture(scope="module")
def client(server):
    with httpx.Client(base_url=server[0], timeout=120, trust_env=False) as client:
        yield client


def in_a_loop(coroutine):
    """Playwright may hold this thread's event loop."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, coroutine).result()


def test_foreign_hosts_and_foreign_pages_are_refused(client, server):
    def status(**request):
        return client.post("/api/complete", json=SMALL, **request).status_code

    assert status(headers={"Host": "other.example"}) == 400
    for origin in ("http://other.example", "null", "http://127.0.0.1:1"):
        assert status(headers={"Origin": origin}) == 403
    assert status(headers={"Origin": server[0]}) == 200
    assert client.get("/%2e%2e/app.py").status_code == 404
    assert {c.laddr.ip for c in server[1].net_connections("tcp")} == {"127.0.0.1"}


def test_a_huge_body_is_refused_whether_or_not_it_says_its_size(monkeypatch):
    monkeypatch.setattr(app, "MAX_MEGABYTES", 1)
    client, huge = TestClient(app.create_app(modelfile.inspect(), "testserver")), b" " * 2**21
    for content in (huge, iter([huge])):
        assert client.post("/api/uploads", content=content).status_code == 413


def test_work_beyond_the_queue_is_turned_away_until_there_is_room(monkeypatch):
    proceed, seen = threading.Event(), []
    monkeypatch.setattr(app, "MOST_QUEUED", 2)
    monkeypatch.setattr(answers, "complete", lambda *_: {"done": proceed.wait(60)})
    transport = httpx.ASGITransport(app.create_app(modelfile.inspect(), "localhost"))

    async def statuses():
        client = httpx.AsyncClient(transport=transport, base_url="http://localhost")
        for post in asyncio.as_completed([client.post("/api/complete", json={}) for _ in range(3)]):
            seen.append((await post).status_code)
            proceed.set()
        seen.append((await client.post("/api/complete", json={})).status_code)

    in_a_loop(statuses())
    assert seen == [503, 200, 200, 200]


def test_a_job_shows_its_progress_and_ends_when_its_client_goes(monkeypatch):
    ended = threading.Event()

    def endless(*_):
        try:
            while not ended.wait(0.01):
                progress.begin("Going on", 0.25, 1)
        finally:
            ended.set()

    monkeypatch.setattr(answers, "complete", endless)
    studio = app.create_app(modelfile.inspect(), "localhost")

    async def visit():
        client = httpx.AsyncClient(
            transport=httpx.ASGITransport(studio), base_url="http://localhost"
        )
        messages = asyncio.Queue()
        messages.put_nowait({"type": "http.request", "body": b'{"job": "mine"}'})
        headers = [(b"host", b"localhost"), (b"content-type", b"application/json")]
        scope = {"type": "http", "method": "POST", "path": "/api/complete", "query_string": b""}
        post = asyncio.ensure_future(
            studio(scope | {"headers": headers}, messages.get, asyncio.Queue().put)
        )
        async with asyncio.timeout(60):
            while (await client.get("/api/progress/mine")).json()["done"] != 0.25:
                await asyncio.sleep(0.01)
            messages.put_nowait({"type": "http.disconnect"})
            await post
        return (await client.get("/api/progress/mine")).json()

    try:
        assert in_a_loop(visit()) == {"stage": None, "done": 0} and ended.wait(60)
    finally:
        ended.set()


def test_twenty_clients_at_once_each_get_their_own_font(server):
    right, megabytes = LOAD["run"](*server, clients=20, requests=20)
    assert right == 20 and megabytes[-1] < 1.05 * megabytes[0]


def test_a_port_in_use_is_refused_in_one_line(server, refusal):
    assert "cannot listen on" in refusal(main, "studio", f"--port={server[0].split(':')[-1]}")
