import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from glyphvae import progress
from glyphvae.studio import lanes, reader
from glyphvae.studio.lanes import Dropped, Lane, Lanes


def test_a_font_pauses_for_a_draft_and_a_withdrawn_one_never_starts(monkeypatch):
    monkeypatch.setattr(lanes, "_LONGEST_PAUSE", 60)
    begun, drafting, order = threading.Event(), threading.Event(), []

    def font():
        begun.set()
        drafting.wait(60)
        progress.begin("Next", 0.5, 1)
        order.append("font")

    def draft():
        drafting.set()
        time.sleep(0.1)
        order.append("draft")

    async def run():
        each, stay = Lanes(), asyncio.Event().wait
        first = asyncio.ensure_future(each.run(Lane.FONTS, font, stay(), None))
        await asyncio.to_thread(begun.wait, 60)
        await each.run(Lane.FONTS, lambda: order.append("withdrawn"), asyncio.sleep(0), None)
        await each.run(Lane.DRAFTS, draft, stay(), None)
        await first
        await each.run(Lane.FONTS, lambda: order.append("last"), stay(), None)

    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, run()).result()
    assert order == ["draft", "font", "last"]


@pytest.mark.parametrize(("grace", "starts"), [(60, 1), (-1, 2)])
def test_a_reading_outlives_a_dropped_request_only_if_another_soon_asks(grace, starts, monkeypatch):
    monkeypatch.setattr(reader, "_GRACE", grace)
    one, memory, started = reader.Reader(), {}, []
    begun, left = threading.Event(), threading.Event()

    def work():
        started.append(1)
        begun.set()
        left.wait(60)
        return list(progress.counted("ab"))

    def leave(*_):
        begun.wait(60)
        raise Dropped

    with pytest.raises(Dropped), progress.watched(leave):
        one.read(work, "Reading", memory, "key")
    left.set()
    one.read(dict, "Behind it", {}, "other")
    assert one.read(work, "Reading", memory, "key") == ["a", "b"] and len(started) == starts
