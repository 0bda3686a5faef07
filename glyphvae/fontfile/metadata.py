"""What a font says of itself: weight, slant, pitch and line heights."""

import math
from collections.abc import Iterable

from fontTools.fontBuilder import FontBuilder
from fontTools.ttLib import TTFont

from glyphvae.finishing.style import Style
from glyphvae.fontfile.naming import LINKED_STYLES, read_name, style_of, weight_named, write_names
from glyphvae.fontfile.stat import write_stat
from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.shapes import box

_ITALIC, _BOLD, _REGULAR, _USE_TYPO_METRICS = 1 << 0, 1 << 5, 1 << 6, 1 << 7
LEAST_ITALIC_ANGLE = 5
_PANOSE_TEXT, _PANOSE_MONOSPACED = 2, 9


def describe(
    font: TTFont, family: str, style: Style, outlines: Iterable[Outline], fingerprint: int
) -> None:
    """Keeps what the font already says where that is still true, and measures the rest."""
    # A font out of a document may have an OS/2 table for its embedding rights alone.
    undescribed = "OS/2" not in font or not (font["OS/2"].usWeightClass or font["OS/2"].usWinAscent)
    if undescribed:
        _new_os2(font, style)
    linked_style = _link_style(font, style, undescribed)
    _slant_and_underline(font, style, "Italic" in linked_style)
    _fit_line(font, outlines)
    _pitch(font, style)
    os2 = font["OS/2"]
    if not 1 <= os2.usWeightClass <= 1000:
        os2.usWeightClass = style.weight_class
    if not 1 <= os2.usWidthClass <= 9:
        os2.usWidthClass = 5
    if os2.version >= 2:
        os2.sxHeight = os2.sxHeight or round(style.x_height)
        os2.sCapHeight = os2.sCapHeight or round(style.cap_height)
        os2.usMaxContext = max(os2.usMaxContext, 2)
    os2.recalcAvgCharWidth(font)
    os2.recalcUnicodeRanges(font)
    claimed_pages = os2.getCodePageRanges()
    os2.setCodePageRanges(claimed_pages | os2.recalcCodePageRanges(font))
    write_names(font, family, linked_style, fingerprint)
    if "STAT" not in font:
        write_stat(font)


def _new_os2(font: TTFont, style: Style) -> None:
    em = style.units_per_em
    script_sizes = {
        f"y{script}script{field}": round(share * em)
        for script, offset in (("Sub", 0.075), ("Super", 0.35))
        for field, share in (("XSize", 0.65), ("YSize", 0.6), ("YOffset", offset))
    }
    FontBuilder(font=font).setupOS2(
        version=4,
        usWeightClass=weight_named(style_of(font)) or style.weight_class,
        fsType=font["OS/2"].fsType if "OS/2" in font else 0,
        fsSelection=_USE_TYPO_METRICS,
        achVendID="NONE",
        yStrikeoutSize=_rule_thickness(style),
        yStrikeoutPosition=round(0.6 * style.x_height),
        **script_sizes,
    )


def _rule_thickness(style: Style) -> int:
    return math.ceil(min(0.6 * style.stem, 0.1 * style.units_per_em))


def _link_style(font: TTFont, style: Style, measured: bool) -> str:
    """Makes the three places that say bold or italic agree."""
    os2, head = font["OS/2"], font["head"]
    bold = bool(os2.fsSelection & _BOLD or head.macStyle & 1)
    italic = bool(os2.fsSelection & _ITALIC or head.macStyle & 2)
    if (named := read_name(font, 2)) in LINKED_STYLES:
        bold, italic = bold or "Bold" in named, italic or "Italic" in named
    elif measured:
        bold |= style.weight_class >= 700
        italic |= style.italic_angle <= -LEAST_ITALIC_ANGLE
    os2.fsSelection &= ~(_ITALIC | _BOLD | _REGULAR)
    os2.fsSelection |= (_BOLD * bold | _ITALIC * italic) or _REGULAR
    head.macStyle = head.macStyle & ~3 | bold | 2 * italic
    return LINKED_STYLES[head.macStyle & 3]


def _slant_and_underline(font: TTFont, style: Style, italic: bool) -> None:
    if "post" not in font:
        FontBuilder(font=font).setupPost()
    post, hhea = font["post"], font["hhea"]
    if post.formatType not in (2, 3):
        post.formatType = 3.0
    if italic and not post.italicAngle:
        post.italicAngle = style.italic_angle
    if post.underlineThickness <= 0:
        post.underlineThickness = _rule_thickness(style)
        post.underlinePosition = -round(0.1 * style.units_per_em)
    hhea.caretSlopeRise = 1000 if post.italicAngle else 1
    hhea.caretSlopeRun = round(-1000 * math.tan(math.radians(post.italicAngle)))
    if "CFF " in font:
        font["CFF "].cff.topDictIndex[0].ItalicAngle = post.italicAngle


def _fit_line(font: TTFont, outlines: Iterable[Outline]) -> None:
    """Grows the heights at which systems clip. The line gap gives way first."""
    os2, hhea, em = font["OS/2"], font["hhea"], font["head"].unitsPerEm
    boxes = [box(outline.path) for outline in outlines]
    top, bottom = math.ceil(max(b.top for b in boxes)), math.floor(min(b.bottom for b in boxes))
    before = hhea.ascent, hhea.descent, hhea.lineGap
    line = hhea.ascent - hhea.descent + hhea.lineGap
    if hhea.ascent <= 0:
        hhea.ascent, hhea.descent = round(0.95 * em), -round(0.25 * em)
    hhea.ascent, hhea.descent = max(hhea.ascent, top), min(-abs(hhea.descent), bottom)
    hhea.lineGap = max(line - hhea.ascent + hhea.descent, 0)
    typographic = os2.sTypoAscender, os2.sTypoDescender, os2.sTypoLineGap
    if typographic == before or os2.sTypoAscender - os2.sTypoDescender < em / 2:
        os2.sTypoAscender, os2.sTypoDescender = hhea.ascent, hhea.descent
        os2.sTypoLineGap = hhea.lineGap
    os2.usWinAscent = max(os2.usWinAscent or hhea.ascent, top, font["head"].yMax)
    os2.usWinDescent = max(os2.usWinDescent or -hhea.descent, -bottom, -font["head"].yMin)


def _pitch(font: TTFont, style: Style) -> None:
    font["hhea"].advanceWidthMax = max(advance for advance, _ in font["hmtx"].metrics.values())
    font["post"].isFixedPitch = int(bool(style.pitch))
    if "CFF " in font:
        font["CFF "].cff.topDictIndex[0].isFixedPitch = font["post"].isFixedPitch
    panose = font["OS/2"].panose
    if style.pitch and panose.bFamilyType <= _PANOSE_TEXT:
        panose.bFamilyType, panose.bProportion = _PANOSE_TEXT, _PANOSE_MONOSPACED
    elif panose.bFamilyType == _PANOSE_TEXT and panose.bProportion == _PANOSE_MONOSPACED:
        panose.bProportion = 0
