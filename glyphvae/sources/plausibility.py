"""Whether a drawing is its character yet, or only a stray touch or a beginning."""

import unicodedata

import numpy as np
from scipy import special

from glyphvae.glyphs.glyph import Glyph
from glyphvae.sources.pictures import recogniser

# benchmarks/studio_sketches.py shows what these let through, and what they hold back.
_LEAST_LOG_ODDS, _LEAST_HEIGHT = -4.5, 0.45
_LETTER_HEIGHT = 0.35  # In ems. Lower characters, such as dashes, have no height to go by.
_ROWS = 64
# Only their size and place tell these apart, which the recogniser does not see.
_ALIKE = ("Il1|ı", "-–—_", "Oo0", ",'’‘`´")
_DOTS = ("DOT", "FULL STOP", "BULLET", "TELEIA", "BLACK CIRCLE")


def is_speck(char: str, glyph: Glyph, pen: float) -> bool:
    """Whether it is one touch of a pen this broad, for a character that is not a dot."""
    name = unicodedata.name(char, "")
    is_dot = not char.isalpha() and any(word in name for word in _DOTS)
    return not is_dot and max(glyph.metrics.width, glyph.metrics.height) < 1.25 * pen + 5


def doubt_of(char: str, glyph: Glyph, em: int) -> str:
    """Why a drawing is not `char` yet. Empty if it may be, or if nothing is known of `char`."""
    index = recogniser.class_of(char)
    if index is None:
        return ""
    bottom, top = recogniser.typical_extent(char)
    if top - bottom > _LETTER_HEIGHT and glyph.metrics.height < _LEAST_HEIGHT * (top - bottom) * em:
        return f"It is too small for {char}, next to the guide lines."
    alike = "".join(group for group in _ALIKE if recogniser.CLASSES[index] in group)
    classes = {index, *map(recogniser.CLASSES.index, alike)}
    mask = np.uint8(255) * (glyph.in_proportion(_ROWS) > 0.5)
    odds = special.logsumexp(recogniser.log_probabilities([mask])[0, sorted(classes)])
    return "" if odds > _LEAST_LOG_ODDS else f"It does not look like {char} yet."
