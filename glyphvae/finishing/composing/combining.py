"""Combining marks as glyphs: their forms, and the anchors that they attach by."""

import unicodedata
from typing import NamedTuple

import numpy as np
from pathops import Path

from glyphvae.finishing.composing import marks, seats
from glyphvae.finishing.composing.parts import Parts, following, standing
from glyphvae.glyphs import accented, anchors
from glyphvae.glyphs.anchors import BOTTOM, TOP, TOP_RIGHT, Anchors
from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.scripts import HOOK
from glyphvae.glyphs.shapes import Point, box, cropped, moved, scaled, slanted, span

CASE, SIDE, APOSTROPHE = ".case", ".side", "uni030C.alt"
_JOINED = {
    accented.CEDILLA: anchors.CEDILLA,
    accented.OGONEK: anchors.OGONEK,
    accented.HORN: anchors.HORN,
    APOSTROPHE: TOP_RIGHT,
}
_BELOW = 220  # A combining class.
# Vietnamese sets these tones beside a circumflex, which saves height.
_TONES = marks.GRAVE, marks.ACUTE, HOOK
_STEEP = *_TONES, marks.CIRCUMFLEX, marks.CARON, marks.DOUBLE_ACUTE, marks.BREVE
_FLATTENING, _CASE_GAP, _SIDE_SIZE = 0.85, 0.75, 0.85


class Setting(NamedTuple):
    """What a mark goes on: a letter of some script, which may be tall or wear a circumflex."""

    script: str | None
    tall: bool
    roofed: bool


class Form(NamedTuple):
    """One of a mark's glyphs."""

    accent: str
    suffix: str = ""

    @property
    def key(self) -> str:
        is_named = len(self.accent) > 1 or not self.suffix
        return (self.accent if is_named else f"uni{ord(self.accent):04X}") + self.suffix


class Mark(NamedTuple):
    outline: Outline
    anchors: Anchors


def seat_of(accent: str) -> str | None:
    """The name of the anchor that an accent goes on."""
    if accent in _JOINED:
        return _JOINED[accent]
    if len(accent) > 1 or accented.is_above(accent):
        return TOP
    return BOTTOM if unicodedata.combining(accent) == _BELOW else None


def form_of(mark: str, setting: Setting) -> Form:
    if seat_of(mark) != TOP:
        return Form(mark)
    if setting.roofed and mark in _TONES:
        return Form(mark, SIDE)
    return Form(marks.local(setting.script, mark), CASE * setting.tall)


def drawn(parts: Parts, form: Form, gap: float) -> Mark:
    """It has no advance, and lies over the letter before it even where nothing places it."""
    style = parts.style
    if (seat := seat_of(form.accent)) == TOP:
        path, point = _above(parts, form, gap)
    elif form.accent == APOSTROPHE:
        path = scaled(marks.comma(parts, "’" if "’" in parts else ",", 0.28), 0.85, 1)
        path = moved(path, 0, style.cap_height - box(path).top)
        point = box(path).left, box(path).top
    else:
        path = marks.shape(parts, form.accent)
        if seat == BOTTOM:
            path = moved(path, 0, -0.8 * gap - box(path).top)
        point = _hold(parts, seat, path, gap)
    width = style.pitch or (parts.advance("o") if "o" in parts else style.x_height)
    back = -0.5 * width if seat in (TOP, BOTTOM, anchors.CEDILLA) else -0.15 * width
    path, point = moved(path, back - point[0]), (back, point[1])
    return Mark(Outline(slanted(path, style.slant), 0), _anchors(parts, seat, path, point, gap))


def measured(parts: Parts, mark: str, gap: float) -> Mark:
    """One that the source has, with anchors that suit the way it was drawn."""
    path, seat = parts.upright(mark), seat_of(mark)
    point = _hold(parts, seat, path, gap)
    return Mark(parts.outline(mark), _anchors(parts, seat, path, point, gap))


def _above(parts: Parts, form: Form, gap: float) -> tuple[Path, Point]:
    """The mark in its place, and the point that goes on a letter's top."""
    style, path = parts.style, marks.shape(parts, form.accent)
    if form.suffix == SIDE:
        roof = standing(scaled(marks.shape(parts, marks.CIRCUMFLEX), 1, _FLATTENING))
        tone = moved(standing(scaled(path, _SIDE_SIZE, _SIDE_SIZE)), 0, 0.5 * box(roof).top)
        tone = following(roof, tone, 0.7 * gap)
        rise = style.x_height + gap
        return moved(tone, 0, rise), (0, rise + box(roof).top - seats.NESTLING * gap)
    zone = style.x_height
    if form.suffix == CASE:
        zone, gap = style.cap_height, _CASE_GAP * gap
        if form.accent in _STEEP:
            path = standing(scaled(path, 1, _FLATTENING))
    # Low accents such as dots are centred on the height of tall ones, within reason.
    lift = np.clip((0.2 * style.cap_height - box(path).top) / 2, 0, 0.3 * gap)
    path = moved(path, 0, zone + gap + lift)
    return path, (_balance(path), zone)


def _balance(path: Path) -> float:
    """A leaning accent looks centred when its foot, more than its box, is over the middle."""
    bounds = box(path)
    return (
        bounds.centre + span(path, bounds.bottom, bounds.bottom + 0.2 * bounds.height).centre
    ) / 2


def _hold(parts: Parts, seat: str | None, path: Path, gap: float) -> Point:
    """The point of a mark that goes on a letter's anchor."""
    bounds, zone = box(path), parts.style.x_height
    if seat == TOP:
        return _balance(path), zone if 0 < bounds.bottom - zone < 2 * gap else bounds.bottom - gap
    if seat == BOTTOM:
        return bounds.centre, 0 if 0 < -bounds.top < 2 * gap else bounds.top + 0.8 * gap
    if seat == anchors.HORN:
        return bounds.left, box(cropped(path, right=bounds.left + 0.02 * zone)).top
    neck = span(path, bounds.top - 0.6 * parts.line, bounds.top)
    return neck.right if seat == anchors.OGONEK else neck.centre, 0


def _anchors(parts: Parts, seat: str | None, path: Path, point: Point, gap: float) -> Anchors:
    points, bounds = {f"_{seat}": point} if seat else {}, box(path)
    if seat == TOP:
        points[TOP] = bounds.centre, bounds.top - seats.NESTLING * gap
    elif seat == BOTTOM:
        points[BOTTOM] = bounds.centre, bounds.bottom + 0.3 * gap
    return seats.leant(points, parts.style)
