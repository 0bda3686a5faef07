"""A font program as documents hold it: outlines, perhaps with no names, metrics or Unicode."""

import ctypes
import io
import re
from dataclasses import dataclass, field

import freetype
from fontTools.ttLib.sfnt import SFNTReader

from glyphvae.glyphs.outline import Outline
from glyphvae.sources.fonts import faces, legacy_maps

# Name IDs: copyright, version, trademark, maker, designer, their addresses, and licence.
_CREDITS = (0, 5, 7, 8, 9, 11, 12, 13, 14)
_ENGLISH = {(1, 0): "mac_roman", (3, 0x409): "utf-16-be"}  # By platform and language.
SMALL_FORM = re.compile(
    r"\.(sc|smcp|c2sc|pcap|c2pc|small|sups|subs|sinf|numr|dnom|ordn|sup|inf)|^[A-Z]\w*small$"
)


@dataclass(frozen=True)
class About:
    """What a program says of itself. `credits` are by their IDs in the name table."""

    postscript_name: str
    units_per_em: int
    is_quadratic: bool = False
    family: str = ""
    is_fixed_pitch: bool = False
    embedding: int = 0
    credits: dict[int, str] = field(default_factory=dict)


class _PostScriptInfo(ctypes.Structure):
    """FreeType's PS_FontInfoRec, which freetype-py does not wrap."""

    _fields_ = [
        *((name, ctypes.c_char_p) for name in ("version", "notice", "full", "family", "weight")),
        ("italic_angle", ctypes.c_long),
        ("is_fixed_pitch", ctypes.c_ubyte),
        ("underline", ctypes.c_short * 2),
    ]


class Program:
    """TrueType, CFF or Type 1. A glyph is a number: its CID in a CID-keyed font, else its index.

    Raises:
        freetype.FT_Exception: If the data is no font.
    """

    def __init__(self, data: bytes, member: int = 0, by_cid: bool = False) -> None:
        self._wrapper = self.face = freetype.Face(io.BytesIO(data), member)
        if by_cid and data.startswith(b"OTTO"):
            # Only without the wrapper does FreeType find glyphs by CID.
            self.face = freetype.Face(io.BytesIO(SFNTReader(io.BytesIO(data))["CFF "]))
        # A pixel is then a font unit.
        self.face.set_char_size(64 * self.face.units_per_EM)

    def about(self) -> About:
        face, info = self._wrapper, _PostScriptInfo()
        freetype.FT_Get_PS_Font_Info(face._FT_Face, ctypes.byref(info))
        credits = {0: (info.notice or b"").decode("latin-1")}
        records = [face.get_sfnt_name(index) for index in range(face.sfnt_name_count)]
        for kind, encoding in _ENGLISH.items():
            for record in records:
                if (record.platform_id, record.language_id) == kind and record.name_id in _CREDITS:
                    credits[record.name_id] = record.string.decode(encoding, "replace")
        return About(
            (face.postscript_name or b"").decode("latin-1"),
            self.face.units_per_EM,
            self.face.get_format() == b"TrueType",
            (face.family_name or b"").decode("latin-1"),
            face.is_fixed_width,
            freetype.FT_Get_FSType_Flags(face._FT_Face) & 0xFFFF,
            {name_id: text for name_id, text in credits.items() if text},
        )

    def characters(self) -> dict[str, int]:
        """By the program's own Unicode map or, failing that, its glyphs' names."""
        codes = legacy_maps.unicode_map(self.face)
        return {chr(code): glyph for code, glyph in codes.items() if not self.is_small_form(glyph)}

    def name_of(self, glyph: int) -> str:
        if not self.face.has_glyph_names or glyph >= self.face.num_glyphs:
            return ""
        return self.face.get_glyph_name(glyph).decode("latin-1")

    def named(self, name: str) -> int:
        return self.face.get_name_index(name.encode())

    def is_small_form(self, glyph: int) -> bool:
        """Small capitals and superiors are labelled as the letters that they stand for."""
        return bool(SMALL_FORM.search(self.name_of(glyph)))

    def has_ink(self, glyph: int) -> bool:
        """Subsets keep the numbers of glyphs that they lack, as empty or broken entries."""
        try:
            self.face.load_glyph(glyph, faces.LOAD_FLAGS)
        except freetype.FT_Exception:
            return False
        return glyph != 0 and self.face.glyph.outline.n_points > 2

    def has_advance(self, glyph: int) -> bool:
        try:
            return glyph != 0 and self.outline(glyph).advance > 0
        except freetype.FT_Exception:
            return False

    def outline(self, glyph: int) -> Outline:
        self.face.load_glyph(glyph, faces.LOAD_FLAGS)
        path = faces.decomposed(self.face.glyph.outline, 1 / 64)
        return Outline(path, max(self.face.glyph.advance.x / 64, 0))
