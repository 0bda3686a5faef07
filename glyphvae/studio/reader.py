"""One thread that reads every file, and remembers what it read."""

import threading
import time
from collections.abc import Callable, Hashable, MutableMapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Any, TypeVar

from glyphvae import progress
from glyphvae.studio.lanes import Dropped

_Result = TypeVar("_Result")

# In seconds. A request that supersedes another comes at once, and wants the same files.
_GRACE, _GLANCE = 0.5, 0.05
SHARE = 0.5  # Of a request's progress, if it has to wait for a file.


@dataclass(eq=False)
class Reading:
    version: Hashable
    result: Future[Any] = field(default_factory=Future)
    done: float = 0
    waiting: int = 0
    left_at: float = 0


Memory = MutableMapping[Hashable, Reading]


class Reader:
    """PDFium and FreeType's faces are not for several threads, and photos take much memory."""

    def __init__(self) -> None:
        self._thread, self._lock = ThreadPoolExecutor(1), threading.Lock()

    def read(
        self,
        work: Callable[[], _Result],
        stage: str,
        memory: Memory,
        key: Hashable,
        version: Hashable = None,
    ) -> _Result:
        """What `work` returns or raises. `memory` holds one `version` of that for each `key`.

        Whoever waits here may be dropped, while the reading goes on for the next to ask.
        """
        with self._lock:
            reading = memory.get(key)
            if reading is None or reading.version != version or reading.result.cancelled():
                reading = memory[key] = Reading(version)
                self._thread.submit(self._run, reading, work)
            reading.waiting += 1
        try:
            while not wait([reading.result], _GLANCE).done:
                progress.begin(stage, SHARE * reading.done, SHARE)
            result: _Result = reading.result.result()
            return result
        finally:
            with self._lock:
                reading.waiting, reading.left_at = reading.waiting - 1, time.monotonic()

    def recalled(self, memory: Memory, key: Hashable) -> Any:
        """What was read under this key, or None if nothing has been."""
        with self._lock:
            result = memory[key].result if key in memory else None
        is_read = result and result.done() and not (result.cancelled() or result.exception())
        return result.result() if result and is_read else None

    def _run(self, reading: Reading, work: Callable[[], object]) -> None:
        def watch(_: str, done: float) -> None:
            reading.done = done
            with self._lock:
                if not reading.waiting and time.monotonic() > reading.left_at + _GRACE:
                    reading.result.cancel()
                    raise Dropped

        try:
            with progress.watched(watch):
                watch("", 0)
                reading.result.set_result(work())
        except Dropped:
            pass
        except Exception as error:
            reading.result.set_exception(error)
