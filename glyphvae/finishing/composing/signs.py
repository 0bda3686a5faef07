"""Signs of mathematics and money, in the font's own strokes."""

import math
from functools import partial

import numpy as np
from pathops import Path

from glyphvae.finishing.composing import marks
from glyphvae.finishing.composing.parts import Parts, Recipe, standing
from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.shapes import (
    box,
    cropped,
    edges,
    merged,
    moved,
    polygon,
    rectangle,
    runs,
    scaled,
    slanted,
    span,
    together,
)

_QUARTER_CIRCLE = 0.5523  # A handle's length, in radii.


def _rule(parts: Parts) -> float:
    """How thick the strokes of the plus sign are."""
    plus = parts.box("+")
    return min(
        span(parts["+"], plus.top - 0.2 * plus.height, plus.top - 0.1 * plus.height).width,
        0.35 * plus.height,
    )


def _arms(parts: Parts) -> Path:
    """The level stroke of the plus sign."""
    plus = parts.box("+")
    return parts.bar(plus.left, plus.right, plus.middle, _rule(parts))


def _multiply(parts: Parts) -> Outline:
    plus, half = parts.box("+"), 0.5**0.5
    cross = moved(parts["+"], -plus.centre, -plus.middle).transform(half, half, -half, half)
    return parts.finish(moved(cross, plus.centre, plus.middle), parts.advance("+"))


def _minus(parts: Parts) -> Outline:
    return parts.finish(_arms(parts), parts.advance("+"))


def _divide(parts: Parts) -> Outline:
    plus, dot = parts.box("+"), marks.shape(parts, marks.DOT)
    reach = _rule(parts) / 2 + box(dot).middle + 0.1 * parts.style.cap_height
    dots = (moved(dot, plus.centre, plus.middle - box(dot).middle + y) for y in (-reach, reach))
    return parts.finish(merged(_arms(parts), *dots), parts.advance("+"))


def _not(parts: Parts) -> Outline:
    plus, rule = parts.box("+"), _rule(parts)
    drop = 0.4 * plus.height + rule / 2
    leg = parts.bar(-drop, 0, 0, rule).transform(0, 1, -1, 0)
    leg = moved(leg, plus.right - box(leg).right, plus.middle + rule / 2)
    return parts.finish(moved(merged(_arms(parts), leg), 0, 0.1 * plus.height), parts.advance("+"))


def _not_equal(parts: Parts) -> Outline:
    bounds = parts.box("=")
    reach = bounds.height / 2 + 0.16 * parts.style.cap_height
    slash = slanted(parts.bar(-reach, reach, 0, _rule(parts)).transform(0, 1, -1, 0), 0.4)
    return parts.finish(
        merged(parts["="], moved(slash, bounds.centre, bounds.middle)), parts.advance("=")
    )


def _or_equal(parts: Parts, char: str) -> Outline:
    bounds, rule = parts.box(char), _rule(parts)
    angle = scaled(parts[char], 1, 0.85)
    angle = moved(angle, 0, rule + 0.09 * parts.style.cap_height - box(angle).bottom)
    bar = parts.bar(bounds.left, bounds.right, rule / 2, rule)
    return parts.finish(merged(angle, bar), parts.advance(char))


def _almost_equal(parts: Parts) -> Outline:
    wave, size = parts.box("~"), parts.style.cap_height
    step = max(0.5 * wave.height, parts["~"].area / wave.width / 2 + 0.06 * size)
    waves = (moved(parts["~"], 0, parts.box("+").middle - wave.middle + y) for y in (-step, step))
    return parts.finish(merged(*waves), parts.advance("~"))


def _broken_bar(parts: Parts) -> Outline:
    bar, bounds = parts["|"], parts.box("|")
    low, high = bounds.middle - 0.1 * bounds.height, bounds.middle + 0.1 * bounds.height
    return parts.finish(
        merged(cropped(bar, top=low), cropped(bar, bottom=high)), parts.advance("|")
    )


def _disc(radius: float) -> Path:
    path, handle = Path(), _QUARTER_CIRCLE * radius
    path.moveTo(radius, 0)
    for turn in (1, 1j, -1, -1j):
        points = turn * np.array([radius + 1j * handle, handle + 1j * radius, 1j * radius])
        path.cubicTo(*(part for point in points for part in (point.real, point.imag)))
    path.close()
    return path


def _around(path: Path, count: int, first: float = 0) -> list[Path]:
    angles = first + 2 * math.pi * np.arange(count) / count
    return [path.transform(math.cos(a), math.sin(a), -math.sin(a), math.cos(a)) for a in angles]


def _currency(parts: Parts) -> Outline:
    """The ring of the degree sign, enlarged, with four spokes."""
    size, degree = parts.style.cap_height, parts.outline("°").path
    radius = min(0.23 * size + 0.4 * _rule(parts), 0.42 * (parts.style.pitch or math.inf))
    ring = standing(scaled(degree, 2 * radius / box(degree).width, 2 * radius / box(degree).height))
    wall = np.diff(runs(ring, np.array([radius]))).min(initial=0.5 * radius)
    spoke = parts.bar(radius - 0.6 * wall, 1.5 * radius, 0, min(0.9 * _rule(parts), wall))
    return _unleant(parts, merged(moved(ring, 0, -radius), *_around(spoke, 4, math.pi / 4)), size)


def _unleant(parts: Parts, path: Path, height: float) -> Outline:
    """A round sign that stays round in an italic, halfway up `height`."""
    slant, advance = parts.style.slant, box(path).width + 0.12 * height
    centre = advance / 2 - slant * parts.style.x_height / 2
    return parts.finish(moved(slanted(path, -slant), centre, height / 2), advance)


def _micro(parts: Parts) -> Outline:
    """The Greek letter, unless that is a capital here, when it would read as mega."""
    style = parts.style
    if parts.box("μ").bottom < -0.15 * style.x_height:
        return parts.outline("μ")
    left, right = parts.stem("u", 0.55, -1)
    tail = rectangle(left, -0.25 * style.cap_height, right, 0.55 * parts.box("u").top)
    return parts.finish(merged(parts["u"], tail), parts.advance("u"))


def _dotted_circle(parts: Parts) -> Outline:
    size = parts.style.x_height
    dot = float(np.clip(0.4 * parts.style.stem, 0.03 * size, 0.075 * size))
    dots = together(*_around(moved(_disc(dot), size / 2 - dot), 12))
    return _unleant(parts, dots, size)


def _degree(parts: Parts) -> Outline:
    ring, size = scaled(parts["˚"], 1.3, 1.3), parts.style.cap_height
    return parts.spaced(moved(ring, 0, size - box(ring).top), 0.07 * size)


def _florin(parts: Parts) -> Outline:
    """An italic f. An upright one leans, and gets its own hook as a tail."""
    style, letter = parts.style, parts["f"]
    if box(letter).bottom < -0.15 * style.x_height:
        return parts.outline("f")
    # In a font of capitals it has no hook.
    if box(letter).top > 1.12 * style.x_height:
        letter = _with_tail(letter, style.x_height, 0.28 * style.cap_height)
    return parts.spaced(slanted(letter, max(0.17 - style.slant, 0)), 0.01 * style.x_height)


def _with_tail(letter: Path, x_height: float, depth: float) -> Path:
    heights = np.linspace(0.3, 1.2, 46) * x_height
    lefts, rights = edges(letter, heights)
    waist = abs(rights - lefts)[:15].argmin()
    left, right, y = lefts[waist], rights[waist], heights[waist]
    # The crossbar is all that stands out to the left of the stem.
    crossed = heights[waist:][lefts[waist:] < left - 0.04 * x_height]
    neck = crossed[-1] + 0.05 * x_height if len(crossed) else x_height
    if not left < right or neck > box(letter).top - 0.05 * x_height:
        return letter
    hook = cropped(letter, bottom=neck)
    joint = min(box(hook).height - depth, y)
    tail = hook.transform(-1, 0, 0, -1, left + right, neck + joint)
    root = min(left + right - span(hook, neck, neck + 1).left, right)
    post = polygon((left, joint - 1), (root, joint - 1), (right, y + 1), (left, y + 1))
    return merged(cropped(letter, bottom=y), post, tail)


def _barred(parts: Parts, char: str, heights: tuple[float, float], mirror: bool = False) -> Outline:
    """A capital with two light bars through it."""
    size, bounds = parts.style.cap_height, parts.box(char)
    letter = scaled(parts[char], -1, 1) if mirror else parts[char]
    ink = span(letter, 0.25 * size, 0.8 * size)
    left, right = (
        min(ink.left - 0.08 * size, bounds.left),
        max(ink.right + 0.08 * size, bounds.right),
    )
    bars = (parts.bar(left, right, y * size, min(0.7 * parts.line, 0.085 * size)) for y in heights)
    return parts.spaced(merged(letter, *bars), 0.03 * size)


def _dong(parts: Parts) -> Outline:
    size, line = parts.style.cap_height, 0.8 * parts.line
    letter = standing(parts.small("đ", 0.88, 0.82))
    bowl = span(letter, 0, 0.5 * size)
    bar = parts.bar(bowl.left, bowl.right, -0.07 * size - line / 2, line)
    return parts.spaced(moved(merged(letter, bar), 0, 0.07 * size + line / 2), 0.05 * size)


def _tenge(parts: Parts) -> Outline:
    size, bounds, line = parts.style.cap_height, parts.box("T"), 0.85 * parts.line
    letter = parts["T"].transform(1, 0, 0, 1 - (line + 0.08 * size) / bounds.top)
    bar = parts.bar(bounds.left, bounds.right, bounds.top - line / 2, line)
    return parts.finish(merged(letter, bar), parts.advance("T"))


RECIPES = {
    "×": Recipe("+", _multiply),
    "−": Recipe("+", _minus),
    "÷": Recipe("+", _divide),
    "¬": Recipe("+", _not),
    "≠": Recipe("=+", _not_equal),
    "≤": Recipe("<+", partial(_or_equal, char="<")),
    "≥": Recipe(">+", partial(_or_equal, char=">")),
    "≈": Recipe("~+", _almost_equal),
    "¦": Recipe("|", _broken_bar),
    "°": Recipe("˚", _degree),
    "◌": Recipe("ˆ", _dotted_circle),
    "¤": Recipe("+°", _currency),
    "\N{MICRO SIGN}": Recipe("μu", _micro),
    "ƒ": Recipe("f", _florin),
    "₫": Recipe("đ", _dong),
    "₸": Recipe("T", _tenge),
    "₦": Recipe("N", partial(_barred, char="N", heights=(0.4, 0.6))),
    "₩": Recipe("W", partial(_barred, char="W", heights=(0.45, 0.65))),
    "₱": Recipe("P", partial(_barred, char="P", heights=(0.62, 0.79))),
    "₴": Recipe("S", partial(_barred, char="S", heights=(0.41, 0.6), mirror=True)),
}
COPIES = {
    "\N{OHM SIGN}": "Ω",
    "\N{INCREMENT}": "Δ",
    "\N{DIVISION SLASH}": "⁄",
}
