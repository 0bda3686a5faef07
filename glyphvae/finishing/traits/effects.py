"""Which effect, if any, the given letters were drawn with."""

from collections.abc import Mapping
from statistics import median

from glyphvae.finishing.traits.dots import Dots
from glyphvae.finishing.traits.pixels import PixelGrid
from glyphvae.finishing.traits.shadows import Shadow
from glyphvae.glyphs.glyph import Glyph

# Effects are measured on pictures to scale, which a letter far larger than its fellows would swamp.
_MOST_OUTSIZE = 8


def find(given: Mapping[str, Glyph]) -> Dots | Shadow | PixelGrid | None:
    """An effect has the `plain` letters to show the model, and can `apply` itself to made ones."""
    boxes = [glyph.metrics for char, glyph in given.items() if char.isalnum()]
    size = median([box.height for box in boxes] or [0])
    sides = (side for box in boxes for side in (box.width, box.height))
    if not all(0 < side < _MOST_OUTSIZE * size for side in sides):
        return None
    return Dots.of(given) or Shadow.of(given) or PixelGrid.of(given)
