"""The weight, width and slope that a font claims, and how they change when it is restyled."""

import math
import re
from typing import NamedTuple

import numpy as np
from fontTools.ttLib import TTFont

from glyphvae.fontfile import original
from glyphvae.fontfile.metadata import LEAST_ITALIC_ANGLE
from glyphvae.fontfile.naming import WEIGHTS, WIDTHS, set_family, style_of, weight_named

# A factor on the strokes' thickness, and the weight classes that it is worth.
_STEPS = {0.5: -200, 0.72: -100, 1: 0, 1.65: 300, 2: 450}
_STYLE_WORD = re.compile(
    r"(?i)(extra|ultra|semi|demi)?-?"
    r"(thin|light|regular|normal|book|roman|medium|bold|black|heavy|condensed|narrow|expanded"
    r"|extended|wide)?(italic|oblique|slanted|backslanted)?"
)
_ITALIC, _BOLD, _OBLIQUE = 1 << 0, 1 << 5, 1 << 9
_PANOSE_TEXT = 2


class Claims(NamedTuple):
    """OS/2's weight and width classes, post's angle (negative for an italic) and a name."""

    weight: int = 400
    width: int = 5
    angle: float = 0
    style: str = "Regular"

    @property
    def is_bold(self) -> bool:
        return self.weight >= 600

    @property
    def is_italic(self) -> bool:
        return bool(re.search("(?i)italic|oblique", self.style))

    def changed(self, strokes: float, widths: float, angle: float) -> "Claims":
        """With strokes and widths multiplied by these factors, and at this angle."""
        step = np.interp(math.log(strokes), np.log(list(_STEPS)), list(_STEPS.values()))
        percents = np.array(list(WIDTHS))
        width = int(abs(np.log(percents / (percents[self.width - 1] * widths))).argmin()) + 1
        return self._named(self.weight + 100 * round(float(step) / 100), width, angle)

    def at_weight(self, weight: int) -> "Claims":
        return self._named(weight, self.width, self.angle)

    def consistent(self) -> "Claims":
        """The name decides, since a Thin often has the class 250 for the sake of old Windows."""
        if named := weight_named(self.style):
            return self._replace(weight=named)
        if self.is_bold and self.style not in ("Regular", "Italic"):
            return self
        # Book, Roman and the like become the Regular that applications look for.
        return self._replace(weight=0).at_weight(self.weight if self.is_bold else 400)

    def mixed(self, other: "Claims", share: float) -> "Claims":
        weight, width, angle = (
            a + share * (b - a) for a, b in zip(self[:3], other[:3], strict=True)
        )
        return self._named(100 * round(weight / 100), round(width), angle)

    def _named(self, weight: int, width: int, angle: float) -> "Claims":
        if (weight, width, angle) == self[:3]:
            return self
        weight = weight if weight == self.weight else min(max(weight, 100), 900)
        if angle == self.angle:
            slope = "Italic" * self.is_italic
        elif abs(angle) < LEAST_ITALIC_ANGLE:
            slope, angle = "", 0
        else:
            slope = "Italic" if angle < 0 else "Backslanted"
        others = [word for word in self.style.split() if not _STYLE_WORD.fullmatch(word)]
        weight_name = WEIGHTS[min(max(round(weight / 100), 1), 9) - 1]
        words = filter(None, (*others, list(WIDTHS.values())[width - 1], weight_name, slope))
        return Claims(weight, width, round(angle, 1), " ".join(words) or "Regular")


def claims_of(font: TTFont) -> Claims:
    style = style_of(font) or "Regular"
    os2, marks = font.get("OS/2"), font["head"].macStyle
    weight = (
        os2.usWeightClass
        if os2 and 100 <= os2.usWeightClass <= 1000
        else weight_named(style) or 400
    )
    width = os2.usWidthClass if os2 and 1 <= os2.usWidthClass <= 9 else 5
    selection = os2.fsSelection if os2 else 0
    if weight < 600 and (marks & 1 or selection & _BOLD or "Bold" in style.split()):
        weight = 700
    claims = Claims(weight, width, font["post"].italicAngle if "post" in font else 0, style)
    if (marks & 2 or selection & _ITALIC) and not claims.is_italic:
        return claims._replace(style=f"{style} Italic".removeprefix("Regular "))
    return claims


def declare(font: TTFont, family: str, claims: Claims) -> None:
    """Leaves these as the font's only claims, from which it describes itself again."""
    set_family(font, family, claims.style)
    original.drop(font, "STAT")
    bold = "Bold" in claims.style.split() and claims.weight <= 750
    os2, head = font["OS/2"], font["head"]
    head.macStyle = head.macStyle & ~3 | bold | 2 * claims.is_italic
    os2.fsSelection &= ~(_ITALIC | _BOLD | _OBLIQUE)
    if os2.panose.bFamilyType == _PANOSE_TEXT and claims.weight != os2.usWeightClass:
        os2.panose.bWeight = round(claims.weight / 100) + 1
    os2.usWeightClass, os2.usWidthClass = claims.weight, claims.width
    font["post"].italicAngle = claims.angle
