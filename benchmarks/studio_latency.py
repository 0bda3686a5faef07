"""Times the studio in Chromium: from lifting the pen to the painted draft, and to the whole font.

    python benchmarks/studio_latency.py [--strokes=20] [--font=PATH] [--model=PATH]

It draws with the mouse on the example, first as it is and then with the weight raised. With
--font it does the same over that upload. Every other stroke comes while a whole font is
being made.
"""

import argparse
import re
import shutil
import statistics
from collections.abc import Iterator
from itertools import cycle, islice

from playwright.sync_api import Page, sync_playwright
from studio_load import studio

# Letters of one stroke, so that each stroke changes the style.
_LETTERS = {
    "L": [(450, -660), (450, -40), (800, -40)],
    "Z": [(450, -660), (850, -660), (450, -40), (850, -40)],
    "N": [(450, -40), (450, -660), (870, -40), (870, -660)],
    "W": [(300, -660), (470, -40), (650, -620), (830, -40), (1000, -660)],
}
_ON_SCREEN = """(points) => points.map(([x, y]) => {
    const place = new DOMPoint(x, y).matrixTransform(pad.getScreenCTM());
    return [place.x, place.y];
})"""
_SINCE_THE_STROKE = """(name) => {
    const last = (mark) => performance.getEntriesByName(mark).at(-1)?.startTime;
    return last(name) > last("stroke") && last(name) - last("stroke");
}"""


def settle(page: Page) -> None:
    page.wait_for_timeout(500)
    page.wait_for_selector("body[data-state=ready]")


def seconds_to(page: Page, mark: str) -> float:
    # The page's policy forbids the eval that Playwright's own polling uses.
    for _ in range(6000):
        if milliseconds := page.evaluate(_SINCE_THE_STROKE, mark):
            return milliseconds / 1000
        page.wait_for_timeout(50)
    raise TimeoutError(f"no {mark} was painted")


def trace_out(page: Page, char: str, number: int) -> None:
    """Draws a letter afresh, a little differently each time, and leaves the pen down."""
    page.locator(f'#glyphs [data-char="{char}"]').click()
    if page.locator("#clear").is_enabled():
        # The font without this letter is then being made during the stroke.
        page.evaluate("performance.clearMarks('draft')")
        page.locator("#clear").click()
        seconds_to(page, "draft")
        page.wait_for_timeout(200)
    page.locator("#pad").scroll_into_view_if_needed()
    first, *rest = page.evaluate(_ON_SCREEN, [(x + number, y) for x, y in _LETTERS[char]])
    page.mouse.move(*first)
    page.mouse.down()
    for point in rest:
        page.mouse.move(*point, steps=12)


def timings(page: Page, strokes: int) -> Iterator[tuple[str, float]]:
    twice_each = (char for char in cycle(_LETTERS) for _ in range(2))
    for number, char in enumerate(islice(twice_each, strokes)):
        trace_out(page, char, number)
        is_hurried = number % 2
        if not is_hurried:
            settle(page)
        page.mouse.up()
        yield "draft, behind a font" if is_hurried else "draft", seconds_to(page, "draft")
        if is_hurried:
            yield "whole font", seconds_to(page, "font")


def report(page: Page, case: str, strokes: int) -> None:
    for bolder in (0, 40):
        page.locator("#bolder").fill(str(bolder))
        settle(page)
        found: dict[str, list[float]] = {}
        for kind, seconds in timings(page, strokes):
            found.setdefault(kind, []).append(seconds)
        for kind, each in found.items():
            spread = f"{statistics.median(each):.2f} | {max(each):.2f}"
            print(f"| {case} | {bolder} | {kind} | {spread} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--strokes", type=int, default=20)
    parser.add_argument("--font")
    parser.add_argument("--model")
    options = parser.parse_args()
    with studio(options.model) as (url, _), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1440, "height": 1000})
        page.set_default_timeout(300_000)
        page.goto(url)
        page.locator("#start-example").click()
        print("| project | bolder | until | median s | worst s |\n" + "| --- " * 5 + "|")
        report(page, "the example", options.strokes)
        if options.font:
            page.goto(f"{url}/#home")
            with page.expect_file_chooser() as chooser:
                page.locator("#start-file").click()
            chooser.value.set_files(options.font)
            anyway = page.get_by_role("button", name="Use it anyway").filter(visible=True)
            taken = page.get_by_text(re.compile(r"\d yours")).filter(visible=True)
            anyway.or_(taken).first.wait_for()
            if anyway.count():
                anyway.click()
                taken.wait_for()
            page.locator("#ways").get_by_text("Draw").click()
            report(page, "the upload", options.strokes)


if __name__ == "__main__":
    main()
