"""The STAT table, which tells systems where a font stands among the styles of its family."""

import re
from collections.abc import Mapping
from typing import Any

from fontTools.otlLib.builder import buildStatTable
from fontTools.ttLib import TTFont

from glyphvae.fontfile.naming import WIDTHS, style_of

_ELIDABLE = 2
_SLOPE = re.compile(r"(?i)\b(?:italic|oblique)\b")
_WIDTH = re.compile(
    r"(?i)\b(?:(?:semi|extra|ultra)[ -]?)?(?:condensed|narrow|expanded|extended|wide)\b"
)
_FIRST_OWN_NAME = 256


def write_stat(font: TTFont, styles: Mapping[int, str] | None = None) -> None:
    """`styles` has a variable font's names by weight. The labels spell each name out again."""
    os2, style = font["OS/2"], style_of(font)

    def value(number: float, name: str, usual: str, link: int | None = None) -> dict[str, Any]:
        # A name of its own, since the font's style may be renamed while this table stays.
        label = font["name"].addMultilingualName(
            {"en": name or usual}, font, mac=False, minNameID=_FIRST_OWN_NAME
        )
        flags = _ELIDABLE * (name in ("", usual))
        return {"value": number, "name": label, "flags": flags} | (
            {} if link is None else {"linkedValue": link}
        )

    weights = [
        value(weight, _words(name)[1], "Regular", 700 if weight == 400 else None)
        for weight, name in (styles or {os2.usWeightClass: style}).items()
    ]
    width, _, slope = _words(style)
    is_italic = bool(font["head"].macStyle & 2)
    posture = value(1, slope or "Italic", "") if is_italic else value(0, slope, "Roman", 1)
    axes = [("wght", "Weight", weights), ("ital", "Italic", [posture])]
    if width:
        axes.insert(0, ("wdth", "Width", [value(list(WIDTHS)[os2.usWidthClass - 1], width, "")]))
    records = [{"tag": tag, "name": name, "values": values} for tag, name, values in axes]
    buildStatTable(
        font, records, elidedFallbackName=value(0, "", "Regular")["name"], macNames=False
    )


def _words(style: str) -> tuple[str, str, str]:
    """Those of a style's name that tell its width, those that tell neither, and its slope."""
    rest = _SLOPE.sub("", _WIDTH.sub("", style))
    return " ".join(_WIDTH.findall(style)), " ".join(rest.split()), " ".join(_SLOPE.findall(style))
