"""Bytes, pictures and outlines, as JSON can hold them."""

import base64
import io

from fontTools.pens.svgPathPen import SVGPathPen
from PIL import Image

from glyphvae.glyphs.outline import Outline
from glyphvae.sources.placing import UNITS_PER_EM

_PROOF_SIZE = (900, 900)


def text(data: bytes) -> str:
    return base64.b64encode(data).decode()


def jpeg(picture: Image.Image) -> str:
    small, stream = picture.convert("RGB"), io.BytesIO()
    small.thumbnail(_PROOF_SIZE)
    small.save(stream, "JPEG", quality=85)
    return text(stream.getvalue())


def on_the_pad(outline: Outline, units_per_em: int) -> dict[str, str | int]:
    """SVG path data and an advance, in the coordinates of strokes."""
    scale, pen = UNITS_PER_EM / units_per_em, SVGPathPen(None, ntos="{:.1f}".format)
    outline.path.transform(scale, 0, 0, -scale).draw(pen)
    return {"path": pen.getCommands(), "advance": round(scale * outline.advance)}
