"""The shapes of accents: those the font has, and the others derived from them. All are upright."""

from collections.abc import Callable
from itertools import islice

import numpy as np
from pathops import Path

from glyphvae.finishing.composing.parts import MissingPart, Parts, standing
from glyphvae.glyphs.accented import (
    ACCENTED,
    CEDILLA,
    COMMA_ABOVE,
    COMMA_BELOW,
    HORN,
    OGONEK,
    taken_apart,
)
from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.scripts import CYRILLIC, GREEK, HOOK, script_of
from glyphvae.glyphs.shapes import (
    box,
    has_ink,
    merged,
    moved,
    runs,
    scaled,
    span,
    together,
)

# An accent goes by its combining character or, if it has none, by its glyph's name.
GRAVE, ACUTE, CIRCUMFLEX, TILDE, MACRON = "\u0300\u0301\u0302\u0303\u0304"
BREVE, DOT, DIERESIS, RING, DOUBLE_ACUTE, CARON = "\u0306\u0307\u0308\u030a\u030b\u030c"
DIALYTIKA_TONOS, TONOS, CYRILLIC_BREVE = "\u0344", "uni0301.grek", "uni0306.cyrl"
# The character that shows each alone.
SPACING = {
    GRAVE: "`",
    ACUTE: "´",
    CIRCUMFLEX: "ˆ",
    TILDE: "˜",
    MACRON: "¯",
    BREVE: "˘",
    DOT: "˙",
    DIERESIS: "¨",
    RING: "˚",
    DOUBLE_ACUTE: "˝",
    CARON: "ˇ",
    CEDILLA: "¸",
    OGONEK: "˛",
    DIALYTIKA_TONOS: "΅",
    TONOS: "΄",
}
# Where a script draws a mark in its own way.
_LOCAL = {(GREEK, ACUTE): TONOS, (CYRILLIC, BREVE): CYRILLIC_BREVE}
# Accents that are another one mirrored, and the factors that mirror it.
_MIRRORED = {
    GRAVE: (ACUTE, -1, 1),
    ACUTE: (GRAVE, -1, 1),
    CARON: (CIRCUMFLEX, -1, -1),
    CIRCUMFLEX: (CARON, -1, -1),
    "\u030f": (DOUBLE_ACUTE, -1, 1),
    "\u0311": (BREVE, -1, -1),
    "\u032f": (BREVE, -1, -1),
}
# Marks below that repeat one above.
_LOWERED = dict(
    zip(
        "\u0323\u0324\u0325\u032d\u032e\u0330\u0331",
        DOT + DIERESIS + RING + CIRCUMFLEX + BREVE + TILDE + MACRON,
        strict=True,
    )
)


def local(script: str | None, mark: str) -> str:
    return _LOCAL.get((script or "", mark), mark)


def _wearers() -> dict[str, list[str]]:
    """The letters that each accent can be lifted off. Those of capitals are flattened."""
    found: dict[str, list[str]] = {}
    for char, (base, mark) in sorted(ACCENTED.items(), key=lambda item: item[0].isupper()):
        found.setdefault(local(script_of(base), mark), []).append(char)
    return found


_WEARERS = _wearers()


def shape(parts: Parts, accent: str) -> Path:
    """Centred on x = 0. It stands on y = 0, unless it is joined to letters and keeps its height."""
    path = _designers(parts, accent) or _like_the_designers(parts, accent) or _made(parts, accent)
    bounds = box(path)
    if accent == HORN:
        return moved(path, -bounds.centre)
    if accent in (CEDILLA, OGONEK):
        # One that is meant to touch has to reach the letter.
        near = bounds.top > -0.04 * parts.style.cap_height
        return moved(path, -bounds.centre, max(parts.line / 4 - bounds.top, 0) if near else 0)
    # ` and ´ are often drawn for code or as quotes, too tall to go over a letter.
    shrink = min(0.34 * parts.style.cap_height / bounds.height, 1)
    return standing(scaled(path, shrink, shrink))


def is_lent(parts: Parts, accent: str) -> bool:
    """Whether the shape comes from a given letter or mark."""
    return bool(_designers(parts, accent) or _like_the_designers(parts, accent))


def needs(accent: str) -> str:
    """The characters that an accent's shape comes from, when none is given."""
    if accent in SPACING and accent not in (TONOS, DIALYTIKA_TONOS):
        return SPACING[accent]
    if other := _LOWERED.get(accent) or _MIRRORED.get(accent, ("",))[0]:
        return needs(other)
    return _RECIPES[accent][0] if accent in _RECIPES else accent


def _designers(parts: Parts, accent: str) -> Path | None:
    """As it was given: alone, or on a letter."""
    if accent in parts.given:
        return parts[accent]
    worn = (_worn(parts, char) for char in _WEARERS.get(accent, ()) if char in parts.given)
    return next(filter(None, worn), None)


def _worn(parts: Parts, char: str) -> Path | None:
    apart = taken_apart(char, Outline(parts.upright(char), 0)) if char in parts else None
    return merged(apart[1]) if apart else None


def _like_the_designers(parts: Parts, accent: str) -> Path | None:
    """A given é settles the grave too, and a given i the dot."""
    if SPACING.get(accent) in parts.given and accent != GRAVE:
        return None
    if accent in _MIRRORED and (twin := _designers(parts, _MIRRORED[accent][0])):
        return scaled(twin, *_MIRRORED[accent][1:])
    if accent == DOUBLE_ACUTE and _designers(parts, ACUTE):
        return _double_acute(parts)
    return parts.split_dot("i")[1] if accent == DOT and "i" in parts.given else None


def _made(parts: Parts, accent: str) -> Path:
    for char in (SPACING.get(accent, ""), accent):
        if char in parts and not (char == "`" and _is_a_quote(parts)):
            return parts[char]
    if accent in _RECIPES:
        return _RECIPES[accent][1](parts)
    if accent in _LOWERED:
        return shape(parts, _LOWERED[accent])
    if accent not in _MIRRORED:
        raise MissingPart(accent)
    twin, x, y = _MIRRORED[accent]
    return scaled(parts[SPACING[twin]] if twin in _MIRRORED else shape(parts, twin), x, y)


def _is_a_quote(parts: Parts) -> bool:
    """Some fonts, such as TeX's, have an opening quote for `."""
    return "´" in parts and parts.box("`").width < 0.6 * parts.box("`").height


def clearance(parts: Parts) -> float:
    """The gap between a small letter and its accent."""
    style = parts.style
    worn = (_worn(parts, char) for char in "áéóàèâêôčšžäöüñõάέёй" if char in parts.given)
    accents = [*islice(filter(None, worn), 3)] or [parts[c] for c in "´ˆ¨˜" if c in parts]
    gaps = [box(accent).bottom - style.x_height for accent in accents]
    gap = np.median(gaps) if gaps else 0.1 * style.cap_height
    return float(np.clip(gap, 0.07 * style.cap_height, 0.15 * style.cap_height))


def comma(parts: Parts, char: str, height: float) -> Path:
    """A comma or apostrophe no taller than `height` cap heights, standing on the origin."""
    shrink = min(height * parts.style.cap_height / parts.box(char).height, 0.85)
    return standing(scaled(parts[char], shrink, shrink))


def _width(parts: Parts) -> float:
    wide = [parts.box(char).width for char in "ˆ˜¨" if char in parts]
    return float(np.median(wide)) if wide else 0.3 * parts.style.cap_height + parts.style.stem


def _dot(parts: Parts) -> Path:
    if "i" in parts and has_ink(dot := parts.split_dot("i")[1]):
        return dot
    return scaled(parts["."], 0.9, 0.9)


def _dieresis(parts: Parts) -> Path:
    dot = shape(parts, DOT)
    return together(dot, moved(dot, box(dot).width + 0.11 * parts.style.cap_height))


def _dialytika_tonos(parts: Parts) -> Path:
    """The tonos stands between the dots, which part to let its foot in."""
    dots, tonos = shape(parts, DIERESIS), shape(parts, TONOS)
    left, right = ([c for c in dots.contours if side * box(c).centre > 0] for side in (-1, 1))
    height, gap = box(dots).top, 0.035 * parts.style.cap_height
    if not (left and right):
        return together(dots, moved(tonos, 0, height + gap))
    tonos = moved(tonos, 0, 0.55 * height)
    foot = span(tonos, 0.55 * height, height + gap)
    first, second = together(*left), together(*right)
    reach = max(foot.width / 2 + gap, box(second).left)
    first, second = moved(first, -reach - box(first).right), moved(second, reach - box(second).left)
    return merged(first, moved(tonos, -foot.centre), second)


def _double_acute(parts: Parts) -> Path:
    acute = scaled(shape(parts, ACUTE), 0.8, 1)
    stretches = runs(acute, box(acute).height * np.linspace(0.1, 0.9, 5))
    step = np.diff(stretches).max(initial=0) + 0.085 * parts.style.cap_height
    return merged(acute, moved(acute, step))


def _breve(parts: Parts) -> Path:
    """A crescent, full at the bottom and lighter at the tips."""
    radius, line = _width(parts) / 2, parts.line
    height = max(0.19 * parts.style.cap_height, 1.6 * line)
    inner = radius - min(0.75 * line, 0.5 * radius)
    path = Path()
    path.moveTo(-radius, height)
    path.cubicTo(-radius, 0.4 * height, -0.6 * radius, 0, 0, 0)
    path.cubicTo(0.6 * radius, 0, radius, 0.4 * height, radius, height)
    path.lineTo(inner, height)
    shoulder = line + 0.35 * (height - line)
    path.cubicTo(0.95 * inner, shoulder, 0.6 * inner, line, 0, line)
    path.cubicTo(-0.6 * inner, line, -0.95 * inner, shoulder, -inner, height)
    path.close()
    return path


def _ogonek(parts: Parts) -> Path:
    """A hook that leaves the baseline leftwards and curls back to the right."""
    line = 0.9 * parts.line
    size = 0.22 * parts.style.cap_height + 0.25 * line
    skeleton = Path()
    skeleton.moveTo(0, 0.4 * line)
    skeleton.cubicTo(
        -0.35 * size, -0.1 * size, -0.62 * size, -0.38 * size, -0.62 * size, -0.68 * size
    )
    skeleton.cubicTo(-0.62 * size, -size, -0.22 * size, -1.1 * size, 0.12 * size, -0.9 * size)
    return parts.stroke(skeleton, line)


def _horn(parts: Parts) -> Path:
    """It leaves the letter thin and level at the x-height, and swells as it curls up."""
    size, line = max(parts.style.x_height, 0.65 * parts.style.cap_height), parts.line
    root, tip = 0.55 * line, 1.05 * line
    inner, rise = 0.15 * size + 0.25 * line, 0.27 * size + 0.3 * line
    path = Path()
    path.moveTo(0, -root)
    path.cubicTo(0.75 * (inner + tip), -root, inner + tip, 0.25 * rise, inner + tip, rise)
    path.lineTo(inner, rise)
    path.cubicTo(inner, 0.35 * rise, 0.75 * inner, 0, 0, 0)
    path.close()
    return moved(path, 0, 0.9 * parts.style.x_height)


def _tick(parts: Parts) -> Path:
    return parts.bar(0, 0.2 * parts.style.cap_height, 0).transform(0, 1, -1, 0)


# What each is made from, and how.
_RECIPES: dict[str, tuple[str, Callable[[Parts], Path]]] = {
    MACRON: ("-", lambda parts: parts.bar(0, _width(parts), 0)),
    DOT: ("i.", _dot),
    DIERESIS: ("˙", _dieresis),
    DOUBLE_ACUTE: ("´", _double_acute),
    BREVE: ("-", _breve),
    OGONEK: ("-", _ogonek),
    TONOS: ("´", lambda parts: scaled(shape(parts, ACUTE), 0.72, 1.05)),
    DIALYTIKA_TONOS: ("´¨", _dialytika_tonos),
    # Models draw й for this.
    CYRILLIC_BREVE: ("й˘", lambda p: _worn(p, "й") or _worn(p, "Й") or shape(p, BREVE)),
    COMMA_BELOW: (",", lambda parts: comma(parts, ",", 0.27)),
    COMMA_ABOVE: (",", lambda parts: scaled(comma(parts, ",", 0.27), -1, -1)),
    "\u0313": (",", lambda parts: comma(parts, ",", 0.27)),
    "\u030d": ("-", _tick),
    "\u0329": ("-", _tick),
    HORN: ("-", _horn),
}
COMBINING = "".join(
    sorted(a for a in {*SPACING, *_MIRRORED, *_LOWERED, *_RECIPES, HOOK} if len(a) == 1)
)
