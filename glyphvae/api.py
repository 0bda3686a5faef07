"""The Python interface. TensorFlow starts only once the input is known to be good."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from glyphvae import modelfile
from glyphvae.errors import InputError
from glyphvae.fontfile.font import Font
from glyphvae.fontfile.harmonise import harmonise
from glyphvae.fontfile.trace import trace
from glyphvae.glyphs.glyph import Glyph
from glyphvae.glyphs.outline import Outline
from glyphvae.sources import reading

if TYPE_CHECKING:
    from glyphvae.model.glyph_vae import GlyphVAE

_LEAST_CERTAIN = 5


@dataclass(frozen=True)
class Completion:
    """A finished font.

    Attributes:
        given: The characters of the source that the model knows.
        added: The characters that the source lacked, composed ones included.
        least_certain: The letters and digits most worth drawing next, most doubtful first.
    """

    _font: Font
    given: str
    added: str
    least_certain: str

    def save(self, path: str | Path) -> None:
        """Writes .ttf, .otf, .woff2, .woff or .ufo, or a folder for DIR/*.svg and DIR/*.png."""
        self._font.save(path)

    def specimen(self, path: str | Path) -> None:
        """Writes a PNG of the characters, the given ones in red, and some text."""
        self._font.specimen(path)


def complete(
    source: str | Path,
    *,
    name: str | None = None,
    seed: int | None = None,
    model: str | Path | None = None,
) -> Completion:
    """Draws the characters that a font file lacks.

    Args:
        source: A TTF, OTF, TTC, WOFF or WOFF2 file.
        name: The family's name; by default the source's.
        seed: Asks for another plausible design, the same one for the same seed.
        model: A .keras file or a training folder; by default the shipped model.

    Raises:
        InputError: With one line that names the file and the cause.
    """
    file = _inspect(model)
    start = reading.read(Path(source), file.charset)
    given = start.glyphs
    wanted = "".join(char for char in file.charset if char not in given)
    made, doubts = _draw(file, given, wanted, seed) if wanted else ({}, {})
    font = Font.extend(start.path, _outlines(given, made, start.units_per_em), name)
    drawable = (char for char in doubts if char.isalnum() and char not in "ÆØßæøı")
    doubtful = sorted(drawable, key=doubts.__getitem__, reverse=True)[:_LEAST_CERTAIN]
    return Completion(font, "".join(given), font.added, "".join(doubtful))


def _draw(
    file: modelfile.ModelFile, given: Mapping[str, Glyph], wanted: str, seed: int | None
) -> tuple[dict[str, Glyph], dict[str, float]]:
    from glyphvae.model.drawing import draw

    return draw(_load(file), given, wanted, seed)


def _outlines(
    given: Mapping[str, Glyph], made: Mapping[str, Glyph], units_per_em: int
) -> dict[str, Outline]:
    boxes = harmonise(*({c: g.metrics for c, g in font.items()} for font in (given, made)))
    return {c: trace(Glyph(glyph.raster, boxes[c]), units_per_em) for c, glyph in made.items()}


def _inspect(model: str | Path | None) -> modelfile.ModelFile:
    file = modelfile.inspect(model)
    file.require_latent()
    return file


@functools.lru_cache(maxsize=1)
def _load(file: modelfile.ModelFile) -> "GlyphVAE":
    from glyphvae.model import saving

    model = saving.load(file)
    if not model.knows_metrics:
        raise InputError(
            f"{file.path}: trained on pictures with no metrics, so it cannot set a font"
        )
    return model
