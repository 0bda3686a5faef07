"""A finished font: what was given, what was made, and all that follows from the two."""

import copy
import unicodedata
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from fontTools.ttLib import TTFont

from glyphvae.errors import InputError, brief
from glyphvae.finishing.accents import COMPOSABLE
from glyphvae.finishing.typeface import assemble
from glyphvae.fontfile import original
from glyphvae.fontfile.destination import FONT_SUFFIXES, check_destination, check_picture, writing
from glyphvae.fontfile.glyph_tables import add_glyphs, with_other_curves
from glyphvae.fontfile.gpos import add_kerning, read_kerning
from glyphvae.fontfile.metadata import describe
from glyphvae.fontfile.naming import check_name, family_of
from glyphvae.glyphs import charsets
from glyphvae.glyphs.outline import NOTDEF, Outline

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
        fixed_pitch = "post" in font and bool(font["post"].isFixedPitch)
        typeface = assemble(present, made, font["head"].unitsPerEm, fixed_pitch)
        if typeface is None:
            raise InputError(f"{source or self.family}: no visible character to build a font on")
        self._typeface, self.added = typeface, typeface.added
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
        characters = "".join(sorted(self._typeface.outlines, key=_chart_order))
        picture = draw_specimen(
            self._data, self.family, self._typeface.style, characters, self.added
        )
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
        names = add_glyphs(font, self._typeface.additions)
        if kerned := self._typeface.kerned:
            glyphs = [names[char] for char in kerned]
            add_kerning(font, glyphs, self._typeface.kerning(read_kerning(font, glyphs)))
        return self._described(font)

    def _described(self, font: TTFont) -> bytes:
        describe(font, self.family, self._typeface.style, self._typeface.outlines.values())
        for change in self._amendments:
            change(font)
            describe(font, self.family, self._typeface.style, self._typeface.outlines.values())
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


def _chart_order(char: str) -> tuple[int, bool, str]:
    """Plain letters, digits and signs come before accented letters."""
    category = unicodedata.category(char)
    if category in ("Lu", "Ll"):
        return (3 if "\x7f" < char < "\u0370" or char >= "\u1e00" else 0), category == "Ll", char
    return (1 if category == "Nd" else 2), False, char
