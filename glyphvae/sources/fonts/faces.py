"""Font files to glyphs."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import freetype
import numpy as np
import pathops
from fontTools.ttLib import TTFont

from glyphvae.errors import InputError
from glyphvae.files import require_file
from glyphvae.glyphs.glyph import Glyph, Metrics
from glyphvae.glyphs.picture import Picture
from glyphvae.sources.fonts import legacy_maps

SUFFIXES = {".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2"}
MAX_MEGABYTES = 200

_WEB_SIGNATURES = {b"wOFF", b"wOF2"}
SIGNATURES = {b"\0\1\0\0", b"true", b"OTTO", b"ttcf"} | _WEB_SIGNATURES
# FreeType rounds coordinates to integers, so they are magnified before it measures them.
_UNITS_PER_EM = 2**14
LOAD_FLAGS = freetype.FT_LOAD_NO_HINTING | freetype.FT_LOAD_NO_BITMAP


@dataclass(frozen=True)
class Face:
    """One style of a font file: a member of a collection, or a named instance."""

    path: Path
    _face: freetype.Face

    @property
    def family(self) -> str:
        return (self._face.family_name or b"").decode(errors="replace") or self.path.stem

    @property
    def style(self) -> str:
        return (self._face.style_name or b"").decode(errors="replace")

    @property
    def italic(self) -> bool:
        return bool(self._face.style_flags & freetype.FT_STYLE_FLAG_ITALIC)

    @property
    def units_per_em(self) -> int:
        return self._face.units_per_EM

    @property
    def has_unicode_map(self) -> bool:
        return legacy_maps.has_unicode_map(self._face)

    def glyphs(self, charset: str, size: int) -> dict[str, Glyph]:
        """The characters of `charset` that have ink here, `size` pixels square, in ems."""
        try:
            self._face.set_char_size(_UNITS_PER_EM)
            rendered = {char: self._render(char, size) for char in charset}
        except freetype.FT_Exception as error:
            raise InputError(f"{self.path}: damaged outlines {_reason(error)}") from error
        return {char: glyph for char, glyph in rendered.items() if glyph is not None}

    def pictures(self, charset: str, pixels_per_em: int, padding: int) -> dict[str, Picture]:
        """The characters that have ink, each with `padding` pixels of paper around it."""
        pictures = {}
        chars = self.glyphs(charset, pixels_per_em)
        self._face.set_pixel_sizes(0, pixels_per_em)
        for char in chars:
            self._face.load_char(char, LOAD_FLAGS | freetype.FT_LOAD_RENDER)
            slot, bitmap = self._face.glyph, self._face.glyph.bitmap
            ink = np.ctypeslib.as_array(bitmap._FT_Bitmap.buffer, (bitmap.rows, bitmap.pitch))
            pictures[char] = Picture(
                np.pad(ink / np.float32(255), padding),
                padding - slot.bitmap_left,
                padding + slot.bitmap_top,
                slot.advance.x / 64,
            )
        return pictures

    def path_of(self, char: str) -> pathops.Path:
        """The outline of a character that `glyphs` gave, in ems."""
        self._face.set_char_size(_UNITS_PER_EM)
        self._face.load_char(char, LOAD_FLAGS)
        return decomposed(self._face.glyph.outline, 1 / _UNITS_PER_EM)

    def _render(self, char: str, size: int) -> Glyph | None:
        index = self._face.get_char_index(ord(char))
        if index == 0:
            return None
        self._face.load_glyph(index, LOAD_FLAGS)
        slot = self._face.glyph
        outline = slot.outline
        box = outline.get_bbox()
        if box.xMax <= box.xMin or box.yMax <= box.yMin:
            return None
        metrics = Metrics(box.xMin, box.yMin, box.xMax, box.yMax, slot.advance.x)
        raster = _rasterise(outline, metrics, size)
        if not raster.any():
            return None
        return Glyph(raster / np.float32(255), metrics.scaled(1 / _UNITS_PER_EM))


def decomposed(outline: freetype.Outline, scale: float) -> pathops.Path:
    """FreeType draws each contour back to its start, but does not close it."""
    path = pathops.Path()

    def start(point: freetype.Vector, _: object) -> None:
        path.close()
        path.moveTo(point.x, point.y)

    outline.decompose(
        move_to=start,
        line_to=lambda a, _: path.lineTo(a.x, a.y),
        conic_to=lambda a, b, _: path.quadTo(a.x, a.y, b.x, b.y),
        cubic_to=lambda a, b, c, _: path.cubicTo(a.x, a.y, b.x, b.y, c.x, c.y),
    )
    path.close()
    return path.transform(scale, 0, 0, scale)


def _rasterise(outline: freetype.Outline, metrics: Metrics, size: int) -> np.ndarray:
    # FreeType's bitmaps have y upwards, its matrices are 16.16 and its pixels 26.6 fixed point.
    x_scale, _, _, y_scale, x_shift, y_shift = metrics.to_pixels((size, size))
    points = freetype.byref(outline._FT_Outline)
    matrix = freetype.Matrix(round(x_scale * 2**22), 0, 0, round(-y_scale * 2**22))
    freetype.FT_Outline_Transform(points, freetype.byref(matrix))
    shift = (freetype.FT_Pos(round(64 * pixels)) for pixels in (x_shift, size - y_shift))
    freetype.FT_Outline_Translate(points, *shift)
    raster = np.zeros((size, size), np.uint8)
    bitmap = freetype.FT_Bitmap(
        rows=size,
        width=size,
        pitch=size,
        buffer=raster.ctypes.data_as(freetype.POINTER(freetype.c_ubyte)),
        num_grays=256,
        pixel_mode=freetype.FT_PIXEL_MODE_GRAY,
    )
    if error := freetype.FT_Outline_Get_Bitmap(
        freetype.get_handle(), points, freetype.byref(bitmap)
    ):
        raise freetype.FT_Exception(error)
    return raster


def _reason(error: Exception) -> str:
    return "(" + str(error).removeprefix("FT_Exception:").strip(" ()") + ")"


def read_sfnt(path: Path) -> bytes:
    """The bytes of a font or collection, with any WOFF or WOFF2 wrapping removed."""
    require_file(path, "a font file", MAX_MEGABYTES)
    data = path.read_bytes()
    if data[:4] not in SIGNATURES:
        raise InputError(f"{path}: not a font file (TTF, OTF, TTC, WOFF or WOFF2)")
    if data[:4] not in _WEB_SIGNATURES:
        return data
    unwrapped = io.BytesIO()
    try:
        font = TTFont(io.BytesIO(data), recalcTimestamp=False)
        font.flavor = None
        font.save(unwrapped)
    except Exception as error:  # fontTools lets its decoders' own exceptions through.
        raise InputError(f"{path}: damaged web font {_reason(error)}") from error
    return unwrapped.getvalue()


def _open(path: Path, data: bytes, index: int) -> freetype.Face:
    try:
        face = freetype.Face(io.BytesIO(data), index)
    except freetype.FT_Exception as error:
        raise InputError(f"{path}: damaged or truncated font {_reason(error)}") from error
    if not face.is_scalable:
        raise InputError(f"{path}: the font has no outlines (truncated, or bitmaps only)")
    return face


def first_face(path: Path, data: bytes | None = None) -> Face:
    """The font in a file: a collection's first member, a variable font's default instance."""
    return Face(path, _open(path, data or read_sfnt(path), 0))


def all_faces(path: Path) -> Iterator[Face]:
    """Every member of a collection and every named instance of a variable font."""
    data = read_sfnt(path)
    for member in range(_open(path, data, 0).num_faces):
        # The upper halves of these two FreeType fields count and choose named instances.
        instances = _open(path, data, member).style_flags >> 16
        for instance in range(1, instances + 1) or [0]:
            yield Face(path, _open(path, data, instance << 16 | member))
