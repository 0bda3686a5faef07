"""Fonts for the font-file tests, and ways to look at one as its readers do."""

import io
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

import ots
import pathops
import uharfbuzz as hb
from fontTools.feaLib.builder import addOpenTypeFeaturesFromString
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from PIL import ImageFont

from glyphvae.fontfile import original
from glyphvae.fontfile.font import Font
from glyphvae.glyphs.charsets import ASCII
from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.shapes import box, moved, polygon, rectangle, scaled, slanted, together
from glyphvae.sources.fonts.faces import read_sfnt

GIVEN = "HandglovAV"
COPYRIGHT = "Copyright the designer"


@cache
def alphabet() -> dict[str, Outline]:
    """What the model would draw: Pillow's bundled sans, with simple marks. 1000 units an em."""
    font = TTFont(io.BytesIO(ImageFont.load_default(10).font_bytes))
    names = original.characters(font)
    drawn = original.outlines(font, names.values())
    outlines = {char: drawn[names[char]] for char in ASCII + "‘’“”" if char in names}
    acute = polygon((100, 600), (160, 600), (280, 740), (190, 740))
    roof = polygon((40, 600), (110, 600), (180, 680), (250, 600), (320, 600), (180, 750))
    marks = {
        "´": acute,
        "`": scaled(acute, -1, 1),
        "ˆ": roof,
        "˜": polygon((40, 610), (300, 640), (320, 710), (60, 680)),
        "¨": together(rectangle(60, 620, 140, 700), rectangle(220, 620, 300, 700)),
        "˚": moved(scaled(outlines["o"].path, 0.35, 0.35), -100, 430),
        "¸": polygon((120, -200), (260, -130), (200, 0), (150, 0), (180, -110)),
    }
    return outlines | {char: Outline(path, 360) for char, path in marks.items()}


def leaning(slant: float) -> dict[str, Outline]:
    return {
        char: Outline(moved(slanted(path, slant), -250 * slant), advance)
        for char, (path, advance) in alphabet().items()
    }


def monospaced(pitch: int) -> dict[str, Outline]:
    def fitted(path: pathops.Path) -> pathops.Path:
        narrow = scaled(path, min(0.85 * pitch / box(path).width, 1), 1)
        return moved(narrow, pitch / 2 - box(path).centre)

    return {char: Outline(fitted(path), pitch) for char, (path, _) in alphabet().items()}


def partial_font(
    folder: Path,
    cff: bool = False,
    outlines: dict[str, Outline] | None = None,
    features: str = "",
    edit: Callable[[TTFont], object] = lambda font: None,
) -> Path:
    """A font with an empty .notdef and no space. The glyph of A is named u0041."""
    outlines = outlines or {char: alphabet()[char] for char in GIVEN}
    glyphs = {".notdef": Outline(pathops.Path(), 500)}
    glyphs |= {f"u{ord(char):04X}": outline for char, outline in outlines.items()}
    builder = FontBuilder(1000, isTTF=not cff)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({ord(char): f"u{ord(char):04X}" for char in outlines})
    built = {}
    for name, (path, advance) in glyphs.items():
        pen = T2CharStringPen(advance - 400, None) if cff else TTGlyphPen(None)
        path.draw(pen if cff else Cu2QuPen(pen, 1))
        built[name] = pen.getCharString() if cff else pen.glyph()
    if cff:
        builder.setupCFF("Partial-Regular", {}, built, {"nominalWidthX": 400})
    else:
        builder.setupGlyf(built)
    builder.setupHorizontalMetrics({n: (o.advance, box(o.path).left) for n, o in glyphs.items()})
    builder.setupHorizontalHeader(ascent=720, descent=-100)
    builder.setupNameTable({0: COPYRIGHT, 1: "Partial", 2: "Regular", 6: "Partial-Regular"})
    builder.setupOS2(usWinAscent=720, usWinDescent=100, usWeightClass=300)
    builder.setupPost()
    if features:
        addOpenTypeFeaturesFromString(builder.font, features)
    edit(builder.font)
    path = folder / ("partial.otf" if cff else "partial.ttf")
    builder.save(path)
    return path


def saved(font: Font, path: Path) -> Path:
    """Saves the font and has the OpenType Sanitizer approve of it."""
    font.save(path)
    verdict = ots.sanitize(str(path), capture_output=True, text=True)
    assert verdict.returncode == 0, verdict.stderr
    return path


def completed(source: Path, suffix: str = "", name: str | None = None) -> Path:
    font = Font.extend(source, alphabet(), name)
    return saved(font, source.with_name("full" + (suffix or source.suffix)))


def shape(path: Path, text: str, kern: bool = True) -> list[tuple[int, int, int, int]]:
    """HarfBuzz's glyph id, advance, x offset and y offset for each glyph."""
    buffer = hb.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    hb.shape(hb.Font(hb.Face(read_sfnt(path))), buffer, {"kern": kern})
    placed = zip(buffer.glyph_infos, buffer.glyph_positions, strict=True)
    return [(info.codepoint, at.x_advance, at.x_offset, at.y_offset) for info, at in placed]


def kerning(path: Path, text: str) -> int:
    kerned, plain = (sum(glyph[1] for glyph in shape(path, text, on)) for on in (True, False))
    return kerned - plain


def drawn(path: Path, characters: Iterable[str]) -> dict[str, Outline]:
    font = TTFont(path)
    names = {char: font.getBestCmap()[ord(char)] for char in characters}
    outlines = original.outlines(font, names.values())
    return {char: outlines[name] for char, name in names.items()}
