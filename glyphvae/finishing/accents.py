"""Accented letters, composed from a base and a mark."""

import unicodedata
from collections.abc import Mapping
from contextlib import suppress

import numpy as np
import pathops
from pathops import Path

from glyphvae.finishing import derived, marks
from glyphvae.finishing.parts import MissingPart, Parts
from glyphvae.finishing.style import Style
from glyphvae.glyphs.outline import Addition, Outline
from glyphvae.glyphs.scripts import TWINS, VIETNAMESE_LETTERS, look_alikes, script_of, scripts_begun
from glyphvae.glyphs.shapes import (
    box,
    edges,
    has_ink,
    merged,
    moved,
    scaled,
    slanted,
    span,
    together,
)

_CANDIDATES = (
    "".join(map(chr, range(0xC0, 0x180)))
    + "ȘșȚțẀẁẂẃẄẅỲỳ"
    + "ЀЁЃЇЌЍЎЙѐёѓїќѝўй"
    + "άέήίόύώϊϋΪΫΆΈΉΊΌΎΏ"
)
# Each accented letter, as its base followed by its combining mark.
ACCENTED = {c: tuple(nfd) for c in _CANDIDATES if len(nfd := unicodedata.normalize("NFD", c)) == 2}
ACCENTED |= {"ΐ": ("ι", "\u0344"), "ΰ": ("υ", "\u0344")}
_DOT_BELOW, _HORN = "\N{COMBINING DOT BELOW}", "\N{COMBINING HORN}"


def _vowel_and_tone(char: str) -> tuple[str, ...]:
    letters = unicodedata.normalize("NFD", char)
    tone = _DOT_BELOW if _DOT_BELOW in letters else letters[-1]
    return unicodedata.normalize("NFC", letters.replace(tone, "")), tone


# A Vietnamese vowel may have an accent or a horn of its own.
ACCENTED |= {char: _vowel_and_tone(char) for char in VIETNAMESE_LETTERS if char not in "ƠơƯư"}
COMPOSABLE = "".join(dict.fromkeys([*derived.RECIPES, *derived.COPIES, *ACCENTED, *TWINS]))

_DOTLESS = {"i": "ı", "j": "ȷ"}
_WITH_APOSTROPHE = "ďťľĽ"
_WITH_COMMA = "ĢĶķĻļŅņŖŗȘșȚț"
_WITH_ACCENT_BEFORE = "ΆΈΉΊΌΎΏ"
_OVER_THE_STEM = "ĹĺĥĴĵìíîïĩīĭỉїίϊΐ"
# Models draw these for their breves. Their bodies are taken from И and и.
_RECOMPOSED = "Йй"
_CAPITAL_FLATTENING, _STACKED_SIZE = 0.85, 0.85


def compose(outlines: Mapping[str, Outline], given: set[str], style: Style) -> dict[str, Addition]:
    """Every character of COMPOSABLE that the font lacks, has the parts for, and has the script of.

    Accents that are used as components come with them, under their glyph names.
    """
    parts = Parts(outlines, given, style)
    scripts = {None, *scripts_begun(parts.outlines)}
    composer = _Composer(parts)
    letters = [char for char in (*TWINS.values(), *TWINS) if script_of(char) in scripts]
    for char in letters:
        composer.copy(char, look_alikes(char))
    for char in (*derived.RECIPES, *ACCENTED):
        lacking = char not in parts or (char in _RECOMPOSED and char not in given)
        if lacking and derived.SCRIPT.get(char, script_of(char)) in scripts:
            with suppress(MissingPart, pathops.PathOpsError):
                composer.add(char)
    for char in letters:
        composer.copy(char, look_alikes(char))
    for char, original in derived.COPIES.items():
        if derived.SCRIPT.get(char) in scripts:
            composer.copy(char, original)
    return composer.additions


class _Composer:
    def __init__(self, parts: Parts) -> None:
        self.additions: dict[str, Addition] = {}
        self._parts, self._style = parts, parts.style
        self._gap = marks.clearance(parts)
        self._marks: dict[str, Path] = {}
        self._seats: dict[tuple[str, bool], tuple[float, float]] = {}

    def copy(self, char: str, originals: str) -> None:
        """Fills a lacking character with one of `originals`, a given one if possible."""
        parts = self._parts
        found = sorted((c for c in originals if c in parts), key=lambda c: c not in parts.given)
        if found and char not in parts:
            self._keep(char, Addition(parts.outline(found[0]), self._components(found[0])))

    def add(self, char: str) -> None:
        if char in ACCENTED:
            self._keep(char, self._accented(char))
        elif char not in derived.COMPANIONS or derived.COMPANIONS[char] in self._parts:
            outline = derived.RECIPES[char](self._parts)
            if has_ink(outline.path):
                self._keep(char, Addition(outline))

    def _keep(self, char: str, addition: Addition) -> None:
        self.additions[char], self._parts.outlines[char] = addition, addition.outline

    def _components(self, char: str) -> tuple[tuple[str, int, int], ...]:
        """Those that draw a character. Some printers fail on components of components."""
        return (char in self.additions and self.additions[char].components) or ((char, 0, 0),)

    def _mark(self, char: str) -> Path:
        if char not in self._marks:
            self._marks[char] = marks.mark(self._parts, char)
        return self._marks[char]

    def _accented(self, char: str) -> Addition:
        base, combining = ACCENTED[char]
        self._parts.outline(base)
        if char in _WITH_APOSTROPHE:
            return self._with_apostrophe(base)
        if char in _WITH_COMMA:
            comma = marks.comma(self._parts, ",", 0.27)
            y = min(self._parts.box(base).bottom, 0) - 0.8 * self._gap - box(comma).top
            return self._beside(base, "commaaccent", comma, self._foot(base), y)
        if char == "ģ":
            turned = scaled(marks.comma(self._parts, ",", 0.27), -1, -1)
            return self._above(char, base, "commaturned", turned)
        if combining == _DOT_BELOW:
            return self._with_dot_below(base)
        name, accent = marks.accent_for(base, combining)
        mark = self._mark(accent)
        if accent in "¸˛":
            return self._attached(base, accent, mark)
        if char in _WITH_ACCENT_BEFORE:
            return self._with_accent_before(base, mark)
        if base.isupper() and accent in "`´ˆˇ˝˘":
            name, mark = name + ".case", marks.standing(scaled(mark, 1, _CAPITAL_FLATTENING))
        if base in ACCENTED:
            return self._stacked(base, name, mark)
        if base == "і":
            body = self._parts.split_dot(base)[0]
            return self._joined(base, body, moved(mark, *self._over(self._seat(char, body), mark)))
        return self._above(char, _DOTLESS.get(base, base), name, mark)

    def _seat(self, char: str, base: Path) -> tuple[float, float]:
        """The point on top of a letter that accents are centred over."""
        bounds, style = box(base), self._style
        if _HORN in unicodedata.normalize("NFD", char):
            top = style.cap_height if char.isupper() else style.x_height
            return span(base, 0.2 * top, 0.5 * top).centre, top
        zone = style.cap_height if char.isupper() else style.x_height
        # Round letters overshoot flat ones, but their accents have to line up.
        top = zone if abs(bounds.top - zone) < 0.5 * self._gap else bounds.top
        share = 0.8 if char in _OVER_THE_STEM else 0.4
        x = span(base, share * top - 0.15 * top, share * top if share > 0.5 else 0.97 * top).centre
        return x, top

    def _over(self, seat: tuple[float, float], mark: Path) -> tuple[float, float]:
        (x, top), size = seat, self._style.cap_height
        # A leaning accent looks centred when its foot, more than its box, is over the middle.
        foot = span(mark, 0, 0.2 * box(mark).top).centre
        gap = self._gap * (0.75 if top > 0.9 * size else 1)
        # Low accents such as dots are centred on the height of tall ones, within reason.
        lift = np.clip((0.2 * size - box(mark).top) / 2, 0, 0.3 * gap)
        return x - 0.5 * foot, top + gap + lift

    def _above(self, char: str, base: str, name: str, mark: Path) -> Addition:
        if (key := (base, char in _OVER_THE_STEM)) not in self._seats:
            self._seats[key] = self._seat(char, self._parts.upright(base))
        return self._beside(base, name, mark, *self._over(self._seats[key], mark))

    def _beside(
        self, base: str, name: str, mark: Path, x: float, y: float, extra: float = 0
    ) -> Addition:
        """The base with a loose mark, whose origin goes to the upright point (x, y)."""
        name += ".accent"
        if name not in self.additions:
            leaning = slanted(mark, self._style.slant)
            self.additions[name] = Addition(
                Outline(leaning, self._style.pitch or round(box(mark).width))
            )
        x, y = round(x + self._style.slant * y), round(y)
        path, advance = self._parts.outline(base)
        ink = together(path, moved(self.additions[name].outline.path, x, y))
        components = (*self._components(base), (name, x, y))
        return Addition(Outline(ink, advance + round(extra)), components)

    def _joined(self, base: str, *paths: Path, extra: float = 0) -> Addition:
        advance = self._parts.advance(base) + (0 if self._style.pitch else extra)
        return Addition(self._parts.finish(merged(*paths), advance))

    def _foot(self, base: str) -> float:
        return span(self._parts.upright(base), 0, 0.12 * self._style.x_height).centre

    def _attached(self, base: str, accent: str, mark: Path) -> Addition:
        path, line = self._parts[base], self._parts.line
        neck = span(mark, box(mark).top - 0.6 * line, box(mark).top)
        if accent == "¸" or base == "U":
            x = self._foot(base) - neck.centre + (0.12 * box(path).width if accent == "˛" else 0)
        else:
            sole = max(box(path).bottom, 0)
            x = span(path, sole, sole + 0.7 * line).right - neck.right
        # The mark rises until it meets the underside of the letter.
        heights = np.linspace(-0.15, 0.3, 46) * self._style.x_height
        left, right = edges(path, heights)
        meets = heights[(left <= x + neck.centre) & (x + neck.centre <= right)]
        return self._joined(base, path, moved(mark, x, meets[0] if len(meets) else 0))

    def _with_dot_below(self, base: str) -> Addition:
        dot, path = self._mark("˙"), self._parts.upright(base)
        x, y = self._foot(base), -0.8 * self._gap - box(dot).top
        if box(path).bottom < -self._gap:
            # Beside the tail of y.
            x = span(path, y, y + box(dot).top).right + 0.6 * self._gap + box(dot).width / 2
        return self._beside(base, "uni0323", dot, x, y)

    def _stacked(self, base: str, name: str, mark: Path) -> Addition:
        """A tone over a circumflex or a breve, smaller and closer than over a letter."""
        mark = marks.standing(scaled(mark, _STACKED_SIZE, _STACKED_SIZE))
        below = box(self._parts.split_dot(base)[1] or self._parts.upright(base))
        x = below.centre - 0.5 * span(mark, 0, 0.2 * box(mark).top).centre
        return self._beside(base, name + ".stacked", mark, x, below.top + 0.3 * self._gap)

    def _with_apostrophe(self, base: str) -> Addition:
        parts, size = self._parts, self._style.cap_height
        mark = scaled(marks.comma(parts, "’" if "’" in parts else ",", 0.28), 0.85, 1)
        bounds, top = box(mark), parts.box(base).top
        if base == "t":
            top = max(top + 0.08 * size, self._style.x_height + 0.05 * size + bounds.top)
        y = top - bounds.top
        x = span(parts.upright(base), y, top).right + 0.06 * size - bounds.left
        # Only d and l are as tall as what follows; the mark of ť and Ľ has room above the letter.
        overhang = (
            x + bounds.right + self._style.slant * self._style.x_height / 2 - parts.advance(base)
        )
        extra = 0.7 * max(overhang, 0) if base in "dl" and self._style.may_widen else 0
        return self._beside(base, "caron.alt", mark, x, y, extra)

    def _with_accent_before(self, base: str, mark: Path) -> Addition:
        path, bounds = self._parts[base], box(mark)
        y = box(path).top - bounds.top
        x = span(path, y, box(path).top).left - 0.04 * self._style.cap_height - bounds.right
        room = 0 if self._style.pitch else max(-x - bounds.left, 0)
        return self._joined(base, moved(path, room), moved(mark, x + room, y), extra=room)
