"""The steps of sharing, in order."""

from collections.abc import Callable, Container, Mapping

import numpy as np

from glyphvae.finishing.sharing.lending import with_parts_lent
from glyphvae.finishing.sharing.loops import Frame, Loop
from glyphvae.finishing.sharing.proportions import Letter, spaced, widened
from glyphvae.finishing.sharing.regularity import regular_slants
from glyphvae.finishing.sharing.sharpening import sharp_sides, sharpened
from glyphvae.finishing.sharing.stems import evened, hairline
from glyphvae.finishing.sharing.straightening import Slack, straightened
from glyphvae.finishing.sharing.tidying import (
    as_dot,
    tidied,
    with_extrema,
    without_kinks,
    without_scraps,
)
from glyphvae.finishing.style import Style, measure
from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.shapes import has_ink, merged

Font = Mapping[str, Outline]
Letters = dict[str, Letter]

# A textured letter has no parts to lend, and searching it would be slow.
_MOST_SEGMENTS = 200
# In a condensed font the diagonals of the first group are nearly upright.
_SLACKS = dict.fromkeys("AVWXYvwxy7" + "УҮҰүұ" + "ΔΛνχ" + "/\\^%¥#", Slack(0.04, diagonal=0.1))
_SLACKS |= dict.fromkeys("KMNZkz14" + "ЖИЙжиймк" + "Σκ" + "Æ<>", Slack(0.1, diagonal=0.1))
_LETTER, _SIGN = Slack(0.12), Slack()
# A serif's cupped foot is level enough to be measured, but is lent as it is.
_MEASURED, _LENT = Slack(), Slack(0.05, level=0)
_MOST_GROWTH, _MOST_REACH = 1.7, 0.15


def shared(
    given: Font, made: Font, units_per_em: int, chosen: Container[str] = ()
) -> dict[str, Outline]:
    """`made`, with what the letters of one design have in common taken from `given`.

    A given advance may be NaN. The `chosen` characters get even strokes, but keep their designs.
    """
    given = {c: o._replace(path=merged(o.path)) for c, o in given.items() if has_ink(o.path)}
    inked = {char: outline for char, outline in made.items() if has_ink(outline.path)}
    if not inked:
        return dict(made)
    style = measure(inked | {c: o for c, o in given.items() if o.advance > 0}, units_per_em)
    slants = regular_slants(given, inked, style.slant)
    if slants is None:
        return {**made, **{char: tidied(o, style.cap_height) for char, o in inked.items()}}

    given = {char: o for char, o in given.items() if len(o.path.verbs) <= _MOST_SEGMENTS}
    frames = {char: Frame(style.cap_height, slants[char.islower()]) for char in inked | given}
    theirs, ours = (
        {c: Letter(frames[c].loops(o.path), o.advance / style.cap_height) for c, o in font.items()}
        for font in (given, inked)
    )
    free = {char for char in ours if char.isalnum() and char not in chosen}
    drafts = _drafts(theirs, ours, free, frames, style)
    return dict(made) | {
        char: _first_sound([each[char] for each in drafts if char in each], outline, frames[char])
        for char, outline in inked.items()
    }


def _drafts(
    given: Letters, made: Letters, free: Container[str], frames: Mapping[str, Frame], style: Style
) -> tuple[Letters, Letters]:
    """With lent parts and without. Only `free` characters take parts, widths and side bearings."""
    made, x_height = dict(made), style.x_height / style.cap_height

    def by_case(step: Callable[[Letters, Letters, float], Letters]) -> None:
        for is_case, body in ((str.isupper, 1), (str.islower, x_height)):
            models = {c: each for c, each in given.items() if is_case(c) and each.advance > 0}
            letters = {c: each for c, each in made.items() if is_case(c) and c in free}
            if models and letters and style.may_widen:
                made.update(step(models, letters, body))

    def redrawn(loops: Mapping[str, list[Loop]]) -> Letters:
        return {char: made[char]._replace(loops=each) for char, each in loops.items()}

    def ruled(char: str, loop: Loop) -> Loop:
        if sides and char.isalnum():
            loop = sharpened(loop, sides, thinnest)
        slack = _SLACKS.get(char, _LETTER if char.isalpha() else _SIGN)
        return straightened(without_scraps(loop), slack)

    def smoothed(char: str, loop: Loop) -> Loop:
        return frames[char].upright(as_dot(without_kinks(frames[char].leant(loop))))

    measured = _each(given, lambda _, loop: straightened(loop, _MEASURED))
    thinnest = hairline(measured)
    sides = sharp_sides((loop for each in given.values() for loop in each.loops), thinnest)
    made = redrawn(evened(measured, _each(made, ruled)))
    by_case(widened)
    made = redrawn(_each(made, smoothed))
    by_case(lambda models, letters, body: spaced(models, letters, body, not style.slant))
    lenders = _each(given, lambda _, loop: straightened(loop, _LENT))
    borrowers = {char: letter.loops for char, letter in made.items() if char in free}
    return redrawn(with_parts_lent(lenders, borrowers, x_height, thinnest)), made


def _each(letters: Letters, step: Callable[[str, Loop], Loop]) -> dict[str, list[Loop]]:
    return {char: [step(char, loop) for loop in each.loops] for char, each in letters.items()}


def _first_sound(drafts: list[Letter], traced: Outline, frame: Frame) -> Outline:
    """Strokes that have come to touch or to cross would close a counter or leave a speck."""
    for loops, advance in drafts:
        path = merged(frame.path([with_extrema(frame.leant(loop)) for loop in loops]))
        if (
            len(path) == len(traced.path)
            and 1 / _MOST_GROWTH < path.area / traced.path.area < _MOST_GROWTH
            and np.abs(np.subtract(path.bounds, traced.path.bounds)).max()
            < _MOST_REACH * frame.size
        ):
            return Outline(path, advance * frame.size)
    return traced
