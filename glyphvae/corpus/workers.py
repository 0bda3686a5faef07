"""Work on all cores that survives a job which crashes or hangs in native code."""

import faulthandler
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Any, TypeVar

import joblib

Result = TypeVar("Result")
_JOBS_A_MESSAGE = 4


def map_in_order(
    function: Callable[..., Result], jobs: Sequence[tuple[Any, ...]], seconds: float
) -> Iterator[Result | None]:
    """`function(*job)` for each job, or None for one that dies or runs past `seconds`."""
    # With one worker joblib would run jobs in this process, and a crash would take it too.
    workers = max(2, joblib.cpu_count())
    # A crash does not say whose it was, so the jobs that were in flight run again one at a time.
    done = suspects = 0
    while done < len(jobs):
        calls = jobs[done : done + 1] if done < suspects else jobs[done:]
        pool = joblib.Parallel(workers, return_as="generator", batch_size=_JOBS_A_MESSAGE)
        try:
            for result in pool(joblib.delayed(_watched)(function, job, seconds) for job in calls):
                done += 1
                yield result
        except BrokenProcessPool:
            if len(calls) == 1:
                done += 1
                yield None
            else:
                suspects = done + 3 * workers * _JOBS_A_MESSAGE


def _watched(function: Callable[..., Result], job: tuple[Any, ...], seconds: float) -> Result:
    """faulthandler's watchdog is a native thread, so it ends a worker that holds the GIL too."""
    with Path(os.devnull).open("w") as silence:
        faulthandler.disable()
        faulthandler.dump_traceback_later(seconds, exit=True, file=silence)
        try:
            return function(*job)
        finally:
            faulthandler.cancel_dump_traceback_later()
