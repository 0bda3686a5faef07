"""The stretches of loops that can be swapped for one another.

A part runs from one *port* to a later one. A port is the end of a line, or a smooth extreme. Either
can slide along its own direction and leave the outline smooth, so another part can be let in.
"""

from typing import NamedTuple

import numpy as np

from glyphvae.finishing.sharing.loops import (
    CHORDS,
    Loop,
    is_line,
    preceding,
    sampled,
    tangents,
)

SAMPLES = 32
LEVEL_SINE = 0.03

_LONGEST, _MOST_PORTS_PASSED = 2.6, 9
_LEAVING = 0.01  # A part is compared from where it is this far from a port's line.
_LOOK_AHEAD = np.arange(1, 2 * CHORDS)
_SHARES = np.linspace(0, 1, SAMPLES)


class Parts(NamedTuple):
    """One row a part. A part between two level ports is given a quarter turn, and `turn` says so.

    Attributes:
        loop, start, stop: Its loop's number, and its segments there.
        ports, directions: Where it starts and ends, and which way the outline runs there.
        lines: The length of the line at each port, which is zero at an extreme.
        bends: How sharply the outline turns at each port, in radians.
        samples: Points spread evenly along it.
    """

    loop: np.ndarray
    start: np.ndarray
    stop: np.ndarray
    turn: np.ndarray
    ports: np.ndarray
    directions: np.ndarray
    lines: np.ndarray
    bends: np.ndarray
    samples: np.ndarray
    length: np.ndarray

    def take(self, rows: np.ndarray) -> "Parts":
        return Parts(*(column[rows] for column in self))


def parts_of(loops: list[Loop], shortest_line: float, longest_passed: float) -> Parts:
    """A line has ports if it is long enough. No part passes a steep line that is too long."""
    each = (_parts(n, loop, shortest_line, longest_passed) for n, loop in enumerate(loops))
    return Parts(*map(np.concatenate, zip(*each, strict=True)))


def _parts(number: int, loop: Loop, shortest_line: float, longest_passed: float) -> Parts:
    count, nodes, (leaving, arriving) = len(loop), loop[:, 0], tangents(loop)
    arriving, steps = preceding(arriving), loop[:, 3] - nodes
    is_rail = is_line(loop) & (abs(steps) > shortest_line)
    is_extreme = (abs(leaving - arriving) < 0.1) & (abs((leaving * leaving).imag) < 2 * LEVEL_SINE)
    is_extreme &= ~(is_rail | preceding(is_rail))
    exits = np.flatnonzero(preceding(is_rail) | is_extreme)
    entries = np.flatnonzero(is_rail | is_extreme)

    points = sampled(np.concatenate([loop] * 3))
    along = np.append(0, abs(points[1:] - points[:-1]).cumsum())
    begins = _leaves_at(points, along, CHORDS * exits, arriving[exits], 1)
    ends = _leaves_at(points, along, CHORDS * (entries + count), leaving[entries], -1)
    ends, entries = (
        np.append(ends - along[CHORDS * count], ends),
        np.append(entries, entries + count),
    )

    passed = np.append(0, np.tile(is_rail & (abs(steps.imag) > longest_passed), 2).cumsum())
    later = entries.searchsorted(exits, "right")[:, None] + np.arange(_MOST_PORTS_PASSED)
    first, last = np.nonzero(later < len(entries))
    last = later[first, last]
    start, stop = exits[first], entries[last]
    length = along[CHORDS * stop] - along[CHORDS * start]
    is_part = (stop < start + count) & (passed[start] == passed[stop]) & (length < _LONGEST)
    # Between two extremes that are square to each other lies just a quarter of a bowl.
    onward = leaving[stop % count]
    is_parallel = abs((arriving[start] * onward.conj()).imag) < 0.5 * abs(onward) ** 2
    is_part &= (
        ~(is_extreme[start] & is_extreme[stop % count]) | is_parallel | (length > _LONGEST / 3)
    )
    first, last, start, stop, length = (a[is_part] for a in (first, last, start, stop, length))

    places = begins[first, None] + (ends[last] - begins[first])[:, None] * _SHARES
    directions = np.array([arriving[start], leaving[stop % count]]).T
    turn = np.where((abs(directions.imag) < LEVEL_SINE).all(axis=1), -1j, 1)
    return Parts(
        np.full(len(start), number),
        start,
        stop,
        turn,
        turn[:, None] * np.array([nodes[start], nodes[stop % count]]).T,
        turn[:, None] * directions,
        (is_rail * abs(steps))[np.array([start - 1, stop % count]).T],
        abs(np.angle(leaving * arriving.conj()))[np.array([start, stop % count]).T],
        (turn[:, None] * np.interp(places, along, points)).astype(np.complex64),
        length,
    )


def _leaves_at(
    points: np.ndarray, along: np.ndarray, ports: np.ndarray, directions: np.ndarray, way: int
) -> np.ndarray:
    """How far along the loop it parts from each port's line.

    Just where a curve ends and a line begins is a matter of taste, but this is not.
    """
    ahead = ports[:, None] + way * _LOOK_AHEAD
    offsets = abs(((points[ahead] - points[ports, None]) * directions.conj()[:, None]).imag)
    return along[ports + way * (offsets > _LEAVING).argmax(axis=1)]
