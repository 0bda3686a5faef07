"""A designer's own letters, bolder or wider. Their curves are moved, and not drawn anew."""

import math
from collections.abc import Mapping
from dataclasses import replace

from glyphvae.finishing.reshaping import conventions
from glyphvae.finishing.reshaping.reshaping import Build, Reshaping, leant
from glyphvae.finishing.style import common_advance, measure
from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.shapes import merged, moved

# In ems, on each side of a drawing that has not been spaced.
_STAND_IN_BEARING = 0.05


def build_of(letters: Mapping[str, Outline], em: int) -> Build:
    """Their advances may be unknown."""
    return Build.of({char: _spaced(outline, em) for char, outline in letters.items()}, em)


def restyled(
    letters: Mapping[str, Outline], em: int, stems: float, widths: float
) -> dict[str, Outline]:
    """With stems and advances multiplied by these factors. An unknown advance stays unknown.

    Level strokes, counters and side bearings follow the stems as they do in real families.
    """
    if stems == widths == 1:
        return dict(letters)
    # Overlapping contours would each grow by themselves, and show their corners.
    spaced = {c: _spaced(o._replace(path=merged(o.path)), em) for c, o in letters.items()}
    build = Build.of(spaced, em)
    pitch = common_advance(spaced) if len(spaced) > 2 else None
    bar, advance = conventions.bar_factor(build, stems) * build.bar, widths * build.advance
    changed = {}
    # Capitals have thicker stems than small letters, and gain in proportion.
    for is_capital in (False, True):
        case = {char: o for char, o in spaced.items() if char.isupper() == is_capital}
        stem = measure(case, em).stem if any(map(str.isalpha, case)) else build.stem
        before = replace(build, stem=stem)
        after = replace(before, stem=stems * stem, bar=bar, advance=advance)
        whole = Reshaping(em, before, after, frozenset([pitch] if pitch else []), widths)
        for char, outline in case.items():
            is_free = not pitch and outline.advance >= 2 * stem
            changed[char] = _given_room(outline, whole) if is_free else whole.outline(outline)
    return {
        char: changed[char]._replace(advance=math.nan) if math.isnan(o.advance) else changed[char]
        for char, o in letters.items()
    }


def _spaced(outline: Outline, em: int) -> Outline:
    if not math.isnan(outline.advance):
        return outline
    box, bearing = outline.metrics, _STAND_IN_BEARING * em
    return Outline(moved(outline.path, bearing - box.left), box.width + 2 * bearing)


def _given_room(outline: Outline, whole: Reshaping) -> Outline:
    """Widens the ink for its thicker stems, and takes some of that back from the side bearings."""
    before, after = whole.before, whole.after
    gain = after.stem - before.stem
    counters = conventions.counter_factor(gain, outline.metrics.width)
    advance = whole.widening * (after.stem + counters * (outline.advance - before.stem))
    own = replace(before, advance=outline.advance), replace(after, advance=advance)
    path, advance = Reshaping(whole.em, *own).outline(outline)

    # Ink that reaches a side may join its neighbour, and so stays where it is.
    box = leant(Outline(path, advance), -after.slant, whole.em).metrics
    loss = 1 - conventions.bearing_factor(before, gain) / counters
    left, right = (loss * max(side, 0) for side in (box.left, advance - box.right))
    return Outline(moved(path, -left), advance - left - right)
