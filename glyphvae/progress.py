"""Long work says how far it has come. Whoever watches may pause it there, or end it by raising."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from operator import length_hint
from typing import TypeVar

_Item = TypeVar("_Item")
_Span = tuple[float, float]


@dataclass
class _Watch:
    """`task` is the share of all the work that the task in hand has, and `step` its stage's."""

    watcher: Callable[[str, float], None]
    stage: str = ""
    task: _Span = (0, 1)
    step: _Span = (0, 1)
    done: float = 0

    def report(self) -> None:
        self.done = max(self.done, self.step[0])
        self.watcher(self.stage, self.done)


_watch: ContextVar[_Watch | None] = ContextVar("watch", default=None)


@contextmanager
def watched(watcher: Callable[[str, float], None]) -> Iterator[None]:
    """Tells `watcher` each stage of this thread's work, and a share done that never falls."""
    token = _watch.set(_Watch(watcher))
    try:
        yield
    finally:
        _watch.reset(token)


def begin(stage: str, start: float, end: float) -> None:
    """Starts a stage, which usually lasts from `start` to `end` of its task, out of 1."""
    if watch := _watch.get():
        watch.stage, watch.step = stage, _within(watch.task, start, end)
        watch.report()


def checkpoint() -> None:
    """Lets the watcher pause or drop the work, in a long stretch that has nothing to count."""
    if watch := _watch.get():
        watch.report()


@contextmanager
def task() -> Iterator[None]:
    """Makes the stage in hand a task, which has stages of its own."""
    with closing(counted([None])) as tasks:
        next(tasks)
        yield


def counted(
    items: Iterable[_Item], stage: str = "", total: int = 0
) -> Generator[_Item, None, None]:
    """The items, each a task with an equal share of the stage in hand."""
    if not (watch := _watch.get()):
        yield from items
        return
    whole, step, total = watch.task, watch.step, total or length_hint(items) or 1
    try:
        for number, item in enumerate(items):
            watch.task = watch.step = _within(step, number / total, (number + 1) / total)
            watch.stage = stage or watch.stage
            watch.report()
            yield item
    finally:
        watch.task, watch.step = whole, step


def _within(span: _Span, start: float, end: float) -> _Span:
    low, high = span
    return low + min(start, 1) * (high - low), low + min(end, 1) * (high - low)
