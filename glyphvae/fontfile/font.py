"""A finished font: what was given, what was made, and all that follows from the two."""

import copy
import math
import unicodedata
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pathops
from fontTools.ttLib import TTFont

from glyphvae.errors import InputError, brief
from glyphvae.fontfile import original
from glyphvae.fontfile.accents import COMPOSABLE, compose
from glyphvae.fontfile.destination import FONT_SUFFIXES, check_destination, check_picture, writing
from glyphvae.fontfile.glyph_tables import NOTDEF, Addition, add_glyphs, with_other_curves
from glyphvae.fontfile.gpos import add_kerning, read_kerning
from glyphvae.fontfile.kerning import is_kerned, kern
from glyphvae.fontfile.metadata import describe
from glyphvae.fontfile.naming import check_name, family_of
from glyphvae.fontfile.shapes import has_ink, merged, moved, rectangle, together
from glyphvae.fontfile.style import Style, common_advance, measure
from glyphvae.glyphs import charsets
from glyphvae.glyphs.outline import Outline

_MAX_COORDINATE = 2**15 - 1
# The source's characters that are looked at. Others pass through without being decoded.
_STUDIED = "".join(charsets.NAMED.values()) + COMPOSABLE


class Font:
    """A complete font, ready to save. Make one with `extend` or `new`.

    `family` is its name, and `added` holds the visible characters that the source lacked.
    """

    def __init__(
        self, base: bytes, made: Mapping[str, Outline], name: str | None, source: Path | None
    ) -> None:
        self._base, self._source = base, source
        font = original.load(base)
        self.family = name or family_of(font, source.stem if source else "")
        names = original.characters(font) | {NOTDEF: font.getGlyphName(0)}
        keys = [key for key in (*_STUDIED, *made, " ", "\xa0", NOTDEF) if key in names]
        drawn = original.outlines(font, {names[key] for key in keys})
        present = {key: drawn[names[key]] for key in keys}
        given = {key: o for key, o in present.items() if key != NOTDEF and has_ink(o.path)}
        inked = {c: o for c, o in _cleaned(made).items() if c not in given and has_ink(o.path)}
        if not given and not inked:
            raise InputError(f"{source or self.family}: no visible character to build a font on")
        self._style = measure(given | inked, font["head"].unitsPerEm)
        if given and "post" in font and font["post"].isFixedPitch:
            self._style = replace(self._style, pitch=self._style.pitch or common_advance(given))

        inked = {char: _on_pitch(outline, self._style) for char, outline in inked.items()}
        self._additions = {char: Addition(outline) for char, outline in inked.items()}
        self._additions |= compose(given | inked, self._style)
        self.added = "".join(sorted(key for key in self._additions if len(key) == 1))
        self._outlines = given | {char: self._additions[char].outline for char in self.added}
        self._additions |= _essentials(present, made, self._outlines, self._style)

        self._unkerned = self.added
        self._is_cff = "CFF " in font
        self._amendments: tuple[Callable[[TTFont], None], ...] = ()
        self._data = self._build(base)

    @classmethod
    def extend(
        cls,
        source: Path,
        made: Mapping[str, Outline],
        name: str | None = None,
        compiled: bytes | None = None,
    ) -> "Font":
        """The font in `source` with what it lacks. `made` is in its units, and replaces no ink.

        A source that is not itself a font file comes `compiled` as one.
        """
        name = None if name is None else check_name(name)
        with _blaming(source):
            return cls(compiled or original.read(source), made, name, source)

    @classmethod
    def new(cls, outlines: Mapping[str, Outline], name: str, units_per_em: int = 1000) -> "Font":
        """A font of these outlines alone, its weight, slant and line heights measured from them."""
        if not 16 <= units_per_em <= 16384:
            raise InputError(f"a font has 16 to 16384 units per em, not {units_per_em}")
        return cls(original.blank(units_per_em), outlines, check_name(name), None)

    def credit(self, source: Path, given: Container[str]) -> None:
        """Marks characters of a new font as given in `source`, which is then never overwritten."""
        self._source = source
        self.added = "".join(char for char in self.added if char not in given)

    def tables(self) -> TTFont:
        """A copy of the font, as fontTools sees it."""
        return original.load(self._data)

    def amended(self, change: Callable[[TTFont], None]) -> "Font":
        """This font with a change to what it says of itself, in every format."""
        twin = copy.copy(self)
        twin._amendments += (change,)
        twin._data = twin._described(self.tables())
        return twin

    def save(self, path: str | Path) -> None:
        """Writes .ttf, .otf, .woff2, .woff or .ufo, or a folder for DIR/*.svg and DIR/*.png."""
        path, suffix = check_destination(path, self._source)
        with _blaming(self._source), writing(path) as draft:
            if suffix in FONT_SUFFIXES:
                draft.write_bytes(self._encode(suffix))
                return
            from glyphvae.fontfile import folders

            if suffix == ".ufo":
                folders.write_ufo(self._encode(".otf"), self.family, draft)
            elif suffix == ".svg":
                folders.write_svgs(self._data, self.family, draft)
            else:
                folders.write_pngs(self._data, draft)

    def specimen(self, path: str | Path) -> None:
        """Writes a PNG that shows the characters, given ones in red, and some text."""
        from glyphvae.fontfile.specimen import draw_specimen

        path = check_picture(path, self._source, "a specimen")
        characters = "".join(sorted(self._outlines, key=_chart_order))
        picture = draw_specimen(self._data, self.family, self._style, characters, self.added)
        with writing(path) as draft:
            picture.save(draft, "PNG", compress_level=3)

    def _encode(self, suffix: str) -> bytes:
        if suffix == (".ttf" if self._is_cff else ".otf"):
            return self._build(with_other_curves(self._base))
        if suffix.startswith(".woff"):
            font = original.load(self._data)
            font.flavor = suffix[1:]
            return original.dump(font)
        return self._data

    def _build(self, base: bytes) -> bytes:
        font = original.load(base)
        names = add_glyphs(font, self._additions)
        kerned = {char: o for char, o in sorted(self._outlines.items()) if is_kerned(char)}
        if kerned and not self._style.pitch:
            glyphs = [names[char] for char in kerned]
            own = read_kerning(font, glyphs)
            add_kerning(font, glyphs, kern(kerned, self._style, own, self._unkerned))
        return self._described(font)

    def _described(self, font: TTFont) -> bytes:
        describe(font, self.family, self._style, self._outlines.values())
        for change in self._amendments:
            change(font)
            describe(font, self.family, self._style, self._outlines.values())
        return original.dump(font)


@contextmanager
def _blaming(source: Path | None) -> Iterator[None]:
    """fontTools decodes tables on first use, and lets its decoders' own exceptions through."""
    try:
        yield
    except Exception as error:
        if source is None or isinstance(error, InputError):
            raise
        raise InputError(f"{source}: damaged or unsupported font ({brief(error)})") from error


def _cleaned(made: Mapping[str, Outline]) -> dict[str, Outline]:
    for char, (path, advance) in made.items():
        numbers = (advance, *path.controlPointBounds)
        if advance < 0 or not all(abs(number) <= _MAX_COORDINATE for number in numbers):
            raise InputError(f"the outline of {char!r} does not fit a font's coordinates")
    return {char: Outline(merged(path), round(advance)) for char, (path, advance) in made.items()}


def _on_pitch(outline: Outline, style: Style) -> Outline:
    if style.pitch is None:
        return outline
    return Outline(moved(outline.path, (style.pitch - outline.advance) / 2), style.pitch)


def _essentials(
    present: Mapping[str, Outline],
    made: Mapping[str, Outline],
    visible: Mapping[str, Outline],
    style: Style,
) -> dict[str, Addition]:
    """The two spaces and the box for missing characters, where the font has none that works."""
    usual = sorted(outline.advance for outline in visible.values())[len(visible) // 2]
    own, drawn = ([o[c].advance for c in " \xa0" if c in o] for o in (present, made))
    space = Outline(pathops.Path(), next(filter(None, [*own, style.pitch, *drawn, usual / 2]), 1))
    lacking = {c: Addition(space) for c in " \xa0" if c not in present or not present[c].advance}
    if not has_ink(present[NOTDEF].path):
        width, top = style.pitch or 0.8 * style.cap_height, style.cap_height
        left, right, line = 0.12 * width, 0.88 * width, math.ceil(min(style.stem, width / 12))
        hole = rectangle(left + line, line, right - line, top - line)
        hole.reverse()
        lacking[NOTDEF] = Addition(Outline(together(rectangle(left, 0, right, top), hole), width))
    return lacking


def _chart_order(char: str) -> tuple[int, bool, str]:
    """Plain letters, digits and signs come before accented letters."""
    category = unicodedata.category(char)
    if category in ("Lu", "Ll"):
        return (3 if "\x7f" < char < "\u0370" or char >= "\u1e00" else 0), category == "Ll", char
    return (1 if category == "Nd" else 2), False, char
