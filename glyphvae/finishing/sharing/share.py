"""The steps of sharing, and whether a design is regular enough for them."""

from collections.abc import Mapping

import numpy as np

from glyphvae.finishing.sharing.loops import Frame, Loop
from glyphvae.finishing.sharing.stems import evened
from glyphvae.finishing.sharing.straightening import Slack, straightened
from glyphvae.finishing.sharing.tidying import with_extrema, without_kinks, without_scraps
from glyphvae.finishing.style import measure
from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.shapes import chords, has_ink, merged

Font = Mapping[str, Outline]

_STEMMED = "BDEFHIKLNPRTUbdhiklmnpqru" + "БВГЕИКНПРТЦЧШЩЫЬвгикнпртцчшщыь" + "ΒΓΕΗΙΚΝΠΡΤημ"
# Leans, as run over rise, that are of one stem's sides, and of one slant.
_STEEP, _PARALLEL = 0.14, 0.02
_REGULAR_SHARE = 0.5
# In a condensed font their diagonals are nearly upright.
_DIAGONAL = "AKMNVWXYZkvwxyz147" + "ЖИЙУжий" + "ΔΛΣνχ" + "Æ/\\<>^%¥#"
_EXACT = Slack()


def shared(given: Font, made: Font, units_per_em: int) -> dict[str, Outline]:
    """`made`, with what the letters of one design have in common taken from `given`."""
    given = {c: o._replace(path=merged(o.path)) for c, o in given.items() if has_ink(o.path)}
    inked = {char: outline for char, outline in made.items() if has_ink(outline.path)}
    if not inked:
        return dict(made)
    style = measure(inked | given, units_per_em)
    stemmed = {c: o for c, o in given.items() if c in _STEMMED} or {
        c: o for c, o in inked.items() if c in _STEMMED
    }
    slants, regularity = _slants(stemmed, style.slant)
    frames = {char: Frame(style.cap_height, slants[char.islower()]) for char in inked | given}
    ours = {c: [without_scraps(p) for p in frames[c].loops(o.path)] for c, o in inked.items()}
    if regularity >= _REGULAR_SHARE:
        theirs = {
            c: [straightened(p, _EXACT) for p in frames[c].loops(o.path)] for c, o in given.items()
        }
        ours = {c: [straightened(p, _slack(c)) for p in g] for c, g in ours.items()}
        ours = evened(theirs, ours)

    def finished(char: str, loops: list[Loop]) -> Outline:
        frame = frames[char]
        leant = [with_extrema(without_kinks(frame.leant(loop))) for loop in loops]
        return Outline(frame.path(leant), made[char].advance)

    return {**made, **{char: finished(char, loops) for char, loops in ours.items()}}


def _slants(stemmed: Font, roughly: float) -> tuple[dict[bool, float], float]:
    """The slants of capitals and of small letters, and the share of stems' sides that keep them."""
    slants, parallel, steep = {}, 0.0, 1e-9
    for is_small in (False, True):
        sides = [chords(o.path) for char, o in stemmed.items() if char.islower() == is_small]
        run, rise = np.diff(np.concatenate([np.zeros((0, 2, 2)), *sides]), axis=1)[:, 0].T
        is_steep = abs(run - roughly * rise) < _STEEP * abs(rise)
        if not is_steep.any():
            continue
        leans, heights = run[is_steep] / rise[is_steep], abs(rise[is_steep])
        slant = float(np.quantile(leans, 0.5, weights=heights, method="inverted_cdf"))
        slants[is_small] = slant = slant if abs(slant) > _PARALLEL / 2 else 0
        parallel += heights[abs(leans - slant) < _PARALLEL].sum()
        steep += heights.sum()
    either = next(iter(slants.values()), roughly)
    return {False: either, True: either} | slants, parallel / steep


def _slack(char: str) -> Slack:
    if char in _DIAGONAL:
        return Slack(0.04, 0.075, 0.1)
    return Slack(0.12) if char.isalpha() else Slack()
