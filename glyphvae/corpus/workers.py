"""Work on all cores that survives a job which crashes or hangs in native code."""

import faulthandler
import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Any, TypeVar

import joblib

Result = TypeVar("Result")
_JOBS_A_MESSAGE = 4
_SECONDS_BETWEEN_LOOKS = 0.2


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
        with joblib.parallel_config("loky", initializer=_follow, initargs=(os.getpid(),)):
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


def _follow(parent: int) -> None:
    """Ends this worker with its parent, which cannot do that itself if it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        os._exit(1)

    # Windows keeps a dead parent's id, and a venv there starts workers through a launcher.
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()


def _watched(function: Callable[..., Result], job: tuple[Any, ...], seconds: float) -> Result:
    """faulthandler's watchdog is a native thread, so it ends a worker that holds the GIL too."""
    with Path(os.devnull).open("w") as silence:
        faulthandler.disable()
        faulthandler.dump_traceback_later(seconds, exit=True, file=silence)
        try:
            return function(*job)
        finally:
            faulthandler.cancel_dump_traceback_later()
