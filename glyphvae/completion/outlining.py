"""From what a generator drew to outlines of the right weight."""

from collections.abc import Mapping

from glyphvae.finishing.weight import matched
from glyphvae.glyphs.charsets import most_telling
from glyphvae.glyphs.glyph import Field, Glyph
from glyphvae.glyphs.outline import Outline
from glyphvae.tracing.trace import trace_each

_MOST_WEIGHED = 16


def traced(drawn: Mapping[str, Glyph | Field], units_per_em: int) -> dict[str, Outline]:
    return dict(zip(drawn, trace_each(drawn.values(), units_per_em), strict=True))


def weighted(
    given: Mapping[str, Glyph], drawn: Mapping[str, Glyph | Field], units_per_em: int, bolder: float
) -> dict[str, Outline]:
    """`traced`, with strokes that are e to the `bolder` times those of `given`."""
    outlines = traced(drawn, units_per_em)
    # Pixels and dots must stay on their grid.
    if any(isinstance(glyph, Glyph) and glyph.raster.dtype == bool for glyph in drawn.values()):
        return outlines
    weighed = {char: given[char] for char in most_telling("".join(given), _MOST_WEIGHED)}
    return matched(traced(weighed, units_per_em), outlines, bolder)
