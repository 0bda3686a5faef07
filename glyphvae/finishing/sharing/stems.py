"""Gives stems, bars and bowls the given letters' thickness, and level edges their heights."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from glyphvae.finishing.sharing.edges import Edge, Stroke, edges_of, strokes_of, with_edges_moved
from glyphvae.finishing.sharing.loops import Loop

Letters = Mapping[str, list[Loop]]

_QUARTER_TURN = -1j
# How far a stroke may be from its kind's usual thickness and still be meant to have it: a share of
# that, by whether it is upright and whether it is flat, and a length.
_REACH = {(True, True): 0.16, (True, False): 0.08, (False, True): 0.12, (False, False): 0.1}
_LEAST_REACH = 0.007
_MOST_ERROR = 0.2  # Of the model, in a kind's usual thickness.
_FEWEST_ALIKE = 3
# Designers thin the upright or the level strokes of crowded letters.
_CROWDED = {True: "MNsSИЙМмий", False: "aesBS3568вз"}
_HEIGHT_REACH = 0.014


class _Glyph(NamedTuple):
    loops: list[Loop]
    edges: list[Edge]
    strokes: list[Stroke]


def evened(given: Letters, made: Letters) -> dict[str, list[Loop]]:
    """Where no given letter has a kind of stroke, the made ones agree among themselves."""
    for turn in (1, _QUARTER_TURN):
        theirs, ours = ({c: _measured(g, turn) for c, g in each.items()} for each in (given, made))
        if turn != 1:
            _set_heights(theirs, ours)
        for kind in (str.isupper, str.islower, str.isdigit):
            models, letters = (
                {c: g for c, g in each.items() if kind(c)} for each in (theirs, ours)
            )
            for is_flat in (True, False):
                _set_strokes(models, letters, turn == 1, is_flat)
        made = {char: [loop / turn for loop in _settled(glyph)] for char, glyph in ours.items()}
    return dict(made)


def hairline(letters: Letters) -> float:
    """The usual thickness of level strokes."""
    strokes = [s for glyph in letters.values() for s in _measured(glyph, _QUARTER_TURN).strokes]
    return _commonest(strokes, _MOST_ERROR) if strokes else 0


def _measured(loops: list[Loop], turn: complex) -> _Glyph:
    turned = [loop * turn for loop in loops]
    edges = edges_of(turned)
    return _Glyph(turned, edges, strokes_of(edges))


def _set_heights(given: Mapping[str, _Glyph], made: Mapping[str, _Glyph]) -> None:
    """Flat edges go to the given letters' lines, and round ones to their overshoots."""
    ends = [edge.x for glyph in given.values() for edge in glyph.edges[:1] + glyph.edges[-1:]]
    heights: dict[tuple[int, bool], list[Edge]] = {}
    for glyph in given.values():
        for edge in glyph.edges:
            if edge.length > 0.05 and min(abs(edge.x - end) for end in ends) < 2 * _HEIGHT_REACH:
                heights.setdefault((edge.facing, edge.is_flat), []).append(edge)
    for glyph in made.values():
        for edge in glyph.edges:
            near = [
                other
                for other in heights.get((edge.facing, edge.is_flat), ())
                if abs(other.x - edge.x) < _HEIGHT_REACH
            ]
            # The box was aligned with more knowledge of which letters overshoot.
            is_end = edge in (glyph.edges[0], glyph.edges[-1])
            is_round = all(stretch.is_smooth for stretch in edge.stretches)
            if near and not (is_round and (is_end or edge.length < 0.05)):
                edge.goal = min(near, key=lambda other: abs(other.x - edge.x)).x
            elif is_end:
                edge.goal = edge.x


def _set_strokes(
    given: Mapping[str, _Glyph], made: Mapping[str, _Glyph], is_upright: bool, is_flat: bool
) -> None:
    """The commonest thickness, then the commonest of the rest, such as that of hairlines."""
    share = _REACH[is_upright, is_flat]
    models = [s for glyph in given.values() for s in glyph.strokes if s.is_flat == is_flat]
    rest = [(c, s) for c, glyph in made.items() for s in glyph.strokes if s.is_flat == is_flat]
    while rest:
        usual = _commonest([stroke for _, stroke in rest], share)
        reach = share * usual + _LEAST_REACH * (1 + (is_upright and is_flat))
        alike = [(char, stroke) for char, stroke in rest if abs(stroke.width - usual) < reach]
        rest = [(char, stroke) for char, stroke in rest if abs(stroke.width - usual) >= reach]
        near = [s for s in models if abs(s.width - usual) < _MOST_ERROR * usual + _LEAST_REACH]
        if not near and len(alike) < _FEWEST_ALIKE:
            break
        width = _commonest(near, share / 2) if near else usual
        models = [stroke for stroke in models if stroke not in near]
        for char, stroke in alike:
            if is_upright and not is_flat:
                _keep_the_outside(stroke, made[char])
            if char not in _CROWDED[is_upright] or stroke.width > usual - reach / 4:
                _set_width(stroke, width)


def _commonest(strokes: Iterable[Stroke], share: float) -> float:
    """The median width in the densest cluster, with longer strokes counting for more."""
    widths, lengths = np.array(sorted((s.width, s.length) for s in strokes)).T
    near = abs(widths - widths[:, None]) <= share * widths[:, None]
    running = (lengths * near[(near @ lengths).argmax()]).cumsum()
    return float(widths[running.searchsorted(running[-1] / 2)])


def _keep_the_outside(stroke: Stroke, glyph: _Glyph) -> None:
    for edge in stroke.left, stroke.right:
        if not edge.is_flat and edge in (glyph.edges[0], glyph.edges[-1]):
            edge.goal = edge.x


def _set_width(stroke: Stroke, width: float) -> None:
    left, right, _ = stroke
    if left.goal is None and right.goal is None:
        left.goal = (left.x + right.x - width) / 2
    if left.goal is None and right.goal is not None:
        left.goal = right.goal - width
    elif right.goal is None and left.goal is not None:
        right.goal = left.goal + width


def _settled(glyph: _Glyph) -> list[Loop]:
    """Strokes of no usual thickness keep their own, and lines that are nearly in line become so."""
    for stroke in glyph.strokes:
        _set_width(stroke, stroke.width)
    for edge in glyph.edges:
        if edge.goal is None and len(edge.stretches) > 1:
            edge.goal = edge.x
    return with_edges_moved(glyph.loops, glyph.edges)
