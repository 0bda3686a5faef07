"""What has to follow a letter that was drawn anew: its anchors, accents and ligatures."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pathops
from pathops import Path

from glyphvae.finishing.reshaping.reshaping import Reshaping
from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.shapes import box, has_ink, merged, moved, slanted, together

Point = tuple[float, float]

# In ems: what rounding does to a copied contour, and how far inside a letter its anchors may lie.
_ROUNDING, _INSET = 0.0025, 0.06
_ALIKE, _SAME_HEIGHT = 0.62, 0.08


class Redrawn(NamedTuple):
    before: Outline
    after: Outline


def followed(point: Point, glyph: Redrawn, reshaping: Reshaping) -> Point:
    """Where a point on or near the old glyph belongs on the new one."""
    x, y = point
    if not (has_ink(glyph.before.path) and has_ink(glyph.after.path)):
        return x * reshaping.widening + (reshaping.after.slant - reshaping.before.slant) * y, y
    old = box(slanted(glyph.before.path, -reshaping.before.slant))
    new = box(slanted(glyph.after.path, -reshaping.after.slant))
    x -= reshaping.before.slant * y
    x += float(np.interp(x, [old.left, old.right], [new.left - old.left, new.right - old.right]))
    inset = min(_INSET * reshaping.em, old.height / 2)
    if y >= old.top - inset:
        y += new.top - old.top
    elif y <= old.bottom + inset:
        y += new.bottom - old.bottom
    return x + reshaping.after.slant * y, y


def carried(mark: Redrawn, letter: Redrawn, reshaping: Reshaping) -> Point:
    """How far to move `mark.after` so that it sits by the new letter as it did by the old."""
    above = box(mark.before.path).middle > box(letter.before.path).middle

    def foot(path: Path, slant: float) -> Point:
        bounds = box(slanted(path, -slant))
        y = bounds.bottom if above else bounds.top
        return bounds.centre + slant * y, y

    x, y = followed(foot(mark.before.path, reshaping.before.slant), letter, reshaping)
    now = foot(mark.after.path, reshaping.after.slant)
    return x - now[0], y - now[1]


def with_new_letters(
    glyph: Outline, letters: Sequence[Redrawn], reshaping: Reshaping
) -> Outline | None:
    """A glyph that holds copies of the old letters, with the new ones in their place.

    None if it does not hold them, or if a mark that was joined to one would come loose.
    """
    rest, placed, gained = [c for c in glyph.path.contours if c.area > 0], [], 0.0
    for before, after in letters:
        if (shift := _take(before.path, rest, _ROUNDING * reshaping.em)) is None:
            return None
        x, y = shift
        lean = (reshaping.after.slant - reshaping.before.slant) * y
        old, new = (
            moved(before.path, x, y),
            moved(after.path, x * reshaping.widening + gained + lean, y),
        )
        placed.append(Redrawn(Outline(old, before.advance), Outline(new, after.advance)))
        gained += after.advance - before.advance * reshaping.widening
    advance = glyph.advance * reshaping.widening + gained
    paths = [letter.after.path for letter in placed]
    if not rest and len(letters) == 1 and glyph.advance != letters[0].before.advance:
        # Such as a tabular figure, which must stay as wide as its fellows.
        even = reshaping.advance(glyph.advance)
        return Outline(moved(paths[0], (even - advance) / 2), even)

    marks = defaultdict(list)
    for contour in rest:
        bounds = box(contour)
        owner = int(np.argmin([abs(box(p.before.path).centre - bounds.centre) for p in placed]))
        marks[owner, bounds.middle > box(placed[owner].before.path).middle].append(contour)
    for (owner, _), contours in marks.items():
        letter, old_mark = placed[owner], Outline(together(*contours), 0)
        mark = Redrawn(old_mark, reshaping.outline(old_mark))
        paths.append(moved(mark.after.path, *carried(mark, letter, reshaping)))
        if touch(old_mark.path, letter.before.path) and not touch(paths[-1], letter.after.path):
            return None
    return Outline(merged(*paths), advance)


def _take(letter: Path, contours: list[Path], within: float) -> Point | None:
    """Removes a copy of the letter from `contours`, and returns how far it had been moved."""
    own = sorted((c for c in letter.contours if c.area > 0), key=lambda c: -c.area)

    def is_copy(contour: Path, of: Path, shift: np.ndarray) -> bool:
        error = abs(np.subtract(contour.bounds, of.bounds) - np.tile(shift, 2)).max()
        return error <= within and abs(contour.area - of.area) <= 0.03 * of.area

    for start in sorted(contours, key=lambda c: c.bounds[0]):
        shift = np.subtract(start.bounds[:2], own[0].bounds[:2])
        copies = []
        for part in own:
            if (found := next((c for c in contours if is_copy(c, part, shift)), None)) is None:
                break
            copies.append(id(found))
        else:
            contours[:] = [contour for contour in contours if id(contour) not in copies]
            return shift[0], shift[1]
    return None


def touch(first: Path, second: Path) -> bool:
    a, b = box(first), box(second)
    if a.bottom < b.top and b.bottom < a.top:
        with suppress(pathops.PathOpsError):
            return pathops.op(first, second, pathops.PathOp.INTERSECTION).area > 0
    return False


def keeps_its_form(letter: Redrawn, reshaping: Reshaping) -> bool:
    """Whether geometry alone would have made much the same of the old letter."""
    pair = reshaping.outline(letter.before), letter.after
    ink = np.array([outline.rasterised((24, 24)) for outline in pair])
    heights = np.subtract(box(pair[0].path), box(pair[1].path))[1::2]
    overlap = ink.min(axis=0).sum() / max(ink.max(axis=0).sum(), 1)
    return bool(overlap >= _ALIKE and abs(heights).max() <= _SAME_HEIGHT * reshaping.em)


def side_by_side(letters: Sequence[Outline]) -> Outline:
    starts = np.cumsum([0, *(letter.advance for letter in letters)]).tolist()
    paths = (moved(letter.path, x) for letter, x in zip(letters, starts, strict=False))
    return Outline(merged(*paths), starts[-1])
