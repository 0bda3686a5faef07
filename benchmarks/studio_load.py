"""Checks that concurrent clients of one studio each get their own font, in flat memory.

python benchmarks/studio_load.py [--clients=20] [--requests=1000] [--model=PATH]
"""

import argparse
import base64
import io
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import psutil
from fontTools.ttLib import TTFont

_REPORTS = 10


@contextmanager
def studio(model: str | None = None) -> Iterator[tuple[str, psutil.Process]]:
    """A studio of its own on a free loopback port: its address and its process."""
    command = [sys.executable, "-m", "glyphvae", "studio", "--port=0", f"--model={model or ''}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            words = server.stdout.readline().split()
            yield (
                next(word for word in words if word.startswith("http")),
                psutil.Process(server.pid),
            )
        finally:
            server.terminate()


def is_own_font(client: httpx.Client, number: int) -> bool:
    """Draws an L of a height that tells this request from its neighbours, and asks for a T."""
    height, name = 400 + 5 * (number % 100), f"Client {number}"
    stroke = {"path": f"M400 {40 - height}L400 -40L700 -40", "width": 80}
    project = {"name": name, "drawings": {"L": [stroke]}, "characters": "LT"}
    answer = client.post("/api/complete", json=project).raise_for_status().json()
    font = TTFont(io.BytesIO(base64.b64decode(answer["font"])))
    drawn, made = (font["glyf"][font.getBestCmap()[ord(char)]].yMax for char in "LT")
    named = font["name"].getBestFamilyName() == name
    return named and abs(drawn - height) <= 1 and abs(made / height - 1) < 0.15


def run(url: str, server: psutil.Process, clients: int, requests: int) -> tuple[int, list[int]]:
    """How many fonts were right, and the server's resident megabytes as the requests go by."""
    right, megabytes = 0, []
    with (
        httpx.Client(base_url=url, timeout=120, trust_env=False) as client,
        ThreadPoolExecutor(clients) as pool,
    ):
        verdicts = pool.map(lambda number: is_own_font(client, number), range(requests))
        for done, verdict in enumerate(verdicts, 1):
            right += verdict
            if done % max(requests // _REPORTS, 1) == 0:
                megabytes.append(server.memory_info().rss // 2**20)
    return right, megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=20)
    parser.add_argument("--requests", type=int, default=1000)
    parser.add_argument("--model")
    options = parser.parse_args()
    with studio(options.model) as (url, server):
        right, megabytes = run(url, server, options.clients, options.requests)
        seconds = sum(server.cpu_times()[:2])
    print(f"{right} of {options.requests} fonts were right, in {seconds:.0f} s of server CPU")
    print("Resident MB after each tenth:", *megabytes)
    sys.exit(right != options.requests or megabytes[-1] > 1.05 * megabytes[0])


if __name__ == "__main__":
    main()
