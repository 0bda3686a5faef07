"""Where work runs: urgent work first, and none for a client that has gone."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import Enum
from typing import Any, TypeVar

from glyphvae import progress

_Result = TypeVar("_Result")

_LONGEST_PAUSE = 2  # In seconds, so that one busy client cannot stop another's download.


class Dropped(BaseException):
    """Ends work that nobody waits for. It is no Exception, so that no reader blames its file."""


class Lane(Enum):
    """Each has threads of its own, and gives way to the lanes of a lower rank."""

    # A dropped draft may take a moment to notice, and the next must not queue behind it.
    DRAFTS = 0, 3
    DESIGNS = 1, 1
    # One thread makes every whole font, so memory does not grow with the number of clients.
    FONTS = 2, 1
    FILES = 3, 4

    def __init__(self, rank: int, threads: int) -> None:
        self.rank, self.threads = rank, threads


@dataclass(eq=False)
class _Job:
    lane: Lane
    name: str | None
    stage: str = "Waiting"
    done: float = 0


class Lanes:
    def __init__(self) -> None:
        self._pools = {lane: ThreadPoolExecutor(lane.threads) for lane in Lane}
        self._jobs: list[_Job] = []
        self._change = threading.Condition()

    async def run(
        self, lane: Lane, work: Callable[[], _Result], gone: Awaitable[object], name: str | None
    ) -> _Result | None:
        """What `work` returns, or None if `gone` comes first. It then ends at its next report."""
        job = _Job(lane, name)
        with self._change:
            self._jobs.append(job)
        result = asyncio.wrap_future(self._pools[lane].submit(self._watched, job, work))
        leaving = asyncio.ensure_future(gone)
        try:
            either: list[asyncio.Future[Any]] = [result, leaving]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            return result.result() if result.done() else None
        finally:
            result.cancel()
            leaving.cancel()
            with self._change:
                self._jobs.remove(job)
                self._change.notify_all()

    def progress_of(self, name: str) -> tuple[str | None, float]:
        jobs = (job for job in reversed(self._jobs) if job.name == name)
        return next(((job.stage, job.done) for job in jobs), (None, 0))

    def _watched(self, job: _Job, work: Callable[[], _Result]) -> _Result | None:
        def may_go_on() -> bool:
            is_first = all(other.lane.rank >= job.lane.rank for other in self._jobs)
            # That lane only waits for the reader.
            return is_first or job.lane is Lane.FILES or job not in self._jobs

        def watch(stage: str, done: float) -> None:
            job.stage, job.done = stage or job.stage, done
            with self._change:
                self._change.wait_for(may_go_on, _LONGEST_PAUSE)
                if job not in self._jobs:
                    raise Dropped

        try:
            with progress.watched(watch):
                watch("", 0)
                return work()
        except Dropped:
            return None
