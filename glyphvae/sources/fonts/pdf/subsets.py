"""One of a PDF's font dictionaries, as outlines by character."""

import functools
import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from glyphvae.glyphs.outline import Outline
from glyphvae.sources.fonts.found import NAMELESS
from glyphvae.sources.fonts.pdf import encodings, type3
from glyphvae.sources.fonts.pdf.dictionaries import UNNAMED, FontDictionary
from glyphvae.sources.fonts.pdf.labelling import Labels, labelled
from glyphvae.sources.fonts.programs import About, Program

ABSENT = "is not embedded"
# Names that some producers give every font, and which say nothing of it.
_SERIAL_NAME = re.compile(rf"(CIDFont\+)?(F|T|TT|Font)[\d_]+|TT\w+[to]00|{UNNAMED}")
_MOST_COMPARED, _FEWEST_TO_RECOGNISE = 12, 3


class Unusable(Exception):
    """The message follows "the font"."""


@dataclass(frozen=True)
class Subset:
    """`glyphs` are drawn on demand. `cut` is what the PDF says of the weight and slant."""

    about: About
    glyphs: Mapping[str, Callable[[], Outline]]
    cut: tuple[object, ...] = ()

    def is_cut_from_the_same_font_as(self, other: "Subset") -> bool:
        """For subsets of one name, which a variable font's instances, for example, share."""
        mine, theirs = self.about, other.about
        if (mine.units_per_em, mine.is_quadratic) != (theirs.units_per_em, theirs.is_quadratic):
            return False
        shared = sorted(c for c in self.glyphs.keys() & other.glyphs.keys() if c.isalpha())
        if not shared:
            return self.cut == other.cut and not _SERIAL_NAME.fullmatch(mine.postscript_name)
        if _SERIAL_NAME.fullmatch(mine.postscript_name) and len(shared) < _FEWEST_TO_RECOGNISE:
            return False
        return all(
            np.allclose(self.glyphs[char]().metrics, other.glyphs[char]().metrics, atol=1)
            for char in shared[:_MOST_COMPARED]
        )


def pieces(fonts: list[FontDictionary]) -> list[list[FontDictionary]]:
    """Type 3 holds 256 glyphs, so a larger font comes as several with one descriptor."""
    groups = defaultdict(list)
    for font in fonts:
        groups[id((font.is_type3 and font.descriptor) or font)].append(font)
    return list(groups.values())


def read_subset(fonts: list[FontDictionary]) -> Subset:
    return _drawn(fonts) if fonts[0].is_type3 else _embedded(fonts[0])


def _embedded(font: FontDictionary) -> Subset:
    data = font.data("FontFile") or font.data("FontFile2") or font.data("FontFile3")
    if not data:
        raise Unusable(ABSENT)
    program = Program(data.lstrip(), by_cid=font.is_composite)
    labels = (encodings.of_composite if font.is_composite else encodings.of_simple)(font, program)
    glyphs = _labelled(labels, lambda g: program.has_ink(g) and not program.is_small_form(g))
    if " " in glyphs and not program.has_advance(glyphs[" "]):
        del glyphs[" "]
    about = program.about()
    # A name beyond ASCII is in the code page of the machine that wrote it.
    if (font.name.isascii() and not _SERIAL_NAME.fullmatch(font.name)) or not about.postscript_name:
        about = replace(about, postscript_name=font.name)
    cut = font.get("FontWeight"), font.get("ItalicAngle")
    return Subset(about, {c: functools.partial(program.outline, g) for c, g in glyphs.items()}, cut)


def _drawn(fonts: list[FontDictionary]) -> Subset:
    units, outlines, labels = type3.read(fonts)
    if not any(outline.path for outline in outlines.values()):
        raise Unusable("has bitmaps, and no outlines")
    glyphs = _labelled(labels, lambda glyph: bool(outlines[glyph].path))
    drawn = {char: functools.partial(outlines.__getitem__, g) for char, g in glyphs.items()}
    # Only shared letters can show that two such fonts are one.
    return Subset(About(fonts[0].name, units), drawn, (id(fonts[0]),))


def _labelled(labels: Labels, has_ink: Callable[[int], bool]) -> dict[str, int]:
    glyphs = labelled(labels, has_ink)
    if not glyphs.keys() - {" "}:
        raise Unusable("has no visible characters" if labels.stated else NAMELESS)
    return glyphs
