"""Accents: those the font has, and the others derived from them. All are upright."""

from collections.abc import Callable

import numpy as np
from pathops import Path

from glyphvae.finishing.parts import MissingPart, Parts
from glyphvae.glyphs.scripts import CYRILLIC, GREEK, HOOK, script_of
from glyphvae.glyphs.shapes import box, has_ink, merged, moved, runs, scaled, span, together

# Each combining mark, and the character that shows it alone.
SPACING = {
    "\u0300": "`",
    "\u0301": "´",
    "\u0302": "ˆ",
    "\u0303": "˜",
    "\u0304": "¯",
    "\u0306": "˘",
    "\u0307": "˙",
    "\u0308": "¨",
    HOOK: HOOK,
    "\u030a": "˚",
    "\u030b": "˝",
    "\u030c": "ˇ",
    "\u0327": "¸",
    "\u0328": "˛",
    "\u0344": "΅",
}
_CYRILLIC_BREVE = "\N{COMBINING BREVE}"  # It has no spacing character.
# Where a script draws a mark in its own way: the glyph's name, and the accent's character.
_LOCAL = {
    (GREEK, "\u0301"): ("tonos", "΄"),
    (CYRILLIC, "\u0306"): ("breve.cyrl", _CYRILLIC_BREVE),
}
# Letters whose accent is loose and plain, so that it can be lifted off.
_WEARERS = {
    "`": "àèòùѐѝ",
    "´": "áéóúćńśźѓќ",
    "ˆ": "âêôû",
    "˜": "ãñõ",
    "¨": "äëöüёϋЁ",
    "ˇ": "čěňřšž",
    HOOK: "ảẻỏủ",
    "΄": "άέήόύώ",
    _CYRILLIC_BREVE: "йўЙЎ",
}


def accent_for(base: str, combining: str) -> tuple[str, str]:
    """The glyph name of a letter's mark, and the character to ask `mark` for."""
    usual = f"uni{ord(combining):04X}", SPACING[combining]
    return _LOCAL.get((script_of(base) or "", combining), usual)


def mark(parts: Parts, char: str) -> Path:
    """The accent that the spacing character `char` shows, centred on x = 0.

    Accents that go above stand on y = 0, and those that hang from a letter keep their height.
    """
    if worn := _worn(parts, char):
        path = worn
    elif char in parts and char != _CYRILLIC_BREVE:
        path = parts[char]
    elif char in _RECIPES:
        path = _RECIPES[char](parts)
    else:
        raise MissingPart(char)
    bounds = box(path)
    if char in "¸˛":
        # A cedilla that is meant to touch has to reach the letter.
        near = bounds.top > -0.04 * parts.style.cap_height
        return moved(path, -bounds.centre, max(parts.line / 4 - bounds.top, 0) if near else 0)
    # ` and ´ are often drawn for code or as quotes, too tall to go over a letter.
    shrink = min(0.34 * parts.style.cap_height / bounds.height, 1)
    return standing(scaled(path, shrink, shrink))


def _worn(parts: Parts, char: str) -> Path | None:
    """The accent as the designer put it on a letter, or as a model did on й."""
    letters = sorted(_WEARERS.get(char, ""), key=lambda letter: letter not in parts.given)
    for letter in letters:
        if letter in parts and (letter in parts.given or letter in "йЙ"):
            accent = parts.split_dot(letter)[1]
            if has_ink(accent) and len(accent) == (2 if char == "¨" else 1):
                return accent
    return None


def standing(path: Path) -> Path:
    bounds = box(path)
    return moved(path, -bounds.centre, -bounds.bottom)


def clearance(parts: Parts) -> float:
    """The gap between a small letter and its accent."""
    style = parts.style
    gaps = [parts.box(char).bottom - style.x_height for char in "´ˆ¨˜" if char in parts]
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
    dot = mark(parts, "˙")
    return together(dot, moved(dot, box(dot).width + 0.11 * parts.style.cap_height))


def _dialytika_tonos(parts: Parts) -> Path:
    """The tonos stands between the dots, which part to let its foot in."""
    dots, tonos = mark(parts, "¨"), mark(parts, "΄")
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
    acute = scaled(mark(parts, "´"), 0.8, 1)
    stretches = runs(acute, box(acute).height * np.linspace(0.1, 0.9, 5))
    step = np.diff(stretches).max() + 0.085 * parts.style.cap_height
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


_RECIPES: dict[str, Callable[[Parts], Path]] = {
    "´": lambda parts: scaled(parts["`"], -1, 1),
    "ˇ": lambda parts: scaled(parts["ˆ"], -1, -1),
    "¯": lambda parts: parts.bar(0, _width(parts), 0),
    "˙": _dot,
    "¨": _dieresis,
    "˝": _double_acute,
    "˘": _breve,
    "˛": _ogonek,
    "΄": lambda parts: scaled(mark(parts, "´"), 0.72, 1.05),
    "΅": _dialytika_tonos,
    _CYRILLIC_BREVE: lambda parts: mark(parts, "˘"),
}
