"""Draws the README's picture and the gallery of docs/quality.md.

python benchmarks/gallery.py FONT_DIR
"""

import random
import sys
import tempfile
from pathlib import Path

from held_out import held_out_fonts, keep_only
from PIL import Image, ImageDraw, ImageFont

import glyphvae
from glyphvae.glyphs.sheets import GIVEN_INK

ROOT = Path(__file__).parent.parent
PICTURES = ROOT / "docs" / "pictures"
GIVEN = "Handglov"
LABEL = ImageFont.load_default(17)


def write(pen: ImageDraw.ImageDraw, at: tuple[int, int], text: str, font: Path, size: int) -> None:
    """Kerned text, with the given letters marked."""
    face = ImageFont.truetype(font, size)
    for end, char in enumerate(text, 1):
        x = at[0] + face.getlength(text[:end]) - face.getlength(char)
        pen.text((x, at[1]), char, GIVEN_INK if char in GIVEN else "black", face, anchor="ls")


def before_and_after(made: Path) -> Image.Image:
    source = ROOT / "examples" / "Partial.ttf"
    glyphvae.complete(source).save(made)
    picture = Image.new("RGB", (1400, 420), "white")
    pen = ImageDraw.Draw(picture)
    pen.text(
        (20, 12),
        "Partial.ttf: eight letters of a font that the model has never seen",
        "grey",
        LABEL,
    )
    write(pen, (20, 95), GIVEN, source, 60)
    pen.text((20, 135), "Full.ttf", "grey", LABEL)
    lines = ["ABCDEFGHIJKLMNOPQRSTUVWXYZ &@?!", "abcdefghijklmnopqrstuvwxyz 0123456789"]
    for row, line in enumerate([*lines, "Voilà: Zürich, Kraków, Plzeň — “just €45.”"]):
        write(pen, (20, 222 + 82 * row), line, made, 60)
    return picture


def gallery(folder: Path, made: Path, count: int = 20) -> Image.Image:
    text, height = "Handglov Quick brown fox, WALTZ & 1248?", 132
    picture = Image.new("RGB", (1200, height * count), "white")
    pen = ImageDraw.Draw(picture)
    for row, path in enumerate(
        random.Random(0).sample(sorted(held_out_fonts(folder, "test")), count)
    ):
        glyphvae.complete(keep_only(path, GIVEN, made.with_stem("partial"))).save(made)
        top = row * height
        pen.text((12, top + 4), path.stem, "grey", LABEL)
        pen.text((12, top + 62), text, "#999", ImageFont.truetype(path, 44), anchor="ls")
        write(pen, (12, top + 112), text, made, 44)
    return picture


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        made = Path(scratch) / "made.ttf"
        before_and_after(made).quantize(64).save(PICTURES / "before-after.png")
        gallery(Path(sys.argv[1]), made).quantize(64).save(PICTURES / "gallery.png")


if __name__ == "__main__":
    main()
