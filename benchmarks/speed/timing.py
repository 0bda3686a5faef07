"""Clocks and memory, for a call and for a whole process."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from statistics import median


def seconds(work: Callable[[], object], repeats: int, warm_ups: int = 1) -> float:
    """The median time of a call."""
    times = []
    for _ in range(warm_ups + repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return median(times[warm_ups:])


def process(*arguments: object, status: int = 0) -> dict:
    """Runs Python, for its `wall` time, peak resident `megabytes` and any figures it printed."""
    command, started = [sys.executable, *map(str, arguments)], time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as child:
        said = child.stdout.read().decode()
        _, ended, usage = os.wait4(child.pid, 0)
    measured = {"wall": time.perf_counter() - started, "megabytes": usage.ru_maxrss * 1024 / 1e6}
    if os.waitstatus_to_exitcode(ended) != status:
        raise SystemExit(f"{' '.join(command)}\n{said}")
    lines = said.splitlines()
    return measured | (json.loads(lines[-1]) if lines and lines[-1].startswith("{") else {})


def serve(*jobs: Callable[..., dict]) -> None:
    """Runs the job that the command line names, and prints its figures for `process`."""
    name, *arguments = sys.argv[1:]
    print(json.dumps({job.__name__: job for job in jobs}[name](*arguments)))
