"""Has Chromium draw variable fonts along their axis, at poster and text size.

python benchmarks/variable_picture.py docs/pictures/variable.png SANS.ttf SERIF.ttf SCRIPT.ttf
"""

import argparse
import base64
import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

WEIGHTS = (300, 400, 550, 700)
POSTER, TEXT = (
    "Ragé&",
    "Pack my box with five dozen liquor jugs. À côté, 1½ crêpes: “Wavy Type”, €28.",
)
STYLE = """
body { margin: 0; padding: 24px 32px; width: 1536px; background: #fbf9f4; color: #1c1b1a;
       display: grid; grid-template-columns: repeat(4, 1fr); column-gap: 24px; }
h1 { font: 15px sans-serif; margin: 0; color: #8a857b; }
b { display: block; font-size: 108px; line-height: 150px; font-weight: inherit; }
p { font-size: 17px; line-height: 24px; margin: 0 0 12px; }
"""


def page_for(fonts: list[Path]) -> str:
    faces = [
        f"@font-face {{ font-family: f{n}; font-weight: 300 700; "
        f"src: url(data:font/ttf;base64,{base64.b64encode(path.read_bytes()).decode()}); }}"
        for n, path in enumerate(fonts)
    ]
    cells = [f"<h1>wght {weight}</h1>" for weight in WEIGHTS] + [
        f'<div style="font-family: f{n}; font-weight: {weight}"><b>{POSTER}</b><p>{TEXT}</p></div>'
        for n in range(len(fonts))
        for weight in WEIGHTS
    ]
    return f"<!doctype html><style>{STYLE}{''.join(faces)}</style>{''.join(cells)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("fonts", type=Path, nargs="+")
    options = parser.parse_args()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu", "--disable-lcd-text"]
        )
        page = browser.new_page(viewport={"width": 1600, "height": 100})
        page.set_default_timeout(120_000)
        page.set_content(page_for(options.fonts))
        # This fails if Chromium refuses a font.
        page.evaluate("Promise.all([...document.fonts].map((face) => face.load()))")
        page.screenshot(path=options.out, full_page=True)
        browser.close()


if __name__ == "__main__":
    main()
