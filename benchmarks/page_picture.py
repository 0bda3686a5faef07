"""Redraws the picture of docs/studio.md.

python benchmarks/page_picture.py [--out=docs/pictures/studio.png]
"""

import argparse
import io
import shutil

from PIL import Image
from playwright.sync_api import sync_playwright
from studio_load import studio


def screenshot() -> Image.Image:
    with studio() as (url, _), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.set_default_timeout(120_000)
        page.goto(url)
        page.get_by_role("button", name="Try the example").click()
        page.get_by_label("Mark my letters").check()
        page.get_by_text("7 yours").wait_for()
        page.get_by_text("Looking for designs").wait_for(state="hidden")
        return Image.open(io.BytesIO(page.screenshot()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", default="docs/pictures/studio.png")
    out = parser.parse_args().out
    screenshot().convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(out, optimize=True)


if __name__ == "__main__":
    main()
