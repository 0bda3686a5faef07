"""A finished font: what was given, what was made, and all that follows from the two."""

import copy
import zlib
from collections.abc import Callable, Collection, Container, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from fontTools.ttLib import TTFont

from glyphvae.errors import InputError, blaming
from glyphvae.finishing.typeface import STUDIED, assemble
from glyphvae.fontfile import original, unfinished
from glyphvae.fontfile.destination import (
    DESIGN_SUFFIXES,
    FONT_SUFFIXES,
    check_destination,
    check_picture,
    writing,
)
from glyphvae.fontfile.glyph_tables import add_glyphs, has_room, is_hinted, with_other_curves
from glyphvae.fontfile.gpos import drop_legacy_pairs
from glyphvae.fontfile.layout.layout import Layout, lay_out
from glyphvae.fontfile.metadata import describe
from glyphvae.fontfile.naming import check_name, family_of, reserved_names
from glyphvae.fontfile.original import Original
from glyphvae.fontfile.smoothing import smooth
from glyphvae.glyphs.outline import NOTDEF, Outline
from glyphvae.sources.fonts.composites import pictured
from glyphvae.sources.fonts.draft import Draft


class Font:
    """A complete font, ready to save. Make one with `extend` or `new`.

    `family` is its name, and `added` holds the visible characters that the source lacked.
    `chosen` limits the characters that are added; by default they are the usual ones.
    """

    def __init__(
        self,
        base: Original,
        made: Mapping[str, Outline],
        name: str | None,
        source: Path | None,
        own: Container[str] | None = None,
        alternates: Mapping[str, Sequence[Outline]] | None = None,
        chosen: Collection[str] | None = None,
    ) -> None:
        self._alternates = alternates or {}
        self._base, self._name, self.sources = base, name, [source] if source else []
        font = original.load(base.data)
        self.family = name or family_of(font, source.stem if source else "")
        if pictures := pictured(font):
            given = {char for char, glyph in original.characters(font).items() if glyph in pictures}
            made = {char: outline for char, outline in made.items() if char not in given}
        present = unfinished.present(font, base, [*STUDIED, *made, " ", "\xa0", NOTDEF], made)
        fixed_pitch = "post" in font and bool(font["post"].isFixedPitch)
        typeface = assemble(present, made, font["head"].unitsPerEm, fixed_pitch, own, chosen)
        if typeface is None:
            raise InputError(f"{source or self.family}: no visible character to build a font on")
        self.is_full = not has_room(font, len(typeface.additions))
        if self.is_full:
            kept = {c: o for c, o in typeface.outlines.items() if c not in typeface.additions}
            typeface = replace(typeface, outlines=kept, additions={}, added="")
        self._typeface, self.added = typeface, typeface.added
        self._is_cff = "CFF " in font
        shapes = [
            (key, new.outline.advance, new.outline.path.points)
            for key, new in sorted(typeface.additions.items())
        ]
        self._fingerprint = zlib.crc32(repr(shapes).encode(), _checksum_of_glyphs(font))
        self._amendments: tuple[Callable[[TTFont], None], ...] = ()
        self._data, self._names, self._layout = self._build(base.data)

    @classmethod
    def extend(
        cls,
        source: Path,
        made: Mapping[str, Outline],
        name: str | None = None,
        compiled: bytes | None = None,
        draft: Draft | None = None,
        chosen: Collection[str] | None = None,
    ) -> "Font":
        """The font in `source` with what it lacks. `made` is in its units, and replaces no ink.

        A source that is not itself a font file comes `compiled` as one, or as a designer's `draft`.
        """
        name = None if name is None else check_name(name)
        with blaming(source):
            return cls(original.opened(source, compiled, draft), made, name, source, chosen=chosen)

    @classmethod
    def new(
        cls,
        outlines: Mapping[str, Outline],
        name: str,
        units_per_em: int = 1000,
        own: Container[str] | None = None,
        alternates: Mapping[str, Sequence[Outline]] | None = None,
        chosen: Collection[str] | None = None,
    ) -> "Font":
        """A font of these outlines alone, its weight, slant and line heights measured from them.

        `own` has the characters that the user drew; by default all. `alternates` are further
        drawings of some.
        """
        if not 16 <= units_per_em <= 16384:
            raise InputError(f"a font has 16 to 16384 units per em, not {units_per_em}")
        blank = Original(original.blank(units_per_em))
        return cls(blank, outlines, check_name(name), None, own, alternates, chosen)

    def credit(self, source: Path, given: Container[str]) -> None:
        """Marks characters of a new font as given in `source`, which is then never overwritten."""
        self.sources = [*self.sources, source]
        self.added = "".join(char for char in self.added if char not in given)

    @property
    def notes(self) -> list[str]:
        """What the user should know: what could not be kept, and names that may not be used."""
        notes = list(self._base.notes)
        if self.is_full:
            notes.append("Nothing is added, since the font has all the glyphs that one can hold.")
        for name in reserved_names(self.tables()):
            notes.append(
                f"The licence reserves the name {name!r}; give --name before you share it."
            )
        return notes

    def tables(self) -> TTFont:
        """A copy of the font, as fontTools sees it."""
        return original.load(self._data)

    def amended(self, change: Callable[[TTFont], None]) -> "Font":
        """This font with a change to what it says of itself, in every format."""
        twin = copy.copy(self)
        twin._amendments += (change,)
        twin._data = twin._described(self.tables())
        return twin

    def save(self, path: str | Path) -> list[str]:
        """Writes the format that the path names, and returns what that format could not keep."""
        path, suffix = check_destination(path, self.sources)
        with blaming(next(iter(self.sources), None)), writing(path) as draft:
            if suffix in DESIGN_SUFFIXES:
                return self._save_design(draft)
            if suffix in FONT_SUFFIXES:
                draft.write_bytes(self.encoded(suffix))
                if self._converts(suffix) and is_hinted(self.tables()):
                    own = ".otf" if self._is_cff else ".ttf"
                    return [f"The hints are left out; only a {own} or a web font can keep them."]
                return []
            from glyphvae.fontfile import folders

            if suffix == ".svg":
                folders.write_svgs(self._data, self.family, draft)
            else:
                folders.write_pngs(self._data, draft)
            return []

    def _save_design(self, out: Path) -> list[str]:
        from glyphvae.fontfile.designs import saving

        base, additions = self._base, self._typeface.additions
        if base.draft and not base.follow:
            same = self._name == base.draft.master.info.familyName
            name = None if same else self._name
            return saving.save_completed(
                base.draft, additions, self._names, self._layout, name, out
            )
        font = original.load(self.encoded(".otf"))
        made = {self._names[key] for key in additions if key in self.added or len(key) > 1}
        components = {
            self._names[key]: [(self._names[part], x, y) for part, x, y in new.components]
            for key, new in additions.items()
        }
        return saving.save_decompiled(font, made, components, self._layout, base, out)

    def specimen(self, path: str | Path) -> None:
        """Writes a PNG that shows the characters, given ones in red, and some text."""
        from glyphvae.fontfile.specimen import draw_specimen

        path = check_picture(path, self.sources, "a specimen")
        characters = "".join(self._typeface.outlines)
        picture = draw_specimen(
            self._data, self.family, self._typeface.style, characters, self.added
        )
        with writing(path) as draft:
            picture.save(draft, "PNG", compress_level=3)

    def _converts(self, suffix: str) -> bool:
        return suffix == (".ttf" if self._is_cff else ".otf")

    def encoded(self, suffix: str) -> bytes:
        if self._converts(suffix):
            return self._build(with_other_curves(self._base.data))[0]
        if suffix.startswith(".woff"):
            font = original.load(self._data)
            drop_legacy_pairs(font)
            font.flavor = suffix[1:]
            return original.dump(font)
        return self._data

    def _build(self, base: bytes) -> tuple[bytes, dict[str, str], Layout]:
        """The font, its glyphs' names by character or key, and the rules that it gained."""
        font, typeface = original.load(base), self._typeface
        names = add_glyphs(font, typeface.additions)
        filled = {names[key]: new.outline for key, new in typeface.additions.items()}
        font = unfinished.finish(font, original.load(base), self._base, filled)
        layout = lay_out(font, typeface, names, self._alternates)
        smooth(font)
        return self._described(font), names, layout

    def _described(self, font: TTFont) -> bytes:
        drawn = chain(self._typeface.outlines.values(), *self._alternates.values())
        facts = self.family, self._typeface.style, list(drawn)
        describe(font, *facts, self._fingerprint)
        for change in self._amendments:
            change(font)
            describe(font, *facts, self._fingerprint)
        return original.dump(font)


def _checksum_of_glyphs(font: TTFont) -> int:
    """Of the file as it was read. That of the whole file would change with its time stamp."""
    return zlib.crc32(font.reader["glyf" if "glyf" in font else "CFF "])
