"""A font as a folder with one picture a glyph."""

import io
import math
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from xml.sax.saxutils import escape

from fontTools.pens.svgPathPen import SVGPathPen
from fontTools.pens.transformPen import TransformPen
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

from glyphvae.fontfile import original
from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.shapes import Box, box, has_ink

PIXELS_PER_EM = 256


def _framed(font: TTFont) -> Iterator[tuple[str, Outline, Box]]:
    """Each visible character, in a frame of the line's height that holds its advance and ink."""
    names = original.characters(font)
    drawn = original.outlines(font, set(names.values()))
    top, bottom = font["OS/2"].usWinAscent, -font["OS/2"].usWinDescent
    for char, name in names.items():
        path, advance = outline = drawn[name]
        if has_ink(path) and unicodedata.category(char)[0] != "C":
            left, right = (
                math.floor(min(box(path).left, 0)),
                math.ceil(max(box(path).right, advance)),
            )
            yield char, outline, Box(left, bottom, right, top)


def _file_name(char: str) -> str:
    """The code point, since a and A are one name on many systems, and / and ? are none."""
    return f"U+{ord(char):04X}"


def write_svgs(data: bytes, family: str, folder: Path) -> None:
    """Coordinates are font units with y downwards and the origin on the baseline."""
    folder.mkdir()
    for char, outline, frame in _framed(original.load(data)):
        pen = SVGPathPen(None, ntos="{:g}".format)
        outline.path.draw(TransformPen(pen, (1, 0, 0, -1, 0, 0)))
        (folder / f"{_file_name(char)}.svg").write_text(
            '<svg xmlns="http://www.w3.org/2000/svg" '
            f'viewBox="{frame.left} {-frame.top} {frame.width} {frame.height}">\n'
            f"<title>{escape(f'{family}: {char}')}</title>\n"
            f'<path d="{pen.getCommands()}"/>\n</svg>\n',
            encoding="utf-8",
        )


def write_pngs(data: bytes, folder: Path) -> None:
    """Black on white, all on one baseline."""
    folder.mkdir()
    font = original.load(data)
    face = ImageFont.truetype(io.BytesIO(data), PIXELS_PER_EM, layout_engine=ImageFont.Layout.BASIC)
    scale, margin = PIXELS_PER_EM / font["head"].unitsPerEm, PIXELS_PER_EM // 32
    for char, _, frame in _framed(font):
        size = round(scale * frame.width) + 2 * margin, round(scale * frame.height) + 2 * margin
        picture = Image.new("L", size, "white")
        origin = margin - round(scale * frame.left), margin + round(scale * frame.top)
        ImageDraw.Draw(picture).text(origin, char, "black", face, "ls")
        picture.save(folder / f"{_file_name(char)}.png")
